"""Know totals and means by their numbers, whatever their labels say.

A record can equal a sum by luck, as 3 does below 1 and 2. So each match is weighed by its evidence,
in digits: 4 means that a record would come as close about once in 10,000 times.
"""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ...base.arrays import Floats

SURE = 4.5  # Digits of evidence on which a row is skipped.
SUSPECT = 2.5  # And on which the user is asked.
_STATISTICS = ["sum", "mean", "std", "median", "min", "max", "count", "sem", "var"]
_FOOT = 8  # A foot of statistics has at most this many rows.
_LONGEST_GROUP = 5000  # Rows above a subtotal. It bounds the search for each.
_SAMPLE = 1000  # Rows that show a column's spread and precision.
_ROUNDING = 1e-3  # A sum of numbers shown rounded may be this far from the total shown.
_STALE = 0.2  # And a total may be this far out, if rows were changed after it was worked out.
_LONG = 10  # Rows, below which that is no evidence.


def find_summaries(numbers: pd.DataFrame) -> tuple[list[int], list[int]]:
    """Return the labels of the rows that surely sum up others, and of those that may."""
    sure: list[int] = []
    suspect: set[int] = set()
    for search in (_first_row, _subtotals, _foot):
        rest = numbers.drop(sure) if sure else numbers
        if len(rest) < 3:
            break
        evidence = {rest.index[i]: digits for i, digits in search(rest.to_numpy())}
        sure += [row for row, digits in evidence.items() if digits >= SURE]
        suspect |= {row for row, digits in evidence.items() if digits >= SUSPECT}
    return sorted(sure), sorted(suspect.difference(sure))


def _first_row(values: Floats) -> Iterator[tuple[int, float]]:
    yield 0, _Records(values[1:]).evidence(values[0], means=False)


def _foot(values: Floats) -> Iterator[tuple[int, float]]:
    """The last rows, if one is the total or mean of all above them, and the others statistics."""
    n = len(values)
    best = 0.0  # The most evidence so far, for a foot from best_start with its total in best_row.
    best_start = best_row = n
    for start in range(n - 1, max(n - 1 - _FOOT, 1), -1):
        records = _Records(values[:start])
        luck = 2 * np.log10(n - start)  # A deeper foot gives more chances of a match.
        for row in range(start, n):
            digits = records.evidence(values[row]) - luck
            if digits >= max(best, SUSPECT) and all(map(records.has_statistic, values[start:row])):
                best = digits
                best_start, best_row = start, row
    if best:
        records = _Records(values[:best_start])
        for row in range(best_start, n):
            if row <= best_row or records.has_statistic(values[row]):
                yield row, best
            elif best >= SURE:
                yield row, SUSPECT
    elif _Records(values[:-1]).add_up_to(values[-1]):
        yield n - 1, SUSPECT  # The total of a short table has few digits to show.


def _subtotals(values: Floats) -> Iterator[tuple[int, float]]:
    """Rows that are each the sum of those since the last such row."""
    chain: dict[int, float] = {}
    start = n_weak = 0
    while start < len(values) and n_weak < 3:  # Repeated records make a chain with no evidence.
        window = np.nan_to_num(values[start : start + _LONGEST_GROUP + 1])
        above = window.cumsum(axis=0) - window
        matches = (_agree(window, above) & (window != 0) & (above != 0)).sum(axis=1)
        matches[2 * matches < (window != 0).sum(axis=1)] = 0
        if not matches.any():
            break
        row = start + np.flatnonzero(matches == matches.max())[-1]
        chain[row] = _Records(values[start:row]).evidence(values[row], means=False)
        n_weak = n_weak + 1 if chain[row] <= 0 else 0
        start = row + 1
    if len(chain) == 1 and start > len(values) - _FOOT:
        return  # It is the table's foot.
    if len(chain) > 1 and start >= len(values) - 1:  # It spans the table, but for a grand total.
        # That each link starts where the last one ended is worth up to a digit more.
        together = sum(digits + min(digits, 1) for digits in chain.values())
        chain = dict.fromkeys(chain, together)
    yield from chain.items()


class _Records:
    """Rows that another row may sum up."""

    def __init__(self, values: Floats) -> None:
        self.values = values
        present = ~np.isnan(values)
        self.sum = values.sum(axis=0, where=present)
        self.mean = self.sum / np.maximum(present.sum(axis=0), 1)

    def evidence(self, row: Floats, *, means: bool = True) -> float:
        """The digits of evidence in a row's cells, less one for each that does not match."""
        is_sum = _agree(row, self.sum)
        exact = is_sum | (means & _agree(row, self.mean))
        stale = ~exact & (np.abs(row - self.sum) < _STALE * np.abs(self.sum))
        stale &= len(self.values) >= _LONG  # Any record is near the sum of two or three others.
        digits = np.zeros(len(row))
        for j in np.flatnonzero(exact | stale):
            statistic = self.sum[j] if is_sum[j] or stale[j] else self.mean[j]
            digits[j] = _surprise(row[j], statistic, self.values[:, j])
        stated = ~np.isnan(row)
        strict = digits[exact].sum() - (stated & ~exact).sum()
        loose = digits.sum() - (stated & ~exact & ~stale).sum() - 1
        return max(strict, min(loose, SUSPECT))  # Only exact matches are skipped unasked.

    def has_statistic(self, row: Floats) -> bool:
        """Whether one statistic, such as the minimum, accounts for all of a row's numbers."""
        stated = ~np.isnan(row)
        table = pd.DataFrame(self.values[:, stated])
        return any(_agree(row[stated], table.agg(name).to_numpy()).all() for name in _STATISTICS)

    def add_up_to(self, row: Floats) -> bool:
        """Whether every cell is its column's sum, and one is the sum of three numbers or more."""
        stated = ~np.isnan(row)
        several = ((self.values > 0).sum(axis=0) > 2) & ~(self.values >= row).any(axis=0)
        return bool(_agree(row, self.sum)[stated].all() and several[stated].any())


def _surprise(value: float, statistic: float, column: Floats) -> float:
    """The digits of evidence in one cell's being this close to a statistic of the column."""
    column = column[~np.isnan(column)]
    if len(column) < 2:
        return 0.0
    sample = column[:: len(column) // _SAMPLE + 1]
    low, median, high = np.percentile(sample, [25, 50, 75])
    spread = max(high - low, abs(statistic - median))
    spread = min(spread, len(column) * np.abs(column - value).min())  # Records may bunch up there.
    if spread == 0:
        return 0.0
    step = _step(np.append(sample, value))
    closeness = spread / (2 * abs(value - statistic) + step)
    # Records are seldom many times larger than all the others.
    size = abs(statistic) / (np.abs(column).max() + step)
    return float(np.log10(max(closeness, 1)) + 2 * np.log10(max(size, 1)))


def _agree(cells: Floats, statistics: Floats) -> NDArray[np.bool_]:
    """Whether each cell is the statistic, as it might have been rounded."""
    tolerance = _ROUNDING * np.abs(statistics)
    for decimals in range(4):
        tolerance = np.maximum(tolerance, (cells.round(decimals) == cells) * 0.501 / 10**decimals)
    return np.abs(cells - statistics) <= tolerance


def _step(values: Floats) -> float:
    """The largest step of which all are multiples: 0.25 for 1.5 and 0.25."""
    finest = 10.0 ** (np.ceil(np.log10(np.abs(values).max(initial=1e-30))) - 10)
    return float(finest * np.gcd.reduce((values / finest).round().astype(np.int64)))
