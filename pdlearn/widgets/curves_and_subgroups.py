"""Explorers for the lesson on curves with bands, subgroups and hidden confounders."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from scipy.special import ndtr
from sklearn.preprocessing import SplineTransformer

from ..base.arrays import Floats
from ..base.result import p_in_words
from ..base.wording import counted
from ..datasets import load_nhefs
from ..methods.debiased.curve import DebiasedCurve, debiased_curve
from ..methods.debiased.effects import debiased_effects
from ..plots.style import BLUE, GREEN, GREY, INK, ORANGE, RED, SILVER
from ..seeds import task_rng
from ._data import grow
from ._debiased import debiased_row
from ._sample import OneSample
from .base import Choice, Explorer, Slider, Steps, Toggle, action

_Z = 1.96  # standard errors each way, in a 95% interval for one number
_SHAPES: dict[str, Callable[[Floats], Floats]] = {
    "A valley": lambda dose: 0.08 * (dose - 5) ** 2,
    "A line": lambda dose: 0.2 * dose,
    "A ceiling": lambda dose: 0.5 * np.minimum(dose, 4),
    "Nothing": np.zeros_like,
}


class _Found(NamedTuple):
    band: DebiasedCurve
    slope: pd.Series


class SlopeOrCurve(OneSample):
    """One confounded study, summed up by a slope and by a curve with its band."""

    title = "One number, or the whole curve?"
    panels = "ABB"

    shape = Choice("The true curve", _SHAPES)
    rows = Steps("Patients", [100, 300, 1000, 3000], value=300)

    def compute(self) -> _Found:
        rng = task_rng(self.seed, "doses")
        severity, own, noise = rng.normal(size=(3, self.rows))
        dose = 10 * ndtr(0.5 * severity + np.sqrt(0.75) * own)  # even from 0 to 10
        X = pd.DataFrame({"dose": dose, "severity": severity})
        y = self.shape(dose) + severity + noise
        forest = grow(X, y, 20)
        band = debiased_curve(forest, X, y, "dose", random_state=0)
        return _Found(band, debiased_row(forest, X, y, "dose"))

    def draw(self, found: _Found, left: Axes, right: Axes) -> None:
        band, slope = found
        left.axhline(0, color=GREY, linewidth=1)
        left.vlines(0, slope["lower"], slope["upper"], ORANGE, linewidth=14)
        left.plot(0, slope["estimate"], "o", color=INK, markersize=4)
        left.set(title="The slope", ylabel="Pain per unit of dose", ylim=(-0.25, 0.45), xticks=[])

        right.fill_between(band.grid, band.lower, band.upper, color=BLUE, alpha=0.2, label="Band")
        right.plot(band.grid, band.values, color=BLUE, label="Estimate")
        right.plot(band.grid, self.shape(band.grid), "--", color=GREEN, label="Truth")
        right.set(title="The curve", xlabel="Dose", ylabel="Mean pain score", xlim=(0, 10))
        right.set_ylim(min(-1.5, band.lower.min()), max(4, band.upper.max()))
        right.legend(loc="upper center", ncols=3, frameon=False)

    def describe(self, found: _Found) -> str:
        band, slope = found
        return (
            f"The slope is {slope['estimate']:z.2f} ({slope['lower']:z.2f} to "
            f"{slope['upper']:z.2f}). Test that the curve is flat: {p_in_words(band.p_flat)}. "
            f"Test that it is straight: {p_in_words(band.p_straight)}."
        )


class _Studies(NamedTuple):
    errors: Floats  # estimate minus truth: a row for each study, and a column for each point
    std_error: Floats
    reach: float  # of the band, in standard errors

    @property
    def outside(self) -> np.ndarray:
        return np.abs(self.errors) > self.reach * self.std_error


class ManyCurves(Explorer):
    """Spline regressions on repeated studies, with a band of any width around each."""

    title = "Does the band hold the whole curve?"
    panels = 2
    ROWS = 300
    STUDIES = 1000
    GRID = np.linspace(0, 10, 101)

    reach = Slider("Standard errors each way", 1.56, 3.56, step=0.04, value=_Z)
    splines = Steps("Bumps in the spline", [4, 6, 10, 20], value=6)

    def __init__(self, **settings: Any) -> None:
        self.study = 0
        self.dose = np.linspace(0, 10, self.ROWS)
        self.noise = task_rng(0, "studies").normal(size=(self.STUDIES, self.ROWS))
        super().__init__(**settings)

    @action("Next study")
    def next_study(self) -> None:
        self.study = (self.study + 1) % self.STUDIES

    @staticmethod
    def truth(dose: Floats) -> Floats:
        """A parabola, which cubic splines follow exactly, so that every error is noise."""
        return 0.06 * (dose - 5) ** 2

    def compute(self) -> _Studies:
        basis = SplineTransformer(n_knots=self.splines - 2).fit(self.dose[:, None])
        at_rows = basis.transform(self.dose[:, None])
        influence = basis.transform(self.GRID[:, None]) @ np.linalg.pinv(at_rows)
        return _Studies(self.noise @ influence.T, np.linalg.norm(influence, axis=1), self.reach)

    def draw(self, studies: _Studies, left: Axes, right: Axes) -> None:
        truth = self.truth(self.GRID)
        estimate = truth + studies.errors[self.study]
        margin = studies.reach * studies.std_error
        escaped = studies.outside[self.study]
        left.fill_between(self.GRID, estimate - margin, estimate + margin, color=BLUE, alpha=0.25)
        left.plot(self.GRID, estimate, color=BLUE, label="Estimate")
        left.plot(self.GRID, truth, "--", color=GREEN, label="Truth")
        left.plot(self.GRID[escaped], truth[escaped], "o", color=RED, ms=4, label="Outside")
        left.set(title=f"Study {self.study + 1}", xlabel="Dose", ylabel="Outcome", ylim=(-1.3, 3.7))
        left.legend(loc="upper center", ncols=3, frameon=False, columnspacing=0.8, handlelength=1.2)

        first = studies.outside[:40]
        study, point = np.nonzero(first)
        colours = np.where(first.any(axis=1), INK, SILVER).tolist()
        right.hlines(np.arange(1, len(first) + 1), 0, 10, colours, linewidth=0.7)
        right.plot(self.GRID[point], study + 1, "s", color=RED, markersize=3)
        right.set(title="Where the truth is outside the band", xlabel="Dose", ylabel="Study")
        right.set(ylim=(len(first) + 1, 0), yticks=[1, 10, 20, 30, 40])

    def describe(self, studies: _Studies) -> str:
        return (
            f"Over {self.STUDIES:,} studies, the band holds the truth at "
            f"{1 - studies.outside.mean():.2%} of the points, and holds the whole curve in "
            f"{1 - studies.outside.any(axis=1).mean():.1%} of the studies."
        )


class _Splits(NamedTuple):
    effects: Floats  # a row for each way to split, and a column for each of its two subgroups
    std_errors: Floats
    p_equal: Floats


class Fishing(OneSample):
    """A trial whose drug adds 1 for everyone, split by traits that have nothing to do with it."""

    title = "Look at enough subgroups"
    panels = 2
    ROWS = 400
    MOST = 40

    looks = Steps("Traits to split by", [1, 2, 5, 10, 20, MOST], value=20)
    bonferroni = Toggle("Allow for the looks", recompute=False)

    @property
    def threshold(self) -> float:
        return 0.05 / self.looks if self.bonferroni else 0.05

    def compute(self) -> _Splits:
        rng = task_rng(self.seed, "trial")
        treated = np.arange(self.ROWS) % 2 == 1
        y = treated + rng.normal(0, 3, self.ROWS)
        traits = rng.random((self.MOST, self.ROWS)) < 0.5
        effects, std_errors = np.empty((2, self.looks, 2))
        for look, trait in enumerate(traits[: self.looks]):
            for side, rows in enumerate([trait, ~trait]):
                arms = y[rows & treated], y[rows & ~treated]
                effects[look, side] = arms[0].mean() - arms[1].mean()
                std_errors[look, side] = np.sqrt(sum(arm.var(ddof=1) / len(arm) for arm in arms))
        z = (effects[:, 0] - effects[:, 1]) / np.linalg.norm(std_errors, axis=1)
        return _Splits(effects, std_errors, 2 * ndtr(-np.abs(z)))

    def draw(self, splits: _Splits, left: Axes, right: Axes) -> None:
        number = np.arange(1, self.looks + 1)
        alarm = splits.p_equal < self.threshold
        height = np.log10(splits.p_equal.clip(1e-4))
        left.plot(number[~alarm], height[~alarm], "o", color=GREY)
        left.plot(number[alarm], height[alarm], "D", color=RED, markersize=8)
        label = f"p = {self.threshold:.3g}"
        left.axhline(np.log10(self.threshold), color=INK, linestyle=":", label=label)
        left.set_yticks(range(-4, 1), ["0.0001", "0.001", "0.01", "0.1", "1"])
        left.set(title="A test for each trait", xlabel="Trait", ylabel="p-value for equal effects")
        left.set(xlim=(0, self.looks + 1), ylim=(-4.2, 0.2))
        left.locator_params(axis="x", integer=True)
        left.legend(loc="lower right", frameon=False)

        best = splits.p_equal.argmin()
        effects = splits.effects[best]
        margins = _Z * splits.std_errors[best]
        right.hlines([0, 1], effects - margins, effects + margins, ORANGE, linewidth=5)
        right.plot(effects, [0, 1], "o", color=INK)
        right.axvline(0, color=GREY, linewidth=1)
        right.axvline(1, color=GREEN, linestyle="--", label="Truth")
        right.set_yticks([0, 1], ["With it", "Without"])
        right.set(title=f"The most striking: trait {best + 1}", xlabel="Effect of the drug")
        right.set(xlim=(-2, 4), ylim=(1.7, -0.7))
        right.legend(loc="upper right", frameon=False)

    def describe(self, splits: _Splits) -> str:
        best = splits.p_equal.argmin()
        with_it, without = splits.effects[best]
        alarms = int(np.sum(splits.p_equal < self.threshold))
        return (
            f"The drug seems to add {with_it:z.1f} for patients with trait {best + 1}, and "
            f"{without:z.1f} for the rest ({p_in_words(splits.p_equal[best])}). This trial has "
            f"{counted(alarms, 'false alarm')} in {counted(self.looks, 'look')}."
        )


class Hidden(Explorer):
    """How far a confounder of a chosen strength could move the weight gained by quitting."""

    title = "How strong would it have to be?"
    panels = 2
    size = (8.4, 3.9)
    MOST = 30  # per cent

    of_quitting = Slider("Hold on quitting (%)", 0, MOST, value=5)
    of_gain = Slider("Hold on weight gain (%)", 0, MOST, value=5)

    def __init__(self, **settings: Any) -> None:
        X, y = load_nhefs()
        self.effects = debiased_effects(
            grow(X, y, 20), X, y, "quit", random_state=0, n_jobs=1, progress=False
        )
        self.estimate = self.effects.estimate["quit"]
        self.recorded = 100 * self.effects.recorded_strengths("quit")
        # With a given share of quitting, the bound grows as the root of the share of the gain.
        self.shares = np.linspace(1, self.MOST + 1, 61)
        bounds = np.array([self.bound(100, share) for share in self.shares])
        self.needed = 100 * (self.estimate / bounds) ** 2
        super().__init__(**settings)

    def bound(self, of_gain: float, of_quitting: float) -> float:
        return self.effects.bias_bound(of_gain / 100, of_quitting / 100)["quit"]

    def compute(self) -> float:
        return self.bound(self.of_gain, self.of_quitting)

    def draw(self, bias: float, left: Axes, right: Axes) -> None:
        edge = self.MOST + 1
        left.fill_between(
            self.shares, self.needed.clip(max=edge), edge, color=RED, alpha=0.15, lw=0
        )
        left.plot(self.shares, self.needed, color=RED)
        left.text(edge - 3, edge - 3, "Could explain\nit away", color=RED, ha="right", va="top")
        places = self.recorded[["of_feature", "of_outcome"]]
        left.plot(*places.to_numpy().T, "o", color=GREY, label="Recorded")
        left.annotate(places.index[0], places.iloc[0], (-6, 7), textcoords="offset points")
        left.plot(self.of_quitting, self.of_gain, "D", color=INK, markersize=8, label="Hidden")
        left.set(title="Confounders, by strength", xlim=(-1, edge), ylim=(-1, edge))
        left.set(xlabel="Hold on quitting, b (%)", ylabel="Hold on weight gain, a (%)")
        left.legend(loc="lower right", frameon=False)

        lower, upper = self.effects.conf_int().loc["quit"]
        right.hlines(0, lower, upper, BLUE, linewidth=5)
        right.hlines(1, self.estimate - bias, self.estimate + bias, ORANGE, linewidth=5)
        right.hlines(2, lower - bias, upper + bias, GREY, linewidth=5)
        right.plot([self.estimate] * 3, range(3), "o", color=INK)
        right.axvline(0, color=INK, linewidth=1)
        right.set_yticks(range(3), ["Chance\n(95%)", "Bias,\nat worst", "Both"])
        right.set(title="What the effect could be", xlabel="Weight gained by quitting (kg)")
        right.set(xlim=(-5.5, 12), ylim=(2.6, -0.6))

    def describe(self, bias: float) -> str:
        return (
            f"Such a confounder could move the estimate of {self.estimate:.2f} kg by up to "
            f"{bias:.2f} kg, to anywhere from {self.estimate - bias:z.2f} to "
            f"{self.estimate + bias:.2f}."
        )
