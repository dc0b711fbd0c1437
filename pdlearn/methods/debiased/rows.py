"""One row of a table of effects: a finding with its names, on the scale asked for."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...base.arrays import Floats
from ...base.inference import t_interval, t_p_value
from ...core.effects.terms import Terms
from .cautions import in_words
from .estimand import has_levels
from .finding import Compared, Finding
from .scales import ODDS_RATIO, is_ratio


@dataclass(frozen=True, eq=False)
class Row:
    term: str
    feature: Hashable
    levels: tuple[Any, Any] | None  # the one compared, and the reference; None for a slope
    step: float  # a typical change in the feature, by which a picture multiplies the effect
    n_rows: int  # that have the feature
    finding: Finding
    uncorrected: float

    def interval(self, scale: str | None, level: float) -> tuple[float, float]:
        finding = self.finding
        if finding.means is None or not is_ratio(scale):
            ends = t_interval(finding.difference, finding.std_error, finding.df, level)
            return ends["lower"].item(), ends["upper"].item()
        lower, upper = finding.means.log_interval(finding.df, level, odds=scale == ODDS_RATIO)
        return float(np.exp(lower)), float(np.exp(upper))

    def columns(self, scale: str | None, level: float) -> dict[str, Any]:
        finding, pair = self.finding, self.finding.means
        estimate, std_error = finding.difference, finding.std_error
        if pair is not None and is_ratio(scale):
            gradient = pair.gradient(odds=scale == ODDS_RATIO)
            estimate = float(np.exp(pair.log_ratio(pair.values, odds=scale == ODDS_RATIO)))
            std_error = float(np.sqrt(gradient @ pair.covariance @ gradient))
        lower, upper = self.interval(scale, level)
        return {
            "estimate": estimate,
            "std_error": std_error,
            "lower": lower,
            "upper": upper,
            "forest_estimate": self.uncorrected,
            "overlap": finding.overlap,
            "trusted": not finding.cautions,
            "caution": in_words(finding.cautions),
            "p_value": float(t_p_value(finding.difference, finding.std_error, finding.df)),
        }


def rows_of(
    terms: Terms, found: Mapping[str, Compared], uncorrected: Floats | None, subgroup: int = 0
) -> list[Row]:
    """A feature's rows. ``uncorrected`` has a value for each of its terms, found or not."""
    grid = terms.grid
    step = _step(terms)
    n_rows = int(grid.counts.sum())
    rows = []
    for k, (name, levels) in enumerate(zip(terms.names, _levels_compared(terms), strict=True)):
        if name in found:
            own = np.nan if uncorrected is None else float(uncorrected[k])
            finding = found[name].findings[subgroup]
            rows.append(Row(name, grid.name, levels, step, n_rows, finding, own))
    return rows


def _levels_compared(terms: Terms) -> Sequence[tuple[Any, Any] | None]:
    """For each term, its level and the reference; None for a slope."""
    if not has_levels(terms) or len(terms.grid.points) < 2:
        return [None]
    labels = terms.grid.labels.tolist()
    reference = labels.pop(terms.reference)
    return [(label, reference) for label in labels]


def _step(terms: Terms) -> float:
    """The distance between a number's two values, or else its standard deviation to one digit."""
    grid = terms.grid
    if grid.levels is not None or len(grid.points) < 2:
        return 1.0
    span = np.ptp(grid.points)
    if len(grid.points) == 2:
        return float(span)
    variance = np.average(((grid.points - terms.centre) / span) ** 2, weights=grid.weights)
    deviation = max(span * np.sqrt(variance), np.diff(grid.points).min())
    return float(f"{deviation:.1g}")
