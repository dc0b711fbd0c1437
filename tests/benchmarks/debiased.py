"""The CPU time of debiased effects: beside 1,000 bootstrap resamples, and of their variations."""

from functools import partial

import numpy as np

import pdlearn as pdl

from .measuring import cpu_seconds, duration, in_turns, one_core, table, times
from .shapes import confounded

OPTIONS = {"random_state": 0, "n_jobs": 1, "progress": False}
SHAPES = [(300, 8), (3000, 30), (30_000, 12)]
ROWS_IN_A_GROUP = 20


def row(name, X, y, feature, n_resamples):
    forest = pdl.ForestRegressor(n_jobs=1, random_state=0).fit(X, y)
    debias = partial(pdl.debiased_effects, forest, X, y, **OPTIONS)
    resample = partial(pdl.bootstrap_effects, forest, X, y, feature, **OPTIONS)
    debias()  # load the kernels, which is not timed
    resample(n_resamples=1)
    one = cpu_seconds(lambda: debias(feature))
    bootstrap = cpu_seconds(lambda: resample(n_resamples=n_resamples)) * 1000 / n_resamples
    ratio = bootstrap / one
    return [name, duration(one), times(ratio), duration(cpu_seconds(debias)), ratio >= 100]


def rows():
    for n in (40, 100, 300):
        yield row(f"{n} × 12", *pdl.simulate.dgp1(n, 0.331, random_state=0), "x1", 100)
    yield row("Abalone", *pdl.datasets.load_abalone(), "length", 5)


def variations(n_rows, n_features):
    """Each job's seconds. A forest of two trees keeps its own curve from diluting the ratios."""
    X, y = confounded(n_rows, n_features)
    rng = np.random.default_rng(1)
    groups = rng.integers(n_rows // ROWS_IN_A_GROUP, size=n_rows)
    forest = pdl.ForestRegressor(2, n_jobs=1, random_state=0).fit(X, y)
    effects = partial(pdl.debiased_effects, forest, X, y, **OPTIONS)
    jobs = {
        "One slope": partial(effects, "x0"),
        "Its band": partial(pdl.debiased_curve, forest, X, y, "x0", random_state=0),
        "Its subgroups": partial(pdl.subgroup_effects, forest, X, y, "x0", by="x4", **OPTIONS),
        "Every effect": effects,
        "With groups": partial(effects, groups=groups),
        "With weights": partial(effects, sample_weight=rng.uniform(1, 5, n_rows)),
    }
    return in_turns(jobs)


def variation_rows():
    timed = [variations(*shape) for shape in SHAPES]
    for base, targets in {
        "One slope": {"Its band": 2, "Its subgroups": None},
        "Every effect": {"With groups": 1.3, "With weights": 1.3},
    }.items():
        yield base, *(duration(seconds[base]) for seconds in timed), "–", None
        for name, target in targets.items():
            ratios = [seconds[name] / seconds[base] for seconds in timed]
            aim = "–" if target is None else f"{target} ×"
            met = None if target is None else max(ratios) <= target
            yield name, *(f"{ratio:.2f} ×" for ratio in ratios), aim, met


def main():
    shapes = [f"{n_rows:,} × {n_features}" for n_rows, n_features in SHAPES]
    with one_core():
        verdicts = [
            table(["Data", "One feature", "Against 1,000 resamples", "Every feature"], rows()),
            table(["Work", *shapes, "At most"], variation_rows()),
        ]
    return all(verdicts)


if __name__ == "__main__":
    raise SystemExit(not main())
