"""The upload explorer: from a file and a few menus to a call of `analyze`."""

from collections.abc import Iterator, Mapping
from functools import partial
from importlib.resources import files
from io import BytesIO
from typing import Any

import pandas as pd
from matplotlib.axes import Axes

from ...analysis.reading import ENCODINGS, SUFFIXES, read_table
from ...analysis.report.analysis import analyze
from ...analysis.report.inquiry import settle
from .._relay import relay
from ..base import Choice, Download, Explorer, File, Partial, Upload
from . import menus, views
from .asking import attempt
from .controls import Answers, Several

_EXAMPLES = {  # each with the target and event to start from
    "birthwt.csv": ("bwt", None),
    "gbsg2.csv": ("time", "event"),
    "mtcars.csv": ("mpg", None),
    "abalone.csv": ("rings", None),
}
_EXAMPLE_ENCODING = "utf-8"  # stated, as detecting an encoding loads 22 MB of tables
_RENAMED = {"positive_class": "of_interest", "drop": "leave_out"}  # keyword: control
_COLUMN_LISTS = ("drop", "keep", "categories", "features")
_KEYWORDS = (  # of analyze; each has a control
    *("event", "positive_class", "at_time", "drop", "groups", "weights", "frequency"),
    *("keep", "categories", "features", "max_rows"),
    *("level", "scale", "population", "by"),
)


class Analysis(Explorer):
    """Upload a table, choose the question, run `analyze`, and take the report away.

    ``result`` is a message if the choices cannot be analysed, the prepared table before a run,
    and the report after it. The explorer decides nothing itself: what its menus leave open is
    left to `analyze`, whose questions appear among them.
    """

    title = "Analyse a table"
    size = (8.4, 4.2)
    autostart = False

    upload = Upload("Upload a data file", accept=",".join(SUFFIXES))
    data = Choice("Table", lambda self: self._tables())
    encoding = Choice("Encoding", {"(automatic)": None} | ENCODINGS, value=_EXAMPLE_ENCODING)
    target = Choice("Target", lambda self: list(self.table), value="bwt")
    event = Choice("Event, if it is a time", menus.events)
    of_interest = Several("Value of interest", menus.values_of_interest, empty="(automatic)")
    at_time = Choice("Survival at time", menus.times)
    leave_out = Several("Leave out", menus.others, empty="(nothing)")
    show = Choice(
        "After the run, show", lambda self: views.menu(self.usable, self.split), recompute=False
    )
    answers = Answers("Answers")

    groups = Choice("Groups of rows", menus.groups)
    weights = Choice("Sampling weights", menus.numbers)
    frequency = Choice("Frequency", menus.numbers)
    max_rows = Choice("Rows to use", menus.row_limits)
    keep = Several("Use anyway", menus.others, empty="(nothing)")
    categories = Several("Numbers that are labels", menus.others, empty="(none)")
    features = Several("Effects of", menus.others, empty="(all, up to 20)")
    level = Choice("Confidence level", {f"{p:.0%}": p for p in (0.95, 0.8, 0.9, 0.99)})
    reference = Several("Reference levels", menus.references, empty="(the first of each)")
    scale = Choice("Scale", menus.SCALES)
    population = Choice("Effect among", menus.POPULATIONS)
    by = Choice("Subgroups by", menus.splitters)
    folded = (
        *("level", "reference", "scale", "population", "by"),
        *("groups", "weights", "frequency", "max_rows"),
        *("keep", "categories", "features", "encoding"),
    )

    page = Download("Download the report", views.page)
    tables = Download("Download the tables", views.tables)
    script = Download("Download the code", views.script)
    example = Download("Download the example file", views.example)

    def __init__(self, *, random_state: int = 0, **settings: Any) -> None:
        self.seed = random_state
        self.usable: list[str] = []  # the features of the table last prepared
        self.split = False  # whether it has subgroups
        self.file = _example("birthwt.csv")
        self._read({}, _EXAMPLE_ENCODING)
        super().__init__(**settings)

    def changed(self, name: str) -> None:
        if name == "upload" and self.upload:
            self._choose("data")
        if name in ("upload", "data"):
            self.file = _example(self.data) if self.data else self.upload
            self.answers = {}
            self.encoding = _EXAMPLE_ENCODING if self.data else None
            for key in _COLUMN_LISTS:
                setattr(self, _RENAMED.get(key, key), [])
        if name in ("upload", "data", "encoding") or (name == "answers" and self._is_stale()):
            columns = list(self.table)
            self._read(self.answers, self.encoding)
            if name in ("upload", "data") or list(self.table) != columns:
                self._start_from(*_EXAMPLES.get(self.data, (None, None)))
        if name == "target":
            self._choose("event")
        if name in ("target", "event"):
            self._choose("of_interest")

    def compute(self) -> Iterator[Partial]:
        panel = self.widgets["answers"]
        if self.read.problem:
            panel.show(self.read.questions)
            yield Partial(self.read.problem, 0, 0)
            return
        table = self.table
        target = self.target
        ready = attempt(
            partial(settle, table, target, seed=self.seed), self._options(), self.answers
        )
        panel.show(self.read.questions + ready.questions)
        if ready.problem:
            yield Partial(ready.problem, 0, 0)
            return
        prepared, inquiry = ready.result
        self.split = inquiry.by is not None
        self.usable = list(prepared.X)
        self._choose("show", self.show)
        yield Partial(prepared, 0, 100)
        run = partial(analyze, table, target, **ready.options, random_state=self.seed)
        yield from relay(lambda tell: run(progress=tell), prepared)

    def draw(self, result: views.Stage, ax: Axes) -> None:
        views.draw(result, self.show, ax)

    def describe(self, result: views.Stage) -> str:
        source = f"{'the example' if self.data else 'your file'} {self.file.name}"
        return views.describe(result, self.show, source, self._in_menus)

    def _options(self) -> dict[str, Any]:
        """The keywords of `analyze` that the menus have set."""
        options = {key: getattr(self, _RENAMED.get(key, key)) for key in _KEYWORDS}
        # A chosen column may be the target, or absent, for a while. The choice holds afterwards.
        present = menus.others(self)
        for key in _COLUMN_LISTS:
            options[key] = [name for name in options[key] if name in present]
        levels = menus.references(self)
        options["reference"] = dict(levels[label] for label in self.reference if label in levels)
        return {key: value for key, value in options.items() if value not in (None, [], {})}

    def _in_menus(self, options: Mapping[str, Any]) -> str:
        """How to give an option of `analyze` here."""
        ((key, value),) = options.items()
        name = _RENAMED.get(key, key)
        choice = {"groups": menus.INDEPENDENT, "max_rows": menus.EVERY_ROW}.get(key)
        if key == "population":
            choice = next(label for label, meant in menus.POPULATIONS.items() if meant == value)
        elif choice is None:
            choice = value[0] if isinstance(value, list) else menus.label_for(value)
        place = "More options ▸ " if name in self.folded else ""
        return f"choose “{choice}” under {place}{self.controls[name].label}"

    def _start(self, settings: dict[str, Any]) -> None:
        """Make the starting choices one by one, as a learner would: each fills the menus below."""
        super()._start({})
        for name in self.controls:
            if name in settings and settings[name] != getattr(self, name):
                setattr(self, name, settings[name])
                self.changed(name)
                self._read_controls()

    def _read(self, answers: Mapping[str, str], encoding: str | None) -> None:
        """Read the file as far as the answers allow."""
        self.read = attempt(partial(_read_file, self.file), {"encoding": encoding}, answers)
        self._read_with = dict(answers)
        self.table = pd.DataFrame() if self.read.problem else self.read.result
        self.distinct = self.table.nunique()

    def _is_stale(self) -> bool:
        """Whether an answer about the file has changed since it was read."""
        texts = [question.text for question in self.read.questions]
        return any(self.answers.get(text) != self._read_with.get(text) for text in texts)

    def _start_from(self, target: str | None, event: str | None) -> None:
        """Set the menus for a new table: by default, to explain its last column."""
        start = {"target": target or menus.likely_target(self.table), "event": event}
        lasting = ["upload", "data", "encoding", "answers"]
        lasting += [_RENAMED.get(key, key) for key in _COLUMN_LISTS]
        for name in self.controls:
            if name not in lasting:
                self._choose(name, start.get(name))

    def _choose(self, name: str, value: Any = None) -> None:
        """Bring a menu up to date, and choose this value if it is there, or else the default."""
        control = self.controls[name]
        widget = self.widgets[name]
        control.configure(widget, self)
        if isinstance(control, Several):
            setattr(self, name, [])
        elif options := list(widget.meanings.values()):
            setattr(self, name, value if value in options else options[0])

    def _tables(self) -> dict[str, str | None]:
        own = {f"Yours: {self.upload.name}": None} if self.upload else {}
        return own | {f"Example: {name}": name for name in _EXAMPLES}


def _example(name: str) -> File:
    return File(name, (files("pdlearn.datasets") / name).read_bytes())


def _read_file(file: File, **options: Any) -> pd.DataFrame:
    stream = BytesIO(file.content)
    stream.name = file.name
    return read_table(stream, **options)
