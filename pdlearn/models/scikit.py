"""The adapter for scikit-learn's random forests and extra trees."""

from contextlib import AbstractContextManager
from copy import copy
from dataclasses import dataclass, replace
from numbers import Integral
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.base import clone

from ..base.arrays import Floats, Ints
from ..base.table import Schema, default_names, encode_as
from ..forest import walk
from ..forest.bagged import Bagged
from ..forest.fitting import ANY_DEPTH
from ..forest.grower import Settings
from ..forest.trees import Trees, join
from .forest import Forest
from .model import Identity, Model, not_its_rows, positions
from .other import OtherModel
from .scikit_record import ScikitRecord
from .scikit_trees import ScikitBags, read_trees

_FORESTS = {
    "RandomForestRegressor",
    "RandomForestClassifier",
    "ExtraTreesRegressor",
    "ExtraTreesClassifier",
}
_TREES_TRIED = 3  # all are stored alike, and asking them all would take longer than a curve
_ROWS_TRIED = 100  # of the table, and as many again with their values mixed
_MOST_WEIGHT_UNSCORED = 0.05  # beyond this, importance would describe another population


def is_scikit_forest(estimator: object) -> bool:
    """Subclasses are left to brute force: they may predict in a way of their own."""
    kind = type(estimator)
    if kind.__name__ not in _FORESTS or not kind.__module__.startswith("sklearn."):
        return False
    # scikit-learn 1.10 can split on categories, but does not publish which levels go which way.
    return not np.any(getattr(estimator, "is_categorical_", None))


@dataclass(frozen=True, eq=False, kw_only=True)
class ScikitForest(Forest):
    """Its trees are read into our form. For refits, it is a model like any other."""

    plain: OtherModel
    scales_draws: bool = False  # whether max_samples was a count, now kept as a share of the rows

    @classmethod
    def read(cls, plain: OtherModel) -> Model:
        """The forest, if our walk of its trees gives its own predictions. If not, ``plain``."""
        forest = plain.estimator
        p = forest.n_features_in_
        schema = Schema(default_names(p), (None,) * p, named=False)  # X is in order already
        table = encode_as(plain.X, schema, type(forest).__name__)
        trees = read_trees(forest, plain.class_column)
        if not _is_read_rightly(plain, trees, table.columns):
            return plain
        chosen = [plain.table.schema.names[j] for j in plain.features]
        return cls(
            X=plain.X,
            table=table,
            features=positions(chosen, table),
            predicts=plain.predicts,
            n_jobs=plain.n_jobs,
            trees=trees,
            plain=plain,
        )

    @property
    def settings(self) -> Settings:
        forest = self.plain.estimator
        tree = forest.estimators_[0]
        node_size = max(5, 2 * int(tree.tree_.n_node_samples.min()))
        depth = forest.max_depth or ANY_DEPTH
        return Settings(int(tree.max_features_), node_size, depth, bool(forest.bootstrap))

    def bagged(self, target: Floats) -> Bagged:
        forest = self.plain.estimator
        self._require_bags(forest.bootstrap)
        bags = ScikitBags(forest.estimators_samples_, len(target))
        if self.design.weights is None:
            return Bagged(self.trees, bags, self.table.columns, target)
        weights = bags.out_of_bag_weights(self.design.weights)
        if (unscored := np.mean(self.design.weights * (weights == 0))) > _MOST_WEIGHT_UNSCORED:
            raise ValueError(
                f"Rows with {unscored:.0%} of the weight are in the bag of every tree, so they "
                "cannot be scored. Use pdl.ForestRegressor().fit(X, y, sample_weight=...), or "
                "ForestClassifier, whose trees leave out heavy rows too."
            )
        return Bagged(self.trees, bags, self.table.columns, target, weights)

    def checked(self, y: NDArray[Any], target: Floats, sample_weight: Floats | None) -> Self:
        """The trees keep a record of their rows, which is quicker and surer than a refit."""
        plain = replace(self.plain, design=self.design)
        record = ScikitRecord.of(plain.estimator, self.table.columns, y)
        if record is None:  # they may still be its rows, in another order
            plain = plain.checked(y, target, sample_weight)
            return replace(self, plain=plain, fitted_with=plain.fitted_with, in_order=False)
        weights = _weights_of_fit(record, sample_weight)
        if not record.has_target(target, weights, plain.class_column):
            raise not_its_rows("its leaves hold the means of another y")
        if not record.has_settings():
            raise ValueError(
                "The forest's parameters have changed since it was fitted, so a refit would be "
                "another model. Fit it again."
            )
        is_stated = weights is sample_weight
        plain = plain.as_fitted_with(weights if is_stated else None, None)
        return replace(self, plain=plain, fitted_with=plain.fitted_with)

    def blank(self, n_trees: int | None = None) -> Self:
        forest = clone(self.plain.estimator)
        scales_draws = n_trees is not None and isinstance(forest.max_samples, Integral)
        if n_trees is not None:
            forest.set_params(n_estimators=n_trees, oob_score=False, verbose=0)
        if scales_draws:  # a count suits only the full table
            forest.set_params(max_samples=forest.max_samples / self.table.n_rows)
        plain = replace(self.plain, estimator=forest)
        return replace(self, trees=join([]), plain=plain, scales_draws=scales_draws)

    def refit(self, rows: Ints, y: NDArray[Any], seed: int) -> Self:
        plain = self.plain
        if self.scales_draws:  # scikit-learn would take a share to be one of the total weight
            draws = max(1, int(plain.estimator.max_samples * len(rows)))
            plain = replace(plain, estimator=clone(plain.estimator).set_params(max_samples=draws))
        plain = plain.refit(rows, y, seed)
        return replace(self, plain=plain, trees=read_trees(plain.estimator, plain.class_column))

    def refit_bagged(self, rows: Ints, y: NDArray[Any], seed: int) -> Bagged:
        distinct, pool = np.unique(rows, return_inverse=True)
        again = self.refit(rows, y, seed)
        samples = [pool[drawn] for drawn in again.plain.estimator.estimators_samples_]
        bags = ScikitBags(samples, len(distinct))
        weights = self.design.take(distinct).weights
        if weights is not None:
            weights = bags.out_of_bag_weights(weights)
        target = self.predicts.target(y[distinct])
        return Bagged(again.trees, bags, self.table.take(distinct).columns, target, weights)

    def identity(self) -> Identity:
        return self.plain.identity()

    def refitting(self) -> AbstractContextManager[None]:
        return self.plain.refitting()

    def lacks_a_value(self, rows: Ints) -> bool:
        return self.plain.lacks_a_value(rows)


def _is_read_rightly(plain: OtherModel, trees: Trees, columns: Floats) -> bool:
    """Whether the first trees, as read, predict what a forest of only those trees does."""
    few = copy(plain.estimator)
    few.estimators_ = few.estimators_[:_TREES_TRIED]
    few.n_estimators = len(few.estimators_)
    few.n_jobs = 1
    vars(few).pop("feature_names_in_", None)  # so that it takes an array, which is far quicker
    rng = np.random.default_rng(0)
    rows = columns.take(rng.integers(columns.shape[1], size=_ROWS_TRIED), axis=1)
    tried = np.hstack([rows, rng.permuted(rows, axis=1)])
    theirs = replace(plain, estimator=few, takes_frame=False).predict(pd.DataFrame(tried.T))
    ours = walk.predict(trees.part(0, few.n_estimators), tried)
    return bool(np.abs(ours - theirs).max() <= 1e-9 * np.abs(theirs).max())


def _weights_of_fit(record: ScikitRecord, stated: Floats | None) -> Floats | None:
    """The stated weights, or else none, or equal ones, which scikit-learn draws by another way."""
    for weights in (stated, None, np.ones(len(record.y))):
        if record.has_weights(weights):
            return weights
    raise ValueError(
        "The forest's trees did not draw their rows as these weights and settings would. If it was "
        "fitted with weights, state the same ones as sample_weight=. If its parameters have "
        "changed since, fit it again."
    )
