"""A table of effects as a journal prints it."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from ...base.result import p_number
from ...base.wording import as_text
from .rows import Row
from .scales import LABELS


def paper_table(
    rows: Sequence[Row], table: pd.DataFrame, scale: str | None, level: float
) -> pd.DataFrame:
    """One line per slope or level. Each set of comparisons starts with its reference."""
    effect = f"{LABELS.get(scale or '', 'effect').capitalize()} ({100 * level:g}% CI)"
    lines = []
    heading = None
    for row, (key, numbers) in zip(rows, table.iterrows(), strict=True):
        names = {"Feature": as_text(str(row.feature))}
        if isinstance(key, tuple):
            names["Subgroup"] = as_text(_label(key[1]))
        decimals = _decimals(numbers["upper"] - numbers["lower"])
        line = {"Level": "per unit", "n": f"{row.n_rows:,}"}
        if row.levels is not None:
            line = {"Level": as_text(_label(row.levels[0]))}
        if row.levels is not None and (pair := row.finding.means) is not None:
            places = _decimals(4 * np.sqrt(pair.covariance[1, 1]))
            own, reference = (
                {"n": f"{count:,.0f}", "Adjusted mean": _fixed(mean, places)}
                for count, mean in zip(pair.counts, pair.values, strict=True)
            )
            # Among the treated, each comparison has a population and a reference mean of its own.
            if heading != (names, reference):
                heading = (names, reference)
                first = {"Level": as_text(_label(row.levels[1])), **reference, effect: "reference"}
                lines.append(names | first)
            line |= own
        if np.isfinite(numbers["estimate"]):
            ends = [_fixed(numbers[name], decimals) for name in ("estimate", "lower", "upper")]
            line[effect] = "{} ({}, {})".format(*ends)
            line["p"] = p_number(numbers["p_value"])
        lines.append(names | line | {"Caution": numbers["caution"]})
    keys = [name for name in ("Feature", "Subgroup", "Level") if name in lines[0]]
    columns = [*keys, "n", "Adjusted mean", effect, "p", "Caution"]
    return pd.DataFrame(lines, columns=columns, dtype=object).fillna("").set_index(keys)


def _label(level: object) -> str:
    return f"{level:g}".replace("-", "−") if isinstance(level, float) else str(level)


def _decimals(width: float) -> int:
    """Enough to give an interval's width two significant digits."""
    return int(np.clip(1 - np.floor(np.log10(width)), 0, 12)) if 0 < width < np.inf else 3


def _fixed(value: float, decimals: int) -> str:
    """With a true minus sign, which a spreadsheet does not take for the start of a formula."""
    return f"{value:z,.{decimals}f}".replace("-", "−") if np.isfinite(value) else ""
