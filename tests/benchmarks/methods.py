"""Curves, resamples and intervals, beside the fastest peer that does the same work, on one core."""

from itertools import combinations

import numpy as np
from scipy import stats
from sklearn.inspection import partial_dependence

import pdlearn as pdl

from .measuring import cpu_seconds, duration, one_core, table, times
from .peers import available, in_r, our_forest, scikit_forest
from .shapes import SHAPES, as_numbers


def _row(work, peer, ours, theirs, target):
    ratio = theirs / ours
    return (
        work,
        peer,
        duration(ours),
        duration(theirs),
        times(ratio),
        f"{target} ×",
        ratio >= target,
    )


def _brute(forest, X, feature):
    grid = {feature: np.unique(X[feature])}
    return partial_dependence(forest, X, [feature], custom_values=grid, method="brute")


def abalone_rows():
    X, y = pdl.datasets.load_abalone()
    numbers = as_numbers(X)
    ours = our_forest(300, 8).fit(X, y)
    theirs = scikit_forest(300, 8)
    fit = cpu_seconds(lambda: theirs.fit(numbers, y))
    length, sex = (cpu_seconds(lambda f=f: _brute(theirs, numbers, f)) for f in ("length", "sex"))
    curve = cpu_seconds(lambda: pdl.partial_dependence(ours, X, "length"))
    yield _row("Curve for abalone length", "scikit-learn, brute", curve, length, 300)

    def bootstrap(n):
        pdl.bootstrap_effects(
            ours, X, y, ["length", "sex"], n_resamples=n, n_jobs=1, progress=False
        )

    resample = (cpu_seconds(lambda: bootstrap(21)) - cpu_seconds(lambda: bootstrap(1))) / 20
    yield _row(
        "One abalone resample", "scikit-learn, fit and brute", resample, fit + length + sex, 120
    )


def woodelf_rows(name, trees):
    """Both sides read the same scikit-learn forest, at the same points."""
    from woodelf.pdp import woodelf_pdp, woodelf_pdp_joint

    X, y = SHAPES[name].make()
    X = as_numbers(X)
    forest = scikit_forest(trees, None).fit(X, y)
    points = {}

    def their_curves():
        points["curves"] = woodelf_pdp(forest, X, k=100, centered=False, verbose=False)[1]

    def our_curves():
        for feature in X:
            pdl.partial_dependence(forest, X, feature, grid=points["curves"][feature])

    def our_surfaces():
        grids = {f: np.linspace(*X[f].quantile([0.05, 0.95]), 10) for f in X}
        for pair in combinations(X, 2):
            pdl.partial_dependence_2d(
                forest, X, pair, grid={f: grids[f] for f in pair}, interaction=False
            )

    theirs = cpu_seconds(their_curves)
    yield _row(f"All curves, {name}, {trees} trees", "woodelf", cpu_seconds(our_curves), theirs, 10)
    theirs = cpu_seconds(lambda: woodelf_pdp_joint(forest, X, k=10, verbose=False))
    yield _row(
        f"All pairs, {name}, {trees} trees", "woodelf", cpu_seconds(our_surfaces), theirs, 10
    )


def subsampling_row(name):
    shape = SHAPES[name]
    X, y = shape.make()
    forest = our_forest(shape.trees, shape.max_features).fit(X, y)
    equal = {"n_resamples": 100, "n_trees": shape.trees, "subsample_size": round(len(y) / np.e)}
    ours = cpu_seconds(
        lambda: pdl.importance_intervals(forest, X, y, n_jobs=1, progress=False, **equal)
    )
    theirs = in_r("randomForestSRC", shape, "subsample")["subsample"]
    return _row(f"Subsampling intervals, {name}", "randomForestSRC", ours, theirs, 10)


def scipy_row():
    """The bootstrap as a scipy user would write it, around our forest so that only it differs."""
    X, y = SHAPES["100 × 12"].make()
    forest = our_forest(300, 12).fit(X, y)

    def slope(rows):
        refit = our_forest(300, 12).fit(X.iloc[rows], y.iloc[rows])
        return pdl.effect_size(refit, X, "x1").estimate.iloc[0]

    def bca():
        pdl.bootstrap_effects(
            forest, X, y, "x1", n_resamples=200, n_jobs=1, progress=False
        ).conf_int("bca")

    theirs = cpu_seconds(lambda: stats.bootstrap([np.arange(len(y))], slope, n_resamples=200))
    return _row(
        "BCa, 200 resamples, 100 × 12", "scipy around our forest", cpu_seconds(bca), theirs, 2
    )


def rows():
    X, y = pdl.datasets.load_birthwt(target="bwt")
    small = our_forest(20, 8).fit(X, y)  # load the kernels, which is not timed
    pdl.importance_intervals(small, X, y, n_resamples=5)
    pdl.partial_dependence_2d(small, X, ["age", "lwt"])
    yield from abalone_rows()
    if available("woodelf"):
        yield from woodelf_rows("abalone", 5)
        yield from woodelf_rows("100 × 12", 100)
    if available("randomForestSRC"):
        yield from map(subsampling_row, ["100 × 12", "500 × 42, mostly binary"])
    yield scipy_row()


def main():
    with one_core():
        return table(["Work", "Peer", "pdlearn", "Peer's time", "Ratio", "Target"], rows())


if __name__ == "__main__":
    raise SystemExit(not main())
