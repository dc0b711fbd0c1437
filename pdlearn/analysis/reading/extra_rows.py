"""Rows below the header that are not records: units, further headings, totals and remarks.

A row is skipped only on evidence that a record would not give. A doubtful one is a question.
"""

import re
from collections.abc import Collection

import numpy as np
import pandas as pd

from ...base.questions import Answer, Question
from .cells import (
    MISSING,
    CellValue,
    as_number,
    is_amount,
    is_blank,
    is_number,
    quoted,
    split_amount,
    text_of,
)
from .dates import DATE
from .options import Options
from .summaries import find_summaries

_SAMPLE = 100  # Rows that show what a column holds.
_MOST_HEADINGS = 3  # Rows of questions, import codes and the like, below a survey's header.
_REMARK = re.compile(
    r"[#*†©] ?[^\d\s].*|.+: .+|\(?\d+ (rows|records).*"
    r"|(sources?|notes?|data from|exported|generated|created|printed|end of) .+",
    re.IGNORECASE,
)
_UNIT = re.compile(
    r"[(\[].*[)\]]|.*[/%°²³$€£¥].*|[kdcmµμnp]?([mgslLJWVN]|mol|Hz|Pa|cal)|mmHg|lbs?|oz|ft|in|bpm"
    r"|min|h|USD|EUR|GBP|(?i:(year|month|week|day|hour|minute|second|gram|unit|count|point)s?)"
)


def records(
    body: pd.DataFrame, mark: str | None, options: Options, notes: list[str]
) -> pd.DataFrame:
    """Return the rows that are records. ``body`` is indexed by row number and column position."""

    def skip(rows: Collection[int], kind: str) -> pd.DataFrame:
        rows = [row for row in rows if row not in options.keep_rows]
        if not rows:
            return body
        notes.append(f"Skipped {name_rows(body, rows)} as {kind}.")
        return body.drop(rows)

    def ask(rows: Collection[int], kind: str) -> None:
        if rows := [int(row) for row in rows if row not in options.keep_rows]:
            text = f"The table has {name_rows(body, rows)}, which may be {kind}."
            leave_out = Answer("Leave that out", {"skip_rows": rows})
            raise Question(text, [leave_out, Answer("Keep it as data", {"keep_rows": rows})])

    body = skip(body.index[body.index.isin(options.skip_rows)], "asked")
    body = skip(body.index[len(body) - _n_remarks(body) :], "a remark")
    if len(body) > 2 and _starts_with_units(body):
        body = skip(body.index[:1], "units")
    ask(body.index[: _n_headings(body)], "more of the header")
    sure, suspect = find_summaries(_numbers(body, mark or "."))
    ask(suspect, "a summary of other rows")
    return skip(sure, "a summary of other rows")


def name_rows(body: pd.DataFrame, rows: Collection[int]) -> str:
    """Give the rows' place and their first words, for a message."""
    first, *others = rows
    texts = [" ".join(map(text_of, body.loc[row].dropna())) for row in [first, *others[:2]]]
    place = f"{len(rows):,} rows from row {first}" if others else f"row {first}"
    return f"{place} ({quoted(texts)}{', …' if len(rows) > len(texts) else ''})"


def _n_remarks(body: pd.DataFrame) -> int:
    """Count the last rows that are one cell of text, worded as a remark or set off by a gap."""
    used = body.iloc[:_SAMPLE].dropna(axis=1, how="all")
    if used.shape[1] < 2:
        return 0
    tail = body.iloc[1:].iloc[-_SAMPLE:]
    gaps = np.diff(body.index[-_SAMPLE - 1 :]) > 1
    gaps_are_rare = len(gaps) > 1 and gaps.mean() < 0.9  # Some files have one below every row.
    set_off = gaps & gaps_are_rare
    count = 0
    certain = True
    for back in range(1, len(tail) + 1):
        cells = tail.iloc[-back].dropna()
        if list(cells.index) != [used.columns[0]] or is_number(text := cells.iloc[0]):
            break
        certain = certain and bool(_REMARK.fullmatch(str(text)))
        if certain or (set_off[-back] and " " in str(text)):
            count = back
            certain = True
    return count


def _starts_with_units(body: pd.DataFrame) -> bool:
    """Tell whether the first row has units above columns of numbers, and no value at all."""
    units = []
    for j, cell in body.iloc[0].dropna().items():
        if cell == "-":
            continue
        if not isinstance(cell, str) or cell[0].isdigit() or _is_value(cell):
            return False
        if not _holds_values(body[j].iloc[1:]):
            return False
        units.append(cell not in MISSING and bool(_UNIT.fullmatch(cell)))
    return (not units or 2 * sum(units) > len(units)) and body.shape[1] > 1


def _n_headings(body: pd.DataFrame) -> int:
    """Count the first rows that share nothing with the records, in two columns at least."""
    for i in range(min(_MOST_HEADINGS, len(body) - 2) + 1):
        cells = {j: cell for j, cell in body.iloc[i].dropna().items() if not is_blank(cell)}
        if i == _MOST_HEADINGS or any(map(_is_value, cells.values())):
            return i
        n_foreign = 0
        for j, cell in cells.items():
            if (body[j] == cell).sum() > 1:
                return i
            below = body[j].iloc[min(_MOST_HEADINGS, len(body) - 1) :]
            is_category = 0 < 4 * below.nunique() <= below.count()
            n_foreign += is_category or _holds_values(below)
        if n_foreign < 2:
            return i
    return 0


def _is_value(cell: CellValue) -> bool:
    return not isinstance(cell, str) or is_amount(cell) or bool(DATE.fullmatch(cell))


def _holds_values(column: pd.Series) -> bool:
    """Tell whether most of a column's first cells are numbers or dates."""
    cells = [cell for cell in column.iloc[:_SAMPLE].dropna() if not is_blank(cell)]
    return 2 * sum(map(_is_value, cells)) > len(cells)


def _numbers(body: pd.DataFrame, mark: str) -> pd.DataFrame:
    """The columns of numbers, with NaN for whatever else they hold."""
    numbers = {}
    for j, column in body.items():
        if column.dtype != object:
            numbers[j] = column
        elif _holds_values(column):
            places, cells = pd.factorize(column)
            values = [as_number(split_amount(cell)[0], mark) for cell in cells]
            numbers[j] = np.array([*values, None], float)[places]  # Place -1 takes the last.
    table = pd.DataFrame(numbers, body.index, dtype=float)
    return table.where(table.abs() < 1e100)  # Sums and squares of the others would overflow.
