import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.linear_model import LogisticRegression

import pdlearn as pdl
from pdlearn.methods.survival import hazard, kaplan_meier, pseudo_values
from pdlearn.methods.survival.steps import Risk
from pdlearn.parallel import CheckpointError


def trial(n, leaving_rate, seed=0):
    """A useless treatment, and each row's true survival to time 5."""
    rng = np.random.default_rng(seed)
    X = pd.DataFrame({"treated": rng.integers(2, size=n), "frailty": rng.normal(size=n)})
    X["ward"] = rng.choice(list("abc"), n)
    rate = 0.12 * np.exp(X["frailty"])
    event, leaving = rng.exponential(1 / rate), rng.exponential(size=n) / leaving_rate(X)
    y = pd.DataFrame({"time": np.minimum(event, leaving), "event": event <= leaving})
    return X, y, np.exp(-5 * rate)


def frail_treated(X):
    return np.where((X["treated"] == 1) & (X["frailty"] > 0), 0.4, 0.04)


def fit(X, y, sample_weight=None, time=5, **options):
    return pdl.SurvivalForest(1, time=time, max_depth=1, **options).fit(X, y, sample_weight)


@pytest.mark.parametrize(
    "leaving_rate",
    [frail_treated, lambda X: 0.08 * np.exp(1.2 * X["treated"] * X["frailty"])],
    ids=["step", "slope"],
)
def test_each_kind_of_row_gets_its_own_survival(leaving_rate):
    X, y, truth = trial(20_000, leaving_rate)
    forest = fit(X, y)
    assert {"treated", "frailty"} <= set(forest.dropout_features_)

    def worst_t(values):
        errors = (values - truth).groupby([X["treated"], X["frailty"] > 0])
        return (errors.mean() / errors.sem()).abs().max()

    assert worst_t(forest.pseudo_values_) < 3
    assert worst_t(pseudo_values(y, time=5)) > 10


def test_a_useless_treatment_is_found_useless():
    X, y, _ = trial(3000, frail_treated)
    found = {}
    for censoring in ("auto", "independent"):
        forest = pdl.SurvivalForest(60, time=5, censoring=censoring, random_state=0).fit(X, y)
        found[censoring] = pdl.debiased_effects(forest, X, y, "treated", random_state=0)
    assert found["independent"].conf_int()["lower"].item() > 0
    assert found["auto"].conf_int()["lower"].item() < 0 < found["auto"].conf_int()["upper"].item()
    assert "Dropout depends on 'treated', 'frailty'" in repr(found["auto"])


def test_independent_dropout_mostly_keeps_the_kaplan_meier_values_to_the_last_bit():
    kept = 0
    for seed in range(20):
        X, y, _ = trial(300, lambda X: 0.1, seed)
        kept += np.array_equal(fit(X, y).pseudo_values_, pseudo_values(y, time=5))
    assert kept >= 16


@settings(max_examples=15, derandomize=True, deadline=None)
@given(seed=st.integers(0, 10**6), whole_years=st.booleans())
def test_weights_act_as_copies_of_rows_do(seed, whole_years):
    X, y, _ = trial(400, lambda X: 0.15, seed)
    if whole_years:
        y["time"] = np.ceil(y["time"])
    copies = np.random.default_rng(seed).integers(0, 3, 400) * np.where(y["event"], 1, 4)
    values = fit(X, y, copies / 7, censoring="independent").pseudo_values_
    expected = kaplan_meier(y.loc[y.index.repeat(copies)])["survival"].loc[:5].iloc[-1]
    tolerance = 2e-4 if whole_years else 3e-3  # the priors, and grouping into steps
    assert np.average(values, weights=copies) == pytest.approx(expected, abs=tolerance)


def test_the_hazard_model_is_a_logistic_regression_on_rows_and_steps():
    rng = np.random.default_rng(0)
    columns, weights = rng.normal(size=(200, 2)), rng.exponential(size=200)
    at_risk = rng.random((200, 4)) < 0.7
    risk = Risk(at_risk, at_risk & (rng.random((200, 4)) < 0.2 + 0.3 * (columns[:, :1] > 0)))
    row, step = np.nonzero(at_risk)
    design = np.c_[
        hazard.INTERCEPT_SD * np.eye(4)[step],
        hazard.COEFFICIENT_SD * columns[row],
        hazard.DRIFT_SD * columns[row] * hazard.trends(4)[1, step, None],
    ]
    twin = LogisticRegression(fit_intercept=False, solver="newton-cholesky", tol=1e-10)
    twin.fit(design, risk.happened[at_risk], weights[row])
    ours = hazard.fit_hazard(columns, risk, weights).hazard(columns)[at_risk]
    np.testing.assert_allclose(ours, twin.predict_proba(design)[:, 1], atol=1e-5)


def test_units_gaps_and_outliers_in_the_features_do_not_matter():
    X, y, _ = trial(1000, frail_treated)
    X = X.assign(constant=1, empty=np.nan, frailty=X["frailty"].mask(X.index % 9 == 0))
    awkward = X.assign(frailty=1e6 * X["frailty"] + 1e9)
    awkward.loc[X["frailty"].idxmax(), "frailty"] = 1e15
    np.testing.assert_allclose(fit(awkward, y).pseudo_values_, fit(X, y).pseudo_values_, atol=1e-4)


def test_rows_that_are_never_followed_are_named():
    X, y, _ = trial(1000, lambda X: np.where(frail_treated(X) > 0.1, 3, 0.04))
    assert "hardly ever followed" in repr(pdl.effect_size(fit(X, y), X, "treated"))
    X, y, _ = trial(1000, frail_treated)
    assert "hardly ever" not in repr(pdl.effect_size(fit(X, y), X, "treated"))


@pytest.mark.parametrize(("rate", "caution"), [(3, "short follow-up"), (0.4, "")])
def test_no_interval_is_trusted_if_many_rows_are_never_followed(rate, caution):
    X, y, _ = trial(1000, lambda X: np.where(frail_treated(X) > 0.1, rate, 0.04))
    forest = fit(X, y)
    table = pdl.debiased_effects(forest, X, y, ["treated", "frailty"], random_state=0).to_frame()
    assert table["caution"].tolist() == [caution, caution]
    assert table["trusted"].tolist() == [not caution] * 2
    assert pdl.debiased_curve(forest, X, y, "frailty", random_state=0).caution == caution


def test_a_checkpoint_never_mixes_plain_and_corrected_values(tmp_path):
    X, y, _ = trial(500, frail_treated)
    options = {"n_resamples": 2, "random_state": 0, "checkpoint": tmp_path / "run"}
    pdl.bootstrap_effects(fit(X, y, censoring="independent"), X, y, "treated", **options)
    with pytest.raises(CheckpointError, match="corrected for dropout"):
        pdl.bootstrap_effects(fit(X, y), X, y, "treated", **options)


def test_the_unit_of_time_is_in_titles():
    X, y = pdl.datasets.load_gbsg2()
    result = pdl.effect_size(fit(X, y, time=1825, time_unit="days"), X, "horTh")
    assert "P(survival to 1,825 days)" in result.title
    assert "free of the event at 1,825 days" in repr(result)
