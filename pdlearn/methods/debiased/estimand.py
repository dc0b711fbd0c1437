"""What is asked: of which rows, on what scale, and for which terms that has a meaning."""

from dataclasses import dataclass, replace

import numpy as np

from ...base.arrays import Floats, Ints
from ...base.wording import check_choice, warn
from ...core.dependence.grid import make_grid
from ...core.effects.terms import Reference, Terms
from ...models.model import Model
from ...models.reading import Fit
from ..ratios.named import scaled_terms
from .scales import MEAN_RATIO, choose_scale, is_ratio

POPULATIONS = {
    "all": "",
    "treated": " among the treated",
    "overlap": " where the rows overlap",
}
_MAX_BRUTE_POINTS = 40  # each costs a prediction for every row, unless the model is a forest


@dataclass(frozen=True)
class Estimand:
    scale: str | None
    population: str

    @classmethod
    def of(cls, fit: Fit, scale: str | None, population: str) -> "Estimand":
        check_choice("population", population, list(POPULATIONS))
        return cls(choose_scale(scale, fit), population)

    def terms(self, model: Model, reference: Reference) -> list[Terms]:
        """The terms of the model's chosen features. Those with no meaning here get a problem."""
        scale = None if self.scale == MEAN_RATIO else self.scale
        return [self._checked(terms) for terms in scaled_terms(model, 1, reference, scale)]

    def _checked(self, terms: Terms) -> Terms:
        if has_levels(terms):
            return terms
        name = terms.grid.name
        if self.population == "treated":
            problem = (
                f"{name} has more than two values, so no rows are its treated. Use "
                "population='all' or 'overlap', or make it a category."
            )
        elif is_ratio(self.scale):
            problem = (
                f"{name} has more than two values, so it has no debiased ratio. Use the "
                "difference, or for an odds ratio per unit, bootstrap_effects."
            )
        else:
            return terms
        return replace(terms, problem=problem)

    def terms_by_feature(self, model: Model, reference: Reference) -> dict[int, Terms]:
        """`terms`, warning of each undefined effect, and refusing one that has no treated rows."""
        terms = self.terms(model, reference)
        for feature in terms:
            has_both = np.count_nonzero(feature.grid.counts) > 1
            if self.population == "treated" and (feature.problem or not has_both):
                why = feature.problem or f"Only one level of {feature.grid.name} has any weight."
                raise ValueError(f"population='treated' needs treated and untreated rows. {why}")
            if feature.problem:
                warn(feature.problem)
        return {feature.grid.feature: feature for feature in terms}

    def uncorrected(self, model: Model, terms: Terms, rows: Ints | None = None) -> Floats:
        """The model's own estimates of a feature's terms, in all rows or in some."""
        if not terms.problem and not has_levels(terms):
            terms = _on_own_grid(model, terms, rows)
        return self.from_curve(terms, terms.curve(model, rows))

    def from_curve(self, terms: Terms, curve: Floats) -> Floats:
        """The same estimates, from the model's curve on the terms' grid."""
        if self.scale != MEAN_RATIO or terms.problem:
            return terms(curve)
        with np.errstate(divide="ignore", invalid="ignore"):
            return np.delete(curve, terms.reference) / curve[terms.reference]


def has_levels(terms: Terms) -> bool:
    """Whether it is a category, or a number with at most two values."""
    return terms.grid.levels is not None or len(terms.grid.points) <= 2


def _on_own_grid(model: Model, terms: Terms, rows: Ints | None) -> Terms:
    """A number's terms on the values in ``rows``; for brute force, on their quantiles."""
    table, weights = model.table, model.design.row_weights(model.table.n_rows)
    if rows is not None:
        table, weights = table.take(rows), weights[rows]
        terms = terms.on_grid(make_grid(table, terms.grid.feature, weights=weights))
    if model.n_trees or len(terms.grid.points) <= _MAX_BRUTE_POINTS:
        return terms
    ordered = terms.grid.points.repeat(terms.grid.counts)
    chosen = np.quantile(ordered, np.linspace(0, 1, _MAX_BRUTE_POINTS), method="nearest")
    return terms.on_grid(make_grid(table, terms.grid.feature, chosen, weights))
