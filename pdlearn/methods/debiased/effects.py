"""Effect sizes freed of the model's bias, with intervals that cover."""

from typing import Any

from numpy.typing import ArrayLike

from ...base.inference import check_level
from ...base.table import Data, Features
from ...core.effects.terms import Reference
from ...models.reading import read_fit
from ...parallel import Progress
from ...seeds import RandomState, root_seed
from .debiaser import Adjusted, Debiaser
from .estimand import Estimand
from .result import DebiasedEffects
from .rows import Row, rows_of


def debiased_effects(
    forest: Any,
    X: Data,
    y: ArrayLike,
    features: Features = None,
    *,
    level: float = 0.95,
    reference: Reference = None,
    scale: str | None = None,
    population: str = "all",
    positive_class: object = None,
    sample_weight: ArrayLike | None = None,
    groups: ArrayLike | None = None,
    random_state: RandomState = None,
    n_jobs: int | None = -1,
    progress: Progress = None,
) -> DebiasedEffects:
    """The effects of `effect_size`, freed of the model's bias, with confidence intervals.

    A forest shrinks effects and leaks them onto correlated features, which no resampling can see.
    So the outcome and each feature are learned afresh, by a trend of chosen terms and forests on
    what it leaves, and the effect still in the residuals is added. That takes no resamples.

    Parameters
    ----------
    forest : any fitted model
        It says what the outcome is, and gives ``forest_estimate``. The corrected estimates come
        from the rows alone, so they are the same for every model.
    X, y : the rows that it was fitted on
    features, reference, positive_class : as in `effect_size`
    level : float
        The intervals' confidence level.
    scale : "risk_difference", "risk_ratio", "odds_ratio" or "mean_ratio", optional
        By default, a difference. The first three are for the probability of a class or of
        survival, and the last for counts and amounts. Ratios are for categories and features with
        two values. All the scales give one p-value, and their intervals agree with it.
    population : "all", "treated" or "overlap"
        The rows to average over: every row; those that have the level, or the higher of two
        values; or each row in proportion to how freely the feature varies among rows like it.
    sample_weight, groups : array, optional
        Each row's sampling weight, and its group. Our forests remember those of their fit.
    random_state : int, NumPy generator or None
        A feature's result does not depend on which other features are asked for.
    n_jobs : int
        Threads; -1 is every usable core. The result is the same for any number.
    progress : bool or function of (done, total), optional
        By default, a bar appears if the run is long.

    Returns
    -------
    DebiasedEffects
        Read its ``trusted`` and ``caution`` columns before its intervals.
    """
    check_level(level)
    fit = read_fit(forest, X, y, features, positive_class, sample_weight, groups)
    estimand = Estimand.of(fit, scale, population)
    terms = estimand.terms_by_feature(fit.model, reference)

    def ask(adjusted: Adjusted) -> list[Row]:
        own = terms[adjusted.feature]
        return rows_of(own, adjusted.compare(own, estimand), estimand.uncorrected(fit.model, own))

    debiaser = Debiaser(fit, root_seed(random_state))
    found = debiaser.for_each(list(terms), ask, n_jobs, progress)
    rows = [row for feature in found for row in feature]
    return DebiasedEffects.of(fit.model, estimand, [*terms.values()], rows, level, debiaser.seed)
