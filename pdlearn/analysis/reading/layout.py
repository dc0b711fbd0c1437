"""Cut a file's cells down to the rows and columns that hold data."""

from collections import Counter
from typing import NamedTuple

import pandas as pd

from ...base.questions import Answer, Question
from .cells import CellValue, quoted, text_of, tidy_column
from .extra_rows import name_rows, records
from .header import Rows, column_name, header_answers
from .options import SEPARATORS, Options, answers_for


class Cells(NamedTuple):
    """The cells of a file, split at its header."""

    top: Rows  # The first rows, as they are in the file.
    header_row: int
    header: list[CellValue]
    body: pd.DataFrame  # Indexed by row number in the file, from 1.
    mark: str | None  # The file's decimal mark, if it has shown one.
    misfits: dict[int, int]  # Row number: number of cells, where that differs from the header's.


def trim(cells: Cells, options: Options, notes: list[str]) -> pd.DataFrame:
    """Return the rows and columns that hold data, under their names. Empty cells are NaN."""
    body = cells.body.apply(tidy_column)
    empty = body.isna().all(axis=1)
    if empty.any():
        notes.append(f"Skipped the empty rows: {empty.sum()}, the first at row {empty.idxmax()}.")
        body = body[~empty]
    body = records(body, cells.mark, options, notes)
    if body.empty:
        raise ValueError("The file has a header, but no rows of data below it.")
    _refuse_misfits(cells, body, options)
    return _name_columns(cells, body, notes)


def _refuse_misfits(cells: Cells, body: pd.DataFrame, options: Options) -> None:
    width = len(cells.header)
    rows = [
        row
        for row, length in cells.misfits.items()
        if row in body.index and not (length < width and row in options.keep_rows)
    ]
    if not rows:
        return
    answers = []
    if all(cells.misfits[row] < width for row in rows):
        answers.append(Answer("The last cells are missing values", {"keep_rows": rows}))
    if 2 * len(rows) <= len(body):
        answers.append(Answer("Leave that out", {"skip_rows": rows}))
    else:
        answers += answers_for("separator", SEPARATORS)
        answers += header_answers(cells.top, cells.header_row)
    raise Question(
        f"The header has {width} cells, but {name_rows(body, rows[:1])} has "
        f"{cells.misfits[rows[0]]}. Rows that do not fit: {len(rows):,}. Each needs one cell for "
        "each column, with quotes around any that holds the separator.",
        answers,
    )


def _name_columns(cells: Cells, body: pd.DataFrame, notes: list[str]) -> pd.DataFrame:
    names: dict[int, str] = {}
    for j, cell in enumerate(cells.header):
        name = column_name(cell, j)
        column = body[j]
        if name == text_of(cell):
            names[j] = name
        elif column.isna().all():
            continue
        elif not names and column.is_unique and column.map(text_of).str.isdigit().all():
            notes.append(f"Left out column {j + 1}, which has no name and holds row numbers.")
        else:
            names[j] = name
            notes.append(f"Column {j + 1} has no name, so it is called {name!r}.")
    if repeated := [name for name, count in Counter(names.values()).items() if count > 1]:
        places = ", ".join(str(j + 1) for j in names if names[j] in repeated)
        text = (
            f"Column names are repeated: {quoted(repeated)} (columns {places}). Rename them in "
            "the file, unless the names are in another row."
        )
        raise Question(text, header_answers(cells.top, cells.header_row))
    return body[list(names)].rename(columns=names)
