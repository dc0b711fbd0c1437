"""A banded curve's shape in words, where one slope would misdescribe it."""

from collections.abc import Callable
from itertools import pairwise

import numpy as np

from ...base.arrays import Floats
from ...base.result import p_in_words
from ...methods.debiased.curve import DebiasedCurve
from ..preparing.target import NUMBER, Target
from .numbers import decimals_for, fixed

_NEARLY_STRAIGHT = 0.9  # of the curve's variation. With many rows, a test finds the slightest bend
# The slope has had its test already. A stricter second one keeps false findings near the level.
_SECOND_TEST = 0.2
_TURNS: dict[tuple[bool, ...], str] = {  # by whether each stretch rises
    (False, True): "is U-shaped",
    (True, False): "is shaped like a hill",
}


def turning_points(lower: Floats, values: Floats, upper: Floats) -> list[int]:
    """The ends of each rise or fall that no curve within the band could avoid.

    From one to the next the band moves by more than its own width, so noise makes no turns.
    """
    points: list[int] = []
    low = 0  # the extremes since the last turn
    high = 0
    direction = 0
    for i in range(len(values)):
        if direction >= 0 and upper[i] < lower[high]:
            points.append(high)
            direction = -1
            low = i
        elif direction <= 0 and lower[i] > upper[low]:
            points.append(low)
            direction = 1
            high = i
        if upper[i] < upper[low]:
            low = i
        if lower[i] > lower[high]:
            high = i
    if not points:
        return []
    points.append(high if direction > 0 else low)
    for k in range(1, len(points) - 1):  # The band found each turn; the curve says just where.
        before, after = points[k - 1], points[k + 1]
        sign = np.sign(values[points[k]] - values[before])
        points[k] = before + int(np.argmax(sign * values[before : after + 1]))
    return points


def shape_in_words(band: DebiasedCurve, target: Target, place: Callable[[float], str]) -> str:
    """Describe a curve that is clearly neither flat nor straight; otherwise, say nothing.

    ``place`` puts a value of the feature into words.
    """
    kept = band.supported
    if band.has_levels or not band.trusted or kept.sum() < 3:
        return ""
    alpha = 1 - band.level
    if not (band.p_straight < alpha and band.p_flat < _SECOND_TEST * alpha):
        return ""
    grid = band.grid[kept]
    values = band.values[kept]
    turns = turning_points(band.lower[kept], values, band.upper[kept])
    if len(turns) <= 2 and np.corrcoef(grid / np.ptp(grid), values)[0, 1] ** 2 > _NEARLY_STRAIGHT:
        return ""

    rises = tuple(bool(values[b] > values[a]) for a, b in pairwise(turns))
    kind = _TURNS.get(rises, "turns several times" if len(rises) > 2 else "is not straight")
    test = f"({p_in_words(band.p_straight)} against a straight line)"
    opening = f"The curve of {band.feature} {kind} {test}"
    if not turns:
        return f"{opening}, though its band is too wide to say just where it bends."

    unit = 1 if target.kind == NUMBER else 100
    decimals = decimals_for(0, unit * float(np.median(band.upper - band.lower)), np.inf)

    def point(i: int) -> str:
        if target.kind == NUMBER:
            return f"{fixed(values[i], decimals)} at {place(grid[i])}"
        return f"{fixed(100 * np.clip(values[i], 0, 1), decimals)}% at {place(grid[i])}"

    moves = ["rises" if is_rise else "falls" for is_rise in rises]
    story = f"{moves[0]} from {point(turns[0])} to {point(turns[1])}"
    for move, turn in zip(moves[1:], turns[2:], strict=True):
        story += f", then {move} to {point(turn)}"
    if turns[0] > len(grid) / 4:
        story = f"shows no clear change at first, then {story}"
    if turns[-1] < len(grid) * 3 / 4:
        story += ", with no clear change after that"
    return f"{opening}: {target.words} {story}."
