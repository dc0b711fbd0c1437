"""Every public function on a small and a large table, and every command, on one core.

Many have no peer, so each is also given in fits: its time over that of fitting the same forest.
"""

import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import pandas as pd

import pdlearn as pdl
from pdlearn.widgets.base import File
from pdlearn.widgets.your_own_data import Analysis

from .measuring import cpu_seconds, duration, one_core, table, wall_seconds
from .shapes import confounded, synthetic

SIZES = (200, 20_000)
ROUTE_SHAPES = [(700, 25), (8000, 9)]


def jobs(n, folder):
    X, y = synthetic(n, 8, "categorical")
    X["treated"] = (X.pop("x7") > 0.5).astype(int)
    settings = {"n_estimators": 50, "n_jobs": 1, "random_state": 0}
    forest = pdl.ForestRegressor(**settings).fit(X, y)
    quiet = {"n_jobs": 1, "progress": False}
    follow_up = pd.DataFrame({"time": y.rank(), "event": X.index % 3 > 0})
    X.assign(y=y).to_csv(path := folder / "table.csv", index=False)
    rivals = (
        pdl.rivals.counterfactual_machines,
        pdl.rivals.propensity_weighting,
        pdl.rivals.select_then_regress,
    )
    return {
        "ForestRegressor.fit": partial(forest.fit, X, y),
        "ForestClassifier.fit": partial(pdl.ForestClassifier(**settings).fit, X, y > y.median()),
        "SurvivalForest.fit": partial(pdl.SurvivalForest(time=n / 2, **settings).fit, X, follow_up),
        "predict": partial(forest.predict, X),
        "tune_max_features": partial(pdl.tune_max_features, forest, X, y, random_state=0),
        "partial_dependence": partial(pdl.partial_dependence, forest, X, "x1"),
        "ice_curves, 200 rows": partial(pdl.ice_curves, forest, X[:200], "x1"),
        "partial_dependence_2d": partial(pdl.partial_dependence_2d, forest, X, ["x1", "x3"]),
        "accumulated_local_effects": partial(pdl.accumulated_local_effects, forest, X, "x1"),
        "effect_size, all features": partial(pdl.effect_size, forest, X),
        "bootstrap_effects, 10 resamples": partial(
            pdl.bootstrap_effects, forest, X, y, "x1", n_resamples=10, **quiet
        ),
        "debiased_effects, one feature": partial(pdl.debiased_effects, forest, X, y, "x1", **quiet),
        "debiased_curve": partial(pdl.debiased_curve, forest, X, y, "x1"),
        "subgroup_effects": partial(pdl.subgroup_effects, forest, X, y, "x1", by="x3", **quiet),
        "oob_importance": partial(pdl.oob_importance, forest, X, y),
        "conditional_importance": partial(pdl.conditional_importance, forest, X, y),
        "importance_intervals": partial(pdl.importance_intervals, forest, X, y, **quiet),
        **{f"rivals.{f.__name__}": partial(f, forest, X, y, "treated") for f in rivals},
        "read_table": partial(pdl.read_table, path),
    }


def function_rows(folder):
    for job in jobs(100, folder).values():  # load the kernels
        job()
    timed = [{name: cpu_seconds(job, 0.2) for name, job in jobs(n, folder).items()} for n in SIZES]
    for name in timed[0]:
        fits = [f"{duration(t[name])} ({t[name] / t['ForestRegressor.fit']:.2g})" for t in timed]
        yield name, *fits


def command_rows(folder):
    X, y = pdl.datasets.load_birthwt(target="bwt")
    X.assign(bwt=y).to_csv(folder / "births.csv", index=False)
    for command in (
        "--help",
        "analyze births.csv --target bwt --html report.html",
        "reproduce figure2 --overwrite",
        "quiz bank.xml",
    ):
        arguments = [sys.executable, "-m", "pdlearn", *command.split()]
        run = partial(subprocess.run, arguments, cwd=folder, check=True, capture_output=True)
        yield f"`pdlearn {command}`", duration(min(wall_seconds(run) for _ in range(3)))


def route_rows(folder):
    """One analysis, with bands and subgroups, from the file to the page by each route."""
    path = folder / "survey.csv"
    for n_rows, n_features in ROUTE_SHAPES:
        X, y = confounded(n_rows, n_features)
        X.assign(y=y).to_csv(path, index=False)
        seconds = [
            min(wall_seconds(partial(route, path)) for _ in range(2))
            for route in (by_function, by_command, by_explorer)
        ]
        yield f"{n_rows:,} × {n_features}", *map(duration, seconds)


def by_function(path):
    pdl.analyze(pdl.read_table(path), "y", by="x3", random_state=0, progress=False).to_html()


def by_command(path):
    options = ["--target", "y", "--by", "x3", "--seed", "0", "--html", path.with_suffix(".html")]
    command = [sys.executable, "-m", "pdlearn", "analyze", path, *options]
    subprocess.run(command, check=True, capture_output=True)


def by_explorer(path):
    explorer = Analysis(upload=File(path.name, path.read_bytes()), target="y", by="x3")
    explorer.run()
    explorer.result.to_html()


def main():
    with one_core(), tempfile.TemporaryDirectory() as folder:
        sizes = [f"{n:,} rows (fits)" for n in SIZES]
        table(["Function, 50 trees, 8 features", *sizes], function_rows(Path(folder)), None)
        table(["Command", "Time, start-up included"], command_rows(Path(folder)), None)
        table(["Table", "Function", "Command", "Explorer"], route_rows(Path(folder)), None)
    return True


if __name__ == "__main__":
    raise SystemExit(not main())
