"""Accumulated local effects (ALE): a curve made of small moves (Apley and Zhu, 2020)."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ...base.arrays import Floats, Ints
from ...base.limits import require_memory
from ...base.table import Data
from ...base.wording import check_count, counted, listing
from ...core.dependence.curve import Curve, read_one_feature
from ...core.dependence.grid import Grid, curve_grid
from ...models.model import Model

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@dataclass(frozen=True, repr=False, eq=False)
class AccumulatedLocalEffects(Curve):
    """The running total of the mean changes in prediction from each grid point to the next.

    Attributes
    ----------
    grid : ndarray
        The edges of the bins, or the levels in the order that they were stepped through.
    values : ndarray
        The effect at each, relative to its mean over the rows.
    counts : ndarray
        The rows nearest to each.
    n_missing : int
        Rows that lack a numeric feature. They are in no bin, so they are left out.
    absent : tuple
        Levels that the forest knows but no row of ``X`` has. They are left out too.
    """

    absent: tuple[Any, ...] = ()

    @property
    def title(self) -> str:
        return f"Accumulated local effects of {self.feature} on {self.outcome}"

    @property
    def notes(self) -> list[str]:
        notes = list(self.remarks)
        if self.n_missing:
            rows = counted(self.n_missing, "row")
            notes.append(f"{self.feature} is missing in {rows}; such rows are left out.")
        if self.absent:
            notes.append(f"Levels with no rows are left out: {listing(self.absent)}.")
        return notes

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        from ...plots.dependence import plot_local_effects

        return plot_local_effects(self, self.feature, self.outcome, ax)


def accumulated_local_effects(
    model: Any,
    X: Data,
    feature: Hashable,
    *,
    n_bins: int = 20,
    positive_class: object = None,
    sample_weight: ArrayLike | None = None,
) -> AccumulatedLocalEffects:
    """Move each row across its own bin of a feature, and add up the mean changes in prediction.

    No row moves far, so the model is asked only about rows like those that it has seen. The curve
    is centred: its mean over the rows is zero.

    A step between two levels of a category moves the rows of both. An ordered category keeps its
    order. Other levels are lined up so that neighbours have similar rows: by their rows' mean
    prediction with this feature held at its commonest level.

    Parameters
    ----------
    model : fitted estimator
        A forest, or any other scikit-learn model or Pipeline.
    X : DataFrame or array
        The rows to move.
    feature : column name or position
    n_bins : int
        The most bins for a numeric feature. Their edges are quantiles, so ties can merge them.
    positive_class : label, optional
        For a classifier, the class whose probability is followed.
    sample_weight : a number for each row, optional
        Sampling weights for the average. Our forests remember those of their own rows.
    """
    n_edges = check_count("n_bins", n_bins) + 1
    fitted = read_one_feature(model, X, feature, positive_class, sample_weight)
    grid = curve_grid(fitted, fitted.features[0], most=n_edges)
    if np.count_nonzero(grid.counts) < 2:
        raise ValueError(f"Feature {grid.name!r} is constant, so it has no local effects.")
    require_memory(
        16 * fitted.X.size, f"Moving {grid.name!r} in every row", "Pass a sample of the rows."
    )
    order: Ints
    if grid.levels is None:
        order = np.arange(len(grid.points))
        values = _across_bins(fitted, grid)
    else:
        order = _level_order(fitted, grid)
        values = _across_levels(fitted, grid, order)
    return AccumulatedLocalEffects(
        grid.name,
        fitted.outcome,
        grid.labels[order],
        values,
        grid.counts[order],
        grid.n_missing,
        fitted.notes,
        tuple(grid.labels[grid.counts == 0]),
    )


def _across_bins(model: Model, grid: Grid) -> Floats:
    column = model.table.columns[grid.feature]
    edges = grid.points
    rows = model.design.with_weight(np.flatnonzero(~np.isnan(column)))
    # A bin holds its upper edge. The first holds its lower edge as well.
    bins = np.maximum(np.searchsorted(edges, column[rows]) - 1, 0)
    totals = _accumulate(model, grid.feature, edges, [(rows, bins)])
    return totals - model.design.mean(np.interp(column[rows], edges, totals), rows)


def _across_levels(model: Model, grid: Grid, order: Ints) -> Floats:
    place = pd.Index(grid.points[order]).get_indexer(model.table.columns[grid.feature])
    up = model.design.with_weight(np.flatnonzero(place < len(order) - 1))
    down = model.design.with_weight(np.flatnonzero(place > 0))
    moves = [(up, place[up]), (down, place[down] - 1)]
    totals = _accumulate(model, grid.feature, grid.points[order], moves)
    return totals - model.design.mean(totals[place])


def _level_order(model: Model, grid: Grid) -> Ints:
    """The levels that have rows, in the order to step through them."""
    present = np.flatnonzero(grid.counts)
    dtype = model.X.dtypes.iloc[model.place(grid.feature)]
    if isinstance(dtype, pd.CategoricalDtype) and dtype.ordered:
        return present
    codes = model.table.columns[grid.feature].astype(np.int64)
    commonest = np.full(len(codes), grid.points[grid.weights.argmax()])
    predicted = _predict_at(model, grid.feature, np.arange(len(codes)), commonest)
    totals = np.bincount(codes, predicted * model.design.row_weights(len(codes)))
    means = totals[present] / grid.weights[present]
    return present[np.argsort(means, kind="stable")]


def _accumulate(
    model: Model, feature: int, points: Floats, moves: Sequence[tuple[Ints, Ints]]
) -> Floats:
    """Each move is some rows, and for each a step: step k runs from point k to point k + 1."""
    weights = model.design.row_weights(model.table.n_rows)
    changes = np.zeros(len(points) - 1)
    moved = np.zeros(len(points) - 1)
    for rows, steps in moves:
        before = _predict_at(model, feature, rows, points[steps])
        after = _predict_at(model, feature, rows, points[steps + 1])
        changes += np.bincount(steps, weights[rows] * (after - before), len(changes))
        moved += np.bincount(steps, weights[rows], len(moved))
    return np.concatenate([[0.0], np.cumsum(changes / moved)])


def _predict_at(model: Model, feature: int, rows: Ints, values: Floats) -> Floats:
    """Predict for ``rows``, each with a value of its own for the feature. All values occur in X."""
    distinct, examples = np.unique(model.table.columns[feature], return_index=True)
    return model.predict_borrowing(rows, [feature], examples[np.searchsorted(distinct, values)])
