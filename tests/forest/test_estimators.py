import pickle

import numpy as np
import pytest
from sklearn.utils.estimator_checks import parametrize_with_checks

import pdlearn as pdl

X, Y = pdl.datasets.load_mtcars()


@parametrize_with_checks(
    [pdl.ForestRegressor(10), pdl.ForestClassifier(10)],
    expected_failed_checks=lambda forest: {
        "check_sample_weight_equivalence_on_dense_data": "A sampling weight is not a frequency."
    },
)
def test_scikit_learn_conventions(estimator, check):
    check(estimator)


def test_out_of_bag_predictions_come_from_the_trees_that_left_the_row_out():
    forest = pdl.ForestRegressor(3, random_state=0).fit(X, Y)
    each, left_out = forest.predict_trees(X), forest.in_bag_counts() == 0
    expected = np.ma.array(each, mask=~left_out).mean(axis=0).filled(np.nan)
    np.testing.assert_allclose(forest.oob_prediction_, expected)
    np.testing.assert_allclose(forest.predict(X), each.mean(axis=0))
    assert forest.n_never_oob_ == (~left_out.any(axis=0)).sum() > 0
    assert forest.oob_error_ == pytest.approx(np.nanmean((Y - expected) ** 2))


def test_without_the_bootstrap_nothing_is_out_of_bag():
    forest = pdl.ForestRegressor(3, bootstrap=False).fit(X, Y)
    assert np.isnan([*forest.oob_prediction_, forest.oob_error_]).all()
    assert forest.n_never_oob_ == len(X)


def test_threads_change_nothing():
    X, y = pdl.datasets.load_abalone()
    one, two = (pdl.ForestRegressor(60, n_jobs=n, random_state=0).fit(X, y) for n in (1, 2))
    np.testing.assert_array_equal(one.oob_prediction_, two.oob_prediction_)
    np.testing.assert_array_equal(one.predict(X), two.predict(X))


def test_a_larger_forest_begins_with_the_smaller_one():
    small, large = (pdl.ForestRegressor(n, random_state=0).fit(X, Y) for n in (5, 50))
    np.testing.assert_array_equal(small.predict_trees(X), large.predict_trees(X)[:5])


def test_a_pickled_forest_still_knows_its_bags():
    forest = pdl.ForestRegressor(5).fit(X, Y)
    np.testing.assert_array_equal(
        pickle.loads(pickle.dumps(forest)).in_bag_counts(), forest.in_bag_counts()
    )


@pytest.mark.parametrize(
    "option",
    [
        {"n_estimators": 0},
        {"max_features": 11},
        {"max_features": 1.5},
        {"max_features": "all"},
        {"node_size": 2.5},
        {"max_depth": 0},
        {"bootstrap": "no"},
        {"random_state": -1},
    ],
)
def test_a_bad_option_is_named(option):
    with pytest.raises(ValueError, match=next(iter(option))):
        pdl.ForestRegressor(**option).fit(X, Y)


def test_a_forest_too_large_for_memory_is_refused():
    with pytest.raises(MemoryError, match="10,000,000,000 trees"):
        pdl.ForestRegressor(10**10).fit(X, Y)


def test_the_search_doubles_while_it_pays_and_leaves_the_forest_alone():
    X, y = pdl.simulate.dgp2(300, 1.134, 0, random_state=0)
    forest = pdl.ForestRegressor(max_features=1)
    search = pdl.tune_max_features(forest, X, y, improvement=-np.inf, random_state=0)
    assert search.errors.index.tolist() == [1, 2, 4, 7, 14, 28, 42]
    assert search.errors[1] > search.errors[4] > search.errors[14]
    assert search.best == search.to_frame()["oob_error"].idxmin()
    stopped = pdl.tune_max_features(forest, X, y, improvement=0.9, random_state=0)
    assert stopped.errors.to_dict() == search.errors[[7, 14, 28]].to_dict()
    assert forest.max_features == 1
    assert not hasattr(forest, "trees_")


def test_a_table_beyond_the_cache_gives_the_same_answers(monkeypatch):
    def answers():
        boot = pdl.bootstrap_effects(
            forest, X, Y, "wt", n_resamples=2, average_over="resample", random_state=0
        )
        return np.concatenate([forest.predict(X), boot.estimate, boot.replicates["wt"]])

    forest = pdl.ForestRegressor(20, random_state=0).fit(X, Y)
    expected = answers()
    monkeypatch.setattr("pdlearn.forest.walk.ROWS_IN_CACHE", 5)
    monkeypatch.setattr("pdlearn.forest.dependence.ROWS_IN_CACHE", 5)
    np.testing.assert_array_equal(answers(), expected)


def test_small_trees_walk_a_long_table_in_runs_and_miss_no_row():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(200_000, 2))
    forest = pdl.ForestRegressor(4, max_depth=3, random_state=0).fit(X, X.sum(axis=1))
    each = np.ma.array(forest.predict_trees(X), mask=forest.in_bag_counts() > 0)
    np.testing.assert_allclose(forest.oob_prediction_, each.mean(axis=0).filled(np.nan))
