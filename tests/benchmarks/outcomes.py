"""The classifier beside scikit-learn's, and survival on gbsg2 beside scikit-survival's forest.

    pip install -e ".[benchmark]"
    python -m tests.benchmarks.outcomes [classifier] [survival] [--figure PATH]

Exits with status 1 if the classifier misses its target. Fits run on one thread, side by side, and
are timed by CPU time. The survival forests are different methods, so their figures have no target.
"""

import argparse
import sys
from functools import partial

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import KFold

import pdlearn as pdl
from pdlearn.plots.style import BLUE, GREY, RED, tidy

from .measuring import cpu_seconds, duration, table, times

TREES = 300
SPEED_UP = 8
DAYS = [365, 730, 1095, 1460, 1825]
NODES = [1, 2, 3, 5, 7, 10, 15, 20]


def class_tables():
    X, y = pdl.datasets.load_birthwt()
    yield "birthwt", X, y
    yield "logistic design", *pdl.simulate.logistic_design(2000, random_state=0)
    X, y = pdl.datasets.load_abalone()
    yield "abalone, over 10 rings", X, y > 10


def held_out(predict, X, y):
    """Each row's prediction by a model fitted on the other four fifths."""
    predicted = np.empty(len(X))
    for train, test in KFold(5, shuffle=True, random_state=0).split(X):
        predicted[test] = predict(X.iloc[train], y.iloc[train], X.iloc[test])
    return predicted


def paired(ours, theirs):
    """Cells for two sets of losses on the same rows, and whether ours is no worse within noise."""
    gap = np.mean(ours - theirs)
    error = np.std(ours - theirs, ddof=1) / np.sqrt(len(ours))
    cells = f"{np.mean(ours):.4f}", f"{np.mean(theirs):.4f}", f"{gap:+.4f} ± {error:.4f}"
    return cells, gap < 2 * error


def probabilities(model, X, y, new):
    return model.fit(X, y).predict_proba(new)[:, 1]


def classifier_rows():
    """Both grow full trees on the same dummy columns: only there do their stopping rules agree."""
    for name, frame, y in class_tables():
        X = pd.get_dummies(frame, dtype=float)
        for max_features in (None, "sqrt"):
            shared = {"max_features": max_features, "n_jobs": 1, "random_state": 0}
            models = (
                pdl.ForestClassifier(TREES, node_size=1, **shared),
                RandomForestClassifier(TREES, **shared),
            )
            losses = [(held_out(partial(probabilities, m), X, y) - y) ** 2 for m in models]
            ours, theirs = (cpu_seconds(partial(m.fit, X, y)) for m in models)
            cells, as_good = paired(*losses)
            speed = duration(ours), duration(theirs), times(theirs / ours)
            met = as_good and theirs / ours >= SPEED_UP
            yield f"{name} ({len(X):,})", max_features or "all", *speed, *cells, met


def our_forest(X, y, day, **settings):
    return pdl.SurvivalForest(TREES, time=day, n_jobs=1, random_state=0, **settings).fit(X, y)


def their_forest(X, y):
    """A function from rows to their survival at `DAYS`, by log-rank splits at default settings."""
    from sksurv.ensemble import RandomSurvivalForest
    from sksurv.util import Surv

    forest = RandomSurvivalForest(TREES, n_jobs=1, random_state=0)
    forest.fit(X, Surv.from_dataframe("event", "time", y))
    columns = np.searchsorted(forest.unique_times_, DAYS, side="right") - 1
    return lambda new: forest.predict_survival_function(new, return_array=True)[:, columns]


def brier_losses(y, day, predicted):
    """Squared errors where the fate is known, weighted for censoring (Graf et al., 1999)."""
    stay = pdl.survival.kaplan_meier(y.assign(event=1 - y["event"]))["survival"]
    survived = (y["time"] > day).to_numpy()
    known = survived | (y["event"] == 1).to_numpy()
    chance = stay.asof(np.minimum(y["time"], day).tolist()).to_numpy()
    return known * (survived - predicted) ** 2 / chance


def survival_report(figure):
    X, y = pdl.datasets.load_gbsg2()
    X["tgrade"] = X["tgrade"].str.len()
    X = pd.get_dummies(X, drop_first=True, dtype=float)
    forests = [our_forest(X, y, day) for day in DAYS]
    theirs = their_forest(X, y)
    by_time = {
        f"{label} therapy": (
            [forest.predict(X.assign(horTh_yes=value)).mean() for forest in forests],
            theirs(X.assign(horTh_yes=value)).mean(axis=0),
        )
        for value, label in enumerate(["Without", "With"])
    }
    by_nodes = (
        pdl.partial_dependence(forests[-1], X, "pnodes", grid=NODES).values,
        [theirs(X.assign(pnodes=count))[:, -1].mean() for count in NODES],
    )
    names = ["pdlearn", "scikit-survival"]
    for title, curves in by_time.items():
        print(f"\n{title}, by day\n{pd.DataFrame(curves, names, DAYS).round(3)}")
    print(f"\nAt day {DAYS[-1]}, by nodes\n{pd.DataFrame(by_nodes, names, NODES).round(3)}")
    if figure:
        draw(by_time, by_nodes, names).savefig(figure, dpi=90)

    headings = ["Day", "Brier, no features", "pdlearn, defaults", "pdlearn, sqrt", names[1]]
    scores = pd.DataFrame(survival_brier_rows(X, y), columns=[*headings, "Difference at sqrt"])
    print(f"\n{scores.to_string(index=False)}")


def survival_brier_rows(X, y):
    """Ours is scored twice, because scikit-survival tries √p features at each split."""
    predicted = np.empty((4, len(X), len(DAYS)))
    for train, test in KFold(5, shuffle=True, random_state=0).split(X):
        known = X.iloc[train], y.iloc[train]
        new = X.iloc[test]
        predicted[0, test] = pdl.survival.kaplan_meier(known[1])["survival"].asof(DAYS)
        for i, max_features in enumerate([None, "sqrt"], 1):
            forests = (our_forest(*known, day, max_features=max_features) for day in DAYS)
            predicted[i, test] = np.transpose([forest.predict_survival(new) for forest in forests])
        predicted[3, test] = their_forest(*known)(new)
    for k, day in enumerate(DAYS):
        featureless, default, ours, theirs = (brier_losses(y, day, p[:, k]) for p in predicted)
        cells, _ = paired(ours, theirs)
        yield f"{day:,}", f"{featureless.mean():.4f}", f"{default.mean():.4f}", *cells


def draw(by_time, by_nodes, names):
    figure = Figure(figsize=(8.4, 3.4), layout="constrained")
    left, right = map(tidy, figure.subplots(1, 2, sharey=True))
    for k, (name, colour) in enumerate(zip(names, (BLUE, RED), strict=True)):
        for curves, style in zip(by_time.values(), ("o--", "o-"), strict=True):
            left.plot(DAYS, curves[k], style, color=colour)
        right.plot(NODES, by_nodes[k], "o-", color=colour, label=name)
    for title, style in zip(by_time, ("--", "-"), strict=True):
        left.plot([], [], style, color=GREY, label=title)
    left.set(xlabel="Days", xticks=DAYS, ylabel="Partial dependence of survival", ylim=(0.2, 1))
    right.set(xlabel=f"Positive lymph nodes (survival to day {DAYS[-1]:,})", xticks=NODES)
    left.legend(frameon=False)
    right.legend(frameon=False)
    return figure


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("parts", nargs="*", default=["classifier", "survival"])
    parser.add_argument("--figure", help="where to save the survival curves")
    options = parser.parse_args()
    met = True
    if unknown := set(options.parts) - {"classifier", "survival"}:
        parser.error(f"choose from classifier and survival; got {', '.join(unknown)}")
    if "classifier" in options.parts:
        speed = ["pdlearn", "scikit-learn", "Faster by"]
        brier = ["Brier, pdlearn", "scikit-learn", "Difference"]
        met = table(["Data (rows)", "Features tried", *speed, *brier], classifier_rows())
    if "survival" in options.parts:
        survival_report(options.figure)
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
