"""Read a column's distinct cells as numbers, where nothing is lost or guessed by doing so."""

import re

import pandas as pd

from ...base.questions import Answer
from .cells import as_number, is_number, proven_mark, quoted, split_amount, text_of
from .codes import CODE, FEW, sign_of_codes
from .options import Options, Unclear, answers_for

_BAND = re.compile(r"[<>≤≥]=? ?\d+|\d+ ?(\+|[-–] ?\d+|or \w+)|none", re.IGNORECASE)
_LETTERED = re.compile(r"\d+[a-dA-D]")  # As houses and families are numbered: 136, 136A, 137.
_QUALIFIED = re.compile(r"(?P<before>[^\d.,-]*)(?P<number>-?[\d.,]*\d)(?P<after>\D*)")


def to_numbers(
    cells: pd.Series, mark: str | None, options: Options, notes: list[str]
) -> pd.Series | None:
    """Return the cells as numbers, or None if they are text. They are indexed by row number."""
    name = cells.name
    confirmed = name in options.number_columns
    bare, units = _split_amounts(cells)
    numeric = bare.map(is_number).astype(bool)
    digits, words = bare[numeric], bare[~numeric]
    if digits.empty and not confirmed:
        return None
    if not confirmed and (reason := _why_text(cells[numeric], words, units[numeric])):
        notes.append(f"Kept column {name!r} as text, since {reason}.")
        return None
    if not confirmed:
        _ask_if_numbers(cells[numeric], digits, units[numeric])

    mark = options.decimal or proven_mark(digits) or mark
    numbers = _parse(digits, mark)
    words = words[~words.isin(["None", "none"])]
    replaced = words.map(options.replace).dropna().astype(float)
    _ask_about_words(words.drop(replaced.index), mark or ".")

    if units.any():
        unit = quoted(units[units != ""].unique())
        notes.append(f"Read column {name!r} as numbers, without the unit {unit}.")
    numbers = pd.concat([numbers, replaced]).sort_index()
    if examples := _surprises(cells[numbers.index], numbers, mark):
        notes.append(f"In column {name!r}, read {examples}.")
    return numbers


def refuse_strays(strays: pd.Series, kind: str, *answers: Answer) -> None:
    """Ask what words mean in a column of this kind. Unless told otherwise, they may be missing."""
    if strays.empty:
        return
    others = f" (and elsewhere {quoted(strays.iloc[1:])})" if len(strays) > 1 else ""
    cause = f"holds {kind}, but row {strays.index[0]} has {quoted(strays.iloc[:1])}{others}."
    raise Unclear(strays.name, cause, answers or [_no_value(strays)])


def _split_amounts(cells: pd.Series) -> tuple[pd.Series, pd.Series]:
    """Take the units off, if most cells have one. Among plain numbers, "70 kg" stays a word."""
    pairs = pd.DataFrame(map(split_amount, cells), cells.index, ["bare", "unit"], dtype=object)
    bare, units = pairs["bare"].rename(cells.name), pairs["unit"]
    has_unit = units != ""
    if has_unit.mean() > 0.5:
        return bare, units
    if bare.equals(cells) or not any(map(is_number, cells)):  # (1) and (2) alone are labels.
        return cells, units.mask(has_unit, "")
    return bare.mask(has_unit, cells), units.mask(has_unit, "")


def _why_text(amounts: pd.Series, words: pd.Series, units: pd.Series) -> str | None:
    texts = amounts.map(text_of)
    whole = texts.str.isdigit().all()
    if whole and (codes := [c for c in amounts if isinstance(c, str) and CODE.fullmatch(c)]):
        return f"it holds codes such as {codes[0]!r}"
    if len(kinds := units[units != ""].drop_duplicates()) > 1:
        return f"its units vary: {quoted(amounts[kinds.index])}"
    bands = whole and any(map(_BAND.fullmatch, words))
    category = len(amounts) <= FEW and (bands or units.any())
    lettered = whole and all(map(_LETTERED.fullmatch, words))
    if len(words) > len(amounts) or (len(words) and (category or lettered)):
        return f"beside numbers ({quoted(amounts)}) it holds {quoted(words)}"
    return None


def _ask_if_numbers(amounts: pd.Series, digits: pd.Series, units: pd.Series) -> None:
    if units.any():
        plain = amounts[units == ""]
        plain = plain[[as_number(cell, ".") != 0 for cell in plain]]  # Zero needs no unit.
        doubt = f"{quoted(plain)} without the unit of its other cells" if len(plain) else None
    else:
        doubt = sign_of_codes(digits)
    if doubt:
        answer = Answer("Read the column as numbers", {"number_columns": [amounts.name]})
        raise Unclear(amounts.name, f"has {doubt}.", [answer])


def _parse(digits: pd.Series, mark: str | None) -> pd.Series:
    numbers = digits.map(lambda cell: as_number(cell, mark or ".")).astype(float)
    unclear = numbers.isna() if mark else numbers != digits.map(lambda c: as_number(c, ","))
    if not unclear.any():
        return numbers
    row = unclear.idxmax()
    cause = f"has {digits[row]!r} in row {row}, where the decimal mark is unclear."
    marks = {
        f"The decimal mark is a {word}": mark
        for word, mark in [("point", "."), ("comma", ",")]
        if all(as_number(cell, mark) is not None for cell in digits)
    }
    if marks:
        raise Unclear(digits.name, cause, answers_for("decimal", marks))
    raise Unclear(digits.name, f"{cause} Use one mark throughout the column.")


def _ask_about_words(words: pd.Series, mark: str) -> None:
    """Words that hold a number, as <5 and 90+ do, tell something: they are not simply missing."""
    stated = {}
    for word in words:
        match = _QUALIFIED.fullmatch(word)
        if match and (number := as_number(match["number"], mark)) is not None:
            stated[word] = number
    below = {word: limit for word, limit in stated.items() if word[0] in "<≤"}
    if below:
        halves = {word: limit / 2 for word, limit in below.items()}
        ways = {"Use half the limit": halves, "Use the limit itself": below}
        refuse_strays(words[words.isin(below)], "numbers", *answers_for("replace", ways))
    qualified = words[words.isin(stated)]
    answers = [Answer("Use the number that it holds", {"replace": stated})]
    if not all(word[0] in ">≥" or word.endswith("+") for word in stated):
        answers.append(_no_value(qualified))
    refuse_strays(qualified, "numbers", *answers)
    refuse_strays(words, "numbers")


def _no_value(words: pd.Series) -> Answer:
    return Answer("That stands for no value", {"missing": [text_of(word) for word in words]})


def _surprises(cells: pd.Series, numbers: pd.Series, mark: str | None) -> str:
    """Show one cell of each kind that a reader might have taken otherwise."""
    group = r"\." if mark == "," else ","
    kinds = re.compile(rf"{group}|,(?=\d{{3}}$)|\)$|-$|^[-–] |^[<>≤≥]|^[^\d\W]+$")
    shown: dict[str, str] = {}
    for cell, number in zip(cells, numbers, strict=True):
        if isinstance(cell, str) and (kind := kinds.search(cell)):
            shown.setdefault(kind[0], f"{cell!r} as {text_of(number)}")
    return ", ".join(shown.values())
