import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from pdlearn import intervals


def test_bca_agrees_with_scipy():
    x = np.random.default_rng(0).exponential(size=30)
    theirs = stats.bootstrap([x], np.mean, n_resamples=20_000, random_state=0)
    ours = intervals.bca(theirs.bootstrap_distribution, x.mean(), x - x.mean())
    assert ours == pytest.approx(tuple(theirs.confidence_interval), abs=2e-3)


@settings(max_examples=40, deadline=None, derandomize=True)
@given(seed=st.integers(0, 10**6), size=st.integers(3, 300), level=st.floats(0.5, 0.99))
def test_intervals_are_ordered_nested_and_follow_a_reflection(seed, size, level):
    rng = np.random.default_rng(seed)
    values, influence = rng.exponential(size=size), rng.standard_t(2, size=10)
    estimate = rng.uniform(values.min(), values.max())
    inner, outer = (intervals.bca(values, estimate, influence, x) for x in (level, 0.995))
    assert values.min() <= outer.lower <= inner.lower <= inner.upper <= outer.upper <= values.max()
    mirrored = intervals.bca(-3 * values, -3 * estimate, -influence, level)
    assert mirrored == pytest.approx((-3 * inner.upper, -3 * inner.lower))


def test_equal_replicates_give_a_degenerate_point():
    for interval in intervals.percentile([2.0] * 9), intervals.bca([2.0] * 9, 1.0, [1, 2, -3]):
        assert interval == (2, 2)


def test_equal_influence_values_give_no_acceleration():
    values = np.arange(101.0)
    assert intervals.acceleration([0, 0, 0]) == intervals.acceleration([4, 4]) == 0
    assert intervals.bca(values, 50, [4, 4]) == pytest.approx(intervals.percentile(values))


def test_ties_with_the_estimate_count_half():
    assert intervals.bias_correction([0, 1, 1, 1, 2], 1) == 0


def test_replicates_on_one_side_give_nan_with_the_remedy():
    with pytest.warns(intervals.IntervalWarning, match="one side.*percentile"):
        assert np.isnan(intervals.bca([1, 2, 3], 0, [1, -1])).all()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [(([1, np.nan],), "NaN"), (([],), "list of numbers"), (([1, 2], 95), "between 0 and 1")],
)
def test_bad_input_is_named(arguments, message):
    with pytest.raises(ValueError, match=message):
        intervals.percentile(*arguments)
