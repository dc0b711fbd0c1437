"""Send rows down trees. A node deals its whole set of rows at once, with no branch on a row."""

from math import ceil
from typing import NamedTuple

import numpy as np

from ..base.arrays import Floats, Ints
from ..parallel import imap, n_threads
from .kernel import kernel, step
from .trees import LEAF, Tree, Trees, goes_right, tree_at

ROWS_IN_CACHE = 1 << 15  # few enough for their values to stay in the processor's cache
_ROWS_PER_NODE = 2  # with fewer in a walk, visiting the nodes costs more than the cache saves
_WORTH_THREADS = 100_000  # rows × trees; a smaller walk ends before threads could start

# A node still to visit, with places ``start`` to ``stop`` of the rows and a mark for the caller.
VISIT = np.dtype([("node", "u4"), ("start", "u4"), ("stop", "u4"), ("mark", "u4")])
Visits = np.ndarray


class Walk(NamedTuple):
    """Buffers for walking."""

    rows: Ints
    stack: Visits
    predicted: Floats


def buffers(trees: Trees, n_rows: int) -> Walk:
    return Walk(
        np.empty(n_rows, np.uint32), np.empty(trees.most_nodes + 1, VISIT), np.empty(n_rows)
    )


@step
def push(stack: Visits, top: int, node: int, start: int, stop: int, mark: int) -> int:
    """Add a visit, unless it has no rows. Return the new height of the stack."""
    visit = stack[np.uint64(top)]
    visit.node, visit.start, visit.stop, visit.mark = node, start, stop, mark
    return top + (stop > start)


@step
def deal(rows: Ints, column: Floats, tree: Tree, at: int) -> int:
    """Move the rows that a split sends left to the front, and count them."""
    rule, value = tree.nodes[at].rule, tree.nodes[at].value
    n_left = np.uint64(0)
    for i in range(len(rows)):
        row = rows[i]
        rows[i], rows[n_left] = rows[n_left], row
        n_left += np.uint64(not goes_right(column[row], rule, value, tree.level_bits))
    return np.int64(n_left)


@step
def predict_rows(tree: Tree, columns: Floats, first: int, last: int, walk: Walk) -> None:
    """Set ``walk.predicted`` for ``walk.rows[first:last]``, which get reordered."""
    top = push(walk.stack, 0, 0, first, last, 0)
    while top:
        top -= 1
        visit = walk.stack[np.uint64(top)]
        at, start, stop = visit.node, visit.start, visit.stop
        node = tree.nodes[at]
        rows = walk.rows[start:stop]
        if node.rule == LEAF:
            for row in rows:
                walk.predicted[row] = node.value
        else:
            middle = start + deal(rows, columns[node.feature], tree, at)
            top = push(walk.stack, top, node.left + 1, middle, stop, 0)
            top = push(walk.stack, top, node.left, start, middle, 0)


@step
def out_of_bag(bag: Ints, rows: Ints) -> int:
    """List the rows that a tree never drew, and count them."""
    count = 0
    for row in range(len(bag)):
        rows[np.uint64(count)] = row
        count += bag[row] == 0
    return count


@kernel
def _add_predictions(
    trees: Trees, columns: Floats, bags: Ints, at_once: int, walk: Walk, out: Floats
) -> None:
    for t in range(len(trees.node_starts) - 1):
        n_rows = out_of_bag(bags[min(t, len(bags) - 1)], walk.rows)
        for first in range(0, n_rows, at_once):
            last = min(first + at_once, n_rows)
            predict_rows(tree_at(trees, t), columns, first, last, walk)
            for row in walk.rows[first:last]:
                out[0, row] += walk.predicted[row]
                out[1, row] += 1


def sum_predictions(trees: Trees, columns: Floats, bags: Ints | None = None) -> Floats:
    """For each row, the sum and the number of predictions by trees whose bag lacks the row."""
    n_rows = columns.shape[1]
    out = np.zeros((2, n_rows))
    if bags is None:
        bags = np.zeros((1, n_rows), np.uint32)
    at_once = max(ROWS_IN_CACHE, _ROWS_PER_NODE * trees.most_nodes)
    _add_predictions(trees, columns, bags, at_once, buffers(trees, n_rows), out)
    return out


def by_first_tree(trees: Trees, columns: Floats) -> Ints:
    """The rows in the order of the first tree's leaves.

    Neighbours in this order stay together for long in the other trees too. In a table too large
    for the cache, that makes a walk about three times faster, and changes no result.
    """
    n_rows = columns.shape[1]
    first = trees.part(0, 1)
    walk = buffers(first, n_rows)
    no_bag = np.zeros((1, n_rows), np.uint32)
    _add_predictions(first, columns, no_bag, n_rows, walk, np.zeros((2, n_rows)))
    return walk.rows


def predict(trees: Trees, columns: Floats, n_jobs: int | None = 1) -> Floats:
    """The mean of the trees' predictions for each row."""
    n_rows = columns.shape[1]
    threads = n_threads(n_jobs) if n_rows * trees.n_trees > _WORTH_THREADS else 1
    size = min(ROWS_IN_CACHE, ceil(n_rows / threads))
    out = np.empty(n_rows)
    reorder = n_rows > ROWS_IN_CACHE and trees.n_trees > 1
    order = by_first_tree(trees, columns) if reorder else np.arange(n_rows)

    def block(i: int) -> None:
        rows = order[i * size : (i + 1) * size]
        out[rows] = sum_predictions(trees, columns.take(rows, axis=1))[0]

    list(imap(block, ceil(n_rows / size), n_jobs=threads))
    return out / trees.n_trees
