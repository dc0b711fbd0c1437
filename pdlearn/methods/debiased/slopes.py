"""The corrected slope of a numeric feature."""

from collections.abc import Hashable, Mapping
from dataclasses import replace
from itertools import compress

import numpy as np

from ...base.arrays import Floats, Ints
from . import cautions
from .adjustment import Adjustment, LearnedOutcome, rows_where
from .balance import Balance, Population
from .finding import Compared, Finding
from .influence import Estimates
from .patterns import FREE, ONE, Patterns
from .regressors import dummy, standardised
from .sensitivity import Benchmark, Exposure
from .shapes import evaluate, involves, single
from .tuning import BENDS, DOUBTFUL, UNEQUAL_BENDS


def adjust_number(outcome: LearnedOutcome, feature: int) -> Adjustment:
    column = outcome.learner.table.columns[feature]
    rows = rows_where(~np.isnan(column))
    return Adjustment(outcome, feature, rows, [standardised(column[rows])])


def number_patterns(adjustment: Adjustment, subgroups: Mapping[Hashable, Floats]) -> Patterns:
    """The patterns of an effect that may bend, and may differ from row to row."""
    feature = adjustment.feature
    patterns = Patterns(adjustment)
    line, *curves = _own_shapes(adjustment)
    patterns.add_own_terms()
    patterns.add(line, ONE, FREE)
    # Penalties are for the changes that the data can show: those within any absorbed levels.
    doubt = DOUBTFUL / max(
        adjustment.share_within(adjustment.treatments[0].values), cautions.NO_OVERLAP
    )
    for curve in curves:
        patterns.add(curve, ONE, BENDS * doubt)

    expected = adjustment.treatments[0].expected
    patterns.define("expected", expected - expected.mean())
    patterns.add_modifiers([line], ["expected"], doubt)
    # An effect that bends or varies may bend differently from row to row, by a part of as much.
    trend = adjustment.outcome.trend
    departs = [involves(term, feature) and term != line for term in trend.terms]
    terms = evaluate(adjustment.learner.regressors, compress(trend.terms, departs), adjustment.rows)
    if departure := (trend.slopes[departs] @ terms).var():
        penalty = doubt * max(UNEQUAL_BENDS, trend.residual.var() / departure)
        for modifier in ["expected", *patterns.modifiers]:
            patterns.add(curves[0], modifier, penalty)
    patterns.add_subgroups([line], subgroups)
    return patterns


def _own_shapes(adjustment: Adjustment) -> list[Hashable]:
    """The feature's straight line, its square and its waves."""
    regressors = adjustment.learner.regressors
    own = np.flatnonzero(regressors.feature == adjustment.feature).tolist()
    return [single(regressors, j) for j in own if j == own[0] or regressors.is_curve[j]]


def slope(adjustment: Adjustment, population: str, subgroups: Mapping[Hashable, Ints]) -> Compared:
    """The least-squares slope of the true curve: over all rows, or within each subgroup."""
    outcome, rows = adjustment.outcome, adjustment.rows
    x = adjustment.treatments[0].values
    members = [is_member[rows] for is_member in subgroups.values()]
    dummies = {name: dummy(is_member) for name, is_member in zip(subgroups, members, strict=True)}
    if population == "overlap":
        # With no modifiers, least squares weights rows by how freely the feature varies in them.
        patterns = Patterns(adjustment)
        line = _own_shapes(adjustment)[0]
        patterns.add(line, ONE, FREE)
        patterns.add_subgroups([line], dummies)
    else:
        patterns = number_patterns(adjustment, dummies)
    balance = Balance(patterns, np.zeros(len(x), np.int64), adjustment.weight)

    column = adjustment.learner.table.columns[adjustment.feature, rows]
    unit = outcome.unit * np.ptp(x) / np.ptp(column)
    overlap = adjustment.overlap(x)
    benchmark = Benchmark(adjustment, balance)
    recorded = benchmark.recorded(x)
    findings, estimates = [], []
    for is_member in members or [np.ones(len(x), bool)]:
        if len(np.unique(x[is_member])) < 2:
            findings.append(Finding())
            continue
        basis = np.array([np.ones(len(x)), x - x[is_member].mean()])
        line_fit = Population(balance, adjustment.weight * is_member).project(basis)
        effect = line_fit.combine(np.array([[0.0, 1.0]]))
        failed = [*outcome.cautions, *cautions.general_cautions(effect)]
        instead = ""
        if cautions.lacks_overlap(overlap, population):
            failed.append(cautions.POOR_OVERLAP)
            instead = "" if cautions.lacks_overlap(overlap, "overlap") else "overlap"
        if is_member.sum() < cautions.MIN_ROWS:
            failed.append(cautions.FEW_ROWS)
        events = outcome.restored(adjustment.y[is_member])
        if outcome.is_probability and min(events.sum(), (1 - events).sum()) < cautions.MIN_EVENTS:
            failed.append(cautions.FEW_EVENTS)
        exposure = Exposure(benchmark.scale(effect) * unit, recorded)
        finding = Finding.of(effect, unit, overlap, failed, exposure)
        findings.append(replace(finding, instead=instead))
        estimates.append(effect)
    return Compared(findings, Estimates.join(estimates) if len(estimates) > 1 else None)
