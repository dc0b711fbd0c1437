import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.ensemble import ExtraTreesRegressor, RandomForestClassifier, RandomForestRegressor
from sklearn.linear_model import LinearRegression
from sklearn.metrics import roc_auc_score

import pdlearn as pdl
from pdlearn.base.table import encode
from pdlearn.core.importance.rewalk import BATCH
from pdlearn.forest.kernel import shuffle_front, uniform
from pdlearn.forest.trees import LEAF, goes_right, tree_at
from pdlearn.methods.importance.conditional import association
from pdlearn.models.reading import read_fit
from pdlearn.seeds import task_rng

LOSSES = {
    None: lambda y, p: np.mean((y - p) ** 2),
    "brier": lambda y, p: np.mean((y - p) ** 2),
    "misclassification": lambda y, p: np.mean(np.where(p == 0.5, 0.5, (p > 0.5) != y)),
    "auc": lambda y, p: 1 - roc_auc_score(y, p),
}


def mixed(n, seed):
    rng = np.random.default_rng(seed)
    X = pd.DataFrame({"a": rng.normal(size=n), "b": rng.integers(4, size=n), "flat": 1.0})
    X["c"] = rng.choice(np.array(["u", "v", "w", None]), n)
    y = X["a"] + (X["c"] == "v") + rng.normal(size=n)
    X.loc[rng.random(n) < 0.2, "a"] = np.nan
    return X, y


def importance(X, y, trees=40, **options):
    forest = pdl.ForestRegressor(trees, random_state=0).fit(X, y)
    return pdl.oob_importance(forest, X, y, random_state=0, **options)


def naive(forest, X, y, loss, monkeypatch):
    """Walk every row from the root for every feature, with the kernel's own random numbers."""
    monkeypatch.setitem(shuffle_front.py_func.__globals__, "uniform", uniform.py_func)
    bagged = read_fit(forest, X, y).bagged()
    states = task_rng(0, "permute").bit_generator.random_raw(bagged.trees.n_trees)
    out = np.zeros((len(states), X.shape[1]))
    for t in range(len(states)):
        tree = tree_at.py_func(bagged.trees, t)

        def deal(at, rows, columns, reached, tree=tree):
            value, left, feature, rule = tree.nodes[at].item()
            if rule == LEAF or not rows:
                return [(row, value) for row in rows]
            reached.append((at, feature))
            rows, n_left = list(rows), 0
            for i, row in enumerate(rows):
                rows[i], rows[n_left] = rows[n_left], row
                n_left += not goes_right.py_func(columns[feature, row], rule, value, tree[1])
            sides = enumerate([rows[:n_left], rows[n_left:]])
            return [pair for k, side in sides for pair in deal(left + k, side, columns, reached)]

        def score(columns, rows, reached, deal=deal):
            order, predicted = map(np.array, zip(*deal(0, rows, columns, reached), strict=True))
            return order, LOSSES[loss](bagged.y[order], predicted)

        rows, reached = np.flatnonzero(bagged.bags.counts(t, t + 1)[0] == 0).tolist(), []
        order, before = score(bagged.columns, rows, reached)
        for feature in dict.fromkeys(feature for _, feature in sorted(reached, reverse=True)):
            columns, values = bagged.columns.copy(), bagged.columns[feature, order]
            with np.errstate(over="ignore"):
                shuffle_front.py_func(values, len(values), states[t:])
            columns[feature, order] = values
            out[t, feature] = score(columns, rows, [])[1] - before
    monkeypatch.undo()
    return out


@pytest.mark.parametrize("loss", LOSSES)
@settings(max_examples=4, derandomize=True, deadline=None)
@given(st.integers(60, 120), st.integers(0, 1000), st.booleans())
def test_equals_the_naive_twin(loss, n, seed, ours):
    X, y = mixed(n, seed)
    kinds = (pdl.ForestRegressor, RandomForestRegressor)
    if loss:
        y, kinds = y > y.median(), (pdl.ForestClassifier, RandomForestClassifier)
    X = X if ours else X.drop(columns="c")
    forest = kinds[not ours](3, random_state=seed).fit(X, y)
    fast = pdl.oob_importance(forest, X, y, loss=loss, random_state=0).per_tree
    np.testing.assert_allclose(fast, naive(forest, X, y, loss, pytest.MonkeyPatch()), atol=1e-12)


@pytest.mark.parametrize("loss", ["brier", "auc"])
def test_equals_the_naive_twin_with_several_groups_of_features(loss, monkeypatch):
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(400, 90)), rng.integers(2, size=400)
    forest = pdl.ForestClassifier(2, max_features=1, node_size=1, random_state=0).fit(X, y)
    fast = pdl.oob_importance(forest, X, y, loss=loss, random_state=0).per_tree
    assert (fast != 0).sum(axis=1).min() > BATCH
    np.testing.assert_allclose(fast, naive(forest, X, y, loss, monkeypatch), atol=1e-12)


def test_mtcars_agrees_with_r():
    r = json.loads((Path(__file__).parents[2] / "reference/r_reference.json").read_text())["mtcars"]
    X, y = pdl.datasets.load_mtcars()
    forest = pdl.ForestRegressor(r["trees"], max_features=r["mtry"], random_state=0).fit(X, y)
    ours = pdl.oob_importance(forest, X, y, random_state=0).to_frame()
    value, error = pd.Series(r["importance"])[ours.index], pd.Series(r["std_error"])[ours.index]
    assert ((ours["importance"] - value).abs() < 3.5 * np.hypot(ours["mc_error"], error)).all()
    np.testing.assert_allclose(ours["mc_error"], error, rtol=0.15)


@pytest.mark.parametrize("kind", [RandomForestRegressor, ExtraTreesRegressor])
def test_agrees_with_scikit_learns_own_predictions(kind):
    X, y = (part.to_numpy() for part in pdl.simulate.friedman1(1500, n_features=5, random_state=0))
    forest = kind(20, bootstrap=True, min_samples_leaf=5, random_state=0).fit(X, y)
    rng, theirs = np.random.default_rng(0), np.zeros((20, 5))
    for t, drawn in enumerate(forest.estimators_samples_):
        tree, out = forest.estimators_[t], np.setdiff1d(np.arange(len(y)), drawn)
        for j in range(5):
            Z = X[out]
            Z[:, j] = rng.permutation(Z[:, j])
            theirs[t, j] = np.mean((y[out] - tree.predict(Z)) ** 2)
        theirs[t] -= np.mean((y[out] - tree.predict(X[out])) ** 2)
    gap = pdl.oob_importance(forest, X, y, random_state=0).per_tree - theirs
    assert (gap.mean().abs() < 3.5 * gap.sem()).all()


def test_cooks_interval_is_about_two_monte_carlo_errors_each_way():
    result = importance(*pdl.simulate.friedman1(100, random_state=0), trees=1000)
    ends, table = result.per_tree_interval(n_resamples=4000, random_state=0), result.to_frame()
    np.testing.assert_allclose(ends["upper"] - ends["lower"], 3.92 * table["mc_error"], rtol=0.08)
    assert table["importance"].between(ends["lower"], ends["upper"]).all()


def test_units_and_threads():
    X, y = mixed(3000, 0)
    base = importance(X, y, 60)
    assert base.per_tree["flat"].eq(0).all()
    assert importance(X, 4 * y, 60).per_tree.equals(16 * base.per_tree)
    one = pdl.ForestRegressor(60, n_jobs=1, random_state=0).fit(X, y)
    assert pdl.oob_importance(one, X, y, random_state=0).per_tree.equals(base.per_tree)
    for other in (importance(X, 10 * y, 60).per_tree / 100, importance(X, y + 1e9, 60).per_tree):
        assert ((other.mean() - base.per_tree.mean()).abs() <= 4 * base.per_tree.sem()).all()


def test_dtypes_and_column_order_do_not_matter():
    X, y = mixed(80, 0)
    base = importance(X, y).per_tree
    assert importance(X.astype({"a": "Float64", "b": "Int64", "c": "string"}), y).per_tree.equals(
        base
    )
    forest = pdl.ForestRegressor(40, random_state=0).fit(X, y)
    assert pdl.oob_importance(forest, X.iloc[:, ::-1], y, random_state=0).per_tree.equals(base)


@pytest.mark.parametrize(
    "name", ["oob_importance", "conditional_importance", "importance_intervals"]
)
@pytest.mark.parametrize("kind", [pdl.ForestRegressor, RandomForestRegressor])
def test_refusals_name_the_cause(name, kind):
    method, (X, y) = getattr(pdl, name), pdl.simulate.friedman1(40, random_state=0)
    forest = kind(5, random_state=0).fit(X, y)
    for rows, outcome, cause in [
        (X[:30], y[:30], "not the rows"),
        (X[::-1], y[::-1], "not the rows"),
        (X, y + X["x1"], "not the rows"),
        (X, y[:30], "lengths"),
        (X, y[::-1], "indexes"),
        (X[:0], y[:0], "empty"),
        (X.assign(x1=np.inf), y, "nfinite"),
    ]:
        with pytest.raises(ValueError, match=cause):
            method(forest, rows, outcome)
    with pytest.raises(ValueError, match="bootstrap=False"):
        method(kind(5, bootstrap=False).fit(X, y), X, y)
    with pytest.raises(ValueError, match="for classifiers"):
        method(forest, X, y, loss="auc")
    with pytest.raises(TypeError, match="random forest"):
        method(LinearRegression().fit(X, y), X, y)


def test_trees_without_rows_to_score_are_counted():
    result = importance(np.arange(3.0)[:, None], np.arange(3.0))
    n_unscored = result.per_tree["x0"].isna().sum()
    assert n_unscored > 0
    assert f"lack of out-of-bag rows: {n_unscored} trees" in repr(result)


@pytest.mark.parametrize("loss", ["brier", "misclassification", "auc"])
def test_either_class_has_the_same_importance_and_is_named(loss):
    X, y = mixed(100, 0)
    y = (y > 0).map({True: "yes", False: "no"}).rename("ill")
    forest = pdl.ForestClassifier(20, random_state=0).fit(X, y)
    yes, no = (
        pdl.oob_importance(forest, X, y, loss=loss, positive_class=label, random_state=0)
        for label in (None, "no")
    )
    np.testing.assert_allclose(yes.per_tree, no.per_tree, atol=1e-12)
    assert "ill = yes" in yes.title and "ill = no" in no.title and loss in yes.title.lower()


def test_names_stay_text():
    X, y = mixed(50, 0)
    result = importance(X.set_axis(["<b>x</b>", "$a_b_$", "=1+1", "c"], axis=1), y)
    assert "<b>x" not in result._repr_html_()
    ax = result.plot()
    ax.figure.canvas.draw()
    assert r"\$a_b_\$" in [label.get_text() for label in ax.get_yticklabels()]


def test_conditioning_strips_a_bystander_of_its_importance():
    cause, blur, other, noise = np.random.default_rng(0).normal(size=(4, 600))
    X = pd.DataFrame({"cause": cause, "bystander": cause + 0.5 * blur, "other": other})
    y = cause + other + noise / 2
    forest = pdl.ForestRegressor(200, max_features=1, random_state=0).fit(X, y)
    free = pdl.oob_importance(forest, X, y, random_state=0).per_tree
    held = pdl.conditional_importance(forest, X, y, random_state=0).per_tree.mean()
    assert held["bystander"] < 0.15 * free["bystander"].mean()
    assert held["cause"] > 5 * held["bystander"]
    assert held["other"] == pytest.approx(free["other"].mean(), rel=0.05)
    for nothing in ({"threshold": 1}, {"cell_size": 600}):
        assert pdl.conditional_importance(forest, X, y, random_state=0, **nothing).per_tree.equals(
            free
        )
    with pytest.raises(ValueError, match="from 0 to 1"):
        pdl.conditional_importance(forest, X, y, threshold=20)


def test_association_is_rank_correlation_and_the_strongest_level():
    X = pdl.datasets.load_abalone()[0].assign(flat=1.0)
    ours = association(encode(X))
    np.testing.assert_allclose(ours[1:-1, 1:-1], X.iloc[:, 1:-1].corr("spearman").abs(), atol=1e-8)
    assert ours[0, 1] == pytest.approx(abs(X["length"].corr(X["sex"] == "I", "spearman")))
    assert not ours[-1].any()
