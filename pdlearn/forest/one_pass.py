"""Exact partial dependence on one or two features, in one pass of the rows through each tree.

A split on any other feature deals the rows as usual. A split on a feature of interest is a
*fork*: all the rows go both ways, and each branch stands for part of the grid. A leaf adds its
value, times its share of the rows, to the part of the grid that its branch stands for. That part
is a box, so four additions to a table of differences cover it, however large it is.

Above its first fork, a walk is the same for every feature. So curves of several features deal the
rows once, and each starts from there.
"""

from typing import NamedTuple

import numpy as np

from ..base.arrays import Floats, Ints
from .dealing import Dealt
from .kernel import kernel, step
from .trees import LEAF, Tree, Trees, goes_right, tree_at
from .walk import Walk, buffers, deal, push

# Branch 0 is the root. Fork j begins branches 2j + 1 (left) and 2j + 2 (right).
FORK = np.dtype([("node", "u4"), ("branch", "u4")])


class Axis(NamedTuple):
    """A feature of interest and its grid, in ascending order."""

    feature: int
    grid: Floats
    piece: int  # grid points handled at once: all of them, or 1 for levels, which have no order


NO_AXIS = Axis(-1, np.zeros(1), 1)


class Branches(NamedTuple):
    """Buffers for one tree's branches."""

    forks: np.ndarray
    amounts: Floats  # what the branch's own leaves add
    boxes: Ints  # the start and stop of the branch's part of each grid
    baseline: float  # taken from every leaf, so that a large mean costs no precision
    weights: Floats  # by row; empty if they are all 1


def branch_buffers(trees: Trees, baseline: float, weights: Floats | None = None) -> Branches:
    size = trees.most_nodes
    return Branches(
        forks=np.empty(size, FORK),
        amounts=np.empty(size),
        boxes=np.empty((size, 4), np.int64),
        baseline=baseline,
        weights=np.empty(0) if weights is None else weights,
    )


def baseline(trees: Trees) -> float:
    """A value on the scale of the predictions: the first tree's leftmost leaf."""
    nodes = trees.nodes[trees.node_starts[0] :]
    node = nodes[0]
    while node["rule"] != LEAF:
        node = nodes[node["left"]]
    return float(node["value"])


def walk_buffers(trees: Trees, rows: Ints) -> Walk:
    return buffers(trees, 0)._replace(rows=rows.astype(np.uint32))


@step
def _weight_of(rows: Ints, weights: Floats) -> float:
    if len(weights) == 0:
        return float(len(rows))
    total = 0.0
    for row in rows:
        total += weights[row]
    return total


@step
def follow_rows(
    tree: Tree,
    columns: Floats,
    first: Axis,
    second: Axis,
    walk: Walk,
    branches: Branches,
    n_left: Ints,
) -> int:
    """Send ``walk.rows`` down, and total the leaves of each branch. Return the number of forks.

    ``n_left`` is that of `Dealt`, or empty if the rows have not been dealt.
    """
    n_forks = 0
    branches.amounts[0] = 0.0
    top = push(walk.stack, 0, 0, 0, len(walk.rows), 0)
    while top:
        top -= 1
        visit = walk.stack[np.uint64(top)]
        at, start, stop, branch = visit.node, visit.start, visit.stop, visit.mark
        node = tree.nodes[at]
        if node.rule == LEAF:
            weight = _weight_of(walk.rows[start:stop], branches.weights)
            branches.amounts[branch] += (node.value - branches.baseline) * weight
        elif node.feature == first.feature or node.feature == second.feature:
            branches.forks[n_forks].node, branches.forks[n_forks].branch = at, branch
            for side in range(2):
                branches.amounts[2 * n_forks + 1 + side] = 0.0
                top = push(walk.stack, top, node.left + side, start, stop, 2 * n_forks + 1 + side)
            n_forks += 1
        else:
            if branch == 0 and len(n_left):
                middle = start + np.int64(n_left[at])
            else:
                middle = start + deal(walk.rows[start:stop], columns[node.feature], tree, at)
            top = push(walk.stack, top, node.left + 1, middle, stop, branch)
            top = push(walk.stack, top, node.left, start, middle, branch)
    return n_forks


@step
def _first_right(tree: Tree, at: int, grid: Floats, start: int, stop: int) -> int:
    """Where a split cuts places ``start`` to ``stop`` of a grid, by bisection."""
    node = tree.nodes[at]
    while start < stop:
        middle = (start + stop) >> 1
        right = goes_right(grid[middle], node.rule, node.value, tree.level_bits)
        start, stop = (start, middle) if right else (middle + 1, stop)
    return start


@step
def _narrow_boxes(tree: Tree, n_forks: int, first: Axis, second: Axis, branches: Branches) -> None:
    """Work out every branch's box from the root's. A fork comes after the one above it."""
    boxes = branches.boxes
    for j in range(n_forks):
        at, above = branches.forks[j].node, branches.forks[j].branch
        left = 2 * j + 1
        for k in range(4):
            boxes[left, k] = boxes[left + 1, k] = boxes[above, k]
        on_first = tree.nodes[at].feature == first.feature
        k = 0 if on_first else 2
        grid = first.grid if on_first else second.grid
        cut = _first_right(tree, at, grid, boxes[above, k], boxes[above, k + 1])
        boxes[left, k + 1] = boxes[left + 1, k] = cut


@step
def _paint(
    tree: Tree, n_forks: int, first: Axis, second: Axis, branches: Branches, differences: Floats
) -> None:
    """Add each branch's amount to its box, in a table with one spare row and column."""
    root = branches.boxes[0]
    for i in range(0, len(first.grid), first.piece):
        for j in range(0, len(second.grid), second.piece):
            root[0], root[1], root[2], root[3] = i, i + first.piece, j, j + second.piece
            _narrow_boxes(tree, n_forks, first, second, branches)
            for branch in range(2 * n_forks + 1):
                box = branches.boxes[branch]
                amount = branches.amounts[branch]
                if box[0] < box[1] and box[2] < box[3]:
                    differences[box[2], box[0]] += amount
                    differences[box[2], box[1]] -= amount
                    differences[box[3], box[0]] -= amount
                    differences[box[3], box[1]] += amount


@kernel
def add_differences(
    trees: Trees,
    columns: Floats,
    first: Axis,
    second: Axis,
    dealt: Dealt,
    walk: Walk,
    branches: Branches,
    out: Floats,
) -> None:
    """Paint tree ``t`` on ``out[t]``, or every tree on ``out[0]`` if that is all there is."""
    for t in range(len(trees.node_starts) - 1):
        tree = tree_at(trees, t)
        for i, row in enumerate(dealt.rows[t]):
            walk.rows[i] = row
        n_forks = follow_rows(tree, columns, first, second, walk, branches, dealt.n_left[t])
        _paint(tree, n_forks, first, second, branches, out[min(t, len(out) - 1)])


@kernel
def add_row_differences(
    trees: Trees,
    columns: Floats,
    first: Axis,
    second: Axis,
    rows: Ints,
    walk: Walk,
    branches: Branches,
    out: Floats,
) -> None:
    """Send each of ``rows`` down alone, in a walk of one row, and paint row ``i`` on ``out[i]``."""
    for t in range(len(trees.node_starts) - 1):
        tree = tree_at(trees, t)
        for i in range(len(rows)):
            walk.rows[0] = rows[i]
            n_forks = follow_rows(tree, columns, first, second, walk, branches, walk.rows[:0])
            _paint(tree, n_forks, first, second, branches, out[i])
