"""A DataFrame's columns, found by name and read by the same rules as a file's."""

from collections.abc import Hashable, Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from ...base.questions import Answer, Question
from ...base.wording import suggestion
from ..reading.cells import MISSING, text_of, tidy, tidy_column
from ..reading.columns import interpret, note_missing
from ..reading.options import Options, Unclear
from .labels import as_labels, one_spelling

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


def reading_options(table: pd.DataFrame, reading: Mapping[str, Any]) -> Options:
    """The options for the table's text: what `read_table` was told, and then ``reading``."""
    added = Options.of(**reading)
    added.check_columns([text_of(tidy(name)) for name in table])
    earlier = table.attrs.get("options", {})
    text_columns = added.text_columns.union(earlier.get("text_columns", ()))
    # Nothing is to be replaced a second time.
    return Options.of(**earlier | {"replace": {}} | added.given() | {"text_columns": text_columns})


def typed(column: pd.Series, options: Options, notes: list[str]) -> pd.Series:
    """A column as floats, dates or labels. Text is read as `read_table` would read it."""
    name = column.name
    if isinstance(column.dtype, pd.PeriodDtype):
        column = column.dt.to_timestamp()
    if _is_text_to_read(column, options):
        column = _read_text(column, options, notes)
    if column.dtype.kind == "m":
        notes.append(f"Column {name!r} holds durations, which were counted in days.")
        column = column / pd.Timedelta(days=1)
    if column.dtype.kind == "M":
        return column.dt.tz_localize(None).astype("datetime64[us]")
    if column.dtype.kind == "b":
        return column.astype("string").astype(object)
    if column.dtype.kind in "iuf":
        return _as_floats(column, notes)
    return one_spelling(column, notes) if _is_text_to_read(column, options) else column


def typed_as_labels(column: pd.Series, options: Options, notes: list[str]) -> pd.Series:
    """A column that is known to hold labels. Its words are tidied just as `typed` tidies them."""
    if _is_text_to_read(column, options):
        words = _tidied(column).map(text_of, na_action="ignore")
        is_missing = words.isin([*MISSING, *map(text_of, options.missing)])
        note_missing(words[is_missing], notes)
        column = one_spelling(words.mask(is_missing), notes)
    return as_labels(column)


def _is_text_to_read(column: pd.Series, options: Options) -> bool:
    """A pandas category, and a column in ``text_columns``, are taken as they stand."""
    is_text = column.dtype.kind not in "biufmM" and column.dtype != "category"
    return is_text and tidy(column.name) not in options.text_columns


def _tidied(column: pd.Series) -> pd.Series:
    cells = column.map(tidy, na_action="ignore") if column.dtype == object else column
    return tidy_column(cells.astype(object)).rename(column.name)


def _read_text(column: pd.Series, options: Options, notes: list[str]) -> pd.Series:
    """Ask the reader's questions as our own: its options go in ``reading``."""
    try:
        return interpret(_tidied(column), ".", options, notes).rename(column.name)
    except Unclear as question:
        answers = [Answer(label, {"reading": given}) for label, given in question.answers]
        leave_out = Answer("Leave the column out", {"drop": [column.name]})
        raise Question(question.text, [*answers, leave_out]) from None


def _as_floats(column: pd.Series, notes: list[str]) -> pd.Series:
    """Finite floats; or labels, for identifiers so long that floats would confuse them."""
    name = column.name
    floats = pd.Series(column.to_numpy(float, na_value=np.nan), column.index, name=name)
    may_round = column.dtype.kind != "f" and floats.abs().max() >= 2**53
    if may_round and floats.nunique() < column.nunique():
        notes.append(f"Took column {name!r} as labels, since its numbers are too long for amounts.")
        return as_labels(column)
    infinite = np.isinf(floats)
    if infinite.any():
        notes.append(
            f"In column {name!r}, took infinite values as missing ({infinite.sum():,} of the rows)."
        )
    return floats.mask(infinite)
