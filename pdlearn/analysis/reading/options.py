"""The choices that settle what a file leaves open."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields
from math import isfinite
from typing import Any, Self

from ...base.questions import Answer, Question
from ...base.wording import suggestion
from .cells import CellValue, text_of, tidy

SEPARATORS = {"Commas": ",", "Semicolons": ";", "Tabs": "\t", "Bars": "|", "Spaces": " "}


class Unclear(Question):
    """A column that can be read in several ways, of which one is always to leave it as text."""

    def __init__(self, column: object, cause: str, answers: Iterable[Answer] = ()) -> None:
        self.column = column
        self.cause = f"Column {column!r} {cause}"
        self.leave_as_text = Answer("Read the column as text", {"text_columns": [column]})
        super().__init__(self.cause, [*answers, self.leave_as_text])
        self.args = (column, cause, self.answers[:-1])  # What a copy is made from.


def answers_for(option: str, values: Mapping[str, object]) -> list[Answer]:
    """One answer for each labelled value of an option."""
    return [Answer(label, {option: value}) for label, value in values.items()]


@dataclass(frozen=True)
class Options:
    """The options of `read_table`, which describes them."""

    separator: str | None = None
    decimal: str | None = None
    encoding: str | None = None
    sheet: str | int | None = None
    header_row: int | None = None
    day_first: bool | None = None
    latest_year: int | None = None
    missing: frozenset[CellValue] = frozenset()
    text_columns: frozenset[str] = frozenset()
    number_columns: frozenset[str] = frozenset()
    skip_rows: frozenset[int] = frozenset()
    keep_rows: frozenset[int] = frozenset()
    replace: Mapping[str, float] = field(default_factory=dict)

    @classmethod
    def of(cls, **given: Any) -> Self:
        """Take the keywords as a user writes them, where one value may stand for a list."""
        known = [option.name for option in fields(cls)]
        for name, value in given.items():
            if name not in known:
                raise TypeError(f"read_table has no option {name!r}. {suggestion(name, known)}")
            if name == "missing":
                given[name] = _cells(value)
            elif name in ("text_columns", "number_columns"):
                given[name] = frozenset(map(text_of, _cells(value)))
            elif name in ("skip_rows", "keep_rows"):
                given[name] = _rows(name, value)
            elif name == "replace":
                given[name] = {text_of(tidy(old)): float(new) for old, new in (value or {}).items()}
        return cls(**given)

    def check_columns(self, columns: Sequence[str]) -> None:
        """Refuse an option that names none of these columns."""
        for name in sorted(self.text_columns | self.number_columns):
            if name not in columns:
                raise ValueError(f"There is no column {name!r}. {suggestion(name, columns)}")

    def given(self) -> dict[str, object]:
        """The options that were set, as `read_table` takes them."""
        chosen = {k: v for k, v in vars(self).items() if v not in (None, frozenset(), {})}
        return {k: sorted(v, key=str) if isinstance(v, frozenset) else v for k, v in chosen.items()}

    def __post_init__(self) -> None:
        if self.separator is not None and (
            len(self.separator.encode()) != 1 or self.separator in '"\r\n'
        ):
            raise ValueError(
                f"separator must be one ASCII character, like ';', not {self.separator!r}."
            )
        if self.decimal not in (None, ".", ","):
            raise ValueError(f"decimal must be '.' or ',', not {self.decimal!r}.")
        if self.header_row is not None and self.header_row < 0:
            raise ValueError("header_row counts from 1; use 0 for a file without column names.")
        if self.latest_year is not None and not 1000 <= self.latest_year <= 9999:
            raise ValueError(f"latest_year must have four digits, not {self.latest_year!r}.")
        if both := self.skip_rows & self.keep_rows or self.text_columns & self.number_columns:
            raise ValueError(f"The options say opposite things about {next(iter(both))!r}.")


def _rows(option: str, rows: Iterable[int]) -> frozenset[int]:
    if isinstance(rows, str) or not isinstance(rows, Iterable):
        raise TypeError(f"{option} takes a list of row numbers, such as [2, 3], not {rows!r}.")
    return frozenset(map(int, rows))


def _cells(values: str | float | Iterable[str | float]) -> frozenset[CellValue]:
    """One value or several. A float stays one, whatever the file's decimal mark."""
    several = values if isinstance(values, Iterable) and not isinstance(values, str) else [values]
    return frozenset(
        float(v) if isinstance(v, float) and isfinite(v) else tidy(str(v)) for v in several
    )
