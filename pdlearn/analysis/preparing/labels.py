"""A column's values as labels: their order, their spellings, and the one that a user means."""

from collections.abc import Sequence
from unicodedata import normalize

import numpy as np
import pandas as pd

from ...base.wording import suggestion
from ..reading.cells import as_number, text_of

YES = {"1", "yes", "y", "true"}
NO = {"0", "no", "n", "false"}
_SHORT_WORDS = {"no", "m", "f", "y", "n"}
_IN_FULL = {"y": "yes", "n": "no"}


def labels(column: pd.Series) -> list[str]:
    """The distinct values in order, as text."""
    values = column.dropna().drop_duplicates()
    if column.dtype.kind in "iuf" or getattr(column.dtype, "ordered", False):
        return list(dict.fromkeys(text_of(value) for value in values.sort_values()))
    return sorted({text_of(value) for value in values}, key=lambda text: (text.casefold(), text))


def as_labels(column: pd.Series) -> pd.Series:
    """The column as an ordered category of its `labels`."""
    codes, distinct = pd.factorize(column)
    levels = pd.Index(labels(column))
    places = np.append(levels.get_indexer([text_of(value) for value in distinct]), -1)
    category = pd.Categorical.from_codes(places[codes], levels, ordered=True)
    return pd.Series(category, column.index, name=column.name)


def has_label(column: pd.Series, wanted: Sequence[str]) -> pd.Series:
    """Whether each row's value is one of these labels."""
    return column.isin([value for value in column.dropna().unique() if text_of(value) in wanted])


def match_label(asked: object, known: list[str], name: str) -> str:
    """The label meant, which a command line can give only as text: 1.0 is 1, and YES is yes."""
    text = text_of(asked)
    if text in known:
        return text
    alike = (label for label in known if _meaning(label) == _meaning(text))
    if (label := next(alike, None)) is None:
        raise ValueError(f"Column {name!r} has no value {text!r}. {suggestion(text, known)}")
    return label


def one_spelling(column: pd.Series, notes: list[str]) -> pd.Series:
    """Join male, Male. and MALE, or Y and Yes, under the commonest. AA and Aa stay apart."""
    words = column.value_counts().index
    keys = [normalize("NFKC", word).rstrip(".") for word in words]
    plain = {key.lower() for key in keys}
    is_yes_or_no = "yes" in plain or "no" in plain
    usual: dict[str, str] = {}
    changes = {}
    for word, bare in zip(words, keys, strict=True):
        key = bare.lower()
        is_word = len(key) > 2 or key in _SHORT_WORDS
        is_styled = bare in (key, bare.upper(), bare.title(), bare.capitalize())
        if is_yes_or_no:
            key = _IN_FULL.get(key, key)
        if is_word and is_styled and usual.setdefault(key, word) != word:
            changes[word] = usual[key]
    if changes:
        pairs = ", ".join(f"{old!r} as {new!r}" for old, new in list(changes.items())[:5])
        more = ", and so on" if len(changes) > 5 else ""
        notes.append(f"In column {column.name!r}, counted {pairs}{more}.")
    return column.where(~column.isin(list(changes)), column.map(changes))


def _meaning(label: str) -> str | float:
    """What two spellings of one label have in common."""
    number = as_number(label, ".")
    word = label.casefold()
    return _IN_FULL.get(word, word) if number is None else number
