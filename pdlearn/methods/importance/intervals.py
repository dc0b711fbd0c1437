"""Intervals for importance that measure sampling error: refit the forest on other rows."""

import os
from math import e, sqrt
from typing import Any

import pandas as pd
from numpy.typing import ArrayLike

from ...base.arrays import Floats
from ...base.inference import check_level
from ...base.table import Data
from ...base.wording import check_choice, check_count
from ...core.importance.losses import choose_loss
from ...core.importance.per_tree import measure_importance
from ...models.reading import Fit, read_forest
from ...models.refit import RunOptions
from ...parallel import Progress, run_seed
from ...seeds import RandomState
from .refits import IMPORTANCE, LOST, MC_VARIANCE, Redraw, varies
from .sampling_error import METHODS, ImportanceIntervals

# The noise of having few trees is taken out of the spread, so a refit can make do with fewer.
_TREES_PER_REFIT_TREE = 4
_FEWEST_REFIT_TREES = 50
_LARGE_SAMPLE = 1000  # beyond this, a subsample grows as the root of n, as in randomForestSRC
# A feature of whole groups can be permuted only if several are out of bag together. Subsamples of
# fewer groups than this understate its error, so they take this many, or else most of them.
_FEWEST_GROUPS = 10
_MOST_OF_THE_GROUPS = 0.8


class RefitsTooSmall(ValueError):
    """The refits had too few rows to split or to score."""


def importance_intervals(
    forest: Any,
    X: Data,
    y: ArrayLike,
    *,
    method: str = "subsample",
    level: float = 0.95,
    loss: str | None = None,
    positive_class: object = None,
    sample_weight: ArrayLike | None = None,
    groups: ArrayLike | None = None,
    n_resamples: int = 100,
    subsample_size: int | None = None,
    n_trees: int | None = None,
    corrected: bool = True,
    random_state: RandomState = None,
    n_jobs: int | None = -1,
    client: Any = None,
    checkpoint: str | os.PathLike[str] | None = None,
    progress: Progress = None,
) -> ImportanceIntervals:
    """Out-of-bag importance, with intervals for its average over fresh samples of this size.

    The methods are those of Ishwaran and Lu (2019). Each grows forests with the same settings on
    other draws of the rows, and turns their spread into a standard error.

    Parameters
    ----------
    forest, X, y, loss, positive_class, sample_weight, groups : as in `oob_importance`
    method : "subsample", "jackknife" or "double_bootstrap"
        The first two draw m of the n rows without replacement, and measure the spread about the
        refits' mean or, more cautiously, about the forest's own value. The third draws n rows
        with replacement, and keeps the copies of a row in a tree's bag or out of it together.
        With groups, all three draw whole groups, and m and n count groups.
    level : float
    n_resamples : int
        The number of refitted forests.
    subsample_size : int, optional
        m; by default n/e up to 1,000 rows, and √(1000 n)/e beyond. Of groups it is at least 10,
        or four fifths if that is fewer.
    n_trees : int, optional
        Trees in each refit; by default a quarter of the forest's, and at least 50. The noise of
        having few trees is measured and taken out of the spread.
    corrected : bool
        For subsampling: scale the variance by m/(n − m), and extend the upper end, as a larger
        importance varies more. False gives the published m/n and ± z, which cover too seldom.
    random_state : int, NumPy generator or None
        With the same seed, the estimates are those of `oob_importance`.
    n_jobs, client, checkpoint, progress : as in `bootstrap_effects`

    Raises
    ------
    KeyboardInterrupt
        When interrupted. Its ``partial`` attribute is the result so far, or None.
    """
    return intervals_of(
        read_forest(forest, X, y, positive_class, sample_weight, groups),
        method=method,
        level=level,
        loss=loss,
        n_resamples=n_resamples,
        subsample_size=subsample_size,
        n_trees=n_trees,
        corrected=corrected,
        random_state=random_state,
        options=RunOptions(n_jobs, client, checkpoint, progress),
    )


def intervals_of(
    fit: Fit,
    *,
    method: str = "subsample",
    level: float = 0.95,
    loss: str | None = None,
    n_resamples: int = 100,
    subsample_size: int | None = None,
    n_trees: int | None = None,
    corrected: bool = True,
    random_state: RandomState = None,
    options: RunOptions,
) -> ImportanceIntervals:
    """`importance_intervals` for a forest that has been checked."""
    check_choice("method", method, tuple(METHODS))
    check_count("n_resamples", n_resamples, 2)
    check_level(level)
    scoring = choose_loss(loss, fit.model.positive_class)
    units = fit.design.units(fit.table.n_rows)
    unit = "rows" if fit.design.groups is None else "groups"
    size = _refit_size(method, len(units), unit, subsample_size)
    if n_trees is None:
        n_trees = max(_FEWEST_REFIT_TREES, fit.model.n_trees // _TREES_PER_REFIT_TREE)
    check_count("n_trees", n_trees, 2)
    seed = run_seed(random_state, options.checkpoint)
    importance = measure_importance(fit, scoring, seed, options.n_jobs)
    if importance.per_tree.iloc[:, 0].count() < 2:
        raise ValueError("An interval needs two trees or more with rows to score. Use more trees.")

    def collect(results: Floats) -> ImportanceIntervals:
        names = importance.per_tree.columns
        n_lost = results[:, LOST].sum(axis=0).astype(int) * varies(fit.table.columns)
        return ImportanceIntervals(
            importance,
            method,
            level,
            replicates=pd.DataFrame(results[:, IMPORTANCE], columns=names).rename_axis("refit"),
            mc_variance=pd.DataFrame(results[:, MC_VARIANCE], columns=names).rename_axis("refit"),
            n_lost=pd.Series(n_lost, names),
            n_rows=len(fit.design.rows_of(units)),
            size=size,
            corrected=corrected,
            seed=seed,
            n_groups=None if fit.design.groups is None else len(units),
        )

    refit = fit.refitter(n_trees)
    task = Redraw(refit, units, size, method == "double_bootstrap", scoring.kind, seed)
    identity = {
        "job": "importance_intervals",
        "loss": scoring.name,
        f"{unit} in a refit": size,
        "seed": seed,
    }
    return refit.run(
        task,
        n_resamples,
        collect,
        options,
        identity=identity,
        label="refits",
        fewest=2,
        check=_require_scores,
    )


def _require_scores(result: ImportanceIntervals) -> None:
    size = result.size
    unit = "rows" if result.n_groups is None else "groups"
    if result.replicates.iloc[:, 0].count() < 2:
        raise RefitsTooSmall(
            f"Refits on {size:,} {unit} had too few out-of-bag rows or classes to score. Use a "
            "larger subsample_size or, for a rare class, loss='brier'."
        )
    if result.importance.per_tree.any(axis=None) and not result.replicates.any(axis=None):
        raise RefitsTooSmall(
            f"Refits on {size:,} {unit} found no importance at all: those are too few to split. "
            "Use method='double_bootstrap', a larger subsample_size or a smaller node size."
        )


def _refit_size(method: str, n: int, unit: str, asked: int | None) -> int:
    if method == "double_bootstrap":
        if asked is not None:
            raise ValueError(f"The double bootstrap draws all n {unit}. Leave subsample_size out.")
        return n
    if unit == "groups" and n < 3:
        raise RefitsTooSmall("Subsampling needs three groups or more, and there are two.")
    if asked is None:
        size = round(min(n, sqrt(_LARGE_SAMPLE * n)) / e)
        fewest = min(_FEWEST_GROUPS, round(_MOST_OF_THE_GROUPS * n))
        return max(size, fewest) if unit == "groups" else size
    if check_count("subsample_size", asked, 2) >= n:
        raise ValueError(f"subsample_size must be less than the {n:,} {unit}; got {asked!r}.")
    return int(asked)
