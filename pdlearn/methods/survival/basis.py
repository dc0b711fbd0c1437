"""The columns from which a hazard model is built: shapes of one feature, and their products."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np

from ...base.arrays import Floats
from ...base.table import Table

_LOW_TAILS = (0.1, 0.25, 0.5)
_HIGH_TAILS = (0.5, 0.75, 0.9)
_KNOTS = np.linspace(0.01, 0.99, 21)  # Curves are flat beyond these, so outliers have no pull.
_MOST_LEVELS = 50  # Rarer levels hold too few rows to show a hazard of their own.


class HazardShape(NamedTuple):
    """A function of one feature. A missing value gives 0, except to the kind "missing"."""

    feature: int
    kind: Literal["curve", "at_most", "above", "equal", "missing"]
    value: float = 0.0
    points: tuple[tuple[float, ...], ...] = ()  # a curve's places, then its heights

    def __call__(self, table: Table) -> Floats:
        x = table.columns[self.feature]
        match self.kind:
            case "curve":
                places, heights = self.points
                return np.nan_to_num(np.interp(x, places, heights))
            case "at_most":
                return 1.0 * (x <= self.value)
            case "above":
                return 1.0 * (x > self.value)
            case "equal":
                return 1.0 * (x == self.value)
        return 1.0 * np.isnan(x)


Product = tuple[HazardShape, ...]  # of one shape or two


def evaluate(products: Sequence[Product], table: Table) -> Floats:
    """A column for each product."""
    columns = np.ones((len(products), table.n_rows))
    for column, product in zip(columns, products, strict=True):
        for shape in product:
            column *= shape(table)
    return columns.T


def shapes_of(table: Table) -> list[HazardShape]:
    """Every shape on offer: for a category its levels, and for a number curves and tails."""
    shapes = []
    for feature, x in enumerate(table.columns):
        known = x[~np.isnan(x)]
        values, counts = np.unique(known, return_counts=True)
        if 0 < len(known) < len(x):
            shapes.append(HazardShape(feature, "missing"))
        if len(values) < 2:
            continue
        if table.schema.n_levels[feature] or len(values) == 2:
            commonest = values[np.argsort(-counts, kind="stable")[:_MOST_LEVELS]]
            shapes += [HazardShape(feature, "equal", level) for level in commonest]
        else:
            shapes += _numeric_shapes(feature, known)
    return shapes


def _numeric_shapes(feature: int, x: Floats) -> list[HazardShape]:
    knots = np.unique(np.quantile(x, _KNOTS))
    ranks = np.searchsorted(np.sort(x), knots) + np.searchsorted(np.sort(x), knots, side="right")
    shapes = []
    for heights in (knots, ranks):  # a straight line, and one in the ranks for a skewed feature
        curve = np.interp(x, knots, heights)
        if np.ptp(curve) > 0:
            scaled = (heights - curve.mean()) / (2 * curve.std())  # spread like a fair 0/1 column
            shapes.append(HazardShape(feature, "curve", points=(tuple(knots), tuple(scaled))))
    shapes += [
        HazardShape(feature, "at_most", cut) for cut in np.unique(np.quantile(x, _LOW_TAILS))
    ]
    shapes += [HazardShape(feature, "above", cut) for cut in np.unique(np.quantile(x, _HIGH_TAILS))]
    return shapes
