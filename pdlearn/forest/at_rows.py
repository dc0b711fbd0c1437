"""Partial dependence at each row's own values, which Friedman's H needs. No grid is involved."""

from collections.abc import Sequence

import numpy as np

from ..base.arrays import Floats, Ints
from ..parallel import imap
from .dependence import Dependence
from .fitting import tree_blocks
from .kernel import kernel, step
from .one_pass import NO_AXIS, Axis, Branches, baseline, branch_buffers, follow_rows, walk_buffers
from .trees import Tree, Trees, tree_at
from .walk import Walk, deal


def average_at(forest: Dependence, features: Sequence[int], askers: Ints) -> Floats:
    """For each asking row, the mean prediction when all rows take its values of the features."""
    trees = forest.trees
    rows = np.arange(forest.columns.shape[1])
    first, second = [*(NO_AXIS._replace(feature=j) for j in features), NO_AXIS][:2]
    blocks = tree_blocks(trees.n_trees, len(rows))
    base = baseline(trees)

    def block(i: int) -> Floats:
        part = trees.part(*blocks[i])
        out = np.zeros(len(rows))
        walk = walk_buffers(part, rows)
        branches = branch_buffers(part, base, forest.weights)
        asking = askers.astype(np.uint32)
        _add_at_rows(part, forest.columns, first, second, asking, walk, branches, out)
        return out[askers]

    total = np.asarray(sum(imap(block, len(blocks), n_jobs=forest.n_jobs)))
    return base + total / (len(rows) * trees.n_trees)  # the weights have mean 1


@step
def _collect(
    tree: Tree, n_forks: int, columns: Floats, asking: Ints, branches: Branches, out: Floats
) -> None:
    """Deal the asking rows at each fork. A row collects the amount of every branch it enters.

    Forks are listed depth first, so a branch's rows are dealt anew only when the last fork below
    has finished with them.
    """
    spans = branches.boxes
    spans[0, 0], spans[0, 1] = 0, len(asking)
    for row in asking:
        out[row] += branches.amounts[0]
    for j in range(n_forks):
        at, above = branches.forks[j].node, branches.forks[j].branch
        left = 2 * j + 1
        start, stop = spans[above, 0], spans[above, 1]
        middle = start + deal(asking[start:stop], columns[tree.nodes[at].feature], tree, at)
        spans[left, 0], spans[left, 1] = start, middle
        spans[left + 1, 0], spans[left + 1, 1] = middle, stop
        for branch in range(left, left + 2):
            for row in asking[spans[branch, 0] : spans[branch, 1]]:
                out[row] += branches.amounts[branch]


@kernel
def _add_at_rows(
    trees: Trees,
    columns: Floats,
    first: Axis,
    second: Axis,
    asking: Ints,
    walk: Walk,
    branches: Branches,
    out: Floats,
) -> None:
    for t in range(len(trees.node_starts) - 1):
        tree = tree_at(trees, t)
        n_forks = follow_rows(tree, columns, first, second, walk, branches, walk.rows[:0])
        _collect(tree, n_forks, columns, asking, branches, out)
