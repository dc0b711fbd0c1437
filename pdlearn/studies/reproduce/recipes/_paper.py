"""The conditions and methods of the simulations in Cafri and Bailey (2016)."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import pandas as pd

from ....core.effects.size import effect_size
from ....forest.estimators import ForestRegressor
from ...simulate.cases import Method
from ...simulate.paper_designs import dgp1, dgp2
from ..cells import Cell

BETAS = (0.05, 0.331, 1.134)
SIZES = (40, 100, 250, 500, 1000)
TERMS = ["x1", "x2", "x3", "x8"]  # uniform and binary with an effect, then the same without
FULL_TREES = 300
_CASES = {40: 5000, 100: 5000, 250: 2500, 500: 1200, 1000: 600}  # small samples are cheap and noisy


def n_cases(n: int, full: bool) -> int:
    """The cases in a cell that studies the estimate alone."""
    return 10_000 if full else _CASES[n]


def cell(key: Mapping[str, Any], method: Method, cases: int) -> Cell:
    """A cell of DGP 2 if the key has a ``rho``, or else of DGP 1."""
    truth = dict(zip(TERMS, [key["beta"], key["beta"], 0.0, 0.0], strict=True))
    return Cell(key, partial(_draw, key), method, truth, cases)


def grow(
    X: pd.DataFrame, y: pd.Series, seed: int, trees: int, mtry: int | None = None
) -> ForestRegressor:
    return ForestRegressor(n_estimators=trees, max_features=mtry, random_state=seed).fit(X, y)


def estimate(
    X: pd.DataFrame, y: pd.Series, seed: int, *, trees: int, mtry: int | None = None
) -> dict[str, Any]:
    """The paper's point estimates."""
    return {"estimate": effect_size(grow(X, y, seed, trees, mtry), X, TERMS).estimate}


def _draw(key: Mapping[str, Any], seed: int) -> tuple[pd.DataFrame, pd.Series]:
    if "rho" in key:
        return dgp2(key["n"], key["beta"], key["rho"], random_state=seed)
    return dgp1(key["n"], key["beta"], random_state=seed)
