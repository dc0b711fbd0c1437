"""The result of a simulation study: how a method performed, and how sure we can be of that."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from ...base.arrays import Floats
from ...base.result import Result

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Measure = tuple[str, float, float, int]  # its name, value, Monte Carlo error and undefined cases


@dataclass(frozen=True, repr=False, eq=False)
class Study(Result):
    """A method's answers on many simulated data sets, beside the truth.

    Attributes
    ----------
    cases : DataFrame
        What the method returned, indexed by case and term. A failed case is all NaN.
    truth : Series
    seed : int
        Pass it as ``random_state`` to repeat or extend the study.
    n_failed : int
        The cases in which the method raised a tolerated error.
    cpu_seconds : float
        Roughly the time spent in the cases, summed over all workers and sittings.
    """

    cases: pd.DataFrame
    truth: pd.Series
    seed: int
    n_failed: int = 0
    cpu_seconds: float = 0.0

    @property
    def n_cases(self) -> int:
        return len(self.cases) // len(self.truth)

    def measures(self) -> pd.DataFrame:
        """One row for each term and measure, with its value and Monte Carlo standard error.

        The measures are ``bias`` (truth minus estimate), ``rmse``, ``sd`` (of the estimates),
        ``coverage`` and ``width`` for each kind of interval, and ``mean_NAME`` for any other
        column. ``n_undefined`` counts the cases that gave no value. They are left out, except
        from coverage, where a missing interval is a miss.
        """
        rows = [
            (term, self.truth[term], name, value, error, self.n_cases, n_undefined)
            for term in self.truth.index
            for name, value, error, n_undefined in _measures(self.of(term), self.truth[term])
        ]
        columns = ["term", "truth", "measure", "value", "mc_error", "n_cases", "n_undefined"]
        return pd.DataFrame(rows, columns=columns)

    def of(self, term: object) -> pd.DataFrame:
        """One term's numbers, one row per case."""
        return self.cases.xs(term, level="term")

    def to_frame(self) -> pd.DataFrame:
        """One row per term. After each measure is its Monte Carlo error, as in ``bias_mc``."""
        columns = {"truth": self.truth}
        for name, rows in self.measures().set_index("term").groupby("measure", sort=False):
            columns[name] = rows["value"]
            columns[f"{name}_mc"] = rows["mc_error"]
        return pd.DataFrame(columns)

    @property
    def title(self) -> str:
        return f"Performance over {self.n_cases:,} simulated data sets"

    @property
    def notes(self) -> list[str]:
        notes = ["Bias is truth minus estimate. A _mc column is a Monte Carlo standard error."]
        if self.n_failed:
            notes.append(f"The method failed in {self.n_failed:,} cases.")
        for row in self.measures().query("n_undefined > 0").itertuples():
            if row.measure == "bias":
                notes.append(f"{row.term}: {row.n_undefined:,} cases without an estimate.")
            elif row.measure.endswith("coverage"):
                kind = row.measure.removesuffix("coverage").replace("_", " ")
                notes.append(
                    f"{row.term}: {row.n_undefined:,} undefined {kind}intervals count as misses."
                )
        return notes

    def plot(self, ax: "Axes | None" = None, *, term: object = None) -> "Axes":
        """Draw the spread of every term's estimates, or one term's histogram, with the truth."""
        from ...plots.studies import plot_estimates, plot_study

        if term is None:
            return plot_study(self.cases["estimate"], self.truth, ax)
        return plot_estimates(self.of(term)["estimate"], self.truth[term], term, ax)


def interval_prefixes(columns: Collection[str]) -> list[str]:
    """The kinds of interval among columns: "" for ``lower``, and "bca_" for ``bca_lower``."""
    ends = [name for name in columns if name.rpartition("_")[2] in ("lower", "upper")]
    prefixes = list(dict.fromkeys(name[: -len("lower")] for name in ends))
    for prefix in prefixes:
        if f"{prefix}lower" not in ends or f"{prefix}upper" not in ends:
            raise ValueError(f"An interval needs both columns, {prefix}lower and {prefix}upper.")
    return prefixes


def _measures(cases: pd.DataFrame, truth: float) -> Iterator[Measure]:
    others = {name: values.to_numpy() for name, values in cases.items()}
    errors = truth - others.pop("estimate")
    bias = _mean(errors)
    yield "bias", *bias
    yield "rmse", *_root(*_mean(errors**2))
    n = len(errors) - bias[2]
    yield "sd", *_root(*_mean((errors - bias[0]) ** 2 * (n / (n - 1) if n > 1 else np.nan)))
    for prefix in interval_prefixes(others):
        lower, upper = others.pop(f"{prefix}lower"), others.pop(f"{prefix}upper")
        share = float(np.mean((lower <= truth) & (truth <= upper)))
        error = (share * (1 - share) / len(lower)) ** 0.5
        yield f"{prefix}coverage", share, error, int((np.isnan(lower) | np.isnan(upper)).sum())
        yield f"{prefix}width", *_mean(upper - lower)
    for name, values in others.items():
        yield f"mean_{name}", *_mean(values)


def _mean(values: Floats) -> tuple[float, float, int]:
    """The mean of the defined values, its standard error, and how many were undefined."""
    defined = pd.Series(values).dropna()
    with np.errstate(invalid="ignore"):  # an infinite value has a mean, but no standard error
        return float(defined.mean()), float(defined.sem()), len(values) - len(defined)


def _root(mean: float, error: float, n_undefined: int) -> tuple[float, float, int]:
    """The square root of a mean, with its standard error by the delta method."""
    return mean**0.5, error / (2 * mean**0.5) if mean else error, n_undefined
