"""Every control of every explorer. Select one lesson with ``-k topic``.

A long run is judged by its first partial result, and is taken to its end once, and again wherever
the first partial result does not show the change.
"""

import pytest
from matplotlib.text import Text
from matplotlib.ticker import FixedLocator

from tests.course import catalogue
from tests.course.slips import slips
from tests.widgets.driving import paused, positions, sliders, upload_a_table


def seen(explorer):
    if explorer.errors:
        raise explorer.errors[0]
    return explorer.png, explorer.summary


def finished(explorer):
    if explorer.long_running and not explorer.view.status.value.startswith("Finished"):
        explorer.buttons["Run"].click()
    return seen(explorer)


def assert_legible(explorer, where):
    seen(explorer)
    figure = explorer._canvas.figure
    words = [explorer.summary, *(text.get_text() for text in figure.findobj(Text))]
    assert not slips(" | ".join(words)), where
    page = figure.bbox.padded(2)
    for ax in explorer._canvas.axes:
        box = ax.get_tightbbox()
        titles = [t for t in ax.get_children() if hasattr(t, "get_text") and t not in ax.texts]
        for extent in [box, *(t.get_window_extent() for t in titles if t.get_text())]:
            inside = page.contains(*extent.p0) and page.contains(*extent.p1)
            assert inside, f"{where}: text of panel {ax.get_label()} runs off the picture"


def assert_labelled(explorer):
    assert explorer.title and explorer.summary
    assert explorer.controls or explorer.buttons
    panels = [ax for ax in explorer._canvas.axes if ax.axison]
    for which in ("xaxis", "yaxis"):
        for axis in (getattr(ax, which) for ax in panels):
            named = isinstance(axis.get_major_locator(), FixedLocator) or axis.have_units()
            numbered = any(label.get_text() for label in axis.get_ticklabels())
            assert named or not numbered or axis.get_label_text(), f"an {which} has no label"


def exercise(cls):
    explorer = paused(cls)
    empty = seen(explorer)
    if upload_a_table(explorer):
        assert seen(explorer) != empty, "the upload changed nothing"
    start = seen(explorer)
    end = finished(explorer)
    assert_labelled(explorer)
    assert_legible(explorer, "at the start")

    # Folded controls, and those of an explorer's own making, have tests of their own.
    plain = {
        name: explorer.widgets[name]
        for name, control in explorer.controls.items()
        if name not in explorer.folded and ".base." in type(control).__module__
    }
    home = {name: widget.value for name, widget in plain.items()}
    for name, widget in plain.items():
        for position in positions(widget):
            if position == home[name]:
                continue
            where = f"{name} = {position!r}"
            before = seen(explorer)
            widget.value = position
            assert_legible(explorer, where)
            if seen(explorer) in (start, before):
                assert finished(explorer) not in (end, before), f"{where} changed nothing"
        for other, value in home.items():  # one control may have moved another
            explorer.widgets[other].value = value

    for label in [label for label in explorer.buttons if label not in ("Run", "Stop")]:
        before = finished(explorer)
        explorer.buttons[label].click()
        assert finished(explorer) != before, f"the button {label!r} changed nothing"
        assert_legible(explorer, label)

    if len(sliders(explorer)) > 1:
        for side, where in enumerate(["all sliders lowest", "all sliders highest"]):
            for widget in sliders(explorer).values():
                widget.value = positions(widget)[side]
            assert_legible(explorer, where)


@pytest.mark.parametrize("topic", catalogue.topics(catalogue.WIDGETS))
def test_every_control_changes_the_output(topic, subtests):
    classes = catalogue.explorers(topic)
    assert classes, "a module without explorers should have a name that starts with _"
    for cls in classes:
        with subtests.test(cls.__name__):
            exercise(cls)
