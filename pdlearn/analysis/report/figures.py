"""The report's pictures. Each draws on the axes that it is given."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib import dates
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.ticker import MaxNLocator

from ...base.arrays import Floats
from ...methods.debiased.curve import DebiasedCurve
from ...methods.debiased.scales import LABELS, is_ratio
from ...plots.dependence import draw_data_strip
from ...plots.effects import ratio_axis
from ...plots.ranges import plot_ranges
from ...plots.style import BLUE, DOT, GREEN, GREY, INK, ORANGE, axes, plain
from ..preparing.target import NUMBER, Target
from ..reading.cells import text_of
from .contents import Contents
from .sentences import CLEAR, UNCLEAR, UNTRUSTED, Statement

MOST_ROWS = 20
_CURVED = "clear, but curved"
_COLOURS = {CLEAR: BLUE, _CURVED: GREEN, UNCLEAR: GREY, UNTRUSTED: ORANGE}
_LONGEST_TICK = 34
_MOST_DOTS = 1000
_ROWS_PER_DOT = 30  # for a chance, a dot is the share in a group of rows


def short(text: object, length: int = 30) -> str:
    """A user's text, cut in the middle to fit a picture."""
    words = "".join(filter(str.isprintable, " ".join(str(text).split())))
    half = length // 2
    return plain(words if len(words) <= length else f"{words[: half - 1]}…{words[-half:]}")


def outcome_label(target: Target) -> str:
    """The target, for an axis."""
    if target.kind == NUMBER:
        return short(target.name, 24)
    if target.at_time is None:
        return f"chance of {short(f'{target.name} = {target.label}', 20)}"
    return f"chance event-free at {target.at_time:,.6g}"


def by_scale(findings: Sequence[Statement]) -> list[list[Statement]]:
    """The ratios and then the differences, as they cannot share an axis."""
    parts = ([f for f in findings if is_ratio(f.scale) == ratio] for ratio in (True, False))
    return [part for part in parts if part]


def plot_findings(
    findings: Sequence[Statement], target: Target, ax: Axes | None, most: int = MOST_ROWS
) -> Axes:
    """Each effect with its interval, coloured by what it shows. Of two scales, the ratios."""
    shown = by_scale(findings)[0][:most]
    found = pd.DataFrame(shown)
    scale = shown[0].scale
    ax = axes(ax, height=1.5 + 0.28 * len(found))
    ax.axvline(1 if is_ratio(scale) else 0, color=INK, linewidth=0.8)
    kinds = found["verdict"].mask(found["is_curved"], _CURVED)
    for kind, colour in _COLOURS.items():
        if len(rows := found[kinds == kind]):
            ax.hlines(rows.index, rows["lower"], rows["upper"], colour, linewidth=3, label=kind)
    ax.plot(found["estimate"], found.index, "o", **DOT)
    ax.set_yticks(found.index, [_tick(text) for text in found["comparison"]])
    ax.set_ylim(len(found) - 0.5, -0.5 - 0.12 * (len(found) + 4))
    style = {"fontsize": 9, "borderaxespad": 0, "edgecolor": "white", "framealpha": 1}
    ax.legend(loc="upper center", ncols=4, columnspacing=1, handlelength=1, **style)
    if scale is not None and is_ratio(scale):
        label = f"{LABELS[scale].capitalize()} for {outcome_label(target)}"
        ratio_axis(ax, found[["lower", "upper"]].to_numpy())
    else:
        label = f"Difference in {outcome_label(target)}"
        label += "" if target.kind == NUMBER else " (points)"
        _fit_to_trusted(ax, found)
    if len(shown) < len(findings):
        label += f"; {len(shown)} of {len(findings)} effects"
    ax.set_xlabel(label)
    return ax


def plot_importance(report: Contents, ax: Axes | None, most: int = MOST_ROWS) -> Axes:
    """The most important features, with their intervals."""
    table = report.intervals.to_frame().sort_values("importance", ascending=False, kind="stable")
    shown = table.iloc[:most]
    cut = f" (top {most} of {len(table):,})" if len(table) > most else ""
    label = f"Rise in squared error when shuffled{cut}"
    ax = plot_ranges(shown["importance"], {"interval": shown}, label, ax)
    ax.set_yticks(range(len(shown)), [short(name) for name in shown.index])
    _round_ticks(ax.xaxis)
    ax.legend_ = None
    return ax


def plot_fit(report: Contents, ax: Axes) -> None:
    """What happened against what was predicted: row by row, or for a chance, in groups."""
    fit = report.fit
    target = report.prepared.target
    if target.kind == NUMBER:
        every = -(-len(fit.observed) // _MOST_DOTS)
        x = fit.predicted[::every]
        ax.plot(x, fit.observed[::every], "o", color=BLUE, markersize=3.5, alpha=0.4, mew=0)
    else:
        n_dots = int(np.clip(len(fit.observed) // _ROWS_PER_DOT, 2, 10))
        dots = np.array_split(np.argsort(fit.predicted, kind="stable"), n_dots)
        x = np.array([np.average(fit.predicted[d], weights=fit.weights[d]) for d in dots])
        y = np.array([np.average(fit.observed[d], weights=fit.weights[d]) for d in dots])
        if report.forest.design_.is_plain:
            error = [2 * fit.observed[rows].std() / np.sqrt(len(rows)) for rows in dots]
            ax.vlines(x, y - error, y + error, BLUE)
        ax.plot(x, y, "o", color=BLUE)
        for axis in (ax.xaxis, ax.yaxis):
            axis.set_major_formatter(_percent)
    ends = [x.min(), x.max()]
    ax.plot(ends, ends, color=INK, linewidth=1, linestyle="--", label="Perfect agreement")
    ax.legend(loc="upper left", frameon=False, fontsize=9)
    ax.set(xlabel=f"Predicted {outcome_label(target)}", ylabel="Observed")


def plot_feature(report: Contents, name: str, ax: Axes) -> None:
    """A feature's corrected curve in its band; or, if it has none, its effects."""
    target = report.prepared.target
    if name not in report.bands:
        plot_findings([f for f in report.findings if f.feature == name], target, ax)
        return
    band = report.bands[name]
    label = f"Adjusted {outcome_label(target)}"
    if band.has_levels:
        _draw_levels(report, name, ax)
        ax.set(xlim=_outcome_range(report, band), xlabel=label)
    else:
        ax.set(ylim=_outcome_range(report, band), ylabel=label.replace(" chance ", " chance\n"))
        _draw_band(report, name, ax)
    outcome = ax.xaxis if band.has_levels else ax.yaxis
    _round_ticks(outcome)
    if target.kind != NUMBER:
        outcome.set_major_formatter(_percent)


def _tick(comparison: str) -> str:
    """Where a comparison is too long, its reference goes first: the sentence has that."""
    if len(comparison) > _LONGEST_TICK and " vs " in comparison:
        comparison = comparison.rpartition(" vs ")[0]
    return short(comparison, _LONGEST_TICK)


def _draw_levels(report: Contents, name: str, ax: Axes) -> None:
    band = report.bands[name]
    places = np.arange(len(band.grid))
    colours = np.where(band.supported & band.trusted, BLUE, ORANGE)
    ax.hlines(places, *_ends(report, band), list(colours), linewidth=3)
    ax.plot(band.values, places, "o", **DOT)
    levels = zip(report.points(name, band.grid), report.curves[name].counts, strict=True)
    ax.set_yticks(places, [f"{short(text_of(level), 14)} ({n:,} rows)" for level, n in levels])
    ax.set_ylim(len(places) - 0.5, -0.5)
    ax.grid(axis="y", color="#EEEEEE")


def _draw_band(report: Contents, name: str, ax: Axes) -> None:
    band = report.bands[name]
    own = report.curves[name]
    is_date = name in report.prepared.origins
    shift = dates.date2num(report.prepared.origins[name]) if is_date else 0
    x = band.grid + shift
    lower, upper = _ends(report, band)
    is_sound = band.supported & band.trusted
    # The orange reaches to the next sound point, so that the two colours meet.
    is_doubtful = np.convolve(~is_sound, np.ones(3), "same") > 0
    for colour, where in ((BLUE, is_sound), (ORANGE, is_doubtful)):
        ax.fill_between(x, lower, upper, where.tolist(), color=colour, alpha=0.25, lw=0)
    ax.plot(x, band.values, "o-" if len(x) <= 12 else "-", color=INK, linewidth=1.5, markersize=4)
    inside = (band.grid[0] <= own.grid) & (own.grid <= band.grid[-1])
    draw_data_strip(ax, own.grid[inside] + shift, own.counts[inside])
    ax.set_xlabel(short(name, 40))
    if is_date:
        locator = dates.AutoDateLocator(minticks=2, maxticks=6)
        ax.xaxis.set(major_locator=locator, major_formatter=dates.ConciseDateFormatter(locator))
    else:
        _round_ticks(ax.xaxis, whole=bool((own.grid % 1 == 0).all()))


def _ends(report: Contents, band: DebiasedCurve) -> tuple[Floats, Floats]:
    """The band's ends. A true chance lies within 0 and 1, so nothing is lost by cutting there."""
    if report.prepared.target.kind == NUMBER:
        return band.lower, band.upper
    return band.lower.clip(0, 1), band.upper.clip(0, 1)


def _outcome_range(report: Contents, band: DebiasedCurve) -> tuple[float, float]:
    """The curves share a scale, or an idle feature's noise would fill its picture.

    A curve that reaches further gets more room, and takes none from the others.
    """
    ends = [each.values[each.supported] for each in report.bands.values() if each.trusted]
    margin = band.upper - band.values
    margin = np.fmin(margin, 3 * np.median(margin))  # a flaring end may run off the picture
    values = np.concatenate([*ends, band.values - margin, band.values + margin])
    values = values[np.isfinite(values)] if np.isfinite(values).any() else np.zeros(1)
    if report.prepared.target.kind != NUMBER:
        values = values.clip(0, 1)
    padding = 0.04 * (np.ptp(values) or 1)
    return values.min() - padding, values.max() + padding


def _fit_to_trusted(ax: Axes, found: pd.DataFrame) -> None:
    """One wild interval must not shrink the sound ones to dots, so it may run off the picture."""
    trusted = found.loc[found["verdict"] != UNTRUSTED, ["lower", "upper"]].to_numpy()
    reach = 4 * np.abs(trusted[np.isfinite(trusted)]).max(initial=0)
    if reach:
        left, right = ax.get_xlim()
        ax.set_xlim(max(left, -reach), min(right, reach))


def _round_ticks(axis: Axis, *, whole: bool = False) -> None:
    axis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10], integer=whole))


def _percent(share: float, _place: float) -> str:
    return f"{round(100 * share, 6) + 0:g}%"
