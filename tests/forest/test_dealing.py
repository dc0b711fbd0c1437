"""Curves of several features share the dealing of the rows, which must change none of them."""

import numpy as np
import pandas as pd
import pytest

import pdlearn as pdl
from pdlearn.forest import dealing, dependence
from tests.core.dependence.cases import mixed


@pytest.fixture
def dealings(monkeypatch):
    done = []

    def deal_rows(*arguments):
        done.append(dealing.deal_rows(*arguments))
        return done[-1]

    monkeypatch.setattr(dependence, "deal_rows", deal_rows)
    return done


@pytest.mark.parametrize("is_weighted", [False, True])
@pytest.mark.parametrize(("n_rows", "seed"), [(15, 0), (60, 1), (200, 2), (40_000, 3)])
def test_effects_together_equal_effects_one_by_one(dealings, n_rows, seed, is_weighted):
    X, y = mixed(n_rows, seed)
    weights = np.random.default_rng(seed).uniform(1, 3, n_rows) if is_weighted else None
    forest = pdl.ForestRegressor(20, max_features=2, random_state=seed).fit(X, y, weights)

    alone = pd.concat([pdl.effect_size(forest, X, [name]).per_tree for name in X], axis=1)
    assert not dealings
    together = pdl.effect_size(forest, X).per_tree
    assert len(dealings) == 1
    np.testing.assert_allclose(together, alone, rtol=0, atol=1e-12 if is_weighted else 0)


def test_threads_share_one_dealing(dealings):
    X, y = mixed(300)
    forest = pdl.ForestRegressor(20, random_state=0).fit(X, y)
    effects = pdl.debiased_effects(forest, X, y, random_state=0, n_jobs=4).to_frame()
    assert len(dealings) == 1
    np.testing.assert_allclose(effects["forest_estimate"], pdl.effect_size(forest, X).estimate)


def test_a_dealing_too_large_to_keep_is_not_made(dealings, monkeypatch):
    monkeypatch.setattr(dealing, "_MOST_KEPT", 1000)
    X, y = mixed()
    pdl.effect_size(pdl.ForestRegressor(20, random_state=0).fit(X, y), X)
    assert not dealings
