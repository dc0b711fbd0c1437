"""What a feature that follows from the target does to an analysis."""

from functools import lru_cache
from typing import Any, NamedTuple

import pandas as pd
from matplotlib.axes import Axes

from ...datasets import load_birthwt
from ...plots.style import BLUE, GREY, INK, RED
from ...seeds import task_rng
from .._data import grow
from .._debiased import debiased_row
from ..base import Explorer, Steps


class _Leak(NamedTuple):
    later: pd.Series
    effects: pd.DataFrame  # of ui: without the later weighing, then with it
    explained: tuple[float, float]


class Giveaway(Explorer):
    """Add a feature that follows from the target, and watch a real effect disappear."""

    title = "A feature that comes after the target"
    panels = 2

    noise = Steps("Its scatter (g)", [100, 200, 400, 800, 1600], value=1600)

    def __init__(self, *, random_state: int = 0, **settings: Any) -> None:
        self.seed = random_state
        self.X, self.y = load_birthwt(target="bwt")
        self.scatter = task_rng(random_state, "later weight").normal(size=len(self.y))
        self.fit = lru_cache(8)(self._fit)
        super().__init__(**settings)

    def compute(self) -> _Leak:
        before, plain = self.fit(None)
        after, leaky = self.fit(self.noise)
        return _Leak(self._later(self.noise), pd.DataFrame([before, after]), (plain, leaky))

    def draw(self, leak: _Leak, left: Axes, right: Axes) -> None:
        left.plot(self.y / 1000, leak.later / 1000, "o", color=RED, markersize=3.5, alpha=0.6)
        left.set(title="The added feature", xlabel="Birth weight (kg)", ylim=(4, 16))
        left.set_ylabel("Weight at one year (kg, made up)")
        right.axvline(0, color=GREY, linewidth=1)
        right.hlines([0, 1], leak.effects["lower"], leak.effects["upper"], [BLUE, RED], linewidth=4)
        right.plot(leak.effects["estimate"], [0, 1], "o", color=INK)
        right.set_yticks([0, 1], ["Without it", "With it"])
        right.set(title="The effect of ui", xlim=(-1200, 200), ylim=(1.6, -0.6))
        right.set(xlabel="Difference in birth weight (g)", xticks=[-1200, -800, -400, 0])

    def describe(self, leak: _Leak) -> str:
        before, after = leak.effects["estimate"]
        plain, leaky = leak.explained
        return (
            f"Without the added feature, the forest explains {plain:.0%} of the variation, and the "
            f"effect of ui is {before:.0f} g. With it: {leaky:.0%}, and {after:.0f} g."
        )

    def _later(self, noise: float) -> pd.Series:
        return self.y + 7000 + noise * self.scatter

    def _fit(self, noise: float | None) -> tuple[pd.Series, float]:
        X = self.X if noise is None else self.X.assign(later=self._later(noise))
        forest = grow(X, self.y, 300, seed=self.seed)
        effect = debiased_row(forest, X, self.y, "ui", seed=self.seed)
        return effect, 1 - forest.oob_error_ / self.y.var(ddof=0)
