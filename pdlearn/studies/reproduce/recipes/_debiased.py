"""What the runs of `debiased_effects` share."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from ....base.inference import least_squares, t_interval
from ....forest.estimators import ForestRegressor
from ....methods.debiased.effects import debiased_effects

TREES = 100


def debiased(
    X: pd.DataFrame, y: pd.Series, seed: int, *, features: Sequence[str], n_trees: int = TREES
) -> dict[str, Any]:
    """The intervals. Any columns ``group`` and ``weight_of_row`` are the groups and weights."""
    design = {"groups": X.get("group"), "sample_weight": X.get("weight_of_row")}
    X = X.drop(columns=["group", "weight_of_row"], errors="ignore")
    forest = ForestRegressor(n_trees, n_jobs=1, random_state=seed).fit(X, y, **design)
    table = debiased_effects(forest, X, y, features, random_state=seed, progress=False).table
    kept = ("estimate", "lower", "upper", "std_error", "forest_estimate", "overlap", "trusted")
    return {name: table[name].to_numpy(np.float64) for name in kept}


def judged(
    X: pd.DataFrame, y: pd.Series, seed: int, *, truth: Mapping[str, float], n_trees: int = TREES
) -> dict[str, Any]:
    """The terms in ``truth``, with whether each misses it and has no caution."""
    features = list(dict.fromkeys(term.partition("[")[0] for term in truth))
    found = debiased(X, y, seed, features=features, n_trees=n_trees)
    true = np.array(list(truth.values()))
    misses = (true < found["lower"]) | (found["upper"] < true)
    return found | {"silent_miss": misses * found["trusted"]}


def beside_regression(
    X: pd.DataFrame, y: pd.Series, seed: int, *, features: Sequence[str]
) -> dict[str, Any]:
    """Also give the interval of a linear regression on every feature."""
    own = X[list(features)].to_numpy()
    others = X.drop(columns=list(features)).to_numpy()
    linear = t_interval(*least_squares(own, y.to_numpy(), others, errors="classical"))
    ends = {f"linear_{end}": values.to_numpy() for end, values in linear.items()}
    return debiased(X, y, seed, features=features) | ends
