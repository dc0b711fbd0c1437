"""Partial dependence on one feature (Friedman, 2001)."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import pandas as pd
from numpy.typing import ArrayLike, NDArray

from ...base.arrays import Floats, Ints
from ...base.result import Result
from ...base.table import Data
from ...base.wording import counted
from ...models.model import Model
from ...models.reading import read_model
from .grid import curve_grid

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@dataclass(frozen=True, repr=False, eq=False)
class Curve(Result):
    """A result with one value at each point of one feature's grid."""

    feature: Hashable
    outcome: str
    grid: NDArray[Any]
    values: Floats
    counts: Ints
    n_missing: int = 0
    remarks: tuple[str, ...] = ()

    @property
    def is_categorical(self) -> bool:
        return self.grid.dtype == object

    def to_frame(self) -> pd.DataFrame:
        index = pd.Index(self.grid, name=self.feature)
        return pd.DataFrame({"value": self.values, "count": self.counts}, index=index)


@dataclass(frozen=True, repr=False, eq=False)
class PartialDependence(Curve):
    """The mean prediction when every row's ``feature`` is set to each value of ``grid``.

    Attributes
    ----------
    grid, values, counts : ndarray
        The feature's values or levels, the mean prediction at each, and the rows that have each.
    n_missing : int
        Rows that lack a numeric feature. They are averaged over, but add no grid point.
    """

    @property
    def title(self) -> str:
        return f"Partial dependence of {self.outcome} on {self.feature}"

    @property
    def notes(self) -> list[str]:
        return [*self.remarks, *missing_notes(self.feature, self.n_missing)]

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        from ...plots.dependence import plot_curve

        return plot_curve(self, self.feature, self.outcome, ax)


def partial_dependence(
    model: Any,
    X: Data,
    feature: Hashable,
    *,
    grid: ArrayLike | None = None,
    positive_class: object = None,
    sample_weight: ArrayLike | None = None,
) -> PartialDependence:
    """Set a feature to one value in every row, predict, and average; for each value in turn.

    Parameters
    ----------
    model : fitted estimator
        Our forests and scikit-learn's take one pass per tree. Any other scikit-learn model or
        Pipeline gives the same quantity by brute force.
    X : DataFrame or array
        The rows to average over.
    feature : column name or position
    grid : list of values or levels, optional
        By default, every distinct one. It is returned sorted, and each row is counted at the
        nearest point.
    positive_class : label, optional
        For a classifier, the class whose probability is averaged.
    sample_weight : a number for each row, optional
        Sampling weights for the average. Our forests remember those of their own rows.
    """
    fitted = read_one_feature(model, X, feature, positive_class, sample_weight)
    points = curve_grid(fitted, fitted.features[0], grid)
    return PartialDependence(
        feature=points.name,
        outcome=fitted.outcome,
        grid=points.labels,
        values=fitted.average([points.axis]),
        counts=points.counts,
        n_missing=points.n_missing,
        remarks=fitted.notes,
    )


def read_one_feature(
    model: Any, X: Data, feature: Hashable, positive_class: object, sample_weight: ArrayLike | None
) -> Model:
    """As `read_model`, for a curve."""
    if not isinstance(feature, Hashable):
        raise TypeError(
            f"A curve takes one feature; got {feature!r}. For a pair, use partial_dependence_2d."
        )
    return read_model(model, X, [feature], positive_class, sample_weight)


def missing_notes(feature: Hashable, n_missing: int) -> list[str]:
    if not n_missing:
        return []
    return [
        f"{feature} is missing in {counted(n_missing, 'row')}; missing values add no grid point."
    ]
