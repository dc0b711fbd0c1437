"""A forest's partial dependence, from the one-pass walk: of all trees, each tree, or each row."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from math import ceil
from threading import Lock
from typing import Any

import numpy as np

from ..base.arrays import Floats, Ints
from ..base.limits import require_memory
from ..parallel import imap
from .dealing import Dealt, deal_rows, is_worth_dealing, not_dealt
from .fitting import tree_blocks
from .one_pass import (
    NO_AXIS,
    Axis,
    add_differences,
    add_row_differences,
    baseline,
    branch_buffers,
    walk_buffers,
)
from .trees import Trees
from .walk import ROWS_IN_CACHE, by_first_tree

_CELLS_IN_CACHE = 1 << 15  # few enough for a block of curves to stay in the processor's cache
_LARGE_GRID = 50_000  # each block of trees paints a table of its own, so large grids get few blocks


@dataclass(eq=False)
class Dependence:
    """Trees, and the table whose rows they are averaged over."""

    trees: Trees
    columns: Floats
    weights: Floats | None = None
    n_jobs: int | None = 1
    n_curves: int = 1  # how many to expect over all the rows. They share the dealing of those

    _dealt: Dealt | None = field(default=None, init=False)
    _dealing: Lock = field(default_factory=Lock, init=False)

    def average(self, axes: Sequence[Axis], rows: Ints | None) -> Floats:
        """The mean over trees and ``rows``, with one dimension for each axis. None is all rows."""
        differences = sum(self._differences(axes, rows, each_tree=False))
        total = _undo_differences(differences, len(axes))[0]
        return baseline(self.trees) + total / (self._weight_of(rows) * self.trees.n_trees)

    def tree_curves(self, axis: Axis) -> Iterator[Floats]:
        """Each tree's own curve less the forest's `baseline`, a block of trees at a time."""
        for block in self._differences([axis], None, each_tree=True):
            yield _undo_differences(block, 1) / self._weight_of(None)

    def row_curves(self, axis: Axis) -> Floats:
        """Each row's curve, which is the partial dependence of a table of that row alone."""
        n_rows = self.columns.shape[1]
        size = max(32, _CELLS_IN_CACHE // len(axis.grid))
        base = baseline(self.trees)

        def block(i: int) -> Floats:
            rows = np.arange(i * size, min((i + 1) * size, n_rows))
            out = np.zeros((len(rows), 2, len(axis.grid) + 1))
            walk = walk_buffers(self.trees, rows[:1])
            branches = branch_buffers(self.trees, base)
            add_row_differences(self.trees, self.columns, axis, NO_AXIS, rows, walk, branches, out)
            return base + _undo_differences(out, 1) / self.trees.n_trees

        curves = np.empty((n_rows, len(axis.grid)))
        for i, part in enumerate(imap(block, ceil(n_rows / size), n_jobs=self.n_jobs)):
            curves[i * size : (i + 1) * size] = part
        return curves

    def _listed(self, rows: Ints | None) -> Ints:
        return np.arange(self.columns.shape[1]) if rows is None else rows

    def _weight_of(self, rows: Ints | None) -> float:
        rows = self._listed(rows)
        return len(rows) if self.weights is None else float(self.weights[rows].sum())

    def _differences(
        self, axes: Sequence[Axis], rows: Ints | None, *, each_tree: bool
    ) -> Iterator[Floats]:
        first, second = [*axes, NO_AXIS][:2]
        shape = (len(second.grid) + 1, len(first.grid) + 1)
        cells = shape[0] * shape[1]
        require_memory(48 * cells, "Partial dependence on this grid", "Pass a coarser grid.")
        columns, weights, walked = self._to_walk(self._listed(rows))
        n_rows = len(walked)
        work = n_rows + cells if each_tree else max(1, n_rows // (1 + cells // _LARGE_GRID))
        blocks = tree_blocks(self.trees.n_trees, work)
        base = baseline(self.trees)
        dealt = self._shared(columns) if rows is None else not_dealt(self.trees)

        def block(i: int) -> Floats:
            part = self.trees.part(*blocks[i])
            out = np.zeros((part.n_trees if each_tree else 1, *shape))
            walk = walk_buffers(part, walked)
            branches = branch_buffers(part, base, weights)
            start = dealt.part(*blocks[i])
            add_differences(part, columns, first, second, start, walk, branches, out)
            return out

        return imap(block, len(blocks), n_jobs=self.n_jobs)

    def _to_walk(self, rows: Ints) -> tuple[Floats, Floats | None, Ints]:
        """The columns, weights and rows. Many rows are copied out in a quicker order."""
        if len(rows) <= ROWS_IN_CACHE:
            return self.columns, self.weights, rows
        require_memory(8 * len(self.columns) * len(rows), "Partial dependence", "Use fewer rows.")
        order = by_first_tree(self.trees, self.columns)
        repeated = order.repeat(np.bincount(rows, minlength=len(order))[order])
        weights = None if self.weights is None else self.weights[repeated]
        return self.columns.take(repeated, axis=1), weights, np.arange(len(rows))

    def _shared(self, columns: Floats) -> Dealt:
        if not is_worth_dealing(self.trees, columns.shape[1], self.n_curves):
            return not_dealt(self.trees)
        with self._dealing:  # features may be asked for on several threads
            if self._dealt is None:
                self._dealt = deal_rows(self.trees, columns, self.n_jobs)
            return self._dealt


def _undo_differences(differences: Any, n_axes: int) -> Floats:
    if n_axes == 1:
        return differences[:, 0, :-1].cumsum(axis=1)
    return differences[:, :-1, :-1].cumsum(axis=1).cumsum(axis=2).transpose(0, 2, 1)
