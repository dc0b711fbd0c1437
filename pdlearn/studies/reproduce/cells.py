"""A cell of a table: one simulation study, under one set of conditions."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from ...base.arrays import Floats
from ...base.wording import suggestion
from ...seeds import task_rng
from ..simulate.cases import DrawData, Errors, Method, Truth
from ..simulate.performance import Study
from ..simulate.studies import study
from .job import Job


@dataclass(frozen=True, eq=False)
class Cell:
    """The arguments of a `study`, and the conditions that tell it from the others of its table.

    ``key`` holds those, as in ``{"n": 100, "beta": 0.331}``. They become columns of the table.
    They also decide the seed, so cells with equal keys in two recipes meet the same data sets.
    """

    key: Mapping[str, Any]
    design: DrawData
    method: Method
    truth: Truth
    n_cases: int
    tolerate: Errors = ()

    @property
    def label(self) -> str:
        return ",".join(f"{name}={value}" for name, value in self.key.items())

    def seed(self, run_seed: int = 0) -> int:
        """The study's ``random_state``; by default, as in the stored run."""
        return int(task_rng(run_seed, self.label).integers(2**32))

    def first_case(self) -> Floats:
        """The numbers that a stored run keeps of its first case, computed afresh."""
        # No measure is taken, so the truth, which may be slow to simulate, is not needed.
        terms = dict.fromkeys(self.truth.keys(), 0.0)
        options: dict[str, Any] = {"tolerate": self.tolerate, "random_state": self.seed()}
        return study(self.design, self.method, terms, n_cases=1, **options).cases.to_numpy().ravel()

    def run(self, name: str, job: Job) -> Study:
        """Run the study as part of the recipe ``name``."""
        return study(
            self.design,
            self.method,
            self.truth,
            n_cases=job.cases or self.n_cases,
            tolerate=self.tolerate,
            random_state=self.seed(job.seed),
            **job.options(re.sub(r"[^\w.=,-]", "_", f"{name},{self.label}")),
        )


def select(cells: Sequence[Cell], only: Mapping[str, Any]) -> list[Cell]:
    """The cells whose keys have the wanted values, which may be given as text."""
    chosen = list(cells)
    for name, wanted in only.items():
        known = list(dict.fromkeys(key for cell in chosen for key in cell.key))
        if name not in known:
            raise ValueError(f"The cells have no condition {name!r}. {suggestion(name, known)}")
        values = list(dict.fromkeys(cell.key[name] for cell in chosen if name in cell.key))
        chosen = [c for c in chosen if name in c.key and _plain(c.key[name]) == _plain(wanted)]
        if not chosen:
            choices = ", ".join(map(str, values))
            raise ValueError(f"No cell has {name}={wanted}. The choices are {choices}.")
    return chosen


def _plain(value: object) -> float | str:
    try:
        return float(str(value))
    except ValueError:
        return str(value)
