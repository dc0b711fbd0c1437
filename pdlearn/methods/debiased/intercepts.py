"""An intercept for every level of some categories, absorbed as in fixed-effects regression."""

from collections.abc import Callable, Sequence
from functools import partial, reduce

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import splu

from ...base.arrays import Floats, Ints
from .by_group import weighted_group_sums

# A penalty too small to move a coefficient that the data fix. One that they do not fix gets an
# enormous error, where least squares would fail.
TRACE = 1e-8
_MAX_DENSE = 16  # levels; up to here a plain matrix is quicker than a sparse one


class Intercepts:
    """Weighted least squares on the dummies of ``factors``, which each give every row's level.

    Their levels are numbered end to end, so the first factor's come first.
    """

    def __init__(self, factors: Sequence[Ints], weight: Floats) -> None:
        self.factors = factors
        self.weight = weight
        self.starts = np.cumsum([0, *(factor.max() + 1 for factor in factors)])
        self.levels = np.array(factors) + self.starts[:-1, None]
        self.totals = np.bincount(self.levels.ravel(), np.tile(weight, len(factors)))
        # The first factor holds the overall mean, which the others would only repeat.
        self.penalty = np.full(len(self.totals), TRACE)
        self.penalty[: self.starts[1]] *= self.totals[: self.starts[1]] == 0

        self.solve: Callable[[Floats], Floats]
        rows = np.arange(len(weight))
        self.is_dense = len(self.totals) <= _MAX_DENSE
        if self.is_dense:
            self.dummies = np.zeros((len(self.totals), len(weight)))
            self.dummies[self.levels, rows] = 1
            self.weighted = self.dummies * weight
            products = self.weighted @ self.dummies.T + np.diag(self.penalty)
            self.solve = partial(np.linalg.solve, products)
        else:
            places = self.levels.ravel(), np.tile(rows, len(factors))
            self.dummies = sparse.csc_array((np.ones(self.levels.size), places))
            self.weighted = self.dummies @ sparse.diags_array(weight)
            products = self.weighted @ self.dummies.T + sparse.diags_array(self.penalty)
            self.solve = splu(sparse.csc_array(products), "MMD_AT_PLUS_A", 0.0).solve

    def fit(self, values: Floats) -> Floats:
        """The intercepts for a vector, or for each row of a matrix."""
        if self.is_dense or values.ndim == 1:
            return self.solve(self.weighted @ values.T).T
        # A sparse product would first copy the whole matrix.
        sums = [weighted_group_sums(values, self.weight, factor) for factor in self.factors]
        return self.solve(np.hstack(sums).T).T

    def predict(self, intercepts: Floats) -> Floats:
        if self.is_dense:
            return intercepts @ self.dummies
        return reduce(np.add, (intercepts.take(levels, axis=-1) for levels in self.levels))

    def absorb(self, values: Floats) -> Floats:
        """Subtract the fitted intercepts from ``values`` in place, and return those intercepts."""
        intercepts = self.fit(values)
        values -= intercepts if len(self.totals) == 1 else self.predict(intercepts)
        return intercepts

    def remove(self, values: Floats) -> Floats:
        """What the intercepts leave: with one factor, the values less their level's mean."""
        within = values.astype(np.float64)
        self.absorb(within)
        return within

    @property
    def n_fitted(self) -> int:
        """The degrees of freedom that the intercepts use."""
        return int(np.count_nonzero(self.totals)) - (len(self.levels) - 1)

    @property
    def leverage(self) -> Floats:
        """Each row's pull on its own fit: exact for one factor, and for several that cross."""
        shares = (1 / self.totals[self.levels]).sum(axis=0)
        return self.weight * (shares - (len(self.levels) - 1) / self.weight.sum())
