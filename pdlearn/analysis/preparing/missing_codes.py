"""Values that may stand for no value, such as -999 or "unknown". Only the user can say."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from ...base.questions import Answer, Question
from ...base.wording import listing
from ..reading.cells import text_of
from .columns import plain_number
from .labels import has_label, labels, match_label

_CODE = re.compile(r"-\d|-?(9+[6-9]?|77+|88+)(\.9+)?")  # -1, 9, 98, -999, 88, 99.9
_UNKNOWN = re.compile(
    r"unk(nown)?|missing|refused|(don.?t|do not) know|no (answer|data|response)|n/?a|[?.-]+"
    r"|not (known|recorded|stated|available|applicable|asked|answered)",
    re.IGNORECASE,
)
_SHORT_SCALE = 10  # a scale of up to this many points may well start at -1
_HEAP = 5  # this many rows at one extreme value are no accident


def without_codes(column: pd.Series, codes: Sequence[Any], notes: list[str]) -> pd.Series:
    """The column, with the codes that the user named as missing values."""
    if not codes:
        return column
    known = labels(column)
    found = [match_label(code, known, str(column.name)) for code in codes]
    coded = has_label(column, found)
    notes.append(
        f"In column {column.name!r}, took {listing(found)} as missing "
        f"({coded.sum():,} of the rows)."
    )
    return column.mask(coded)


def ask_about(column: pd.Series, *, as_outcome: bool, real: Sequence[Any] = ()) -> None:
    """Raise a question if a value looks like a code, and is not known to be ``real``.

    A feature's "unknown" is harmless, as a missing label would be a level of its own too.
    """
    if column.dtype.kind == "f":
        codes = _numeric_codes(column)
    elif as_outcome and column.nunique() > 2:
        codes = [label for label in labels(column) if _UNKNOWN.fullmatch(label)]
    else:
        return
    known = [text_of(value).casefold() for value in real]
    if codes := [code for code in codes if text_of(code).casefold() not in known]:
        raise _question(column, codes)


def _numeric_codes(column: pd.Series) -> list[Any]:
    values, counts = np.unique(column.dropna(), return_counts=True)
    low = _codes_below(values, counts)
    high = _codes_above(values[len(low) :], counts[len(low) :])
    return [plain_number(code) for code in low + high]


def _question(column: pd.Series, codes: list[Any]) -> Question:
    name = str(column.name)
    coded = column.isin(codes)
    n_rows = coded.sum()
    setting = ""
    if column.dtype.kind == "f":
        rest = column[~coded]
        setting = f", and otherwise runs from {rest.min():,.6g} to {rest.max():,.6g}"
    return Question(
        f"Column {name!r} is {' or '.join(map(repr, codes))} in {n_rows:,} of the rows{setting}. "
        "Does that stand for no value?",
        [
            Answer("Yes, it means missing", {"missing_codes": {name: codes}}),
            Answer("No, it is a real value", {"missing_codes": {name: []}}),
        ],
    )


def _codes_below(values: np.ndarray, counts: np.ndarray) -> list[float]:
    """The lowest values, if they look like codes and are far off, or the only negative ones."""
    for k in range(_n_code_like(values), 0, -1):
        codes, rest = values[:k], values[k:]
        if len(rest) < 2 or codes[-1] >= 0:
            continue
        gap = rest[0] - codes[-1]
        # Next to 0, only a heap of rows at the foot of a long scale is suspect.
        apart = gap > 1 or (k == 1 and counts[0] >= _HEAP and len(rest) > _SHORT_SCALE)
        if gap > np.ptp(rest) or (rest[0] >= 0 and apart):
            return codes.tolist()
    return []


def _codes_above(values: np.ndarray, counts: np.ndarray) -> list[float]:
    """The highest values, if they look like codes and are far off, or a heap of rows has them."""
    for k in range(_n_code_like(values[::-1]), 0, -1):
        codes, rest = values[-k:], values[:-k]
        if len(rest) < 2 or codes[0] < 9:
            continue
        gap = codes[0] - rest[-1]
        is_heap = counts[-k:].sum() >= _HEAP * np.median(counts[:-k][-_SHORT_SCALE:])
        is_repeated = counts[-k:].sum() >= _HEAP
        if gap > 2 * np.ptp(rest) or (is_repeated and gap > np.ptp(rest) / 2):
            return codes.tolist()
        if is_heap and codes[0] > 990:
            return codes.tolist()
    return []


def _n_code_like(values: np.ndarray) -> int:
    """How many values in a row, from the first, look like codes."""
    others = (i for i, value in enumerate(values) if not _CODE.fullmatch(f"{value:.15g}"))
    return next(others, len(values))
