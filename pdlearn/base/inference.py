"""The textbook inference that the methods share: Student's t interval, and least squares."""

from numbers import Real
from typing import Literal, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.linalg import orth
from scipy.special import stdtr, stdtrit

from .arrays import Floats, Ints

_ROUNDING = 1e-8  # about the square root of a float's precision: anything smaller counts as 0


def check_level(level: float) -> None:
    if not isinstance(level, Real) or not 0 < level < 1:
        raise ValueError(f"level must lie between 0 and 1, such as 0.95; got {level!r}.")


def tails(level: float) -> Floats:
    """The probabilities below the two ends of a central interval."""
    check_level(level)
    return np.array([(1 - level) / 2, (1 + level) / 2])


def t_interval(
    estimate: ArrayLike, std_error: ArrayLike, df: ArrayLike = np.inf, level: float = 0.95
) -> pd.DataFrame:
    """Student's t intervals, as columns ``lower`` and ``upper``. Infinite ``df`` gives the normal.

    The rows keep the index of ``estimate``, if it is a Series.
    """
    index = estimate.index if isinstance(estimate, pd.Series) else None
    centre = np.atleast_1d(np.asarray(estimate, np.float64))
    quantile = stdtrit(np.asarray(df, np.float64), tails(level)[1])
    margin = quantile * np.asarray(std_error, np.float64)
    return pd.DataFrame({"lower": centre - margin, "upper": centre + margin}, index)


def t_p_value(estimate: ArrayLike, std_error: ArrayLike, df: ArrayLike = np.inf) -> Floats:
    """The two-sided p-value for a true value of 0. It agrees with `t_interval` at every level."""
    with np.errstate(divide="ignore", invalid="ignore"):
        t = np.asarray(estimate, np.float64) / np.asarray(std_error, np.float64)
    return 2 * stdtr(np.asarray(df, np.float64), -np.abs(t))


class LeastSquares(NamedTuple):
    """Coefficients with their errors, in the order that `t_interval` takes them."""

    estimate: Floats
    std_error: Floats
    df: int


def least_squares(
    x: Floats,
    y: Floats,
    controls: Floats | None = None,
    *,
    weights: Floats | None = None,
    groups: Ints | None = None,
    errors: Literal["robust", "classical"] = "robust",
) -> LeastSquares:
    """Regress ``y`` on an intercept, the controls and ``x``, and give the coefficients of ``x``.

    By Frisch–Waugh they come from what the controls leave of ``x``, so controls may be redundant.

    Parameters
    ----------
    x, controls : arrays with a column for each regressor
    weights : array, optional
        Sampling weights. Rows of weight 0 are left out.
    groups : array, optional
        The number of each row's group. Rows of one group need not be independent.
    errors : "robust" or "classical"
        Robust errors come from leaving out each row (HC3) or each group (CR3) in turn. They are
        NaN for a coefficient that rests on a single one. Classical errors assume equal variances
        and independent rows.

    Raises
    ------
    numpy.linalg.LinAlgError
        If the other regressors determine a column of ``x``.
    """
    weights = np.ones(len(y)) if weights is None else weights
    used = weights > 0
    root = np.sqrt(weights[used] / weights[used].mean())
    n = len(root)

    controls = np.empty((n, 0)) if controls is None else controls[used]
    controls = np.column_stack([np.ones(n), _in_deviations(controls)[0]])
    basis = orth(root[:, None] * controls, rcond=_ROUNDING)
    x, unit = _in_deviations(x[used])
    x = root[:, None] * x
    x -= basis @ (basis.T @ x)
    y = root * (y[used] - y[used].mean())
    y -= basis @ (basis.T @ y)
    if np.linalg.matrix_rank(x, tol=_ROUNDING * np.sqrt(n)) < x.shape[1]:
        raise np.linalg.LinAlgError("The other regressors determine one of those of interest.")

    pseudo_inverse = np.linalg.pinv(x)  # each coefficient is a weighted sum of y: these weights
    estimate = pseudo_inverse @ y
    residuals = y - x @ estimate
    basis = np.column_stack([basis, np.linalg.qr(x).Q])
    df = n - basis.shape[1]
    if df < 1:
        variance = np.full(len(estimate), np.nan)
    elif errors == "classical":
        variance = (pseudo_inverse**2).sum(axis=1) * (residuals @ residuals) / df
    elif groups is None:
        variance = _leave_rows_out(pseudo_inverse, residuals, basis)
    else:
        members = list(pd.Series(groups[used]).groupby(groups[used]).indices.values())
        variance = _leave_groups_out(pseudo_inverse, residuals, basis, members)
        df = min(df, len(members) - 1)
    return LeastSquares(estimate / unit, np.sqrt(variance) / unit, df)


def _in_deviations(columns: Floats) -> tuple[Floats, Floats]:
    """Each column in standard deviations from its mean, and those units. A constant becomes 0."""
    varies = np.ptp(columns, axis=0) > 0
    unit = np.where(varies, columns.std(axis=0), 1.0)
    return np.where(varies, columns - columns.mean(axis=0), 0.0) / unit, unit


def _leave_rows_out(pseudo_inverse: Floats, residuals: Floats, basis: Floats) -> Floats:
    """The sum over the rows of the squared change in each coefficient when that row is left out."""
    leverage = (basis**2).sum(axis=1)
    exact = leverage > 1 - _ROUNDING  # these rows are fitted exactly, and show nothing of the noise
    held_out = residuals[~exact] / (1 - leverage[~exact])
    variance = pseudo_inverse[:, ~exact] ** 2 @ held_out**2
    variance[(np.abs(pseudo_inverse[:, exact]) > _ROUNDING).any(axis=1)] = np.nan
    return variance


def _leave_groups_out(
    pseudo_inverse: Floats, residuals: Floats, basis: Floats, members: list[Ints]
) -> Floats:
    """The same for groups. Rotated to its principal axes, a group acts as separate rows do."""
    variance = np.zeros(len(pseudo_inverse))
    for rows in members:
        rotation, singular_values, _ = np.linalg.svd(basis[rows], full_matrices=False)
        leverage = singular_values**2
        exact = leverage > 1 - _ROUNDING
        rotated = pseudo_inverse[:, rows] @ rotation
        held_out = (residuals[rows] @ rotation)[~exact] / (1 - leverage[~exact])
        variance += (rotated[:, ~exact] @ held_out) ** 2
        variance[(np.abs(rotated[:, exact]) > _ROUNDING).any(axis=1)] = np.nan
    return variance
