"""Out-of-bag importance tree by tree, and the interval of Cook, Keenan and Lake."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ...base.result import MC_ERROR_NOTE, Result
from ...base.table import Data
from ...base.wording import check_count, counted
from ...models.reading import Fit, read_forest
from ...seeds import RandomState, root_seed, task_rng
from .. import intervals
from .losses import RANKING, Loss, choose_loss
from .permutation import PermuteBlock, permute_freely, tree_importances

if TYPE_CHECKING:
    from matplotlib.axes import Axes

FOREST_RANDOMNESS = (
    "This measures the forest's randomness on these data, not sampling error: "
    "it shrinks as trees are added."
)


@dataclass(frozen=True, repr=False, eq=False)
class Importance(Result):
    """How much worse the trees predict their out-of-bag rows when a feature is permuted.

    Attributes
    ----------
    per_tree : DataFrame
        One row per tree, one column per feature. It is 0 where the tree does not use the feature,
        and NaN for a tree that could not be scored.
    outcome, loss : str
        What is predicted (for a classifier, the class), and how predictions are scored.
    """

    outcome: str
    loss: str
    per_tree: pd.DataFrame
    remarks: tuple[str, ...]

    @property
    def title(self) -> str:
        return f"Importance for {self.outcome}: rise in out-of-bag {self.loss} when permuted"

    @property
    def notes(self) -> list[str]:
        return [MC_ERROR_NOTE, *self.remarks]

    def to_frame(self) -> pd.DataFrame:
        return pd.DataFrame({"importance": self.per_tree.mean(), "mc_error": self.per_tree.sem()})

    def per_tree_interval(
        self, level: float = 0.95, *, n_resamples: int = 1000, random_state: RandomState = None
    ) -> pd.DataFrame:
        """Cook's interval: resample the trees' values, and take percentiles of their mean.

        It measures the forest's randomness on fixed data, and shrinks to nothing as trees are
        added. It says whether there are enough trees to rank the features, not what new data
        would show.
        """
        check_count("n_resamples", n_resamples)
        values = self.per_tree.dropna().to_numpy()
        n_trees = len(values)
        rng = task_rng(root_seed(random_state), "trees again")
        means = np.empty((n_resamples, values.shape[1]))
        for resample in range(n_resamples):
            drawn = rng.integers(n_trees, size=n_trees)
            shares = np.bincount(drawn, minlength=n_trees) / n_trees
            means[resample] = np.einsum("t,tf->f", shares, values)  # each feature's mean over them
        ends = [intervals.percentile(column, level) for column in means.T]
        frame = pd.DataFrame(ends, self.per_tree.columns)
        frame.attrs["notes"] = [FOREST_RANDOMNESS]
        return frame

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Draw each importance with Cook's 95% interval."""
        from ...plots.importance import plot_importance

        label = "95% per-tree interval (the forest's randomness only)"
        return plot_importance(self, {label: self.per_tree_interval(random_state=0)}, ax)


def oob_importance(
    forest: Any,
    X: Data,
    y: ArrayLike,
    *,
    loss: str | None = None,
    positive_class: object = None,
    sample_weight: ArrayLike | None = None,
    groups: ArrayLike | None = None,
    random_state: RandomState = None,
) -> Importance:
    """Permutation importance on each tree's out-of-bag rows (Breiman, 2001), unscaled.

    Parameters
    ----------
    forest : fitted forest
        Ours or scikit-learn's, with ``bootstrap=True``.
    X, y : the rows that it was fitted on, in the same order
    loss : "brier", "misclassification" or "auc", optional
        For a classifier; the Brier score by default. AUC importance is the fall in AUC (Janitza,
        Strobl and Boulesteix, 2013). A numeric outcome is scored by mean squared error.
    positive_class : label, optional
        For a classifier, the class whose probability is scored.
    sample_weight, groups : a value for each row, optional
        Our forests remember theirs. For scikit-learn's, state the weights; groups need ours.
    random_state : int, NumPy generator or None
        Seeds the permutations.
    """
    fit = read_forest(forest, X, y, positive_class, sample_weight, groups)
    scoring = choose_loss(loss, fit.model.positive_class)
    return measure_importance(fit, scoring, root_seed(random_state), fit.model.n_jobs)


def measure_importance(
    fit: Fit,
    loss: Loss,
    seed: int,
    n_jobs: int | None,
    permute_block: PermuteBlock = permute_freely,
) -> Importance:
    """Score every tree, and label the result."""
    model = fit.model
    values = tree_importances(
        fit.bagged(), seed, n_jobs, loss=loss.kind, permute_block=permute_block
    )
    needed = "out-of-bag rows of both classes" if loss.kind == RANKING else "out-of-bag rows"
    n_unscored = np.isnan(values[:, 0]).sum()
    if n_unscored == len(values):
        raise ValueError(f"No tree has {needed} to score. Use more trees or more rows.")
    remarks = []
    if n_unscored:
        remarks.append(f"Left out for lack of {needed}: {counted(n_unscored, 'tree')}.")
    names = pd.Index(model.table.schema.names, name="feature", tupleize_cols=False)
    per_tree = pd.DataFrame(values, pd.RangeIndex(len(values), name="tree"), names, copy=False)
    return Importance(model.outcome, loss.name, per_tree, (*remarks, *model.notes))
