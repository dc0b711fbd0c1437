"""Real features, a planted treatment, and patients who leave the study at unequal rates.

A frailty score of three real features raises the hazard of the event and the chance of treatment.
The question is the treatment's effect on survival to `YEARS`.
"""

from functools import cache
from typing import Literal

import numpy as np
import pandas as pd
from numpy.polynomial.hermite_e import hermegauss
from scipy.special import expit

from ... import datasets
from ...base.arrays import Floats
from .real_features import standardised

YEARS = 5
Dropout = Literal["random", "frail", "graded", "early", "staggered"]
Sampling = Literal["simple", "weights", "groups"]

_YEARLY_HAZARD = 0.12  # at average frailty, so that about half the patients survive
_N_CLINICS = 30
_CLINIC_SD = 0.4  # in the log hazard
_KEPT_SHARE = 1 / 3  # of the patients with no event, in a case-cohort sample


def draw(
    table: str, n: int, dropout: Dropout, hazard_ratio: float, sampling: Sampling, seed: int
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Draw ``n`` rows of a bundled table. ``y`` has the time, the event, a weight and a group.

    With ``sampling="weights"``, only some patients with no event are kept, and they weigh more.
    With ``"groups"``, clinics of unequal sizes differ in hazard, and each gives one treatment.
    """
    rng = np.random.default_rng(seed)
    features, frailties = _population(table)
    rows = rng.integers(len(features), size=n)
    frailty = frailties[rows]
    treated = rng.random(n) < expit(0.5 * frailty)
    clinic = np.arange(n)
    log_hazard = frailty
    if sampling == "groups":
        clinic = rng.choice(_N_CLINICS, n, p=rng.dirichlet(np.full(_N_CLINICS, 3.0)))
        treated = clinic % 2 == 1
        log_hazard = frailty + rng.normal(0, _CLINIC_SD, _N_CLINICS)[clinic]

    happens = rng.exponential(1 / (_YEARLY_HAZARD * np.exp(log_hazard) * hazard_ratio**treated))
    leaves = _leaving_times(rng, dropout, treated, frailty)
    event = happens <= np.minimum(leaves, YEARS)
    chance_kept = np.where(event | (sampling != "weights"), 1.0, _KEPT_SHARE)
    kept = rng.random(n) < chance_kept

    X = features.iloc[rows].reset_index(drop=True).assign(treated=1 * treated)
    if dropout == "staggered":
        X["entry_year"] = np.floor(9 - leaves)
    time = np.minimum(happens, np.minimum(leaves, YEARS))
    y = pd.DataFrame({"time": time, "event": event, "weight": 1 / chance_kept, "group": clinic})
    return X[kept], y[kept]


def true_effect(table: str, hazard_ratio: float, sampling: Sampling) -> float:
    """The difference in survival, averaged over the table's rows and over clinics."""
    nodes, shares = hermegauss(20)
    clinic_sd = _CLINIC_SD if sampling == "groups" else 0.0
    cumulative = YEARS * _YEARLY_HAZARD * np.exp(_population(table)[1][:, None] + clinic_sd * nodes)
    differences = np.exp(-hazard_ratio * cumulative) - np.exp(-cumulative)
    return float(np.average(differences.mean(axis=0), weights=shares))


def _leaving_times(
    rng: np.random.Generator, dropout: Dropout, treated: np.ndarray, frailty: Floats
) -> Floats:
    at_rate_one = rng.exponential(size=len(frailty))
    match dropout:
        case "random":
            return at_rate_one / 0.1
        case "frail":  # the frailer half of the treated leave ten times as fast as the rest
            return at_rate_one / np.where(treated & (frailty > np.median(frailty)), 0.4, 0.04)
        case "staggered":  # the study ends 3 to 9 years after entry, and the frail entered later
            return 3 + 6 * expit(rng.logistic(size=len(frailty)) - frailty)
        case "graded":
            return at_rate_one / (0.08 * np.exp(treated * frailty))
        case "early":  # many of the treated, the frailest most, leave in the first year
            quits = treated & (rng.random(len(frailty)) < 0.7 * expit(2 * frailty))
            return np.where(quits, rng.random(len(frailty)), at_rate_one / 0.04)


@cache
def _population(table: str) -> tuple[pd.DataFrame, Floats]:
    """A table's features, and each row's frailty, with mean 0 and standard deviation 1."""
    X = getattr(datasets, f"load_{table}")()[0]
    parts = {
        "birthwt": lambda: [-np.log(X["lwt"]), X["smoke"], X["race"] == "black"],
        "gbsg2": lambda: [np.log(X["pnodes"]), -np.log1p(X["progrec"]), X["tgrade"] == "III"],
        "nhefs": lambda: [X["age"], np.sqrt(X["cigarettes"]), (X["weight"] - 70).abs()],
    }[table]()
    total = np.sum([standardised(part.to_numpy(np.float64)) for part in parts], axis=0)
    return X, standardised(total)
