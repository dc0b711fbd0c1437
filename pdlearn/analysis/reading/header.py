"""Find the row, or the two rows, that name the columns."""

import re
from itertools import zip_longest
from statistics import median_low

from ...base.questions import Answer, Question
from .cells import MISSING, CellValue, is_amount, is_blank, is_number, quoted, text_of

TOP_ROWS = 100  # The header is looked for in these.
_OFFERED = 8  # The rows that a question offers as the header.
_NO_NAME = re.compile(r"(Unnamed: 0(\.\d+)?)?")  # Nothing, or what pandas calls a saved index.
_YEAR = re.compile(r"(19|20)\d\d")

Rows = list[list[CellValue]]


def find_header(top: Rows, header_row: int | None, notes: list[str]) -> tuple[int, list[CellValue]]:
    """Return the number of the header's last row, and the columns' names."""
    used = [i for i, row in enumerate(top, 1) if _filled(row)]
    if not used:
        raise ValueError("The file is empty.")
    if header_row == 0:
        return 0, [column_name("", j) for j in range(max(map(len, top)))]
    if header_row is not None and header_row not in used:
        raise Question(f"Row {header_row} is empty. Rows count from 1.", header_answers(top))
    first = last = header_row or _likeliest(top, used)
    names = top[first - 1]
    if header_row is None:
        for upper in (first, first - 1):
            if upper > 0 and _n_names(joined := _two_rows(top[upper - 1 :])) > _n_names(names):
                first, last = upper, upper + 1
                names = joined
                notes.append(f"Joined rows {first} and {last} to name the columns.")
                break
    if titles := [_joined(top[i - 1]) for i in used if i < first]:
        notes.append(f"Took row {first} as the header, and skipped {quoted(titles)} above it.")
    return last, names


def header_answers(top: Rows, other_than: int | None = None) -> list[Answer]:
    """Offer as the header each of the first rows that holds names."""
    rows = [i for i, row in enumerate(top, 1) if _filled(row) and not _is_data(row)]
    offered = [i for i in rows if i != other_than][:_OFFERED]
    return [*(_names_in(top, i) for i in offered), Answer("There are no names", {"header_row": 0})]


def column_name(cell: CellValue, position: int) -> str:
    """Return a header cell's text, or a name from its position if it gives none."""
    name = text_of(cell)
    return f"column_{position + 1}" if _NO_NAME.fullmatch(name) else name


def _likeliest(top: Rows, used: list[int]) -> int:
    """The fullest row above the numbers."""
    # The first cell is not counted: titles fill it, and a saved index leaves it empty.
    fullness = {i: len(_filled(top[i - 1][1:])) for i in used}
    usual = median_low(list(fullness.values())[len(used) // 2 :])
    numeric = [i for i in used if fullness[i] >= usual and _is_data(top[i - 1])]
    first = numeric[0] if numeric else len(top) + 1
    above = [i for i in used if i < first and 2 * fullness[i] >= usual]
    # Of equally full rows, one below an empty row is the header, and the others are titles.
    named = {i: fullness[i] - sum(cell in MISSING for cell in top[i - 1]) for i in above}
    rank = {i: (named[i], i > 1 and i - 1 not in fullness) for i in above}
    # Without numbers to go by, a header that lacks a name must not lose to a row of data.
    row = max(above, key=lambda i: rank[i], default=first) if numeric else above[0]
    if _is_data(top[row - 1]):
        text = f"Row {row} ({quoted(top[row - 1])}) looks like data, not column names."
        raise Question(text, [_names_in(top, row), *header_answers(top[:row])])
    return row


def _two_rows(rows: Rows) -> list[CellValue]:
    """Names from the first two rows, if the upper holds headings that span columns."""
    if len(rows) < 3 or _is_data(rows[0]) or _is_data(rows[1]):
        return []
    names: list[CellValue] = []
    heading = ""
    spans_numbers = False
    for j, (upper, lower, value) in enumerate(zip_longest(*rows[:3], fillvalue="")):
        spanned = upper == "" and lower != ""
        heading = heading if spanned else text_of(upper)
        names.append(f"{heading} {text_of(lower)}".strip())
        # A title in the first cell spans nothing, and a word among numbers is no record.
        is_name = spanned and not is_blank(lower) and is_amount(value)
        spans_numbers |= is_name and any(_filled(rows[0][1:j]))
    return names if spans_numbers else []


def _n_names(row: list[CellValue]) -> int:
    return len(set(_filled(row)))


def _names_in(top: Rows, row: int) -> Answer:
    return Answer(f"The names are in row {row} ({_joined(top[row - 1])[:40]})", {"header_row": row})


def _is_data(row: list[CellValue]) -> bool:
    """Tell whether a row holds numbers, other than years and "inf", which may name columns."""
    numbers = [text_of(cell) for cell in row if is_number(cell) and not str(cell).isalpha()]
    years = len(set(numbers)) > 1 and all(map(_YEAR.fullmatch, numbers))
    return bool(numbers) and not years


def _filled(row: list[CellValue]) -> list[CellValue]:
    return [cell for cell in row if cell != ""]


def _joined(row: list[CellValue]) -> str:
    return " ".join(map(text_of, _filled(row)))
