"""Survival to one time, as an outcome that every method can read and resample."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ...base.arrays import Floats
from ...base.table import Data, encode_as
from ...base.wording import listing
from .dropout import DropoutModel
from .follow_up import check_events, check_reach, fates, read_follow_up
from .pseudo import jackknife

_MANY_LOST = 0.05  # a share of rows that can move an effect by several points


@dataclass(frozen=True, repr=False)
class Horizon:
    """The `DerivedOutcome` of a survival forest.

    Attributes
    ----------
    dropout : DropoutModel or None
        None where the plain Kaplan–Meier pseudo-values serve.
    searched : bool
        Whether the data were searched for dropout that depends on the features.
    """

    time: float
    unit: str | None = None
    dropout: DropoutModel | None = None
    searched: bool = False

    def __repr__(self) -> str:
        """Checkpoints hold this text, so it names only what changes the numbers."""
        correction = "" if self.dropout is None else ", corrected for dropout"
        return f"Horizon(time={self.time!r}{correction})"

    @property
    def name(self) -> str:
        return f"P(survival to {self._when(bare='')})"

    @property
    def notes(self) -> tuple[str, ...]:
        meaning = f"Survival is being free of the event at {self._when()}, so a rise means fewer"
        notes = [f"{meaning} events. {self._assumption()}"]
        if self.share_extrapolated > _MANY_LOST:
            notes.append(
                f"{self.share_extrapolated:.0%} of rows are of a kind that is hardly ever followed "
                "that long, so their survival is extrapolated. An earlier time is safer."
            )
        return tuple(notes)

    @property
    def share_extrapolated(self) -> float:
        return 0.0 if self.dropout is None else self.dropout.share_lost

    @property
    def shortfall(self) -> str:
        return f"a rare value, an event, or follow-up to {self._when()}"

    def read(self, y: ArrayLike, X: Data, n_rows: int) -> Floats:
        """The times and events; and, given a model of dropout, the pseudo-values as a third column.

        Resamples then keep each row's value. To first order, a refit of the model would change no
        average: that is what doubly robust means.
        """
        follow_up = read_follow_up(y, X, n_rows)
        check_reach(follow_up, self.time)
        check_events(follow_up, self.time)
        if self.dropout is None:
            return follow_up
        table = encode_as(X, self.dropout.schema, "The forest")
        return np.column_stack([follow_up, self.dropout.pseudo_values(follow_up, table)])

    def target(self, checked: Floats) -> Floats:
        n_events, _, n_survivors = fates(checked[:, :2], self.time)
        if not n_survivors:
            return np.zeros(len(checked))
        if not n_events:
            return np.ones(len(checked))
        return jackknife(checked, self.time) if self.dropout is None else checked[:, 2].copy()

    def _when(self, bare: str = "time ") -> str:
        return f"{self.time:,.10g} {self.unit}" if self.unit else f"{bare}{self.time:.10g}"

    def _assumption(self) -> str:
        if self.dropout is not None and self.dropout.drivers:
            return (
                f"Dropout depends on {listing(self.dropout.drivers)}, which is corrected for. "
                "Censoring is assumed to say nothing more about the outcome than the features do."
            )
        assumed = "Censoring is assumed to depend on neither the features nor the outcome"
        return (
            f"{assumed}. No dependence on the features was found."
            if self.searched
            else f"{assumed}."
        )
