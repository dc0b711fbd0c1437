"""The server's half of the JupyterLab launcher tiles; the browser's is in ``labextension/``.

Installing the package enables both. Nothing is written until a tile is clicked.
"""

from pathlib import Path
from typing import Any

import nbformat
from jupyter_server.auth.decorator import authorized
from jupyter_server.base.handlers import APIHandler
from jupyter_server.utils import url_path_join
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from tornado import web

from ..base.files import replace_file
from .course_folder import (
    FIRST_LESSON,
    NEW_FOLDER,
    OWN_DATA_LESSON,
    copy_course,
    course_source,
    is_course,
)

UPLOAD_PAGE = "analyse_a_file.ipynb"
UPLOAD_CODE = "from pdlearn.widgets.your_own_data import Analysis\n\nAnalysis()"
_UPLOAD_PROSE = """\
# Analyse a file

Upload a table, choose its target and press *Run*. [Lesson 13]({lesson}) explains the choices and
the report. On Binder or another shared server, upload nothing confidential.\
"""


def place_lesson(lesson: Path, root: Path, cwd: str) -> Path:
    """Make sure that the user has the lesson, and return its path under the server's ``root``.

    The course is the one that the file browser's folder ``cwd`` lies in, or else `NEW_FOLDER`.
    """
    here = Path(cwd)
    if here.anchor or ".." in here.parts:
        raise ValueError(f"{cwd!r} is not a folder under the server's own")
    if (root / lesson.name).is_file():  # the server was started inside notebooks/
        return Path(lesson.name)
    courses = (folder for folder in (here, *here.parents) if is_course(root / folder))
    course = next(courses, Path(NEW_FOLDER))
    if not (root / course / lesson).exists():
        copy_course(course_source(), root / course)
    return course / lesson


def place_upload_page(root: Path, cwd: str) -> Path:
    """Give the course a notebook of the upload explorer alone, and return its path."""
    lesson = place_lesson(Path(OWN_DATA_LESSON), root, cwd)
    course = lesson.parent.parent  # the server's own folder, if that is notebooks/
    page = course / UPLOAD_PAGE
    if not (root / page).exists():
        prose = _UPLOAD_PROSE.format(lesson=lesson.relative_to(course).as_posix())
        cells = [new_markdown_cell(prose), new_code_cell(UPLOAD_CODE)]
        kernel = {"name": "python3", "display_name": "Python 3 (ipykernel)"}
        notebook = new_notebook(cells=cells, metadata={"kernelspec": kernel})
        replace_file(root / page, nbformat.writes(notebook))
    return page


class TileHandler(APIHandler):
    """Answers a click on a tile with the path to open, and the code of a cell to run there."""

    auth_resource = "contents"

    @web.authenticated
    @authorized
    def post(self, tile: str) -> None:
        root = Path(self.contents_manager.root_dir)
        cwd = self.get_argument("cwd", "", strip=False)
        try:
            if tile == "course":
                reply = {"path": place_lesson(Path(FIRST_LESSON), root, cwd).as_posix()}
            else:
                reply = {"path": place_upload_page(root, cwd).as_posix(), "code": UPLOAD_CODE}
        except (OSError, ValueError) as error:
            self.set_status(400)
            remedy = "Start JupyterLab in a folder of your own, or run: pdlearn lab DIR"
            self.finish({"message": f"The lessons could not be copied: {error}. {remedy}"})
        else:
            self.finish(reply)


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": __name__}]


def _load_jupyter_server_extension(server: Any) -> None:
    route = url_path_join(server.base_url, "pdlearn/tiles/(course|analyze)")
    server.web_app.add_handlers(".*$", [(route, TileHandler)])
