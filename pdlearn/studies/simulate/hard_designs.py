"""Designs on which no interval can be relied on, for testing whether a result says so.

Where a level is rare, its effect is unlike that elsewhere, so that extrapolation goes wrong.
"""

from collections.abc import Callable
from functools import cache

import numpy as np
import pandas as pd
from scipy.special import expit

from ...base.arrays import Floats
from ...datasets import load_abalone
from ...seeds import task_rng
from .formula_design import FormulaDesign, feature_table

_OF_MALES = 0.1  # the effect that is planted in male abalone, in rings


def _thinning(chance: Callable[[Floats], Floats]) -> FormulaDesign:
    """As ``z1`` rises, the ``chance`` that ``t`` is 1 falls, and the effect of ``t`` bends up."""

    def features(rng: np.random.Generator, n: int) -> pd.DataFrame:
        z = rng.normal(size=(5, n))
        x, idle = rng.normal(size=(2, n))
        return feature_table(
            rng,
            z,
            x=x,
            chance_of_t=chance(z[0]),
            log_odds_b=np.zeros(n),
            log_odds_c=np.zeros(n),
            idle=idle,
        )

    def mean(X: pd.DataFrame) -> pd.Series:
        return X.t * (0.5 + np.maximum(X.z1, 0) ** 1.5) + X.z1 + np.sin(X.z2)

    return FormulaDesign(features, mean, lambda X, rng: pd.Series(rng.normal(size=len(X))))


def _ward_features(rng: np.random.Generator, n: int) -> pd.DataFrame:
    z = rng.gamma(4, 0.5, (5, n)) - 2
    e, f = rng.normal(size=(2, n))
    return feature_table(
        rng,
        z,
        x=0.5 * z[0] + e,
        chance_of_t=np.where(z[0] + z[1] > 2, 0.995, expit(0.4 * z[0] - 0.3)),
        log_odds_b=0.4 * z[1],
        log_odds_c=np.where((z[2] > 0.4) & (z[3] > 0), -5, 0.3 * z[4]),
        idle=0.5 * z[2] + f,
    )


def _ward_mean(X: pd.DataFrame) -> pd.Series:
    of_t = X.t * (0.5 + 1.5 * expit(3 * (X.z1 + X.z2 - 2))) - 1.5 * expit(3 * (X.z1 + X.z2 - 2))
    of_g = 0.4 * (X.g == "b") + (X.g == "c") * (1 - 1.5 * (X.z3 > 0.4) * (X.z4 > 0))
    return np.tanh(X.x) + of_t + of_g + 0.6 * X.z1 + np.log(X.z3 + 2.5)


def _stripes(z1: Floats, z2: Floats, z3: Floats, z4: Floats) -> tuple[Floats, Floats]:
    band = np.abs(z1 - 0.5 * z2 - 0.2) < 0.35
    corner = (z3 > -0.2) & (z4 < 0.1)
    return band.astype(np.float64), corner.astype(np.float64)


def _quilt_features(rng: np.random.Generator, n: int) -> pd.DataFrame:
    z = rng.uniform(-1, 1, (5, n))
    e, f = rng.normal(size=(2, n))
    band, corner = _stripes(*z[:4])
    return feature_table(
        rng,
        z,
        x=band - corner + 0.8 * e,
        chance_of_t=0.4 + 0.3 * band - 0.2 * corner,
        log_odds_b=0.5 * z[4],
        log_odds_c=0.5 * z[0],
        idle=z[2] + f,
    )


def _quilt_mean(X: pd.DataFrame) -> pd.Series:
    band, corner = _stripes(X.z1, X.z2, X.z3, X.z4)
    return 0.5 * X.x + np.sin(X.x) * corner + X.t + 0.5 * (X.g == "b") + 2 * (band - corner)


def _loan_features(rng: np.random.Generator, n: int) -> pd.DataFrame:
    income = rng.lognormal(0, 0.5, n)
    debts = rng.poisson(1.5, n)
    e, f = rng.normal(size=(2, n))
    z = np.array([income, debts, rng.random(n) < 0.35, rng.uniform(2, 7, n), rng.normal(size=n)])
    return feature_table(
        rng,
        z,
        x=0.3 * debts + e,
        chance_of_t=np.where((income < 0.9) & (debts >= 2), 0.01, expit(0.6 * np.log(income))),
        log_odds_b=np.where((z[2] == 1) & (z[3] > 5), -6, 0.3),
        log_odds_c=0.4 * z[4],
        idle=np.log(income) + f,
    )


def _loan_mean(X: pd.DataFrame) -> pd.Series:
    of_t = X.t * (0.8 - 1.5 * (X.z1 < 0.9) * (X.z2 >= 2))
    of_g = (X.g == "b") * (0.3 + 1.5 * X.z3 * (X.z4 > 5)) - 0.3 * (X.g == "c")
    return 0.4 * X.x + of_t + of_g + np.log(X.z1) - 0.3 * X.z2 + 0.2 * X.z4


DESIGNS = {
    "cutoff": _thinning(lambda z: np.where(z > 1.28, 0, 0.5)),
    "steep": _thinning(lambda z: expit(-1 - 2 * z)),
    "gentle": _thinning(lambda z: expit(-0.5 - 1.4 * z)),
    "ward": FormulaDesign(
        _ward_features, _ward_mean, lambda X, rng: (0.7 + 0.2 * X.t) * rng.standard_t(6, len(X))
    ),
    "loan": FormulaDesign(
        _loan_features, _loan_mean, lambda X, rng: X.z1**0.3 * rng.laplace(0, 0.7, len(X))
    ),
    "quilt": FormulaDesign(
        _quilt_features, _quilt_mean, lambda X, rng: (1 + 0.3 * X.z5) * rng.normal(size=len(X))
    ),
}


@cache
def _abalone() -> pd.DataFrame:
    return load_abalone()[0]


def _of_infancy(X: pd.DataFrame) -> pd.Series:
    """An effect that is flat in small animals, and bends up among the large, who are adults."""
    return 0.8 * (np.maximum(X["whole_weight"] - 0.83, 0) / 0.49) ** 1.5 - 0.8


def planted_abalone(n: int, seed: int) -> tuple[pd.DataFrame, pd.Series]:
    """Real rows with a simulated outcome, whose noise grows with size as that of rings does."""
    rng = task_rng(seed, "abalone")
    X = _abalone().sample(n, random_state=rng)
    rings = 3 + 14 * np.sqrt(X["shell_weight"]) + 6 * X["shell_weight"] - 3.5 * X["shucked_weight"]
    of_sex = (X["sex"] == "I") * _of_infancy(X) + _OF_MALES * (X["sex"] == "M")
    return X, rings * rng.normal(1, 0.21, n) + of_sex


def abalone_truth() -> dict[str, float]:
    """The true effects in `planted_abalone`, against females."""
    return {"sex[I]": float(_of_infancy(_abalone()).mean()), "sex[M]": _OF_MALES}
