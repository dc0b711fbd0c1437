"""The correction: an estimate as a weighted sum of the outcomes, with each row's influence on it.

Regress the outcome on the patterns. Any average of that fit is a weighted sum of the outcomes, with
*balanced* weights: they respond one for one to the effect asked about, and are nearly blind to
every other pattern. The penalties say how nearly, since each pattern balanced costs some variance.

With patterns D, penalties P, and c the patterns' averages in the question, the weights are
c'(D'D + P)⁻¹D'. The code absorbs the intercepts first, and weights the rows.

This is the one-step estimator in another form. Take any model made of the free patterns, such as
the trend: the estimate is that model's own value, plus the same weights times its residuals.
"""

import numpy as np

from ...base.arrays import Floats, Ints
from .blocks import blocks
from .by_group import group_sums
from .cautions import FAINT, FEW_JAGGED, MANY_JAGGED, WEAKER
from .influence import Estimates
from .intercepts import Intercepts
from .patterns import ONE, Patterns
from .residuals import Residuals
from .ridge import Ridge

_WORTH_KEEPING = 1e-3  # of the noise's variance: less hidden noise than this is left out


class Balance:
    """The regression. ``level`` gives each row's level of the feature; for a number, all are 0."""

    def __init__(self, patterns: Patterns, level: Ints, weight: Floats) -> None:
        adjustment = patterns.adjustment
        self.patterns = patterns
        self.names = list(patterns.penalties)
        self.level = level
        own_names = list(dict.fromkeys([ONE, *(own for own, _ in self.names)]))
        self.own = np.array([patterns.values(name) for name in own_names])
        self.own_of = np.array([own_names.index(own) for own, _ in self.names], np.int64)
        columns = np.empty((len(self.names), len(level)))
        for j, (_, other) in enumerate(self.names):
            np.multiply(self.own[self.own_of[j]], patterns.values(other), out=columns[j])

        self.factors = adjustment.learner.factors(adjustment.rows, adjustment.feature)
        self.intercepts = Intercepts([level, *self.factors.values()], weight)
        self.ridge = Ridge(columns, np.array(list(patterns.penalties.values())), self.intercepts)
        self.slopes, self.residual = self.ridge.fit(adjustment.y)
        self.groups = adjustment.learner.groups(adjustment.rows)
        self.residuals = Residuals(self.ridge, self.residual, self.groups)

        self.undo_faint = self.ridge.change_without(self._faint_details(), self.slopes)
        self.level_effects = self.intercepts.fit(adjustment.y)
        self.level_effects -= self.slopes @ self.ridge.level_means
        self.varying, self.multipliers = self._multipliers()

    def _multipliers(self) -> tuple[Ints, Floats]:
        """Which functions of the feature have a coefficient that varies by row, and its values."""
        is_modified = np.array([other != ONE for _, other in self.names], bool)
        varying = np.union1d(0, self.own_of[is_modified])
        multipliers = np.zeros((len(varying), len(self.level)))
        for j in np.flatnonzero(is_modified):
            other = self.patterns.values(self.names[j].other)
            multipliers[varying.searchsorted(self.own_of[j])] += self.slopes[j] * other
        multipliers[0] += self.level_effects[self.intercepts.levels[1:]].sum(axis=0)
        return varying, multipliers

    def _faint_details(self) -> Ints:
        """The forests, and the jagged controls that are faint, or are the weaker of many.

        One or two may be all there is to find. More are pieces of a shape that is still emerging.
        """
        is_forest = np.array([other in self.patterns.forests for _, other in self.names], bool)
        is_jagged = np.array([self.patterns.is_jagged(name) for name in self.names], bool)
        chance = self.ridge.inverse.diagonal() * self.residuals.variance
        if is_jagged.sum() <= FEW_JAGGED or not chance.all():
            return np.flatnonzero(is_forest)
        t_squared = self.slopes**2 / chance
        faint = FAINT
        if is_jagged.sum() >= MANY_JAGGED:
            faint = max(faint, np.quantile(t_squared[is_jagged], WEAKER))
        return np.flatnonzero(is_forest | (is_jagged & (t_squared < faint)))


class Population:
    """The rows to average over, with ``share`` as their weights, and questions about them."""

    def __init__(self, balance: Balance, share: Floats) -> None:
        self.balance = balance
        self.share = share / share.sum()
        others = {other for _, other in balance.names}
        means = {other: self.share @ balance.patterns.values(other) for other in others}
        self.other_means = np.array([means[other] for _, other in balance.names])
        self.level_shares = balance.intercepts.dummies @ self.share

    def project(self, basis: Floats) -> Estimates:
        """The least-squares coefficients of the curve on functions of the feature."""
        contrasts = np.linalg.pinv((basis * self.share) @ basis.T, hermitian=True) @ basis
        contrasts *= self.share
        curve = self._curve()
        # Other values of the feature might have been drawn, where the basis fits otherwise.
        off_basis = curve - (contrasts @ curve) @ basis
        return self.average(contrasts, off_basis)

    def _curve(self) -> Floats:
        """The fitted curve at each row's own value of the feature, but for a constant."""
        balance = self.balance
        coefficients = np.bincount(balance.own_of, balance.slopes * self.other_means)
        return coefficients @ balance.own

    def average(self, contrasts: Floats, off_basis: Floats | float = 0.0) -> Estimates:
        """Weighted sums of the curve's heights at the rows' own values of the feature.

        Each row of ``contrasts`` has the weights of one sum. If they come from a projection, a row
        also has influence through them, as far as the curve is ``off_basis`` there.
        """
        balance, ridge, intercepts = self.balance, self.balance.ridge, self.balance.intercepts
        own_sums = contrasts @ balance.own.T
        of_slopes = own_sums[:, balance.own_of] * self.other_means
        of_intercepts = np.outer(own_sums[:, 0], self.level_shares)
        own_levels = slice(intercepts.starts[1])
        of_intercepts[:, own_levels] = group_sums(contrasts, balance.level)

        # Start from plain weights for the intercepts, then mend what they leave unbalanced.
        by_level = intercepts.solve(of_intercepts.T).T
        unbalanced = of_slopes - of_intercepts @ ridge.level_means.T
        by_pattern = unbalanced @ ridge.inverse
        weights = by_pattern @ ridge.columns
        weights *= ridge.root
        for block in blocks(*weights.shape):
            weights[block] += intercepts.predict(by_level[block]) * intercepts.weight
        values = weights @ balance.patterns.adjustment.y

        # A row has influence through its noise, and through its own effect, which is averaged.
        residuals = balance.residuals
        by_row = own_sums[:, balance.varying] @ balance.multipliers
        by_row -= (by_row @ self.share)[:, None]
        by_row *= self.share
        for block in blocks(*weights.shape):
            by_row[block] += weights[block] * residuals.restored + contrasts[block] * off_basis
        is_hidden = ~(residuals.hidden <= _WORTH_KEEPING * residuals.variance)
        influence = group_sums(by_row, balance.groups)
        if is_hidden.any():
            hidden = weights[:, is_hidden] * np.sqrt(residuals.hidden[is_hidden])
            influence = np.hstack([influence, hidden])
        # A penalty stands for a belief about a coefficient, whose doubt carries over.
        doubt = [by_pattern * np.sqrt(ridge.penalty), by_level * np.sqrt(intercepts.penalty)]
        imbalance = np.hstack(doubt) * np.sqrt(residuals.variance)
        coarse = values + unbalanced @ balance.undo_faint
        return Estimates(values, influence, imbalance, weights, coarse, residuals)
