"""What each menu of the upload explorer offers, given its table and the menus above."""

from typing import Any

import pandas as pd

from ...analysis.preparing.identifiers import identifier_reason
from ...analysis.preparing.labels import labels
from ...analysis.preparing.target import round_time
from ...analysis.reading.cells import text_of

INDEPENDENT = "(none: rows are independent)"
EVERY_ROW = "Every row"
SCALES = {
    "Difference": None,
    "Risk ratio": "risk_ratio",
    "Odds ratio": "odds_ratio",
    "Ratio of means": "mean_ratio",
}
POPULATIONS = {"All rows": "all", "The treated": "treated", "Rows that overlap": "overlap"}
_MOST_CLASSES = 30
_NO_LIMIT = 10**12


def label_for(number: float) -> str:
    return f"{number:,.10g}"


def likely_target(table: pd.DataFrame) -> str | None:
    """A place to start: tables tend to end with their outcome."""
    for name in reversed(table.columns):
        column = table[name]
        if column.dtype.kind in "if":
            if column.nunique() > 1 and not identifier_reason(column.astype(float)):
                return name
        elif column.dtype.kind != "M" and 2 <= column.nunique() <= _MOST_CLASSES:
            return name
    return None


def others(explorer: Any) -> list[str]:
    return [name for name in explorer.table if name not in (explorer.target, explorer.event)]


def events(explorer: Any) -> dict[str, str | None]:
    few = explorer.distinct[explorer.distinct.between(1, _MOST_CLASSES)].index
    return {"(not a time)": None} | {name: name for name in few if name != explorer.target}


def values_of_interest(explorer: Any) -> list[str]:
    name = explorer.event or explorer.target
    if name not in explorer.table or explorer.distinct[name] > _MOST_CLASSES:
        return []
    return labels(explorer.table[name])


def times(explorer: Any) -> dict[str, float | None]:
    if explorer.event is None or explorer.table[explorer.target].dtype.kind not in "if":
        return {"(not a time)": None}
    column = explorer.table[explorer.target]
    rounded = (round_time(column, share) for share in (0.1, 0.25, 0.5, 0.75, 0.9))
    return {"(near the median)": None} | {label_for(time): time for time in rounded}


def groups(explorer: Any) -> dict[str, Any]:
    return {"(automatic)": None, INDEPENDENT: False} | {name: name for name in others(explorer)}


def numbers(explorer: Any) -> dict[str, str | None]:
    names = [name for name in others(explorer) if explorer.table[name].dtype.kind in "if"]
    return {"(none)": None} | {name: name for name in names}


def splitters(explorer: Any) -> dict[str, str | None]:
    return {"(none)": None} | {name: name for name in others(explorer)}


def references(explorer: Any) -> dict[str, tuple[str, str]]:
    """The levels that could be a reference, each with its column, by a label for the two."""
    levels: dict[str, tuple[str, str]] = {}
    for name in others(explorer):
        column = explorer.table[name]
        is_category = column.dtype.kind not in "iufM" or name in explorer.categories
        is_used = name not in explorer.leave_out and name != explorer.groups
        if is_category and is_used and explorer.distinct[name] <= len(column) / 2:
            commonest = map(text_of, column.value_counts().index[:_MOST_CLASSES])
            levels |= {f"{name} = {level}": (name, level) for level in commonest}
    return levels


def row_limits(explorer: Any) -> dict[str, int | None]:
    samples = {f"A random {n:,}": n for n in (2_000, 20_000, 200_000) if n < len(explorer.table)}
    return {"(automatic)": None, EVERY_ROW: _NO_LIMIT} | samples
