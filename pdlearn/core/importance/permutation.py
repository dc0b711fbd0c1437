"""Each tree's out-of-bag loss with one feature permuted, less its loss with none."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ...base.arrays import Floats, Ints
from ...base.limits import require_memory
from ...forest.bagged import Bagged
from ...forest.fitting import tree_blocks
from ...forest.kernel import kernel, shuffle_front, step, uniform
from ...forest.trees import Tree, Trees, tree_at
from ...parallel import imap
from ...seeds import task_rng
from .losses import SQUARED, Score, leaves_for, reset, rise, score_buffers, set_baseline
from .rewalk import BATCH, Paths, copy_features, path_buffers, rewalk, trace

_FEATURES_ON_A_PATH = 8  # about; so the work grows little with the number of features


class Block(NamedTuple):
    """Some trees, with what scoring them needs."""

    trees: Trees
    columns: Floats
    bags: Ints  # by tree and row
    states: Ints  # by tree: its random state
    out: Floats  # by tree and feature; all 0 at first


PermuteBlock = Callable[[Block, Paths, Score], None]


@step
def begin_tree(t: int, tree: Tree, block: Block, paths: Paths, score: Score) -> tuple[float, Ints]:
    """Score a tree with nothing permuted. Return its rows' weight, and the features to try."""
    n_rows = trace(tree, block.columns, block.bags[t], paths)
    weight = set_baseline(score, paths.rows[:n_rows], paths.predicted)
    if weight > 0:
        return weight, paths.features[: copy_features(tree, block.columns, paths)]
    block.out[t] = np.nan
    return weight, paths.features[:0]


@step
def _draw_by_weight(own: Floats, weights: Floats, state: Ints, paths: Paths, out: Floats) -> None:
    """What a permutation would do in the population: take values from rows drawn by weight.

    A draw is a point along the running total of the weights. That line is cut into n equal parts,
    and a guide gives the first row in each, so the search takes about two steps.
    """
    n = len(own)
    total = 0.0
    for i in range(n):
        total += weights[i]
        paths.running_weight[i] = total
    row = 0
    for part in range(n):
        row = _row_at(part / n * total, row, paths.running_weight[:n])
        paths.guide[part] = row
    for i in range(n):
        share = uniform(state)
        first = np.int64(paths.guide[int(share * n)])
        out[i] = own[_row_at(share * total, first, paths.running_weight[:n])]


@step
def _row_at(point: float, row: int, running_weight: Floats) -> int:
    """The row whose weight covers a point, searching on from ``row``."""
    while row < len(running_weight) - 1 and running_weight[row] <= point:
        row += 1
    return row


@step
def permute(own: Floats, weights: Floats, state: Ints, paths: Paths, out: Floats) -> None:
    """Fill ``out`` with the values ``own``, in random order. ``weights`` is empty if equal."""
    if len(weights):
        _draw_by_weight(own, weights, state, paths, out)
    else:
        for i in range(len(own)):
            out[i] = own[i]
        shuffle_front(out, len(out), state)


@step
def score_batch(
    tree: Tree, first: int, batch: Ints, weight: float, paths: Paths, score: Score, out: Floats
) -> None:
    """Store the rise in loss when each feature's values are replaced by its stand-ins."""
    for slot in range(len(batch)):
        reset(score, slot)
    rewalk(tree, first, paths, score)
    for slot, feature in enumerate(batch):
        out[feature] = rise(score, slot, weight)


@kernel
def permute_freely(block: Block, paths: Paths, score: Score) -> None:
    """Fill ``block.out``, permuting each feature among all of a tree's out-of-bag rows."""
    weights = score.weight[: len(score.row_weights)]
    for t in range(len(block.out)):
        tree = tree_at(block.trees, t)
        weight, used = begin_tree(t, tree, block, paths, score)
        n_rows = paths.stop[0]
        for first in range(0, len(used), BATCH):
            batch = used[first : first + BATCH]
            for slot in range(len(batch)):
                own = paths.own[first + slot, :n_rows]
                permute(own, weights, block.states[t:], paths, paths.stand_in[slot, :n_rows])
            score_batch(tree, first, batch, weight, paths, score, block.out[t])


def tree_importances(
    forest: Bagged,
    seed: int,
    n_jobs: int | None = 1,
    *,
    loss: int = SQUARED,
    permute_block: PermuteBlock = permute_freely,
) -> Floats:
    """One row per tree, one column per feature. A tree that cannot be scored gets NaN."""
    p, n = forest.columns.shape
    n_trees = forest.trees.n_trees
    require_memory(
        16 * n_trees * p, "The importance of each feature in each tree", "Use fewer trees."
    )
    states = task_rng(seed, "permute").bit_generator.random_raw(n_trees)
    spans = tree_blocks(n_trees, n * min(p, _FEATURES_ON_A_PATH))
    out = np.zeros((n_trees, p))

    def run(i: int) -> None:
        start, stop = spans[i]
        trees, n_ranks = leaves_for(loss, forest.trees.part(start, stop))
        bags = forest.bags.counts(start, stop)
        n_out = int((bags == 0).sum(axis=1).max())
        permute_block(
            Block(trees, forest.columns, bags, states[start:stop], out[start:stop]),
            path_buffers(trees, p, n_out),
            score_buffers(loss, forest, min(p, BATCH), n_out, n_ranks),
        )

    list(imap(run, len(spans), n_jobs=n_jobs))
    return out
