"""The bootstrap of a plain statistic, where the population is known."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike
from scipy.special import ndtr, ndtri

from ...base.arrays import Floats, Ints
from ...core import intervals
from ...plots.style import BLUE, GREEN, GREY, INK, ORANGE, RED, SILVER
from ...seeds import task_rng
from .._bootstrap import (
    METHOD_COLOURS,
    METHOD_NAMES,
    Ends,
    describe_intervals,
    draw_replicates,
)
from ..base import Choice, Explorer, Partial, Slider, Steps, action

STATISTICS: dict[str, Callable[..., Any]] = {
    "Mean": partial(np.mean, axis=-1),
    "Standard deviation": partial(np.std, axis=-1),
}


def waiting_times() -> Floats:
    """Twenty waits, in minutes, from an exponential population whose mean is 10."""
    return task_rng(0, "waits").exponential(10, 20).round(1)


def _legend(ax: Axes, columns: int = 3) -> None:
    ax.legend(loc="upper center", ncols=columns, frameon=False, columnspacing=1, handlelength=1.2)


class Resampling(Explorer):
    """The latest resample, beside the replicates of all resamples so far.

    Parameters
    ----------
    values : list of 2 to 500 numbers, optional
        Your own sample. By default, `waiting_times`.
    """

    title = "Draw one resample, then many"
    panels = 2
    MOST = 5000

    statistic = Choice("Statistic", list(STATISTICS))

    def __init__(self, values: ArrayLike | None = None, **settings: Any) -> None:
        self.label = "Wait (minutes)" if values is None else "Value"
        self.values = np.sort(np.asarray(waiting_times() if values is None else values, float))
        n = self.values.size
        if self.values.ndim != 1 or not 2 <= n <= 500 or not np.isfinite(self.values).all():
            raise ValueError("Give one column of 2 to 500 numbers, with none missing or infinite.")
        self.rows = task_rng(0, "resamples").integers(n, size=(self.MOST, n))
        self.draws = 50
        super().__init__(**settings)

    @action("Start again")
    def restart(self) -> None:
        self.draws = 1

    @action("Draw 1")
    def draw_one(self) -> None:
        self.draws = min(self.MOST, self.draws + 1)

    @action("Draw 100")
    def draw_many(self) -> None:
        self.draws = min(self.MOST, self.draws + 100)

    def compute(self) -> tuple[Ints, Floats, Ends]:
        counts = np.bincount(self.rows[self.draws - 1], minlength=len(self.values))
        replicates = STATISTICS[self.statistic](self.values[self.rows[: self.draws]])
        enough = self.draws >= 39  # with fewer, no replicate has a rank as low as 2.5%
        ends = {"percentile": intervals.percentile(replicates)} if enough else {}
        return counts, replicates, ends

    def draw(self, result: tuple[Ints, Floats, Ends], left: Axes, right: Axes) -> None:
        counts, replicates, ends = result
        ranks = np.arange(1, len(counts) + 1)
        out = counts == 0
        size = 8 if len(counts) <= 30 else 3
        left.plot(self.values[out], ranks[out], "x", color=GREY, ms=0.7 * size, label="Not drawn")
        for times, colour, name in ((counts == 1, BLUE, "Once"), (counts > 1, RED, "More often")):
            big = size * (1.5 if colour == RED else 0.8)
            left.plot(self.values[times], ranks[times], "o", color=colour, ms=big, label=name)
        if len(counts) <= 30:
            for row in np.flatnonzero(counts > 1):
                place = self.values[row], ranks[row] - 0.05
                left.text(*place, str(counts[row]), color="white", ha="center", va="center", size=9)
        left.set(
            title=f"Resample {self.draws:,}", xlabel=self.label, ylabel="Row, in order of size"
        )
        left.locator_params(axis="y", integer=True)
        left.legend(loc="lower right", frameon=False)

        measure = STATISTICS[self.statistic]
        estimate = measure(self.values)
        every = measure(self.values[self.rows[:1000]])
        limits = min(every.min(), replicates.min()), max(every.max(), replicates.max())
        draw_replicates(
            right, replicates, estimate, ends, limits=limits if np.ptp(limits) else None
        )
        right.plot(
            replicates[-1], 0, "^", color=ORANGE, ms=10, clip_on=False, label="Latest", zorder=5
        )
        right.set(title="All replicates so far", xlabel=f"{self.statistic} of a resample")
        _legend(right)

    def describe(self, result: tuple[Ints, Floats, Ends]) -> str:
        counts, replicates, ends = result
        return (
            f"The sample's {self.statistic.lower()} is "
            f"{STATISTICS[self.statistic](self.values):.3g}. Resample {self.draws:,} left out "
            f"{np.sum(counts == 0)} of {len(counts)} rows and gave {replicates[-1]:.3g}. "
            + (describe_intervals(ends, ".3g") or "A 95% interval needs at least 39 resamples.")
        )


class MovingEnds(Explorer):
    """One fixed set of replicates, read at the levels that any z₀ and a would choose."""

    title = "How z₀ and a move the ends"
    panels = 2

    z0 = Slider("Bias correction z₀", -0.5, 0.5, step=0.05, value=0.2)
    a = Slider("Acceleration a", -0.15, 0.15, step=0.01, value=0.0)

    def __init__(self, **settings: Any) -> None:
        resamples = task_rng(0, "resamples").choice(waiting_times(), (20_000, 20))
        self.replicates = np.sort(resamples.mean(axis=1))
        super().__init__(**settings)

    def compute(self) -> dict[str, Floats]:
        return {"percentile": intervals.tails(0.95), "bca": intervals.bca_levels(self.z0, self.a)}

    def ends(self, levels: dict[str, Floats]) -> Ends:
        return {name: tuple(np.quantile(self.replicates, at)) for name, at in levels.items()}

    def draw(self, levels: dict[str, Floats], left: Axes, right: Axes) -> None:
        ends = self.ends(levels)
        limits = self.replicates[0], self.replicates[-1]
        # z₀ says where the estimate stands among the replicates, so the estimate moves with it.
        estimate = np.quantile(self.replicates, ndtr(self.z0))
        draw_replicates(left, self.replicates, estimate, ends, limits=limits)
        left.set(title="The replicates stay put", xlabel="Replicate (minutes)")
        _legend(left)

        scores = np.linspace(-3.6, 3.6, 100)
        right.plot(np.quantile(self.replicates, ndtr(scores)), scores, color=GREY, linewidth=2)
        for method, at in levels.items():
            for end, score in zip(ends[method], np.clip(ndtri(at), -3.9, 3.9), strict=True):
                path = [limits[0], end, end], [score, score, -4]
                right.plot(*path, "-o", color=METHOD_COLOURS[method], markevery=[1], lw=1.3)
        ticks = np.array([0.1, 2.5, 16, 50, 84, 97.5, 99.9])
        right.set_yticks(ndtri(ticks / 100), [f"{tick:g}" for tick in ticks])
        right.set(title="BCa reads them at other levels", xlim=limits, ylim=(-4, 4))
        right.set(xlabel="Replicate (minutes)", ylabel="Level (%, tails stretched)")

    def describe(self, levels: dict[str, Floats]) -> str:
        low, high = levels["bca"]
        return (
            f"In place of 2.5% and 97.5%, BCa reads the replicates at {low:.2%} and {high:.2%}. "
            + describe_intervals(self.ends(levels), ".1f")
        )


class _Distribution(NamedTuple):
    """A population with a mean of 10 and a standard deviation of ``spread``."""

    sample: Callable[[np.random.Generator, int], Floats]
    spread: float


class HundredIntervals(Explorer):
    """Both intervals from each of many samples of a known population. The last 100 are drawn."""

    title = "A hundred intervals against the truth"
    panels = 2
    size = (8.4, 4.4)

    statistic = Choice("Statistic", list(STATISTICS), value="Standard deviation")
    population = Choice(
        "Population",
        {
            "Skewed": _Distribution(lambda rng, n: rng.exponential(10, n), 10),
            "Normal": _Distribution(lambda rng, n: rng.normal(10, 3, n), 3),
        },
    )
    rows = Steps("Rows in a sample", [10, 20, 50, 200], value=20)
    samples = Steps("Samples", [100, 500, 2000])

    @property
    def truth(self) -> float:
        return 10 if self.statistic == "Mean" else self.population.spread

    def both(self, number: int) -> list[intervals.Interval]:
        rng = task_rng(0, "sample", number)
        n = self.rows
        measure = STATISTICS[self.statistic]
        x = self.population.sample(rng, n)
        replicates = measure(x[rng.integers(n, size=(999, n))])
        without = measure(np.tile(x, (n, 1))[~np.eye(n, dtype=bool)].reshape(n, n - 1))
        influence = without.mean() - without
        return [intervals.percentile(replicates), intervals.bca(replicates, measure(x), influence)]

    def compute(self) -> Iterator[Partial]:
        found = []
        for done in range(1, self.samples + 1):
            found.append(self.both(done))
            if done % 25 == 0:
                yield Partial(np.array(found), done, self.samples)

    def misses(self, ends: Floats) -> tuple[Any, Any]:
        """Which intervals lie wholly below the truth, and which wholly above."""
        return ends[:, 1] < self.truth, ends[:, 0] > self.truth

    def draw(self, found: Floats, *panels: Axes) -> None:
        reach = (3.8 if self.statistic == "Mean" else 4.4) * self.population.spread / self.rows**0.5
        for i, (ax, name) in enumerate(zip(panels, METHOD_NAMES.values(), strict=True)):
            missed = np.logical_or(*self.misses(found[:, i]))
            ends = found[-100:, i]
            last = missed[-100:]
            numbers = np.arange(len(found) - len(ends), len(found)) + 1
            ax.hlines(numbers[~last], *ends[~last].T, color=SILVER, linewidth=1.2)
            ax.hlines(numbers[last], *ends[last].T, color=INK, linewidth=1.6, label="Miss")
            span = numbers[0] - 1, numbers[0] + 101
            ax.vlines(self.truth, *span, color=GREEN, linestyle="--", label="Truth")
            ax.set(xlim=(max(0, self.truth - reach), self.truth + 1.3 * reach))
            ax.set(ylim=(numbers[0] + 101, numbers[0] - 11), xlabel=self.statistic, ylabel="Sample")
            ax.set_title(f"{name}: {1 - missed.mean():.0%} of {len(found):,} cover")
            _legend(ax)

    def describe(self, found: Floats) -> str:
        sentences = []
        for i, name in enumerate(METHOD_NAMES.values()):
            low, high = (missed.sum() for missed in self.misses(found[:, i]))
            sentences.append(
                f"{name}: {len(found) - low - high:,} of {len(found):,} cover the truth; "
                f"{low} fell too low and {high} too high."
            )
        return " ".join(sentences)
