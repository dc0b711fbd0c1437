"""A user's times and events, checked; and whether they reach a chosen time."""

from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ...base.arrays import Floats
from ...base.outcome import checked_outcome
from ...base.table import Data
from ...base.wording import counted, listing

_LAYOUT = (
    "y needs two columns: the time, then the event (1 if it happened, 0 if the row was censored)"
)


def read_follow_up(y: ArrayLike, X: Data | None = None, n_rows: int | None = None) -> Floats:
    """An array whose columns are the time and the event, with a row for each row of ``X``."""
    columns = _two_columns(y)
    n_rows = len(columns[0]) if n_rows is None else n_rows
    times, events = (checked_outcome(column, X, n_rows) for column in columns)
    if times.dtype == bool and events.dtype != bool:  # scikit-survival's order
        times, events = events, times
    if times.dtype.kind not in "iuf":
        raise ValueError(f"{_LAYOUT}. The times must be numbers, such as days; got {times[:1]}.")
    if odd := [value for value in pd.unique(events).tolist() if value not in (0, 1)]:
        swapped = np.isin(times, (0, 1)).all()
        remedy = "Swap the columns." if swapped else 'Recode it, as in status == "dead".'
        raise ValueError(f"{_LAYOUT}, but the second holds {listing(odd, limit=3)}. {remedy}")
    if n_negative := (times < 0).sum():
        raise ValueError(
            f"The time is negative in {counted(n_negative, 'row')}. Count it from entry."
        )
    return np.column_stack([times, events]).astype(np.float64)


def _two_columns(y: Any) -> list[Any]:
    if isinstance(y, np.ndarray) and y.dtype.names:
        columns = [y[name] for name in y.dtype.names]
    elif isinstance(y, pd.DataFrame):
        columns = [column for _, column in y.items()]
    else:
        columns = list(np.asarray(y).T) if np.ndim(y) == 2 else [y]
    if len(columns) != 2:
        raise ValueError(f'{_LAYOUT}, as in table[["time", "event"]]; got {len(columns):,}.')
    return columns


def check_time(time: Any) -> float:
    if isinstance(time, bool) or not isinstance(time, Real) or not 0 < float(time) < np.inf:
        raise ValueError(f"time must be a positive number, in the units of y; got {time!r}.")
    return float(time)


def fates(follow_up: Floats, time: float) -> tuple[int, int, int]:
    """How many rows had the event by ``time``, were censored before it, and came through."""
    times, events = follow_up.T
    n_events = np.count_nonzero((times <= time) & (events == 1))
    n_censored = np.count_nonzero((times < time) & (events == 0))
    return int(n_events), int(n_censored), int(len(times) - n_events - n_censored)


def check_reach(follow_up: Floats, time: float) -> None:
    """Past the last row still followed, the data say nothing about survival."""
    if not fates(follow_up, time)[2]:
        last = follow_up[:, 0].max(initial=0)
        raise ValueError(
            f"time={time:g} is beyond follow-up: no row is known to be free of the event then. "
            f"Follow-up ends at {last:g}; choose an earlier time, in the same units."
        )


def check_events(follow_up: Floats, time: float) -> None:
    """Before the first event, there is nothing to learn."""
    if not fates(follow_up, time)[0]:
        events = follow_up[follow_up[:, 1] == 1, 0]
        remedy = (
            f"The first is at {events.min():g}; choose a later time, in the same units."
            if len(events)
            else "Every row is censored: check that the event column has 1 for an event."
        )
        raise ValueError(f"No row has the event by time={time:g}. {remedy}")
