"""A DataFrame's columns, found by name and read by the same rules as a file's."""

from collections.abc import Hashable, Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from ...base.questions import Answer, Question
from ...base.wording import suggestion
from ..reading.cells import tidy, tidy_column
from ..reading.columns import interpret
from ..reading.options import Options, Unclear
from .labels import one_spelling

Names = Hashable | Iterable[Hashable]


def as_list(given: Any) -> list[Any]:
    """None, one value or several."""
    if given is None:
        return []
    return list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]


def find(table: pd.DataFrame, names: Names) -> list[str]:
    """One name or several, each checked against the table's, which are text."""
    found = []
    for name in map(str, as_list(names)):
        if name not in table and tidy(name) not in table:
            raise ValueError(f"There is no column {name!r}. {suggestion(name, list(table))}")
        found.append(name if name in table else str(tidy(name)))
    return list(dict.fromkeys(found))


def plain_number(value: float) -> float:
    """A number as one would type it: 3, not np.float64(3.0)."""
    return int(value) if float(value).is_integer() else float(value)


def typed(column: pd.Series, reading: Mapping[str, Any], notes: list[str]) -> pd.Series:
    """A column as floats, dates or labels, by the options of `read_table` if it is text."""
    name = column.name
    if isinstance(column.dtype, pd.CategoricalDtype):
        return column
    if isinstance(column.dtype, pd.PeriodDtype):
        column = column.dt.to_timestamp()
    if column.dtype.kind == "m":
        notes.append(f"Column {name!r} holds durations, which were counted in days.")
        column = column / pd.Timedelta(days=1)
    elif column.dtype.kind not in "biufM":
        if name in reading.get("text_columns", ()):
            return column
        column = _read_text(column, reading, notes)
    if column.dtype.kind == "M":
        return column.dt.tz_localize(None).astype("datetime64[us]")
    if column.dtype.kind == "b":
        return column.astype("string").astype(object)
    if column.dtype.kind not in "iuf":
        return one_spelling(column, notes)
    column = pd.Series(column.to_numpy(float, na_value=np.nan), column.index, name=name)
    infinite = np.isinf(column)
    if infinite.any():
        notes.append(
            f"In column {name!r}, took infinite values as missing ({infinite.sum():,} of the rows)."
        )
    return column.mask(infinite)


def _read_text(column: pd.Series, reading: Mapping[str, Any], notes: list[str]) -> pd.Series:
    """Ask the reader's questions as our own: its options go in ``reading``."""
    cells = column.map(tidy, na_action="ignore") if column.dtype == object else column
    cells = tidy_column(cells.astype(object)).rename(column.name)
    options: dict[str, Any] = {
        key: frozenset(v) if isinstance(v, list) else v for key, v in reading.items()
    }
    try:
        return interpret(cells, ".", Options(**options), notes).rename(column.name)
    except Unclear as question:
        answers = [Answer(label, {"reading": given}) for label, given in question.answers]
        leave_out = Answer("Leave the column out", {"drop": [column.name]})
        raise Question(question.text, [*answers, leave_out]) from None
