"""Passes over the rows of a matrix by group or by level, which NumPy could only make by copying."""

import numpy as np

from ...base.arrays import Floats, Ints
from ...forest.kernel import kernel


def group_sums(values: Floats, groups: Ints | None) -> Floats:
    """Sum a vector, or each row of a matrix, within groups."""
    if groups is None:
        return values
    if values.ndim == 1:
        return np.bincount(groups, values).astype(np.float64, copy=False)
    return weighted_group_sums(values, np.ones(len(groups)), groups)


def weighted_group_sums(columns: Floats, weight: Floats, groups: Ints) -> Floats:
    """``group_sums(columns * weight, groups)``."""
    sums = np.zeros((len(columns), groups.max() + 1))
    _add_to_groups(columns, weight, groups, sums)
    return sums


@kernel
def _add_to_groups(columns: Floats, weight: Floats, groups: Ints, sums: Floats) -> None:
    for j in range(len(columns)):
        for row in range(len(groups)):
            sums[j, np.uint64(groups[row])] += columns[j, row] * weight[row]


@kernel
def add_group_fits(columns: Floats, slopes: Floats, groups: Ints, fitted: Floats) -> None:
    """``fitted += (columns * slopes[:, groups]).sum(axis=0)``: each group has its own slopes."""
    for j in range(len(columns)):
        for row in range(len(groups)):
            fitted[row] += columns[j, row] * slopes[j, np.uint64(groups[row])]
