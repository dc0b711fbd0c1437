"""The rows that terms are chosen and trees are grown on: all of them, or some of a long table."""

from functools import cached_property

import numpy as np

from ...base.arrays import Floats
from ...base.design import Design
from ...base.table import Table
from ...forest.fitting import Plan, grow_forest, mean_prediction
from ...forest.sorting import SortedColumns, sort_columns
from ...forest.walk import ROWS_IN_CACHE, sum_predictions
from ...seeds import task_rng
from .blocks import blocks
from .tuning import MAX_LEARNING_ROWS, RUN_OF_ROWS


class LearningSample:
    def __init__(self, table: Table, design: Design, seed: int) -> None:
        self.table = table
        self.groups = design.row_groups(table.n_rows)
        run = np.empty(table.n_rows, np.int64)
        run[np.argsort(self.groups, kind="stable")] = np.arange(table.n_rows) // RUN_OF_ROWS
        turn = task_rng(seed, "debias sample").permutation(run.max() + 1)
        self.has_row = turn[run] < MAX_LEARNING_ROWS // RUN_OF_ROWS
        self.rows = np.flatnonzero(self.has_row)
        self.design = design.take(self.rows)

    def out_of_bag(self, target: Floats, features: list[int], plan: Plan, seed: int) -> Floats:
        """Grow a forest on the sample, and predict every row by the trees that lack its group.

        ``target`` has a value for each row of the table, which is NaN if it is not to be used.
        """
        target = target[self.rows]
        pool = np.flatnonzero(~np.isnan(target))
        data = SortedColumns._make(field[features] for field in self._sorted_columns)
        grown = grow_forest(data, np.nan_to_num(target), plan, seed, pool=pool, design=self.design)
        by_group = np.zeros((plan.n_trees, self.groups.max() + 1), np.uint32)
        by_group[:, self.groups[self.rows]] = grown.bags.counts(0, plan.n_trees)
        sums = np.empty((2, self.table.n_rows))
        for rows in blocks(self.table.n_rows, len(features), at_least=ROWS_IN_CACHE):
            columns = self.table.columns[:, rows].take(features, axis=0)
            bags = by_group.take(self.groups[rows], axis=1)
            sums[:, rows] = sum_predictions(grown.trees, columns, bags)
        return mean_prediction(sums)

    @cached_property
    def _sorted_columns(self) -> SortedColumns:
        columns = self.table.columns.take(self.rows, axis=1)
        return sort_columns(columns, self.table.schema.n_levels)
