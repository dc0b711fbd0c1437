"""Checks an installed ``pdlearn`` from outside the checkout: ENVIRONMENT EMPTY_FOLDER."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from urllib.request import urlopen

from pdlearn.jupyter.course_folder import FIRST_LESSON
from tests.browser.lab import serve

ROOT = Path(__file__).resolve().parents[2]
LESSONS = sorted(path.name for path in (ROOT / "notebooks").glob("*.ipynb"))
FIRST = Path("pdlearn-course", FIRST_LESSON)


def run(*command):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def check_tile_and_lesson():
    with serve(["jupyter", "lab"]) as url:
        with urlopen(url.format("lab/extensions/pdlearn/static/launcher.js")) as reply:
            assert b"Start the course" in reply.read()
        with urlopen(url.format("pdlearn/tiles/course"), data=b"") as reply:
            assert json.load(reply)["path"] == FIRST.as_posix()
    run("pdlearn", "refresh", FIRST)
    assert "A still picture" in FIRST.read_text("utf-8")


def check_lab_keeps_edits():
    FIRST.write_text("my notes")
    with serve(["pdlearn", "lab"]) as url, urlopen(url.format("api/contents/notebooks")) as reply:
        served = sorted(item["name"] for item in json.load(reply)["content"])
    assert [name for name in served if name.endswith(".ipynb")] == LESSONS, served
    assert FIRST.read_text() == "my notes"


def check_commands():
    shutil.copy(ROOT / "pdlearn/datasets/abalone.csv", ".")
    run("pdlearn", "analyze", "abalone.csv", "--target", "rings", "--html", "a.html", "--seed", "0")
    report = Path("a.html").read_text("utf-8")
    assert "shell" in report and "data:image/" in report

    run("pdlearn", "quiz", "bank.xml")
    assert "multichoice" in Path("bank.xml").read_text("utf-8")
    run("pdlearn", "capstone", "--seed", "0")
    assert "True effect" in Path("capstone/key.md").read_text("utf-8")


def main(environment, folder):
    os.chdir(folder)
    os.environ["PATH"] = f"{environment}/bin{os.pathsep}{os.defpath}"
    os.environ.pop("PYTHONPATH", None)
    package = run("python", "-c", "import pdlearn; print(pdlearn.__file__)")
    assert Path(package.strip()).resolve().is_relative_to(Path(environment).resolve()), package
    check_tile_and_lesson()
    check_lab_keeps_edits()
    check_commands()
    print(f"{Path(environment).name}: the tile, lesson 00 and the commands work.")


if __name__ == "__main__":
    main(*sys.argv[1:])
