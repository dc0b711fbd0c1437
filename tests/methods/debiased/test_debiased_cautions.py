"""Rows whose intervals cannot be relied on say so, and other rows do not."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import pdlearn as pdl
from pdlearn.methods.debiased.cautions import blind_spot
from pdlearn.studies.simulate import curved_designs, hard_designs

IMPOSSIBLE = "level nearly impossible"


def cautions(X, y, features, kind=pdl.ForestRegressor, **options):
    forest = kind(2, random_state=0).fit(X, y)
    return pdl.debiased_effects(forest, X, y, features, random_state=0, **options).table["caution"]


def test_abalone_has_few_large_infants_and_no_length_without_width():
    found = cautions(*pdl.datasets.load_abalone(), ["length", "height", "sex"])
    assert found[["length", "height", "sex[I]"]].tolist() == ["poor overlap", "", IMPOSSIBLE]


@pytest.mark.parametrize(("rho", "caution"), [(-0.33, IMPOSSIBLE), (0.5, "")])
def test_missing_combinations_are_flagged_where_the_overlap_is_the_same(rho, caution):
    X, y = pdl.simulate.dgp2(500, 1.134, rho, random_state=0)
    forest = pdl.ForestRegressor(10, random_state=0).fit(X, y)
    row = pdl.debiased_effects(forest, X, y, "x1", random_state=0).table.iloc[0]
    assert row["overlap"] == pytest.approx(2 / 3, abs=0.08)
    assert row["caution"] == caution


def test_a_cut_off_is_flagged_for_either_value_in_any_units_and_on_any_scale():
    X, y = hard_designs.DESIGNS["cutoff"](1000, random_state=0)
    for t in (X["t"], 1 - X["t"], 1000 * X["t"]):
        assert cautions(X.assign(t=t), y / 1000, ["t", "g"]).tolist() == [IMPOSSIBLE, "", ""]
    for scale in ("risk_difference", "odds_ratio"):
        assert IMPOSSIBLE in cautions(X, y > 0.5, "t", pdl.ForestClassifier, scale=scale).item()


def test_a_corner_without_a_level_flags_only_the_comparisons_with_that_level():
    X, y = hard_designs.DESIGNS["loan"](1000, random_state=0)
    assert cautions(X, y, "g").str.contains(IMPOSSIBLE).tolist() == [True, False]
    assert cautions(X, y, "g", reference={"g": "b"}).str.contains(IMPOSSIBLE).all()


def test_rows_sorted_by_level_are_no_blind_spot():
    X = pd.DataFrame({"t": np.arange(600) < 300, "coin": np.arange(600) % 2})
    assert cautions(X, np.random.default_rng(0).normal(size=600), "t").item() == ""


@settings(derandomize=True, deadline=None, max_examples=30)
@given(st.integers(1, 600), st.integers(1, 40), st.integers(0, 999))
def test_a_blind_spot_equals_a_naive_one(n, n_scores, seed):
    rng = np.random.default_rng(seed)
    score = rng.integers(n_scores, size=n)
    has_level = rng.random(n) < (score / n_scores) ** 3
    naive = [
        tail.mean() / np.sqrt(has_level[tail].sum() + 1)
        for tail in score <= np.unique(score)[:, None]
        if has_level[tail].sum() + 1.5 < 0.1 * has_level.mean() * tail.sum()
    ]
    assert blind_spot(score, has_level, np.full(n, 1 / n)) == pytest.approx(max(naive, default=0))


def test_patchy_confounding_is_flagged():
    samples = (curved_designs.DESIGNS["patchy"](500, random_state=seed) for seed in range(20))
    assert sum(cautions(X, y, "x").item() == "rough confounding" for X, y in samples) >= 18


def test_a_band_is_flagged_where_more_rows_make_its_pieces_plain():
    samples = (hard_designs.DESIGNS["quilt"](3000, random_state=seed) for seed in range(100, 120))
    assert sum(cautions(X, y, "t").item() == "rough confounding" for X, y in samples) >= 14


def test_in_the_stored_runs_a_rare_level_seldom_misses_without_a_caution():
    silent = pdl.reproduce.load("debiased_cautions").pivot("mean_silent_miss")
    assert silent.drop("quilt", level=0).max(axis=None) < 0.1
    assert silent.xs("quilt")["x"].max() < 0.2


def test_in_the_stored_runs_designs_that_cover_are_seldom_flagged():
    trusted = pdl.reproduce.load("debiased_designs").pivot("mean_trusted")
    assert trusted.drop("patchy", level=0).min(axis=None) > 0.9
    assert trusted.xs("patchy")["x"].item() < 0.1
