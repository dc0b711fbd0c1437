"""One table made ready once, for any number of effects, curves and subgroups."""

from collections.abc import Callable, Collection, Hashable, Mapping, Sequence
from dataclasses import replace
from typing import TypeVar

import numpy as np

from ...base.arrays import Ints
from ...core.effects.terms import Terms
from ...models.reading import Fit
from ...parallel import Progress, run_tasks
from ...parallel.libraries import limit_process
from .adjustment import Adjustment, LearnedOutcome
from .cautions import outcome_cautions
from .comparisons import Comparisons
from .estimand import Estimand
from .finding import Compared, Finding
from .learner import Learner
from .levels import LevelMeans
from .slopes import adjust_number, slope
from .splines import CurveFit, level_means, spline

Answer = TypeVar("Answer")


class Debiaser:
    """It uses the fit's rows, outcome and design, and none of the model's predictions.

    With ``absorb_groups``, each group has an intercept, so effects are within groups.
    """

    def __init__(self, fit: Fit, seed: int, *, absorb_groups: bool = False) -> None:
        self.fit = fit
        self.seed = seed
        self.has_weight = fit.design.row_weights(fit.table.n_rows) > 0
        table, design = fit.table, fit.design
        if not self.has_weight.all():
            rows = np.flatnonzero(self.has_weight)
            table, design = table.take(rows), design.take(rows)
        with limit_process():  # matrix products on one thread, so that sums keep their order
            learner = Learner(table, design, seed, absorb_groups)
            target = fit.target[self.has_weight]
            outcome = LearnedOutcome.learn(learner, target, fit.model.is_probability)
        self.outcome = replace(outcome, cautions=outcome_cautions(fit.model.predicts.derived))

    def for_each(
        self,
        features: Sequence[int],
        ask: Callable[["Adjusted"], Answer],
        n_jobs: int | None = 1,
        progress: Progress = False,
    ) -> list[Answer]:
        """Put the same questions to each feature, on threads. Only the answers are kept."""
        answers = {}

        def task(i: int) -> float:
            answers[i] = ask(Adjusted(self, features[i]))
            return 0.0

        run_tasks(task, len(features), n_jobs=n_jobs, progress=progress, label="features")
        return [answers[i] for i in range(len(features))]


class Adjusted:
    """One feature, with what has been learned in order to adjust it for the others."""

    def __init__(self, debiaser: Debiaser, feature: int) -> None:
        self.debiaser = debiaser
        self.feature = feature
        table = debiaser.outcome.learner.table
        column = table.columns[feature]
        n_values = len(np.unique(column[~np.isnan(column)]))
        self.learned: LevelMeans | Adjustment | None = None
        if n_values > 2 and table.schema.levels[feature] is None:
            self.learned = adjust_number(debiaser.outcome, feature)
        elif n_values > 1:
            self.learned = LevelMeans(debiaser.outcome, feature)

    def compare(
        self,
        terms: Terms,
        estimand: Estimand,
        subgroups: Mapping[Hashable, Ints] | None = None,
        only: Collection[str] | None = None,
    ) -> dict[str, Compared]:
        """Each of the feature's terms, or ``only`` some, in all rows or in each subgroup."""
        subgroups = {k: rows[self.debiaser.has_weight] for k, rows in (subgroups or {}).items()}
        undefined = Compared([Finding()] * max(1, len(subgroups)))
        found = {name: undefined for name in terms.names if only is None or name in only}
        if terms.problem or self.learned is None:
            return found
        if isinstance(self.learned, Adjustment):
            return {terms.names[0]: slope(self.learned, estimand.population, subgroups)}

        place = {point: k for k, point in enumerate(self.learned.points)}
        if (reference := place.get(terms.grid.points[terms.reference])) is None:
            return found
        comparisons = Comparisons(self.learned, reference, estimand, subgroups)
        others = np.delete(terms.grid.points, terms.reference)
        for name, point in zip(terms.names, others, strict=True):
            if name in found and point in place:
                found[name] = comparisons.compare(place[point])
        return found

    def curve(self) -> CurveFit:
        if self.learned is None:
            name = self.debiaser.fit.table.schema.names[self.feature]
            raise ValueError(f"Feature {name!r} has fewer than two values, so it has no curve.")
        if isinstance(self.learned, Adjustment):
            return spline(self.learned)
        return level_means(self.learned)
