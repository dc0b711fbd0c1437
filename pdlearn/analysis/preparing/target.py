"""What is to be explained: a number, one class against the rest, or survival to a time."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ...base.questions import Answer, Question, advice
from ...base.wording import listing
from ...forest.estimators import BaseForest, ForestClassifier, ForestRegressor
from ...methods.survival import SurvivalForest
from ...methods.survival.follow_up import check_reach, check_time, fates
from ..reading import row_in_file
from ..reading.cells import text_of
from .choices import Choices
from .classes import class_labels, event_labels
from .columns import plain_number
from .labels import has_label, labels

NUMBER, CLASS, SURVIVAL = "number", "class", "survival"
FEWEST_CASES = 5  # the usual rule of thumb for a cell of a table of counts


@dataclass(frozen=True, eq=False)
class Target:
    """``y`` is the numbers, or 1 for the class of interest, or a time beside such a column."""

    kind: str
    name: str
    y: pd.Series | pd.DataFrame
    positive: tuple[str, ...] = ()  # the class of interest, or the values that mark an event
    at_time: float | None = None
    cases: tuple[int, int] | None = None  # the rows with the class or event, and without it
    definition: str = ""  # which labels count and which do not, in words

    @property
    def label(self) -> str:
        return " or ".join(self.positive)

    @property
    def words(self) -> str:
        """What an effect changes, as it reads in a sentence."""
        if self.kind == NUMBER:
            return self.name
        if self.kind == CLASS:
            return f"the chance that {self.name} is {self.label}"
        return f"the chance of being event-free at {self.name} {self.at_time:,.10g}"

    def forest(self, n_trees: int, **settings: Any) -> BaseForest:
        """The forest for this kind of target, not yet fitted."""
        if self.at_time is not None:
            return SurvivalForest(n_trees, time=self.at_time, **settings)
        return (ForestRegressor if self.kind == NUMBER else ForestClassifier)(n_trees, **settings)


def read_target(rows: pd.DataFrame, choices: Choices, notes: list[str]) -> Target:
    """Read the target's column, or a time and an event. None has a missing value."""
    name = choices.target
    column = rows[name]
    if column.dtype.kind == "M":
        raise ValueError(
            f"The target {name!r} holds dates. Add a column that counts the days from a start, "
            "and make that the target."
        )
    if column.nunique() < 2:
        only = listing(labels(column))
        raise ValueError(f"The target {name!r} is {only} in every row. Choose one that varies.")
    if choices.event is not None:
        return _survival(column, rows[choices.event], choices, notes)
    if choices.at_time is not None:
        raise ValueError("A time of survival is for a time to an event. Name the event's column.")
    if column.dtype.kind == "f" and column.nunique() > 2 and choices.positive_class is None:
        return Target(NUMBER, name, column)
    return _one_class(column, choices.positive_class)


def check_times(table: pd.DataFrame, name: str, source: Mapping[str, Any]) -> None:
    """Refuse times that are not numbers, and ask about negative ones by their row."""
    times = table[name]
    if times.dtype.kind == "M":
        return  # read_target says what to do
    if times.dtype.kind != "f":
        raise ValueError(f"With an event, the target {name!r} must be a time: a number, from 0 up.")
    rows = np.flatnonzero(times < 0)
    if not len(rows):
        return
    where = f"row {row_in_file(source, table.index[rows[0]]):,}"
    if (key := table.columns[0]) != name:
        where += f", where {key} is {text_of(table[key].iloc[rows[0]])}"
    others = f", and negative in {len(rows) - 1:,} more" if len(rows) > 1 else ""
    negative = [plain_number(time) for time in times.iloc[rows].unique()]
    raise Question(
        f"The target {name!r} must be a time, from 0 up, but is {negative[0]:g} in {where}"
        f"{others}. Correct the table, or go on without such rows?",
        [Answer("Set those rows aside", {"missing_codes": {name: negative}})],
    )


def round_time(times: pd.Series, share: float = 0.5) -> float:
    """A round time by which about this share of the rows has left the study."""
    return float(f"{times.quantile(share):.2g}")


def _one_class(column: pd.Series, chosen: object) -> Target:
    name = str(column.name)
    positive = class_labels(column, chosen)
    y = has_label(column, positive).astype(np.int64)
    cases = int(y.sum()), int((1 - y).sum())
    _require_cases(cases, f"{name} is {' or '.join(positive)}", "it is not")
    definition = (
        f"The {cases[0]:,} rows whose {name} is {listing(positive)} are set against the rest: the "
        f"{cases[1]:,} where it is {listing(labels(column[y == 0]))}."
    )
    return Target(CLASS, name, y, tuple(positive), cases=cases, definition=definition)


def _survival(times: pd.Series, events: pd.Series, choices: Choices, notes: list[str]) -> Target:
    name = str(times.name)
    positive = event_labels(events, choices.positive_class)
    happened = has_label(events, positive)
    at_time = choices.at_time
    if at_time is None:
        at_time = round_time(times)
        earlier = round_time(times, 0.25)
        said = f"Survival is measured at {name} {at_time:,.10g}, near the median of that column."
        notes.append(advice(f"{said} For an earlier time, say,", at_time=plain_number(earlier)))
    y = pd.concat([times, happened.astype(np.int64)], axis=1)
    follow_up = y.to_numpy(float)
    try:
        at_time = check_time(at_time)
        check_reach(follow_up, at_time)
    except ValueError as error:  # Both messages begin with "time", which is at_time here.
        raise ValueError(f"at_{error}") from None
    n_events, _, n_survivors = fates(follow_up, at_time)
    cases = n_events, n_survivors
    _require_cases(cases, f"the event has come by time {at_time:g}", "it is known not to have")
    definition = (
        f"An event is a row whose {events.name} is {listing(positive)} ({happened.sum():,} rows)."
    )
    if censored := labels(events[~happened]):
        definition += f" The {(~happened).sum():,} where it is {listing(censored)} are censored."
    return Target(SURVIVAL, name, y, tuple(positive), at_time, cases, definition)


def _require_cases(cases: tuple[int, int], has: str, has_not: str) -> None:
    if min(cases) < FEWEST_CASES:
        raise ValueError(
            f"In {cases[0]:,} rows {has}, and in {cases[1]:,} {has_not}. An analysis needs at "
            f"least {FEWEST_CASES} of each."
        )
