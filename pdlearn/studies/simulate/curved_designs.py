"""Designs that a straight line gets wrong: confounding, curves, unequal effects, unequal noise.

``docs/accuracy/debiased.md`` says what makes each one hard. The method fails on "patchy".
"""

import numpy as np
import pandas as pd
from scipy.special import expit

from ...base.arrays import Floats
from .formula_design import FormulaDesign, feature_table


def _bell_features(rng: np.random.Generator, n: int) -> pd.DataFrame:
    z = rng.normal(size=(5, n))
    e, f = rng.normal(size=(2, n))
    return feature_table(
        rng,
        z,
        x=0.6 * z[0] + 0.4 * np.abs(z[1]) + (0.5 + 0.5 * expit(2 * z[1])) * e,
        chance_of_t=expit(0.8 * z[0] - 0.5 * z[1]),
        log_odds_b=0.7 * z[0],
        log_odds_c=-0.6 * z[1],
        idle=0.7 * z[0] + 0.7 * f,
    )


def _bell_mean(X: pd.DataFrame) -> pd.Series:
    of_x = 1.5 * np.tanh(X.x) + 0.5 * X.x * X.z2
    of_t = X.t * (1 + 0.7 * X.z1)
    of_g = (X.g == "b") * (0.5 + 0.5 * X.z2) - 0.5 * (X.g == "c")
    return of_x + of_t + of_g + X.z1 + 0.5 * X.z2**2 + np.sin(2 * X.z3)


def _dose_features(rng: np.random.Generator, n: int) -> pd.DataFrame:
    z = rng.random((5, n))
    x = rng.gamma(3, (0.4 + 1.2 * z[0]) / 3)
    idle = (2 * z[1] - 1) ** 2 + 0.3 * rng.normal(size=n)
    return feature_table(
        rng,
        z,
        x=x,
        chance_of_t=0.2 + 0.6 * (z[1] > 0.5) * np.sqrt(z[0]),
        log_odds_b=2 * z[0] - 1.3,
        log_odds_c=np.sin(6 * z[2]) - 0.5,
        idle=idle,
    )


def _dose_mean(X: pd.DataFrame) -> pd.Series:
    effects = (
        2 * np.sqrt(X.x) * (0.5 + X.z1) + 2 * X.t * X.z2 + (X.g == "b") + (X.g == "c") * X.x / 2
    )
    return effects + 2 * np.sin(np.pi * X.z1 * X.z2) + 2 * (2 * X.z2 - 1) ** 2 + (X.z3 > 0.5)


def _patches(z1: Floats, z2: Floats, z3: Floats, z4: Floats) -> tuple[Floats, Floats]:
    box = (z1 > 0.3) & (z2 > -0.5)
    disc = np.hypot(z3, z4) < 1.1
    return box.astype(np.float64), disc.astype(np.float64)


def _patchy_features(rng: np.random.Generator, n: int) -> pd.DataFrame:
    z = rng.normal(size=(5, n))
    e, f = rng.normal(size=(2, n))
    box, disc = _patches(*z[:4])
    return feature_table(
        rng,
        z,
        x=1.2 * box + 0.8 * disc + (0.7 + 0.5 * disc) * e,
        chance_of_t=0.25 + 0.35 * box + 0.15 * disc,
        log_odds_b=1.2 * box - 0.5,
        log_odds_c=1.2 * disc - 0.5,
        idle=box - disc + f,
    )


def _patchy_mean(X: pd.DataFrame) -> pd.Series:
    box, disc = _patches(X.z1, X.z2, X.z3, X.z4)
    of_x = (X.x > 0.5) * (1 + box) + 0.3 * X.x * disc
    of_g = (X.g == "b") * disc - (X.g == "c") / 2
    return of_x + X.t * (0.5 + box) + of_g + 2 * box + 1.5 * disc


def _clinic_features(rng: np.random.Generator, n: int) -> pd.DataFrame:
    age = rng.uniform(-1.7, 1.7, n)
    e, f = rng.normal(size=(2, n))
    marker = np.exp(0.3 * age + 0.5 * rng.normal(size=n))
    smoker = rng.random(n) < 0.3
    z = np.array([age, marker, smoker, rng.poisson(2, n), rng.normal(size=n)])
    return feature_table(
        rng,
        z,
        x=0.5 * np.maximum(age, 0) + 0.6 * np.log(marker) + 0.5 * smoker + (0.7 + 0.3 * smoker) * e,
        chance_of_t=expit(-0.8 + 0.9 * (age > 0.5) + 0.25 * z[3] - 0.6 * smoker),
        log_odds_b=0.6 * age,
        log_odds_c=smoker - 0.7 + 0.3 * marker,
        idle=np.sqrt(marker) + 0.4 * f,
    )


def _clinic_mean(X: pd.DataFrame) -> pd.Series:
    of_x = np.logaddexp(0, 2 * X.x) * (0.4 + 0.4 * X.z3)
    of_g = (X.g == "b") * 0.6 * np.abs(X.z1) - (X.g == "c") * 0.8 * X.t
    rest = np.exp(0.6 * X.z1) + np.log(X.z2) * (1 + X.z3) + 0.4 * np.minimum(X.z4, 3)
    return of_x + X.t * (0.3 + (X.z1 > 0)) + of_g + rest


def _field_features(rng: np.random.Generator, n: int) -> pd.DataFrame:
    z = rng.beta(2, 2, (5, n))
    z[1] = 0.4 * z[0] + 0.6 * z[1]
    x = 4 * rng.beta(1 + 3 * z[0], 1 + 3 * z[2])
    idle = z[0] * z[2] + 0.2 * rng.normal(size=n)
    return feature_table(
        rng,
        z,
        x=x,
        chance_of_t=0.15 + 0.7 * np.minimum(z[1], z[3]) ** 0.7,
        log_odds_b=3 * (z[1] - 0.6),
        log_odds_c=1 - 5 * np.abs(z[2] - 0.5),
        idle=idle,
    )


def _field_mean(X: pd.DataFrame) -> pd.Series:
    growth = 8 * np.minimum(X.z1, X.z2 + 0.1) * X.x / (1 + X.x) - 0.15 * X.x**2
    of_g = (X.g == "b") * np.sin(np.pi * X.z3) + (X.g == "c") * (X.z1 - 1)
    return growth + 2 * X.t * X.z4**2 + of_g + 2 * np.exp(-8 * (X.z3 - 0.4) ** 2)


def _shop_features(rng: np.random.Generator, n: int) -> pd.DataFrame:
    size = rng.lognormal(0, 0.5, n)
    season = rng.uniform(0, 6.3, n)
    e, f = rng.normal(size=(2, n))
    z = np.array([size, season, rng.integers(5, size=n), rng.random(n) < 0.4, rng.normal(size=n)])
    return feature_table(
        rng,
        z,
        x=np.exp(0.25 * np.log(size) + 0.15 * np.cos(season) + 0.1 * z[3] + 0.3 * e),
        chance_of_t=expit(np.sin(season) + 0.3 * (z[2] - 2)),
        log_odds_b=np.log(size),
        log_odds_c=0.9 * z[3] - 0.15 * z[2],
        idle=0.4 * z[2] + 0.6 * f,
    )


def _shop_mean(X: pd.DataFrame) -> pd.Series:
    of_x = -(1.5 + X.z4) * np.log(X.x) * np.sqrt(X.z1)
    of_t = X.t * (0.6 + 0.4 * np.cos(X.z2))
    of_g = (X.g == "b") * 0.5 * X.z1 + (X.g == "c") * (X.z4 - 0.2)
    return of_x + of_t + of_g + 1.5 * np.log(X.z1) + np.sin(X.z2 + 1) + 0.5 * np.sqrt(X.z3)


def _river_features(rng: np.random.Generator, n: int) -> pd.DataFrame:
    z = rng.normal(size=(5, n))
    e, f = rng.uniform(-1.7, 1.7, (2, n))
    z[1] = 0.6 * z[0] + 0.8 * z[1]
    return feature_table(
        rng,
        z,
        x=np.tanh(z[0]) + 0.3 * z[1] * z[2] + (0.8 + 0.3 * (z[3] > 0)) * e,
        chance_of_t=expit(0.5 * z[2] ** 2 - 0.5 + 0.6 * z[1]),
        log_odds_b=np.abs(z[3]) - 0.8,
        log_odds_c=0.5 * (z[0] - z[2]),
        idle=np.abs(z[1]) + 0.5 * f,
    )


def _river_mean(X: pd.DataFrame) -> pd.Series:
    of_x = np.maximum(X.x, 0) * (1 + 0.5 * np.tanh(X.z1)) + 0.4 * np.sin(2 * X.x)
    of_t = X.t * expit(2 * X.z3) * 1.5
    of_g = (X.g == "b") * (X.z4 > 0) + (X.g == "c") * 0.3 * X.x
    return of_x + of_t + of_g + np.maximum(X.z1, X.z2) + 0.4 * X.z2 * X.z3 + np.cos(X.z4)


def _school_features(rng: np.random.Generator, n: int) -> pd.DataFrame:
    z = rng.normal(size=(5, n))
    e, f = rng.normal(size=(2, n))
    z[2] = rng.binomial(4, expit(0.5 * z[0]))
    z[3] = rng.random(n) < 0.5
    return feature_table(
        rng,
        z,
        x=4 * expit(0.7 * z[0] + 0.2 * z[2] - 0.5 * z[3] + e),
        chance_of_t=expit(0.4 * (z[2] - 2) - 0.4 * z[1] ** 2 + 0.3),
        log_odds_b=0.8 * z[3] - 0.4,
        log_odds_c=0.6 * np.tanh(z[0] + z[1]),
        idle=0.5 * z[2] + f,
    )


def _school_mean(X: pd.DataFrame) -> pd.Series:
    of_x = 2.5 * (1 - np.exp(-0.7 * X.x)) * (1 + 0.3 * X.z4)
    of_t = X.t * (1 - 0.15 * X.z3)
    of_g = (X.g == "b") * 0.4 * X.z4 + (X.g == "c") * (0.6 + 0.3 * X.z1)
    return of_x + of_t + of_g + X.z1 - 0.15 * X.z1**2 + 0.3 * X.z3 - 0.5 * np.abs(X.z2)


def _oven_features(rng: np.random.Generator, n: int) -> pd.DataFrame:
    z = rng.uniform(-1, 1, (5, n))
    e, f = rng.normal(size=(2, n))
    return feature_table(
        rng,
        z,
        x=0.8 * z[0] + z[1] ** 2 + (0.6 + 0.15 * z[2]) * e,
        chance_of_t=0.5 + 0.3 * np.sin(2 * z[0] + z[2]),
        log_odds_b=z[0] * z[1] + z[3],
        log_odds_c=-1.2 * z[1],
        idle=np.cos(2 * z[0]) + 0.4 * f,
    )


def _oven_mean(X: pd.DataFrame) -> pd.Series:
    of_x = -0.5 * (X.x - 0.8 - 0.5 * X.z3) ** 2
    of_t = X.t * np.exp(0.5 * X.z1)
    of_g = (X.g == "b") * (X.z4 + 0.3) - (X.g == "c") * X.z2**2
    return of_x + of_t + of_g + 1.5 * np.sin(2 * X.z1) + 2 * X.z2**2 + X.z1 * X.z4


DESIGNS = {
    "bell": FormulaDesign(
        _bell_features,
        _bell_mean,
        lambda X, rng: (0.6 + 0.4 * X.t + 0.3 * X.x.abs()) * rng.normal(size=len(X)),
    ),
    "dose": FormulaDesign(
        _dose_features,
        _dose_mean,
        lambda X, rng: (0.5 + 0.5 * X.x**0.5 + 0.3 * (X.g == "c")) * rng.normal(size=len(X)),
    ),
    "clinic": FormulaDesign(
        _clinic_features,
        _clinic_mean,
        lambda X, rng: (0.6 + 0.3 * X.z3 + 0.3 * X.t) * rng.standard_t(5, len(X)),
    ),
    "field": FormulaDesign(
        _field_features,
        _field_mean,
        lambda X, rng: (0.3 + 0.25 * X.x) * (rng.gamma(4, 0.5, len(X)) - 2),
    ),
    "shop": FormulaDesign(
        _shop_features,
        _shop_mean,
        lambda X, rng: 0.8 * np.sqrt(X.z1) * rng.laplace(0, 0.7, len(X)),
    ),
    "river": FormulaDesign(
        _river_features,
        _river_mean,
        lambda X, rng: np.exp(0.25 * X.x - 0.2) * rng.normal(size=len(X)),
    ),
    "school": FormulaDesign(
        _school_features,
        _school_mean,
        lambda X, rng: (1.1 - 0.15 * X.x) * rng.logistic(0, 0.55, len(X)),
    ),
    "oven": FormulaDesign(
        _oven_features,
        _oven_mean,
        lambda X, rng: (0.6 + 0.3 * X.x.abs() + 0.2 * X.z3) * rng.normal(size=len(X)),
    ),
    "patchy": FormulaDesign(
        _patchy_features,
        _patchy_mean,
        lambda X, rng: (0.8 + 0.4 * X.t) * rng.normal(size=len(X)),
    ),
}
