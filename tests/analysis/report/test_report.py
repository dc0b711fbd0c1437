"""The numbers, the sentences, and the files that are written."""

import base64
import csv
import re
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pandas.testing import assert_frame_equal

import pdlearn as pdl
from pdlearn.analysis.report.numbers import round_step
from pdlearn.analysis.report.saving import script


def analyze(table, target="y", **options):
    return pdl.analyze(table, target, **{"n_estimators": 50, "random_state": 0} | options)


def test_a_table_too_small_to_subsample_gets_the_double_bootstrap(table):
    small = table[:30].assign(y=np.exp(table["y"]), event=1)  # subsamples of 11; nodes of 15
    report = analyze(small, event="event")
    expected = pdl.importance_intervals(
        report.forest, report.X, report.y, method="double_bootstrap", random_state=0
    )
    assert_frame_equal(report.importance, expected.to_frame())
    assert "95% double bootstrap interval" in report.to_html()


def test_it_is_the_methods_put_together_and_finds_the_truth(table):
    report, X, y = analyze(table), table.drop(columns="y"), table["y"]
    forest = pdl.ForestRegressor(50, random_state=0).fit(X, y)
    assert_frame_equal(
        report.effects, pdl.debiased_effects(forest, X, y, random_state=0).to_frame()
    )
    assert_frame_equal(
        report.importance, pdl.importance_intervals(forest, X, y, random_state=0).to_frame()
    )
    errors = report.effects["estimate"] - [1000, 2, 0, 0]
    assert (errors.abs() < 3 * report.effects["std_error"]).all()

    said = re.fullmatch(
        r"Where x is higher by 0.002, y is on average (\S+) higher \(95% interval: (\S+) to (\S+) "
        r"higher\).",
        report.sentences["x"],
    )
    expected = 0.002 * report.effects.loc["x", ["estimate", "lower", "upper"]].to_numpy(float)
    np.testing.assert_allclose(np.array(said.groups(), float), expected, atol=0.0051)
    assert report.sentences["treated"].startswith("Where treated is 1 rather than 0, y is")
    for term, row in report.effects.iterrows():
        assert ("includes zero" in report.sentences[term]) == (row["lower"] < 0 < row["upper"])


def test_a_class_is_in_percentage_points_and_its_opposite_is_the_mirror(table):
    table["y"] = np.where(table["y"] > 1, "pass", "fail")
    passes, fails = analyze(table), analyze(table, positive_class="fail")
    assert re.search(
        r"y is pass is on average [\d.]+ percentage points higher", passes.sentences["x"]
    )
    assert re.search(
        r"y is fail is on average [\d.]+ percentage points lower", fails.sentences["x"]
    )
    points = float(re.search(r"average ([\d.]+)", passes.sentences["x"])[1])
    assert points == pytest.approx(100 * 0.002 * passes.effects.loc["x", "estimate"], abs=0.5)


def test_survival_agrees_with_what_is_known_of_the_trial(bundled):
    report = analyze(bundled("gbsg2"), "time", event="event", at_time=1095)
    assert report.effects.loc["pnodes", "upper"] < 0 < report.effects.loc["horTh[yes]", "estimate"]
    assert "event-free at time 1,095" in report.sentences["pnodes"]
    assert "Overall, that chance is 64%" in report.to_html()  # Kaplan–Meier at three years


def test_doubtful_rows_say_so(table):
    rng = np.random.default_rng(2)
    table["twin"] = table["x"] + rng.normal(0, 1e-5, len(table))
    table["rare"] = (table.index < 2).astype(int)
    table["u"] = rng.uniform(-1, 1, len(table))
    table["day"] = pd.Timestamp("2020") + pd.to_timedelta(rng.integers(2000, size=len(table)), "D")
    report = analyze(table.assign(y=table["y"] + 30 * table["u"] ** 2))
    assert "Do not rely on this" in report.sentences["twin"]
    assert "cannot be told apart" in report.warnings[0] and "twin" in report.warnings[0]
    assert "very few rows" in report.sentences["rare"]
    assert not report.effects.loc[["twin", "rare"], "trusted"].any()
    assert "is U-shaped" in report.sentences["u"]
    assert report.sentences["day"].startswith("Where day is 1 year later")


def test_a_feature_that_others_determine_gets_a_reason_and_no_number(table):
    report = analyze(table.assign(twice=2 * table["x"]), features="twice", by="treated")
    said = "effect of twice could be estimated. Do not rely on this term's numbers"
    assert report.sentences["twice"].startswith(f"No {said}")
    assert report.subgroup_findings[0].sentence.startswith(
        f"Among rows whose treated is 0: no {said}"
    )


def test_a_wide_table_gets_its_leading_effects_with_wider_intervals():
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(40, 50))).add_prefix("g")
    table["y"] = 2 * table["g7"] + table.pop("g0")
    report = analyze(table)
    assert report.effects.shape[0] == 20 and len(report.importance) == 49
    assert "97.96% interval" in report.sentences["g7"]  # 1 − 0.05 × 20/49
    assert list(analyze(table, features="g3").effects.index) == ["g3"]


@pytest.mark.parametrize(("name", "reason"), [("y", "another role"), ("k", "the same")])
def test_only_a_feature_has_an_effect(table, name, reason):
    with pytest.raises(ValueError, match=f"'{name}' is not among the features.*{reason}"):
        analyze(table.assign(k=1), features=name)


def test_the_recorded_seed_and_code_repeat_the_page(table, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    name = "y')\\\"; {0}"
    table.rename(columns={"y": name}).to_csv("it's.csv", sep=";", decimal=",", index=False)
    read = pdl.read_table(tmp_path / "it's.csv", decimal=",")
    report = analyze(
        read, name, drop="site", random_state=None, n_jobs=1, n_estimators=np.int64(50)
    )
    exec(report.code, {})
    page = (tmp_path / "report.html").read_bytes().decode()
    assert page == report.to_html() and f"Seed {report.seed}." in page
    assert tmp_path.name not in page


@settings(derandomize=True, max_examples=50)
@given(st.text(min_size=1))
def test_any_name_stays_text_in_the_code(name):
    code = script({}, {"target": name, "drop": [name]})
    call = re.search(r"pdl.analyze\(\n    table,(.*)\)\nreport.to_html", code, re.DOTALL)[1]
    assert eval(f"dict({call})") == {"target": name, "drop": [name]}


@settings(derandomize=True, max_examples=50, deadline=None)
@given(st.integers(-12, 12), st.integers(0, 99))
def test_the_step_is_round_and_within_the_spread(power, seed):
    values = pd.Series(np.random.default_rng(seed).lognormal(size=30) * 10.0**power)
    step = round_step(values)
    assert f"{step:.5e}"[:7] in ("1.00000", "2.00000", "5.00000")
    assert (
        step <= values.std()
        and step > min(values.std(), np.ptp(values.quantile([0.25, 0.75]))) / 2.5
    )


def test_names_stay_text_in_the_page_its_pictures_and_the_tables(table, tmp_path):
    table = table.set_axis(["=1+1", "$a_b_c$", "@site", "<b>y</b>"], axis=1).assign(**{"-k": 1})
    table["@site"] = table["@site"].replace({"west": "<script>", "south": "+x"})
    report = analyze(table, "<b>y</b>")
    page = report.to_html()
    for html in (page, report._repr_html_()):
        assert "<b>" not in html and "<script" not in html and "&lt;b&gt;y" in html
    assert "<td>+x</td>" in page and "<th>=1+1</th><td>per unit" in page
    addresses = re.findall(r'(?:src|href)="([^"]*)"', page)
    assert all(address.startswith(("data:", "#")) for address in addresses)
    pictures = [base64.b64decode(a.partition(",")[2]) for a in addresses if a[0] == "d"]
    texts = {text for svg in pictures for text in ElementTree.fromstring(svg).itertext()}
    assert len(pictures) == 6 and {"$a_b_c$", "Adjusted <b>y</b>"} <= texts

    for path in report.to_csv(tmp_path):
        with path.open(encoding="utf-8-sig") as file:
            cells = [cell for row in csv.reader(file) for cell in row]
        assert not [c for c in cells if re.match(r"[=+@]|-\D", c)]
    effects = pd.read_csv(tmp_path / "effects.csv", index_col=0)
    assert effects.index[0] == "'=1+1"
    np.testing.assert_allclose(effects["lower"], report.effects["lower"])


def test_only_an_earlier_report_is_overwritten(table, tmp_path):
    data, other = tmp_path / "effects.csv", tmp_path / "thesis.html"
    table.to_csv(data, index=False)
    other.write_text("mine")
    (tmp_path / "link.html").hardlink_to(data)
    before, report = data.read_bytes(), analyze(pdl.read_table(data))
    for path in (data, tmp_path / "link.html", other):
        with pytest.raises(FileExistsError, match="left alone"):
            report.to_html(path)
    with pytest.raises(FileExistsError, match="is the data file"):
        report.to_csv(tmp_path)
    assert data.read_bytes() == before and other.read_text() == "mine"
    assert len(list(tmp_path.iterdir())) == 3
    for _ in range(2):
        report.to_html(tmp_path / "new" / "report.html")
        assert len(report.to_csv(tmp_path / "new")) == 7


def test_progress_rises_and_can_stop_the_run(table):
    seen = []
    analyze(table, progress=lambda done, total: seen.append(done / total))
    assert seen == sorted(seen) and seen[-1] == 1
    with pytest.raises(ZeroDivisionError):
        analyze(table, progress=lambda done, total: 1 / (done < 40))


@pytest.mark.parametrize("unit", [1e-200, 1e200])
def test_a_step_follows_extreme_units(unit):
    values = pd.Series(np.linspace(0, 1, 50))  # the standard deviation is 0.3
    assert round_step(values * unit) / unit == pytest.approx(0.2)
