"""The corrected partial dependence curve, with a band that holds all of it at once."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from ...base.arrays import Floats, Ints
from ...base.inference import check_level
from ...base.result import Result, p_in_words
from ...base.table import Data
from ...models.reading import read_fit
from ...seeds import RandomState, root_seed, task_rng
from .cautions import explanations, in_words
from .debiaser import Adjusted, Debiaser
from .finding import centring
from .influence import Family
from .result import design_notes

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@dataclass(frozen=True, repr=False, eq=False)
class DebiasedCurve(Result):
    """The mean outcome if every row had each value of a feature.

    Attributes
    ----------
    grid, values, lower, upper : ndarray
        The band holds the whole curve at once, at the confidence ``level``.
    std_error : ndarray
        Of each point alone.
    supported : ndarray of bool
        False where overlap fails: most rows are unlike any that have such a value.
    p_flat, p_straight : float
        For the hypotheses that the true curve is flat, and straight. Levels have no ``p_straight``.
    caution : str
        Why the band as a whole may not cover, as in `debiased_effects`; empty if no check fails.
    """

    outcome: str
    feature: Hashable
    grid: NDArray[Any]
    has_levels: bool
    is_probability: bool
    heights: Family
    supported: Ints
    p_flat: float
    p_straight: float
    caution: str
    level: float
    seed: int
    remarks: tuple[str, ...]

    @property
    def values(self) -> Floats:
        return self._bounded(self.heights.values)

    @property
    def std_error(self) -> Floats:
        return self.heights.std_error.copy()

    @property
    def lower(self) -> Floats:
        return self.conf_int()["lower"].to_numpy()

    @property
    def upper(self) -> Floats:
        return self.conf_int()["upper"].to_numpy()

    @property
    def trusted(self) -> bool:
        return not self.caution

    @property
    def title(self) -> str:
        band = f"a {100 * self.level:g}% band that holds all of it"
        return f"Debiased curve of {self.outcome} on {self.feature}, with {band}"

    @property
    def notes(self) -> list[str]:
        notes = [f"Test that it is flat: {p_in_words(self.p_flat)}."]
        if not np.isnan(self.p_straight):
            notes.append(f"Test that it is straight: {p_in_words(self.p_straight)}.")
        if not self.supported.all():
            notes.append(
                "Where supported is False, overlap fails: many rows are unlike any that have such "
                "a value, so the curve is extrapolated for them."
            )
        return [*notes, *self.remarks, *explanations(self.caution.split("; "))]

    def conf_int(self, level: float | None = None) -> pd.DataFrame:
        """The band: columns lower and upper. By default, at the result's own level."""
        margin = self.heights.margin(self.level if level is None else level)
        lower = self._bounded(self.heights.values - margin)
        upper = self._bounded(self.heights.values + margin)
        return pd.DataFrame(
            {"lower": lower, "upper": upper}, pd.Index(self.grid, name=self.feature)
        )

    def _bounded(self, heights: Floats) -> Floats:
        """A true probability lies between 0 and 1, so cutting the band there loses nothing."""
        return np.clip(heights, 0, 1) if self.is_probability else heights.copy()

    def to_frame(self) -> pd.DataFrame:
        frame = self.conf_int()
        frame.insert(0, "estimate", self.values)
        frame.insert(1, "std_error", self.std_error)
        return frame.assign(supported=self.supported)

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        from ...plots.debiased import plot_band

        return plot_band(self.to_frame(), self.level, self.outcome, ax, levels=self.has_levels)


def debiased_curve(
    model: Any,
    X: Data,
    y: ArrayLike,
    feature: Hashable,
    *,
    level: float = 0.95,
    positive_class: object = None,
    sample_weight: ArrayLike | None = None,
    groups: ArrayLike | None = None,
    random_state: RandomState = None,
) -> DebiasedCurve:
    """The partial dependence curve, freed of the model's bias, with a band and two tests.

    A number's curve is a cubic spline, from its 1st percentile to its 99th. A category, or a
    number with two values, gets each level's adjusted mean. The other parameters are those of
    `debiased_effects`.
    """
    check_level(level)
    fit = read_fit(model, X, y, [feature], positive_class, sample_weight, groups)
    debiaser = Debiaser(fit, root_seed(random_state))
    return debiaser.for_each(fit.model.features, lambda own: curve_of(own, level))[0]


def curve_of(adjusted: Adjusted, level: float) -> DebiasedCurve:
    """The curve of a feature whose adjustment has been learned."""
    debiaser, fit = adjusted.debiaser, adjusted.curve()
    model, outcome = debiaser.fit.model, debiaser.outcome
    levels = model.table.schema.levels[adjusted.feature]
    has_levels = levels is not None or len(fit.points) <= 2
    rng = task_rng(debiaser.seed, "band", adjusted.feature)

    heights = fit.estimates.together(fit.basis, rng)
    from_mean = centring(len(fit.points))
    if has_levels:
        p_flat, p_straight = fit.estimates.together(from_mean @ fit.basis, rng).p_value, np.nan
    else:
        tilt = (fit.points - fit.points.mean()) / np.ptp(fit.points)
        from_line = from_mean - np.outer(tilt, tilt) / (tilt @ tilt)
        # The slope joins in, as it is the best test against a steady rise or fall.
        p_flat = fit.estimates.together(np.vstack([from_mean, tilt]) @ fit.basis, rng).p_value
        p_straight = fit.estimates.together(from_line @ fit.basis, rng).p_value

    grid = fit.points
    if levels is not None:
        grid = np.array([levels[int(code)] for code in fit.points], dtype=object)
    values, std_error = outcome.restored(heights.values), heights.std_error * outcome.unit
    return DebiasedCurve(
        model.outcome,
        model.table.schema.names[adjusted.feature],
        grid,
        has_levels,
        model.is_probability,
        Family(values, std_error, heights.df, heights.largest),
        fit.supported,
        p_flat,
        p_straight,
        in_words([*outcome.cautions, *fit.failed]),
        level,
        debiaser.seed,
        (*model.notes, *design_notes(model)),
    )
