"""Pseudo-values that allow for dropout that depends on the features, and for sampling weights.

Kaplan–Meier lets everyone who stays stand in for a row that leaves. If frail rows leave early,
those stand-ins are too healthy. Here a row starts from its own predicted survival, and each
surprise in its follow-up corrects that, weighted by one over its chance of still being followed.
This is the doubly robust transformation of Rubin and van der Laan (2007): its mean, given the
features, is the chance of survival if the model of either dropout or the event is right.
"""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.linalg import solve

from ...base.arrays import Floats
from ...base.limits import require_memory
from ...base.table import Schema, Table
from ...parallel.libraries import limit_process
from .basis import Product, evaluate, shapes_of
from .hazard import StepModel, fit_hazard, information, score
from .selection import HazardCandidates
from .steps import Risk, TimeSteps, cut_into_steps

# Columns of the event's model that are chosen before dropout is examined. The rest take most of the
# time, and are needed only if dropout depends on something.
_FIRST_LOOK = 3


class Forecast(NamedTuple):
    """What the two hazard models expect of each row."""

    survival: Floats  # through every step
    hazard: Floats  # of the event, at each step
    followed: Floats  # the chance of not having dropped out, at each step
    weights: Floats  # of a surprise at each step


@dataclass(frozen=True, eq=False)
class DropoutModel:
    """The hazards of dropout and of the event, on the same columns.

    Attributes
    ----------
    drivers : tuple
        The features that dropout was found to depend on.
    floor : float
        A smaller chance of being followed is raised to this, so that no one row decides.
    share_lost : float
        The share of rows whose chance of being followed to the end is below the floor.
    balance : StepModel
        What is added to the weights: see `_balance`.
    """

    schema: Schema
    steps: TimeSteps
    products: list[Product]
    dropout: StepModel
    event: StepModel
    balance: StepModel
    drivers: tuple[Hashable, ...]
    floor: float
    share_lost: float

    def pseudo_values(self, follow_up: Floats, table: Table) -> Floats:
        """Each row's stand-in for "free of the event at the last step's end"."""
        columns = evaluate(self.products, table)
        with limit_process():  # or the last digits would depend on the number of threads
            forecast = _forecast(self.dropout, self.event, columns, self.floor)
            weights = forecast.weights + self.balance.linear(columns)
        _, event = self.steps.split(follow_up)
        surprises = event.at_risk * (event.happened - forecast.hazard)
        return forecast.survival - (weights * surprises).sum(axis=1)


@limit_process()
def fit_dropout(
    follow_up: Floats, table: Table, weights: Floats, time: float, *, search: bool = True
) -> DropoutModel:
    """Find what dropout depends on. If nothing, the model is the weighted Kaplan–Meier estimate."""
    rows = np.flatnonzero(weights)
    follow_up = follow_up[rows]
    table = table.take(rows)
    weights = weights[rows] / weights[rows].mean()
    steps = cut_into_steps(follow_up, time)
    leaving, failing = steps.split(follow_up)

    shapes = shapes_of(table) if search else []
    require_memory(16 * len(rows) * len(shapes), "The model of dropout", "Use fewer features.")
    candidates = HazardCandidates(shapes, table, weights)
    for_event = candidates.select(failing, also=[], most=_FIRST_LOOK)
    for_dropout = candidates.select(leaving, also=for_event)
    if for_dropout and len(for_event) == _FIRST_LOOK:
        for_event = candidates.select(failing, also=[])
    features = sorted({shape.feature for product in for_dropout for shape in product})

    # Both models get both lists. Bias needs a column that matters to both exits, and it may show
    # clearly in only one.
    products = _with_parts(for_dropout + for_event) if for_dropout else []
    columns = evaluate(products, table)
    dropout = fit_hazard(columns, leaving, weights)
    event = fit_hazard(columns, failing, weights)
    floor = len(rows) ** -0.5  # so one row moves the mean by a sampling error at most
    forecast = _forecast(dropout, event, columns, floor)
    return DropoutModel(
        table.schema,
        steps,
        products,
        dropout,
        event,
        balance=_balance(forecast, columns, failing, weights),
        drivers=tuple(table.schema.names[feature] for feature in features),
        floor=floor,
        share_lost=float(np.average(forecast.followed[:, -1] < floor, weights=weights)),
    )


def _forecast(dropout: StepModel, event: StepModel, columns: Floats, floor: float) -> Forecast:
    hazard = event.hazard(columns)
    followed = np.cumprod(1 - dropout.hazard(columns), axis=1, dtype=np.float64)
    # The chance of coming through every step from this one on, and every step after this one.
    onwards = np.cumprod(1 - hazard[:, ::-1], axis=1, dtype=np.float64)[:, ::-1]
    afterwards = np.column_stack([onwards[:, 1:], np.ones(len(hazard))])
    return Forecast(onwards[:, 0], hazard, followed, afterwards / np.maximum(followed, floor))


def _balance(forecast: Forecast, columns: Floats, failing: Risk, weights: Floats) -> StepModel:
    """The addition to the weights that makes the mean insensitive to the event model's errors.

    The right weights do that on average. The floor spoils it, and rows that are hardly ever
    followed would then get the model's prediction with none of its uncertainty.
    """
    hazard = forecast.hazard
    variances = weights[:, None] * failing.at_risk * hazard * (1 - hazard)
    # How a rise in the log odds lowers the predicted survival, and how much the surprises repay.
    lowered = (weights * forecast.survival)[:, None] * hazard
    gap = score(columns, lowered - forecast.weights * variances)
    addition = solve(information(columns, variances), gap, assume_a="pos")
    return StepModel.of(addition, hazard.shape[1])


def _with_parts(products: list[Product]) -> list[Product]:
    """Each product once, and each of its shapes alone too."""
    parts: list[Product] = [(shape,) for product in products for shape in product]
    return list(dict.fromkeys(tuple(sorted(product)) for product in parts + products))
