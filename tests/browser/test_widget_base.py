"""The widget base against a real front end, with explorers whose timing the test controls."""

import ast
import re
import time
from base64 import b64encode

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from playwright.sync_api import expect

from pdlearn.base.compiling import NOTICE
from pdlearn.course.refresh import tidy
from pdlearn.widgets.base.still import ADVICE
from tests.browser.lab import PATIENCE, Lesson, drag, picture

EXPLORERS = """
import time
from pathlib import Path
from pdlearn.course import Question, Quiz, right, wrong
from pdlearn.widgets.base import *

class Line(Explorer):
    title = "Line"
    slope = Slider("Slope", 0, 10, value=5)
    letter = Choice("Letter", ["first", "second", "a", "d", "x"])
    file = Upload("Choose a file")
    copy = Download("Save a copy", lambda self, _: self.file and File("c", self.file.content[:9]))

    def compute(self):
        return 10 / self.slope

    def draw(self, result, ax):
        ax.plot([0, result])

    def describe(self, result):
        return f"Reached {result:g} <b>$a$ and $b$</b>"

class Long(Line):
    autostart = False
    total = 10**6

    def compute(self):
        for done in range(self.total + 1):
            yield Partial(done, done, self.total)
            time.sleep(0.02)

def is_at_rest(explorer):
    explorer.wait(60)
    return True

def hold_until(name):
    while not Path(name).exists():
        time.sleep(0.05)
"""
COMPILE = """
from numba import extending, njit
from pdlearn.base.compiling import announce_compiling

def slow(): ...

@extending.overload(slow)
def compile_slowly():
    hold_until("compiled")
    return lambda: 0

def kernel():
    return slow()

kernel.__module__ = "pdlearn.base.compiling"
announce_compiling()
njit(kernel)()
"""
CELLS = [
    EXPLORERS,
    "Line()",
    "long = Long()\nlong",
    'Quiz(Question("Which?", right("This", "Just so"), wrong("That", "Not so")))',
]
LONG = 2  # its place among the cells


@pytest.fixture
def path(course, request):
    return course / f"{request.node.name}.ipynb"


@pytest.fixture
def reopen(page, url, path):
    return lambda: Lesson(page, url.format(f"lab/tree/{path.name}") + "&reset")


@pytest.fixture
def lesson(path, reopen):
    notebook = new_notebook(cells=[*map(new_code_cell, CELLS), new_markdown_cell("The end")])
    tidy(notebook)
    nbformat.write(notebook, path)
    opened = reopen()
    opened.run_all()
    opened.explorers.last.scroll_into_view_if_needed()
    expect(opened.explorers).to_have_count(2)
    return opened


def start_long_run(lesson):
    long = lesson.explorers.last
    long.get_by_role("button", name="Run").click()
    expect(long).to_contain_text(re.compile("Running [1-9]"))
    return long


def start_new_cell(lesson, code):
    lesson.command("notebook:insert-cell-below")
    script = """code => window.jupyterapp.shell.currentWidget.content
        .activeCell.model.sharedModel.setSource(code)"""
    lesson.page.evaluate(script, code)
    lesson.start("notebook:run-cell")


def test_a_slider_redraws_and_an_error_is_shown(lesson):
    line = lesson.explorers.first
    before = picture(line)
    frame = line.locator("img").bounding_box()
    drag(line.locator(".widget-slider"), 1)
    expect(line.get_by_role("status")).to_have_text("Reached 1 <b>$a$ and $b$</b>")
    after = line.locator("img").bounding_box()
    assert picture(line) != before
    assert (after["width"], after["height"]) == (frame["width"], frame["height"])
    expect(lesson.stills).to_have_count(0)
    drag(line.locator(".widget-slider"), 0)
    expect(lesson.errors).to_contain_text("ZeroDivisionError")


def test_keys_work_the_focused_control_and_leave_the_notebook_alone(lesson):
    keyboard = lesson.page.keyboard
    line = lesson.explorers.first
    line.locator(".noUi-handle").focus()
    for key in ("d", "d", "ArrowLeft"):
        keyboard.press(key)
    expect(line.get_by_role("status")).to_contain_text("Reached 2.5")

    menu = line.get_by_label("Letter")
    for key, option in (("ArrowDown", "second"), ("a", "a"), ("dd", "d"), ("x", "x")):
        menu.blur()  # or the browser would join the letters into one word
        menu.focus()
        keyboard.press(key) if key == "ArrowDown" else keyboard.type(key)
        expect(menu).to_have_value(option)
        expect(menu).to_be_focused()

    lesson.notebook.locator("summary", has_text="This").press("Enter")
    expect(lesson.notebook.get_by_text("Right. Just so")).to_be_visible()
    cells = lesson.notebook.locator(".jp-Cell")
    expect(cells).to_have_count(len(CELLS) + 1)

    menu.press("Escape")  # hands the keys back
    expect(menu).not_to_be_focused()
    keyboard.press("b")
    expect(cells).to_have_count(len(CELLS) + 2)


def test_stop_and_an_interrupt_each_pause_a_long_run(lesson):
    long = start_long_run(lesson)
    expect(long.locator("img")).not_to_have_attribute("src", picture(long))
    long.get_by_role("button", name="Stop").click()
    expect(long).to_contain_text("Stopped at")
    assert lesson.ask("is_at_rest(long)") == "True"

    start_long_run(lesson)
    lesson.command("notebook:interrupt-kernel")
    expect(long).to_contain_text("Stopped at")


def test_a_run_ends_when_its_cell_is_run_again_or_cleared_or_reloaded(lesson, reopen):
    start_long_run(lesson)
    lesson.ask("globals().update(old=long)")
    lesson.select(LONG)
    lesson.command("notebook:run-cell")
    assert lesson.ask("old is not long and is_at_rest(old)") == "True"

    start_long_run(lesson)
    lesson.command("notebook:clear-cell-output")
    expect(lesson.explorers).to_have_count(1)
    wait_for_rest(lesson)

    lesson.command("notebook:run-cell")
    expect(lesson.explorers).to_have_count(2)
    start_long_run(lesson)
    lesson.command("docmanager:save")
    wait_for_rest(reopen())


def wait_for_rest(lesson):
    """Ask again and again: one long question would keep the page's news from the kernel."""
    deadline = time.monotonic() + PATIENCE
    while "Stopped" not in lesson.ask("long.view.status.value"):
        assert time.monotonic() < deadline
    assert lesson.ask("is_at_rest(long)") == "True"


def test_an_explorer_says_that_it_waits_for_a_cell(lesson):
    long = start_long_run(lesson)
    waiting = long.get_by_text("Waiting for a running cell")
    expect(waiting).to_be_hidden()
    start_new_cell(lesson, 'print("holding"); hold_until("never")')
    expect(lesson.notebook.locator(".jp-OutputArea", has_text="holding")).to_have_count(1)
    long.scroll_into_view_if_needed()
    expect(waiting).to_be_visible()
    lesson.command("notebook:interrupt-kernel")
    expect(waiting).to_be_hidden()
    expect(long).to_contain_text("Stopped at")


@pytest.mark.parametrize("end", ["restartKernel", "shutdown"])
def test_without_its_kernel_an_explorer_is_a_still_with_advice(lesson, end):
    drag(lesson.explorers.first.locator(".widget-slider"), 1)
    expect(lesson.explorers.first).to_contain_text("Reached 1 ")
    lesson.wait_for_output("Slope: 10")  # the hidden still is sent just after the live picture
    lesson.session(f"{end}()")
    expect(lesson.explorers).to_have_count(0)
    expect(lesson.stills).to_contain_text(["Slope: 10", ADVICE])
    expect(lesson.notebook.locator(".jp-RenderedImage img")).to_have_count(2)
    if end == "restartKernel":
        lesson.run_all()
        expect(lesson.explorers).to_have_count(2)
        expect(lesson.errors).to_have_count(0)


def test_a_large_upload_leads_to_a_download(lesson):
    with lesson.page.expect_file_chooser() as chooser:
        lesson.explorers.first.get_by_text("Choose a file").click()
    content = b"x,y\n" + b"1,2\n" * 3_000_000
    chooser.value.set_files({"name": "t.csv", "mimeType": "text/csv", "buffer": content})
    with lesson.page.expect_download() as download:
        lesson.notebook.get_by_role("link", name="Save a copy").click()
    assert download.value.path().read_bytes() == content[:9]


def test_a_saved_lesson_reopens_with_the_last_finished_run(lesson, path, reopen):
    long = lesson.explorers.last
    lesson.ask("setattr(Long, 'total', 20)")
    drag(long.locator(".widget-slider"), 1)
    expect(long).to_contain_text("Ready: 0 of 20")
    long.get_by_role("button", name="Run").click()
    expect(long).to_contain_text("Finished 20 of 20")
    finished = b64encode(ast.literal_eval(lesson.ask("long.png"))).decode()
    drag(long.locator(".widget-slider"), 0)  # a new run, which does not finish
    expect(long).to_contain_text("Ready: 0 of 20")

    lesson.command("docmanager:save")
    assert "jupyter.widget" not in path.read_text("utf-8")
    lesson.session("shutdown()")
    reopened = reopen()
    cell = reopened.notebook.locator(".jp-Cell").nth(LONG)
    cell.scroll_into_view_if_needed()
    expect(cell.locator("img")).to_have_attribute("src", f"data:image/png;base64,{finished}")
    expect(cell).to_contain_text("Reached 20 ")
    expect(cell).to_contain_text("A still picture (Slope: 10;")


def test_the_compile_notice_goes_when_compiling_ends(lesson, course):
    start_new_cell(lesson, COMPILE)
    notice = lesson.notebook.locator(".jp-OutputArea").get_by_text(NOTICE)
    expect(notice).to_have_count(1)
    (course / "compiled").touch()
    expect(notice).to_have_count(0)
