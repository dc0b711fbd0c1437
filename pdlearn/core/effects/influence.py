"""The influence values that BCa needs, from the replicates that have been computed anyway."""

import numpy as np

from ...base.arrays import Floats, Ints
from ...seeds import task_rng
from ..intervals import regression_influence
from .resampling import resampled_rows

# The regression for influence values needs many more replicates than unknowns.
_REPLICATES_PER_UNIT = 2
_REPLICATES_PER_BATCH = 5
_MOST_UNITS = 1000  # its time grows as the square of the unknowns
_MOST_BATCHES = 500


def influence_values(replicates: Floats, indices: Ints, seed: int, n_units: int) -> Floats:
    """The influence of each row or group, from the replicates of the resamples ``indices``.

    With too few replicates, random batches of these units stand in for them: the sums of squares
    and cubes in BCa's acceleration add up over batches. What varies within a batch then acts as
    noise, which pulls the acceleration towards 0.
    """
    batch = np.arange(n_units)
    if n_units > min(len(indices) // _REPLICATES_PER_UNIT, _MOST_UNITS):
        n_batches = np.clip(len(indices) // _REPLICATES_PER_BATCH, 1, _MOST_BATCHES)
        batch = task_rng(seed, "groups").permutation(n_units) % n_batches
    sizes = np.bincount(batch)[:, None]
    counts = (
        np.bincount(batch[resampled_rows(seed, index, n_units)], minlength=len(sizes))
        for index in indices.tolist()
    )
    each = regression_influence(replicates, counts)
    return sizes * (each - (sizes * each).sum(axis=0) / n_units)
