"""Debiased effects within the levels of another feature, with a test that they are equal."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ...base.arrays import Floats, Ints
from ...base.inference import check_level
from ...base.result import p_in_words
from ...base.table import MISSING_LEVEL, Data, Features, Table
from ...base.wording import check_count
from ...core.effects.terms import Reference, Terms
from ...models.reading import read_fit
from ...parallel import Progress
from ...seeds import RandomState, root_seed, task_rng
from .debiaser import Adjusted, Debiaser
from .estimand import Estimand
from .finding import Compared, centring
from .result import DebiasedEffects
from .rows import Row, rows_of

MAX_SUBGROUPS = 60
_MAX_VALUES = 5  # a number with no more values than this needs no bins


@dataclass(frozen=True, repr=False, eq=False)
class SubgroupEffects(DebiasedEffects):
    """As `DebiasedEffects`, with a row for each term and subgroup.

    Attributes
    ----------
    p_equal : Series
        For each term, the p-value of the hypothesis that it is the same in every subgroup, on the
        result's scale.
    """

    by: Hashable
    subgroups: tuple[Hashable, ...]
    p_equal: pd.Series

    @property
    def index(self) -> pd.Index:
        pairs = [(term, subgroup) for term in self.p_equal.index for subgroup in self.subgroups]
        return pd.MultiIndex.from_tuples(pairs, names=["term", "subgroup"])

    @property
    def title(self) -> str:
        return f"{super().title}, by {self.by}"

    @property
    def notes(self) -> list[str]:
        tests = [
            f"Test that {term} has the same effect in every subgroup: {p_in_words(p_value)}."
            for term, p_value in self.p_equal.dropna().items()
        ]
        return [*tests, *super().notes]

    def _labels(self) -> list[str]:
        return [f"{term}, where {self.by} is {subgroup}" for term, subgroup in self.index]


def subgroup_effects(
    model: Any,
    X: Data,
    y: ArrayLike,
    features: Features = None,
    *,
    by: Hashable,
    bins: int | Sequence[float] | None = None,
    level: float = 0.95,
    reference: Reference = None,
    scale: str | None = None,
    population: str = "all",
    positive_class: object = None,
    sample_weight: ArrayLike | None = None,
    groups: ArrayLike | None = None,
    random_state: RandomState = None,
    n_jobs: int | None = -1,
    progress: Progress = None,
) -> SubgroupEffects:
    """The effects of `debiased_effects` within each subgroup, and a test that they are equal.

    Parameters
    ----------
    features : names or positions, optional
        By default, all but ``by``. A slope is over the subgroup's own values of the feature.
    by : name or position
        The feature whose levels are the subgroups. Rows that lack it are a subgroup too.
    bins : int or list of numbers, optional
        For a number: how many bins of equal counts, or the values at which to cut. By default,
        its own values if it has at most five, or else three bins.

    The other parameters are those of `debiased_effects`.
    """
    check_level(level)
    fit = read_fit(model, X, y, features, positive_class, sample_weight, groups)
    (splitter,) = fit.model.choose([by]).features
    names = fit.table.schema.names
    others = [names[j] for j in fit.model.features if j != splitter]
    if not others or (features is not None and splitter in fit.model.features):
        raise ValueError(f"by={by!r} makes the subgroups, so ask for other features' effects.")
    fit = fit.choose(others)
    subgroups = split(fit.table, splitter, bins)
    estimand = Estimand.of(fit, scale, population)
    terms = estimand.terms_by_feature(fit.model, reference)
    weights = fit.design.row_weights(fit.table.n_rows)

    def ask(adjusted: Adjusted) -> tuple[list[Row], dict[str, float]]:
        own = terms[adjusted.feature]
        members = [np.flatnonzero(is_member * weights) for is_member in subgroups.values()]
        plain = [estimand.uncorrected(fit.model, own, r) if len(r) else None for r in members]
        return within_subgroups(adjusted, own, adjusted.compare(own, estimand, subgroups), plain)

    debiaser = Debiaser(fit, root_seed(random_state))
    found = debiaser.for_each(list(terms), ask, n_jobs, progress)
    p_equal = {term: p for _, tests in found for term, p in tests.items()}
    return SubgroupEffects.of(
        fit.model,
        estimand,
        [*terms.values()],
        [row for rows, _ in found for row in rows],
        level,
        debiaser.seed,
        by=names[splitter],
        subgroups=tuple(subgroups),
        p_equal=pd.Series(p_equal, name="p_equal").rename_axis("term"),
    )


def within_subgroups(
    adjusted: Adjusted,
    terms: Terms,
    found: Mapping[str, Compared],
    uncorrected: Sequence[Floats | None],
) -> tuple[list[Row], dict[str, float]]:
    """A feature's rows, term by term, and each term's test of equality."""
    by_subgroup = [rows_of(terms, found, plain, i) for i, plain in enumerate(uncorrected)]
    rows = [row for term in zip(*by_subgroup, strict=True) for row in term]
    p_equal = dict.fromkeys(found, np.nan)
    for term, compared in found.items():
        if (estimates := compared.estimates) is not None:
            rng = task_rng(adjusted.debiaser.seed, "equal", adjusted.feature)
            p_equal[term] = estimates.together(centring(len(estimates.values)), rng).p_value
    return rows, p_equal


def split(
    table: Table, feature: int, bins: int | Sequence[float] | None = None
) -> dict[Hashable, Ints]:
    """The subgroups by name, each with whether every row is in it."""
    name, levels = table.schema.names[feature], table.schema.levels[feature]
    column = table.columns[feature]
    values = np.unique(column[~np.isnan(column)])
    subgroups: dict[Hashable, Ints]
    if levels is not None:
        if bins is not None:
            raise ValueError(f"bins is for a number, and {name!r} is a category.")
        subgroups = {levels[int(code)]: column == code for code in values}
    elif bins is None and len(values) <= _MAX_VALUES:
        subgroups = {int(v) if v.is_integer() else v: column == v for v in values.tolist()}
    else:
        subgroups = _bins(column, 3 if bins is None else bins)
    if np.isnan(column).any():
        subgroups[MISSING_LEVEL] = np.isnan(column)
    if not 2 <= len(subgroups) <= MAX_SUBGROUPS:
        raise ValueError(
            f"There must be 2 to {MAX_SUBGROUPS} subgroups, and {name!r} makes {len(subgroups):,}. "
            "Choose another feature, or other bins."
        )
    return subgroups


def _bins(column: Floats, bins: int | Sequence[float]) -> dict[Hashable, Ints]:
    """Each bin holds its upper end, and is named for the least and greatest value in it."""
    seen = ~np.isnan(column)
    if isinstance(bins, Sequence | np.ndarray):
        cuts = np.unique(np.asarray(bins, np.float64))
    else:
        count = check_count("bins", bins, minimum=2)
        cuts = np.quantile(column[seen], np.arange(1, count) / count, method="lower")
        # A top value that holds a whole bin's share of the rows gets a bin of its own.
        top = column[seen].max()
        cuts = np.minimum(cuts, np.nextafter(top, -np.inf))
    place = np.where(seen, np.searchsorted(cuts, column), -1)
    members = [place == k for k in np.unique(place[seen])]
    ends = [(column[rows].min(), column[rows].max()) for rows in members]
    for digits in range(4, 18):
        shown = [dict.fromkeys(f"{end:.{digits}g}" for end in pair) for pair in ends]
        names = [" to ".join(pair) for pair in shown]
        if len(set(names)) == len(names) and "e+" not in "".join(names):
            break
    return dict(zip(names, members, strict=True))
