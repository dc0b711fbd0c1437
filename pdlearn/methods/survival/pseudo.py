"""The Kaplan–Meier estimate, and its jackknife pseudo-values without n refits."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ...base.arrays import Floats, Ints
from .follow_up import check_reach, check_time, fates, read_follow_up


def kaplan_meier(y: ArrayLike) -> pd.DataFrame:
    """The share still free of the event, allowing for censoring (Kaplan and Meier, 1958).

    Parameters
    ----------
    y : DataFrame or array with two columns
        Each row's time, and its event: 1 if that happened then, 0 if the row was censored.

    Returns
    -------
    DataFrame
        One row per distinct time, with ``at_risk``, ``events`` and the ``survival`` just after it.
    """
    times, _, at_risk, events = _life_table(read_follow_up(y))
    columns = {"at_risk": at_risk, "events": events, "survival": np.cumprod(1 - events / at_risk)}
    return pd.DataFrame(columns, pd.Index(times, name="time"))


def pseudo_values(y: ArrayLike, *, time: float) -> Floats:
    """Each row's stand-in for "free of the event at ``time``" (Andersen and Perme, 2010).

    It is n·S − (n − 1)·S₋ᵢ, where S is the Kaplan–Meier estimate at ``time``, and S₋ᵢ the same
    without the row. With no censoring that is 1 or 0. With censoring it can lie outside 0 to 1,
    and only its averages are probabilities.

    Parameters
    ----------
    y : as in `kaplan_meier`
    time : float
        It must lie within follow-up. An event at exactly this time counts as having happened.
    """
    follow_up = read_follow_up(y)
    check_reach(follow_up, check_time(time))
    return jackknife(follow_up, time)


def jackknife(follow_up: Floats, time: float) -> Floats:
    """The pseudo-values of checked data, in one sort.

    Survival is a product with a factor for each time. Leaving a row out takes one from those at
    risk up to its own time, and changes nothing after. So running products from each end give
    every row's estimate.
    """
    times = follow_up[:, 0]
    n = len(follow_up)
    failed = (follow_up[:, 1] == 1) & (times <= time)
    if not fates(follow_up, time)[1]:
        return 1.0 - failed  # what the formula gives, without its rounding error
    _, own, at_risk, events = _life_table(np.column_stack([np.minimum(times, time), failed]))

    others = np.maximum(at_risk - 1, 1)  # where the row is alone, the others have no events
    before = np.cumprod(np.append(1.0, 1 - events / others))
    after = np.cumprod(np.append(1 - events / at_risk, 1.0)[::-1])[::-1]
    without = before[own] * (1 - (events[own] - failed) / others[own]) * after[own + 1]
    return n * after[0] - (n - 1) * without


def _life_table(follow_up: Floats) -> tuple[Floats, Ints, Ints, Ints]:
    """The distinct times, each row's place among them, and those at risk and failing at each."""
    times, own, leaving = np.unique(follow_up[:, 0], return_inverse=True, return_counts=True)
    events = np.bincount(own[follow_up[:, 1] == 1], minlength=len(times))
    return times, own, leaving[::-1].cumsum()[::-1], events
