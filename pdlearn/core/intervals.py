"""Confidence intervals from bootstrap replicates, by the conventions of R's boot package."""

from collections.abc import Iterable
from itertools import islice
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import ndtr, ndtri

from ..base.arrays import Floats
from ..base.inference import tails
from ..base.wording import warn

__all__ = [
    "Interval",
    "IntervalWarning",
    "acceleration",
    "bca",
    "bca_levels",
    "bias_correction",
    "percentile",
    "regression_influence",
]

_BATCH = 256  # resamples whose counts are in memory at once
ONE_SIDED = (
    "every replicate lies on one side of the estimate, so the BCa interval is undefined. "
    "Use more resamples, or the percentile interval."
)


class IntervalWarning(UserWarning):
    """An interval is undefined or degenerate."""


class Interval(NamedTuple):
    lower: float
    upper: float


def percentile(replicates: ArrayLike, level: float = 0.95) -> Interval:
    """The central share ``level`` of the replicates."""
    return _quantiles(_checked(replicates), tails(level))


def bca(
    replicates: ArrayLike, estimate: float, influence: ArrayLike, level: float = 0.95
) -> Interval:
    """The bias-corrected and accelerated interval (Efron, 1987).

    Parameters
    ----------
    replicates : array
        The statistic on each resample.
    estimate : float
        The statistic on the data.
    influence : array
        Each row's influence on the statistic, from a jackknife or `regression_influence`.
    level : float

    Returns
    -------
    Interval
        NaN, with an `IntervalWarning`, if the replicates all lie on one side of the estimate.
    """
    values = _checked(replicates)
    if values.min() == values.max():
        return percentile(values, level)
    z0 = bias_correction(values, estimate)
    if np.isinf(z0):
        warn(ONE_SIDED[0].upper() + ONE_SIDED[1:], IntervalWarning)
        return Interval(np.nan, np.nan)
    return _quantiles(values, bca_levels(z0, acceleration(influence), level))


def bias_correction(replicates: ArrayLike, estimate: float) -> float:
    """z0: the normal quantile of the share of replicates below the estimate; ties count half."""
    values = _checked(replicates)
    if not np.isfinite(estimate):
        raise ValueError(f"The estimate must be a finite number; got {estimate!r}.")
    return float(ndtri(np.mean(values < estimate) + np.mean(values == estimate) / 2))


def acceleration(influence: ArrayLike) -> float:
    """a = ΣL³ / (6 (ΣL²)^1.5), or 0 if the influence values L are all equal."""
    values = _checked(influence, "influence values")
    if values.min() == values.max():
        return 0.0
    values = values / np.abs(values).max()
    return float((values**3).sum() / (6 * (values**2).sum() ** 1.5))


def bca_levels(z0: float, a: float, level: float = 0.95) -> Floats:
    """The two probabilities at which BCa reads the replicates' quantiles."""
    z = z0 + ndtri(tails(level))
    # Past the pole of the formula, an end has already reached the extreme replicate.
    return ndtr(z0 + z / np.maximum(1 - a * z, 1e-12))


def regression_influence(replicates: ArrayLike, counts: Iterable[ArrayLike]) -> Floats:
    """Influence values at no cost in refits: regress the replicates on the resampling counts.

    Parameters
    ----------
    replicates : array of shape (R,) or (R, k)
    counts : R rows of n counts
        How often each resample drew each row, or each group of rows. R must exceed n.
        A generator is read a batch at a time.
    """
    rows = iter(counts)
    values = np.asarray(replicates, np.float64)
    values = values - values.mean(axis=0)
    # Only the sums of the normal equations are kept: C'C, C'values, and each column's total.
    gram = cross = total = np.zeros(())
    for start in range(0, len(values), _BATCH):
        batch = np.array(list(islice(rows, _BATCH)), np.float64)
        gram = gram + batch.T @ batch
        cross = cross + batch.T @ values[start : start + _BATCH]
        total = total + batch.sum(axis=0)
    if len(values) < len(total):
        raise ValueError(
            f"{len(values)} replicates are too few for {len(total)} influence values. "
            "Count groups of rows instead."
        )
    # The counts sum to n, so one slope is free: fix the first at 0, and centre afterwards.
    gram = gram - np.outer(total, total) / len(values)
    slopes = np.zeros_like(cross)
    slopes[1:] = np.linalg.lstsq(gram[1:, 1:], cross[1:])[0]
    return total.sum() / len(values) * (slopes - slopes.mean(axis=0))


def _checked(values: ArrayLike, what: str = "replicates") -> Floats:
    array = np.asarray(values, np.float64)
    if array.ndim != 1 or not len(array):
        raise ValueError(f"The {what} must be a list of numbers; got shape {array.shape}.")
    if n_bad := np.count_nonzero(~np.isfinite(array)):
        raise ValueError(f"{n_bad:,} of the {what} are NaN or infinite. Leave them out first.")
    return array


def _quantiles(values: Floats, probabilities: Floats) -> Interval:
    """Order statistics of rank (R + 1)·α, interpolated on the normal-quantile scale."""
    scores = ndtri(np.arange(1, len(values) + 1) / (len(values) + 1))
    return Interval(*np.interp(ndtri(probabilities), scores, np.sort(values)).tolist())
