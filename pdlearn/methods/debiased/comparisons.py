"""Each level of a feature against its reference, for the population asked about."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from ...base.arrays import Floats, Ints
from . import cautions
from .balance import Balance, Population
from .estimand import Estimand
from .finding import Compared, Finding
from .influence import Estimates
from .levels import LevelMeans
from .ratios import MeanPair
from .scales import ODDS_RATIO, is_ratio
from .sensitivity import Benchmark, Exposure
from .tuning import RARELY

_Fitted = tuple[Benchmark, list[Population | None]]  # a population for each subgroup that has one
_DIFFERENCE = np.array([[1.0, -1.0]])


class Comparisons:
    """Levels against a reference: over all rows, or within each subgroup."""

    def __init__(
        self,
        means: LevelMeans,
        reference: int,
        estimand: Estimand,
        subgroups: Mapping[Hashable, Ints],
    ) -> None:
        self.means = means
        self.reference = reference
        self.population = estimand.population
        self.scale = estimand.scale
        self.subgroups = {name: rows[means.adjustment.rows] for name, rows in subgroups.items()}
        self.members = list(self.subgroups.values()) or [np.ones(len(means.level), bool)]
        self.everyone: _Fitted | None = None
        if self.population == "all":
            self.everyone = self._fit(means.for_everyone(self.subgroups), means.weight)

    def compare(self, k: int) -> Compared:
        means = self.means
        benchmark, populations = self.everyone or self._aim_at(k)
        treatment = 1.0 * (means.level == k)
        overlap = means.adjustment.overlap(treatment)
        recorded = benchmark.recorded(treatment)
        outcome, pair = means.adjustment.outcome, [k, self.reference]
        is_category = means.adjustment.learner.table.schema.levels[means.adjustment.feature]
        unit = outcome.unit / (1.0 if is_category else np.ptp(means.points))

        findings, estimates = [], []
        for is_member, population in zip(self.members, populations, strict=True):
            counts = np.bincount(means.level[is_member], minlength=len(means.points))[pair]
            if population is None or not counts.all():
                findings.append(Finding())
                continue
            both = Estimates.join([means.mean(population, level) for level in pair])
            effect = both.combine(_DIFFERENCE)
            mean_pair = self._in_units(both, counts)
            failed = self._cautions(effect, population, pair, is_member, overlap)
            if counts.min() < cautions.MIN_ROWS:
                failed.append(cautions.FEW_ROWS)
            if is_ratio(self.scale) and mean_pair.is_at_bound:
                failed.append(cautions.AT_BOUND)
            exposure = Exposure(benchmark.scale(effect) * unit, recorded)
            finding = Finding.of(effect, unit, overlap, failed, exposure)
            if cautions.POOR_OVERLAP in failed or cautions.NEARLY_IMPOSSIBLE in failed:
                finding = replace(finding, instead=self._answerable(k, effect, overlap))
            findings.append(replace(finding, means=mean_pair))
            estimates.append(self._on_scale(both, mean_pair))
        return Compared(findings, Estimates.join(estimates) if len(estimates) > 1 else None)

    def _answerable(self, k: int, effect: Estimates, overlap: float) -> str:
        """Another population, in which a level that lacks overlap can still be compared."""
        if cautions.lacks_overlap(overlap, "overlap"):
            return ""
        treated = self.means.weight * (self.means.level == k)
        lack_partners = self.means.is_stranded(self.reference, treated / treated.sum(), effect)
        return "overlap" if lack_partners or self.population == "treated" else "treated"

    def _aim_at(self, k: int) -> _Fitted:
        """The rows that have the level; or those that could have had either of the two."""
        means = self.means
        chance = np.maximum(means.chance(k), RARELY**3 * means.shares[k])
        if self.population == "treated":
            treated = means.weight * (means.level == k)
            return self._fit(means.balance(chance, self.subgroups), treated)
        other = np.maximum(means.chance(self.reference), RARELY**3 * means.shares[self.reference])
        p = chance / (chance + other)
        # (t − p)² averages p (1 − p), and unlike that it is not moved by small errors in p.
        surprise = (means.level == k) * (1 - p) ** 2 + (means.level == self.reference) * p**2
        return self._fit(means.balance(p * other, self.subgroups), means.weight * surprise)

    def _fit(self, balance: Balance, share: Floats) -> _Fitted:
        shares = [share * is_member for is_member in self.members]
        populations = [Population(balance, part) if part.any() else None for part in shares]
        return Benchmark(self.means.adjustment, balance), populations

    def _in_units(self, both: Estimates, counts: Ints) -> MeanPair:
        outcome = self.means.adjustment.outcome
        floor = 0.5 / (counts + 1)
        if not outcome.is_probability and is_ratio(self.scale):
            y = outcome.restored(outcome.values)
            floor *= y[y > 0].min()
        covariance = both.covariance * outcome.unit**2
        values = outcome.restored(both.values)
        return MeanPair(values, covariance, both.df, counts, floor, outcome.is_probability)

    def _on_scale(self, both: Estimates, pair: MeanPair) -> Estimates:
        if not is_ratio(self.scale):
            return both.combine(_DIFFERENCE)
        odds = self.scale == ODDS_RATIO
        linear = both.combine(pair.gradient(odds=odds)[None] * self.means.adjustment.outcome.unit)
        return replace(linear, values=pair.log_ratio(pair.values[None], odds=odds))

    def _cautions(
        self,
        effect: Estimates,
        population: Population,
        pair: Sequence[int],
        is_member: Ints,
        overlap: float,
    ) -> list[str]:
        means = self.means
        outcome = means.adjustment.outcome
        failed = [*outcome.cautions, *cautions.general_cautions(effect)]
        if cautions.lacks_overlap(overlap, self.population):
            failed.append(cautions.POOR_OVERLAP)
        needed = {"all": pair, "treated": pair[1:], "overlap": []}[self.population]
        if any(means.is_stranded(k, population.share, effect) for k in needed):
            failed.append(cautions.NEARLY_IMPOSSIBLE)
        if outcome.is_probability and means.n_events(is_member)[pair].min() < cautions.MIN_EVENTS:
            failed.append(cautions.FEW_EVENTS)
        return failed
