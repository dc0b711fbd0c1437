"""What is learned about the other features, in order to adjust one feature's effect for them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...base.arrays import Floats, Ints
from .learner import Learner, Trend
from .ridge import Ridge
from .shapes import Rows, Term, evaluate, single
from .tuning import MAX_LINES

_NOTHING_LEFT = 1e-9  # a share of variance that is no more than rounding error


@dataclass(frozen=True, eq=False)
class LearnedOutcome:
    """The outcome, with its trend in all the features."""

    learner: Learner
    values: Floats  # less ``centre`` and divided by ``unit``, so that its units cannot matter
    centre: float
    unit: float
    is_probability: bool
    trend: Trend
    is_rough: bool  # whether a forest finds anything that the trend missed
    cautions: tuple[str, ...] = ()  # that apply to every estimate

    @classmethod
    def learn(cls, learner: Learner, y: Floats, is_probability: bool) -> "LearnedOutcome":
        centre = float(np.median(y))
        unit = 2.0 ** int(np.frexp(np.abs(y - centre).max())[1])
        values = (y - centre) / unit
        trend = learner.trend(values, slice(None), None)
        is_exact = trend.residual.var() <= _NOTHING_LEFT * values.var()
        guess = learner.forest(trend.residual, slice(None), set() if is_exact else trend.features)
        is_rough = learner.gain(trend, guess, slice(None), None).any()
        return cls(learner, values, centre, unit, is_probability, trend, bool(is_rough))

    def restored(self, values: Floats) -> Floats:
        """Values in the outcome's own units."""
        return values * self.unit + self.centre


@dataclass(frozen=True, eq=False)
class Treatment:
    """The feature, or one level's dummy, as the others predict it. Every feature is one in turn."""

    values: Floats
    terms: list[Term]
    forest: Floats  # what the forest adds to the trend
    score: Floats  # the two together, without the absorbed intercepts
    expected: Floats  # and with them


def rows_where(is_used: Ints) -> Rows:
    """A slice if that is all of them, which spares a copy of every column."""
    return slice(None) if is_used.all() else np.flatnonzero(is_used)


class Adjustment:
    """One feature's adjustment, in the ``rows`` that have the feature.

    ``treatments`` are the feature itself, or the dummies of its commonest levels.
    """

    def __init__(
        self, outcome: LearnedOutcome, feature: int, rows: Rows, treatments: Sequence[Floats]
    ) -> None:
        self.outcome = outcome
        self.learner = learner = outcome.learner
        self.feature = feature
        self.rows = rows
        self.y = outcome.values[rows]
        self.weight = learner.weight[rows]
        trends = [learner.trend(values, rows, feature) for values in treatments]
        self.confounders = outcome.trend.features.union(*(t.features for t in trends)) - {feature}

        # Bias needs a shape that is missed in both the outcome and the feature. So the feature gets
        # a forest only if the outcome is rough. If that one finds something too, the outcome gets
        # another, which cannot use this feature as a stand-in.
        self.treatments = []
        for key, (values, trend) in enumerate(zip(treatments, trends, strict=True), start=1):
            guess = self._forest(trend.residual, key, outcome.is_rough)
            forest = learner.gain(trend, guess, rows, feature)
            score = trend.of_terms + forest
            expected = values - trend.residual + forest
            self.treatments.append(Treatment(values, trend.terms, forest, score, expected))
        is_rough = any(treatment.forest.any() for treatment in self.treatments)
        self.outcome_forest = self._forest(outcome.trend.residual[rows], 0, is_rough)

        self.lines = self._ranked_lines()
        # Many weak confounders add up, so the lines are nearly free until they rival the rows.
        self.line_penalty = (1 + len(self.lines) ** 2 / len(self.y)) / 2
        chosen = {term: 0.0 for trend in trends for term in trend.terms}
        self.predictors = dict.fromkeys(self.lines, self.line_penalty) | chosen
        self.prediction = Ridge(
            evaluate(learner.regressors, self.predictors, rows),
            np.array(list(self.predictors.values())),
            learner.intercepts(rows, feature),
        )

    def _forest(self, target: Floats, key: int, is_needed: bool) -> Floats:
        features = self.confounders if is_needed else set()
        return self.learner.forest(target, self.rows, features, self.feature, key)

    def _ranked_lines(self) -> list[Term]:
        """The other features' lines and dummies, those that go most with this feature first.

        They are not ranked against the outcome, as that would flatter its residuals.
        """
        regressors = self.learner.regressors
        targets = np.zeros((len(self.treatments), regressors.values.shape[1]))
        for target, treatment in zip(targets, self.treatments, strict=True):
            target[self.rows] = treatment.values - treatment.values.mean()
        lines = regressors.lines(self.feature)
        relevance = np.array([np.linalg.norm(targets @ regressors.values[j]) for j in lines])
        ranked = lines[np.argsort(-relevance.astype(np.float32), kind="stable")]
        return [single(regressors, column) for column in ranked[:MAX_LINES]]

    def share_within(self, treatment: Floats) -> float:
        """The share of its variance that lies within the absorbed levels."""
        within = self.prediction.intercepts.remove(treatment)
        return float(self.weight @ within**2 / (self.weight @ self._centred(treatment) ** 2))

    def overlap(self, treatment: Floats) -> float:
        """The share of its variance, within any absorbed levels, that the other features leave."""
        ridge = self.prediction
        share_within = self.share_within(treatment)
        if share_within <= _NOTHING_LEFT:
            return 0.0
        within = share_within * np.average(self._centred(treatment) ** 2, weights=self.weight)
        within *= len(treatment) / (len(treatment) - ridge.intercepts.n_fitted)
        left = ridge.variance(ridge.fit(treatment)[1])
        return float(np.clip(np.nan_to_num(left / within), 0, 1))

    def _centred(self, values: Floats) -> Floats:
        return values - np.average(values, weights=self.weight)
