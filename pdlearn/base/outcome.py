"""A user's outcome, checked against the table and encoded as floats."""

from typing import Any, Protocol

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from sklearn.utils import column_or_1d

from .table import Data, check_rows_match, unmasked
from .wording import counted, listing, suggestion


class DerivedOutcome(Protocol):
    """A probability whose target depends on the whole sample, as pseudo-values do.

    A forest that has one as ``derived_outcome_`` gets its target afresh in each resample.
    """

    @property
    def notes(self) -> tuple[str, ...]:
        """What results must say about its meaning and assumptions."""

    @property
    def share_extrapolated(self) -> float:
        """The share of rows whose target comes from a model, as no rows like them were seen."""

    @property
    def shortfall(self) -> str:
        """What a failed resample lacked, in words."""

    def read(self, y: ArrayLike, X: Data, n_rows: int) -> NDArray[Any]:
        """``y``, checked, with a row for each row of ``X``."""

    def target(self, checked: NDArray[Any]) -> NDArray[np.float64]:
        """A number for each row, the same for equal rows.

        A resample that cannot define it gets a constant. Methods then count that resample as
        they count one with a single class.
        """


def checked_outcome(y: ArrayLike, X: Data | None, n_rows: int) -> NDArray[Any]:
    """``y`` as a vector with a value for each row of ``X``."""
    if y is None:
        raise ValueError("The fit requires y to be passed, but the target y is None.")
    if isinstance(y, np.ma.MaskedArray):
        y = unmasked(y)
    is_vector = isinstance(y, pd.Series) and y.dtype.kind != "c"  # so skip a slow general check
    values = y.to_numpy() if is_vector else column_or_1d(y, warn=True)  # type: ignore[union-attr]
    check_rows_match(y, "y", len(values), X, n_rows)
    if n_missing := pd.isna(values).sum():
        raise ValueError(
            f"y is missing (NaN) in {counted(n_missing, 'row')}. Drop them from X and y."
        )
    if values.dtype == object:
        values = pd.Series(values).infer_objects().to_numpy()
    if values.dtype.kind == "f" and np.isinf(values).any():
        raise ValueError("y has infinite values. Drop those rows from X and y.")
    return values


def as_numbers(values: NDArray[Any]) -> NDArray[np.float64]:
    if values.dtype.kind in "mM":
        raise ValueError("y holds dates or durations. Convert them to numbers, such as days.")
    try:
        return values.astype(np.float64)
    except ValueError as error:
        raise ValueError(
            f"y must be numeric ({error}). For a yes/no outcome, use ForestClassifier."
        ) from None


def as_classes(values: NDArray[Any]) -> tuple[NDArray[Any], NDArray[np.int64]]:
    """The sorted labels, and each row's position among them. Two values are always two classes."""
    try:
        labels, codes = np.unique(values, return_inverse=True)
    except TypeError:
        raise ValueError(
            f"y mixes labels of different types: {listing(pd.unique(values))}. "
            "Give them one type, as in y.astype(str)."
        ) from None
    if values.dtype.kind == "f" and len(labels) > 2 and (labels % 1).any():
        raise ValueError(
            f"Unknown label type: y is continuous, with {len(labels):,} distinct values. "
            "For a numeric outcome, use ForestRegressor."
        )
    return labels, codes


def class_of_interest(classes: NDArray[Any], positive_class: object) -> int:
    """The position of the class whose probability is studied: by default the second of two."""
    labels = classes.tolist()
    if len(labels) == 1:
        raise ValueError(f"y has only one class, {listing(labels)}, so there is nothing to learn.")
    if positive_class is not None:
        if positive_class not in labels:
            raise ValueError(
                f"y has no class {positive_class!r}. {suggestion(positive_class, labels)}"
            )
        return labels.index(positive_class)
    if len(labels) > 2:
        raise ValueError(
            f"Only binary classification is supported, but y has the classes {listing(labels)}. "
            f"Name the one of interest, as in positive_class={labels[-1]!r}, to set it against "
            "the rest."
        )
    return 1


def outcome_name(y: object) -> str:
    """What to call the outcome on an axis."""
    name = getattr(y, "name", None)
    return "y" if name is None or name == "" else str(name)
