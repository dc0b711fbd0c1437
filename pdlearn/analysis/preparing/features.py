"""Put each usable column in the form that the forest needs."""

from dataclasses import dataclass

import pandas as pd

from ...base.questions import Answer, Question
from ...base.table import MAX_LEVELS
from .labels import as_labels
from .target import FEWEST_CASES

_FEWEST_VALUES = 10


class Unusable(Exception):
    """The reason to set a column aside."""


@dataclass(frozen=True, eq=False)
class Feature:
    """Floats, or a category whose first level is the reference. Dates are days from ``origin``."""

    values: pd.Series
    origin: pd.Timestamp | None = None


def make_feature(column: pd.Series, notes: list[str]) -> Feature:
    """Prepare a typed column, or raise `Unusable`."""
    name = str(column.name)
    observed = column.dropna()
    if observed.empty:
        raise Unusable("It is empty.")
    if observed.nunique() == 1 and len(observed) == len(column):
        raise Unusable("It is the same in every row.")
    if observed.nunique() == 1:
        raise Unusable(
            "It is the same in every row that has a value. If a blank means no, fill in the blanks."
        )
    if len(observed) < _FEWEST_VALUES:
        raise Unusable(f"It has a value in only {len(observed)} of the rows.")

    if column.dtype.kind not in "fM":
        return Feature(_category(column))
    if n_missing := len(column) - len(observed):
        notes.append(
            f"Column {name!r} is missing in {n_missing:,} of the rows. They stay in the "
            "forest, and its effect is measured over the rest."
        )
    if column.dtype.kind == "f":
        return Feature(column)
    origin = observed.min().normalize()
    notes.append(f"Column {name!r} holds dates, counted in days from {origin:%Y-%m-%d}.")
    return Feature((column - origin) / pd.Timedelta(days=1), origin)


def _category(column: pd.Series) -> pd.Series:
    """Every label is a level, so each is adjusted for. The first that is not rare leads."""
    name = str(column.name)
    text = as_labels(column)
    levels = list(text.cat.categories)
    if len(levels) + column.hasnans > MAX_LEVELS:
        raise Question(
            f"Column {name!r} has {len(levels):,} labels, and a feature can have {MAX_LEVELS:,}. "
            "Groups can have any number. What should be done with it?",
            [
                Answer("Take it as the groups, and adjust for them", {"groups": name}),
                Answer("Leave it out, and do not adjust for it", {"drop": [name]}),
            ],
        )
    counts = text.value_counts()
    reference = next((level for level in levels if counts[level] >= FEWEST_CASES), levels[0])
    levels.remove(reference)
    return text.cat.reorder_categories([reference, *levels])
