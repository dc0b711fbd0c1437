"""Explorers for the lesson on per-tree importance."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from ..base.arrays import Floats
from ..core.importance.per_tree import Importance, oob_importance
from ..datasets import load_mtcars
from ..forest.estimators import ForestRegressor
from ..plots.ranges import plot_ranges
from ..plots.style import BLUE, GREY, INK, RED, plain
from ..seeds import task_rng
from ._data import grow, own_or
from .base import Choice, Explorer, Slider, Steps, action


class _OnData(Explorer):
    """The cars, or a user's own ``X`` and numeric ``y``, with a third of the features per split."""

    def __init__(
        self, X: pd.DataFrame | None = None, y: pd.Series | None = None, **settings: Any
    ) -> None:
        X, y = own_or(X, y, load_mtcars)
        self.X, self.y = pd.DataFrame(X), pd.Series(y)
        self.seed = 0
        super().__init__(**settings)

    def forest(self, n_trees: int) -> ForestRegressor:
        tried = max(1, self.X.shape[1] // 3)
        return grow(self.X, self.y, n_trees, seed=self.seed, max_features=tried)

    def importance(self, n_trees: int) -> Importance:
        return oob_importance(self.forest(n_trees), self.X, self.y, random_state=self.seed)

    def first_feature(self) -> Any:
        return "wt" if "wt" in self.X else self.X.columns[0]


class Shuffled(NamedTuple):
    """A tree's out-of-bag rows, and its predictions for them."""

    actual: Floats
    before: Floats
    after: Floats

    @property
    def errors(self) -> Floats:
        return np.mean((self.actual - np.array([self.before, self.after])) ** 2, axis=1)


class OneTree(_OnData):
    """One tree's out-of-bag predictions, before and after a feature is shuffled."""

    title = "Shuffle one feature for one tree"
    panels = "AAB"

    tree = Slider("Tree", 1, 20, value=1)
    feature = Choice("Feature", lambda self: list(self.X.columns), value=_OnData.first_feature)

    shuffles = 0

    @action("Shuffle again")
    def shuffle(self) -> None:
        self.shuffles += 1

    def compute(self) -> Shuffled:
        forest = self.forest(self.tree)  # the last of its trees is the one on show
        rows = np.flatnonzero(forest.in_bag_counts()[-1] == 0)
        rows = rows[np.argsort(self.y.to_numpy()[rows], kind="stable")]
        held_out = self.X.iloc[rows]
        shuffled = held_out.copy()
        order = task_rng(self.shuffles, "shuffle").permutation(len(rows))
        shuffled[self.feature] = held_out[self.feature].array[order]
        before, after = (forest.predict_trees(table)[-1] for table in (held_out, shuffled))
        return Shuffled(self.y.to_numpy()[rows], before, after)

    def draw(self, result: Shuffled, left: Axes, right: Axes) -> None:
        place = np.arange(1, len(result.actual) + 1)
        left.vlines(place - 0.12, result.actual, result.before, color=BLUE, linewidth=1)
        left.vlines(place + 0.12, result.actual, result.after, color=RED, linewidth=1)
        left.plot(place, result.actual, "_", color=INK, ms=16, mew=2, label="Actual")
        left.plot(place - 0.12, result.before, "o", color=BLUE, label="Predicted")
        left.plot(place + 0.12, result.after, "D", color=RED, ms=5, label="After shuffling")
        low, high = self.y.min(), self.y.max()
        left.set(
            title=f"The {len(place)} rows that tree {self.tree} never saw",
            xlabel="Out-of-bag row, from the lowest outcome",
            ylabel=plain(self.y.name or "Outcome"),
            ylim=(low - 0.05 * (high - low), high + 0.2 * (high - low)),
        )
        left.locator_params(axis="x", integer=True)
        left.legend(loc="upper center", ncols=3, frameon=False, columnspacing=1)
        bars = right.bar([0, 1], result.errors, color=[BLUE, RED], width=0.6)
        right.bar_label(bars, fmt="%.2f")
        right.set_xticks([0, 1], ["Intact", "Shuffled"])
        top = 1.15 * max(2 * self.y.var(), result.errors.max())
        right.set(title="The tree's error", ylabel="Mean squared error", ylim=(0, top))

    def describe(self, result: Shuffled) -> str:
        before, after = result.errors
        return (
            f"Shuffling {self.feature} changes {np.sum(result.before != result.after)} of "
            f"{len(result.actual)} predictions. The error goes from {before:z.2f} to {after:z.2f}, "
            f"so its importance in tree {self.tree} is {after - before:z.2f}."
        )


class TreeValues(_OnData):
    """A feature's value in every tree, beside the means of resamples of those values."""

    title = "From per-tree values to an interval"
    panels = 2

    feature = Choice("Feature", lambda self: list(self.X.columns), value=_OnData.first_feature)
    trees = Steps("Trees", [25, 100, 400, 1600], value=100)

    def compute(self) -> tuple[Floats, Floats, Floats]:
        values = self.importance(self.trees).per_tree[self.feature].dropna().to_numpy()
        means = task_rng(0, "trees again").choice(values, (1000, len(values))).mean(axis=1)
        return values, means, np.percentile(means, [2.5, 97.5])

    def draw(self, result: tuple[Floats, Floats, Floats], left: Axes, right: Axes) -> None:
        values, means, ends = result
        left.stairs(*np.histogram(values, 30), fill=True, color=GREY)
        left.set(title="One value for each tree", xlabel="Importance in one tree", ylabel="Trees")
        reach = 0.8 * values.std() or 1  # four standard errors at 25 trees
        counts, edges = np.histogram(means, 25)
        right.stairs(counts, edges, fill=True, color=BLUE, alpha=0.6)
        right.plot(ends, [1.1 * counts.max()] * 2, color=RED, lw=4, label="Middle 95%")
        for ax in (left, right):
            ax.axvline(values.mean(), ymax=0.85, color=INK, linestyle="--", label="Mean")
        right.set(
            title="Means of 1,000 resamples of trees",
            xlabel="Mean importance",
            ylabel="Resamples",
            xlim=(values.mean() - reach, values.mean() + reach),
            ylim=(0, 1.4 * counts.max()),
        )
        right.legend(loc="upper center", ncols=2, frameon=False)

    def describe(self, result: tuple[Floats, Floats, Floats]) -> str:
        values, _, (lower, upper) = result
        return (
            f"{self.feature}: the mean of {len(values):,} trees is {values.mean():z.2f}, with an "
            f"interval of {lower:z.2f} to {upper:z.2f} (width {upper - lower:.2f}). "
            f"{np.mean(values == 0):.0%} of the trees give exactly 0."
        )


class Ranking(_OnData):
    """Every feature with its per-tree interval."""

    title = "Is the ranking settled?"
    size = (8.4, 4.0)

    trees = Steps("Trees", [30, 100, 300, 1000, 3000], value=100)

    @action("Grow another forest")
    def regrow(self) -> None:
        self.seed += 1

    def compute(self) -> pd.DataFrame:
        importance = self.importance(self.trees)
        table = importance.to_frame().join(importance.per_tree_interval(random_state=0))
        return table.sort_values("importance", ascending=False, kind="stable")

    def draw(self, table: pd.DataFrame, ax: Axes) -> None:
        ranges = {"95% per-tree interval": table}
        plot_ranges(table["importance"], ranges, "Rise in out-of-bag mean squared error", ax)
        ax.legend(loc="lower right", frameon=False)

    def describe(self, table: pd.DataFrame) -> str:
        rivals = table.index[1:][table["upper"].iloc[1:] >= table["lower"].iloc[0]]
        return (
            f"Forest {self.seed + 1}, with {self.trees:,} trees, puts {table.index[0]} first. "
            f"Its interval overlaps: {', '.join(map(str, rivals)) or 'no other'}."
        )
