"""The weighted least squares effect size of Cafri and Bailey (2016)."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ...base.result import MC_ERROR_NOTE, Result
from ...base.table import Data, Features
from ...base.wording import warn
from ...models.model import Model
from ...models.reading import read_model
from .scales import as_scale, axis_label, choose_scale, is_ratio
from .terms import Degree, Scale, Terms, make_terms, term_names, term_notes

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@dataclass(frozen=True, repr=False, eq=False)
class EffectSize(Result):
    """The change in the mean prediction per unit of a feature, or from one level to another.

    Attributes
    ----------
    estimate : Series
        One value per term.
    per_tree : DataFrame
        Each tree's own effects, whose mean is the estimate. Empty if the model is not a forest.
        A ratio is not a mean over trees, so here it is split among them to first order.
    scale : str or None
        "risk_difference", "risk_ratio" or "odds_ratio"; None for a numeric outcome.
    positive_class : label or None
        The class whose probability is studied.
    """

    outcome: str
    estimate: pd.Series
    per_tree: pd.DataFrame
    remarks: tuple[str, ...]
    scale: str | None = None
    positive_class: Any = None

    @property
    def mc_error(self) -> pd.Series:
        """How the estimate, or a ratio's log, would vary over forests grown on these same data."""
        if is_ratio(self.scale):
            return (self.per_tree / self.estimate).sem()  # an error in the log is a relative one
        return self.per_tree.sem()

    @property
    def title(self) -> str:
        what = f"{self.outcome}{as_scale(self.scale)}"
        return f"Effects on {what}, per unit or against a reference level"

    @property
    def notes(self) -> list[str]:
        meaning = MC_ERROR_NOTE
        if is_ratio(self.scale):
            meaning += " It is that of the ratio's logarithm."
        return [*self.remarks, meaning] if len(self.per_tree) else list(self.remarks)

    def to_frame(self) -> pd.DataFrame:
        return pd.DataFrame({"estimate": self.estimate, "mc_error": self.mc_error})

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        from ...plots.effects import plot_effect_size

        label = axis_label(self.outcome, self.scale)
        return plot_effect_size(self.estimate, self.mc_error, label, ax, ratio=is_ratio(self.scale))


def effect_size(
    model: Any,
    X: Data,
    features: Features = None,
    *,
    degree: Degree = 1,
    reference: Mapping[Hashable, Any] | None = None,
    scale: Scale = None,
    positive_class: object = None,
    sample_weight: ArrayLike | None = None,
) -> EffectSize:
    """Regress each feature's partial dependence on its values, weighted by how often they occur.

    Parameters
    ----------
    model : fitted estimator
        A forest, or by brute force any other scikit-learn model or Pipeline.
    X : DataFrame or array
        The rows to average over, which also give the values and their weights.
    features : names or positions, optional
        By default, all of them.
    degree : int, or mapping from feature name to int
        The degree of the polynomial for numeric features. Powers are of the distance from the
        feature's mean, so the first term is the slope at the mean.
    reference : mapping from feature name to level, optional
        The level that the others are compared with; by default the first.
    scale : "risk_difference", "risk_ratio" or "odds_ratio", optional
        For the probability of a class or of survival; by default the risk difference. A ratio
        compares a level with the reference, or the higher of two values with the lower. A feature
        with more values has no risk ratio, and its odds ratio is per unit, from a weighted beta
        regression. For ratios, probabilities are held half a row, 1/(2n), away from 0 (and for
        odds from 1), and the result says when that happens. With weights, it is half the
        lightest row.
    positive_class : label, optional
        For a classifier, the class whose probability is studied.
    sample_weight : a number for each row, optional
        Sampling weights for the average and the regression. Our forests remember their own.
    """
    fitted = read_model(model, X, features, positive_class, sample_weight)
    return measure_effects(fitted, make_terms(fitted, degree, reference, scale))


def measure_effects(model: Model, terms: Sequence[Terms]) -> EffectSize:
    """The terms' estimates, with each tree's own where there are trees."""
    for feature in terms:
        if feature.problem:
            warn(feature.problem)
    scale = terms[0].scale or choose_scale(None, model.is_probability)
    remarks = term_notes(terms, model.table.n_rows)
    per_tree = np.hstack([feature.per_tree(model) for feature in terms])
    if model.n_trees and not is_ratio(scale):
        estimate = per_tree.mean(axis=0)  # which spares a second walk
    else:
        pairs = [(feature, feature.curve(model)) for feature in terms]
        estimate = np.concatenate([feature(curve) for feature, curve in pairs])
        remarks += [note for feature, curve in pairs for note in feature.remarks(curve)]
    names = pd.Index(term_names(terms), name="term")
    return EffectSize(
        model.outcome,
        pd.Series(estimate, names, name="estimate"),
        pd.DataFrame(per_tree, columns=names).rename_axis("tree"),
        (*remarks, *model.notes),
        scale,
        model.positive_class,
    )
