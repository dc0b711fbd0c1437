"""What every result offers: a table, a picture, and readable text and HTML."""

from abc import ABC, abstractmethod
from html import escape
from math import floor, isfinite, isnan, log10
from typing import TYPE_CHECKING

import pandas as pd

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MC_ERROR_NOTE = "mc_error is the forest's own randomness, not sampling error."
_MAX_ROWS = 30


def number(value: float) -> str:
    """Four significant digits, and fewer below 1: 1,697, 764.9, 3.491, 0.635, 0.026, 0.0046."""
    size = float(f"{abs(value):.4g}")  # rounded first, so that 99.999 is sized as 100
    if size == 0 or not isfinite(size):
        return f"{value:z.3f}"
    if not 1e-5 <= size < 1e12:
        return f"{value:.2e}"
    exponent = floor(log10(size))
    decimals = max(3 - exponent, 0) if size >= 1 else max(1 - exponent, 3)
    return f"{value:,.{decimals}f}"


def p_number(p_value: float) -> str:
    """A p-value as journals print it: 0.026, <0.001, or blank if there is none."""
    if isnan(p_value):
        return ""
    return "<0.001" if p_value < 0.001 else f"{p_value:.3f}"


def p_in_words(p_value: float) -> str:
    """The same, for a sentence: p = 0.026, or p < 0.001."""
    return "p < 0.001" if p_value < 0.001 else f"p = {p_value:.3f}"


class Result(ABC):
    """Subclasses are dataclasses with ``frozen=True, repr=False, eq=False``."""

    @property
    @abstractmethod
    def title(self) -> str:
        """What was computed, on what scale."""

    @property
    def notes(self) -> list[str]:
        """What a reader needs to know before trusting the table."""
        return []

    @abstractmethod
    def to_frame(self) -> pd.DataFrame:
        """The numbers, unrounded."""

    @abstractmethod
    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Draw the result on ``ax``, or on new axes."""

    def __repr__(self) -> str:
        table = self.to_frame().to_string(
            float_format=number, formatters={"p_value": p_number}, max_rows=_MAX_ROWS, min_rows=10
        )
        return "\n".join([self.title, table, *self.notes])

    def _repr_html_(self) -> str:
        frame = self.to_frame()
        table = frame.to_html(
            float_format=number,
            formatters={"p_value": p_number},
            max_rows=10 if len(frame) > _MAX_ROWS else None,
            border=0,
        )
        notes = "".join(f"<p>{escape(note)}</p>" for note in self.notes)
        html = f"<p><strong>{escape(self.title)}</strong></p>{table}{notes}"
        # JupyterLab finds mathematics between dollar signs, but not across elements.
        html = html.replace("$", "<span>$</span>")
        return f'<div class="tex2jax_ignore mathjax_ignore">{html}</div>'
