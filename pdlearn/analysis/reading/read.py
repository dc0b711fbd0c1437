"""From a file to a DataFrame."""

import os
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from .columns import interpret
from .decoding import decode
from .delimited import read_delimited
from .layout import trim
from .options import Options
from .source import COMPRESSED, Source, load
from .typed import READERS, read_typed
from .workbook import WORKBOOKS, read_workbook

SUFFIXES = (".csv", ".tsv", ".txt", *WORKBOOKS, *READERS, *COMPRESSED)


def read_table(
    source: Source,
    *,
    separator: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    sheet: str | int | None = None,
    header_row: int | None = None,
    day_first: bool | None = None,
    latest_year: int | None = None,
    missing: str | float | Iterable[str | float] = (),
    text_columns: str | Iterable[str] = (),
    number_columns: str | Iterable[str] = (),
    skip_rows: Iterable[int] = (),
    keep_rows: Iterable[int] = (),
    replace: Mapping[str, float] | None = None,
) -> pd.DataFrame:
    """Read a table from delimited text, a workbook, or a Stata, SPSS or Parquet file.

    Most files need no option. Where a file is ambiguous, the error names the ones to choose from.

    Parameters
    ----------
    source : path or binary file object
        Its suffix names the format, and an unknown one is delimited text. It may be compressed.
        A file object must be seekable, and its ``name`` attribute is used.
    separator : str, optional
        The character between columns.
    decimal : {".", ","}, optional
        The decimal mark. The other one may group thousands.
    encoding : str, optional
        For text that is neither Unicode nor Western European.
    sheet : str or int, optional
        The name of a sheet, or its number from 1.
    header_row : int, optional
        The row of column names, counted from 1, or 0 if there is none.
    day_first : bool, optional
        Whether 01/02/2024 is the first of February.
    latest_year : int, optional
        The last year that two digits can stand for: with 1999, 52 is 1952.
    missing : list of str or float, optional
        Further values that mean "no value", such as ``["refused", -999]``.
    text_columns, number_columns : list of str, optional
        Columns to leave as text, and columns that are numbers although they look like codes.
    skip_rows, keep_rows : list of int, optional
        Rows that are not records, and rows that are although they look like totals or headings.
    replace : dict of str to float, optional
        Numbers for words that stand among numbers, such as ``{"<5": 2.5}``.

    Returns
    -------
    pandas.DataFrame
        ``attrs["notes"]`` lists, in sentences, what was skipped or interpreted.
        ``attrs["path"]`` and ``attrs["options"]`` record the call, and
        ``attrs["skipped_rows"]`` lists the file's rows that are not in the table.

    Raises
    ------
    Question
        If the file can be read in several ways. This ValueError lists the options that settle it.
    ValueError
        If the file is damaged, or larger than 1 GB once unpacked.
    MemoryError
        If it would not fit in memory.
    """
    options = Options.of(
        separator=separator,
        decimal=decimal,
        encoding=encoding,
        sheet=sheet,
        header_row=header_row,
        day_first=day_first,
        latest_year=latest_year,
        missing=missing,
        text_columns=text_columns,
        number_columns=number_columns,
        skip_rows=skip_rows,
        keep_rows=keep_rows,
        replace=replace,
    )
    notes: list[str] = []
    cells, mark = _read_cells(source, options, notes)
    options.check_columns(list(cells))
    columns = {name: interpret(cells[name], mark, options, notes) for name in cells}
    table = pd.DataFrame(columns).reset_index(drop=True)
    path = str(source if isinstance(source, str | os.PathLike) else getattr(source, "name", ""))
    skipped = np.setdiff1d(np.arange(1, cells.index[-1]), cells.index, assume_unique=True)
    table.attrs.update(
        notes=notes, path=path, options=options.given(), skipped_rows=skipped.tolist()
    )
    return table


def row_in_file(attrs: Mapping[Any, Any], label: int) -> int:
    """The row, as a spreadsheet numbers it, of the record that `read_table` gave this label."""
    row = label + 1
    for skipped in attrs.get("skipped_rows", []):
        if skipped <= row:
            row += 1
    return row


def _read_cells(
    source: Source, options: Options, notes: list[str]
) -> tuple[pd.DataFrame, str | None]:
    """The named columns of the records, indexed by row number, and the file's decimal mark."""
    data, suffix = load(source)
    if suffix in (".numbers", ".json", ".sas7bdat", ".rds", ".rda", ".rdata"):
        raise ValueError(f"{suffix} files are not read. Save the table as CSV or xlsx.")
    if suffix in READERS:
        return read_typed(data, suffix, options, notes), options.decimal or "."
    if suffix in WORKBOOKS:
        cells = read_workbook(data, suffix, options, notes)
    else:
        cells = read_delimited(decode(data, options.encoding, notes), suffix, options, notes)
    return trim(cells, options, notes), cells.mark
