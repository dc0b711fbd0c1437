"""The explorers of lessons 03 to 05 on a user's own data, against the package's answers."""

import numpy as np
import pytest

import pdlearn as pdl
from pdlearn.widgets.effect_size import WeightedLine
from pdlearn.widgets.many_cores import SeedsAndWorkers, ThreadRace
from pdlearn.widgets.percentile_or_bca import ForestBootstrap, Resampling


@pytest.fixture
def cars():
    X, y = pdl.datasets.load_mtcars()
    X = X.iloc[:, :3].set_axis(["kind", "$a_b$", "power"], axis=1)
    return X.assign(kind=X["kind"].astype(str), power=X["power"].where(X["power"] < 300)), y


def test_the_weighted_line_is_the_effect_size(cars):
    explorer = WeightedLine(*cars)
    assert explorer.numeric == ["$a_b$", "power"]
    for feature in explorer.numeric:
        explorer.feature = feature
        slope = pdl.effect_size(explorer.forest, cars[0], [feature]).estimate.item()
        assert f"{slope:+.4g}" in explorer.summary


def test_the_forest_bootstrap_shows_the_intervals_of_bootstrap_effects(cars):
    explorer = ForestBootstrap(*cars, resamples=100)
    forest = pdl.ForestRegressor(n_estimators=100, random_state=0).fit(*cars)
    boot = pdl.bootstrap_effects(forest, *cars, n_resamples=100, random_state=0)
    for term, (lower, upper) in boot.conf_int("percentile").iterrows():
        explorer.term = term
        assert f"Percentile: {lower:.3g} to {upper:.3g}." in explorer.summary
    assert not explorer.errors


@pytest.mark.parametrize("cls", [WeightedLine, ThreadRace, ForestBootstrap])
def test_an_outcome_without_features_is_refused(cls, cars):
    with pytest.raises(ValueError, match="both X and y"):
        cls(y=cars[1])


def test_the_race_takes_arrays():
    X, y = pdl.simulate.dgp1(30, 1.0, random_state=0)
    assert ThreadRace(X.to_numpy(), y.to_numpy(), trees=1, most=2).result.identical


def test_resampling_takes_equal_values_and_refuses_missing_ones():
    assert "Percentile: 2 to 2." in Resampling([2, 2, 2]).summary
    with pytest.raises(ValueError, match="none missing"):
        Resampling([1, np.nan, 3])


@pytest.mark.parametrize("seeding", ["task", "worker", "copy"])
def test_only_seeds_keyed_by_task_match_a_single_worker(seeding):
    run, alone = SeedsAndWorkers(seeding=seeding).result
    assert np.array_equal(run.replicates, alone) == (seeding == "task")
