"""Several methods' answers to one question, in one table and one picture."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from ...base.result import MC_ERROR_NOTE, Result
from ...base.wording import listing, suggestion
from ...core.effects.scales import is_ratio

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@dataclass(frozen=True, repr=False, eq=False)
class Comparison(Result):
    """One term's effect by several methods.

    Attributes
    ----------
    table : DataFrame
        One row per method, or one for each of its intervals. The columns are ``estimate``,
        ``lower``, ``upper`` and ``level``, and ``error`` (estimate minus truth) if that is known.
    """

    outcome: str
    term: str
    truth: float | None
    table: pd.DataFrame
    remarks: tuple[str, ...]

    @property
    def title(self) -> str:
        known = "" if self.truth is None else f" (the truth is {self.truth:g})"
        return f"The effect of {self.term} on {self.outcome}, by method{known}"

    @property
    def notes(self) -> list[str]:
        return list(self.remarks)

    def to_frame(self) -> pd.DataFrame:
        return self.table.copy()

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        from ...plots.rivals import plot_methods

        return plot_methods(self.table, self.truth, f"Effect of {self.term} on {self.outcome}", ax)


def compare(
    results: Mapping[str, Any], term: str | None = None, *, truth: float | None = None
) -> Comparison:
    """Set several methods' estimates of one effect side by side, with each method's notes.

    Parameters
    ----------
    results : mapping from a label to a result
        From the rivals, `effect_size`, `bootstrap_effects` or `debiased_effects`. They must
        agree on the outcome and the reference level, and be differences rather than ratios.
    term : str, optional
        Such as ``"sex[M]"``. It may be left out if the results share only one.
    truth : float, optional
        The true effect, in a simulation.
    """
    if not isinstance(results, Mapping) or not results:
        raise TypeError('results maps labels to results, as in {"Debiased": debiased}.')
    frames = {label: _frame(label, result) for label, result in results.items()}
    outcomes = list(dict.fromkeys(result.outcome for result in results.values()))
    if len(outcomes) > 1:
        raise ValueError(f"The results are for different outcomes: {listing(outcomes)}.")
    term = _shared_term(list(frames.values()), term)

    rows = {}
    remarks = []
    for label, result in results.items():
        row = frames[label].loc[term]
        for kind, *interval in _intervals(row, getattr(result, "level", 0.95)):
            rows[f"{label}, {kind}" if kind else label] = [row["estimate"], *interval]
        notes = [note for note in result.notes if not note.startswith(MC_ERROR_NOTE)]
        if row.get("caution") and len(frames[label]) > 1:  # its notes are about all its terms
            notes.append(f"For {term}: {row['caution']}.")
        if notes:
            remarks.append(f"{label}. {' '.join(notes)}")
    table = pd.DataFrame.from_dict(rows, "index", float, ["estimate", "lower", "upper", "level"])
    if truth is not None:
        table["error"] = table["estimate"] - truth
    return Comparison(outcomes[0], term, truth, table.rename_axis("method"), tuple(remarks))


def _frame(label: str, result: Any) -> pd.DataFrame:
    if not isinstance(result, Result) or not hasattr(result, "estimate"):
        raise TypeError(f"{label!r} is a {type(result).__name__}, not a result with effects.")
    if is_ratio(scale := getattr(result, "scale", None)):
        raise ValueError(f"{label!r} is on the scale {scale!r}. Only differences are compared.")
    return result.to_frame()


def _shared_term(frames: list[pd.DataFrame], term: str | None) -> str:
    shared = [name for name in frames[0].index if all(name in frame.index for frame in frames)]
    if not shared:
        raise ValueError("The results share no term. Give each the same feature and reference.")
    if term is None and len(shared) > 1:
        raise ValueError(f"The results share the terms {listing(shared)}. Name one with term=.")
    term = shared[0] if term is None else term
    if term not in shared:
        raise ValueError(f"Not every result has the term {term!r}. {suggestion(term, shared)}")
    # The reference is the one level without a term, so equal references leave equal terms.
    feature, bracket, _ = term.partition("[")
    siblings = {frozenset(f.index[f.index.str.startswith(f"{feature}[")]) for f in frames}
    if bracket and len(siblings) > 1:
        raise ValueError(f"The results compare {term} with different levels. Use one reference.")
    return term


def _intervals(row: pd.Series, level: float | None) -> Iterator[tuple[str, float, float, Any]]:
    """Each interval's kind, ends and level; or one blank, for a method with none."""
    prefixes = [name.removesuffix("lower") for name in row.index if name.endswith("lower")]
    for prefix in prefixes:
        kind = prefix.rstrip("_").replace("bca", "BCa")
        yield kind, row[f"{prefix}lower"], row[f"{prefix}upper"], level
    if not prefixes:
        yield "", np.nan, np.nan, None
