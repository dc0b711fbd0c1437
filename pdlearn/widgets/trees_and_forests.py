"""Explorers for the lesson on trees and forests. All four use the abalone data."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection

from ..base.arrays import Floats, Ints
from ..base.wording import counted
from ..forest.diagram import plot_tree
from ..forest.estimators import ForestRegressor
from ..plots.dependence import draw_lines
from ..plots.style import BLUE, GREEN, GREY, INK, ORANGE, RED
from ._data import abalone_in_grams, grow, shuffled_abalone
from .base import Explorer, Slider, Steps, Toggle, action

_SHELL = "Shell weight (g)"
_MEAT = "Meat weight (g)"


def _shade(rings: Any) -> Any:
    """The colour of a prediction, from the palest at 3 rings to the darkest at 16."""
    return colormaps["GnBu"]((rings - 3) / 13)


def _mse(predicted: Any, y: Any) -> float:
    return float(np.mean((np.asarray(y) - predicted) ** 2))


class FirstSplit(Explorer):
    """One cut through 40 abalone, and the squared error that it leaves."""

    title = "Where would you cut?"
    panels = 2

    cut = Slider("Cut at shell weight (g)", 10, 90, value=75)
    reveal = Toggle("Show every cut", recompute=False)

    def __init__(self, **settings: Any) -> None:
        X, y = abalone_in_grams(40)
        self.x, self.y = X["shell"].to_numpy(), y.to_numpy()
        self.tried: dict[float, float] = {}
        super().__init__(**settings)

    def _means(self, cut: float) -> Floats:
        left = self.x <= cut
        return np.where(left, self.y[left].mean(), self.y[~left].mean())

    def _error(self, cut: float) -> float:
        return float(((self.y - self._means(cut)) ** 2).sum())

    def compute(self) -> Floats:
        self.tried[self.cut] = self._error(self.cut)
        return self._means(self.cut)

    def draw(self, means: Floats, left: Axes, right: Axes) -> None:
        for side, span, colour in [
            (self.x <= self.cut, (0, self.cut), BLUE),
            (self.x > self.cut, (self.cut, 120), ORANGE),
        ]:
            left.vlines(self.x[side], means[side], self.y[side], color=colour, alpha=0.45, lw=1)
            left.plot(self.x[side], self.y[side], "o", color=colour, markersize=4.5)
            left.hlines(means[side][0], *span, color=colour, linewidth=3)
        left.axvline(self.cut, color=INK, linestyle=":")
        left.set(title="Each side predicts its mean", xlabel=_SHELL, ylabel="Rings")
        left.set(xlim=(0, 120), ylim=(0, 20), yticks=range(0, 21, 5))

        total = self.y.var() * len(self.y)
        right.axhline(total, color=GREY, linestyle="--", label="With no cut")
        if self.reveal:
            edges = np.unique(self.x)
            errors = [self._error(edge) for edge in edges[:-1]]
            right.stairs(errors, edges, baseline=None, color=GREEN, lw=2, label="Every cut")
        right.plot(pd.Series(self.tried), ".", color=INK, label="Cuts you tried")
        right.plot(self.cut, self.tried[self.cut], "o", color=RED, markersize=9)
        right.set(title="The error that is left", xlabel="Cut (g)", ylabel="Sum of squared errors")
        right.set(xlim=(0, 120), ylim=(0.35 * total, 1.05 * total))
        right.legend(loc="lower center", ncols=2, columnspacing=1)

    def describe(self, means: Floats) -> str:
        light, heavy = means[self.x.argmin()], means[self.x.argmax()]
        return (
            f"A cut at {self.cut} g predicts {light:.1f} rings for lighter shells and {heavy:.1f} "
            f"for heavier ones. The squared errors sum to {self.tried[self.cut]:.0f}, against "
            f"{self.y.var() * len(self.y):.0f} with no cut."
        )


class GrowTree(Explorer):
    """One tree as a diagram and as a map, with its error on old and new rows."""

    title = "One tree, level by level"
    panels = "AA;BC"
    size = (8.4, 6.0)

    depth = Slider("Levels of splits", 1, 14, value=2)
    row = Slider("Follow abalone number", 1, 300, recompute=False)

    def __init__(self, **settings: Any) -> None:
        X, y = abalone_in_grams(2300)
        self.X, self.y = X[:300], y[:300]
        self.across = np.linspace(0, 185, 186)
        self.up = np.linspace(0, 240, 121)
        self.map = pd.DataFrame(
            {"shell": np.tile(self.across, len(self.up)), "meat": self.up.repeat(len(self.across))}
        )
        self.trees = [
            grow(self.X, self.y, 1, max_depth=d, node_size=1, bootstrap=False) for d in range(1, 15)
        ]
        self.old = [_mse(tree.predict(self.X), self.y) for tree in self.trees]
        self.new = [_mse(tree.predict(X[300:]), y[300:]) for tree in self.trees]
        super().__init__(**settings)

    def compute(self) -> ForestRegressor:
        return self.trees[self.depth - 1]

    def draw(self, tree: ForestRegressor, top: Axes, left: Axes, right: Axes) -> None:
        followed = self.X.iloc[[self.row - 1]]
        shown = 2 if self.depth <= 2 else 3
        plot_tree(tree, top, depth=shown, follow=followed, colour=_shade)

        rings = tree.predict(self.map).reshape(len(self.up), -1)
        style: dict[str, Any] = {"origin": "lower", "aspect": "auto", "interpolation": "nearest"}
        left.imshow(_shade(rings), extent=(0, 185, 0, 240), **style)
        left.plot(self.X["shell"], self.X["meat"], ".", color=INK, markersize=2.5)
        left.plot(*followed.iloc[0], "o", color=RED, markeredgecolor="white", markersize=9)
        left.set(title="Leaves as boxes (darker: more rings)", xlabel=_SHELL, ylabel=_MEAT)
        left.set(xlim=(0, 185), ylim=(0, 240))

        for errors, colour, label in [
            (self.new, ORANGE, "2,000 new rows"),
            (self.old, BLUE, "Its own 300 rows"),
        ]:
            right.plot(range(1, self.depth + 1), errors[: self.depth], "o-", c=colour, label=label)
        right.set(title="How wrong is it?", xlabel="Levels of splits", ylabel="Mean squared error")
        right.set(xlim=(0.5, 14.5), ylim=(-0.3, 13), xticks=range(2, 15, 2))
        right.legend(loc="upper left", frameon=False)

    def describe(self, tree: ForestRegressor) -> str:
        predicted = tree.predict(self.X.iloc[[self.row - 1]])[0]
        return (
            f"With {tree.n_leaves_[0]} leaves, the error is {self.old[self.depth - 1]:.1f} on the "
            f"tree's own rows and {self.new[self.depth - 1]:.1f} on new ones. Abalone {self.row} "
            f"(red) has {self.y.iloc[self.row - 1]} rings, and its leaf predicts {predicted:.1f}."
        )


class _Grove(NamedTuple):
    bags: Ints  # how often each tree drew each row
    curves: Floats  # each tree's predictions along the axis
    at_rows: Floats  # and for each row


class NineTrees(Explorer):
    """A forest small enough to see every tree, and every row in each tree's bag."""

    title = "A forest of nine trees"
    panels = "AAABB"
    size = (8.4, 4.6)

    trees = Slider("Trees", 1, 9, value=9)
    row = Slider("Follow abalone number", 1, 25, value=22, recompute=False)
    resample = Toggle("Resample the rows", value=True)

    def __init__(self, *, random_state: int = 0, **settings: Any) -> None:
        X, y = abalone_in_grams(25)
        order = X["shell"].argsort(kind="stable")
        self.x, self.y = X["shell"].to_numpy()[order], y.to_numpy()[order]
        self.axis = np.linspace(0, 80, 401)
        self.seed = random_state
        super().__init__(**settings)

    @action("Grow new trees")
    def regrow(self) -> None:
        self.seed += 1

    def compute(self) -> _Grove:
        forest = grow(self.x[:, None], self.y, self.trees, seed=self.seed, bootstrap=self.resample)
        predictions = (forest.predict_trees(x[:, None]) for x in (self.axis, self.x))
        return _Grove(forest.in_bag_counts(), *predictions)

    def draw(self, grove: _Grove, left: Axes, right: Axes) -> None:
        i = self.row - 1
        unseen = grove.bags[:, i] == 0
        self._draw_each(grove, unseen, left)
        draw_lines(right, self.axis, grove.curves, color=GREY, linewidth=0.7, alpha=0.5)
        right.plot(self.x, self.y, "o", color=INK, markersize=3.5)
        right.plot(self.axis, grove.curves.mean(axis=0), color=BLUE, lw=2.5, label="The forest")
        right.plot(self.x[i], self.y[i], "o", color=RED, ms=8, label=f"Abalone {self.row}")
        if unseen.any():
            label = "Out-of-bag prediction"
            oob = grove.at_rows[unseen, i].mean()
            right.plot(self.x[i], oob, "D", color=ORANGE, mec=INK, ms=8, label=label)
        right.set(title="Their average", xlabel=_SHELL, ylabel="Rings")
        right.set(xlim=(0, 80), ylim=(2, 20), yticks=range(5, 21, 5))
        right.legend(loc="upper left", frameon=False, fontsize=9, handletextpad=0.4)

    def _draw_each(self, grove: _Grove, unseen: Any, ax: Axes) -> None:
        """Nine small plots, drawn as tiles of one panel because that is far quicker."""
        places = np.arange(len(grove.bags))
        corners = np.column_stack([places % 3, 2 - places // 3])[:, None]

        def tiled(x: Any, y: Any) -> Floats:
            inside = np.stack(
                np.broadcast_arrays(np.divide(x, 80), np.subtract(y, 2) / 18), axis=-1
            )
            return corners + 0.95 * inside

        frames = tiled([0, 80, 80, 0], [2, 2, 20, 20])
        ax.add_collection(PolyCollection(list(frames), fc=np.where(unseen, "#FCEBC5", "#F2F2F2")))
        ax.add_collection(LineCollection(list(tiled(self.axis, grove.curves)), colors=BLUE))
        points = tiled(self.x, self.y)
        drawn = grove.bags > 0
        followed = np.broadcast_to(np.arange(len(self.x)) == self.row - 1, drawn.shape)
        ax.scatter(
            points[..., 0].ravel(),
            points[..., 1].ravel(),
            s=(np.where(drawn, 9 * grove.bags, 11) * np.where(followed, 2.5, 1)).ravel(),
            fc=np.where(drawn, np.where(followed, RED, INK), "white").ravel(),
            ec=np.where(followed, RED, np.where(drawn, "none", GREY)).ravel(),
            linewidths=np.where(followed, 1.6, 0.7).ravel().tolist(),
            zorder=3,
        )
        title = "● in the bag (larger: drawn more often)   ○ out of bag\n"
        ax.set_title(f"{title}Yellow trees never saw abalone {self.row}", fontsize=10.5)
        ax.set(xlim=(0, 3), ylim=(0, 3))
        ax.set_axis_off()

    def describe(self, grove: _Grove) -> str:
        i = self.row - 1
        unseen = grove.bags[:, i] == 0
        predicted = grove.at_rows[:, i]
        text = (
            f"On average a tree leaves out {(grove.bags == 0).mean():.0%} of the rows. Abalone "
            f"{self.row} has {self.y[i]} rings, and the forest predicts {predicted.mean():.1f}. "
        )
        if not unseen.any():
            return text + "Every tree drew it, so it has no out-of-bag prediction."
        return text + (
            f"It is out of bag for {unseen.sum()} of {counted(len(unseen), 'tree')}, which gives "
            f"an out-of-bag prediction of {predicted[unseen].mean():.1f}."
        )


class _Scores(NamedTuple):
    errors: pd.DataFrame  # one row for each number of trees
    roots: Ints  # the feature of each tree's first split


class ForestSettings(Explorer):
    """The three settings of a forest, judged on its own rows, out of bag, and on new rows."""

    title = "Three settings"
    panels = 2
    size = (8.4, 3.9)

    trees = Steps("Trees", [1, 2, 5, 10, 20, 50, 100, 200], value=100)
    mtry = Slider("Features tried (mtry)", 1, 8, value=8)
    node_size = Steps("Node size", [1, 5, 20, 50, 150, 500], value=5)

    def __init__(self, *, random_state: int = 0, **settings: Any) -> None:
        X, y = shuffled_abalone()
        self.X, self.y = X[:2000], y[:2000].to_numpy()
        self.seed = random_state
        super().__init__(**settings)

    def compute(self) -> _Scores:
        old, new = slice(1000), slice(1000, None)
        n_trees = self.trees
        settings = {"max_features": self.mtry, "node_size": self.node_size}
        forest = grow(self.X[old], self.y[old], n_trees, seed=self.seed, **settings)
        each = forest.predict_trees(self.X)
        unseen = forest.in_bag_counts() == 0
        running_mean = each.cumsum(axis=0) / np.arange(1, n_trees + 1)[:, None]
        squares = (running_mean - self.y) ** 2
        with np.errstate(invalid="ignore"):  # NaN until some tree leaves the row out
            oob = (each[:, old] * unseen).cumsum(axis=0) / unseen.cumsum(axis=0)
        errors = {
            "1,000 new rows": squares[:, new].mean(axis=1),
            "Out of bag": np.nanmean((oob - self.y[old]) ** 2, axis=1),
            "Its own 1,000 rows": squares[:, old].mean(axis=1),
        }
        roots = forest.trees_.nodes["feature"][forest.trees_.node_starts[:-1]]
        return _Scores(pd.DataFrame(errors, index=range(1, n_trees + 1)), roots)

    def draw(self, scores: _Scores, left: Axes, right: Axes) -> None:
        for (label, errors), colour in zip(
            scores.errors.items(), (ORANGE, GREEN, BLUE), strict=True
        ):
            at = np.log10(errors.index.to_numpy())
            left.plot(at, errors.to_numpy(), "o-", c=colour, lw=2, markevery=[-1], label=label)
        left.set_xticks(np.log10([1, 5, 20, 50, 200]), ["1", "5", "20", "50", "200"])
        left.set(title="Error as trees are added", xlabel="Trees", ylabel="Mean squared error")
        left.set(xlim=(-0.07, 2.4), ylim=(0, 13))
        left.legend(loc="upper right", frameon=False)

        shares = 100 * np.bincount(scores.roots, minlength=8) / len(scores.roots)
        right.barh(range(8), shares, color=GREY)
        right.set_yticks(range(8), self.X.columns)
        right.set(title="Which feature splits first?", xlabel="Share of trees (%)")
        right.set(xlim=(0, 100), ylim=(7.6, -0.6))

    def describe(self, scores: _Scores) -> str:
        new, oob, old = scores.errors.iloc[-1]
        return (
            f"The error is {old:.2f} on the forest's own rows, {oob:.2f} out of bag, "
            f"and {new:.2f} on new rows."
        )
