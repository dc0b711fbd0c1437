"""The reasons not to trust an interval, and the checks behind them."""

from collections.abc import Iterable

import numpy as np

from ...base.arrays import Floats, Ints
from ...base.outcome import DerivedOutcome
from .influence import Estimates
from .tuning import RARELY

MIN_OVERLAP = 0.1
NO_OVERLAP = 0.001
MAX_STRANDED = 0.15  # of the rows averaged over
MIN_ROWS = 5
MIN_EVENTS = 5
MIN_DF = 2  # with fewer degrees of freedom, an error is little more than a guess
MAX_BIAS = 0.5  # in standard errors: a bias of this size takes 95% coverage down to 92%
MAX_ASSUMED = 0.75  # the share of the variance that may come from penalties, and not from rows
FEW_JAGGED = 2  # terms, which may be true steps that were found in full
FAINT = 60.0  # a t² that a quarter of the rows would not have shown: four times a term's hurdle
MANY_JAGGED = 8  # terms. With more rows, the pieces of a rough shape grow in number and in strength
WEAKER = 0.75  # so this share of many counts as faint, whatever their t²
MAX_MOVEMENT = 1.0  # by faint details, in standard errors. About as much again goes unseen
_MARGIN = 1.5  # rows; without it, chance alone would leave blind spots in small tables

UNDEFINED = "undefined"
POOR_OVERLAP = "poor overlap"
NEARLY_IMPOSSIBLE = "level nearly impossible"
MISSING_COMBINATIONS = "missing combinations"
FEW_ROWS = "few rows"
FEW_GROUPS = "few groups"
FEW_EVENTS = "few events"
AT_BOUND = "risk at 0 or 1"
ROUGH = "rough confounding"
SHORT_FOLLOW_UP = "short follow-up"
REASONS = {
    POOR_OVERLAP: (
        f"The other features explain over {1 - MIN_OVERLAP:.0%} of its variance, so the effect "
        "is about rows unlike any in the data. Leave out features that measure the same thing."
    ),
    NEARLY_IMPOSSIBLE: (
        "Some kinds of row almost never have one of the two values compared. For them the "
        "comparison is extrapolated, and they are numerous enough to matter."
    ),
    MISSING_COMBINATIONS: (
        "Most of the error allows for combinations of features that the data lack, so the "
        "interval rests on an assumption about them. Leave out features that this one determines."
    ),
    FEW_ROWS: "The estimate rests on a handful of rows: a rare level, or outliers.",
    FEW_GROUPS: "The estimate rests on a handful of groups, too few to judge its error by.",
    FEW_EVENTS: f"The rows compared have fewer than {MIN_EVENTS} events, or non-events.",
    AT_BOUND: (
        "A corrected risk or mean was within half a row of its limit, or beyond, and is held at "
        "that distance. The ratio's size depends on this rule, so use the difference."
    ),
    ROUGH: (
        "The estimate is still moving: the fainter of the jagged shapes found have shifted it by "
        "over a standard error. Others are likely to remain in it."
    ),
    SHORT_FOLLOW_UP: (
        f"The survival of over {MAX_STRANDED:.0%} of the rows rests on a model, and the interval "
        "may not allow for all of its error. Choose an earlier time."
    ),
}


def outcome_cautions(derived: DerivedOutcome | None) -> tuple[str, ...]:
    """The checks on the outcome itself, which every estimate inherits."""
    if derived is not None and derived.share_extrapolated > MAX_STRANDED:
        return (SHORT_FOLLOW_UP,)
    return ()


def general_cautions(effect: Estimates) -> list[str]:
    """The checks that any one estimate gets."""
    error = effect.std_error[0]
    failed = []
    if (effect.imbalance**2).sum() > MAX_ASSUMED * error**2:
        failed.append(MISSING_COMBINATIONS)
    if not np.isfinite(error) or effect.df[0] < MIN_DF:
        failed.append(FEW_ROWS if effect.residuals.groups is None else FEW_GROUPS)
    if abs(effect.values[0] - effect.coarse[0]) > MAX_MOVEMENT * error > 0:
        failed.append(ROUGH)
    return failed


def lacks_overlap(overlap: float, population: str) -> bool:
    """The other populations keep to rows that can be compared, if there are any."""
    return overlap < (MIN_OVERLAP if population == "all" else NO_OVERLAP)


def in_words(failed: list[str]) -> str:
    """The ``caution`` column: the failed checks, each once and in a fixed order."""
    return "; ".join(reason for reason in [UNDEFINED, *REASONS] if reason in failed)


def blind_spot(score: Floats, has_level: Ints, share: Floats) -> float:
    """How far rows that almost never have a level could move its mean, in units of the noise.

    Take the rows up to some ``score``, a prediction of the level. If they hold a ``share`` s of
    the average, and m of them have the level, the data fix their mean to about 1/√(m + 1), and so
    the overall mean to s/√(m + 1). This is the largest such figure where the level is rare. It
    counts rows because fitted probabilities level off, and can miss even a strict cut-off.
    """
    place = np.unique(score.astype(np.float32), return_inverse=True)[1]
    held = np.bincount(place, share).cumsum()
    n_seen = np.bincount(place, has_level).cumsum()
    is_rare = n_seen + _MARGIN < RARELY * has_level.mean() * np.bincount(place).cumsum()
    return float(np.max(is_rare * held / np.sqrt(n_seen + 1)))


def explanations(failed: Iterable[str]) -> list[str]:
    """A note for each kind of check that failed."""
    kinds = set(failed)
    return [f"{name.capitalize()}: {why}" for name, why in REASONS.items() if name in kinds]
