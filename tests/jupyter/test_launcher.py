from pathlib import Path

import nbformat
import pytest

from pdlearn.jupyter.course_folder import FIRST_LESSON, OWN_DATA_LESSON
from pdlearn.jupyter.launcher import UPLOAD_CODE, place_lesson, place_upload_page

FIRST, OWN_DATA = Path(FIRST_LESSON), Path(OWN_DATA_LESSON)


def test_a_lesson_is_copied_once_and_edits_are_kept(tmp_path):
    assert place_lesson(FIRST, tmp_path, "some/folder") == "pdlearn-course" / FIRST
    first, own_data = (tmp_path / "pdlearn-course" / lesson for lesson in (FIRST, OWN_DATA))
    first.write_text("mine")
    own_data.unlink()
    assert place_lesson(OWN_DATA, tmp_path, "") == "pdlearn-course" / OWN_DATA
    assert first.read_text() == "mine" and "# 13. " in own_data.read_text("utf-8")


@pytest.mark.parametrize(
    ("root", "cwd", "expected"),
    [
        ("", "my term/notebooks", "my term" / FIRST),
        ("my term", "elsewhere", FIRST),
        ("my term/notebooks", "", Path(FIRST.name)),
    ],
)
def test_inside_a_course_no_second_one_is_made(tmp_path, root, cwd, expected):
    mine = tmp_path / "my term" / FIRST
    mine.parent.mkdir(parents=True)
    mine.write_text("mine")
    assert place_lesson(FIRST, tmp_path / root, cwd) == expected
    assert [path for path in tmp_path.rglob("*") if path.is_file()] == [mine]


@pytest.mark.parametrize("root", ["", "pdlearn-course", "pdlearn-course/notebooks"])
def test_the_upload_page_links_to_its_lesson_and_keeps_edits(tmp_path, root):
    place_lesson(FIRST, tmp_path, "")
    page = tmp_path / root / place_upload_page(tmp_path / root, "")
    prose, code = nbformat.read(page, 4).cells
    assert (page.parent / prose.source.split("](")[1].split(")")[0]).samefile(
        tmp_path / "pdlearn-course" / OWN_DATA
    )
    assert code.source == UPLOAD_CODE
    page.write_text("mine")
    place_upload_page(tmp_path / root, "")
    assert page.read_text() == "mine"


def test_nothing_is_written_outside_the_servers_folder(tmp_path):
    for cwd in ("..", str(tmp_path)):
        with pytest.raises(ValueError, match="not a folder under"):
            place_lesson(FIRST, tmp_path / "root", cwd)
    assert not list(tmp_path.iterdir())
