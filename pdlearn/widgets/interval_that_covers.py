"""Explorers for the lesson on debiased effects."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from sklearn.linear_model import LinearRegression

from ..base.arrays import Floats
from ..base.wording import counted
from ..core.effects.replicates import BootstrapEffects
from ..core.effects.size import effect_size
from ..methods.debiased.debiaser import Debiaser
from ..methods.debiased.slopes import adjust_number
from ..models.reading import read_fit
from ..plots.style import BLUE, GREEN, GREY, INK, ORANGE, RED, SILVER
from ..seeds import task_rng
from ..studies.simulate.paper_designs import dgp1
from ._bootstrap import both_intervals, growing_bootstrap
from ._data import grow
from ._debiased import debiased_row
from ._sample import OneSample
from .base import Choice, Explorer, Partial, Slider, Steps, Toggle

_BETAS = [0.05, 0.331, 1.134]
_N_SAMPLES = 100
_SHAPES = {
    "A line": lambda z1, z2: z1 + z2,
    "A curve": lambda z1, z2: z1**2,
    "A step": lambda z1, z2: 1.0 * (z1 > 0.3),
    "A product": lambda z1, z2: z1 * z2,
    "A diagonal band": lambda z1, z2: 1.0 * (abs(z1 - z2) < 0.5),
}
_GUESSERS = ["Forest", "Lines", "Package"]


def _verdict(row: pd.Series) -> str:
    return "No caution." if row["trusted"] else f"Caution: {row['caution']}."


class Shrinkage(OneSample):
    """The bootstrap of one forest's effect, beside the truth."""

    title = "Where does the bootstrap put its interval?"

    beta = Steps("True effect of x2", _BETAS, value=0.331)
    rows = Steps("Rows", [40, 100, 250], value=40)
    resamples = Steps("Resamples", [100, 300, 1000], value=300)

    def compute(self) -> Iterator[Partial]:
        X, y = dgp1(self.rows, self.beta, random_state=self.seed)
        yield from growing_bootstrap(grow(X, y), X, y, "x2", n_resamples=self.resamples, first=30)

    def draw(self, boot: BootstrapEffects, ax: Axes) -> None:
        lower, upper = both_intervals(boot, "x2")["percentile"]
        span = (min(-0.4, lower), max(self.beta + 0.4, upper))
        counts, edges = np.histogram(boot.replicates["x2"], bins=60, range=span)
        top = max(1, counts.max())
        ax.stairs(counts, edges, fill=True, color=SILVER, label="Refitted forests")
        ax.hlines(1.1 * top, lower, upper, BLUE, linewidth=5, label="95% percentile interval")
        ax.vlines(boot.estimate["x2"], 0, 1.2 * top, ORANGE, lw=2, label="The forest's estimate")
        ax.vlines(self.beta, 0, 1.2 * top, GREEN, "--", lw=2, label="The truth")
        ax.set(xlim=span, ylim=(0, 1.6 * top), xlabel="Effect of x2 on y", ylabel="Resamples")
        ax.legend(loc="upper center", ncols=2, frameon=False)

    def describe(self, boot: BootstrapEffects) -> str:
        lower, upper = both_intervals(boot, "x2")["percentile"]
        verdict = "covers" if lower <= self.beta <= upper else "misses"
        return (
            f"The forest says {boot.estimate['x2']:z.2f}. From {len(boot.replicates):,} resamples, "
            f"the interval is {lower:z.2f} to {upper:z.2f}, which {verdict} the truth, {self.beta}."
        )


class _Split(NamedTuple):
    x: Floats
    residual: Floats
    found: float
    left: float


class Leftovers(OneSample):
    """The effect that a forest found, and the effect left in its residuals."""

    title = "Where does the rest of the effect go?"
    panels = 2

    candidates = Slider("Features tried per split", 1, 12, value=2)
    held_out = Toggle("Out-of-bag residuals", value=True)

    def compute(self) -> _Split:
        X, y = dgp1(250, 1.134, random_state=self.seed)
        forest = grow(X, y, 200, max_features=self.candidates)
        residual = y.to_numpy() - (forest.oob_prediction_ if self.held_out else forest.predict(X))
        x = X["x1"].to_numpy()
        found = effect_size(forest, X, "x1").estimate.item()
        return _Split(x, residual, found, np.polyfit(x, residual, 1)[0])

    def draw(self, split: _Split, left: Axes, right: Axes) -> None:
        line = np.array([split.x.min(), split.x.max()])
        left.axhline(0, color=GREY, linewidth=1)
        left.plot(split.x, split.residual, ".", color=GREY, alpha=0.6)
        level = split.residual.mean() + split.left * (line - split.x.mean())
        left.plot(line, level, color=BLUE, linewidth=3)
        left.set(title="The residuals' slope", xlabel="x1", ylabel="y − prediction", ylim=(-4, 4))
        sizes = [split.found, split.left, split.found + split.left]
        colours = [ORANGE, BLUE, INK]
        right.barh([2, 1, 0], sizes, 0.55, left=[0, split.found, 0], color=colours)
        right.axvline(1.134, color=GREEN, linewidth=2, linestyle="--")
        right.text(1.16, 2.45, "Truth", color=GREEN)
        right.set_yticks([2, 1, 0], ["Forest", "Residuals", "Sum"])
        right.set(title="Add it back", xlabel="Effect of x1 on y", xlim=(0, 1.5), ylim=(-0.5, 2.7))

    def describe(self, split: _Split) -> str:
        return (
            f"The forest finds {split.found:z.2f} and its residuals hold {split.left:z.2f}: "
            f"{split.found + split.left:z.2f} in all. The truth is 1.134."
        )


class _Interval(NamedTuple):
    estimate: float
    lower: float
    upper: float


class _Adjustments(NamedTuple):
    X: pd.DataFrame
    shape: Floats
    x_guesses: dict[str, Floats]
    intervals: dict[str, _Interval]
    remark: str


def _one_step(slope: float, weights: Floats, residual: Floats) -> _Interval:
    estimate = slope + float(weights @ residual)
    margin = 1.96 * np.linalg.norm(weights * residual)
    return _Interval(estimate, estimate - margin, estimate + margin)


def _partial_out(r: Floats, y_left: Floats) -> _Interval:
    """The slope of what the other features leave of y on what they leave of x."""
    weights = r / (r @ r)
    slope = float(weights @ y_left)
    return _one_step(slope, weights, y_left - slope * r)


def _by_lines(Z: pd.DataFrame, target: Floats) -> Floats:
    return LinearRegression().fit(Z, target).predict(Z)


def _by_forest(Z: pd.DataFrame, target: Floats) -> Floats:
    return grow(Z, target, max_features=1.0).oob_prediction_


class WhichModel(OneSample):
    """Four ways to adjust for two features that drive both x and y."""

    title = "Which model learns the confounding?"
    panels = 3
    size = (8.4, 3.3)

    shape = Choice("Shape of the confounding", list(_SHAPES), value="A product")
    guesser = Choice("Show the guess by", _GUESSERS, recompute=False)

    def compute(self) -> _Adjustments:
        rng = task_rng(self.seed, "confounding")
        Z = pd.DataFrame(rng.uniform(-1, 1, (2000, 4)), columns=["z1", "z2", "z3", "z4"])
        shape = _SHAPES[self.shape](Z["z1"].to_numpy(), Z["z2"].to_numpy())
        shape = (shape - shape.mean()) / shape.std()
        x = shape + rng.normal(size=len(Z))
        y = x + 2 * shape + rng.normal(size=len(Z))
        X = Z.assign(x=x)

        forest = grow(X, y, max_features=1.0)
        row = debiased_row(forest, X, y, "x")
        outcome = Debiaser(read_fit(forest, X, y), seed=0).outcome
        (learned,) = adjust_number(outcome, X.shape[1] - 1).treatments
        x_guesses = {
            "Forest": _by_forest(Z, x),
            "Lines": _by_lines(Z, x),
            "Package": x.mean() + x.std() * learned.expected,
        }
        r = x - x_guesses["Forest"]
        residual = y - forest.oob_prediction_
        intervals = {
            "One step": _one_step(row["forest_estimate"], r / (r @ x), residual),
            "Double ML": _partial_out(r, y - _by_forest(Z, y)),
            "Lines": _partial_out(x - x_guesses["Lines"], y - _by_lines(Z, y)),
            "Package": _Interval(row["estimate"], row["lower"], row["upper"]),
        }
        terms = counted(len(learned.terms), "term")
        forests = "a forest" if learned.forest.any() else "no forest"
        remark = f"The package guesses x with {terms} and {forests}. {_verdict(row)}"
        return _Adjustments(X, shape, x_guesses, intervals, remark)

    def draw(self, found: _Adjustments, left: Axes, middle: Axes, right: Axes) -> None:
        maps = [
            (left, "True mean of x", found.shape),
            (middle, f"Guess by the {self.guesser.lower()}", found.x_guesses[self.guesser]),
        ]
        for ax, title, values in maps:
            ax.scatter(found.X["z1"], found.X["z2"], 14, values, vmin=-2, vmax=2, linewidths=0)
            ax.set(title=title, xlabel="z1", xticks=[-1, 0, 1], yticks=[-1, 0, 1], ylabel="z2")
        estimates, lower, upper = zip(*found.intervals.values(), strict=True)
        places = [3, 2, 1, 0]
        colours = [
            BLUE if low <= 1 <= high else RED for low, high in zip(lower, upper, strict=True)
        ]
        right.axvline(1, color=GREEN, linewidth=2, linestyle="--")
        right.text(1.04, 3.45, "Truth", color=GREEN)
        right.hlines(places, lower, upper, colours, linewidth=7)
        right.plot(estimates, places, ".", color=INK)
        right.set_yticks(places, list(found.intervals))
        right.set(title="95% intervals", xlabel="Effect of x on y")
        right.set(xlim=(0.7, 2.2), ylim=(-0.5, 3.8))

    def describe(self, found: _Adjustments) -> str:
        listed = (f"{name}: {each.estimate:.2f}" for name, each in found.intervals.items())
        return f"The truth is 1. {'. '.join(listed)}. {found.remark}"


class Price(Explorer):
    """Debiased intervals on many samples, and what they cost in mean squared error."""

    title = "What does the correction buy, and what does it cost?"
    panels = "AAABB"

    beta = Steps("True effect of x2", _BETAS, value=0.331)
    rows = Steps("Rows", [40, 100, 250], value=40)

    def compute(self) -> Iterator[Partial]:
        found = []
        for done in range(1, _N_SAMPLES + 1):
            X, y = dgp1(self.rows, self.beta, random_state=done)
            found.append(debiased_row(grow(X, y), X, y, "x2"))
            if done % 4 == 0:
                yield Partial(pd.DataFrame(found).reset_index(drop=True), done, _N_SAMPLES)

    def draw(self, found: pd.DataFrame, left: Axes, right: Axes) -> None:
        colours = np.where(self._covers(found), BLUE, RED).tolist()
        left.vlines(found.index + 1, found["lower"], found["upper"], colours, linewidth=1.5)
        left.plot(
            found.index + 1, found["forest_estimate"], ".", color=ORANGE, label="Forest alone"
        )
        left.axhline(self.beta, color=GREEN, linewidth=2, linestyle="--", label="Truth")
        left.set(title="Debiased 95% intervals (misses in red)", xlabel="Sample")
        left.set(ylabel="Effect of x2 on y", xlim=(0, _N_SAMPLES + 1))
        left.set_ylim(self.beta - 1.1, self.beta + 1.4)
        left.legend(loc="upper center", ncols=2, frameon=False)
        errors = found[["forest_estimate", "estimate"]] - self.beta
        squared_bias = errors.mean() ** 2
        variance = errors.var(ddof=0)
        right.bar([0, 1], variance, 0.6, color=GREY, label="Variance")
        right.bar([0, 1], squared_bias, 0.6, bottom=variance, color=INK, label="Bias²")
        right.set_xticks([0, 1], ["Forest", "Debiased"])
        right.set(ylabel="Mean squared error", ylim=(0, 1.3 * (squared_bias + variance).max()))
        right.legend(loc="upper center", ncols=2, frameon=False, columnspacing=0.8, handlelength=1)

    def describe(self, found: pd.DataFrame) -> str:
        alone, corrected = ((found[["forest_estimate", "estimate"]] - self.beta) ** 2).mean() ** 0.5
        return (
            f"{self._covers(found).sum()} of {len(found)} intervals cover the truth. The RMSE is "
            f"{alone:.2f} for the forest alone, and {corrected:.2f} debiased."
        )

    def _covers(self, found: pd.DataFrame) -> pd.Series:
        return (found["lower"] <= self.beta) & (self.beta <= found["upper"])


class Overlap(OneSample):
    """Two features that grow alike, and what that does to the interval."""

    title = "What if another feature says almost the same?"
    panels = 2

    correlation = Steps("Correlation of x and z", [0.0, 0.5, 0.8, 0.9, 0.97, 0.99], value=0.5)

    def compute(self) -> tuple[pd.DataFrame, pd.Series]:
        z, own, noise = task_rng(self.seed, "overlap").normal(size=(3, 300))
        X = pd.DataFrame(
            {"x": self.correlation * z + (1 - self.correlation**2) ** 0.5 * own, "z": z}
        )
        y = X["x"] + 2 * X["z"] + noise
        return X, debiased_row(grow(X, y), X, y, "x")

    def draw(self, result: tuple[pd.DataFrame, pd.Series], left: Axes, right: Axes) -> None:
        X, row = result
        asked = np.roll(X["x"], 1)  # any x with any z, as partial dependence pairs them
        left.plot(
            asked, X["z"], "o", color=GREY, fillstyle="none", markersize=4, label="Asked about"
        )
        left.plot(X["x"], X["z"], ".", color=BLUE, label="In the data")
        left.set(title="The rows", xlabel="x", ylabel="z", xlim=(-3.5, 3.5), ylim=(-3.5, 4.5))
        left.legend(loc="upper center", ncols=2, frameon=False, columnspacing=0.5, handletextpad=0)
        right.axvline(1, color=GREEN, linewidth=2, linestyle="--")
        right.text(1.05, 1.5, "Truth", color=GREEN)
        right.hlines(0, row["lower"], row["upper"], BLUE if row["trusted"] else RED, linewidth=5)
        right.plot(row["estimate"], 0, "o", color=INK)
        right.plot(row["forest_estimate"], 1, "o", color=ORANGE, markersize=8)
        right.set_yticks([1, 0], ["Forest", "Debiased"])
        right.set(title=f"Overlap {row['overlap']:.2f}", xlabel="Effect of x on y")
        right.set(xlim=(-1, 3), ylim=(-0.7, 1.8))

    def describe(self, result: tuple[pd.DataFrame, pd.Series]) -> str:
        row = result[1]
        return (
            f"The forest says {row['forest_estimate']:z.2f}. The debiased interval is "
            f"{row['lower']:z.2f} to {row['upper']:z.2f}; the truth is 1. {_verdict(row)}"
        )
