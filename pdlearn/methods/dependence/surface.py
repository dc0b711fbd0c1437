"""Partial dependence on two features, and their interaction (Friedman and Popescu, 2008)."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from ...base.arrays import Floats, Ints
from ...base.limits import require_memory
from ...base.result import Result, number
from ...base.table import Data
from ...base.wording import check_count, listing
from ...core.dependence.curve import missing_notes
from ...core.dependence.grid import Grid, curve_grid
from ...models.model import Model
from ...models.reading import read_model

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_ROUNDING = 32  # steps between neighbouring floats: a surface that varies less is flat


@dataclass(frozen=True, repr=False, eq=False)
class PartialDependence2D(Result):
    """The mean prediction when two features are set, in every row, to each pair of values.

    Attributes
    ----------
    features, grids : pairs
        The two names, and the values or levels of each.
    values, counts : ndarray
        The mean prediction at ``grids[0][i]`` and ``grids[1][j]``, and the rows nearest to that.
    interaction : ndarray
        What is left of ``values`` when the two one-feature curves are taken off. Its mean over
        the rows is zero.
    h : float
        Friedman's H, from every row at its own values, so the grid does not affect it. Its square
        is the interaction's share of the surface's variance. NaN if the surface is flat.
    interaction_size : float
        The standard deviation of the interaction over the rows, in the outcome's units.
    n_missing : pair of int
        Rows that lack each numeric feature. They are averaged over, but add no grid point.
    """

    features: tuple[Hashable, Hashable]
    outcome: str
    grids: tuple[NDArray[Any], NDArray[Any]]
    values: Floats
    counts: Ints
    interaction: Floats
    h: float
    interaction_size: float
    n_missing: tuple[int, int] = (0, 0)
    remarks: tuple[str, ...] = ()

    @property
    def title(self) -> str:
        return f"Partial dependence of {self.outcome} on {self.features[0]} and {self.features[1]}"

    @property
    def notes(self) -> list[str]:
        notes = []
        if not np.isnan(self.h):
            notes.append(
                f"Friedman's H is {self.h:.3f}. The interaction's typical size is "
                f"{number(self.interaction_size)}, in the units of {self.outcome}."
            )
        elif not np.isnan(self.interaction_size):  # or else it was not asked for
            notes.append("Friedman's H is undefined: the surface does not vary over the rows.")
        for feature, n_missing in zip(self.features, self.n_missing, strict=True):
            notes += missing_notes(feature, n_missing)
        return [*self.remarks, *notes]

    def to_frame(self) -> pd.DataFrame:
        """One line for each pair of values. ``["value"].unstack()`` makes it wide."""
        columns = {"value": self.values, "interaction": self.interaction, "count": self.counts}
        index = pd.MultiIndex.from_product(self.grids, names=self.features)
        return pd.DataFrame({name: table.ravel() for name, table in columns.items()}, index=index)

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        from ...plots.dependence import plot_surface

        return plot_surface(self.grids, self.values, self.counts, self.features, self.outcome, ax)


def partial_dependence_2d(
    model: Any,
    X: Data,
    features: Sequence[Hashable],
    *,
    grid: Mapping[Hashable, ArrayLike] | None = None,
    max_points: int | None = 50,
    interaction: bool = True,
    positive_class: object = None,
    sample_weight: ArrayLike | None = None,
) -> PartialDependence2D:
    """Set two features in every row, predict, and average; for each pair of values in turn.

    Parameters
    ----------
    model : fitted estimator
        A forest takes the fast walk. Any other scikit-learn model or Pipeline predicts once for
        each cell of the grid, and for H up to three times for each row.
    X : DataFrame or array
        The rows to average over.
    features : two column names or positions
    grid : dict, optional
        The values or levels to use for either feature or both, by name.
    max_points : int or None
        A numeric feature with more distinct values than this, and no ``grid``, is taken at this
        many quantiles. None takes every distinct value.
    interaction : bool
        False skips the interaction and H, which are most of the work, and leaves them NaN.
    positive_class : label, optional
        For a classifier, the class whose probability is averaged.
    sample_weight : a number for each row, optional
        Sampling weights for the average. Our forests remember those of their own rows.
    """
    fitted = read_model(model, X, features, positive_class, sample_weight)
    if features is None or len(fitted.features) != 2:
        raise ValueError(f"Name two different features, in a list; got {features!r}.")
    first, second = grids = _grids(fitted, {} if grid is None else grid, max_points)
    shape = len(first.points), len(second.points)
    require_memory(
        80 * shape[0] * shape[1],
        f"A surface of {shape[0]:,} values of {first.name!r} by {shape[1]:,} of {second.name!r}",
        "Lower max_points, or pass a coarser grid.",
    )
    i, j = (g.locate(fitted.table.columns[g.feature]) for g in grids)
    placed = (i >= 0) & (j >= 0)
    counts = np.zeros(shape, np.int64)
    np.add.at(counts, (i[placed], j[placed]), 1)

    values = fitted.average([first.axis, second.axis])
    skipped = np.full(shape, np.nan), np.nan, np.nan
    left_over, h, size = _interaction(fitted, grids, values) if interaction else skipped
    return PartialDependence2D(
        (first.name, second.name),
        fitted.outcome,
        (first.labels, second.labels),
        values,
        counts,
        left_over,
        h,
        size,
        (first.n_missing, second.n_missing),
        fitted.notes,
    )


def _interaction(model: Model, grids: list[Grid], values: Floats) -> tuple[Floats, float, float]:
    """What the two features' own curves leave of the surface; H; and its size over the rows."""
    first, second = (model.average([grid.axis]) for grid in grids)
    joint = _at_own_values(model, model.features)
    left_at_rows = joint - sum(_at_own_values(model, [grid.feature]) for grid in grids)
    left_over = values - first[:, None] - second - model.design.mean(left_at_rows)

    def deviation(at_rows: Floats) -> float:
        return float(np.sqrt(model.design.mean((at_rows - model.design.mean(at_rows)) ** 2)))

    size = deviation(left_at_rows)
    spread = deviation(joint)
    is_flat = spread <= _ROUNDING * np.spacing(np.abs(joint).max())
    return left_over, np.nan if is_flat else size / spread, size


def _at_own_values(model: Model, features: Sequence[int]) -> Floats:
    """For each row, the mean prediction when all rows take its values of one or two features."""
    codes = [np.unique(model.table.columns[j], return_inverse=True)[1] for j in features]
    _, donors, copies = np.unique(codes, axis=1, return_index=True, return_inverse=True)
    return model.average_at(features, donors)[copies.ravel()]


def _grids(model: Model, chosen: Mapping[Hashable, ArrayLike], most: int | None) -> list[Grid]:
    names = [model.table.schema.names[j] for j in model.features]
    if not isinstance(chosen, Mapping) or not set(chosen) <= set(names):
        raise ValueError(
            f"grid must be a dict of lists of values, with keys from {listing(names)}."
        )
    most = None if most is None else check_count("max_points", most, 2)
    return [
        curve_grid(model, j, chosen.get(name), most)
        for j, name in zip(model.features, names, strict=True)
    ]
