"""Choose a hazard model's columns one at a time, by score tests."""

import numpy as np

from ...base.arrays import Floats
from ...base.table import Table
from .basis import HazardShape, Product, evaluate
from .hazard import COEFFICIENT_SD, StepModel, fit_hazard, trends
from .steps import Risk

_EXITS_PER_COLUMN = 10  # the usual allowance, beyond which a hazard model fits noise
_MOST_COLUMNS = 20  # for time's sake
_SHORTLIST = 30  # candidates that get the exact score test, after a cheap one


class HazardCandidates:
    """The shapes of a table's features, from which a model's columns are chosen."""

    def __init__(self, shapes: list[HazardShape], table: Table, weights: Floats) -> None:
        self._shapes = shapes
        self._table = table
        self._weights = weights
        self._values = evaluate([(shape,) for shape in shapes], table)
        self._squares = self._values**2

    def select(self, risk: Risk, also: list[Product], most: int = _MOST_COLUMNS) -> list[Product]:
        """Add the best column for as long as it is better than chance would give.

        A candidate is a shape, alone or times one that has been chosen here or is in ``also``.
        """
        chosen: list[Product] = []
        model = None
        most = min(most, max(1, risk.happened.sum() // _EXITS_PER_COLUMN))
        while self._shapes and len(chosen) < most:
            known = dict.fromkeys(shape for product in also + chosen for shape in product)
            partners: list[Product] = [(), *((shape,) for shape in known)]
            columns = evaluate(chosen, self._table)
            model = fit_hazard(columns, risk, self._weights, smaller=model)
            best, chi_square = self._best(risk, model, columns, partners)
            # Among m useless candidates the largest chi-square is about 2 log m.
            n_candidates = 2 * len(partners) * len(self._shapes)
            if chi_square < 2 * np.log(n_candidates):
                break
            chosen.append(best)
        return chosen

    def _best(
        self, risk: Risk, model: StepModel, columns: Floats, partners: list[Product]
    ) -> tuple[Product, float]:
        """The candidate with the largest score statistic, for its level or for its drift."""
        chance = model.hazard(columns) * risk.at_risk
        factors = evaluate(partners, self._table)
        fitted = np.column_stack([np.ones(len(columns)), columns])
        winners = []
        for trend in trends(chance.shape[1]):
            residual = self._weights * ((risk.happened - chance) @ trend)
            variance = self._weights**2 * ((chance * (1 - chance)) @ trend**2)

            scores = (factors.T * residual) @ self._values
            rough = scores**2 / ((factors.T**2 * variance) @ self._squares + 1)
            shortlist = np.argsort(-rough, axis=None, kind="stable")[:_SHORTLIST]
            partner, shape = np.unravel_index(shortlist, rough.shape)
            values = factors[:, partner] * self._values[:, shape]
            statistics = _score_statistics(values, fitted, residual, variance)
            top = statistics.argmax()
            winners.append(((*partners[partner[top]], self._shapes[shape[top]]), statistics[top]))
        return max(winners, key=lambda winner: winner[1])


def _score_statistics(values: Floats, fitted: Floats, residual: Floats, variance: Floats) -> Floats:
    """The chi-square for adding each column of ``values`` to a model with the columns ``fitted``.

    It takes the larger of the expected and the observed variance. The first alone is fooled by one
    surprising exit, and the second by a few rows with none.
    """
    root = np.sqrt(variance)[:, None]
    new = values - fitted @ np.linalg.lstsq(root * fitted, root * values)[0]
    spread = np.maximum(variance @ new**2, residual**2 @ new**2)
    return (residual @ new) ** 2 / (spread + COEFFICIENT_SD**-2)
