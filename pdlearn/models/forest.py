"""What our forests and scikit-learn's share: trees in our form, which take the fast walks."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from ..base.arrays import Floats, Ints
from ..forest import walk
from ..forest.at_rows import average_at
from ..forest.dependence import Dependence
from ..forest.one_pass import Axis
from ..forest.trees import Trees
from .model import Model, not_its_rows


@dataclass(frozen=True, eq=False, kw_only=True)
class Forest(Model):
    """Its table holds every feature that the trees were grown on."""

    trees: Trees
    in_order: bool = True  # whether the rows stand as they did at the fit, which bags rely on

    @property
    def n_trees(self) -> int:
        return self.trees.n_trees

    def average(self, axes: Sequence[Axis], rows: Ints | None = None) -> Floats:
        return self._dependence.average(axes, rows)

    def tree_curves(self, axis: Axis) -> Iterator[Floats]:
        return self._dependence.tree_curves(axis)

    def row_curves(self, axis: Axis) -> Floats:
        return self._dependence.row_curves(axis)

    def average_at(self, features: Sequence[int], donors: Ints) -> Floats:
        return average_at(self._dependence, features, donors)

    def predict_borrowing(self, rows: Ints, features: Sequence[int], donors: Ints) -> Floats:
        columns = self.table.columns.take(rows, axis=1)
        for feature in features:
            columns[feature] = self.table.columns[feature, donors]
        return walk.predict(self.trees, columns, self.n_jobs)

    @cached_property
    def _dependence(self) -> Dependence:
        weights = self.design.weights
        return Dependence(self.trees, self.table.columns, weights, self.n_jobs, len(self.features))

    def _require_bags(self, bootstrap: bool) -> None:
        """Refuse a forest whose out-of-bag rows are unknown, or were not truly held out."""
        if not bootstrap:
            raise ValueError(
                "The forest was fitted with bootstrap=False, so no row is ever out of bag. "
                "Fit it with bootstrap=True."
            )
        if not self.in_order:
            raise not_its_rows("out-of-bag methods need them in the same order, too")
        if self.design.groups is not None and self.fitted_with.groups is None:
            raise ValueError(
                "This forest drew single rows, so a tree has seen the groups of its out-of-bag "
                "rows, and noise would look important. Use a forest that draws whole groups: "
                "pdl.ForestRegressor().fit(X, y, groups=...), or ForestClassifier."
            )
