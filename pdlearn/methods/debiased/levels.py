"""The adjusted means of a category, or of a number with two values."""

from collections.abc import Hashable, Mapping

import numpy as np

from ...base.arrays import Floats, Ints
from . import cautions
from .adjustment import Adjustment, LearnedOutcome, Treatment, rows_where
from .balance import Balance, Population
from .influence import Estimates
from .patterns import Patterns
from .propensity import propensity
from .regressors import dummy
from .shapes import single
from .tuning import LARGE_NODES, MAX_MODELLED, RARELY, WEIGHT_CAP


class LevelMeans:
    """The mean outcome if every row had each level. Levels are numbered among those that occur."""

    def __init__(self, outcome: LearnedOutcome, feature: int) -> None:
        column = outcome.learner.table.columns[feature]
        rows = rows_where(~np.isnan(column))
        self.points, self.level, self.counts = np.unique(
            column[rows], return_inverse=True, return_counts=True
        )
        commonest = np.argsort(-self.counts, kind="stable")
        commonest = commonest[: MAX_MODELLED if len(self.points) > 2 else 1]
        self.modelled = commonest[self.counts[commonest] >= cautions.MIN_ROWS].tolist()
        treatments = [1.0 * (self.level == k) for k in self.modelled]
        self.adjustment = Adjustment(outcome, feature, rows, treatments)
        self.weight = self.adjustment.weight
        self.shares = np.bincount(self.level, self.weight) / self.weight.sum()
        self.propensities = {
            k: propensity(treatment, self.weight)
            for k, treatment in zip(self.modelled, self.adjustment.treatments, strict=True)
        }
        self.rankings = {
            k: self._ranking(k, treatment)
            for k, treatment in zip(self.modelled, self.adjustment.treatments, strict=True)
        }
        if len(self.points) == 2:
            self.propensities |= {1 - k: 1 - p for k, p in self.propensities.items()}
            self.rankings |= {1 - k: -score for k, score in self.rankings.items()}
        self._shared: Balance | None = None

    def for_everyone(self, subgroups: Mapping[Hashable, Ints]) -> Balance:
        """The correction for all the rows. Effects and curves share the one with no subgroups."""
        if subgroups:
            return self.balance(1.0, subgroups)
        self._shared = self._shared or self.balance(1.0, {})
        return self._shared

    def _ranking(self, k: int, treatment: Treatment) -> Floats:
        """A level's chance by a forest alone, which finds corners that a trend would blur."""
        adjustment = self.adjustment
        features = {shape.feature for term in treatment.terms for shape in term}
        key = adjustment.feature, k, 0
        return adjustment.learner.forest(
            treatment.values, adjustment.rows, features, *key, nodes=LARGE_NODES
        )

    def chance(self, k: int) -> Floats:
        """Each row's chance of a level. One that is not modelled has the same for all."""
        return self.propensities.get(k, np.full(len(self.level), self.shares[k]))

    def balance(self, tilt: Floats | float, subgroups: Mapping[Hashable, Ints]) -> Balance:
        """The correction, in which each level's rows are weighted to look like the population.

        ``tilt`` is how much more of each kind of row that has than the table has.
        """
        adjustment = self.adjustment
        patterns = Patterns(adjustment)
        patterns.add_own_terms()
        own = [self._dummy(patterns, k) for k in self.modelled]
        expected = [
            patterns.define(("expected", i), 2 * (treatment.expected - treatment.expected.mean()))
            for i, treatment in enumerate(adjustment.treatments)
        ]
        patterns.add_modifiers(own, expected)
        if subgroups:
            every = [self._dummy(patterns, k) for k in range(len(self.points))]
            dummies = {name: dummy(is_member) for name, is_member in subgroups.items()}
            patterns.add_subgroups(every, dummies)

        weight = self.weight * tilt
        for k, chance in self.propensities.items():
            has_level = self.level == k
            least = max(RARELY, min(1, WEIGHT_CAP / np.sqrt(self.counts[k]))) * self.shares[k]
            weight[has_level] /= np.maximum(chance[has_level], least)
        # Keep each level's total at its effective number of rows, which is what penalties weigh.
        weight *= (np.bincount(self.level, weight) / np.bincount(self.level, weight**2))[self.level]
        balance = Balance(patterns, self.level, weight)
        if adjustment.outcome.is_probability:
            self._doubt_rare_events(balance)
        return balance

    def _dummy(self, patterns: Patterns, k: int) -> Hashable:
        """The name of a level's dummy: the trend's own, where it has one."""
        regressors = self.adjustment.learner.regressors
        own = np.flatnonzero(regressors.feature == self.adjustment.feature)
        if not len(own):
            return patterns.define(("level", k), dummy(self.level == k))
        return single(regressors, own[k if len(self.points) > 2 else 0])

    def n_events(self, is_member: Ints) -> Floats:
        """Each level's events or non-events, whichever are fewer."""
        y = self.adjustment.outcome.restored(self.adjustment.y) * is_member
        events = np.bincount(self.level, y)
        return np.maximum(np.minimum(events, np.bincount(self.level, is_member) - events), 0)

    def _doubt_rare_events(self, balance: Balance) -> None:
        """A level with no events has residuals near 0, yet its risk is far from certain.

        Its noise is taken to be what two more events and two more non-events would give.
        """
        fewer = self.n_events(np.ones(len(self.level), bool))
        added = (fewer + 2) / (self.counts + 4)
        seen = fewer / self.counts
        missing = (added * (1 - added) - seen * (1 - seen)) * (fewer < cautions.MIN_EVENTS)
        balance.residuals.hidden += missing[self.level] / self.adjustment.outcome.unit**2

    def mean(self, population: Population, k: int) -> Estimates:
        return population.average((self.level == k)[None] / self.counts[k])

    def is_stranded(self, k: int, share: Floats, estimate: Estimates) -> bool:
        """Whether rows that almost never have a level are numerous enough to matter."""
        if k not in self.propensities:
            return False
        chance, has_level = self.propensities[k], self.level == k
        if share @ (chance < RARELY * self.shares[k]) > cautions.MAX_STRANDED:
            return True
        spot = max(cautions.blind_spot(s, has_level, share) for s in (chance, self.rankings[k]))
        return (
            spot * np.sqrt(estimate.residuals.variance) > cautions.MAX_BIAS * estimate.std_error[0]
        )
