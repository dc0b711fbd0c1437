"""Counterfactual machines (Dasgupta et al., 2014): a forest for each treatment group."""

from collections.abc import Hashable
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ...base.table import Data
from ...core.effects.terms import Reference
from ...seeds import RandomState, root_seed, task_rng
from .inquiry import ask
from .result import RivalEffects, effect_table

NO_INTERVAL = (
    "There is no interval. Nor does the method notice a forest that is asked about rows unlike "
    "its own: propensity_weighting reports that."
)


def counterfactual_machines(
    forest: Any,
    X: Data,
    y: ArrayLike,
    feature: Hashable,
    *,
    reference: Reference = None,
    positive_class: object = None,
    sample_weight: ArrayLike | None = None,
    groups: ArrayLike | None = None,
    random_state: RandomState = None,
) -> RivalEffects:
    """Grow a forest on each treatment group, and ask it what the other rows would have had.

    A treatment group is the rows with one value of the feature. A row keeps its observed outcome
    for its own value. The effect compares the means of the completed columns, over all rows.

    Parameters
    ----------
    forest : fitted forest
        Ours or scikit-learn's. Each new forest is grown with its settings.
    X, y : the rows that it was fitted on, in the same order
    feature : name or position
        A category, or a number with two values.
    reference : mapping from feature name to level, optional
        The level that the others are compared with; by default the first.
    positive_class : label, optional
        For a classifier, the class whose probability is studied.
    sample_weight, groups : a value for each row, optional
        Our forests remember theirs. For scikit-learn's, state the weights; clusters of rows
        (``groups``) need ours.
    random_state : int, NumPy generator or None
        Seeds the new forests.

    Returns
    -------
    RivalEffects
        With no interval. ``details`` has each row's outcome under each value of the feature.
    """
    inquiry = ask(forest, X, y, feature, reference, positive_class, sample_weight, groups)
    model = inquiry.model
    grid = inquiry.terms.grid
    arms = inquiry.arms()
    refit = inquiry.fit.refitter()
    rng = task_rng(root_seed(random_state), "counterfactual")

    outcomes = np.empty((len(arms), len(grid.points)))
    for k, seed in enumerate(rng.integers(2**31, size=len(grid.points)).tolist()):
        own = arms == k
        outcomes[own, k] = inquiry.y[own]
        rows = inquiry.fit.design.with_weight(np.flatnonzero(own))
        seen = inquiry.y[rows]
        if np.ptp(seen) == 0:  # any forest would say this, and a classifier cannot be fitted
            outcomes[~own, k] = seen[0]
            continue
        outcomes[~own, k] = refit(rows, seed).predict_rows(np.flatnonzero(~own))

    means = np.average(outcomes, axis=0, weights=inquiry.fit.design.weights)
    return RivalEffects(
        method="Counterfactual machines",
        outcome=model.outcome,
        level=None,
        table=effect_table(inquiry.terms.names, inquiry.terms(means)),
        df=np.nan,
        adjusted_for=tuple(model.table.schema.names[j] for j in inquiry.others),
        details=pd.DataFrame(outcomes, inquiry.index, pd.Index(grid.labels, name=grid.name)),
        remarks=(*inquiry.remarks, NO_INTERVAL),
    )
