"""What is set aside, changed, flagged or refused before a forest is grown."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pandas.testing import assert_frame_equal

from pdlearn.analysis.preparing.prepare import prepare

N = 120
RNG = np.random.default_rng(1)
NOISE = RNG.normal(size=N)


def prepared(table, target="y", **options):
    return prepare(table, target, seed=0, **options)


@pytest.mark.parametrize(
    ("name", "values", "reason"),
    [
        ("n", np.arange(N), "row number"),
        ("case", RNG.permutation(N + 20)[:N] + 5000.0, "row number"),
        ("CustomerID", RNG.integers(10**8, size=N), "identifier"),
        ("who", [f"P{i}x" for i in range(N)], "identifier"),
        ("remark", [f"came in late on day {i}" for i in range(N)], "free text"),
        ("k", 1.5, "same in every row"),
        ("ticked", ["x", None] * 60, "If a blank means no"),
        ("gap", np.nan, "empty"),
        ("gap", None, "empty"),
        ("big", np.inf, "empty"),
        ("few", [1, 2, 3] + [None] * (N - 3), "only 3"),
    ],
)
def test_a_useless_column_is_set_aside_and_changes_nothing_else(table, name, values, reason):
    found = prepared(table.assign(**{name: values}))
    assert list(found.record.set_aside) == [name] and reason in found.record.set_aside[name]
    assert_frame_equal(found.X, prepared(table).X)


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("year", np.arange(1900, 1900 + N)),
        ("income", RNG.integers(10**5, size=N)),
        ("acid", RNG.integers(10**5, size=N)),
        ("patient_age", RNG.integers(18, 90, size=N)),
        ("rare", [1] + [0] * (N - 1)),
    ],
)
def test_a_measurement_is_not_taken_for_an_identifier(table, name, values):
    assert prepared(table.assign(**{name: values})).X[name].tolist() == list(values)


def test_drop_and_keep_overrule(table):
    found = prepared(
        table.assign(n=np.arange(N), bad=[*NOISE[1:], "x"]), keep="n", drop=["bad", "x"]
    )
    assert list(found.X) == ["treated", "site", "n"] and set(found.record.set_aside) == {"bad", "x"}


def test_rows_without_a_target_and_infinite_values_are_counted(table):
    table.loc[[0, 1], "y"], table.loc[2, "y"], table.loc[3, "x"] = np.nan, np.inf, -np.inf
    before, found = table.copy(), prepared(table)
    assert found.X.index.tolist() == list(range(3, N)) and np.isnan(found.X["x"][3])
    assert "Set aside 3 of 120 rows" in str(found.record.notes) and "'x', took infinite" in str(
        found.record.notes
    )
    assert_frame_equal(table, before)


@pytest.mark.parametrize(
    "form",
    [
        lambda d: d,
        lambda d: d.tz_localize("Asia/Tokyo"),
        lambda d: d.strftime("%d/%m/%Y"),
        lambda d: d.date,
        lambda d: d.to_period("D"),
    ],
)
def test_dates_become_days(table, form):
    days = np.arange(N) % 40 * 3
    found = prepared(
        table.assign(seen=form(pd.Timestamp("2024-01-01") + pd.to_timedelta(days, "D")))
    )
    assert found.X["seen"].tolist() == days.tolist()
    assert found.origins["seen"] == pd.Timestamp("2024-01-01")


@pytest.mark.parametrize(
    "form",
    [
        lambda t: t.convert_dtypes(),
        lambda t: t.convert_dtypes(dtype_backend="pyarrow"),
        lambda t: t.astype(object),
        lambda t: t.map(str),
        lambda t: t.astype({"site": "category"}),
        lambda t: t.set_axis(["same"] * N),
        lambda t: t.assign(site=t["site"].mask(t.index < 9, t["site"].str.upper() + ". ")),
    ],
)
def test_other_dtypes_and_spellings_give_the_same_features(table, form):
    assert_frame_equal(prepared(form(table)).X, prepared(table).X)


def test_labels(table):
    found = prepared(
        table.assign(
            gene=["AA", "Aa", "aa"] * 40,
            kind=["a1", "a2", *["b", "c"] * 59],
            clinic_id=[3, 1, 2] * 40,
            grade=[3, 1, 2] * 40,
        )
    )
    assert found.X["gene"].nunique() == 3
    assert list(found.X["kind"].cat.categories) == ["b", "a1", "a2", "c"]
    assert list(found.X["clinic_id"].cat.categories) == ["1", "2", "3"]
    assert "Took 'grade' as amounts" in found.setting[0] and found.setting[0] in found.record.notes


@pytest.mark.parametrize(
    "copy",
    [
        lambda y: y,
        lambda y: -np.exp(y),
        lambda y: (2.2 * y).round(),
        lambda y: y > 1,
        lambda y: pd.cut(y, [-99, -1, 2, 99], labels=["small", "middle", "large"]).astype(str),
    ],
)
def test_the_target_in_another_form_is_set_aside_unless_kept(table, copy):
    table["z"] = copy(table["y"])
    found, kept = prepared(table), prepared(table, keep="z")
    assert (
        "gives y away" in found.record.set_aside["z"] and "keep=['z']" in found.record.warnings[0]
    )
    assert "z" in kept.X and "Check z" in kept.record.warnings[0]


def test_giveaways_in_real_tables(bundled):
    births, trial = bundled("birthwt"), bundled("gbsg2")
    assert list(prepared(births, "low").record.set_aside) == ["bwt"]
    assert list(prepared(births, "bwt").record.set_aside) == ["low"]
    assert list(prepared(bundled("mtcars"), "mpg").record.set_aside) == ["model"]
    assert prepared(bundled("abalone"), "rings").record.warnings == []
    trial["years"] = (trial["time"] / 365.25).round(2)
    trial["died_at"] = (trial["age"] + 1).where(trial["event"] == 1)
    assert list(prepared(trial, "time", event="event").record.set_aside) == ["years", "died_at"]


@pytest.mark.parametrize("cause", ["x", "treated"])
def test_a_strong_cause_is_flagged_but_stays(table, cause):
    table["y"] = table[cause] / table[cause].std() + 0.03 * NOISE
    found = prepared(table)
    assert not found.record.set_aside and found.record.warnings[0].startswith(f"Check {cause}.")


def test_a_long_table_has_its_strong_cause_flagged_and_its_rare_feature_not():
    x, noise = np.random.default_rng(0).normal(size=(2, 50_000))
    table = pd.DataFrame({"x": x, "rare": np.arange(50_000) == 1, "y": x + 0.03 * noise})
    assert [warning[:8] for warning in prepared(table).record.warnings] == ["Check x."]


@settings(derandomize=True, max_examples=25, deadline=None)
@given(st.integers(0, 10**6), st.integers(20, 60), st.booleans())
def test_chance_makes_no_giveaway(seed, n, classes):
    rng = np.random.default_rng(seed)
    table = pd.DataFrame(rng.random((n, 8)) < rng.random(8) ** 2).astype(int)
    table = table.assign(x=rng.normal(size=n), kind=rng.choice(list("abc"), n))
    found = prepared(table.assign(y=np.arange(n) < 5 if classes else rng.normal(size=n)))
    assert not any("away" in reason for reason in found.record.set_aside.values())


@pytest.mark.parametrize(
    ("change", "warning"),
    [
        (lambda t: pd.concat([t, t]), "120 rows repeat"),
        (lambda t: t.assign(y=t["y"].mask(t.index < 30)), "25% of the rows"),
        (lambda t: t[:25], "only 25 rows"),
    ],
)
def test_warnings(table, change, warning):
    assert prepared(table).record.warnings == []
    assert warning in " ".join(prepared(change(table)).record.warnings)


def test_classes_and_events(table):
    table = table.assign(ok=["no", "Yes"] * 60, time=table["y"].abs(), status=[1, 2, 2] * 40)
    assert prepared(table, "ok").target.label == "Yes"
    assert prepared(table, "ok", positive_class="NO").target.y.tolist() == [1, 0] * 60
    assert prepared(table, "treated", positive_class="0.0").target.label == "0"
    west = prepared(table, "site", positive_class="west").target
    assert west.y.sum() == (table["site"] == "west").sum()
    with pytest.raises(ValueError, match=r"(?s)holds '1', '2'.*positive_class='2'"):
        prepared(table, "time", event="status")
    deaths = prepared(table, "time", event="status", positive_class=2).target
    assert deaths.y["status"].tolist() == [0, 1, 1] * 40
    assert deaths.at_time == pytest.approx(table["time"].median(), rel=0.05)
    with pytest.raises(ValueError, match="at_time=1000 is beyond follow-up"):
        prepared(table, "time", event="ok", at_time=1000)
    with pytest.raises(ValueError, match="at_time must be a positive"):
        prepared(table, "time", event="ok", at_time=-1)
    with pytest.raises(ValueError, match="no row has the event"):
        prepared(table.assign(status=0), "time", event="status")


@pytest.mark.parametrize(
    ("change", "options", "message"),
    [
        (None, {"target": "Treatd"}, "no column 'Treatd'. Did you mean 'treated'"),
        (None, {"drop": ["sight"]}, "Did you mean 'site'"),
        (None, {"target": "site"}, "(?s)3 classes.*positive_class="),
        (None, {"target": "site", "positive_class": "nrth"}, "Did you mean 'north'"),
        (None, {"at_time": 3}, "Name the event"),
        (None, {"event": "treated"}, "must be a time"),
        (None, {"groups": "site", "weights": "site"}, "'site' has two roles"),
        (None, {"groups": ["site", "x"]}, "name of one column"),
        (None, {"missing_codes": {"site": "est"}}, "Did you mean 'west'"),
        (None, {"drop": "y"}, "both used and dropped"),
        (lambda t: t.assign(x=[*NOISE[1:], "refused"]), {}, "'x' holds numbers.*119 has 'refused'"),
        (lambda t: t.assign(y=[*map(str, NOISE[1:]), "oops"]), {}, "'y' holds numbers"),
        (lambda t: t.assign(y=2), {}, "'2' in every row"),
        (lambda t: t.assign(y=t.index < 3), {}, "at least 5 of each"),
        (lambda t: t.assign(y=pd.date_range("2020", periods=N)), {}, "holds dates"),
        (lambda t: t[:19], {}, "Only 19 rows"),
        (lambda t: t[["y"]].assign(k=1), {}, "No column is left.*k: It is the same"),
        (lambda t: t.set_axis(["a", "a", "b", "y"], axis=1), {}, "duplicate column names"),
        (lambda t: t.join(pd.DataFrame(np.eye(N, 1000))), {}, "limit is 1,000"),
    ],
)
def test_refusals(table, change, options, message):
    with pytest.raises(ValueError, match=message):
        prepared(change(table) if change else table, **options)


def test_every_row_is_used_up_to_a_limit_beyond_which_the_cost_is_stated():
    table = pd.DataFrame(RNG.normal(size=(30_000, 2)), columns=["x", "y"])
    assert len(prepared(table).X) == 30_000
    found = prepared(table, max_rows=7500)
    assert "random 7,500 of the 30,000" in found.record.warnings[0]
    assert "2.00 times as wide" in found.record.warnings[0]
    assert found.X.index.equals(prepared(table, max_rows=7500).X.index)
    assert len(found.X) == 7500 and found.X.index.max() > 29_000


def test_no_level_is_pooled(table):
    states = [f"s{i}x" for i in RNG.integers(50, size=1200)]
    found = prepared(pd.concat([table] * 10).assign(origin=states))
    assert found.groups is None and found.X["origin"].tolist() == states
