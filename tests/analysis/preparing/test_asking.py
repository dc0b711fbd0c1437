"""What `analyze` asks about codes, classes, groups and weights, and what each answer gives."""

from itertools import product

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

from pdlearn.analysis.preparing.group_signs import Companions, find_grouping
from pdlearn.analysis.preparing.prepare import prepare
from pdlearn.base.questions import Question

N = 120


def prepared(table, target="y", **options):
    return prepare(table, target, seed=0, **options)


def asked(table, target="y", **options):
    with pytest.raises(Question) as error:
        prepared(table, target, **options)
    return error.value


@pytest.mark.parametrize("name", ["y", "z"])
@pytest.mark.parametrize(
    ("values", "codes"),
    [
        (np.arange(N) % 60, [-999]),
        (np.arange(N) % 2, [99]),
        (np.arange(N) % 5 + 1, [9]),
        (np.arange(N) % 21, [98, 99]),
        (np.arange(N) * 1700.5, [-99]),
        (np.arange(N) % 40, [-1]),
        (np.arange(N) * 80.5, [9999]),
    ],
)
def test_a_code_is_a_question_with_a_yes_and_a_no(table, name, values, codes):
    coded = np.r_[np.resize(codes, 10), values[10:]]
    yes, no = asked(table.assign(**{name: coded})).answers
    assert yes.options == {"missing_codes": {name: codes}}
    found = prepared(table.assign(**{name: coded}), **yes.options)
    clean = prepared(table.assign(**{name: np.r_[[np.nan] * 10, values[10:]]}))
    assert_frame_equal(found.X, clean.X)
    assert found.target.y.equals(clean.target.y)
    as_given = prepared(table.assign(**{name: coded}), **no.options)
    assert as_given.X.assign(y=as_given.target.y)[name].tolist() == coded.tolist()


@pytest.mark.parametrize(
    "values",
    [np.arange(N) % 82 + 18, np.arange(N) % 3 - 1, np.arange(N) % 19 - 9, np.arange(N) % 10],
)
def test_an_ordinary_end_of_a_scale_is_no_code(table, values):
    assert prepared(table.assign(age=values)).X["age"].tolist() == values.tolist()


def test_y_is_yes_and_unknown_is_not_no(table):
    found = prepared(table.assign(y=["Yes", "Y", "No", "N", "No", "No"] * 20))
    assert found.target.y.tolist() == [1, 1, 0, 0, 0, 0] * 20
    table["y"] = ["Yes", "unknown", "No"] * 40
    yes, no = asked(table, positive_class="Yes").answers
    assert prepared(table, **yes.options).target.y.tolist() == [1, 0] * 40
    rest = prepared(table, positive_class="Yes", **no.options).target.definition
    assert "the rest: the 80 where it is 'No', 'unknown'" in rest
    assert prepared(table, positive_class="unknown").target.y.sum() == 40


def test_a_negative_time_is_named_by_its_row(table):
    table = table.assign(y=table["y"].abs().mask(table.index == 6, -3))
    question = asked(table, event="treated")
    assert "-3 in row 7" in question.text
    assert 6 not in prepared(table, event="treated", **question.answers[0].options).X.index


def test_the_readers_answers_serve_for_a_frame(table):
    table["z"] = [*(table.index[1:] % 7).astype(str), "refused"]
    found = [prepared(table, **answer.options).X for answer in asked(table).answers]
    assert found[0]["z"].isna().sum() == 1 and "z" not in found[-1]


@pytest.mark.parametrize("missing", [-999, "-999", [-999.0]])
def test_reading_takes_its_options_as_read_table_does(table, missing):
    table["z"] = [*(table.index[1:] % 12).astype(str), "-999"]
    found = prepared(table, reading={"missing": missing})
    np.testing.assert_equal(found.X["z"].to_numpy(), [*table.index[1:] % 12, np.nan])
    assert "-999" in prepared(table, reading={"text_columns": "z"}, keep="z").X["z"].cat.categories
    with pytest.raises(TypeError, match="Did you mean 'decimal'"):
        prepared(table, reading={"decimals": ","})
    with pytest.raises(ValueError, match="no column 'Z'"):
        prepared(table, reading={"text_columns": ["Z"]})


def test_a_files_text_columns_stay_text_beside_those_of_reading(table):
    table = table.assign(a=["1", "2", "3"] * 40, b=["4", "5"] * 60)
    table.attrs["options"] = {"text_columns": ["a"]}
    X = prepared(table, reading={"text_columns": ["b"]}).X
    assert X.loc[0, ["a", "b"]].tolist() == ["1", "4"]


def clustered(seed=0, n_groups=40, size=6):
    """A policy given by group, and a dose that varies within groups."""
    rng = np.random.default_rng(seed)
    group = rng.permutation(np.repeat(np.arange(n_groups), rng.integers(2, 2 * size, n_groups)))
    policy = rng.integers(2, size=n_groups)[group]
    dose = rng.normal(size=len(group))
    y = rng.normal(size=n_groups)[group] + dose + rng.normal(size=len(group))
    return group, pd.DataFrame({"policy": policy, "dose": dose, "y": y})


@pytest.mark.parametrize(
    ("name", "form"),
    [("nr", int), ("PatientID", "p{}x".format), ("school", float), ("Skole", "s{}x".format)],
)
def test_plain_groups_are_used_and_announced(name, form):
    group, table = clustered()
    found = prepared(table.assign(**{name: [form(g) for g in group]}))
    assert (found.groups.name, found.groups.within) == (name, ["dose"])
    assert list(found.X) == ["policy", "dose"] and f"40 groups, by {name}" in found.record.notes[0]
    assert found.groups.codes.tolist() == pd.factorize(group)[0].tolist()


@pytest.mark.parametrize("options", [{}, {"groups": "school_id"}, {"drop": "school_id"}])
@pytest.mark.parametrize(
    "form",
    [
        lambda g, row: [f"oak {g}", f"Oak  {g} ", f"OAK {g}"][row % 3],
        lambda g, _: 10**17 + g,
        lambda g, _: 1e15 + g,
    ],
    ids=["spellings", "long integers", "long floats"],
)
def test_the_groups_are_the_same_whether_found_or_named(form, options):
    group, table = clustered()
    table["school_id"] = [form(g, row) for row, g in enumerate(group)]
    assert prepared(table, **options).groups.codes.tolist() == pd.factorize(group)[0].tolist()


def test_naming_text_as_a_category_changes_nothing(table):
    table["site"] = ["north", "North ", "NA", "", "west", None] * 20
    assert_frame_equal(prepared(table, categories="site").X, prepared(table).X)


@pytest.mark.parametrize("others", [["policy", "dose", "y"], ["dose", "y"]])
def test_a_number_that_acts_as_a_label_is_asked_about(others):
    group, table = clustered(size=20)
    table = table[others].assign(k=group)
    yes, no = asked(table).answers
    assert prepared(table, **yes.options).groups.count == 40
    assert prepared(table, **no.options).X["k"].tolist() == group.tolist()
    assert prepared(table, features="k").groups is None


def test_an_amount_is_seldom_taken_for_groups():
    """The target's jumps are a test, so chance raises a few questions in a thousand."""
    rng = np.random.default_rng(0)
    n_asked = 0
    for n_values, noise in product(range(10, 80, 3), [0.01, 1, 10]):
        x = rng.integers(n_values, size=600)
        y = np.sin(3 * x / n_values) + (x > n_values / 2) + noise * rng.normal(size=600)
        table = pd.DataFrame({"k": x, "square": (x - 5) ** 2, "band": x // 4})
        n_asked += sum(
            find_grouping(table[k].astype(float), Companions(table * 1.0), y) is not None
            for k in table
        )
    assert n_asked <= 2  # of 216 columns


def test_a_wide_table_of_counts_raises_no_question():
    counts = pd.DataFrame(np.random.default_rng(0).poisson(20, (100, 300))).add_prefix("g")
    assert prepared(counts, "g0").X.shape == (100, 299)


def test_a_dropped_identifier_still_marks_groups_but_is_not_adjusted_for():
    group, table = clustered()
    found = prepared(table.assign(subject=group), drop="subject")
    assert found.groups.count == 40 and found.groups.within == []
    assert "still marks the groups" in found.record.set_aside["subject"]


def test_nested_groups_give_the_outer_and_crossed_ones_a_question():
    group, table = clustered(n_groups=90)
    nested = prepared(table.assign(pupil_id=group, school_id=group // 3))
    assert nested.groups.name == "school_id" and list(nested.record.set_aside) == ["pupil_id"]
    crossed = table.drop(columns="policy").assign(pupil_id=group, rater_id=table.index % 25)
    assert [a.options["groups"] for a in asked(crossed).answers] == ["rater_id", "pupil_id", False]
    assert prepared(crossed, groups="pupil_id").X["rater_id"].cat.categories.size == 25


def test_blank_single_and_unshared_groups():
    group, table = clustered()
    blank = prepared(table.assign(g=np.where(group == 0, np.nan, group)), groups="g")
    assert blank.groups.count == 39 + (group == 0).sum()
    assert prepared(table.assign(g=table.index), groups="g").groups is None
    with pytest.raises(ValueError, match="single group"):
        prepared(table.assign(g=1), groups="g")


@pytest.mark.parametrize("name", ["Freq", "people"])
def test_a_table_of_counts_is_asked_about_and_gives_its_cases(name):
    cells = pd.DataFrame(product("abc", ["men", "women"], ["no", "yes"]), columns=["k", "sex", "y"])
    cells[name] = [30, 0, 7, 12, 5, 9, 40, 3, 11, 8, 2, 21]
    answer = asked(cells).answers[0]
    assert answer.options == {"frequency": name}
    cases = cells.loc[cells.index.repeat(cells[name])].drop(columns=name)
    found = prepared(cells, **answer.options)
    assert_frame_equal(found.X, prepared(cases).X)
    assert found.target.cases == (53, 95) and not found.record.warnings
    huge = prepared(cells.assign(**{name: cells[name] * 10**9}), frequency=name, max_rows=5000)
    assert huge.target.y.mean() == pytest.approx(53 / 148, abs=0.03)


@pytest.mark.parametrize(
    ("name", "values", "is_asked"),
    [
        ("sampling_weight", np.linspace(30, 900, N), True),
        ("WTMEC2YR", np.linspace(30, 900, N), True),
        ("weight", [1.0, 10.5] * 60, True),
        ("wt", np.linspace(0.5, 1.5, N), True),
        ("weight", np.linspace(50, 100, N), False),
        ("birth_weight", np.linspace(0.5, 1.5, N), False),
        ("count", np.arange(N) % 7, False),
    ],
)
def test_sampling_weights_are_asked_about_and_body_weights_are_not(table, name, values, is_asked):
    table[name] = values
    if is_asked:
        found = prepared(table, **asked(table).answers[0].options)
        assert name not in found.X and found.weights.tolist() == list(values)
    assert name in prepared(table, keep=[name] if is_asked else []).X


@pytest.mark.parametrize(
    ("option", "values", "message"),
    [
        ("weights", [1, -1], "negative in 60"),
        ("weights", [1, np.nan], "missing in 60"),
        ("weights", [0, 0], "zero in every row"),
        ("weights", ["low", "high"], "not numbers"),
        ("frequency", [1, 1.5], "not a whole number"),
    ],
)
def test_bad_weights(table, option, values, message):
    with pytest.raises(ValueError, match=f"Column 'w' cannot.*{message}"):
        prepared(table.assign(w=values * 60), **{option: "w"})
