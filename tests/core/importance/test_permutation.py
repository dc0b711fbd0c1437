"""Drawing rows by weight, against a plain search of their running total."""

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from numba import njit

import pdlearn as pdl
from pdlearn.core.importance.permutation import permute
from pdlearn.core.importance.rewalk import path_buffers
from pdlearn.forest.kernel import uniform


@njit
def shares_and_draws(weights, seed, paths):
    state = np.full(1, seed, np.uint64)
    shares = np.array([uniform(state) for _ in weights])
    drawn = np.empty(len(weights))
    state[0] = seed
    permute(np.arange(len(weights)) * 1.0, weights, state, paths, drawn)
    return shares, drawn


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.integers(1, 300), st.sampled_from([0, 1, 6]), st.floats(0, 0.9), st.integers(0, 999))
def test_draws_by_weight_equal_a_search_of_the_running_total(n, spread, share_zero, seed):
    rng = np.random.default_rng(seed)
    weights = rng.lognormal(0, spread, n) * (rng.random(n) >= share_zero)
    weights[rng.integers(n)] = 1
    stump = pdl.ForestRegressor(1).fit([[0], [1]], [0, 1]).trees_
    shares, drawn = shares_and_draws(weights, seed, path_buffers(stump, 1, n))
    running = weights.cumsum()
    np.testing.assert_array_equal(drawn, running.searchsorted(shares * running[-1], side="right"))
