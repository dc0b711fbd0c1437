"""How a table's rows were sampled: their weights, and the groups that they come in."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from .arrays import Floats, Ints
from .table import NUMBER_KINDS, Data, as_vector, check_rows_match
from .wording import counted


@dataclass(frozen=True, eq=False)
class Design:
    """Checked sampling weights and groups. ``Design()`` is independent rows of equal weight."""

    weights: Floats | None = None  # with mean 1; None if they are all equal
    groups: Ints | None = None  # 0, 1, ... in order of appearance; None if no two rows share one

    @property
    def is_plain(self) -> bool:
        return self.weights is None and self.groups is None

    def row_weights(self, n_rows: int) -> Floats:
        """The weights, which are all 1 if none were given."""
        return np.ones(n_rows) if self.weights is None else self.weights

    def row_groups(self, n_rows: int) -> Ints:
        """The groups. If none were given, each row is a group of its own."""
        return np.arange(n_rows) if self.groups is None else self.groups

    def n_groups(self, n_rows: int) -> int:
        return n_rows if self.groups is None else int(self.groups.max()) + 1

    def units(self, n_rows: int) -> Ints:
        """What a resample draws from: the groups, or else the rows, that have any weight."""
        return np.flatnonzero(np.bincount(self.row_groups(n_rows), self.weights))

    def with_weight(self, rows: Ints) -> Ints:
        """Those of ``rows`` that have weight. The rest are treated as if they were absent."""
        return rows if self.weights is None else rows[self.weights[rows] > 0]

    def mean(self, values: Floats, rows: Ints | None = None) -> float:
        """The weighted mean of a value for each row, or for each of ``rows``."""
        if self.weights is None:
            return float(values.mean())
        return float(
            np.average(values, weights=self.weights if rows is None else self.weights[rows])
        )

    def rows_of(self, groups: Ints) -> Ints:
        """Each group's rows that have weight. A group that is listed twice gives them twice."""
        if self.groups is None:
            return self.with_weight(groups)
        sizes = np.bincount(self.groups)
        members = np.argsort(self.groups, kind="stable")
        stops_in_members = np.cumsum(sizes)[groups]
        stops_in_result = np.cumsum(sizes[groups])
        shifts = np.repeat(stops_in_members - stops_in_result, sizes[groups])
        return self.with_weight(members[np.arange(len(shifts)) + shifts])

    def take(self, rows: Ints) -> "Design":
        """The design of some rows, of which at least one must have weight."""
        return Design(
            None if self.weights is None else _to_mean_one(self.weights[rows]),
            None if self.groups is None else _to_codes(self.groups[rows]),
        )


def read_design(
    X: Data | None,
    n_rows: int,
    sample_weight: ArrayLike | None = None,
    groups: ArrayLike | None = None,
) -> Design:
    """Check a user's weights and group labels against the rows of ``X``."""
    weights = None if sample_weight is None else _read_weights(sample_weight, X, n_rows)
    codes = None if groups is None else _read_groups(groups, X, n_rows)
    if weights is not None and codes is not None and np.ptp(codes[weights > 0]) == 0:
        raise ValueError(
            "Only one group has any weight, and sampling error is judged by comparing groups. "
            "Give weight to at least two, or leave out groups."
        )
    return Design(weights, codes)


def _read_weights(sample_weight: ArrayLike, X: Data | None, n_rows: int) -> Floats | None:
    values = _one_per_row(sample_weight, "sample_weight", X, n_rows)
    if pd.api.types.infer_dtype(values) not in NUMBER_KINDS:
        raise ValueError(f"sample_weight must hold numbers, but its first is {values[0]!r}.")
    weights = values.astype(np.float64)
    if np.isinf(weights).any():
        raise ValueError("sample_weight has infinite values. Give each row a finite weight.")
    if n_negative := (weights < 0).sum():
        raise ValueError(
            f"sample_weight is negative in {counted(n_negative, 'row')}. A weight says how much "
            "of the population a row stands for, so it is 0 or more."
        )
    if not weights.any():
        raise ValueError("sample_weight is zero in every row. Some rows must have weight.")
    return _to_mean_one(weights)


def _read_groups(groups: ArrayLike, X: Data | None, n_rows: int) -> Ints | None:
    codes = _to_codes(_one_per_row(groups, "groups", X, n_rows))
    if codes is not None and not codes.any():
        raise ValueError(
            "groups puts every row in a single group, and sampling error is judged by comparing "
            "groups. Give at least two, or leave out groups."
        )
    return codes


def _one_per_row(given: ArrayLike, name: str, X: Data | None, n_rows: int) -> np.ndarray:
    if isinstance(given, str) or np.isscalar(given):
        raise ValueError(
            f"{name} takes a value for each row, such as a column of the table; got {given!r}."
        )
    values = as_vector(given, name)
    check_rows_match(given, name, len(values), X, n_rows)
    if n_missing := pd.isna(values).sum():
        raise ValueError(
            f"{name} is missing in {counted(n_missing, 'row')}. Fill those in, or drop the rows."
        )
    return values


def _to_mean_one(weights: Floats) -> Floats | None:
    if weights.min() == weights.max():
        return None
    shares = weights / weights.max()  # so that the sum cannot overflow
    return shares / shares.mean()


def _to_codes(labels: np.ndarray) -> Ints | None:
    codes, distinct = pd.factorize(labels)
    return None if len(distinct) == len(labels) else codes
