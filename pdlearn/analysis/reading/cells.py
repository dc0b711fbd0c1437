"""What a single cell says: text, a number, or nothing."""

import re
import unicodedata
from collections.abc import Iterable

import numpy as np
import pandas as pd

from ...base.wording import listing

CellValue = str | float  # A float is a number that the file's own format has settled.

# Missing in any column, and (in lower case) missing only among numbers or dates.
MISSING = {"NA", "N/A", "n/a", "NaN", "nan", "NULL", "null", "<NA>", "NaT"}
MISSING |= {"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!"}
PLACEHOLDERS = {"na", "n/a", "n.a.", "nan", "null", "missing", "-", "--", "–", "—", ".", "..", "?"}

_SIGNS = str.maketrans("−–－．，’", "---.,'")
_NUMBER = {  # Digits are grouped in threes, or as in India: 12,34,567.
    mark: re.compile(
        rf"[-+]?((\d+|(?!0)\d{{1,3}}([{group} ']\d{{3}})+|(?!0)\d\d?(,\d\d)+,\d{{3}})"
        rf"([{mark}]\d*)?|[{mark}]\d+)(e[-+]?\d+)?|[-+]?inf(inity)?",
        re.IGNORECASE | re.ASCII,
    )
    for mark, group in (".,", ",.")
}
_WIDE_DIGITS = str.maketrans("０１２３４５６７８９", "0123456789")

_CURRENCY_SIGN = "[$¢-¥֏؋৳฿៛\u20a0-\u20c0＄￡￥]"
# Other letters before a number make it a label, as in "Lab 12".
_CURRENCY_CODE = (
    r"USD|EUR|GBP|JPY|CNY|INR|AUD|CAD|NZD|CHF|SEK|NOK|DKK|PLN|CZK|HUF|TRY|RUB|BRL|MXN|ZAR|NGN|KES"
    r"|HKD|SGD|KRW|IDR|MYR|THB|PKR|AED|SAR|Rs\.?|Rp|kr\.?"
)
_AMOUNT = re.compile(
    rf"(?P<sign>[-+−(]?)(?P<prefix>[A-Z]{{0,2}}{_CURRENCY_SIGN}|{_CURRENCY_CODE})? ?"
    r"(?P<digits>[-+−(]?[\d.,' ]*\d|[-–])"
    rf"(?P<suffix> ?({_CURRENCY_SIGN}|[%‰]|°[CF]?|[kcm]?[gm])| [^\d\s()]{{1,8}}"
    r"|(?(prefix)[kKMB]|(?!)))?"  # $1.2M is an amount, but 2B is a label.
    r"(?P<end>[-)]?)"
)
_DEBIT = re.compile(r"^\(([\d.,' ]+)\)$|^([\d.,]+)-$")  # How accounts write a negative number.


def tidy(cell: object) -> CellValue:
    """Remove the differences that nobody can see: stray spaces, and how accents are stored."""
    if isinstance(cell, float):
        return cell
    return unicodedata.normalize("NFC", " ".join(str(cell).split()))


def tidy_column(column: pd.Series) -> pd.Series:
    """Tidy each distinct cell once. Empty cells become NaN."""
    if pd.api.types.is_numeric_dtype(column):
        return column
    codes, distinct = pd.factorize(column.to_numpy(object))
    cells = np.array([*map(tidy, distinct), ""], dtype=object)  # Code -1 takes the last.
    cells[cells == ""] = np.nan
    return pd.Series(cells[codes], index=column.index, dtype=object)


def text_of(value: object) -> str:
    """Return a value as a spreadsheet shows it: 3, not 3.0."""
    if not isinstance(value, float):
        return str(value)
    # A whole number may be an identifier, so it keeps every digit.
    return str(value).removesuffix(".0") if value.is_integer() else f"{value:.15g}"


def as_number(cell: CellValue, mark: str) -> float | None:
    """Return the cell's value with this decimal mark, or None if it is no number."""
    if not isinstance(cell, str):
        return float(cell)
    text = cell if cell.isascii() else cell.translate(_SIGNS | _WIDE_DIGITS)
    if not _NUMBER[mark].fullmatch(text):
        return None
    for group in " '," if mark == "." else " '.":
        text = text.replace(group, "")
    return float(text.replace(",", "."))


def is_number(cell: CellValue) -> bool:
    """Tell whether the cell is a number with either decimal mark."""
    return as_number(cell, ".") is not None or as_number(cell, ",") is not None


def is_blank(cell: CellValue) -> bool:
    """Tell whether the cell would be missing among numbers."""
    return cell == "" or cell in MISSING or str(cell).lower() in PLACEHOLDERS


def split_amount(cell: CellValue) -> tuple[CellValue, str]:
    """Return an amount's signed number and unit: -1,094.20 and $ for ($1,094.20).

    Any other cell comes back as it is, with no unit.
    """
    if not isinstance(cell, str) or not (match := _AMOUNT.fullmatch(cell)):
        return cell, ""
    unit = (match["prefix"] or "") + (match["suffix"] or "").strip()
    number = _DEBIT.sub(r"-\1\2", match["sign"] + match["digits"] + match["end"])
    if number in ("-", "–") and re.search(_CURRENCY_SIGN, unit):
        return "0", unit  # How accounts write zero.
    return (number, unit) if is_number(number) else (cell, "")


def is_amount(cell: CellValue) -> bool:
    """Tell whether the cell is a number, with or without a unit."""
    return is_number(split_amount(cell)[0])


def proven_mark(cells: Iterable[CellValue]) -> str | None:
    """Return the one decimal mark that the cells prove: 0,5 proves a comma, 1,234 nothing."""
    fits = {(as_number(c, ".") is not None, as_number(c, ",") is not None) for c in cells}
    point, comma = (True, False) in fits, (False, True) in fits
    return None if point == comma else "." if point else ","


def quoted(cells: Iterable[CellValue]) -> str:
    """List the first few cells for a message."""
    return listing((text_of(cell)[:60] for cell in cells), limit=5)
