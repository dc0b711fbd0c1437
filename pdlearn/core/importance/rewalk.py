"""Walk again only the rows that a permuted feature sends elsewhere, from where they turn off.

A tree's out-of-bag rows are dealt down it once, which leaves each node with one stretch of them.
Rows are known by their *place* in that order. A permuted feature can change a row's path only at a
split on that feature. If it does, the row is *rerouted* from there, with that one value changed.
The rerouted rows of a whole batch of features are dealt down together, in one pass of the tree.
"""

from typing import NamedTuple

import numpy as np

from ...base.arrays import Floats, Ints
from ...base.limits import require_memory
from ...forest.kernel import step
from ...forest.trees import LEAF, Tree, Trees, goes_right
from ...forest.walk import VISIT, Visits, deal, out_of_bag, push
from .losses import Score, move

BATCH = 32  # features permuted at once; each has a *slot*, and so a bit of ``Paths.turned``
_SLOT_BITS = np.uint64(BATCH.bit_length() - 1)  # an entry is a place, followed by a slot
_UNLISTED = np.uint32(2**32 - 1)


class Paths(NamedTuple):
    """Where one tree's out-of-bag rows went, and buffers for sending some of them again."""

    rows: Ints  # by place: the row of the table
    predicted: Floats  # by place: the value of its leaf
    start: Ints  # by node: where its stretch starts
    stop: Ints
    features: Ints  # those that the tree splits on
    position: Ints  # by feature: where it stands in ``features``
    own: Floats  # by position and place: the row's value, now close in memory to its neighbours'
    stand_in: Floats  # by slot and place: the permuted value
    turned: Ints  # by place: a bit for each slot that has turned it off its path
    rerouted: Ints  # an entry for each row and slot
    running_weight: Floats  # this and the next are for drawing rows by weight
    guide: Ints
    stack: Visits


def path_buffers(trees: Trees, n_features: int, n_rows: int) -> Paths:
    """Buffers for trees with up to ``n_rows`` out-of-bag rows each."""
    n_nodes = trees.most_nodes
    n_listed = min(n_features, n_nodes)
    n_slots = min(n_listed, BATCH)
    require_memory(
        8 * (n_listed + 2 * n_slots) * n_rows, "Permutation importance", "Use fewer rows."
    )
    return Paths(
        rows=np.empty(n_rows + 1, np.uint32),
        predicted=np.empty(n_rows),
        start=np.empty(n_nodes, np.uint32),
        stop=np.empty(n_nodes, np.uint32),
        features=np.empty(n_listed, np.uint32),
        position=np.empty(n_features, np.uint32),
        own=np.empty((n_listed, n_rows)),
        stand_in=np.empty((n_slots, n_rows)),
        turned=np.empty(n_rows, np.uint32),
        rerouted=np.empty(n_slots * n_rows + 1, np.uint64),
        running_weight=np.empty(n_rows),
        guide=np.empty(n_rows, np.uint32),
        stack=np.empty(n_nodes + 1, VISIT),
    )


@step
def trace(tree: Tree, columns: Floats, bag: Ints, paths: Paths) -> int:
    """Deal the out-of-bag rows down to their leaves, and count them."""
    n_rows = out_of_bag(bag, paths.rows)
    paths.start[0], paths.stop[0] = 0, n_rows
    for at in range(len(tree.nodes)):  # children come after their parents
        node = tree.nodes[at]
        start, stop = paths.start[at], paths.stop[at]
        if node.rule == LEAF:
            paths.predicted[start:stop] = node.value
        else:
            middle = start + deal(paths.rows[start:stop], columns[node.feature], tree, at)
            paths.start[node.left], paths.stop[node.left] = start, middle
            paths.start[node.left + 1], paths.stop[node.left + 1] = middle, stop
    return n_rows


@step
def copy_features(tree: Tree, columns: Floats, paths: Paths) -> int:
    """Fill ``paths.own``. Count the features that can matter: those whose splits a row reaches."""
    for node in tree.nodes:
        paths.position[node.feature] = _UNLISTED
    n_used = 0
    for at in range(len(tree.nodes) - 1, -1, -1):
        node = tree.nodes[at]
        if (paths.position[node.feature] == _UNLISTED) & _splits_rows(tree, at, paths):
            _copy_feature(columns, node.feature, n_used, paths)
            n_used += 1
    n_listed = n_used
    for node in tree.nodes:  # a rerouted row may meet any of the others
        if (paths.position[node.feature] == _UNLISTED) & (node.rule != LEAF):
            _copy_feature(columns, node.feature, n_listed, paths)
            n_listed += 1
    return n_used


@step
def _splits_rows(tree: Tree, at: int, paths: Paths) -> bool:
    return (tree.nodes[at].rule != LEAF) & (paths.stop[at] > paths.start[at])


@step
def _copy_feature(columns: Floats, feature: int, position: int, paths: Paths) -> None:
    paths.features[position] = feature
    paths.position[feature] = position
    for place in range(paths.stop[0]):
        paths.own[position, place] = columns[feature, paths.rows[place]]


@step
def _turn(tree: Tree, at: int, slot: np.uint64, paths: Paths, n_entries: np.uint64) -> np.uint64:
    """Reroute each of a split's rows that its stand-in is the first to turn aside."""
    node = tree.nodes[at]
    rule, value = node.rule, node.value
    stand_in = paths.stand_in[slot]
    middle = paths.stop[node.left]
    for i in range(paths.start[at], paths.stop[at]):
        place = np.uint64(i)
        differs = goes_right(stand_in[place], rule, value, tree.level_bits) != (place >= middle)
        before = np.uint64(paths.turned[place])
        after = before | np.uint64(differs) << slot
        paths.turned[place] = after
        paths.rerouted[n_entries] = place << _SLOT_BITS | slot
        n_entries += np.uint64(after != before)
    return n_entries


@step
def _deal_rerouted(entries: Ints, tree: Tree, at: int, slot: np.uint64, paths: Paths) -> int:
    """As `deal`, but a row rerouted by the split's own feature goes by its stand-in."""
    rule, value = tree.nodes[at].rule, tree.nodes[at].value
    n_left = np.uint64(0)
    own = paths.own[paths.position[tree.nodes[at].feature]]
    stand_in = paths.stand_in[slot if slot < BATCH else np.uint64(0)]
    for i in range(len(entries)):
        entry = entries[i]
        entries[i], entries[n_left] = entries[n_left], entry
        plain, permuted = own[entry >> _SLOT_BITS], stand_in[entry >> _SLOT_BITS]
        x = permuted if entry % np.uint64(BATCH) == slot else plain
        n_left += np.uint64(not goes_right(x, rule, value, tree.level_bits))
    return np.int64(n_left)


@step
def rewalk(tree: Tree, first: int, paths: Paths, score: Score) -> None:
    """Score the rerouted rows of the batch that begins at ``paths.features[first]``.

    The right child goes first, so a node's entries are always the last in their buffer, and new
    ones can follow them.
    """
    paths.turned[: paths.stop[0]] = 0
    top = _visit(tree, 0, np.uint64(0), np.uint64(0), 0, paths)
    while top:
        top -= 1
        visit = paths.stack[np.uint64(top)]
        at, start, stop = visit.node, np.uint64(visit.start), np.uint64(visit.stop)
        node = tree.nodes[at]
        if node.rule == LEAF:
            for entry in paths.rerouted[start:stop]:
                place = entry >> _SLOT_BITS
                move(score, entry % np.uint64(BATCH), place, paths.predicted[place], node.value)
            continue
        slot = np.uint64(paths.position[node.feature]) - np.uint64(first)
        if slot < BATCH:
            stop = _turn(tree, at, slot, paths, stop)
        middle = start + np.uint64(
            _deal_rerouted(paths.rerouted[start:stop], tree, at, slot, paths)
        )
        top = _visit(tree, node.left, start, middle, top, paths)
        top = _visit(tree, node.left + 1, middle, stop, top, paths)


@step
def _visit(tree: Tree, at: int, start: int, stop: int, top: int, paths: Paths) -> int:
    """Stack a node if it has rerouted rows, or rows that it might turn. Return the new height."""
    return max(push(paths.stack, top, at, start, stop, 0), top + _splits_rows(tree, at, paths))
