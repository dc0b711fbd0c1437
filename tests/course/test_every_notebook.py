"""The shape of every lesson, as docs/authoring.md gives it. nbval checks what they compute."""

import json
import re
from collections import Counter
from pathlib import Path

import nbformat
import pytest

from pdlearn.base.outputs import STILL, is_marked
from tests.course import catalogue
from tests.course.cell_names import assigned_names, borrowed_names
from tests.course.slips import slips

NOTEBOOKS = sorted((Path(__file__).parents[2] / "notebooks").glob("*.ipynb"))
LESSONS = [path for path in NOTEBOOKS if not path.name.startswith("00")]
each_notebook = pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
each_lesson = pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)


def cells(path, kind=None):
    return [cell for cell in nbformat.read(path, 4).cells if kind in (None, cell.cell_type)]


def text(path, kind):
    return "\n\n".join(cell.source for cell in cells(path, kind))


@each_notebook
def test_is_stored_fit_to_read(path):
    nbformat.validate(nbformat.read(path, 4))
    assert re.fullmatch(r"\d\d_[a-z][a-z0-9_]*", path.stem)
    assert cells(path)[0].source.startswith(f"# {path.name[:2]}. ")
    assert path.stat().st_size < 1_000_000
    assert "vnd.jupyter.widget" not in path.read_text("utf-8"), "run pdlearn refresh"
    assert all("slide_type" in cell.metadata.get("slideshow", {}) for cell in cells(path))
    assert not any("\n## " in cell.source for cell in cells(path, "markdown")), "split the cell"
    code = cells(path, "code")
    assert [cell.execution_count for cell in code] == list(range(1, len(code) + 1))
    for output in (output for cell in code for output in cell.outputs):
        assert output.output_type != "error" and output.get("name") != "stderr", output
        output.get("data", {}).pop("image/png", None)
        machine_path = r"(?<![\w.<])/(home|Users|root|tmp|opt|work|usr|var)/|site-packages"
        assert not re.search(machine_path, json.dumps(output)), output


@each_notebook
def test_a_name_that_passes_between_cells_has_one_meaning(path):
    """Otherwise a cell that is run again after Run All works on a later cell's data."""
    sources = [cell.source for cell in cells(path, "code")]
    assignments = Counter(name for source in sources for name in assigned_names(source))
    borrowed = set().union(*borrowed_names(sources))
    assert not {name for name in borrowed if assignments[name] > 1}


@each_notebook
def test_outputs_have_no_slips_of_wording(path):
    for cell in cells(path, "code"):
        for output in cell.outputs:
            assert not slips(output.get("text") or output.get("data", {}).get("text/plain", ""))


@each_lesson
def test_opens_and_closes_like_the_others(path):
    opening = cells(path)[0].source
    for words in ("?", "**You will learn to**", "**Before you start:**", "**Time:**"):
        assert words in opening
    prose = text(path, "markdown")
    headings = re.findall(r"^## (.+)", prose, flags=re.MULTILINE)
    assert headings[-3:] == ["Quiz", "Take-aways", "Further reading"]
    assert len(re.findall(r"[A-Za-z]{2,}|\b[aI]\b", prose)) >= 900


@each_lesson
def test_has_explorers_with_a_prediction_and_things_to_try(path):
    every = cells(path)
    shown = [
        i
        for i, cell in enumerate(every)
        if any(is_marked(output, STILL) for output in cell.get("outputs", []))
    ]
    assert len(shown) >= 2
    for i in shown:
        before = [cell.source for cell in every[:i] if cell.cell_type == "markdown"][-1]
        assert "**Predict" in before, f"no prediction before {every[i].source!r}"
        assert "**Try this" in before + every[i + 1].source, f"nothing to try: {every[i].source!r}"


@each_lesson
def test_shows_and_checks_each_exercise_and_the_quiz(path):
    exercises = catalogue.exercises(path.stem[3:])
    assert {exercise.kind for exercise in exercises.values()} == {
        "predict",
        "implement",
        "interpret",
    }
    code = text(path, "code")
    for name in [*exercises, "quiz"]:
        assert re.search(rf"^lesson\.{name}$", code, flags=re.MULTILINE), f"{name} is not shown"
    for name in exercises:
        checks = [cell for cell in cells(path, "code") if f"lesson.{name}.check(" in cell.source]
        assert checks, f"{name} is not checked"
        assert "Not answered yet" in str(checks[-1].outputs), f"{name} is not left blank"
