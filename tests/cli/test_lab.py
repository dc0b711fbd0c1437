import os
from pathlib import Path

import pytest
from jupyterlab.labapp import LabApp

from pdlearn.cli import main
from pdlearn.jupyter import course_folder
from pdlearn.jupyter.course_folder import FIRST_LESSON, OWN_DATA_LESSON


@pytest.fixture
def launches(tmp_path, monkeypatch):
    """As if from a wheel, in an empty folder. Holds the options of each launch of JupyterLab."""
    bundled = tmp_path / "bundled"
    for name in (FIRST_LESSON, OWN_DATA_LESSON, "docs/a.md", "notebooks/.hidden/x"):
        (bundled / name).parent.mkdir(parents=True, exist_ok=True)
        (bundled / name).write_text("original")
        (bundled / name).chmod(0o444)
    calls = []
    monkeypatch.setattr(course_folder, "_BUNDLED", bundled)
    monkeypatch.setattr(LabApp, "launch_instance", calls.append)
    monkeypatch.setattr(LabApp, "serverapp_config", {})
    monkeypatch.setenv("PATH", os.defpath)
    return calls


def test_lessons_are_copied_and_edits_are_kept(launches, capsys):
    course = Path("pdlearn-course").resolve()
    main(["lab"])
    files = sorted(path for path in course.rglob("*") if path.is_file())
    assert files == [course / name for name in ("docs/a.md", FIRST_LESSON, OWN_DATA_LESSON)]
    assert all(path.stat().st_mode & 0o200 for path in files)
    files[1].write_text("mine")
    files[2].unlink()
    main(["lab"])
    assert [path.read_text() for path in files] == ["original", "mine", "original"]
    assert f"Kept your own {FIRST_LESSON}" in capsys.readouterr().out
    assert launches[1][0] == f"--ServerApp.root_dir={course}"


@pytest.mark.parametrize("place", ["mine", "mine/notebooks"])
def test_inside_a_course_no_second_one_is_made(launches, monkeypatch, place):
    main(["lab", "mine"])
    first = Path("mine", FIRST_LESSON).resolve()
    first.rename(first.with_name("my notes.ipynb"))
    monkeypatch.chdir(place)
    main(["lab"])
    assert launches[0] == launches[1] and not Path("pdlearn-course").exists()
    assert first.read_text() == "original"


def test_a_checkout_is_served_in_place(launches, monkeypatch):
    monkeypatch.setattr(course_folder, "_BUNDLED", Path("absent"))
    main(["lab"])
    assert launches[0][0] == f"--ServerApp.root_dir={Path(__file__).resolve().parents[2]}"


@pytest.mark.parametrize(
    ("words", "folder"),
    [
        (["--port", "8890"], "pdlearn-course"),
        (["my course", "--port=8890", "--no-browser"], "my course"),
        (["--port", "8890", "--no-browser", "here"], "here"),
    ],
)
def test_other_options_are_passed_on(launches, words, folder):
    main(["lab", *words])
    assert Path(folder, FIRST_LESSON).exists()
    assert launches[0][2:] == [word for word in words if word != folder]


@pytest.mark.parametrize(("words", "cause"), [(["a", "b"], "one folder"), (["file"], "file")])
def test_a_bad_folder_is_named(launches, capsys, words, cause):
    Path("file").write_text("mine")
    assert main(["lab", *words]) == 1
    assert cause in capsys.readouterr().err and not launches
