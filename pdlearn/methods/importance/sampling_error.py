"""From the importance in refitted forests to a standard error (Ishwaran and Lu, 2019)."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from ...base.inference import t_interval
from ...base.result import Result
from ...base.wording import listing
from ...core.importance.per_tree import Importance

if TYPE_CHECKING:
    from matplotlib.axes import Axes

METHODS = {
    "subsample": "subsampling",
    "jackknife": "delete-d jackknife",
    "double_bootstrap": "double bootstrap",
}


@dataclass(frozen=True, repr=False, eq=False)
class ImportanceIntervals(Result):
    """Importance, with intervals for what it would average over fresh samples of this size.

    Attributes
    ----------
    importance : Importance
        The forest's own importance, tree by tree.
    replicates : DataFrame
        One row per refitted forest, one column per feature. NaN where it could not be scored.
    mc_variance : DataFrame
        The part of each replicate's variance that comes from its having few trees.
    n_lost : Series
        For each feature that varies, the refits in which it or the outcome did not.
    n_rows, size : int
        The rows in the data; and the rows, or else the groups, in each refit.
    n_groups : int or None
        The groups in the data, if refits draw whole groups.
    seed : int
        Pass it as ``random_state`` to repeat the run.
    """

    importance: Importance
    method: str
    level: float
    replicates: pd.DataFrame
    mc_variance: pd.DataFrame
    n_lost: pd.Series
    n_rows: int
    size: int
    corrected: bool
    seed: int
    n_groups: int | None = None

    @property
    def title(self) -> str:
        return self.importance.title

    @property
    def label(self) -> str:
        """The level and the method, in words."""
        return f"{100 * self.level:g}% {METHODS[self.method]} interval"

    @property
    def std_error(self) -> pd.Series:
        """Sampling error and the forest's own randomness together."""
        own = self.importance.to_frame()
        own_noise = own["mc_error"] ** 2
        noise = self.mc_variance.mean()
        if self.method == "jackknife":
            spread = ((self.replicates - own["importance"]) ** 2).mean() - noise - own_noise
        else:
            spread = self.replicates.var() - noise
        # Variance falls as 1/rows, and subsamples of one table overlap, which hides some of it.
        m = self.size
        n = self.n_groups or self.n_rows
        overlap = self.method == "jackknife" or (self.method == "subsample" and self.corrected)
        return np.sqrt(m / (n - m if overlap else n) * spread.clip(lower=0) + own_noise)

    def _upper_margin(self, error: pd.Series, margin: pd.Series) -> pd.Series:
        """How far above the estimate the truth can be, when a larger importance varies more.

        A sample that understates a feature also understates its standard error. So, as in
        Wilson's interval for a proportion, judge a truth d higher by its own variance,
        error² + growth × d. The variance grows about in proportion to the importance; adding a
        standard error to that keeps the rate finite for a feature with none.
        """
        typical = self.replicates.mean().clip(lower=0) + error
        shift = (margin**2 / typical).fillna(0) / 2  # z² × growth / 2, as margin is z × error
        return shift + np.sqrt(shift**2 + margin**2)

    @property
    def losses(self) -> list[str]:
        """What the refits lacked."""
        total = len(self.replicates)
        notes = []
        if n_unscored := self.replicates.iloc[:, 0].isna().sum():
            notes.append(
                f"{n_unscored:,} of {total:,} refits had too few out-of-bag rows or classes to "
                "score, and are left out."
            )
        if len(lost := self.n_lost[self.n_lost > 0]):
            notes.append(
                f"Up to {lost.max():,} of {total:,} refits saw only one value of the outcome or "
                f"of {listing(lost.index)}. Intervals that rest on a rare value are rough."
            )
        return notes

    @property
    def notes(self) -> list[str]:
        whole = f"{self.n_rows:,} rows" if self.n_groups is None else f"{self.n_groups:,} groups"
        notes = [
            f"{self.label} for the importance expected over fresh samples, from "
            f"{len(self.replicates):,} refits on {self.size:,} of {whole}."
        ]
        error = self.std_error
        if len(points := error.index[error == 0]):
            notes.append(
                f"Permuting {listing(points)} never changed the loss, so the interval is "
                "degenerate: a single point."
            )
        return [*notes, *self.importance.remarks, *self.losses]

    def conf_int(self, level: float | None = None) -> pd.DataFrame:
        """Each feature's interval, as columns lower and upper; by default at the call's level."""
        estimate = self.importance.per_tree.mean()
        error = self.std_error
        df = np.inf if self.n_groups is None else self.n_groups - 1
        ends = t_interval(estimate, error, df, self.level if level is None else level)
        if self.method == "subsample" and self.corrected:
            ends["upper"] = estimate + self._upper_margin(error, ends["upper"] - estimate)
        return ends

    def to_frame(self) -> pd.DataFrame:
        summary = {"importance": self.importance.per_tree.mean(), "std_error": self.std_error}
        return pd.concat([pd.DataFrame(summary), self.conf_int()], axis=1)

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Draw each importance with its interval, the largest first."""
        from ...plots.importance import plot_importance

        return plot_importance(self.importance, {self.label: self.to_frame()}, ax)
