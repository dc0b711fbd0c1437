"""Debiased 95% intervals on DGP 2: correlated features, and 30 more of noise."""

from dataclasses import replace
from functools import partial
from typing import Any

from ..cells import Cell
from ._debiased import TREES, debiased
from ._paper import BETAS, cell
from .table4 import RHOS


def settings(full: bool) -> dict[str, Any]:
    return {"trees": TREES}


def cells(full: bool) -> list[Cell]:
    # x2 plays the same part as x1. x8 has no effect, and is correlated with both.
    method = partial(debiased, features=["x1", "x8"])
    cases = 4000 if full else 400
    return [
        replace(cell({"rho": rho, "n": n, "beta": b}, method, cases), truth={"x1": b, "x8": 0.0})
        for n in (250, 500)
        for rho in RHOS
        for b in BETAS
    ]
