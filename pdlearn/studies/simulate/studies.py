"""A simulation study: draw data with a known truth, apply a method, and do it many times."""

import os
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from ...base.wording import check_count
from ...forest.fitting import ALGORITHM_VERSION
from ...parallel import (
    Checkpoint,
    Progress,
    fingerprint,
    imap,
    n_threads,
    partial_result,
    run_seed,
    run_tasks,
)
from ...seeds import RandomState, root_seed
from .cases import Case, DrawData, Errors, Method, Truth, checked_truth, piloted
from .performance import Study


def study(
    design: DrawData,
    method: Method,
    truth: Truth,
    *,
    n_cases: int = 1000,
    tolerate: Errors = (),
    random_state: RandomState = None,
    n_jobs: int | None = -1,
    client: Any = None,
    checkpoint: str | os.PathLike[str] | None = None,
    progress: Progress = None,
) -> Study:
    """Measure a method's bias, RMSE, coverage and width on data whose truth is known.

    Parameters
    ----------
    design : function of ``seed``
        Returns one simulated data set, ``X, y``.
    method : function of ``X, y, seed``
        Returns a DataFrame with one row per term, or a result whose ``to_frame()`` is one. It needs
        the column ``estimate``. An interval is ``lower`` and ``upper``; further kinds are named as
        in ``bca_lower`` and ``bca_upper``. Any other numbers or flags are averaged. NaN means
        undefined. A Series holds estimates alone. A dict of columns, each in the order of
        ``truth``, is the quickest form.
    truth : mapping from term to its true value
        Only these terms are studied.
    n_cases : int
        The number of data sets. With the same seed, a longer study begins with the cases of a
        shorter one, and another method meets the same data sets.
    tolerate : tuple of exception types
        Count these errors of the method as failed cases. Any other stops the study.
    random_state, n_jobs, client, progress : as in `bootstrap_effects`
    checkpoint : path, optional
        Save the cases here as they come. The same call resumes or extends the study. The first
        case is always computed afresh, and a file that began with another is refused.

    Raises
    ------
    KeyboardInterrupt
        When interrupted. Its ``partial`` attribute is the study so far, or None.

    Examples
    --------
    >>> def design(seed):
    ...     return dgp1(100, 0.331, random_state=seed)
    >>> def method(X, y, seed):
    ...     forest = ForestRegressor(random_state=seed).fit(X, y)
    ...     return effect_size(forest, X, ["x1", "x3"]).estimate
    >>> study(design, method, {"x1": 0.331, "x3": 0}, n_cases=200)  # doctest: +SKIP
    """
    check_count("n_cases", n_cases)
    seed = run_seed(random_state, checkpoint)
    case = piloted(Case(design, method, checked_truth(truth), seed, tolerate))
    if client is None:
        case = replace(case, n_sharing=min(n_threads(n_jobs), max(1, n_cases - 1)))

    saved = None
    if checkpoint is not None:
        # Functions have no reliable fingerprint, but their results do. Single precision hides
        # the last bits, in which processors differ.
        first = np.nan_to_num(case.done[-1][2:].astype(np.float32), nan=0.0)
        identity = {
            "job": "study",
            "algorithm": ALGORITHM_VERSION,
            "terms": [str(term) for term in case.terms],
            "columns": case.columns,
            "design or method": fingerprint(first),
            "seed": seed,
        }
        saved = Checkpoint(checkpoint, identity)
    options: dict[str, Any] = {"n_jobs": n_jobs, "client": client, "progress": progress}
    with partial_result(case.collect):
        return case.collect(run_tasks(case, n_cases, label="cases", checkpoint=saved, **options))


def growing_study(
    design: DrawData,
    method: Method,
    truth: Truth,
    *,
    n_cases: int,
    random_state: RandomState = None,
) -> Iterator[Study]:
    """The same `study` after each of its cases in turn, on one core: for watching it grow."""
    case = piloted(Case(design, method, checked_truth(truth), root_seed(random_state), ()))
    rows = np.empty((check_count("n_cases", n_cases), len(case.done[0])))
    for index, row in enumerate(imap(case, n_cases, n_jobs=1)):
        rows[index] = row
        yield case.collect(rows[: index + 1])
