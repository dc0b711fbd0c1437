"""Find the features that are the target in another form.

With one of those to lean on, a forest needs nothing else, and every other effect vanishes. Only
an exact restatement is certain; a strong cause can come close to one, and must not be removed.
"""

from math import ceil
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import gammaln

from ...base.questions import advice
from .choices import Record
from .features import Unusable
from .target import Target

_NEARLY = 0.98  # a rank correlation
_ROWS_TO_RANK = 20_000  # enough to tell whether it is that high
_ODDS = 1e4  # against an exact match by chance, for any of the features
_FIRST_LOOK = 500  # rows; nearly every feature fails on these, which spares a sort of them all
_MOST_BANDS = 20  # a column with more values is a rounding, whose ties may straddle a cut


class Giveaway(NamedTuple):
    certain: bool
    reason: str


def check_giveaway(
    feature: pd.Series, target: Target, keep: bool, n_features: int, record: Record
) -> None:
    """Raise `Unusable` for a certain giveaway that is not to be kept; warn of any other."""
    name = feature.name
    for _, column in pd.DataFrame(target.y).items():
        found = _find_giveaway(feature, column, n_features)
        if found is None:
            continue
        if found.certain and not keep:
            said = (
                f"{name} was set aside. {found.reason} Left in, it would hide every other effect. "
                "To use it anyway,"
            )
            record.warnings.append(advice(said, keep=[name]))
            raise Unusable(found.reason)
        said = (
            f"Check {name}. {found.reason} If it is a result of {column.name}, or another measure "
            "of it, it hides the other effects:"
        )
        record.warnings.append(advice(said, drop=[name]))
        return


def _find_giveaway(feature: pd.Series, target: pd.Series, n_features: int) -> Giveaway | None:
    """Compare a prepared feature with one numeric column of the target."""
    name = target.name
    gaps = feature.isna()
    evidence = np.log(_ODDS * n_features)
    if gaps.any() and _restates(gaps.to_numpy(float), target.to_numpy(float), evidence):
        return Giveaway(True, f"Whether it is blank gives {name} away.")
    feature = feature[~gaps]
    y = target[~gaps].to_numpy(float)
    if feature.dtype.kind == "f":
        x = feature.to_numpy()
    else:  # Levels are put in the order that suits the target, which makes a match easier.
        codes = pd.factorize(feature)[0]
        x = (np.bincount(codes, y) / np.bincount(codes))[codes]
        evidence += gammaln(codes.max() + 2)
    if np.ptp(x) == 0 or np.ptp(y) == 0:
        return None
    if _restates(x, y, evidence):
        return Giveaway(True, f"It gives {name} away: one can be worked out from the other.")
    if abs(_rank_correlation(x, y)) > _NEARLY or _in_step(x, y, evidence):
        return Giveaway(False, f"It follows {name} almost exactly.")
    return None


def _rank_correlation(x: np.ndarray, y: np.ndarray) -> float:
    """Spearman's, over evenly spaced rows. It is 0 if one of the two does not vary in those."""
    every = ceil(len(x) / _ROWS_TO_RANK)
    x, y = x[::every], y[::every]
    if np.ptp(x) == 0 or np.ptp(y) == 0:
        return 0.0
    return float(np.corrcoef(pd.Series(x).rank(), pd.Series(y).rank())[0, 1])


def _restates(x: np.ndarray, y: np.ndarray, evidence: float) -> bool:
    """Whether the coarser of the two is the finer one converted, rounded or cut into bands."""
    if not _in_step(x, y, evidence):
        return False
    coarse, fine = sorted((x, y), key=lambda values: len(np.unique(values)))
    bands = pd.Series(fine).groupby(coarse).agg(["min", "max"]).sort_values("min").to_numpy()
    widths = bands[:, 1] - bands[:, 0]
    gaps = bands[1:, 0] - bands[:-1, 1]
    if len(bands) > _MOST_BANDS or len(np.unique(fine)) <= 2 * len(bands):
        return True
    # Bands cut from one scale nearly touch. Groups set apart by a large effect leave a gap.
    usual_gap = np.median(np.diff(np.unique(fine)))
    return bool(np.median(gaps) <= max(0.1 * np.median(widths), 1.5 * usual_gap))


def _in_step(x: np.ndarray, y: np.ndarray, evidence: float) -> bool:
    """Whether no two rows are in a different order on x and y, beyond what chance explains."""
    if not (_same_order(x[:_FIRST_LOOK], y[:_FIRST_LOOK]) and _same_order(x, y)):
        return False
    counts = [np.unique(values, return_counts=True)[1] for values in (x, y)]
    fewer, more = sorted(map(len, counts))
    n_pairs = len(np.unique(x + 1j * y))
    if n_pairs > more and fewer <= _MOST_BANDS:  # Some value of the finer one lies in two bands.
        return False
    arrangements = min(gammaln(len(x) + 1) - gammaln(c + 1).sum() for c in counts)
    return bool(arrangements > evidence)


def _same_order(x: np.ndarray, y: np.ndarray) -> bool:
    """Whether y never falls as x rises, or never rises."""
    return any((np.diff(s * y[np.lexsort((s * y, x))]) >= 0).all() for s in (1, -1))
