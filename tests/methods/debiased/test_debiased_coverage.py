"""Coverage against known truth: a small live slice, and the whole of the stored runs."""

from functools import partial

import numpy as np
import pytest
from scipy.special import gamma

import pdlearn as pdl
from pdlearn.studies.reproduce.recipes._debiased import beside_regression, debiased
from pdlearn.studies.simulate.curved_designs import DESIGNS
from pdlearn.studies.simulate.formula_design import FEATURES


def test_a_slice_of_table_3_covers_at_the_width_of_regression():
    truth = {"x1": 0.331, "x2": 0.331, "x3": 0.0, "x8": 0.0}
    found = pdl.simulate.study(
        lambda seed: pdl.simulate.dgp1(40, 0.331, random_state=seed),
        partial(beside_regression, features=list(truth)),
        truth,
        n_cases=80,
        random_state=1,
    ).to_frame()
    assert 0.91 < found["coverage"].mean() < 0.99  # 320 intervals: three Monte Carlo errors
    assert (found["width"] < 1.25 * found["linear_width"]).all()
    assert found["mean_trusted"].mean() > 0.95
    assert found.loc["x2", "mean_forest_estimate"] < 0.2  # the forest alone is far off


def test_a_slice_of_a_curved_design_covers():
    design = DESIGNS["bell"]
    found = pdl.simulate.study(
        lambda seed: design(250, random_state=seed),
        partial(debiased, features=FEATURES),
        design.truth,
        n_cases=40,
        random_state=1,
    ).to_frame()
    assert found["coverage"].mean() > 0.9
    assert found["mean_trusted"].mean() > 0.95


def test_the_truth_is_the_slope_of_the_true_curve():
    nodes, weights = np.polynomial.legendre.leggauss(40)
    scale = 0.4 + 1.2 * (nodes + 1) / 2  # x is Gamma(3, scale / 3), whose moments are known

    def moment(k):
        return gamma(3 + k) / gamma(3) * ((scale / 3) ** k @ weights) / 2

    design = DESIGNS["dose"]
    share_c = (design(200_000, random_state=0)[0]["g"] == "c").mean()
    slope = 2 * (moment(1.5) - moment(1) * moment(0.5)) / (moment(2) - moment(1) ** 2)
    expected = {"x": slope + share_c / 2, "t": 1, "g[b]": 1, "g[c]": 0.5, "idle": 0}
    assert design.truth == pytest.approx(expected, abs=0.006)


def test_many_weak_confounders_are_removed():
    rng = np.random.default_rng(0)
    Z = rng.normal(size=(400, 30))
    shared = Z.sum(axis=1) / 30**0.5
    x = shared + rng.normal(size=400)
    X, y = np.column_stack([x, Z]), shared + rng.normal(size=400)
    row = pdl.debiased_effects(pdl.ForestRegressor(10).fit(X, y), X, y, 0, random_state=0).table
    assert abs(row["estimate"].item()) < 3 * row["std_error"].item() < 0.2
    assert row["overlap"].item() == pytest.approx(0.5, abs=0.1)


def stored(name, n_cases):
    run = pdl.reproduce.load(name)
    assert run.table["n_cases"].min() >= n_cases
    return run


def test_the_stored_run_of_table_3_meets_its_target():
    run = stored("debiased_table3", 1000)
    coverage = run.pivot("coverage").to_numpy()
    assert coverage.size == 48
    assert ((coverage >= 0.92) & (coverage <= 0.98)).all()
    assert (run.pivot("width") <= 1.25 * run.pivot("linear_width")).all(axis=None)


def test_the_stored_run_of_dgp_2_meets_its_target():
    assert (stored("debiased_dgp2", 400).pivot("coverage") >= 0.9).all(axis=None)


@pytest.mark.parametrize("design", [name for name in DESIGNS if name != "patchy"])
def test_the_stored_run_of_a_curved_design_meets_its_target(design):
    assert (stored("debiased_designs", 400).pivot("coverage").xs(design) >= 0.9).all(axis=None)


def test_the_stored_run_on_real_features_meets_its_targets():
    run = stored("debiased_real", 400)
    coverage = run.pivot("coverage").stack().dropna()
    assert len(coverage) == 30
    assert coverage.between(0.92, 0.98).all()
    ratio = (run.pivot("mean_std_error") / run.pivot("sd")).stack().dropna()
    assert ratio.between(1 / 1.3, 1.3).all()


def test_the_stored_run_of_bands_meets_its_targets():
    run = stored("debiased_bands", 400)
    assert (run.pivot("mean_holds") >= 0.92).all(axis=None)
    assert (run.pivot("mean_width_ratio") <= 1.4).all(axis=None)
    assert (run.pivot("mean_rejects_flat").loc[["flat"]] <= 0.07).all(axis=None)
    assert (run.pivot("mean_rejects_straight").loc[["flat", "straight"]] <= 0.07).all(axis=None)


def test_the_stored_run_of_subgroups_meets_its_targets():
    run = stored("debiased_subgroups", 400)
    assert run.pivot("coverage").stack().between(0.92, 0.98).all()
    assert (run.pivot("mean_rejects_equal").xs(0.0, level="gap") <= 0.07).all(axis=None)
