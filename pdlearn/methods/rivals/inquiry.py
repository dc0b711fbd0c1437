"""What every rival is asked: one feature's effect, on the scale that `effect_size` uses."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ...base.arrays import Floats, Ints
from ...base.limits import require_memory
from ...base.table import Data, as_frame
from ...base.wording import counted
from ...core.effects.terms import Reference, Terms, make_terms, term_notes
from ...forest.bagged import Bagged
from ...models.model import Model
from ...models.reading import Fit, read_forest

_FEWEST_IN_AN_ARM = 5


@dataclass(frozen=True, eq=False)
class RivalInquiry:
    """A forest, its own rows, and the feature whose effect is wanted."""

    fit: Fit
    bagged: Bagged
    terms: Terms  # turns a mean outcome for each of the feature's values into effects
    index: pd.Index

    @property
    def model(self) -> Model:
        return self.fit.model

    @property
    def y(self) -> Floats:
        """The outcome as numbers: 1 for the class of interest, if it is a class."""
        return self.bagged.y

    @property
    def weights(self) -> Floats:
        """The sampling weights, which are all 1 if there are none."""
        return self.fit.design.row_weights(len(self.y))

    @property
    def others(self) -> list[int]:
        """The positions of all the other features."""
        return [j for j in range(len(self.bagged.columns)) if j != self.terms.grid.feature]

    @property
    def remarks(self) -> list[str]:
        return [*term_notes([self.terms], len(self.y)), *self.model.notes]

    def arms(self) -> Ints:
        """Each row's arm, or treatment group: its place among the feature's values.

        A row of no weight may have a value of its own, and is then put in a neighbouring arm.
        """
        grid = self.terms.grid
        if grid.levels is None and len(grid.points) > 2:
            raise ValueError(
                f"This method compares groups, but {grid.name!r} is a number with "
                f"{len(grid.points):,} values. Make it a category, or use debiased_effects."
            )
        if grid.counts.min() < _FEWEST_IN_AN_ARM:
            raise ValueError(
                f"Each group needs {_FEWEST_IN_AN_ARM} rows or more, but {grid.name!r} is "
                f"{grid.labels.tolist()[grid.counts.argmin()]!r} in {grid.counts.min()}. "
                "Merge that group with another, or drop its rows."
            )
        n = len(self.y)
        k = len(grid.points)
        require_memory(40 * n * k, f"Comparing {k:,} groups on {n:,} rows", "Merge some groups.")
        return np.searchsorted(grid.points, self.bagged.columns[grid.feature]).clip(max=k - 1)

    def require_complete(self, feature: int) -> None:
        table = self.model.table
        if n_missing := table.n_missing(feature):
            raise ValueError(
                f"{table.schema.names[feature]!r} is missing in {counted(n_missing, 'row')}, and "
                "this method needs it in every row. Fill it in or drop those rows, and fit again."
            )

    def regressors(self, feature: int) -> Iterable[Floats]:
        """A numeric feature as one column, or a category as a 0/1 column for each level in turn."""
        column = self.bagged.columns[feature]
        levels = range(self.model.table.schema.n_levels[feature])
        return ((column == k).astype(np.float64) for k in levels) if levels else [column]


def ask(
    forest: Any,
    X: Data,
    y: ArrayLike,
    feature: Hashable,
    reference: Reference,
    positive_class: object,
    sample_weight: ArrayLike | None = None,
    groups: ArrayLike | None = None,
) -> RivalInquiry:
    """Check a rival's arguments against one another."""
    fit = read_forest(forest, X, y, positive_class, sample_weight, groups).choose(feature)
    model = fit.model
    if len(model.features) > 1:
        raise ValueError("This method studies one feature at a time. Call it once for each.")
    (terms,) = make_terms(model, 1, reference)
    if terms.problem:
        raise ValueError(terms.problem)
    inquiry = RivalInquiry(fit, fit.bagged(), terms, as_frame(X).index)
    inquiry.require_complete(terms.grid.feature)
    return inquiry
