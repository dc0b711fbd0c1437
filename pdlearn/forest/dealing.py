"""Deal the rows down each tree once, so that the curves of several features can start there."""

from typing import NamedTuple

import numpy as np

from ..base.arrays import Floats, Ints
from ..parallel import imap
from .fitting import tree_blocks
from .kernel import kernel
from .trees import LEAF, Trees, tree_at
from .walk import Visits, buffers, deal, push

_FEWEST_CURVES = 4  # with fewer, dealing the rows first costs about as much as it saves
_MOST_KEPT = 1 << 26  # numbers of four bytes: 270 MB


class Dealt(NamedTuple):
    """Each array has a row for each tree."""

    rows: Ints  # in the order of the tree's leaves, so that every node's rows lie together
    n_left: Ints  # by node: how many of its rows it sends left

    def part(self, start: int, stop: int) -> "Dealt":
        return Dealt(self.rows[start:stop], self.n_left[start:stop])


def not_dealt(trees: Trees) -> Dealt:
    nothing = np.empty((trees.n_trees, 0), np.uint32)
    return Dealt(nothing, nothing)


def is_worth_dealing(trees: Trees, n_rows: int, n_curves: int) -> bool:
    return n_curves >= _FEWEST_CURVES and trees.n_trees * (n_rows + trees.most_nodes) <= _MOST_KEPT


def deal_rows(trees: Trees, columns: Floats, n_jobs: int | None) -> Dealt:
    n_rows = columns.shape[1]
    dealt = Dealt(
        np.tile(np.arange(n_rows, dtype=np.uint32), (trees.n_trees, 1)),
        np.empty((trees.n_trees, trees.most_nodes), np.uint32),
    )
    blocks = tree_blocks(trees.n_trees, n_rows)

    def block(i: int) -> None:
        part = trees.part(*blocks[i])
        _deal_rows(part, columns, buffers(part, 0).stack, dealt.part(*blocks[i]))

    list(imap(block, len(blocks), n_jobs=n_jobs))
    return dealt


@kernel
def _deal_rows(trees: Trees, columns: Floats, stack: Visits, dealt: Dealt) -> None:
    for t in range(len(dealt.rows)):
        tree = tree_at(trees, t)
        rows = dealt.rows[t]
        top = push(stack, 0, 0, 0, len(rows), 0)
        while top:
            top -= 1
            visit = stack[np.uint64(top)]
            at, start, stop = visit.node, visit.start, visit.stop
            node = tree.nodes[at]
            if node.rule != LEAF:
                n_left = deal(rows[start:stop], columns[node.feature], tree, at)
                dealt.n_left[t, at] = n_left
                top = push(stack, top, node.left + 1, start + n_left, stop, 0)
                top = push(stack, top, node.left, start, start + n_left, 0)
