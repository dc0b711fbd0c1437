"""Explorers for the lesson on the weighted least squares effect size."""

from collections.abc import Hashable, Iterator
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from ..base.arrays import Floats
from ..base.table import as_frame
from ..core.dependence.curve import PartialDependence, partial_dependence
from ..core.effects.size import effect_size
from ..datasets import load_birthwt
from ..plots.style import BLUE, GREEN, GREY, INK, ORANGE, RED, SILVER, plain
from ..seeds import task_rng
from ._data import grow, own_or
from .base import Choice, Explorer, Partial, Slider, Steps, Toggle, action


def _fitted(curve: PartialDependence, weights: ArrayLike, degree: int = 1) -> Any:
    """The weighted least squares polynomial. NumPy squares the weights that it is given."""
    return np.polynomial.Polynomial.fit(curve.grid, curve.values, degree, w=np.sqrt(weights))


class WeightedLine(Explorer):
    """A line through a forest's partial dependence curve, under three choices of weight.

    Parameters
    ----------
    X, y : optional
        Your own features and numeric outcome. By default, the birth weights.
    """

    title = "One line through the curve"
    panels = "AAABB"

    feature = Choice("Feature", lambda self: self.numeric)
    power = Choice("Weights", {"Number of rows": 1, "Equal": 0, "1 / number of rows": -1})

    def __init__(self, X: Any = None, y: Any = None, **settings: Any) -> None:
        X, y = own_or(X, y, lambda: load_birthwt(target="bwt"))
        self.X = as_frame(X)
        self.forest = grow(self.X, y, 300)
        features = zip(self.X.columns, self.forest.schema_.levels, strict=True)
        self.numeric = [n for n, levels in features if levels is None and self.X[n].nunique() > 1]
        if not self.numeric:
            raise ValueError("A line needs a numeric feature that varies. Use pdl.effect_size.")
        self.curve = lru_cache(16)(self._curve)
        super().__init__(**settings)

    def _curve(self, feature: Hashable) -> PartialDependence:
        return partial_dependence(self.forest, self.X, feature)

    def compute(self) -> tuple[PartialDependence, Floats]:
        curve = self.curve(self.feature)
        weights = curve.counts.astype(float) ** self.power
        return curve, weights / weights.sum()

    def draw(self, result: tuple[PartialDependence, Floats], left: Axes, right: Axes) -> None:
        curve, weights = result
        line = _fitted(curve, weights)
        ends = curve.grid[[0, -1]]
        area = weights * min(1800, 260 / weights.max())  # in points², in all and of the largest
        left.plot(curve.grid, curve.values, color=BLUE, linewidth=1)
        left.scatter(curve.grid, curve.values, area, color=BLUE, alpha=0.55, linewidths=0)
        left.margins(y=0.2)
        left.set_ylim(left.get_ylim())  # the frame follows the curve, and stays as the line swings
        left.plot(ends, line(ends), color=RED, linewidth=2.5)
        left.set(
            title=f"Slope: {line.deriv()(0):+.4g} (dot area shows weight)".replace("-", "−"),
            xlabel=plain(curve.feature),
            ylabel=plain(f"Mean prediction of {curve.outcome}"),
        )
        right.vlines(curve.grid, 0, 100 * weights, color=BLUE, linewidth=2.5)
        right.set(title="Each value's weight", xlabel=plain(curve.feature), ylim=(0, None))
        right.set_ylabel("Share of all weight (%)")

    def describe(self, result: tuple[PartialDependence, Floats]) -> str:
        curve, weights = result
        slope = _fitted(curve, weights).deriv()(0)
        return (
            f"With these weights, one more unit of {curve.feature} goes with a change of "
            f"{slope:+.4g} in predicted {curve.outcome}. The highest value, "
            f"{curve.grid[-1]:g}, has {curve.counts[-1]:,} of the "
            f"{curve.counts.sum():,} rows and {weights[-1]:.1%} of the weight."
        )


class Trial(NamedTuple):
    severity: Floats
    treated: Floats
    recovery: Floats
    estimates: dict[str, float]


class Confounding(Explorer):
    """A treatment that adds exactly 1 to recovery, and is given mostly to the very ill."""

    title = "When is the effect size a treatment effect?"
    panels = 2

    favour = Choice(
        "Who is treated",
        {"Anyone, at random": 0, "Mostly the sicker": 2, "Only the sicker": np.inf},
        value=2,
    )
    measured = Toggle("Severity is recorded", value=True)

    def __init__(self, **settings: Any) -> None:
        self.study = 0
        super().__init__(**settings)

    @action("New patients")
    def redraw(self) -> None:
        self.study += 1

    def compute(self) -> Trial:
        rng = task_rng(0, "patients", self.study)
        n = 600
        severity = rng.uniform(-1, 1, n)
        treated = (self.favour * severity > rng.logistic(size=n)).astype(float)
        recovery = 5 + treated - 2 * severity + rng.normal(0, 0.5, n)
        X = pd.DataFrame({"treated": treated})
        if self.measured:
            X["severity"] = severity
        forest = grow(X, recovery)
        estimates = {
            "Difference\nof means": recovery[treated == 1].mean() - recovery[treated == 0].mean(),
            "Forest's\neffect size": effect_size(forest, X, ["treated"]).estimate.item(),
        }
        return Trial(severity, treated, recovery, estimates)

    def draw(self, trial: Trial, left: Axes, right: Axes) -> None:
        for value, name, colour, marker in ((0, "Untreated", BLUE, "o"), (1, "Treated", RED, "^")):
            rows = trial.treated == value
            points = trial.severity[rows], trial.recovery[rows]
            left.plot(*points, marker, color=colour, markersize=3, alpha=0.6, label=name)
        hidden = "" if self.measured else " (hidden from the forest)"
        left.set(title="600 patients", xlabel=f"Severity{hidden}", ylabel="Recovery score")
        left.set_ylim(1, 9.5)
        left.legend(loc="lower left", frameon=False, markerscale=2)

        values = list(trial.estimates.values())
        right.bar_label(
            right.barh([0, 1], values, 0.45, color=[GREY, ORANGE]),
            fmt="{:z.2f}",
            padding=4,
            bbox={"color": "white", "pad": 1},
        )
        right.axvline(0, color=INK, linewidth=0.8)
        right.axvline(1, color=GREEN, linestyle="--", label="Truth")
        right.set_yticks([0, 1], list(trial.estimates))
        right.set(title="Two estimates", xlabel="Effect on recovery score")
        right.set(xlim=(-1.8, 1.8), ylim=(1.6, -0.6))
        right.legend(loc="lower left", frameon=False)

    def describe(self, trial: Trial) -> str:
        raw, forest = trial.estimates.values()
        return (
            f"The true effect is 1. The difference of means is {raw:z.2f}, "
            f"and the forest's effect size is {forest:z.2f}."
        )


class CurvedEffect(Explorer):
    """One law of nature, a hill with its top at 20 °C, studied in colder and warmer places."""

    title = "What does a slope say about a hill?"

    climate = Slider("Mean temperature (°C)", 14, 26, value=20)
    degree = Choice("Fit", {"Straight line": 1, "Parabola": 2})

    @staticmethod
    def growth(temperature: Floats) -> Floats:
        return 30 - 0.1 * (temperature - 20) ** 2

    def compute(self) -> tuple[PartialDependence, pd.Series]:
        rng = task_rng(0, "plants")
        n = 500
        weather = rng.binomial(32, 0.5, n) - 16.0
        X = pd.DataFrame({"temperature": self.climate + weather, "water": rng.normal(size=n)})
        y = self.growth(X["temperature"]) + X["water"] + rng.normal(size=n)
        forest = grow(X, y)
        effects = effect_size(forest, X, ["temperature"], degree=self.degree)
        return partial_dependence(forest, X, "temperature"), effects.estimate

    def draw(self, result: tuple[PartialDependence, pd.Series], ax: Axes) -> None:
        curve, _ = result
        everywhere = np.linspace(2, 38, 100)
        seen = np.linspace(curve.grid[0], curve.grid[-1], 50)
        ax.plot(everywhere, self.growth(everywhere), "--", color=GREEN, label="Truth")
        ax.plot(curve.grid, curve.values, "o", color=BLUE, label="Partial dependence")
        fit = _fitted(curve, curve.counts, self.degree)
        ax.plot(seen, fit(seen), color=RED, linewidth=2.5, label="Weighted fit")
        ax.set(xlim=(2, 38), ylim=(0, 41), xlabel="Temperature (°C)", ylabel="Growth (cm)")
        heights = 6 * curve.counts / curve.counts.max()
        ax.vlines(curve.grid, 0, heights, color=SILVER, linewidth=9, label="Where the rows are")
        ax.legend(loc="upper center", ncols=4, frameon=False, columnspacing=1.2)

    def describe(self, result: tuple[PartialDependence, pd.Series]) -> str:
        _, estimates = result
        slope = estimates.iloc[0]
        if len(estimates) == 1:
            return f"The line's slope is {slope:z.2f} cm per °C."
        return (
            f"At the mean temperature the slope is {slope:z.2f} cm per °C. "
            f"The squared term is {estimates.iloc[1]:+z.3f}; its true value is -0.1."
        )


class AgainstRegression(Explorer):
    """Both methods on the same simulated studies, in which ``x`` has a true effect of 1."""

    title = "Forest against linear regression"
    size = (8.4, 3.2)
    ROWS = 100
    STUDIES = 60

    curved = Choice("The confounder acts", {"Along a curve": True, "Along a line": False})
    noise = Steps("Irrelevant features", [0, 10, 50, 90, 200])

    def study(self, number: int) -> tuple[float, float]:
        """The two estimates in one study. With more unknowns than rows, regression has none."""
        rng = task_rng(0, "study", number)
        n = self.ROWS
        z = rng.uniform(-1, 1, n)
        confounding = 2 * z**2 if self.curved else z
        x = confounding + rng.normal(size=n)
        y = x + 2 * confounding + rng.normal(0, 0.5, n)
        X = np.column_stack([x, z, rng.normal(size=(n, self.noise))])
        slopes, _, rank, _ = np.linalg.lstsq(np.column_stack([X, np.ones(n)]), y)
        forest = effect_size(grow(X, y, 50), X, [0]).estimate.item()
        return slopes[0] if rank == len(slopes) else np.nan, forest

    def compute(self) -> Iterator[Partial]:
        found = []
        for done in range(1, self.STUDIES + 1):
            found.append(self.study(done))
            if done % 3 == 0:
                yield Partial(np.array(found), done, self.STUDIES)

    def draw(self, found: Floats, ax: Axes) -> None:
        jitter = task_rng(0, "jitter").uniform(-0.2, 0.2, len(found))
        for row, colour in enumerate((BLUE, ORANGE)):
            ax.plot(found[:, row], row + jitter, "o", color=colour, alpha=0.6, markersize=5)
        if np.isnan(found[:, 0]).all():
            ax.text(1.05, 0, "No unique answer: more unknowns than rows", va="center", color=BLUE)
        ax.vlines(found.mean(axis=0), [-0.3, 0.7], [0.3, 1.3], color=INK, lw=2.5, label="Average")
        ax.axvline(1, color=GREEN, linestyle="--", label="Truth")
        ax.set_yticks([0, 1], ["Linear\nregression", "Forest's\neffect size"])
        ax.set(xlim=(0, 2.3), ylim=(1.5, -0.5), xlabel="Estimated effect of x")
        ax.set_title(f"Each dot is a study of {self.ROWS} rows")
        ax.legend(loc="center left", frameon=False)

    def describe(self, found: Floats) -> str:
        linear, forest = (
            f"average {values.mean():z.2f}, RMSE {np.sqrt(np.mean((values - 1) ** 2)):z.2f}"
            if np.isfinite(values).all()
            else "no unique answer"
            for values in found.T
        )
        return f"Over {len(found)} studies. Linear regression: {linear}. Forest: {forest}."
