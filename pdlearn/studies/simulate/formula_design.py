"""A design made of three formulas: for the features, the outcome's mean, and its noise.

Each has a numeric feature ``x``, a 0/1 feature ``t``, a category ``g`` with levels a, b and c, a
feature ``idle`` with no effect, and confounders ``z1`` to ``z5``.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from ...base.arrays import Floats
from ...base.wording import check_count
from ...seeds import RandomState, root_seed, task_rng

FEATURES = ("x", "t", "g", "idle")
_POPULATION = 1_000_000


@dataclass(frozen=True)
class FormulaDesign:
    """Call it as ``design(n, random_state=0)`` for ``X, y``; `truth` has the true effects."""

    features: Callable[[np.random.Generator, int], pd.DataFrame]
    mean: Callable[[pd.DataFrame], pd.Series]
    noise: Callable[[pd.DataFrame, np.random.Generator], pd.Series]

    def __call__(
        self, n: int, *, random_state: RandomState = None
    ) -> tuple[pd.DataFrame, pd.Series]:
        rng = task_rng(root_seed(random_state), "confounded")
        X = self.features(rng, check_count("n", n))
        return X, (self.mean(X) + self.noise(X, rng)).rename("y")

    @cached_property
    def truth(self) -> dict[str, float]:
        """The true effects, from a million rows, to about 0.002."""
        rng = task_rng(0, "population")
        X = self.features(rng, _POPULATION)

        def change(name: str, new: object, old: object) -> pd.Series:
            return self.mean(X.assign(**{name: new})) - self.mean(X.assign(**{name: old}))

        # A least-squares slope is a weighted mean of the slopes between pairs of values. Shuffling
        # cuts the values loose from their rows, as partial dependence does.
        a = rng.permutation(X["x"])
        b = rng.permutation(X["x"])
        return {
            "x": float((change("x", a, b) * (a - b)).sum() / ((a - b) ** 2).sum()),
            "t": float(change("t", 1.0, 0.0).mean()),
            **{f"g[{level}]": float(change("g", level, "a").mean()) for level in "bc"},
            "idle": 0.0,
        }


def feature_table(
    rng: np.random.Generator,
    z: Floats,
    *,
    x: Floats,
    chance_of_t: Floats,
    log_odds_b: Floats,
    log_odds_c: Floats,
    idle: Floats,
) -> pd.DataFrame:
    """Draw ``t`` and ``g``, and set them beside the rest. The log odds are against level a."""
    n = len(x)
    t = 1.0 * (rng.random(n) < chance_of_t)
    log_odds = np.array([np.zeros(n), log_odds_b, log_odds_c])
    # With Gumbel noise added, each level is the largest with just the chance that its odds give.
    codes = (log_odds + rng.gumbel(size=(3, n))).argmax(axis=0)
    columns = {"x": x, "t": t, "g": pd.Categorical.from_codes(codes, list("abc")), "idle": idle}
    return pd.DataFrame(columns | {f"z{j + 1}": z[j] for j in range(len(z))})
