"""Inverse propensity weighting, with probabilities from a forest (Lee et al., 2010)."""

from collections.abc import Hashable
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from scipy.special import logit
from sklearn.linear_model import LogisticRegression

from ...base.arrays import Floats, Ints
from ...base.design import Design
from ...base.inference import check_level
from ...base.table import Data
from ...core.effects.terms import Reference
from ...forest.estimators import ForestRegressor
from ...seeds import RandomState, root_seed
from .inquiry import RivalInquiry, ask
from .result import RivalEffects, effect_table

RARE = 0.05  # a group this unlikely has few rows like the one in hand
FIXED_WEIGHTS = (
    "The interval treats the weights as known. It allows for neither their estimation nor the "
    "imbalance that they leave."
)


def propensity_weighting(
    forest: Any,
    X: Data,
    y: ArrayLike,
    feature: Hashable,
    *,
    level: float = 0.95,
    node_size: int | None = None,
    clip: float | None = None,
    reference: Reference = None,
    positive_class: object = None,
    sample_weight: ArrayLike | None = None,
    groups: ArrayLike | None = None,
    random_state: RandomState = None,
) -> RivalEffects:
    """Weight each row by 1 / its probability of its own treatment group, and compare the means.

    The probabilities are out-of-bag predictions of a new forest, grown on the other features,
    and calibrated by a logistic regression of the group on their log odds. Weights are scaled to
    sum to 1 in each group.

    Parameters
    ----------
    forest : fitted forest
        Ours or scikit-learn's. It names the outcome and the number of trees; its predictions
        are not used.
    X, y : the rows that it was fitted on, in the same order
    feature : name or position
        A category, or a number with two values.
    level : float
        The interval's stated coverage.
    node_size : int, optional
        For the new forest; by default a tenth of the rows. Small nodes give noisy probabilities.
    clip : float below 0.5, optional
        Raise smaller probabilities to this, which trades variance for bias. The notes count them.
    reference, positive_class, sample_weight, groups
        As for `counterfactual_machines`.
    random_state : int, NumPy generator or None
        Seeds the new forest.

    Returns
    -------
    RivalEffects
        ``details`` has each row's ``probability`` of its own group, unclipped, and its ``weight``,
        which includes any sampling weight.
    """
    check_level(level)
    if clip is not None and not 0 < clip < 0.5:
        raise ValueError(f"clip must lie between 0 and 0.5, such as 0.01; got {clip!r}.")
    inquiry = ask(forest, X, y, feature, reference, positive_class, sample_weight, groups)
    arms = inquiry.arms()
    terms = inquiry.terms
    chances = _chances(inquiry, arms, node_size, root_seed(random_state))
    own = chances[np.arange(len(arms)), arms]
    weight = inquiry.weights / np.maximum(own, clip or 0)

    shares = np.eye(chances.shape[1])[arms] * weight[:, None]  # one column per arm
    shares /= shares.sum(axis=0)
    means = (shares * inquiry.y[:, None]).sum(axis=0)
    std_error, df = _sandwich(inquiry, shares, means)
    worth = 1 / (shares**2).sum(axis=0)  # Kish's effective number of rows

    remarks = [
        *inquiry.remarks,
        f"The largest weight is {weight.max():,.1f}. Weighted, the {len(own):,} rows are worth "
        f"{worth.sum():,.0f}.",
        *_imbalance(inquiry, shares),
    ]
    if n_rare := (chances.min(axis=1) < RARE).sum():
        remarks.append(f"Overlap: {n_rare:,} rows have under a {RARE:.0%} chance of some group.")
    if clip is not None:
        remarks.append(f"{(own < clip).sum():,} probabilities were raised to {clip:g}.")
    return RivalEffects(
        method="Propensity weighting",
        outcome=inquiry.model.outcome,
        level=level,
        table=effect_table(terms.names, terms(means), std_error, df, level),
        df=df,
        adjusted_for=tuple(inquiry.model.table.schema.names[j] for j in inquiry.others),
        details=pd.DataFrame({"probability": own, "weight": weight}, inquiry.index),
        remarks=(*remarks, FIXED_WEIGHTS),
    )


def _sandwich(inquiry: RivalInquiry, shares: Floats, means: Floats) -> tuple[Floats, float]:
    """The standard errors, and degrees of freedom from the arm with the fewest effective units."""
    influence = shares * (inquiry.y[:, None] - means)
    if (groups := inquiry.fit.design.groups) is not None:
        shares = pd.DataFrame(shares).groupby(groups).sum().to_numpy()
        influence = pd.DataFrame(influence).groupby(groups).sum().to_numpy()
        # A group pulls its arm's mean towards itself, which matters when there are few.
        whole_arm = np.isclose(shares, 1)
        influence = influence / np.where(whole_arm, np.nan, 1 - shares)
    std_error = np.sqrt((inquiry.terms(influence) ** 2).sum(axis=0))
    effective_units = 1 / (shares**2).sum(axis=0)
    return std_error, max(1.0, float(effective_units.min()) - 1)


def _chances(inquiry: RivalInquiry, arms: Ints, node_size: int | None, seed: int) -> Floats:
    """Each row's probability of each arm: one column per arm."""
    if not inquiry.others:
        raise ValueError("Propensities are predicted from the other features, and X has none.")
    others = inquiry.model.X.iloc[:, inquiry.others]
    design = inquiry.fit.design
    forest = ForestRegressor(
        inquiry.bagged.trees.n_trees,
        node_size=max(5, len(arms) // 10) if node_size is None else node_size,
        n_jobs=inquiry.model.n_jobs,
        random_state=seed,
    )
    if arms.max() == 1:
        second = _chance(forest, others, arms == 1, design)
        return np.column_stack([1 - second, second])
    each = np.column_stack(
        [_chance(forest, others, arms == k, design) for k in range(arms.max() + 1)]
    )
    return each / each.sum(axis=1, keepdims=True)


def _chance(
    forest: ForestRegressor, others: pd.DataFrame, member: NDArray[np.bool_], design: Design
) -> Floats:
    """Calibrated out-of-bag probabilities of being in one arm.

    Raw ones can be 0, and noise in a small probability inflates its inverse on average.
    """
    if n_unscored := forest.fit(others, member, design.weights, design.groups).n_never_oob_:
        raise ValueError(
            f"{n_unscored:,} rows were drawn by every tree, so they have no out-of-bag "
            "propensity. Fit the forest with more trees."
        )
    score = logit(0.01 + 0.98 * forest.oob_prediction_)[:, None]  # finite at 0 and 1
    curve = LogisticRegression(solver="newton-cholesky", tol=1e-10)
    # Heavy rows make the default penalty slight, in every version of scikit-learn.
    curve.fit(score, member, 100 * design.row_weights(len(member)))
    if curve.coef_.item() <= 0:  # the forest found nothing: leaving a row out tilts it this way
        return np.full(len(member), design.mean(member.astype(np.float64)))
    return curve.predict_proba(score)[:, 1]


def _imbalance(inquiry: RivalInquiry, shares: Floats) -> list[str]:
    """A note on the feature whose weighted means differ most between the groups."""
    gaps = {}
    for j in inquiry.others:
        for column in inquiry.regressors(j):
            seen = ~np.isnan(column)
            values = column[seen]
            weights = shares[seen]
            if weights.any(axis=0).all() and np.ptp(values) > 0:
                gap = np.ptp(values @ weights / weights.sum(axis=0)) / values.std()
                gaps[gap] = inquiry.model.table.schema.names[j]
    if not gaps:
        return []
    return [
        f"The weighted groups differ most in {gaps[max(gaps)]}, by {max(gaps):.2f} standard "
        "deviations. The usual aim is under 0.1."
    ]
