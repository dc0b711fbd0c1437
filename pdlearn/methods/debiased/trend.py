"""The trend: the few lines, curves, steps and products that clearly matter.

Terms are chosen in rounds. A round shortlists the candidates that go most with what is still
unexplained, and adds the best of them one by one while chance could hardly match it. A chosen term
can be multiplied by another shape in the next round, so products grow where they are needed.
"""

import numpy as np

from ...base.arrays import Floats, Ints
from .blocks import blocks
from .by_group import weighted_group_sums
from .candidates import Candidates
from .intercepts import Intercepts
from .regressors import Regressors
from .residuals import within_group_correlation
from .shapes import Term, evaluate
from .tuning import MAX_ROUNDS, MAX_TERMS, ROWS_PER_TERM

_ROUNDING = 1e-10  # a share of variance that is no more than rounding error
_COLLINEAR = 1e-6  # a candidate with less variance than this beside the chosen terms is redundant


def choose_terms(
    regressors: Regressors,
    without: int | None,
    target: Floats,
    intercepts: Intercepts,
    groups: Ints | None,
) -> list[Term]:
    """Forward selection of terms for ``target``, from every feature but one."""
    root = np.sqrt(intercepts.weight)
    residual = root * intercepts.remove(target)
    negligible = _ROUNDING * float(residual @ residual + _ROUNDING * target @ target)
    freedom = len(target) - intercepts.n_fitted
    most = min(MAX_TERMS, freedom // ROWS_PER_TERM)
    candidates = Candidates(regressors, without, intercepts.weight)
    basis = np.empty((0, len(target)))  # orthonormal, and spanning the chosen terms
    is_plain = groups is None and np.ptp(root) == 0
    is_yes_or_no = bool(((target == target.min()) | (target == target.max())).all())
    terms: list[Term] = []
    for _ in range(MAX_ROUNDS):
        if len(terms) >= most or residual @ residual <= negligible:
            break
        shortlist, hurdles = candidates.shortlist(root * residual, terms)
        columns = evaluate(regressors, shortlist, slice(None))
        for block in blocks(*columns.shape):
            intercepts.absorb(columns[block])
            columns[block] *= root
        if terms:
            _take_out(basis, columns)
        if not is_plain:
            hurdles *= _design_effects(columns, residual, root, groups)
        if is_yes_or_no:
            hurdles *= _unequal_noise(columns, residual / root)
        best = _forward(columns, residual, hurdles, freedom - len(terms), negligible)
        best = best[: most - len(terms)]
        if not best:
            break
        new = columns[best]
        del columns  # or it would outlive the making of the next round's
        new = np.linalg.inv(np.linalg.cholesky(new @ new.T)) @ new
        basis = np.vstack([basis, new])
        residual = residual - (new @ residual) @ new
        terms += [shortlist[i] for i in best]
    return terms


def _take_out(basis: Floats, columns: Floats) -> None:
    """Leave in each column only what the orthonormal basis does not span."""
    slopes = columns @ basis.T
    for rows in blocks(*columns.shape[::-1]):
        columns[:, rows] -= slopes @ basis[:, rows]


def _sums_of_squares(columns: Floats, weight: Floats) -> Floats:
    return np.array([column**2 @ weight for column in columns])


def _design_effects(columns: Floats, residual: Floats, root: Floats, groups: Ints | None) -> Floats:
    """How much the weights and the groups inflate each candidate's t² by chance (Kish's deff)."""
    chance = _sums_of_squares(columns, root**2)
    if groups is not None:
        shared = within_group_correlation(residual / root, groups)
        between = (weighted_group_sums(columns, root, groups) ** 2).sum(axis=1)
        chance = (1 - shared) * chance + shared * between
    usual = np.vecdot(columns, columns)
    return np.maximum(1, chance / np.maximum(usual, np.finfo(float).tiny))


def _unequal_noise(columns: Floats, residual: Floats) -> Floats:
    """The same for a yes/no target, which is far noisier where the rarer answer is likely."""
    chance = _sums_of_squares(columns, residual**2)
    usual = np.vecdot(columns, columns) * np.mean(residual**2)
    return np.maximum(1, chance / np.maximum(usual, np.finfo(float).tiny))


def _forward(
    columns: Floats, residual: Floats, hurdles: Floats, freedom: int, negligible: float
) -> list[int]:
    """Add the best column while its t² clears its hurdle. Only sums of products are needed."""
    spread = np.vecdot(columns, columns)
    products = None  # the costliest step, which a last round does without
    agreement = columns @ residual
    unexplained = residual @ residual
    chosen: list[int] = []
    while len(columns) and unexplained > negligible:
        gain = agreement**2 / np.where(spread > _COLLINEAR * len(residual), spread, np.inf)
        # The likelihood ratio is t² in a large table, and keeps a short tail in a small one.
        ratio = unexplained / np.maximum(unexplained - gain, negligible)
        t_squared = (freedom - len(chosen) - 1) * np.log(ratio)
        margin = (t_squared / hurdles).astype(np.float32)  # so that ties are exact
        best = int(margin.argmax())
        if margin[best] <= 1:
            break
        chosen.append(best)
        unexplained -= gain[best]
        if products is None:
            products = columns @ columns.T
        slopes = products[best] / spread[best]  # take the new column out of all the others
        agreement = agreement - slopes * agreement[best]
        products = products - np.outer(slopes, products[best])
        spread = products.diagonal()
    return chosen
