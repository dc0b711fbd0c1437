import os
import subprocess
import sys
import tracemalloc
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.compose import make_column_transformer
from sklearn.ensemble import ExtraTreesRegressor
from sklearn.linear_model import LinearRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

import pdlearn as pdl
from pdlearn.core.effects.influence import influence_values
from pdlearn.core.effects.resampling import resampled_rows
from pdlearn.core.intervals import IntervalWarning
from pdlearn.parallel import CheckpointError
from pdlearn.seeds import task_rng

X, Y = pdl.datasets.load_birthwt(target="bwt")
NUMBERS = X.drop(columns="race")


def run(X=X, y=Y, features=("lwt", "race"), trees=20, **options):
    forest = pdl.ForestRegressor(trees, random_state=0).fit(X, y)
    return pdl.bootstrap_effects(
        forest, X, y, features, **{"n_resamples": 30, "random_state": 0} | options
    )


def assert_identical(a, b):
    pd.testing.assert_frame_equal(a.replicates, b.replicates, check_exact=True)


def test_threads_and_engines_give_identical_replicates():
    one = run(n_jobs=1)
    assert_identical(run(n_jobs=2), one)
    with pdl.local_cluster(2) as client:
        assert_identical(run(client=client), one)
    assert not one.replicates.equals(run(random_state=1).replicates)


def test_a_generic_processor_gives_identical_replicates():
    script = (
        "import pdlearn as pdl; X, y = pdl.datasets.load_abalone()\n"
        "forest = pdl.ForestRegressor(10, random_state=0).fit(X, y)\n"
        "boot = pdl.bootstrap_effects(forest, X, y, n_resamples=3, degree=2, random_state=0)\n"
        "found = boot.replicates.to_numpy().tobytes().hex()\n"
    )
    here = {}
    exec(script, here)
    command, env = [sys.executable, "-c", f"{script}print(found)"], {"NUMBA_CPU_NAME": "generic"}
    assert (
        subprocess.check_output(command, env=os.environ | env, text=True).strip() == here["found"]
    )


def test_a_linear_model_gives_the_textbook_bootstrap():
    model = LinearRegression().fit(NUMBERS, Y)
    boot = pdl.bootstrap_effects(model, NUMBERS, Y, "smoke", n_resamples=5, random_state=3)
    draws = (resampled_rows(3, i, len(Y)) for i in range(5))
    expected = [LinearRegression().fit(NUMBERS.iloc[r], Y.iloc[r]).coef_[2] for r in draws]
    np.testing.assert_allclose(boot.replicates["smoke"], expected)
    assert boot.bias["smoke"] == pytest.approx(np.mean(expected) - model.coef_[2])


@pytest.mark.parametrize("average_over", ["original", "resample"])
def test_a_resample_of_counts_equals_a_fit_on_copied_rows(average_over):
    rng = np.random.default_rng(0)
    x = pd.DataFrame({"x": rng.normal(size=80)})  # one feature, so no ties to break at random
    y = np.sin(2 * x["x"]) + rng.normal(size=80)
    tree = pdl.ForestRegressor(1, bootstrap=False)
    boot = pdl.bootstrap_effects(tree.fit(x, y), x, y, n_resamples=4, average_over=average_over)
    for i, found in enumerate(boot.replicates["x"]):
        rows = resampled_rows(boot.seed, i, 80)
        tree.fit(x.iloc[rows], y.iloc[rows])
        over = x if average_over == "original" else x.iloc[rows]
        assert found == pytest.approx(pdl.effect_size(tree, over).estimate["x"], abs=1e-12)


def test_scikit_learn_models_are_reseeded_inside_pipelines_too():
    forest = ExtraTreesRegressor(3)
    bare, piped = (
        pdl.bootstrap_effects(m.fit(NUMBERS, Y), NUMBERS, Y, "ui", n_resamples=3, random_state=0)
        for m in (forest, make_pipeline(StandardScaler(with_mean=False, with_std=False), forest))
    )
    np.testing.assert_allclose(bare.replicates, piped.replicates)
    assert forest.random_state is None


def test_the_acceleration_of_a_mean_is_recovered_exactly():
    x = np.random.default_rng(0).lognormal(0, 1.5, size=500)
    means = np.array([[x[resampled_rows(0, i, 500)].mean()] for i in range(1000)])
    found = influence_values(means, np.arange(1000), 0, 500)[:, 0]
    np.testing.assert_allclose(found, x - x.mean(), atol=1e-8)


def test_with_fewer_resamples_than_rows_groups_get_their_total_influence():
    group = task_rng(0, "groups").permutation(510) % 80
    x = np.random.default_rng(0).lognormal(size=80)[group]
    means = np.array([[x[resampled_rows(0, i, 510)].mean()] for i in range(400)])
    found = influence_values(means, np.arange(400), 0, 510)[:, 0]
    np.testing.assert_allclose(found, np.bincount(group, x - x.mean()), atol=1e-8)


def test_both_intervals_come_from_the_one_set_of_replicates():
    boot = run(n_resamples=60)  # fewer than the rows
    values = boot.replicates["lwt"]
    assert tuple(boot.conf_int("percentile", 0.9).loc["lwt"]) == pdl.intervals.percentile(
        values, 0.9
    )
    expected = pdl.intervals.bca(values, boot.estimate["lwt"], boot.influence["lwt"])
    assert tuple(boot.conf_int("bca").loc["lwt"]) == expected
    assert tuple(boot.to_frame().loc["lwt", ["bca_lower", "bca_upper"]]) == expected
    with pytest.raises(ValueError, match="'percentile', 'bca'"):
        boot.conf_int("normal")


def test_one_undefined_or_degenerate_interval_leaves_the_others():
    boot = run()
    odd = replace(boot, replicates=boot.replicates.assign(**{"race[other]": 7.0}))
    odd.replicates["lwt"] += 1e6
    with pytest.warns(IntervalWarning) as caught:
        ends = odd.conf_int("bca")
    assert "lwt: every replicate lies on one side" in str(caught[0].message)
    assert "degenerate" in str(caught[1].message)
    assert ends.loc["lwt"].isna().all()
    assert ends.loc["race[other]"].tolist() == [7, 7]
    np.testing.assert_allclose(ends.iloc[2], boot.conf_int("bca").iloc[2])


def test_resamples_that_lose_a_rare_value_are_counted():
    rare = X.assign(flag=X.index == 0, word=np.where(X.index == 0, "rare", "common"))
    lost = sum(0 not in resampled_rows(0, i, len(X)) for i in range(30))
    with pytest.warns(UserWarning, match=f"{lost} of 30 resamples lacked"):
        boot = run(rare, features=["flag", "word", "lwt"])
    assert boot.n_lost.to_dict() == {"flag": lost, "word[rare]": lost, "lwt": 0}
    encoder = make_column_transformer((OneHotEncoder(), ["word"]), ("passthrough", ["ui"]))
    model = make_pipeline(encoder, LinearRegression()).fit(rare, Y)
    with pytest.warns(UserWarning, match=f"{lost} of them gave no estimate"):
        boot = pdl.bootstrap_effects(model, rare, Y, "ui", n_resamples=30, random_state=0)
    assert boot.conf_int("bca").notna().all(axis=None)


def test_a_constant_feature_does_not_stop_the_others():
    with pytest.warns(UserWarning, match="same is constant"):
        frame = run(X.assign(same=1), features=["same", "lwt"]).to_frame()
    assert frame.loc["same"].isna().all()
    assert frame.loc["lwt"].notna().all()


def test_memory_does_not_grow_with_the_number_of_forests():
    peaks = []
    for n_resamples in (2, 5, 50):
        tracemalloc.start()
        run(trees=100, n_resamples=n_resamples, n_jobs=1)
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[2] < 1.2 * peaks[1]


def test_an_interrupted_run_keeps_its_work_and_resumes_to_the_same_result(tmp_path):
    def interrupt(done, _total):
        if done:
            raise KeyboardInterrupt

    options = {"random_state": None, "checkpoint": tmp_path / "run", "n_jobs": 1}
    with pytest.raises(KeyboardInterrupt) as stop:
        run(progress=interrupt, **options)
    partial = stop.value.partial
    assert 0 < len(partial.replicates) < 30
    assert_identical(partial, run(n_resamples=len(partial.replicates), random_state=partial.seed))
    assert_identical(run(n_resamples=40, **options), run(n_resamples=40, random_state=partial.seed))


@pytest.mark.parametrize(
    ("change", "name"),
    [
        ({"y": Y + 1}, "data"),
        ({"trees": 21}, "model settings"),
        ({"features": "lwt"}, "terms"),
        ({"average_over": "resample"}, "average_over"),
        ({"random_state": 1}, "seed"),
    ],
)
def test_a_checkpoint_of_another_run_is_refused_by_name(tmp_path, change, name):
    run(checkpoint=tmp_path / "run", n_resamples=2)
    with pytest.raises(CheckpointError, match=f"differs in {name}"):
        run(checkpoint=tmp_path / "run", **change)
