import json

import pytest

from pdlearn import local_cluster, reproduce
from pdlearn.cli import main

SLICE = ["reproduce", "table2", "--only", "n=40", "--only", "beta=.05", "--cases", "6"]


def test_lists_every_run(capsys):
    assert main(["reproduce"]) == 0
    assert [line.split()[0] for line in capsys.readouterr().out.splitlines()] == reproduce.names()


def test_the_recorded_command_repeats_a_slice(tmp_path, capsys):
    assert main([*SLICE, "--seed", "3", "--jobs", "1"]) == 0
    assert "of 6 values differ from the paper's" in capsys.readouterr().out
    first = reproduce.load("table2", folder="reproduced")
    assert set(first.table["n_cases"]) == {6} and set(first.table["beta"]) == {0.05}
    assert (tmp_path / "reproduced/table2.png").read_bytes().startswith(b"\x89PNG")
    assert main([*first.record["command"].split()[1:], "--out", "again"]) == 0
    assert reproduce.load("table2", folder="again").table.equals(first.table)


@pytest.mark.parametrize("suffix", ["csv", "json", "png"])
def test_a_users_file_is_refused_before_any_work(tmp_path, capsys, suffix):
    mine = tmp_path / f"table2.{suffix}"
    mine.write_text("mine")
    assert main(["reproduce", "table2", "--full", "--out", "."]) == 1
    assert "--overwrite" in capsys.readouterr().err
    assert mine.read_text() == "mine" and list(tmp_path.iterdir()) == [mine]
    assert main([*SLICE, "--out", ".", "--overwrite"]) == 0
    assert mine.read_bytes() != b"mine"


def test_one_case_is_not_said_to_agree_with_the_paper(capsys):
    assert main([*SLICE[:-1], "1"]) == 0
    assert "too few to compare" in capsys.readouterr().out


def test_a_checkpoint_extends_to_the_same_table():
    assert main([*SLICE[:-1], "2", "--checkpoint", "kept", "--out", "short"]) == 0
    assert main([*SLICE, "--checkpoint", "kept", "--out", "long"]) == 0
    assert main(SLICE) == 0
    tables = [reproduce.load("table2", folder=folder).table for folder in ("long", "reproduced")]
    assert tables[0].equals(tables[1])


def test_a_cluster_gives_the_same_table():
    with local_cluster(1) as client:
        file = f"{client.cluster.profile_dir}/security/ipcontroller-{client.cluster.cluster_id}"
        assert main([*SLICE, "--cluster", f"{file}-client.json", "--out", "engines"]) == 0
    assert main(SLICE) == 0
    tables = [reproduce.load("table2", folder=folder).table for folder in ("engines", "reproduced")]
    assert tables[0].equals(tables[1])


def test_full_size_is_the_papers():
    table3, table4 = (reproduce.recipes.recipe(name) for name in ("table3", "table4"))
    assert table3.settings(True) == {"trees": 300, "resamples": 1000}
    assert [cell.n_cases for cell in table3.cells(True)] == [1000] * 12
    assert [cell.n_cases for cell in table4.cells(True)] == [10_000] * 60


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["tabel2"], "Did you mean 'table2'"),
        (["../table2"], "no run called"),
        (["table2", "--only", "n=41"], "40, 100, 250, 500, 1000"),
        (["table2", "--only", "rows=40"], "no condition 'rows'"),
        (["table2", "--only", "n=40", "--only", "n=100"], "one value for each key"),
        (["table2", "--cases", "0"], "at least 1"),
        (["table2", "--seed", "-1"], "--seed must be"),
        (["table2", "--cases", str(10**12)], "fewer cases"),
        (["table2", "--cluster", "absent.json"], "absent.json"),
        (["table2", "--cluster", "other.json"], "not an ipcontroller-client.json"),
        (["abalone", "--only", "n=40"], "no cells"),
        (["figure2", "--cases", "5"], "no number of cases"),
    ],
)
def test_bad_arguments_name_their_cause(tmp_path, capsys, arguments, message):
    (tmp_path / "other.json").write_text("{}")
    assert main(["reproduce", *arguments]) == 1
    assert message in capsys.readouterr().err


def test_a_later_format_or_a_damaged_record_is_refused(tmp_path):
    _, record = reproduce.load("figure2").save(tmp_path)
    record.write_text(json.dumps(json.loads(record.read_text()) | {"format_version": 99}))
    with pytest.raises(ValueError, match="format version 99"):
        reproduce.load("figure2", folder=tmp_path)
    record.write_text("{")
    with pytest.raises(ValueError, match="damaged"):
        reproduce.load("figure2", folder=tmp_path)
