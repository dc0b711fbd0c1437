"""The values at which a feature's curve is computed, and how often each occurs."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from ...base.arrays import Floats, Ints
from ...base.table import Levels, Table, level_codes
from ...forest.one_pass import Axis
from ...models.model import Model


@dataclass(frozen=True, eq=False)
class Grid:
    """With a chosen grid of numbers, each row is counted at the point nearest to it."""

    feature: int
    name: Hashable
    levels: Levels
    points: Floats  # encoded, distinct and ascending
    counts: Ints  # the rows at each point
    weights: Floats  # their total sampling weight; without weights, the same as ``counts``
    n_missing: int  # rows that lack a numeric feature, and so are at no point

    @property
    def axis(self) -> Axis:
        """The grid as a model takes it."""
        return Axis(self.feature, self.points, len(self.points) if self.levels is None else 1)

    @property
    def labels(self) -> NDArray[Any]:
        """The points as the user knows them."""
        if self.levels is None:
            return self.points
        return np.array([self.levels[int(code)] for code in self.points], dtype=object)

    def locate(self, column: Floats) -> Ints:
        """Each value's nearest point; -1 for a missing number, or a level that is left out."""
        on_grid = ~np.isnan(column) if self.levels is None else np.isin(column, self.points)
        return np.where(on_grid, _nearest(self.points, column), -1)


def make_grid(
    table: Table, feature: int, chosen: ArrayLike | None = None, weights: Floats | None = None
) -> Grid:
    """Every distinct value or level of the feature, or else the ones chosen."""
    name = table.schema.names[feature]
    levels = table.schema.levels[feature]
    column = table.columns[feature]
    weights = np.ones(len(column)) if weights is None else weights
    seen = ~np.isnan(column) & (weights > 0)

    if levels is not None:
        points = np.arange(len(levels), dtype=np.float64)
        if chosen is not None:
            points = np.unique(level_codes(_as_series(chosen), levels, name))
        seen &= np.isin(column, points)
    elif chosen is None:
        points = np.unique(column[seen])
    else:
        points = np.unique(pd.to_numeric(_as_series(chosen), errors="coerce").to_numpy(np.float64))
        if not np.isfinite(points).all():
            raise ValueError(f"The grid for {name!r} must hold finite numbers.")

    find = np.searchsorted if chosen is None else _nearest
    places = find(points, column[seen])
    counts = np.bincount(places, minlength=len(points))
    totals = np.bincount(places, weights[seen], len(points)).astype(np.float64)
    return Grid(feature, name, levels, points, counts, totals, table.n_missing(feature))


def curve_grid(
    model: Model, feature: int, chosen: ArrayLike | None = None, most: int | None = None
) -> Grid:
    """A grid that is not empty. More than ``most`` distinct numbers give way to quantiles."""
    grid = make_grid(model.table, feature, chosen, model.design.weights)
    if not len(grid.points):
        raise ValueError(f"Feature {grid.name!r} is missing in every row, so it has no curve.")
    if chosen is None and grid.levels is None and most is not None and len(grid.points) > most:
        return make_grid(model.table, feature, _quantiles(grid, most), model.design.weights)
    return grid


def _quantiles(grid: Grid, count: int) -> Floats:
    """Points at evenly spaced ranks among the weighted rows, from the smallest to the largest."""
    n_rows = grid.counts.sum()
    ranks = np.arange(count) * (n_rows - 1) // (count - 1)
    rows_so_far = grid.weights.cumsum() * (n_rows / grid.weights.sum())
    places = np.searchsorted(rows_so_far, ranks, side="right")
    places[-1] = -1  # the largest value, however light
    return grid.points[places]


def _nearest(points: Floats, values: Floats) -> Ints:
    midpoints = points[:-1] / 2 + points[1:] / 2  # halved first, so that the sum cannot overflow
    return np.searchsorted(midpoints, values)


def _as_series(chosen: ArrayLike) -> pd.Series:
    if np.ndim(chosen) != 1 or not np.size(chosen):
        raise ValueError(f"A grid is a list of one or more values; got {chosen!r}.")
    return pd.Series(chosen)
