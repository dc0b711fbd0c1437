"""The weighted least squares regression of a curve on its grid, as fixed linear contrasts.

The grid and its weights do not depend on the forest. So each coefficient is a weighted sum of the
curve's values, and the same contrasts serve the forest, each of its trees, and every resample.
"""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from ...base.arrays import Floats, Ints
from ...base.wording import check_count, counted, listing, suggestion
from ...models.model import Model
from ..dependence.grid import Grid, make_grid
from .scales import choose_scale, is_ratio

Degree = int | Mapping[Hashable, int]
Reference = Mapping[Hashable, Any] | None


@dataclass(frozen=True, eq=False)
class Terms:
    """One feature's coefficients: slopes on its powers, or levels against a reference."""

    grid: Grid
    names: tuple[str, ...]
    degree: int = 1
    reference: int = 0  # a position in the grid
    centre: float = 0.0  # powers are of the distance from here
    contrasts: Floats | None = None  # of a numeric feature: one row per term
    problem: str = ""  # why the coefficients are undefined, if they are
    scale: str | None = None  # None for differences, which are linear in the curve

    def __call__(self, curves: Floats) -> Floats:
        """The coefficients of a curve, or of each row of an array of curves."""
        if self.problem:
            return np.full((*curves.shape[:-1], len(self.names)), np.nan)
        rise = curves - curves[..., self.reference, None]
        if self.contrasts is None:  # levels
            return np.delete(rise, self.reference, axis=-1)
        # Not a matrix product, whose last bits depend on the processor.
        return np.stack([(rise * row).sum(axis=-1) for row in self.contrasts], axis=-1)

    def curve(self, model: Model, rows: Ints | None = None) -> Floats:
        """The feature's partial dependence; empty if the terms are undefined."""
        return np.empty(0) if self.problem else model.average([self.grid.axis], rows)

    def per_tree(self, model: Model) -> Floats:
        """Each tree's own coefficients: one row per tree, and none if the model has no trees."""
        if self.problem or not model.n_trees:
            return np.full((model.n_trees, len(self.names)), np.nan)
        return np.vstack([self(curves) for curves in model.tree_curves(self.grid.axis)])

    def on_grid(self, grid: Grid) -> Self:
        """A numeric feature's terms for other rows, with powers about the same centre."""
        other = numeric_terms(grid, self.degree, self.centre)
        return replace(self, grid=grid, contrasts=other.contrasts, problem=other.problem)

    def at_bound(self, curve: Floats) -> Floats:
        """For each term, 1 if the scale had to hold the curve within bounds."""
        return np.zeros(len(self.names))

    def remarks(self, curve: Floats) -> list[str]:
        """What a reader must know about the scale."""
        return []


# Differences, by name or by default; or else a function that puts terms on another scale.
# `methods/ratios/named.py` turns a ratio's name into such a function.
Scale = str | Callable[[Terms, Model], Terms] | None


def make_terms(
    model: Model, degree: Degree = 1, reference: Reference = None, scale: Scale = None
) -> list[Terms]:
    """The terms of each chosen feature."""
    if not callable(scale) and is_ratio(choose_scale(scale, model.is_probability)):
        raise TypeError("Ratios go by name only in pdl.effect_size and pdl.bootstrap_effects.")
    weights = model.design.weights
    grids = [make_grid(model.table, feature, weights=weights) for feature in model.features]
    numeric = [grid.name for grid in grids if grid.levels is None]
    categorical = [grid.name for grid in grids if grid.levels is not None]
    if not isinstance(degree, Mapping):
        degree = dict.fromkeys(numeric, degree)
    degrees = _by_name("degree", degree, numeric, "numeric")
    references = _by_name("reference", reference, categorical, "categorical")

    terms = []
    for grid in grids:
        if grid.levels is None:
            terms.append(numeric_terms(grid, check_count("degree", degrees.get(grid.name, 1))))
        else:
            terms.append(level_terms(grid, references.get(grid.name, grid.levels[0])))
    _require_distinct(term_names(terms))
    return [scale(feature, model) for feature in terms] if callable(scale) else terms


def term_names(terms: Sequence[Terms]) -> list[str]:
    return [name for feature in terms for name in feature.names]


def level_terms(grid: Grid, reference: object) -> Terms:
    """With a dummy for each other level the fit is exact, so the weights drop out."""
    levels = grid.labels.tolist()
    if reference not in levels:
        raise ValueError(
            f"Feature {grid.name!r} has no level {reference!r}. {suggestion(reference, levels)}"
        )
    if len(levels) == 1:
        return Terms(grid, (str(grid.name),), problem=_constant(grid))
    names = tuple(f"{grid.name}[{level}]" for level in levels if level != reference)
    return Terms(grid, names, reference=levels.index(reference))


def numeric_terms(grid: Grid, degree: int, centre: float | None = None) -> Terms:
    """Powers of the distance from the mean, so that the first term is the slope at the mean."""
    names = (str(grid.name), *(f"{grid.name}^{k}" for k in range(2, degree + 1)))
    x = grid.points
    if len(x) <= degree:
        few = f"{grid.name} has {len(x)} distinct values, too few for degree {degree}."
        return Terms(grid, names, degree, problem=few if len(x) > 1 else _constant(grid))
    share = grid.weights / grid.weights.sum()
    centre = float((share * x).sum()) if centre is None else centre
    # Distances are scaled to below 1, by a power of two, which rounds nothing.
    unit = 2.0 ** int(np.frexp(np.abs(x - centre).max())[1])
    powers = np.vander((x - centre) / unit, degree + 1, increasing=True).T

    # Frisch–Waugh: a power's coefficient is the slope on what the other powers leave of it.
    # For degree 1 that is x less its mean, which gives the textbook formula for a slope.
    contrasts = np.empty((degree, len(x)))
    for k in range(1, degree + 1):
        residual = _residual(powers[k], [*powers[:k], *powers[k + 1 :]], share)
        contrasts[k - 1] = share * residual / (share * residual**2).sum() / unit**k
    return Terms(grid, names, degree, centre=centre, contrasts=contrasts)


def _residual(values: Floats, others: list[Floats], share: Floats) -> Floats:
    """What a weighted regression on ``others`` leaves of ``values``, by Gram–Schmidt."""
    if not others:
        return values
    first, *rest = others

    def without_first(column: Floats) -> Floats:
        return column - first * (share * column * first).sum() / (share * first**2).sum()

    return _residual(without_first(values), [without_first(other) for other in rest], share)


def term_notes(terms: Sequence[Terms], n_rows: int) -> list[str]:
    """What a reader must know to read the terms."""
    notes = []
    for feature in terms:
        grid = feature.grid
        if feature.problem:
            notes.append(feature.problem)
        elif grid.levels is not None:
            notes.append(f"{grid.name}: the reference level is '{grid.levels[feature.reference]}'.")
        elif feature.degree > 1:
            notes.append(f"{grid.name}: powers are of its distance from {feature.centre:.4g}.")
        if 0 < grid.n_missing < n_rows:
            rows = counted(grid.n_missing, "row")
            notes.append(f"{grid.name} is missing in {rows}; its effect is over the values seen.")
    return notes


def _require_distinct(names: list[str]) -> None:
    if len(set(names)) < len(names):
        twice = {name for name in names if names.count(name) > 1}
        raise ValueError(f"Two terms would both be called {listing(twice)}. Rename a column.")


def _constant(grid: Grid) -> str:
    state = "is constant" if len(grid.points) else "is missing in every row"
    return f"{grid.name} {state}, so its effect is undefined."


def _by_name(option: str, given: Any, names: list[Hashable], kind: str) -> dict[Hashable, Any]:
    if given is not None and not isinstance(given, Mapping):
        raise TypeError(f"{option} maps features to values, as in {{'feature': {given!r}}}.")
    for name in given or {}:
        if name not in names:
            raise ValueError(f"{option} names {name!r}, which is not a chosen {kind} feature.")
    return dict(given or {})
