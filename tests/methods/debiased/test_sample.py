"""A long table's forests grow on a sample of its rows, and predict all of them."""

import numpy as np
import pandas as pd
import pytest

from pdlearn.base.design import Design
from pdlearn.base.table import encode
from pdlearn.forest.fitting import ANY_DEPTH, Plan, grow_forest
from pdlearn.forest.grower import Settings
from pdlearn.forest.sorting import sort_columns
from pdlearn.methods.debiased.sample import LearningSample
from pdlearn.methods.debiased.tuning import MAX_LEARNING_ROWS

N_ROWS = 2 * MAX_LEARNING_ROWS
PLAN = Plan(25, Settings(1, 20, ANY_DEPTH, True))


@pytest.mark.parametrize("share_unused", [0, 0.3])
def test_equals_a_forest_on_the_whole_table_that_draws_only_from_the_sample(share_unused):
    rng = np.random.default_rng(0)
    table = encode(rng.normal(size=(N_ROWS, 3)))
    y = table.columns[0] * table.columns[2] + rng.normal(size=N_ROWS)
    is_used = rng.random(N_ROWS) >= share_unused
    sample = LearningSample(table, Design(), seed=0)
    assert len(sample.rows) == MAX_LEARNING_ROWS

    data = sort_columns(table.columns[[0, 2]], table.schema.n_levels[[0, 2]])
    pool = np.flatnonzero(sample.has_row & is_used)
    whole = grow_forest(data, y, PLAN, 7, pool=pool, oob=True).oob_prediction
    found = sample.out_of_bag(np.where(is_used, y, np.nan), [0, 2], PLAN, 7)
    np.testing.assert_allclose(found, whole, atol=1e-12)


def test_a_row_outside_the_sample_is_not_predicted_by_trees_that_saw_its_group():
    rng = np.random.default_rng(0)
    groups = pd.factorize(rng.integers(1000, size=N_ROWS))[0]
    label, luck = rng.normal(size=(2, 1000))[:, groups]
    table = encode(label[:, None])

    def agreement(design):
        sample = LearningSample(table, design, seed=0)
        guess = sample.out_of_bag(luck, [0], PLAN, 7)
        return np.corrcoef(guess[~sample.has_row], luck[~sample.has_row])[0, 1]

    assert agreement(Design()) > 0.9
    assert abs(agreement(Design(groups=groups))) < 0.15
