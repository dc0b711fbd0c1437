"""One bootstrap resample: draw the rows, refit, and measure the effects again."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ...base.arrays import Floats, Ints
from ...base.wording import check_choice
from ...models.reading import Fit
from ...models.refit import Refitter
from ...seeds import task_rng
from ..dependence.grid import make_grid
from .scales import is_ratio
from .terms import Terms, term_names

# The rows of the array that a resample returns. It has a column for each term.
ESTIMATE = 0
LOST = 1  # 1 where the resample lacked a value that the term needs
AT_BOUND = 2  # for ratios only: 1 where a probability was held away from 0 or 1


def resampled_rows(seed: int, index: int, n_rows: int) -> Ints:
    """The rows, or groups, of resample ``index``. They are drawn again when needed, not stored."""
    return task_rng(seed, "resample", index).integers(n_rows, size=n_rows)


@dataclass(frozen=True, eq=False)
class Resample:
    """The task that threads or engines run, once for each index."""

    refit: Refitter
    units: Ints  # the groups to draw from; without groups, the rows
    terms: Sequence[Terms]
    seed: int
    resample_curves: bool

    @classmethod
    def of(cls, fit: Fit, terms: Sequence[Terms], seed: int, average_over: str) -> "Resample":
        check_choice("average_over", average_over, ("original", "resample"))
        units = fit.design.units(fit.table.n_rows)
        return cls(fit.refitter(), units, terms, seed, average_over == "resample")

    def __call__(self, index: int) -> Floats:
        blank = self.refit.blank
        drawn = self.units[resampled_rows(self.seed, index, len(self.units))]
        rows = blank.design.rows_of(drawn)
        if blank.is_probability and not self.refit.target_varies(rows):
            return self._failed()

        # The paper's code averages over the original rows, on their grid.
        terms = self.terms
        averaged_rows = None
        if self.resample_curves:
            terms = [self._on_rows(feature, rows) for feature in terms]
            averaged_rows = rows

        seed = int(task_rng(self.seed, "refit", index).integers(2**32))
        try:
            model = self.refit(rows, seed)
            pairs = [(feature, feature.curve(model, averaged_rows)) for feature in terms]
        except ValueError:
            if not blank.lacks_a_value(rows):
                raise
            return self._failed()
        estimates = np.concatenate([feature(curve) for feature, curve in pairs])
        at_bound = np.concatenate([feature.at_bound(curve) for feature, curve in pairs])
        lost = np.concatenate([self._lost(feature, rows) for feature in self.terms])
        return self._result(estimates, lost, at_bound)

    def _result(self, estimates: Floats, lost: NDArray[np.bool_], at_bound: Floats) -> Floats:
        if is_ratio(self.terms[0].scale):
            return np.array([estimates, lost, at_bound])
        return np.array([estimates, lost])

    def _failed(self) -> Floats:
        n_terms = len(term_names(self.terms))
        return self._result(np.full(n_terms, np.nan), np.ones(n_terms, bool), np.zeros(n_terms))

    def _on_rows(self, terms: Terms, rows: Ints) -> Terms:
        """The same terms, with the grid and weights of the resample. Levels stay as at fit."""
        if terms.contrasts is None or terms.problem:
            return terms
        blank = self.refit.blank
        weights = blank.design.take(rows).weights
        return terms.on_grid(make_grid(blank.table.take(rows), terms.grid.feature, None, weights))

    def _lost(self, terms: Terms, rows: Ints) -> NDArray[np.bool_]:
        """For each term, whether the resample lacks one of its two levels, or any variation."""
        if terms.problem:
            return np.zeros(len(terms.names), bool)
        column = self.refit.blank.table.columns[terms.grid.feature, rows]
        if terms.grid.levels is None:
            varies = np.fmin.reduce(column) < np.fmax.reduce(column)  # these two ignore NaN
            return np.full(len(terms.names), not varies)
        absent = np.bincount(column.astype(np.int64), minlength=len(terms.grid.levels)) == 0
        return np.delete(absent, terms.reference) | absent[terms.reference]
