"""Debiased 95% intervals on real features: groups, weights, thin cells and many levels."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from ....base.inference import least_squares, t_interval
from ...simulate import planted
from ...simulate.cases import Method
from ..cells import Cell
from ._debiased import judged

_TREES = 1  # the user's forest has no part in the intervals
_GROUPED = {
    10: ["nhefs", "diabetes"],
    30: ["schools", "wine"],
    200: ["job_training", "electricity"],
}
_WEIGHTED = ["abalone", "birthwt", "breast_cancer"]
_THIN = ["gbsg2", "diabetes"]
_LEVELLED = {20: "gbsg2", 50: "wine", 200: "birthwt", 1000: "electricity"}


def settings(full: bool) -> dict[str, Any]:
    return {"trees": _TREES}


def cells(full: bool) -> list[Cell]:
    def cell(case: str, table: str, design: Callable[..., Any], *sizes: int) -> Cell:
        truth = planted.THIN_TRUTH if design is planted.thin else planted.TRUTH
        method: Method = partial(judged, truth=truth, n_trees=_TREES)
        if design is planted.many_levels:
            method = _beside_fixed_effects
        draw = partial(design, table, *sizes)
        return Cell({"case": case, "table": table}, draw, method, truth, 4000 if full else 400)

    return [
        *(cell(f"{n} groups", t, planted.grouped, n) for n in _GROUPED for t in _GROUPED[n]),
        *(cell("weights", table, planted.weighted) for table in _WEIGHTED),
        *(cell("thin cells", table, planted.thin) for table in _THIN),
        *(cell(f"{n} levels", table, planted.many_levels, n) for n, table in _LEVELLED.items()),
    ]


def _beside_fixed_effects(X: pd.DataFrame, y: pd.Series, seed: int) -> dict[str, Any]:
    """Also give the interval of least squares on every feature, within the levels of ``site``."""
    columns = pd.get_dummies(X.drop(columns="site"), dtype=np.float64).assign(y=y)
    within = columns - columns.groupby(X["site"], observed=True).transform("mean")
    own = within[["t", "x"]]
    others = within.drop(columns=["t", "x", "y"])
    fit = least_squares(own.to_numpy(), within["y"].to_numpy(), others.to_numpy())
    df = fit.df - X["site"].nunique() + 1
    fixed = t_interval(fit.estimate, fit.std_error * np.sqrt(fit.df / df), df)
    ends = {f"fixed_{end}": values.to_numpy() for end, values in fixed.items()}
    return judged(X, y, seed, truth=planted.TRUTH, n_trees=_TREES) | ends
