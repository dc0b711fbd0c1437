"""The one learner: a trend, and a forest on what it leaves.

A forest is flat beyond its data, and slow to learn what is smooth. So the trend goes first, and
the forest looks for what it has no terms for, such as a map of neighbourhoods. The same learner
predicts the outcome, and each feature from the others.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...base.arrays import Floats, Ints
from ...base.design import Design
from ...base.table import Table
from ...forest.fitting import ANY_DEPTH, Plan
from ...forest.grower import Settings
from ...seeds import task_rng
from .intercepts import Intercepts
from .regressors import Regressors, make_regressors
from .ridge import Ridge
from .sample import LearningSample
from .shapes import Rows, Term, evaluate
from .trend import choose_terms
from .tuning import (
    FOREST_T,
    MAX_CANDIDATES,
    MAX_DUMMIES,
    N_TREES,
    SMALL_NODES,
)

GROUPS = -1  # stands for the groups where they are absorbed like a feature
# A penalty for each row that settles a tie between a product and plain terms in their favour.
_PRODUCT_PENALTY = 1e-6


@dataclass(frozen=True, eq=False)
class Trend:
    """A fit on chosen terms. Its arrays have a value for each row that it was fitted on."""

    terms: list[Term]
    slopes: Floats
    of_terms: Floats  # the prediction, without the absorbed intercepts
    residual: Floats

    @property
    def features(self) -> set[int]:
        return {shape.feature for term in self.terms for shape in term}


class Learner:
    """A table made ready once, for every trend and forest. All its rows must have weight."""

    def __init__(self, table: Table, design: Design, seed: int, absorb_groups: bool) -> None:
        self.table = table
        self.design = design
        self.seed = seed
        self.weight = design.row_weights(table.n_rows)
        self.regressors = make_regressors(table)
        many_levels = np.flatnonzero(table.schema.n_levels > MAX_DUMMIES).tolist()
        self.absorbed = {j: table.columns[j].astype(np.int64) for j in many_levels}
        if absorb_groups and design.groups is not None:
            self.absorbed[GROUPS] = design.groups
        self.sample = LearningSample(table, design, seed)

    def intercepts(self, rows: Rows, without: int | None) -> Intercepts:
        """One overall intercept, or one for each level of the absorbed features bar one."""
        weight = self.weight[rows]
        factors = list(self.factors(rows, without).values())
        return Intercepts(factors or [np.zeros(len(weight), np.int64)], weight)

    def factors(self, rows: Rows, without: int | None) -> dict[int, Ints]:
        return {j: codes[rows] for j, codes in self.absorbed.items() if j != without}

    def groups(self, rows: Rows) -> Ints | None:
        """The groups of some rows, numbered afresh."""
        if self.design.groups is None:
            return None
        return np.unique(self.design.groups[rows], return_inverse=True)[1]

    def trend(self, target: Floats, rows: Rows, without: int | None) -> Trend:
        """Predict ``target``, which has a value for each of ``rows``, from all features but one."""
        is_sampled = self.sample.has_row[rows]
        sample = np.arange(self.table.n_rows)[rows][is_sampled]
        regressors = self._sampled_regressors
        if len(sample) < regressors.values.shape[1]:
            regressors = self.regressors.take(sample)
        chosen = []
        if len(sample):
            intercepts, groups = self.intercepts(sample, without), self.groups(sample)
            chosen = choose_terms(regressors, without, target[is_sampled], intercepts, groups)

        # Where a cell is empty, a product can pose as its factors. So they are fitted beside it.
        terms = list(dict.fromkeys([*chosen, *((shape,) for term in chosen for shape in term)]))
        slopes, residual = self._regression(terms, rows, without).fit(target)
        return Trend(terms, slopes, slopes @ evaluate(self.regressors, terms, rows), residual)

    def gain(self, trend: Trend, guess: Floats, rows: Rows, without: int | None) -> Floats:
        """What another prediction adds to a trend: zeros, unless it is more than chance."""
        if not guess.any():
            return guess
        weight = self.weight[rows]
        new = self._regression(trend.terms, rows, without).fit(guess)[1]
        agreement = weight * new * trend.residual
        if agreement.sum() <= FOREST_T * np.linalg.norm(agreement):
            return np.zeros(len(new))
        return new * agreement.sum() / (weight @ new**2)

    def _regression(self, terms: list[Term], rows: Rows, without: int | None) -> Ridge:
        """A trend does not keep its regression, which is as large as the table."""
        columns = evaluate(self.regressors, terms, rows)
        is_product = np.array([len(term) > 1 for term in terms])
        penalty = is_product * _PRODUCT_PENALTY * columns.shape[1]
        return Ridge(columns, penalty, self.intercepts(rows, without))

    def forest(
        self, target: Floats, rows: Rows, features: set[int], *key: int, nodes: float = SMALL_NODES
    ) -> Floats:
        """A forest's out-of-bag prediction of ``target`` from some features, or else zeros.

        ``key`` tells this forest from every other, and ``nodes`` is its node size over √n.
        """
        n_sampled = np.count_nonzero(self.sample.has_row[rows])
        if not features or not n_sampled:
            return np.zeros(len(target))
        in_every_row = np.full(self.table.n_rows, np.nan)
        # Single precision, so that the last bits of a matrix product do not steer the trees.
        in_every_row[rows] = target.astype(np.float32)
        n_candidates = min(-(-len(features) // 2), MAX_CANDIDATES)
        node_size = max(5, int(nodes * np.sqrt(n_sampled)))
        plan = Plan(N_TREES, Settings(n_candidates, node_size, ANY_DEPTH, True))
        seed = int(task_rng(self.seed, "debias", *key).integers(2**32))
        guess = self.sample.out_of_bag(in_every_row, sorted(features), plan, seed)
        return np.nan_to_num(guess[rows])

    @cached_property
    def _sampled_regressors(self) -> Regressors:
        if self.sample.has_row.all():
            return self.regressors
        return self.regressors.take(self.sample.rows)
