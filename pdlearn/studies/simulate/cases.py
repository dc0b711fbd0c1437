"""One case of a simulation study: draw a data set, apply the method, and check its answer."""

import time
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from ...base.arrays import Floats
from ...base.result import Result
from ...base.wording import listing
from ...parallel import run_tasks
from ...seeds import task_rng
from .performance import Study, interval_prefixes

DrawData = Callable[[int], tuple[Any, Any]]
Method = Callable[[Any, Any, int], Any]
Truth: TypeAlias = Mapping[Any, float] | pd.Series
Errors = tuple[type[Exception], ...]

_FAILURES_IN_A_ROW = 20  # A method that starts with so many failures is broken, not unlucky.


@dataclass(frozen=True, eq=False)
class Case:
    """The task. Its row holds the CPU seconds, 1 for a failure, and then each term's numbers."""

    design: DrawData
    method: Method
    truth: pd.Series
    seed: int
    tolerate: Errors
    columns: tuple[str, ...] = ()
    done: tuple[Floats, ...] = ()  # the leading cases, which the pilot has run already
    n_sharing: int = 1  # the cases that run at once in this process, and share its CPU clock

    @cached_property
    def terms(self) -> tuple[Hashable, ...]:
        return tuple(self.truth.index)

    def __call__(self, index: int) -> Floats:
        return self.done[index] if index < len(self.done) else self.row(*self.attempt(index))

    def attempt(self, index: int) -> tuple[dict[str, Floats] | Exception, float]:
        """The method's columns or its tolerated error, and the CPU seconds spent."""
        started = time.process_time()  # not the thread's: a method may start threads of its own
        data_seed, method_seed = task_rng(self.seed, "case", index).integers(2**32, size=2).tolist()
        X, y = self.design(data_seed)
        try:
            answer = self.method(X, y, method_seed)
        except self.tolerate as error:
            answer = error
        else:
            answer = _columns(answer, self.terms)
        return answer, (time.process_time() - started) / self.n_sharing

    def row(self, answer: dict[str, Floats] | Exception, seconds: float) -> Floats:
        if isinstance(answer, Exception):
            return np.r_[seconds, 1, np.full(len(self.terms) * len(self.columns), np.nan)]
        if set(answer) != set(self.columns):
            raise ValueError(
                f"The method gave the columns {listing(self.columns)}, and later "
                f"{listing(answer)}. Return the same ones every time, with NaN where undefined."
            )
        values = np.column_stack([answer[column] for column in self.columns])
        return np.concatenate([[seconds, 0], values.ravel()])

    def collect(self, rows: Floats) -> Study:
        """The study that these leading cases make."""
        levels = [range(len(rows)), self.truth.index]
        index = pd.MultiIndex.from_product(levels, names=["case", "term"])
        cases = pd.DataFrame(rows[:, 2:].reshape(len(index), -1), index, list(self.columns))
        return Study(cases, self.truth, self.seed, int(rows[:, 1].sum()), float(rows[:, 0].sum()))


def piloted(case: Case) -> Case:
    """Run cases here until one succeeds, which names the columns."""
    attempts: list[tuple[dict[str, Floats] | Exception, float]] = []

    def attempt(_: int) -> float:
        attempts.append(case.attempt(len(attempts)))
        return 0.0

    for _ in range(_FAILURES_IN_A_ROW):
        run_tasks(attempt, 1, progress=False, label="cases")  # on one core, like every other case
        if not isinstance(answer := attempts[-1][0], Exception):
            interval_prefixes(answer)
            case = replace(case, columns=tuple(answer))
            return replace(case, done=tuple(case.row(*done) for done in attempts))
        error = answer
    raise ValueError(f"The method failed in its first {len(attempts)} cases: {error}") from error


def checked_truth(truth: Truth) -> pd.Series:
    if not isinstance(truth, Mapping | pd.Series) or not len(truth):
        raise ValueError(f"truth maps terms to true values, as in {{'x1': 0.5}}; got {truth!r}.")
    true = pd.Series(truth, dtype=np.float64, name="truth").rename_axis("term")
    if not np.isfinite(true).all() or true.index.has_duplicates:
        raise ValueError("truth must give each term once, with a finite number.")
    return true


def _columns(answer: Any, terms: tuple[Hashable, ...]) -> dict[str, Floats]:
    """A method's answer as numbers: for each column, one per term."""
    if isinstance(answer, Result):
        answer = answer.to_frame()
    if isinstance(answer, pd.Series):
        answer = answer.to_frame("estimate")
    if not isinstance(answer, pd.DataFrame | Mapping) or "estimate" not in answer:
        raise ValueError(
            "The method must return a Series of estimates, or a DataFrame or dict with the "
            f"column 'estimate'; got {answer!r:.200}."
        )
    columns = {}
    for name, values in answer.items():
        if isinstance(values, pd.Series) and tuple(values.index) != terms:
            if absent := [term for term in terms if term not in values.index]:
                raise ValueError(
                    f"truth names {listing(absent)}, but the method's terms are "
                    f"{listing(values.index)}. Return NaN for a term that a case cannot give."
                )
            values = values.loc[list(terms)]
        try:
            columns[str(name)] = np.asarray(values, np.float64).reshape(len(terms))
        except (TypeError, ValueError):
            raise ValueError(
                f"The method's column {name!r} must hold one number for each of the "
                f"{len(terms)} terms. Convert it, or leave it out."
            ) from None
    return columns
