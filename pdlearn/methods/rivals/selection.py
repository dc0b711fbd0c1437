"""Select-then-regress: a forest picks the features, and a linear model gives the effect."""

from collections.abc import Hashable
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ...base.arrays import Floats
from ...base.design import Design
from ...base.inference import LeastSquares, check_level, least_squares
from ...base.limits import require_memory
from ...base.table import Data
from ...base.wording import check_count, listing
from ...core.effects.terms import Reference
from ...core.importance.losses import choose_loss
from ...core.importance.per_tree import measure_importance
from ...seeds import RandomState, root_seed
from .inquiry import ask
from .result import RivalEffects, effect_table

FIXED_MODEL = (
    "The interval allows for unequal variances, but not for the selection, a confounder that was "
    "left out, or a relation that is not straight."
)


def select_then_regress(
    forest: Any,
    X: Data,
    y: ArrayLike,
    feature: Hashable,
    *,
    keep: int = 5,
    level: float = 0.95,
    reference: Reference = None,
    positive_class: object = None,
    sample_weight: ArrayLike | None = None,
    groups: ArrayLike | None = None,
    random_state: RandomState = None,
) -> RivalEffects:
    """Regress the outcome on a feature, and on the others that the forest finds most important.

    The fit is by least squares, with HC3 standard errors, or CR3 for groups. For a yes/no outcome
    that is a linear probability model, so the effect is a risk difference.

    Parameters
    ----------
    forest : fitted forest
        Ours or scikit-learn's. Its `oob_importance` ranks the features.
    X, y : the rows that it was fitted on, in the same order
    feature : name or position
        Of any kind. It is in the regression whatever its importance.
    keep : int
        The most other features to keep. With 0 the effect is unadjusted; with all of them this
        is ordinary multiple regression.
    level : float
        The interval's stated coverage.
    reference, positive_class, sample_weight, groups
        As for `counterfactual_machines`.
    random_state : int, NumPy generator or None
        Seeds the permutations that measure importance.

    Returns
    -------
    RivalEffects
        ``details`` has each other feature's ``importance``, and whether it was ``kept``.
    """
    check_level(level)
    keep = check_count("keep", keep, minimum=0)
    inquiry = ask(forest, X, y, feature, reference, positive_class, sample_weight, groups)
    terms = inquiry.terms
    schema = inquiry.model.table.schema
    loss = choose_loss(None, inquiry.model.positive_class)
    seed = root_seed(random_state)
    measured = measure_importance(inquiry.fit.choose(None), loss, seed, inquiry.model.n_jobs)
    importance = measured.per_tree.mean()
    ranked = sorted(inquiry.others, key=lambda j: -importance.iloc[j])
    kept, dropped = ranked[:keep], ranked[keep:]
    for j in kept:
        inquiry.require_complete(j)
    width = np.maximum(schema.n_levels[[terms.grid.feature, *kept]], 1).sum()
    require_memory(40 * len(inquiry.y) * int(width), "The regression", "Keep fewer features.")

    x = np.column_stack([*inquiry.regressors(terms.grid.feature)])
    if terms.grid.levels is not None:
        x = np.delete(x, terms.reference, axis=1)
    controls = np.column_stack([x[:, :0], *(c for j in kept for c in inquiry.regressors(j))])
    fit = _regress(x, controls, inquiry.y, inquiry.fit.design)

    adjusted_for = tuple(schema.names[j] for j in kept)
    left_out = [schema.names[j] for j in dropped]
    choice = f"Kept: {listing(adjusted_for) or 'none'}. Left out: {listing(left_out) or 'none'}."
    table = effect_table(terms.names, *fit, level)
    remarks = [*inquiry.remarks, choice, FIXED_MODEL]
    if table["std_error"].isna().any():
        remarks.append("An effect that rests on a single row or group has no interval.")
    details = pd.DataFrame({"importance": importance.iloc[ranked]})
    details["kept"] = np.arange(len(ranked)) < keep
    return RivalEffects(
        method="Select-then-regress",
        outcome=inquiry.model.outcome,
        level=level,
        table=table,
        df=fit.df,
        adjusted_for=adjusted_for,
        details=details,
        remarks=tuple(remarks),
    )


def _regress(x: Floats, controls: Floats, y: Floats, design: Design) -> LeastSquares:
    too_few = ValueError(f"{len(y):,} rows are too few for this regression. Keep fewer features.")
    try:
        fit = least_squares(x, y, controls, weights=design.weights, groups=design.groups)
    except np.linalg.LinAlgError:
        if len(y) <= x.shape[1] + controls.shape[1]:
            raise too_few from None
        raise ValueError(
            "The kept features determine the feature of interest, so its effect cannot be told "
            "from theirs. Drop the ones that repeat it, and fit again."
        ) from None
    if fit.df < 1:
        raise too_few
    return fit
