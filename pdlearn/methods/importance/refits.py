"""One task of an importance interval: draw rows, grow a forest on them, and score it."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ...base.arrays import Floats, Ints
from ...core.importance.losses import RANKING
from ...core.importance.permutation import tree_importances
from ...models.refit import Refitter
from ...seeds import root_seed, task_rng

# The rows of the array that a refit returns. It has a column for each feature.
IMPORTANCE = 0  # NaN if fewer than two trees could be scored
MC_VARIANCE = 1
LOST = 2  # 1 where the feature or the outcome had only one value in the rows drawn


def varies(columns: Floats) -> NDArray[np.bool_]:
    """Whether each row of the array holds two different values; missing counts as one."""
    missing = np.isnan(columns)
    return ((columns != columns[:, :1]) & ~(missing & missing[:, :1])).any(axis=1)


@dataclass(frozen=True, eq=False)
class Redraw:
    """The task that threads or engines run, once for each refit."""

    refit: Refitter
    units: Ints  # the groups to draw from; without groups, the rows
    size: int
    with_replacement: bool
    loss: int
    seed: int

    def __call__(self, i: int) -> Floats:
        rng = task_rng(self.seed, "importance rows", i)
        drawn = self.units[rng.choice(len(self.units), self.size, self.with_replacement)]
        rows = self.refit.blank.design.rows_of(drawn)
        seed = root_seed(rng)
        n_features = len(self.refit.blank.table.columns)
        unscored = np.full(n_features, np.nan)
        if not self.refit.target_varies(rows):  # no tree would split
            none = unscored if self.loss == RANKING else np.zeros(n_features)
            return np.array([none, none, np.ones(n_features)])

        forest = self.refit.bagged(rows, seed)
        lost = ~varies(forest.columns)
        values = tree_importances(forest, seed, loss=self.loss)
        values = values[~np.isnan(values[:, 0])]
        if len(values) < 2:
            return np.array([unscored, unscored, lost])
        return np.array([values.mean(axis=0), values.var(axis=0, ddof=1) / len(values), lost])
