"""Conditional importance: permute a feature only among rows that are alike in its correlates."""

from dataclasses import replace
from functools import partial
from numbers import Real
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ...base.arrays import Floats, Ints
from ...base.limits import require_memory
from ...base.table import Data, Table
from ...base.wording import check_count
from ...core.importance.losses import Score, choose_loss
from ...core.importance.per_tree import Importance, measure_importance
from ...core.importance.permutation import Block, begin_tree, permute, score_batch
from ...core.importance.rewalk import BATCH, Paths
from ...forest.kernel import kernel, step
from ...forest.trees import LEAF, Tree, tree_at
from ...forest.walk import VISIT, Visits, deal, push
from ...models.reading import read_forest
from ...seeds import RandomState, root_seed

_MOST_CUTS = 64  # deeper splits would seldom divide a cell, and each costs a pass over the rows


def conditional_importance(
    forest: Any,
    X: Data,
    y: ArrayLike,
    *,
    threshold: float = 0.2,
    cell_size: int = 5,
    loss: str | None = None,
    positive_class: object = None,
    sample_weight: ArrayLike | None = None,
    groups: ArrayLike | None = None,
    random_state: RandomState = None,
) -> Importance:
    """Out-of-bag importance beyond what correlated features carry (Strobl et al., 2008).

    A tree's top 64 splits on a feature's correlates, each drawn right across the data, cut its
    out-of-bag rows into cells. The feature is permuted within each cell.

    Parameters
    ----------
    forest, X, y, loss, positive_class, sample_weight, groups, random_state : as in `oob_importance`
    threshold : float
        Condition on the features whose rank correlation with this one exceeds it in size.
        For a category, that is the largest correlation of any one level.
    cell_size : int
        A cut is skipped in a cell where it would leave fewer rows than this on a side. With 1,
        deep trees put most rows in cells of their own, where permuting changes nothing.
    """
    if not isinstance(threshold, Real) or not 0 <= threshold <= 1:
        raise ValueError(f"threshold is a correlation, from 0 to 1; got {threshold!r}.")
    fit = read_forest(forest, X, y, positive_class, sample_weight, groups)
    scoring = choose_loss(loss, fit.model.positive_class)
    related = association(fit.table, fit.design.weights) > threshold
    np.fill_diagonal(related, False)
    in_cells = partial(_permute, related, check_count("cell_size", cell_size))
    result = measure_importance(fit, scoring, root_seed(random_state), fit.model.n_jobs, in_cells)
    note = (
        f"Conditional: {related.any(axis=1).sum():,} of {len(related):,} features were permuted "
        f"within cells of the features correlated with them beyond {threshold:g}."
    )
    return replace(result, remarks=(*result.remarks, note))


def association(table: Table, weights: Floats | None = None) -> Floats:
    """For each pair of features, the size of their rank correlation; 0 for a constant."""
    widths = np.maximum(table.schema.n_levels, 1)
    require_memory(
        16 * int(widths.sum()) * int(widths.sum() + table.n_rows),
        "The correlations between the features",
        "Use fewer features or levels.",
    )
    weights = np.ones(table.n_rows) if weights is None else weights
    starts = widths.cumsum() - widths
    scores = np.empty((widths.sum(), table.n_rows))
    for start, n_levels, column in zip(starts, table.schema.n_levels, table.columns, strict=True):
        if n_levels:
            dummies = column == np.arange(n_levels)[:, None]
            shares = np.average(dummies, axis=1, weights=weights, keepdims=True)
            scores[start : start + n_levels] = dummies - shares
        else:
            scores[start] = _centred_ranks(column, weights)
    scores *= np.sqrt(weights)
    scores /= np.maximum(np.linalg.norm(scores, axis=1, keepdims=True), 1e-300)
    sizes = np.minimum(np.abs(scores @ scores.T), 1).round(9)  # processors differ in the last bits
    return np.maximum.reduceat(np.maximum.reduceat(sizes, starts, axis=0), starts, axis=1)


def _centred_ranks(column: Floats, weights: Floats) -> Floats:
    """The weight of smaller values less that of larger ones. A missing value is in the middle."""
    seen = ~np.isnan(column)
    own = np.unique(column[seen], return_inverse=True)[1]
    tied = np.bincount(own, weights[seen])
    up_to = tied.cumsum()
    ranks = np.zeros(len(column))
    ranks[seen] = ((up_to - tied) - (up_to[-1:] - up_to))[own]
    return ranks


class CellBuffers(NamedTuple):
    """What forms the cells, and buffers for them."""

    related: NDArray[np.bool_]  # by pair of features
    size: int
    queue: Ints  # nodes, from the root down
    cuts: Ints
    places: Ints  # cell by cell
    values: Floats  # of one cell: as they were, as permuted, and their rows' weights
    stack: Visits


def _permute(
    related: NDArray[np.bool_], size: int, block: Block, paths: Paths, score: Score
) -> None:
    n_rows = len(paths.rows)
    cells = CellBuffers(
        related,
        size,
        queue=np.empty(len(paths.start), np.uint32),
        cuts=np.empty(_MOST_CUTS, np.uint32),
        places=np.empty(n_rows, np.uint32),
        values=np.empty((3, n_rows)),
        stack=np.empty(_MOST_CUTS + 2, VISIT),
    )
    _permute_in_cells(block, paths, score, cells)


@step
def _choose_cuts(tree: Tree, feature: int, cells: CellBuffers) -> int:
    """List the splits on the feature's correlates, level by level from the root."""
    cells.queue[0] = 0
    n_queued = 1
    n_seen = 0
    n_cuts = 0
    while n_seen < n_queued and n_cuts < _MOST_CUTS:
        at = cells.queue[n_seen]
        n_seen += 1
        node = tree.nodes[at]
        if node.rule != LEAF:
            cells.queue[n_queued], cells.queue[n_queued + 1] = node.left, node.left + 1
            n_queued += 2
            cells.cuts[n_cuts] = at
            n_cuts += cells.related[feature, node.feature]
    return n_cuts


@step
def _permute_cell(
    own: Floats,
    places: Ints,
    state: Ints,
    paths: Paths,
    score: Score,
    cells: CellBuffers,
    out: Floats,
) -> None:
    size = len(places)
    before, after, weights = cells.values[0, :size], cells.values[1, :size], cells.values[2, :size]
    for i in range(size):
        before[i] = own[places[i]]
        weights[i] = score.weight[places[i]]
    permute(before, weights[: len(score.row_weights)], state, paths, after)
    for i in range(size):
        out[places[i]] = after[i]


@step
def _permute_feature(
    tree: Tree,
    feature: int,
    state: Ints,
    paths: Paths,
    score: Score,
    cells: CellBuffers,
    out: Floats,
) -> None:
    """Fill ``out`` with the feature's stand-ins. A visit's mark is the next cut to try."""
    n_cuts = _choose_cuts(tree, feature, cells)
    for place in range(len(out)):
        cells.places[place] = place
    top = push(cells.stack, 0, 0, 0, len(out), 0)
    while top:
        top -= 1
        start, stop, cut = cells.stack[top].start, cells.stack[top].stop, cells.stack[top].mark
        places = cells.places[start:stop]
        if cut < n_cuts and len(places) >= 2 * cells.size:
            at = cells.cuts[cut]
            n_left = deal(places, paths.own[paths.position[tree.nodes[at].feature]], tree, at)
            middle = start + (n_left if min(n_left, len(places) - n_left) >= cells.size else 0)
            top = push(cells.stack, top, 0, start, middle, cut + 1)
            top = push(cells.stack, top, 0, middle, stop, cut + 1)
        else:
            own = paths.own[paths.position[feature]]
            _permute_cell(own, places, state, paths, score, cells, out)


@kernel
def _permute_in_cells(block: Block, paths: Paths, score: Score, cells: CellBuffers) -> None:
    for t in range(len(block.out)):
        tree = tree_at(block.trees, t)
        weight, used = begin_tree(t, tree, block, paths, score)
        for first in range(0, len(used), BATCH):
            batch = used[first : first + BATCH]
            for slot, feature in enumerate(batch):
                stand_in = paths.stand_in[slot, : paths.stop[0]]
                _permute_feature(tree, feature, block.states[t:], paths, score, cells, stand_in)
            score_batch(tree, first, batch, weight, paths, score, block.out[t])
