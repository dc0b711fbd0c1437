"""Decide whether a column holds numbers, dates, times, true and false, or text."""

import numpy as np
import pandas as pd

from .cells import MISSING, PLACEHOLDERS, as_number, proven_mark, quoted, text_of
from .dates import are_clock_times, find_dates, to_dates, to_hours
from .numbers import refuse_strays, to_numbers
from .options import Options


def interpret(column: pd.Series, mark: str | None, options: Options, notes: list[str]) -> pd.Series:
    """Return the column with the type that its values call for."""
    if isinstance(column.dtype, pd.CategoricalDtype) or column.dtype.kind in "mM":
        return column
    if not pd.api.types.is_numeric_dtype(column):
        # Work on the distinct cells, each indexed by the row where it first appears.
        cells = column.dropna().drop_duplicates()
        cells = cells[~cells.map(text_of).isin([*map(text_of, options.missing)])]
        if str(column.name) in options.text_columns:
            values = cells.map(text_of)
        else:
            values = _convert(cells[~cells.isin(MISSING)], mark, options, notes)
        places = pd.Index(cells[values.index], dtype=object).get_indexer(column)
        note_missing(column[(places < 0) & column.notna()], notes)
        column = values.reset_index(drop=True).reindex(places).set_axis(column.index)
    if column.dtype.kind in "if":
        codes = {as_number(c, proven_mark([c]) or mark or ".") for c in options.missing} - {None}
        if codes and (coded := column.isin(codes)).any():
            note_missing(column[coded].astype(float), notes)
            column = column.mask(coded)
        if column.dtype.kind == "f" and ((column.abs() < 2**53) & (column == column.round())).all():
            column = column.astype(np.int64)
    return column.astype(bool) if column.dtype == "boolean" and column.notna().all() else column


def note_missing(cells: pd.Series, notes: list[str]) -> None:
    """Say which cells were read as missing, if any were."""
    if len(cells):
        spellings = quoted(cells.unique())
        notes.append(
            f"In column {cells.name!r}, read {spellings} as missing ({len(cells)} of the rows)."
        )


def _convert(cells: pd.Series, mark: str | None, options: Options, notes: list[str]) -> pd.Series:
    """Return the values of the distinct cells, leaving out those that stand for no value."""
    texts = cells.map(text_of).astype(object)
    lower = texts.str.lower()
    given = ~lower.isin(PLACEHOLDERS)
    if not given.any():
        return cells[given].astype(float)
    if lower[given].isin(["true", "false"]).all():
        return (lower[given] == "true").astype("boolean")
    if (dated := find_dates(texts[given])).mean() >= 0.5:
        refuse_strays(cells[given][~dated], "dates")
        return to_dates(texts[given], options, notes)
    if are_clock_times(texts[given]):
        return to_hours(texts[given], notes)
    numbers = to_numbers(cells[given], mark, options, notes)
    return texts.infer_objects() if numbers is None else numbers
