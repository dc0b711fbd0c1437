"""What a second core gives, and what ten times the rows cost. Run it on an idle machine."""

import multiprocessing
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from statistics import median

import pdlearn as pdl

from .measuring import cpu_seconds, peak_mb, table, times, wall_seconds
from .peers import our_forest
from .shapes import SHAPES, synthetic


def _speed_up(name, one, two):
    two()
    ratio = median(wall_seconds(one) / wall_seconds(two) for _ in range(5))
    return name, f"{ratio:.2f} ×", ratio >= 1.8


def two_core_rows():
    X, y = SHAPES["abalone"].make()
    forests = [our_forest(1000, 8).set_params(n_jobs=n).fit(X, y) for n in (1, 2)]
    yield _speed_up("Fit abalone, two threads", *(partial(f.fit, X, y) for f in forests))
    yield _speed_up(
        "Importance, two threads", *(partial(pdl.oob_importance, f, X, y) for f in forests)
    )
    with pdl.local_cluster(2) as client:
        for name, feature, n_resamples in ("abalone", "length", 12), ("100 × 12", "x1", 600):
            X, y = SHAPES[name].make()
            forest = our_forest(300, None).fit(X, y)
            run = partial(
                pdl.bootstrap_effects,
                forest,
                X,
                y,
                feature,
                n_resamples=n_resamples,
                progress=False,
            )
            one = partial(run, n_jobs=1)
            yield _speed_up(f"Bootstrap {name}, two threads", one, partial(run, n_jobs=2))
            yield _speed_up(f"Bootstrap {name}, two engines", one, partial(run, client=client))


def _costs(n):
    """Seconds and peak megabytes of each job on n rows."""
    for X, y in synthetic(100, 10), synthetic(n, 10):  # the first only loads the kernels
        forest = our_forest(10, 3)
        jobs = {
            "Fit": partial(forest.fit, X, y),
            "Predict": partial(forest.predict, X),
            "Effect size": partial(pdl.effect_size, forest, X, "x0"),
            "Importance": partial(pdl.oob_importance, forest, X, y),
        }
        found = {name: _cost(job) for name, job in jobs.items()}
    return found


def _cost(job):
    """Memory is that of the first run alone: a second fit would still hold the first forest."""
    first, megabytes = peak_mb(partial(cpu_seconds, job, most=1))
    return min(first, cpu_seconds(job, budget=1.5, most=5)), megabytes


def ten_times_rows():
    sizes = (10_000, 100_000, 1_000_000)
    with ProcessPoolExecutor(
        1, multiprocessing.get_context("spawn"), max_tasks_per_child=1
    ) as pool:
        costs = list(pool.map(_costs, sizes))
    for n, before, after in zip(sizes, costs, costs[1:], strict=False):
        for job, (seconds, megabytes) in before.items():
            slower = after[job][0] / seconds
            larger = after[job][1] / megabytes
            met = slower <= 20 and larger <= 11
            yield f"{job}, from {n:,} rows", times(slower), times(larger), met


def main():
    return all(
        [
            table(["Two cores", "Speed-up"], two_core_rows()),
            table(["Ten times the rows", "Time", "Memory"], ten_times_rows()),
        ]
    )


if __name__ == "__main__":
    raise SystemExit(not main())
