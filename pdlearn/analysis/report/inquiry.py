"""What is asked of a prepared table: at what level, on what scale, of which rows."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import pandas as pd

from ...base.inference import check_level
from ...base.questions import Answer, Question
from ...base.wording import check_choice, listing
from ...methods.debiased.estimand import POPULATIONS
from ...methods.debiased.scales import LABELS, MEAN_RATIO, is_ratio
from ...methods.debiased.subgroups import MAX_SUBGROUPS
from ..preparing.columns import find
from ..preparing.labels import match_label
from ..preparing.prepare import PreparedTable, prepare, require_features
from ..preparing.target import NUMBER


@dataclass(frozen=True)
class Inquiry:
    """The options of `analyze` that bear on the effects, checked against the features."""

    level: float
    reference: dict[Any, str]
    scale: str | None
    population: str
    by: str | None


def settle(
    table: pd.DataFrame,
    target: Any,
    *,
    seed: int,
    level: float = 0.95,
    reference: Mapping[Any, Any] | None = None,
    scale: str | None = None,
    population: str = "all",
    by: Any = None,
    **choices: Any,
) -> tuple[PreparedTable, Inquiry]:
    """Everything that `analyze` decides, asks or refuses before it grows a forest."""
    check_level(level)
    check_choice("population", population, list(POPULATIONS))
    if not isinstance(reference or {}, Mapping):
        raise TypeError("reference maps features to levels, as in {'site': 'north'}.")
    prepared = prepare(table, target, seed=seed, **choices)
    _check_scale(prepared, scale)
    if is_ratio(scale):
        _require_levels(prepared, "A ratio compares two values")
    if population == "treated":
        _require_levels(prepared, "The treated are the rows that have one of two values")
    references = dict(_reference(prepared, *pair) for pair in (reference or {}).items())
    splitter = None if by is None else _splitter(prepared, by)
    return prepared, Inquiry(float(level), references, scale, population, splitter)


def _feature(prepared: PreparedTable, name: Any) -> str:
    others = [*prepared.record.set_aside, *prepared.choices.outcome, *prepared.choices.design]
    (found,) = find(pd.DataFrame(columns=[*prepared.X, *others]), [name])
    require_features([found], prepared.X, prepared.record)
    return found


def _check_scale(prepared: PreparedTable, scale: str | None) -> None:
    if scale is None:
        return
    check_choice("scale", scale, list(LABELS))
    target = prepared.target
    if target.kind != NUMBER:
        return
    if scale != MEAN_RATIO:
        raise ValueError(
            f"The {LABELS[scale]} is for a chance, and {target.name!r} is a number. Use the "
            "difference, or the mean ratio."
        )
    if target.y.min() < 0:
        raise ValueError(
            f"A mean ratio is for counts and amounts, and {target.name!r} has negative values. "
            "Use the difference."
        )


def _require_levels(prepared: PreparedTable, need: str) -> None:
    X = prepared.X[prepared.choices.features or list(prepared.X)]
    if all(column.dtype.kind == "f" and column.nunique() > 2 for _, column in X.items()):
        raise ValueError(
            f"{need}, and every feature measured is an amount with more: {listing(X)}. "
            "Ask for the difference in all rows, or make a feature a category."
        )


def _reference(prepared: PreparedTable, name: Any, level: Any) -> tuple[str, str]:
    name = _feature(prepared, name)
    column = prepared.X[name]
    if column.dtype.kind == "f":
        raise Question(
            f"Column {name!r} holds numbers, and only a category has a reference level. Do its "
            "numbers stand for labels?",
            [Answer("Yes, take them as labels", {"categories": [name]})],
        )
    return name, match_label(level, list(column.cat.categories), name)


def _splitter(prepared: PreparedTable, by: Any) -> str:
    name = _feature(prepared, by)
    column = prepared.X[name]
    if (prepared.choices.features or list(prepared.X)) == [name]:
        raise ValueError(f"{name!r} makes the subgroups, so another feature must be measured.")
    if column.dtype.kind != "f" and column.nunique(dropna=False) > MAX_SUBGROUPS:
        raise ValueError(
            f"{name!r} has {column.nunique():,} levels, and there can be {MAX_SUBGROUPS} "
            "subgroups. Choose another feature."
        )
    return name
