import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from matplotlib.figure import Figure
from scipy import optimize, stats
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

import pdlearn as pdl
from pdlearn.core.effects.influence import influence_values
from pdlearn.core.effects.resampling import resampled_rows
from pdlearn.methods.ratios.beta import beta_regression
from pdlearn.parallel import CheckpointError

R = json.loads((Path(__file__).parents[2] / "reference" / "r_reference.json").read_text())
X, Y = pdl.datasets.load_birthwt()
FOREST = pdl.ForestClassifier(30, random_state=0).fit(X, Y)


def design(x, degree=1):
    return np.vander(np.asarray(x, float), degree + 1, increasing=True)


def run(features=("smoke", "lwt"), **options):
    defaults = {"scale": "odds_ratio", "n_resamples": 40, "random_state": 0}
    return pdl.bootstrap_effects(FOREST, X, Y, features, **defaults | options)


def test_the_beta_regression_equals_r():
    case = R["beta_regression"]
    fit = beta_regression(design(case["x"]), np.array(case["p"]), np.array(case["weights"]))
    np.testing.assert_allclose(fit.coefficients, [case["intercept"], case["slope"]], rtol=1e-9)
    assert fit.precision == pytest.approx(case["precision"], rel=1e-8)


@settings(max_examples=25, derandomize=True, deadline=None)
@given(st.integers(0, 999), st.floats(-5, 5), st.floats(-6, 6), st.floats(0.02, 3))
def test_no_other_parameters_are_likelier(seed, intercept, slope, scatter):
    rng = np.random.default_rng(seed)
    x, weights = design(rng.uniform(-1, 1, 12)), rng.integers(1, 30, 12)
    p = expit(x @ [intercept, slope] + scatter * rng.normal(size=12)).clip(1e-4, 1 - 1e-4)

    def loss(theta):
        mu, phi = expit(x @ theta[:2]), np.exp(theta[2])
        return -weights @ stats.beta.logpdf(p, mu * phi, (1 - mu) * phi) / weights.sum()

    fit = beta_regression(x, p, weights)
    found = np.append(fit.coefficients, np.log(fit.precision))
    best = optimize.minimize(loss, found + 0.2, method="Nelder-Mead", options={"fatol": 1e-7})
    assert loss(found) <= best.fun + 1e-6


def test_the_gradient_of_the_beta_regression_matches_finite_differences():
    case = R["beta_regression"]
    x, p, weights = design(case["x"], 2), np.array(case["p"]), np.array(case["weights"])
    steps = [
        beta_regression(x, p + h, weights)[0] - beta_regression(x, p - h, weights)[0]
        for h in 1e-6 * np.eye(len(p))
    ]
    found = beta_regression(x, p, weights).gradient
    np.testing.assert_allclose(found.T, np.array(steps) / 2e-6, atol=1e-6)


def test_ratios_compare_the_mean_predictions():
    def risk(**setting):
        return FOREST.predict_proba(X.assign(**setting))[:, 1].mean()

    p = np.array([risk(smoke=1), risk(race="black"), risk(race="other")])
    q = np.array([risk(smoke=0), risk(race="white"), risk(race="white")])
    scales = {
        "risk_difference": p - q,
        "risk_ratio": p / q,
        "odds_ratio": p / (1 - p) / (q / (1 - q)),
    }
    for scale, expected in scales.items():
        effects = pdl.effect_size(
            FOREST, X, ["smoke", "race"], scale=scale, reference={"race": "white"}
        )
        np.testing.assert_allclose(effects.estimate, expected)
        np.testing.assert_allclose(effects.per_tree.mean(), expected)
        assert (effects.scale, effects.positive_class) == (scale, 1)
        assert f"P(low = 1), as {scale.replace('_', ' ')}s" in effects.title


@pytest.mark.parametrize("feature", ["lwt", "smoke"])
def test_a_logistic_curve_gives_back_its_coefficient(feature):
    x = X[[feature]]
    model = LogisticRegression().fit(x, Y)
    effects = pdl.effect_size(model, x, scale="odds_ratio")
    assert np.log(effects.estimate[feature]) == pytest.approx(model.coef_[0, 0], rel=1e-6)
    boot = pdl.bootstrap_effects(
        model, x, Y, scale="odds_ratio", n_resamples=3, average_over="resample", random_state=0
    )
    draws = (resampled_rows(0, i, len(x)) for i in range(3))
    expected = [LogisticRegression().fit(x.iloc[r], Y.iloc[r]).coef_[0, 0] for r in draws]
    np.testing.assert_allclose(np.log(boot.replicates[feature]), expected, rtol=1e-6)


def test_the_regression_is_weighted_by_frequency_and_follows_the_units():
    curve = pdl.partial_dependence(FOREST, X, "age")
    rows = curve.values.repeat(curve.counts), np.ones(len(X))
    centred = curve.grid.repeat(curve.counts) - X["age"].mean()
    expected = beta_regression(design(centred, 2), *rows).coefficients[1:]
    found = pdl.effect_size(FOREST, X, "age", scale="odds_ratio", degree=2).estimate
    np.testing.assert_allclose(np.log(found), expected)
    other = X.assign(age=X["age"] * 4 + 1e9)
    forest = pdl.ForestClassifier(30, random_state=0).fit(other, Y)
    found = pdl.effect_size(forest, other, "age", scale="odds_ratio", degree=2).estimate
    np.testing.assert_allclose(np.log(found) * [4, 16], expected, rtol=1e-6)


@pytest.mark.parametrize(
    ("scale", "feature"), [("risk_ratio", "ui"), ("odds_ratio", "ui"), ("odds_ratio", "lwt")]
)
def test_the_monte_carlo_error_is_the_spread_over_seeds(scale, feature):
    forests = (pdl.ForestClassifier(40, random_state=seed).fit(X, Y) for seed in range(80))
    runs = pd.concat([pdl.effect_size(f, X, feature, scale=scale).to_frame() for f in forests])
    assert runs["mc_error"].mean() == pytest.approx(np.log(runs["estimate"]).std(), rel=0.25)


def test_a_numeric_feature_has_no_risk_ratio_and_the_others_keep_theirs():
    with pytest.warns(UserWarning, match="lwt has more than two values.*odds_ratio"):
        frame = run(scale="risk_ratio", average_over="resample").to_frame()
    assert frame.loc["lwt"].isna().all()
    assert frame.loc["smoke"].notna().all()


def test_a_feature_that_no_tree_uses_has_a_ratio_of_exactly_one():
    forest = pdl.ForestClassifier(5, random_state=0).fit(X, X["smoke"])
    effects = pdl.effect_size(forest, X, ["ui", "lwt"], scale="odds_ratio")
    assert effects.estimate.tolist() == [1, 1]


def test_probabilities_of_zero_and_one_are_held_half_a_row_away_and_reported():
    x = pd.DataFrame({"flag": np.arange(50) % 2})
    forest = pdl.ForestClassifier(5, random_state=0).fit(x, x["flag"])
    for scale, expected in {"risk_ratio": 100, "odds_ratio": 99**2}.items():
        boot = pdl.bootstrap_effects(forest, x, x["flag"], scale=scale, n_resamples=4)
        np.testing.assert_allclose([boot.estimate["flag"], *boot.replicates["flag"]], expected)
        assert "within half a row (0.01)" in repr(boot)
        assert "in 4 of 4 resamples" in repr(boot)
    assert pdl.effect_size(forest, x).estimate["flag"] == 1
    assert "half a row" not in repr(run())

    x = pd.DataFrame({"x": np.arange(50.0)})
    step = pdl.effect_size(forest.fit(x, x["x"] > 24), x, scale="odds_ratio")
    assert 1 < step.estimate["x"] < 2
    assert "half a row" in repr(step)


def test_a_ratio_too_large_to_read_says_so():
    x = X[["lwt"]] / 1e6
    effects = pdl.effect_size(pdl.ForestClassifier(30).fit(x, Y), x, scale="odds_ratio")
    assert "Measure it in smaller units" in repr(effects)


def test_intervals_bias_and_errors_are_computed_on_logarithms():
    boot = run()
    logs, estimate = np.log(boot.replicates["smoke"]), np.log(boot.estimate["smoke"])
    influence = influence_values(logs.to_numpy()[:, None], np.arange(40), 0, len(X))[:, 0]
    row = boot.to_frame(0.8).loc["smoke"]
    expected = [
        *pdl.intervals.percentile(logs, 0.8),
        *pdl.intervals.bca(logs, estimate, influence, 0.8),
    ]
    np.testing.assert_allclose(np.log(row.iloc[3:]), expected)
    np.testing.assert_allclose(row[["bias", "std_error"]], [logs.mean() - estimate, logs.std()])
    assert boot.replicates.equals(run(n_jobs=1).replicates)


def test_swapping_the_reference_inverts_the_ratio_and_its_interval():
    one, other = (
        run("race", scale="risk_ratio", reference={"race": level}).conf_int("bca")
        for level in ("black", "white")
    )
    np.testing.assert_allclose(one.loc["race[white]"], 1 / other.loc["race[black]"][::-1])


def test_the_scale_is_part_of_a_checkpoint(tmp_path):
    run(checkpoint=tmp_path / "run", n_resamples=2)
    resumed = run(checkpoint=tmp_path / "run", n_resamples=4)
    assert resumed.replicates.equals(run(n_resamples=4).replicates)
    with pytest.raises(CheckpointError, match="differs in scale"):
        run(checkpoint=tmp_path / "run", scale=None)


def test_ratios_are_drawn_on_a_log_axis_with_no_effect_at_one():
    boot, effects = run(), pdl.effect_size(FOREST, X, "ht", scale="odds_ratio")
    for result, options in [(boot, {}), (boot, {"term": "smoke"}), (effects, {})]:
        ax = result.plot(Figure().subplots(), **options)
        assert ax.get_xscale() == "log"
        assert ax.get_xlabel().endswith("P(low = 1): odds ratio")
        assert list(ax.lines[0].get_xdata()) == [1, 1]
        assert ax.get_xlim()[0] < 1 < ax.get_xlim()[1]
        assert sum(bar.get_height() for bar in ax.patches) == (40 if options else 0)


def test_a_scale_must_exist_and_needs_a_probability():
    with pytest.raises(ValueError, match="'risk_difference', 'risk_ratio', 'odds_ratio'"):
        pdl.effect_size(FOREST, X, scale="hazard_ratio")
    with pytest.raises(ValueError, match="fit a ForestClassifier"):
        pdl.effect_size(pdl.ForestRegressor(2).fit(X, Y), X, scale="odds_ratio")
