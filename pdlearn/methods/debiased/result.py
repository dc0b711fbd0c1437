"""The result of debiasing: a row for each term, which says whether it can be trusted."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

import numpy as np
import pandas as pd

from ...base.inference import t_interval
from ...base.result import Result
from ...base.wording import listing
from ...core.effects.terms import Terms, term_notes
from ...models.model import Model
from .cautions import explanations
from .estimand import POPULATIONS, Estimand
from .paper import paper_table
from .rows import Row
from .scales import LABELS, is_ratio
from .sensitivity import Shares

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_INSTEAD = {
    "treated": "the effect on the rows that have the level",
    "overlap": "the effect on the rows that could have had other values",
}


@dataclass(frozen=True, repr=False, eq=False)
class DebiasedEffects(Result):
    """Corrected effects with confidence intervals. `to_frame` has these columns:

    - ``estimate``, ``std_error``, ``lower``, ``upper``. A ratio's error is that of its logarithm.
    - ``forest_estimate``: the model's own uncorrected effect, over all rows.
    - ``overlap``: the share of the feature's variance that the other features do not explain.
    - ``trusted``: False where a check says that the interval may not cover; ``caution`` says which.
    - ``p_value``: for no effect. It is the same on every scale.

    Attributes
    ----------
    scale : str or None
        None for differences in a numeric outcome.
    positive_class : label or None
        The class whose probability is studied.
    population : "all", "treated" or "overlap"
    seed : int
        Pass it as ``random_state`` to repeat the run.
    """

    outcome: str
    scale: str | None
    positive_class: Any
    population: str
    level: float
    rows: tuple[Row, ...]
    seed: int
    remarks: tuple[str, ...]

    @classmethod
    def of(
        cls,
        model: Model,
        estimand: Estimand,
        terms: Sequence[Terms],
        rows: Sequence[Row],
        level: float,
        seed: int,
        **more: Any,
    ) -> Self:
        remarks = (*term_notes(terms, model.table.n_rows), *model.notes, *design_notes(model))
        return cls(
            model.outcome,
            estimand.scale,
            model.positive_class,
            estimand.population,
            level,
            tuple(rows),
            seed,
            remarks,
            **more,
        )

    @property
    def index(self) -> pd.Index:
        return pd.Index([row.term for row in self.rows], name="term")

    @cached_property
    def table(self) -> pd.DataFrame:
        return pd.DataFrame([row.columns(self.scale, self.level) for row in self.rows], self.index)

    @property
    def estimate(self) -> pd.Series:
        return self.table["estimate"].copy()

    @property
    def title(self) -> str:
        scale = "" if self.scale is None else f", as {LABELS[self.scale]}s"
        what = f"{self.outcome}{POPULATIONS[self.population]}{scale}"
        return f"Debiased effects on {what}, with {100 * self.level:g}% intervals"

    @property
    def notes(self) -> list[str]:
        notes = list(self.remarks)
        if is_ratio(self.scale):
            notes.append("std_error is that of the ratio's logarithm.")
        notes += explanations(reason for row in self.rows for reason in row.finding.cautions)
        for population, meaning in _INSTEAD.items():
            if terms := [row.term for row in self.rows if row.finding.instead == population]:
                notes.append(
                    f"For {listing(dict.fromkeys(terms))}, the data can tell {meaning}: "
                    f"ask with population={population!r}."
                )
        return notes

    def conf_int(self, level: float | None = None) -> pd.DataFrame:
        """Each term's interval: columns lower and upper. By default, at the result's own level."""
        level = self.level if level is None else level
        ends = [row.interval(self.scale, level) for row in self.rows]
        return pd.DataFrame(ends, self.index, ["lower", "upper"])

    def to_frame(self) -> pd.DataFrame:
        return self.table.copy()

    def adjusted_means(self) -> pd.DataFrame:
        """For each comparison, the mean outcome if the population had the level, or the reference.

        The columns are ``mean``, its ``lower`` and ``upper``, and the same with ``reference_``.
        """
        ends = np.full((len(self.rows), 2, 3), np.nan)
        for own, row in zip(ends, self.rows, strict=True):
            if (pair := row.finding.means) is not None:
                errors = np.sqrt(pair.covariance.diagonal())
                own[:, 0] = pair.values
                own[:, 1:] = t_interval(pair.values, errors, pair.df, self.level)
        names = ["mean", "lower", "upper", "reference_mean", "reference_lower", "reference_upper"]
        return pd.DataFrame(ends.reshape(-1, 6), self.index, names).dropna(subset="mean")

    def to_table(self) -> pd.DataFrame:
        """A table for a paper, as text: a row per level, with "estimate (interval)" and p-values.

        Export it as any DataFrame, such as with ``to_latex``, ``to_markdown`` or ``to_excel``.
        """
        return paper_table(self.rows, self.table, self.scale, self.level)

    def sensitivity(self) -> pd.DataFrame:
        """How strong a hidden confounder would have to be, as a share of unexplained variance.

        A strength of 0.1 is a confounder that explains a tenth of what is left in the outcome and
        a tenth of what is left in the feature. The columns are the strength that could
        ``explain_away`` the estimate, that which could ``lose_significance``, and the
        ``strongest_recorded`` feature with its own ``recorded_strength``.
        """
        records = []
        for row in self.rows:
            exposure, distance = row.finding.exposure, abs(row.finding.difference)
            lower, upper = row.interval(None, self.level)
            name = next(iter(exposure.recorded), None)
            to_zero = exposure.needed_to_move(distance)
            to_end = exposure.needed_to_move(np.maximum(distance - (upper - lower) / 2, 0))
            strength = np.nan if name is None else exposure.recorded[name].strength
            records.append((to_zero, to_end, name, strength))
        names = ["explain_away", "lose_significance", "strongest_recorded", "recorded_strength"]
        return pd.DataFrame(records, self.index, names)

    def recorded_strengths(self, term: Any) -> pd.DataFrame:
        """Each other feature's strength as a confounder of one term, the strongest first."""
        if term not in self.index:
            raise ValueError(f"There is no term {term!r}. The terms are {listing(self.index)}.")
        recorded = self.rows[self.index.get_loc(term)].finding.exposure.recorded
        records = [(*shares, shares.strength) for shares in recorded.values()]
        index = pd.Index(list(recorded), name="feature", tupleize_cols=False)
        return pd.DataFrame(records, index, [*Shares._fields, "strength"])

    def bias_bound(self, of_outcome: float, of_feature: float) -> pd.Series:
        """The most that a hidden confounder with these two shares could bias each difference."""
        if not (0 <= of_outcome <= 1 and 0 <= of_feature < 1):
            raise ValueError(f"Shares lie between 0 and 1; got {of_outcome!r} and {of_feature!r}.")
        scales = pd.Series([row.finding.exposure.scale for row in self.rows], self.index)
        return (scales * Shares(of_outcome, of_feature).bias_factor).rename("bias_bound")

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Draw the intervals. A slope is shown for a typical step, so that rows can be compared."""
        from ...plots.debiased import plot_debiased

        steps = np.array([1.0 if is_ratio(self.scale) else row.step for row in self.rows])
        table = self.table.copy()
        table[["estimate", "lower", "upper", "forest_estimate"]] *= steps[:, None]
        table.index = [
            name if step == 1 else f"{name}, per {step:,g}"
            for name, step in zip(self._labels(), steps, strict=True)
        ]
        scale = "" if self.scale is None else f": {LABELS[self.scale]}"
        label = f"Effect on {self.outcome}{POPULATIONS[self.population]}{scale}"
        return plot_debiased(table, self.level, label, ax, ratio=is_ratio(self.scale))

    def _labels(self) -> list[str]:
        return [row.term for row in self.rows]


def design_notes(model: Model) -> list[str]:
    """What a reader must know about how the rows were sampled."""
    notes = []
    if model.design.weights is not None:
        notes.append("Rows count in proportion to their sampling weights.")
    if model.design.groups is not None:
        n_groups = len(model.design.units(model.table.n_rows))
        notes.append(f"The rows come in {n_groups:,} groups, and the errors allow for that.")
    return notes
