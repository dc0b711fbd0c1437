"""How often a debiased interval misses with no caution, under poor overlap or rough confounding."""

from collections.abc import Callable
from functools import partial
from typing import Any

import pandas as pd

from ...simulate.hard_designs import DESIGNS, abalone_truth, planted_abalone
from ..cells import Cell
from ._debiased import TREES, judged

_PLAN = [
    *((name, n, ["t"]) for name in ("cutoff", "steep", "gentle") for n in (500, 2000)),
    ("ward", 1500, ["t", "g[b]", "g[c]"]),
    ("loan", 1000, ["t", "g[b]", "g[c]"]),
    *(("quilt", n, ["x", "t", "idle"]) for n in (500, 3000)),
]


def settings(full: bool) -> dict[str, Any]:
    return {"trees": TREES}


def cells(full: bool) -> list[Cell]:
    def cell(name: str, n: int, draw: Callable[..., Any], truth: dict[str, float]) -> Cell:
        key = {"design": name, "n": n}
        method = partial(judged, truth=truth)
        return Cell(key, partial(draw, n), method, truth, 2000 if full else 200)

    made_up = [
        cell(name, n, partial(_draw, name), {term: DESIGNS[name].truth[term] for term in terms})
        for name, n, terms in _PLAN
    ]
    return made_up + [cell("abalone", n, planted_abalone, abalone_truth()) for n in (500, 2000)]


def _draw(name: str, n: int, seed: int) -> tuple[pd.DataFrame, pd.Series]:
    return DESIGNS[name](n, random_state=seed)
