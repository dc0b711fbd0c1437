import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.linear_model import LinearRegression

import pdlearn as pdl
from pdlearn.cli import main
from pdlearn.course.capstone import make_capstone
from pdlearn.course.capstone.roster import folder_name


def make(*students, out="capstone"):
    Path("roster.txt").write_text("\r\n".join(students), "utf-8-sig")
    return main(["capstone", "roster.txt", "--out", out])


def contents(folder):
    files = (path for path in Path(folder).rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def as_numbers(table):
    return table.replace({"yes": "1", "no": "0"}).astype(float)


@pytest.mark.parametrize("seed", range(3))
def test_least_squares_on_a_huge_table_finds_the_key(seed):
    capstone = make_capstone(seed, rows=300_000)
    assert capstone.effects == make_capstone(seed).effects
    table, curved = as_numbers(capstone.table), capstone.columns["curved"]
    X = table[list(capstone.effects)]
    fit = LinearRegression().fit(X, table["harvest"])
    errors = np.sqrt(np.diag(np.linalg.inv(X.cov())) / len(X)) * 5  # the residuals' SD is under 5
    assert np.all(np.abs(fit.coef_ - list(capstone.effects.values())) < 4 * errors)
    square, linear, _ = np.polyfit(table[curved], table["harvest"], 2)
    assert square < 0 and -linear / (2 * square) == pytest.approx(capstone.best, abs=0.2)


def test_the_traps_are_set_for_every_student():
    dealt = set()
    for seed in range(100):
        capstone = make_capstone(seed)
        role, r = capstone.columns, as_numbers(capstone.table).corr()
        assert r["harvest"][role["confounded"]] * capstone.effects[role["confounded"]] < 0
        assert abs(r["harvest"][role["bystander"]]) > 0.3
        assert r[role["active twin"]][role["idle twin"]] > 0.99
        assert r["harvest"]["plot_id"] > 0.9 and capstone.table["plot_id"].is_unique
        assert (capstone.table.select_dtypes("number") > 0).all(axis=None)
        dealt.add(tuple(role.values()))
    assert len(dealt) > 95


def test_the_courses_tools_find_the_traps():
    assert main(["capstone", "--seed", "0"]) == 0
    role, truth = make_capstone(0).columns, make_capstone(0).effects
    report = pdl.analyze(pdl.read_table("capstone/plots.csv"), "harvest", random_state=0)
    effects = report.effects.rename(lambda term: term.removesuffix("[yes]"))
    assert set(effects.index) == set(truth)
    assert set(effects["overlap"].nsmallest(2).index) == {role["active twin"], role["idle twin"]}
    practice = effects.loc[role["confounded"]]
    assert abs(practice["estimate"] - truth[role["confounded"]]) < 3 * practice["std_error"]


def test_only_the_instructor_can_make_a_key_again():
    assert make("Ada", "Bo") == make("Ada", out="guess") == 0
    ada, bo = folder_name("Ada"), folder_name("Bo")
    handed, private = contents("capstone/students"), contents("capstone/instructor")
    assert handed[f"{ada}/plots.csv"] != contents("guess/students")[f"{ada}/plots.csv"]
    assert handed[f"{ada}/plots.csv"] != handed[f"{bo}/plots.csv"]
    assert handed[f"{ada}/assignment.md"] == handed[f"{bo}/assignment.md"]

    key = private[f"keys/{ada}.md"]
    assert main(["capstone", "--seed", re.search(r"--seed (\d+)", key.decode())[1]]) == 0
    assert Path("capstone/key.md").read_bytes() == key
    assert Path("capstone/plots.csv").read_bytes() == handed[f"{ada}/plots.csv"]


def test_a_late_student_changes_nobodys_files():
    assert make("José", "Bo") == 0
    Path("capstone/instructor/answers.csv").write_text("my marks")
    before = contents("capstone")
    assert make("Cy", " bo ", "", "JOSE\u0301") == 0
    after = contents("capstone")
    assert before.items() < after.items() and len(after) == len(before) + 4


def test_any_name_gets_a_folder_of_its_own():
    paths = ["../../up", "/top", "CON", "x" * 400]
    names = [*paths, "José", "Jose", "李", "王", "=1+1", "O'Neil, Pat"]
    assert make(*names) == 0
    assert len(list(Path("capstone/students").iterdir())) == len(names)
    assert sorted(path.name for path in Path().iterdir()) == ["capstone", "roster.txt"]
    assert "'=1+1" in set(pd.read_csv("capstone/instructor/answers.csv")["student"])


@settings(derandomize=True, deadline=None)
@given(st.text())
def test_folder_names_are_plain(name):
    assert re.fullmatch("[a-z0-9][a-z0-9-]{1,48}", folder_name(name))


def test_a_gradebook_keeps_its_leading_zeros_and_its_other_columns_may_be_unclear():
    Path("class.csv").write_text("Name;ID;Joined;Sum\nAda;007;01/02/2024;1,250\nBo;7;;1,100\n")
    assert main(["capstone", "class.csv", "--column", "ID"]) == 0
    assert sorted(p.name.split("-")[0] for p in Path("capstone/students").iterdir()) == ["007", "7"]


@pytest.mark.parametrize(
    ("name", "content", "options", "cause"),
    [
        ("a.txt", b"Ada\nADA\n", [], "repeats"),
        ("a.txt", b"\n", [], "got 0"),
        ("a.txt", b"Jos\xe9\n", [], "UTF-8"),
        ("a.csv", b"Name,ID\nAda,1\n", [], "--column"),
        ("a.csv", b"Name,ID\nAda,1\nBo,2\n", ["--column", "Nmae"], "Name"),
        ("a.csv", b"Name,ID\nAda,1\nBo,\nCy,3\n", ["--column", "ID"], "blank"),
    ],
)
def test_a_bad_roster_is_named(capsys, name, content, options, cause):
    Path(name).write_bytes(content)
    assert main(["capstone", name, *options]) == 1
    assert cause in capsys.readouterr().err and not Path("capstone").exists()


def test_a_bad_seed_is_named(capsys):
    assert main(["capstone", "--seed", "-1"]) == 1
    assert "--seed must be" in capsys.readouterr().err


def test_a_lost_secret_is_not_replaced(capsys):
    make("Ada")
    Path("capstone/instructor/secret.txt").unlink()
    assert make("Bo") == 1
    assert "secret.txt is missing" in capsys.readouterr().err
