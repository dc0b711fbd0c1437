"""Public tables as populations, in which effects can be planted."""

from dataclasses import dataclass
from functools import cache

import numpy as np
import pandas as pd
from sklearn import datasets as scikit_datasets

from ... import datasets
from ...base.arrays import Floats

# Each table's three confounders.
CONFOUNDERS = {
    "abalone": ["whole_weight", "height", "shell_weight"],
    "birthwt": ["lwt", "age", "smoke"],
    "nhefs": ["age", "weight", "cigarettes"],
    "gbsg2": ["tsize", "age", "pnodes"],
    "job_training": ["earnings_75", "age", "schooling"],
    "schools": ["ses", "ses", "minority"],
    "electricity": ["temperature", "day", "workday"],
    "diabetes": ["bmi", "bp", "s5"],
    "wine": ["alcohol", "flavanoids", "proline"],
    "breast_cancer": ["mean area", "mean texture", "mean smoothness"],
}
UNSEEN = ["electricity", "diabetes", "wine", "breast_cancer"]  # no part of the method's tuning


@dataclass(frozen=True, eq=False)
class RealRows:
    """Rows of a public table. The arrays have a value for each, standardised in the whole table."""

    features: pd.DataFrame
    outcome: Floats  # the table's own
    line: Floats  # the first confounder, held within three standard deviations
    bend: Floats  # a U in the second
    step: Floats  # whether the third is above its median

    def draw(self, rng: np.random.Generator, n: int) -> "RealRows":
        """An independent sample, with the table as the population."""
        rows = rng.integers(len(self.outcome), size=n)
        arrays = (values[rows] for values in (self.outcome, self.line, self.bend, self.step))
        return RealRows(self.features.iloc[rows].reset_index(drop=True), *arrays)

    @property
    def selection(self) -> Floats:
        """How the confounders move a planted feature."""
        return 0.5 * self.line + 0.25 * self.bend + 0.3 * self.step

    @property
    def baseline(self) -> Floats:
        """How they move the outcome."""
        return 0.8 * self.line + 0.5 * self.bend + 0.5 * self.step

    def noise(self, rng: np.random.Generator) -> Floats:
        """Heavy-tailed, and larger where the first confounder is."""
        return rng.standard_t(6, len(self.line)) * 0.6 * np.exp(0.25 * self.line)


@cache
def population(name: str) -> RealRows:
    features, outcome = _load(name)
    first, second, third = (features[column].to_numpy(np.float64) for column in CONFOUNDERS[name])
    is_high = third > np.median(third) if len(set(third)) > 2 else third
    return RealRows(
        features,
        standardised(outcome.to_numpy(np.float64)),
        standardised(np.clip(standardised(first), -3, 3)),
        standardised(np.minimum(np.abs(standardised(second)), 3)),
        standardised(1.0 * is_high),
    )


def _load(name: str) -> tuple[pd.DataFrame, pd.Series]:
    if name == "birthwt":
        return datasets.load_birthwt(target="bwt")
    if name == "gbsg2":
        features, follow_up = datasets.load_gbsg2()
        return features, follow_up.iloc[:, 0]
    if hasattr(datasets, f"load_{name}"):
        features, outcome = getattr(datasets, f"load_{name}")()
        return features.drop(columns=["school", "trained"], errors="ignore"), outcome
    features, outcome = getattr(scikit_datasets, f"load_{name}")(return_X_y=True, as_frame=True)
    return features.iloc[:, :13], outcome


def standardised(values: Floats) -> Floats:
    return (values - values.mean()) / values.std()
