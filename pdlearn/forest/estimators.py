"""The forests that users fit: scikit-learn estimators on the one grower."""

from math import isqrt, log2
from numbers import Integral
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.metrics import accuracy_score
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from ..base.arrays import Floats, Ints
from ..base.design import Design, read_design
from ..base.outcome import as_classes, as_numbers, checked_outcome, class_of_interest, outcome_name
from ..base.table import Data, encode, encode_as
from ..base.wording import check_choice, check_count
from ..seeds import RandomState, root_seed
from . import walk
from .fitting import ANY_DEPTH, Plan, grow_forest
from .grower import Settings
from .sorting import sort_columns

MaxFeatures = int | float | str | None


def n_candidates(max_features: MaxFeatures, p: int) -> int:
    """The number of features tried at each split, which the papers call ``mtry``."""
    rules = {None: p, "sqrt": isqrt(p), "log2": int(log2(p))}
    if isinstance(max_features, float) and 0 < max_features <= 1:
        return max(1, int(max_features * p))
    if isinstance(max_features, Integral) and 1 <= int(max_features) <= p:
        return int(max_features)
    if max_features is None or max_features in ("sqrt", "log2"):
        return max(1, rules[max_features])
    raise ValueError(
        f"max_features must be None, 'sqrt', 'log2', a share in (0, 1] or a whole number from 1 "
        f"to the {p} feature(s) of X; got {max_features!r}."
    )


class BaseForest(BaseEstimator):
    """What the regressor and the classifier share."""

    def __init__(
        self,
        n_estimators: int = 300,
        *,
        max_features: MaxFeatures = None,
        node_size: int = 5,
        max_depth: int | None = None,
        bootstrap: bool = True,
        n_jobs: int | None = -1,
        random_state: RandomState = None,
    ) -> None:
        self.n_estimators = n_estimators
        self.max_features = max_features
        self.node_size = node_size
        self.max_depth = max_depth
        self.bootstrap = bootstrap
        self.n_jobs = n_jobs
        self.random_state = random_state

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "trees_")

    def fit(
        self,
        X: Data,
        y: ArrayLike,
        sample_weight: ArrayLike | None = None,
        groups: ArrayLike | None = None,
    ) -> Self:
        """Grow the trees, and score each row with the trees that did not draw it.

        The forest remembers the weights and groups, and every method honours them.

        Parameters
        ----------
        X, y : the data
        sample_weight : a number for each row, optional
            Sampling weights: how much of the population each row stands for. Trees draw rows in
            proportion to them. Their scale does not matter.
        groups : a label for each row, optional
            The school, clinic or person that each row belongs to. Trees draw whole groups, so a
            row is out of bag only if all of its group is.
        """
        table = encode(X)
        plan = self._plan(len(table.columns))
        seed = root_seed(self.random_state)
        design = read_design(X, table.n_rows, sample_weight, groups)
        target, learned = self._target(y, X, table.n_rows, design)
        data = sort_columns(table.columns, table.schema.n_levels)
        grown = grow_forest(data, target, plan, seed, design=design, oob=True, n_jobs=self.n_jobs)

        # Only now is anything stored, so that a failed fit leaves an earlier one whole.
        self.__dict__.pop("feature_names_in_", None)
        self.outcome_name_ = outcome_name(y)
        self.__dict__.update(learned)
        if table.schema.named and all(isinstance(name, str) for name in table.schema.names):
            self.feature_names_in_ = np.array(table.schema.names, dtype=object)
        self.n_features_in_ = len(table.columns)
        self.schema_ = table.schema
        self.design_ = design
        self.plan_ = plan
        self.trees_ = grown.trees
        self.bags_ = grown.bags
        self.row_keys_ = table.row_keys()
        self.target_ = target

        scored = ~np.isnan(grown.oob_prediction)
        squared_errors = (target - grown.oob_prediction)[scored] ** 2
        weights = design.row_weights(table.n_rows)[scored]
        self.oob_prediction_ = grown.oob_prediction
        self.oob_error_ = np.nan
        if weights.any():
            self.oob_error_ = float(np.average(squared_errors, weights=weights))
        self.n_never_oob_ = table.n_rows - len(squared_errors)
        return self

    @property
    def n_leaves_(self) -> Ints:
        """The number of leaves in each tree."""
        check_is_fitted(self)
        return (np.diff(self.trees_.node_starts) + 1) // 2

    def in_bag_counts(self) -> Ints:
        """How often each tree drew each row: an array with one row per tree."""
        check_is_fitted(self)
        return self.bags_.draw(0, self.trees_.n_trees).of_rows.astype(np.int64)

    def predict_trees(self, X: Data) -> Floats:
        """Each tree's own predictions: an array with one row per tree."""
        columns = self._encode(X)
        trees = self.trees_
        return np.array([walk.predict(trees.part(t, t + 1), columns) for t in range(trees.n_trees)])

    def _encode(self, X: Data) -> Floats:
        check_is_fitted(self)
        return encode_as(X, self.schema_, type(self).__name__).columns

    def _mean(self, X: Data) -> Floats:
        columns = self._encode(X)
        return walk.predict(self.trees_, columns, self.n_jobs)

    def _plan(self, p: int) -> Plan:
        check_choice("bootstrap", self.bootstrap, (True, False))
        settings = Settings(
            n_candidates(self.max_features, p),
            check_count("node_size", self.node_size),
            ANY_DEPTH if self.max_depth is None else check_count("max_depth", self.max_depth),
            bool(self.bootstrap),
        )
        n_trees = check_count("n_estimators", self.n_estimators)
        return Plan(n_trees, settings, bool(getattr(self, "vote", False)))

    def _target(
        self, y: ArrayLike, X: Data, n_rows: int, design: Design
    ) -> tuple[Floats, dict[str, Any]]:
        """The numbers that the trees are grown on, and any attributes learned from ``y``."""
        return as_numbers(checked_outcome(y, X, n_rows)), {}


class ForestRegressor(RegressorMixin, BaseForest):
    """An exact random forest for a numeric outcome, grown by the rules of R's randomForest.

    Text and categorical columns are split as categories, and features may have missing values.

    Parameters
    ----------
    n_estimators : int
        The number of trees.
    max_features : int, float, "sqrt", "log2" or None
        How many features are drawn at each split (``mtry``): a number, a share, or a rule.
        None tries them all, as Cafri and Bailey (2016) advise for effect sizes.
    node_size : int
        A node with this many draws or fewer, duplicates counted, is not split.
    max_depth : int or None
        The most splits from the root to a leaf.
    bootstrap : bool
        Whether a tree sees n draws with replacement, or every row once.
    n_jobs : int or None
        Threads; -1 is every usable core. The forest is the same for any number.
    random_state : int, NumPy generator or None
        With the same seed, a larger forest begins with the trees of a smaller one.

    Attributes
    ----------
    oob_prediction_ : ndarray
        Each row's mean prediction by the trees that did not draw it; NaN if all of them did.
    oob_error_ : float
        The mean squared error of those predictions, weighted if the rows are.
    n_never_oob_ : int
        The rows that have no such prediction, and are left out of ``oob_error_``.
    """

    def predict(self, X: Data) -> Floats:
        """The mean of the trees' predictions."""
        return self._mean(X)


class ForestClassifier(ClassifierMixin, BaseForest):
    """An exact random forest for the probability of one class.

    It is a regression forest on a 0/1 outcome, for which squared error is the Gini criterion.
    The other parameters are those of `ForestRegressor`.

    Parameters
    ----------
    vote : bool
        By default a tree predicts its leaf's share of the class. With True it casts a vote, and
        the probability is the share of votes.
    positive_class : label or None
        The class of interest; by default the second of two. With more than two classes it must
        be named, and the rest become one class.

    Attributes
    ----------
    classes_ : ndarray
        The two labels, sorted; or ``["not A", "A"]`` where A was set against several others.
    positive_class_ : label
        The class of interest.
    oob_prediction_ : ndarray
        Each row's out-of-bag probability of that class.
    oob_error_ : float
        The Brier score of those probabilities.
    """

    classes_: NDArray[Any]
    labels_: NDArray[Any]
    positive_class_: Any
    positive_column_: int

    def __init__(
        self,
        n_estimators: int = 300,
        *,
        max_features: MaxFeatures = None,
        node_size: int = 5,
        max_depth: int | None = None,
        bootstrap: bool = True,
        vote: bool = False,
        positive_class: object = None,
        n_jobs: int | None = -1,
        random_state: RandomState = None,
    ) -> None:
        super().__init__(
            n_estimators,
            max_features=max_features,
            node_size=node_size,
            max_depth=max_depth,
            bootstrap=bootstrap,
            n_jobs=n_jobs,
            random_state=random_state,
        )
        self.vote = vote
        self.positive_class = positive_class

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        return tags

    def predict_proba(self, X: Data) -> Floats:
        """The probability of each of ``classes_``."""
        risk = self._mean(X)
        return np.column_stack([1 - risk, risk] if self.positive_column_ else [risk, 1 - risk])

    def predict(self, X: Data) -> NDArray[Any]:
        """The likelier class; the first, where they are even."""
        likelier = self.predict_proba(X).argmax(axis=1)
        return self.classes_[likelier]

    def score(self, X: Data, y: ArrayLike, sample_weight: ArrayLike | None = None) -> float:
        """The share of rows put on the right side of the class of interest."""
        predicted = self.predict(X) == self.classes_[self.positive_column_]
        actual = checked_outcome(y, X, len(predicted)) == self.positive_class_
        return accuracy_score(actual, predicted, sample_weight=sample_weight)

    def _target(
        self, y: ArrayLike, X: Data, n_rows: int, design: Design
    ) -> tuple[Floats, dict[str, Any]]:
        check_choice("vote", self.vote, (True, False))
        labels, codes = as_classes(checked_outcome(y, X, n_rows))
        chosen = class_of_interest(labels, self.positive_class)
        positive = labels.tolist()[chosen]
        two = len(labels) == 2
        return (codes == chosen).astype(np.float64), {
            "labels_": labels,
            "classes_": labels if two else np.array([f"not {positive}", f"{positive}"]),
            "positive_class_": positive,
            "positive_column_": chosen if two else 1,
        }
