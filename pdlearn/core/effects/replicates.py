"""The result of a bootstrap: one set of replicates, and both intervals from it."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from ...base.arrays import Floats
from ...base.inference import check_level
from ...base.result import Result
from ...base.wording import check_choice, warn
from .. import intervals
from .influence import influence_values
from .resampling import AT_BOUND, ESTIMATE, LOST, Resample
from .scales import as_scale, axis_label, is_ratio
from .size import EffectSize

if TYPE_CHECKING:
    from matplotlib.axes import Axes

METHODS = ("percentile", "bca")
A_RARE_VALUE = "a rare value or class"
_FEW_GROUPS = 30  # below this, a t interval is over 4% wider than a normal one


@dataclass(frozen=True, repr=False, eq=False)
class BootstrapEffects(Result):
    """Effects measured again on resamples of the rows.

    Attributes
    ----------
    estimate : Series
        The effects in the original fit.
    replicates : DataFrame
        One row per resample, one column per term; NaN where a resample could not give the term.
    n_lost : Series
        For each term, the resamples that lacked a rare level, value or class that it needs.
    n_rows : int
        The rows that a resample draws from: all that have weight.
    n_groups : int or None
        The groups, if it draws whole groups.
    seed : int
        Pass it as ``random_state`` to repeat or extend the run.
    scale, positive_class : as in `EffectSize`
        Ratios are stored as ratios. Their bias, standard error and intervals are computed on
        their logarithms.
    """

    outcome: str
    estimate: pd.Series
    replicates: pd.DataFrame
    n_lost: pd.Series
    n_rows: int
    seed: int
    remarks: tuple[str, ...] = ()
    scale: str | None = None
    positive_class: Any = None
    shortfall: str = A_RARE_VALUE  # what the lost resamples lacked
    n_groups: int | None = None

    @classmethod
    def collect(cls, effects: EffectSize, task: Resample, results: Floats) -> "BootstrapEffects":
        """Put the original effects beside what ``task`` has returned so far."""
        names = effects.estimate.index
        model = task.refit.blank
        derived = model.predicts.derived
        remarks = list(effects.remarks)
        if is_ratio(effects.scale):
            remarks += [
                f"{term}: in {count:,.0f} of {len(results):,} resamples, a probability was held "
                "half a row away from 0 or 1. An end of the interval may depend on this rule."
                for term, count in zip(names, results[:, AT_BOUND].sum(axis=0), strict=True)
                if count
            ]
        return cls(
            outcome=effects.outcome,
            estimate=effects.estimate,
            replicates=pd.DataFrame(results[:, ESTIMATE], columns=names).rename_axis("resample"),
            n_lost=pd.Series(results[:, LOST].sum(axis=0).astype(int), names),
            n_rows=len(model.design.rows_of(task.units)),
            seed=task.seed,
            remarks=tuple(remarks),
            scale=effects.scale,
            positive_class=effects.positive_class,
            shortfall=A_RARE_VALUE if derived is None else derived.shortfall,
            n_groups=None if model.design.groups is None else len(task.units),
        )

    @property
    def bias(self) -> pd.Series:
        """The mean replicate minus the estimate; for ratios, in logarithms."""
        return self._log_if_ratio(self.replicates).mean() - self._log_if_ratio(self.estimate)

    @cached_property
    def influence(self) -> dict[str, Floats]:
        """Each term's influence values: one per row or group, or per batch if resamples are few."""
        alike: dict[bytes, list[str]] = {}  # terms with the same failures share a regression
        for term, values in self.replicates.items():
            if (usable := np.isfinite(values.to_numpy())).any():
                alike.setdefault(usable.tobytes(), []).append(term)
        found: dict[str, Floats] = {}
        for pattern, terms in alike.items():
            indices = np.flatnonzero(np.frombuffer(pattern, bool))
            values = self._log_if_ratio(self.replicates[terms].to_numpy()[indices])
            columns = influence_values(values, indices, self.seed, self.n_groups or self.n_rows).T
            found.update(zip(terms, columns, strict=True))
        return found

    def conf_int(self, method: str = "percentile", level: float = 0.95) -> pd.DataFrame:
        """The ``"percentile"`` or ``"bca"`` interval of each term: columns lower and upper.

        An undefined or degenerate interval raises an `IntervalWarning` that says why. The same
        sentences are in the frame's ``attrs["notes"]``.
        """
        frame = self._intervals(method, level)
        for note in frame.attrs["notes"]:
            warn(note, intervals.IntervalWarning)
        return frame

    @property
    def title(self) -> str:
        what = f"{self.outcome}{as_scale(self.scale)}"
        return f"Effects on {what}: 95% intervals from {len(self.replicates):,} resamples"

    @property
    def notes(self) -> list[str]:
        notes = [*self.remarks, *self.losses]
        if self.n_groups is not None:
            notes.append(f"Each resample draws {self.n_groups:,} whole groups.")
            if self.n_groups < _FEW_GROUPS:
                notes[-1] += " With so few, the intervals are too narrow: use debiased_effects."
        if is_ratio(self.scale):
            notes.append("bias and std_error are those of the ratio's logarithm.")
        notes += self._intervals("bca", 0.95).attrs["notes"]
        notes.append(
            "These intervals show how the model's estimate varies; they do not undo its shrinkage."
        )
        return notes

    @property
    def losses(self) -> list[str]:
        """A sentence for each term that some resamples could not inform."""
        failed = (~np.isfinite(self.replicates)).sum()
        return [
            f"{term}: {max(lost, failed[term]):,} of {len(self.replicates):,} resamples lacked "
            f"{self.shortfall}; {failed[term]:,} of them gave no estimate and are left out."
            for term, lost in self.n_lost.items()
            if (lost or failed[term]) and np.isfinite(self.estimate[term])
        ]

    def to_frame(self, level: float = 0.95) -> pd.DataFrame:
        spread = self._log_if_ratio(self.replicates).std()
        summary = {"estimate": self.estimate, "bias": self.bias, "std_error": spread}
        both = [self._intervals(method, level).add_prefix(f"{method}_") for method in METHODS]
        return pd.concat([pd.DataFrame(summary), *both], axis=1)

    def plot(self, ax: "Axes | None" = None, *, term: str | None = None) -> "Axes":
        """Draw both intervals of every term, or one term's replicates with its intervals."""
        from ...plots.effects import plot_effects, plot_replicates

        ranges = {"95% percentile": self.conf_int("percentile"), "95% BCa": self.conf_int("bca")}
        label = axis_label(self.outcome, self.scale, term)
        ratio = is_ratio(self.scale)
        if term is None:
            return plot_effects(self.estimate, ranges, label, ax, ratio=ratio)
        check_choice("term", term, list(self.estimate.index))
        replicates = self.replicates[term].to_numpy()
        ends = {name: frame.loc[term] for name, frame in ranges.items()}
        return plot_replicates(replicates, self.estimate[term], ends, label, ax, ratio=ratio)

    def _log_if_ratio(self, values: Any) -> Any:
        return np.log(values) if is_ratio(self.scale) else values

    def _intervals(self, method: str, level: float) -> pd.DataFrame:
        check_choice("method", method, METHODS)
        check_level(level)
        ends = []
        notes = []
        for term, estimate in self._log_if_ratio(self.estimate).items():
            values = self._log_if_ratio(self.replicates[term].to_numpy())
            values = values[np.isfinite(values)]
            interval = intervals.Interval(np.nan, np.nan)
            if not len(values) or not np.isfinite(estimate):
                notes.append(f"{term}: there is no estimate to resample, so no interval.")
            elif values.min() == values.max():
                interval = intervals.percentile(values, level)
                notes.append(f"{term}: all replicates are equal, so the interval is degenerate.")
            elif method == "percentile":
                interval = intervals.percentile(values, level)
            elif np.isinf(intervals.bias_correction(values, estimate)):
                notes.append(f"{term}: {intervals.ONE_SIDED}")
            else:
                interval = intervals.bca(values, estimate, self.influence[term], level)
            ends.append(interval)
        frame = pd.DataFrame(ends, self.estimate.index)
        frame = np.exp(frame) if is_ratio(self.scale) else frame
        frame.attrs["notes"] = notes
        return frame
