"""Split delimited text into cells."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import islice, zip_longest

import clevercsv
import numpy as np
import pandas as pd

from ...base.limits import require_memory
from ...base.questions import Question
from .cells import CellValue, is_number, tidy
from .codes import LONG_CODE, decimal_mark, sign_of_codes
from .header import TOP_ROWS, column_name, find_header
from .layout import Cells
from .options import SEPARATORS, Options, answers_for

_PLAIN_MISSING = ["", "NA", "NaN"]
_BYTES_PER_CELL = 25  # At the peak of parsing. Short cells take far more than their text does.


def read_delimited(text: str, suffix: str, options: Options, notes: list[str]) -> Cells:
    """Return the cells of a text file, with plain numeric columns already parsed."""
    if re.match(r'[\s[]*{\s*"', text):
        raise ValueError("The file holds JSON. If it has one record on each line, name it .jsonl.")
    separator = options.separator or _sniff(text[:10_000], suffix)
    try:
        return _split(_Text(text, separator), options, notes)
    except (csv.Error, pd.errors.ParserError) as error:
        raise Question(
            f"The file does not split into columns ({str(error).strip()}). Look there for an "
            "unclosed quote, unless the columns are separated otherwise.",
            answers_for("separator", SEPARATORS),
        ) from None


class _Text:
    """Delimited text, to go through row by row or to parse at once."""

    def __init__(self, text: str, separator: str) -> None:
        self.data = text.encode()
        self.separator = separator
        self.n_lines = text.count("\n")
        _require_room(text.count(separator) + self.n_lines)

    def rows(self) -> Iterator[list[str]]:
        lines = io.TextIOWrapper(io.BytesIO(self.data), "utf-8")
        return csv.reader(lines, delimiter=self.separator, skipinitialspace=True)

    def parse(self, start: int, width: int, **options: object) -> pd.DataFrame:
        return pd.read_csv(
            io.BytesIO(self.data),
            sep=self.separator,
            names=range(width),
            skiprows=start,
            keep_default_na=False,
            skip_blank_lines=False,
            skipinitialspace=True,
            low_memory=False,
            **options,
        )


def _split(text: _Text, options: Options, notes: list[str]) -> Cells:
    n_top = TOP_ROWS + (options.header_row or 0)
    top = [[tidy(cell) for cell in row] for row in islice(text.rows(), n_top)]
    start, header = find_header(top, options.header_row, notes)
    sample = [row for row in top[start:] if any(row)]
    one_more = sample and all(len(row) == len(header) + 1 and row[-1] for row in sample)
    if text.separator in "\t " and one_more:
        header = ["", *header]  # R's write.table gives its row names no header cell.
    columns = {
        j: set(cells) - set(_PLAIN_MISSING)
        for j, (name, *cells) in enumerate(zip_longest(header, *sample, fillvalue=""))
        if column_name(name, j) not in options.text_columns
    }
    mark = options.decimal or decimal_mark(columns.values())
    commas = any("," in str(c) and is_number(c) for cells in columns.values() for c in cells)
    if mark is None and text.separator == "," and not commas:
        mark = "."
    plain = [j for j, cells in columns.items() if _is_plain(cells, mark)]
    width = max(map(len, [header, *top[start:]]))
    try:
        body = _parse(text, start, width, plain, mark or ".")
    except pd.errors.ParserError:  # A row further down is longer.
        width = max(width, *map(len, text.rows()))
        _require_room(width * text.n_lines)
        body = _parse(text, start, width, plain, mark or ".")
    body.index += start + 1
    return Cells(top, start, header, body, mark, _misfits(text, start, header, body, notes))


def _parse(text: _Text, start: int, width: int, plain: list[int], mark: str) -> pd.DataFrame:
    """Parse the plain columns as numbers, but for any in which 007 would become 7."""
    edges = re.escape(text.separator) + r'\n "'
    if plain and re.search(rf"[{edges}](0\d|\d{{{LONG_CODE}}})".encode(), text.data):
        heads = text.parse(start, width, dtype=f"S{LONG_CODE}")
        plain = [j for j in plain if not _has_codes(heads[j].to_numpy(f"S{LONG_CODE}"))]
    text_types = {j: object for j in range(width) if j not in plain}
    missing = {j: [""] if j in text_types else _PLAIN_MISSING for j in range(width)}
    return text.parse(start, width, decimal=mark, dtype=text_types, na_values=missing)


def _has_codes(heads: np.ndarray) -> bool:
    two = heads.astype("S2")
    padded = (two >= b"00") & (two <= b"09")
    long = heads[np.strings.str_len(heads) == LONG_CODE]
    return bool(padded.any() or np.strings.isdigit(long).any())


def _misfits(
    text: _Text, start: int, header: list[CellValue], body: pd.DataFrame, notes: list[str]
) -> dict[int, int]:
    """pandas pads short rows in silence, so count cells whenever it may have done so."""
    last = max(j for j, name in enumerate(header) if name != "" or j == 0)
    misfits = {}
    spans_lines = text.n_lines > start + len(body)
    if body.shape[1] > len(header) or spans_lines or body[last].isna().any():
        for number, row in enumerate(islice(text.rows(), start, None), start + 1):
            if len(row) <= last or any(map(str.strip, row[len(header) :])):
                misfits[number] = len(row)
            if spans_lines and any("\n" in cell for cell in row):
                notes.append(f"Row {number} is the first where a quoted cell spans several lines.")
                spans_lines = False
    return misfits


def _sniff(sample: str, suffix: str) -> str:
    name, *cells = sample.split()[:TOP_ROWS] or [""]
    if name.isidentifier() and cells and all(map(is_number, cells)):
        return ";"  # One column of numbers, in which a comma separates nothing.
    candidates = list(",;\t|" if suffix in (".csv", ".tsv") else ",;\t| ")
    dialect = clevercsv.Sniffer().sniff(sample, delimiters=candidates)
    if dialect is None:
        raise Question("What separates the columns?", answers_for("separator", SEPARATORS))
    return dialect.delimiter or ","  # No separator: one column.


def _is_plain(cells: set[CellValue], mark: str | None) -> bool:
    """Tell whether a column starts with numbers that pandas' fast parser reads as we would."""
    number = re.compile(rf"-?(0|[1-9]\d{{0,14}})([{mark}]\d+)?([eE][-+]?\d+)?")
    if mark is None or not cells or not all(number.fullmatch(str(cell)) for cell in cells):
        return False
    # A column of few values may prove to be codes further down, as 3.10 follows 3.9.
    fractions = mark == "," or any(mark in str(cell) for cell in cells)
    return not (fractions and 2 * len(cells) < TOP_ROWS) and not sign_of_codes(cells)


def _require_room(n_cells: int) -> None:
    what = f"A file of about {n_cells:,} cells"
    require_memory(_BYTES_PER_CELL * n_cells, what, "Save fewer rows or columns.")
