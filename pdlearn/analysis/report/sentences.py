"""Each effect in plain words, for a step that suits the feature's own units."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from ...base.questions import advice
from ...base.result import p_in_words
from ...base.table import MISSING_LEVEL
from ...methods.debiased import cautions
from ...methods.debiased.estimand import Estimand
from ...methods.debiased.rows import Row
from ...methods.debiased.scales import ODDS_RATIO, is_ratio
from ..preparing.prepare import PreparedTable
from ..preparing.target import NUMBER, Target
from ..reading.cells import text_of
from .measuring import Measured
from .numbers import decimals_for, figure, fixed, round_step
from .shapes import shape_in_words

CLEAR, UNCLEAR, UNTRUSTED = "clear", "direction unclear", "not to be trusted"
_DOUBTS = {
    cautions.POOR_OVERLAP: (
        "the other features largely determine {name}, so few rows differ in it and are otherwise "
        "alike (poor overlap)"
    ),
    cautions.NEARLY_IMPOSSIBLE: "some kinds of row almost never have one of the values compared",
    cautions.MISSING_COMBINATIONS: "it depends on combinations of features that the data lack",
    cautions.FEW_ROWS: "in effect it rests on very few rows",
    cautions.FEW_GROUPS: "in effect it rests on very few groups",
    cautions.FEW_EVENTS: "one of the outcomes is very rare among the rows compared",
    cautions.AT_BOUND: "one side of the ratio is at its limit, so the difference is a better guide",
    cautions.ROUGH: "{name} is tied to the other features in ways that are hard to adjust for",
    cautions.SHORT_FOLLOW_UP: "many kinds of row are hardly ever followed for that long",
    cautions.UNDEFINED: "the data hold no such comparison",
}
_SPANS = {"year": 365.25, "week": 7, "day": 1, "hour": 1 / 24, "minute": 1 / 1440}  # in days


@dataclass(frozen=True)
class Statement:
    """One term's effect for a stated step. A difference in a chance is in percentage points."""

    feature: str
    term: str
    comparison: str  # short, for an axis
    step: float
    scale: str | None
    estimate: float
    lower: float
    upper: float
    verdict: str
    is_curved: bool  # then the verdict is the curve's, and the numbers are only its average slope
    sentence: str


class _Comparison(NamedTuple):
    label: str
    opening: str
    step: float


def statements(prepared: PreparedTable, measured: Measured, level: float) -> list[Statement]:
    """Word a feature's terms. A number is judged by its curve, if that is clearly bent."""
    shape = ""
    if measured.band is not None and measured.estimand.population == "all":
        origin = prepared.origins.get(measured.name)
        span = float(np.ptp(measured.band.grid)) if not measured.band.has_levels else 0
        shape = shape_in_words(measured.band, prepared.target, lambda x: _place(x, span, origin))
    return [_statement(prepared, row, measured.estimand, level, shape) for row in measured.rows]


def subgroup_statements(
    prepared: PreparedTable, measured: Measured, level: float, by: str
) -> list[Statement]:
    """Each term in each subgroup, term by term."""
    return [
        _statement(prepared, rows[k], measured.estimand, level, "", (by, subgroup))
        for k in range(len(measured.rows))
        for subgroup, rows in measured.by_subgroup.items()
    ]


def equality_in_words(term: str, by: str, p_value: float, level: float) -> str:
    if np.isnan(p_value):
        return f"The effect of {term} could not be compared across {by}."
    if p_value < 1 - level:
        return f"The effect of {term} differs by {by} ({p_in_words(p_value)})."
    return f"The effect of {term} may be the same whatever {by} is ({p_in_words(p_value)})."


def _statement(
    prepared: PreparedTable,
    row: Row,
    estimand: Estimand,
    level: float,
    shape: str,
    subgroup: tuple[str, Hashable] | None = None,
) -> Statement:
    target = prepared.target
    label, opening, step = _comparison(prepared, row)
    null = 1 if is_ratio(estimand.scale) else 0
    unit = 1 if null else step * (1 if target.kind == NUMBER else 100)
    columns = row.columns(estimand.scale, level)
    estimate, lower, upper = (unit * columns[key] for key in ("estimate", "lower", "upper"))

    said = f"No effect of {row.term} could be estimated."
    warning = "Do not rely on this term's numbers in the tables:"
    is_determined = row.finding.overlap < cautions.NO_OVERLAP  # then any number is arbitrary
    if np.isfinite(estimate) and not (is_determined or np.isnan([lower, upper]).any()):
        among = _among(row, estimand.population)
        if null:
            claim, ends = _ratio(target, estimate, lower, upper, estimand.scale)
        else:
            claim, ends = _difference(target, estimate, lower, upper)
        said = f"{opening}, {claim}{among} ({100 * level:.4g}% interval: {ends})."
        warning = "Do not rely on this:"
    if subgroup is not None:
        by, value = subgroup
        label = f"{by} {_level(value)} | {label}"
        said = f"Among rows whose {by} is {_level(value)}: {said[0].lower()}{said[1:]}"
    is_curved = bool(shape) and not row.finding.cautions
    if row.finding.cautions:
        verdict = UNTRUSTED
        said = _with_doubts(f"{said} {warning}", row)
    elif is_curved:
        verdict = CLEAR
        said = f"{shape} One slope sums that up poorly. {said}"
    elif lower <= null <= upper:
        verdict = UNCLEAR
        said += (
            f" The interval includes {'one' if null else 'zero'}, so there may be no difference."
        )
    else:
        verdict = CLEAR
    numbers = (estimate, lower, upper)
    return Statement(
        str(row.feature), row.term, label, step, estimand.scale, *numbers, verdict, is_curved, said
    )


def _comparison(prepared: PreparedTable, row: Row) -> _Comparison:
    name = str(row.feature)
    values = prepared.X[name]
    origin = prepared.origins.get(name)
    if row.levels is not None:
        level, reference = (
            _level(value) if origin is None else _place(value, 0, origin) for value in row.levels
        )
        opening = f"Where {name} is {level} rather than {reference}"
        return _Comparison(f"{name}: {level} vs {reference}", opening, row.step)
    if origin is not None:
        span = next((word for word, days in _SPANS.items() if days <= values.std()), "minute")
        count = max(1, round_step(values / _SPANS[span]))
        amount = f"1 {span}" if count == 1 else f"{count:g} {span}s"
        opening = f"Where {name} is {amount} later"
        return _Comparison(f"{name}: {amount} later", opening, count * _SPANS[span])
    step = round_step(values)
    amount = figure(step, 1)
    return _Comparison(f"{name}: +{amount}", f"Where {name} is higher by {amount}", step)


def _level(value: object) -> str:
    return "blank" if value == MISSING_LEVEL else text_of(value)


def _place(value: float, span: float, origin: pd.Timestamp | None) -> str:
    """A value of a feature whose curve covers this span."""
    if origin is not None:
        moment = (origin + pd.Timedelta(days=value)).round("min")
        is_day = span > _SPANS["week"] or moment == moment.normalize()
        return f"{moment:%Y-%m-%d}" if is_day else f"{moment:%Y-%m-%d %H:%M}"
    if float(value).is_integer() and abs(value) < 10_000:  # a year takes no comma
        return f"{value:z.0f}"
    return fixed(value, decimals_for(0, span, np.inf))


def _among(row: Row, population: str) -> str:
    """The rows that an effect is averaged over, unless that is all of them."""
    if population == "all":
        return ""
    if row.levels is None:
        return f" among rows in which {row.feature} varies freely"
    if population == "treated":
        return f" among rows like those whose {row.feature} is {_level(row.levels[0])}"
    return " among rows that could have had either"


def _difference(target: Target, estimate: float, lower: float, upper: float) -> tuple[str, str]:
    """The claim, and its interval. All three numbers get the same digits."""
    is_bounded = np.isfinite([lower, upper]).all()
    decimals = decimals_for(lower, upper) if is_bounded else decimals_for(0, abs(estimate), np.inf)

    def size(value: float) -> str:
        return fixed(abs(value), decimals)

    def way(value: float) -> str:
        return "lower" if value < 0 else "higher"

    near, far = sorted((lower, upper), key=abs)
    if not is_bounded:
        ends = "unbounded"
    elif lower < 0 <= upper:
        ends = f"{size(lower)} lower to {size(upper)} higher"
    else:
        ends = f"{size(near)} to {size(far)} {way(far)}"
    if not round(estimate, decimals + 2):  # as in a balanced table, where the rest is rounding
        units = "" if target.kind == NUMBER else ", in percentage points"
        return f"{target.words} is estimated to be the same", ends + units
    amount = size(estimate) if round(estimate, decimals) else figure(abs(estimate), 1)
    if target.kind != NUMBER:
        amount += " percentage point" if amount == "1" else " percentage points"
    return f"{target.words} is on average {amount} {way(estimate)}", ends


def _ratio(
    target: Target, estimate: float, lower: float, upper: float, scale: str | None
) -> tuple[str, str]:
    def times(value: float) -> str:
        if not np.isfinite(value):
            return "any number"
        # An end close to 1 needs the digits that show which side it is on.
        return next(
            (text for n in (3, 4, 5) if (text := figure(value, n)).rstrip("0") != "1."), "1"
        )

    subject = f"{target.words} is"
    if scale == ODDS_RATIO:
        subject = f"{target.words.replace('the chance', 'the odds', 1)} are"
    elif target.kind == NUMBER:
        subject = f"the mean of {target.name} is"
    return f"{subject} {times(estimate)} times as high", f"{times(lower)} to {times(upper)}"


def _with_doubts(said: str, row: Row) -> str:
    """Add why the row is not trusted, and any other question that the data can answer."""
    reasons = dict.fromkeys(row.finding.cautions)
    if cautions.POOR_OVERLAP in reasons:  # The others follow from that one.
        reasons = {cautions.POOR_OVERLAP: None}
    doubts = (_DOUBTS.get(reason, reason).format(name=row.feature) for reason in reasons)
    said += f" {', and '.join(doubts)}."
    if not (population := row.finding.instead):
        return said
    return advice(
        f"{said} The data can tell the effect{_among(row, population)}:", population=population
    )
