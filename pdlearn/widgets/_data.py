"""The data that several lessons explore, and the forest that an explorer grows on it."""

from collections.abc import Callable
from typing import Any

import pandas as pd
from numpy.typing import ArrayLike

from ..base.table import Data
from ..datasets import load_abalone
from ..forest.estimators import ForestRegressor


def grow(
    X: Data,
    y: ArrayLike,
    trees: int = 100,
    *,
    seed: int = 0,
    sample_weight: ArrayLike | None = None,
    groups: ArrayLike | None = None,
    **settings: Any,
) -> ForestRegressor:
    """A seeded forest, fitted on one thread."""
    forest = ForestRegressor(trees, n_jobs=1, random_state=seed, **settings)
    return forest.fit(X, y, sample_weight=sample_weight, groups=groups)


def own_or(X: Any, y: Any, example: Callable[[], Any]) -> tuple[Any, Any]:
    """The user's own ``X`` and ``y``, or the example's if neither is given."""
    if (X is None) != (y is None):
        raise ValueError("Give both X and y, or neither.")
    return example() if X is None else (X, y)


def shuffled_abalone() -> tuple[pd.DataFrame, pd.Series]:
    """The abalone in a fixed random order."""
    X, y = load_abalone()
    order = X.sample(frac=1, random_state=0).index
    return X.loc[order].reset_index(drop=True), y[order].reset_index(drop=True)


def abalone_in_grams(n_rows: int | None = None) -> tuple[pd.DataFrame, pd.Series]:
    """The weights of the ``shell`` and the ``meat``, and the rings, in a fixed random order.

    ``n_rows`` keeps only the first so many.
    """
    X, y = shuffled_abalone()
    grams = 200 * pd.DataFrame({"shell": X["shell_weight"], "meat": X["shucked_weight"]})
    return grams.round(1)[:n_rows], y[:n_rows]
