"""The one form in which every rival answers."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from ...base.arrays import Floats
from ...base.inference import t_interval
from ...base.result import Result

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@dataclass(frozen=True, repr=False, eq=False)
class RivalEffects(Result):
    """One feature's effect by a rival method: per unit, or against a reference level.

    For a yes/no outcome the effect is a risk difference.

    Attributes
    ----------
    table : DataFrame
        One row per term, named as by `effect_size`. The columns are ``estimate``, ``std_error``,
        ``lower`` and ``upper``; the last three are NaN for a method with no interval.
    level : float or None
        The intervals' stated coverage, if there are any.
    df : float
        The intervals' degrees of freedom.
    adjusted_for : tuple
        The other features that the method used.
    details : DataFrame
        The method's working, which its function describes.
    """

    method: str
    outcome: str
    level: float | None
    table: pd.DataFrame
    df: float
    adjusted_for: tuple[Hashable, ...]
    details: pd.DataFrame
    remarks: tuple[str, ...]

    @property
    def estimate(self) -> pd.Series:
        return self.table["estimate"].copy()

    @property
    def title(self) -> str:
        interval = "" if self.level is None else f", with a {100 * self.level:g}% interval"
        return f"{self.method}: effect on {self.outcome}{interval}"

    @property
    def notes(self) -> list[str]:
        return list(self.remarks)

    def conf_int(self, level: float | None = None) -> pd.DataFrame:
        """Each term's interval, as columns lower and upper; by default at the call's level."""
        if self.level is None:
            raise ValueError(f"{self.method} give no interval. Use debiased_effects for one.")
        level = self.level if level is None else level
        return t_interval(self.table["estimate"], self.table["std_error"], self.df, level)

    def to_frame(self) -> pd.DataFrame:
        return self.table.copy()

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        from ...plots.ranges import interval_label, plot_ranges

        ranges = {} if self.level is None else {interval_label(self.level): self.table}
        return plot_ranges(self.estimate, ranges, f"Effect on {self.outcome}", ax)


def effect_table(
    names: Sequence[str],
    estimate: Floats,
    std_error: Floats | float = np.nan,
    df: float = np.inf,
    level: float = 0.95,
) -> pd.DataFrame:
    """Estimates with Student's t intervals."""
    table = pd.DataFrame(
        {"estimate": estimate, "std_error": std_error}, pd.Index(names, name="term")
    )
    return table.join(t_interval(table["estimate"], std_error, df, level))
