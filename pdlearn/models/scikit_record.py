"""What a scikit-learn forest's trees show of the rows, weights and settings of their fit."""

import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.base import clone
from sklearn.utils.class_weight import compute_class_weight, compute_sample_weight

from ..base.arrays import Floats, Ints
from .model import not_its_rows

_TREES_READ = 10  # together they draw all but 1 row in 20,000


@dataclass(frozen=True, eq=False)
class ScikitRecord:
    """A forest beside rows that fill its leaves, with the leaf that each row reaches."""

    forest: Any
    X: NDArray[np.float32]
    y: NDArray[Any]
    samples: list[Ints]  # by tree: the rows that it drew
    reached: list[Ints]  # for the first trees: each row's leaf

    @classmethod
    def of(cls, forest: Any, columns: Floats, y: NDArray[Any]) -> "ScikitRecord | None":
        """None if these rows, in this order, are not the forest's own."""
        X = np.ascontiguousarray(columns.T, np.float32)
        try:
            samples = forest.estimators_samples_
        except (AttributeError, TypeError):  # bootstrap was turned on after the fit
            return None
        drew_beyond = max(rows.max() for rows in samples) >= len(y)
        if drew_beyond or (forest.max_samples is None and len(samples[0]) != len(y)):
            raise not_its_rows(f"its trees did not draw their rows from {len(y):,}")
        trees = [estimator.tree_ for estimator in forest.estimators_[:_TREES_READ]]
        reached = [tree.apply(X) for tree in trees]
        for tree, leaf_of, rows in zip(trees, reached, samples, strict=False):
            leaves = tree.children_left < 0
            found = np.bincount(leaf_of[np.unique(rows)], minlength=tree.node_count)[leaves]
            surplus = found - tree.n_node_samples[leaves]
            # Without the bootstrap, a tree is shown every row, but omits those of weight 0.
            if (surplus < 0).any() or (forest.bootstrap and surplus.any()):
                return None
        return cls(forest, X, y, samples, reached)

    def has_weights(self, sample_weight: Floats | None) -> bool:
        """Whether the trees drew, or else weighed, the rows as these weights would have them."""
        if self.forest.bootstrap:
            return np.array_equal(self._first_bag_with(sample_weight), self.samples[0])
        for t, leaf_of in enumerate(self.reached):
            tree = self.forest.estimators_[t].tree_
            leaves = tree.children_left < 0
            totals = np.bincount(leaf_of, self._tree_weights(t, sample_weight), tree.node_count)
            theirs = tree.weighted_n_node_samples[leaves]
            if not np.allclose(totals[leaves] / totals.sum(), theirs / theirs.sum(), atol=1e-12):
                return False
        return True

    def has_target(self, target: Floats, sample_weight: Floats | None, column: int) -> bool:
        """Whether the leaves hold their rows' means."""
        if self.forest.criterion == "absolute_error" or self.forest.monotonic_cst is not None:
            return self._repeats_first_tree(sample_weight)  # their leaves hold other values
        for t, leaf_of in enumerate(self.reached):
            tree = self.forest.estimators_[t].tree_
            leaves = tree.children_left < 0
            weights = self._tree_weights(t, sample_weight)
            totals = np.bincount(leaf_of, weights * target, tree.node_count)[leaves]
            means = totals / np.bincount(leaf_of, weights, tree.node_count)[leaves]
            if not np.allclose(means, tree.value[leaves, 0, column], 1e-9, 1e-6 * target.std()):
                return False
        return True

    def has_settings(self) -> bool:
        """Whether the forest, as it is now set, would grow as many trees of the same kind."""
        forest = self.forest
        settings = forest.get_params()
        for name, value in forest.estimators_[0].get_params().items():
            is_passed_down = name in forest.estimator_params and name != "random_state"
            if is_passed_down and not np.array_equal(value, settings[name]):
                return False
        return len(forest.estimators_) == forest.n_estimators

    def _first_bag_with(self, sample_weight: Floats | None) -> Ints:
        """The rows that the first tree's seed draws, given these weights and today's settings."""
        stump = clone(self.forest).set_params(
            n_estimators=1, max_depth=1, max_features=1, oob_score=False, n_jobs=1, verbose=0
        )
        with warnings.catch_warnings(action="ignore"):  # the user saw them at the fit
            stump.fit(self.X, self.y, sample_weight=sample_weight)
        stump.estimators_[0].set_params(random_state=self.forest.estimators_[0].random_state)
        return stump.estimators_samples_[0]

    def _repeats_first_tree(self, sample_weight: Floats | None) -> bool:
        tree = self.forest.estimators_[0]
        again = clone(tree).fit(self.X, self.y, sample_weight=self._tree_weights(0, sample_weight))
        return np.allclose(again.tree_.predict(self.X), tree.tree_.predict(self.X), atol=0)

    def _tree_weights(self, t: int, sample_weight: Floats | None) -> Floats:
        """What each row counted for in tree ``t``."""
        if not self.forest.bootstrap:
            return self._with_class_weights(sample_weight)
        draws = np.bincount(self.samples[t], minlength=len(self.y)).astype(np.float64)
        if self.forest.class_weight == "balanced_subsample":
            return draws * compute_sample_weight("balanced", self.y, indices=self.samples[t])
        return draws

    def _with_class_weights(self, sample_weight: Floats | None) -> Floats:
        weights = np.ones(len(self.y)) if sample_weight is None else sample_weight
        rule = self.forest.class_weight
        if rule is None:
            return weights
        if not isinstance(rule, str):
            return weights * compute_sample_weight(rule, self.y)
        classes, own = np.unique(self.y, return_inverse=True)
        each = compute_class_weight("balanced", classes=classes, y=self.y, sample_weight=weights)
        return weights * each[own]
