"""The lessons' quizzes, in the formats that learning platforms import."""

import pkgutil
import re
from collections.abc import Callable, Sequence
from importlib import import_module
from io import BytesIO
from pathlib import Path
from typing import NamedTuple
from zipfile import ZipFile, ZipInfo

import pandas as pd
from jinja2 import Environment, PackageLoader

from ...analysis.report.saving import as_csv
from ...base.wording import listing
from .. import lessons, markup
from ..quiz import Question


class LessonQuiz(NamedTuple):
    """A lesson's number, such as ``"03"``, its topic and its questions."""

    number: str
    topic: str
    questions: Sequence[Question]

    @property
    def title(self) -> str:
        return f"{self.number} {self.topic.replace('_', ' ')}"


Bank = Sequence[LessonQuiz]


def collect(notebooks: Path, numbers: Sequence[int] | None = None) -> Bank:
    """The quizzes of the lessons in a folder, or of those with these numbers, in course order."""
    with_quiz = [module.name for module in pkgutil.iter_modules(lessons.__path__)]
    names = (path.stem.split("_", 1) for path in sorted(notebooks.glob("[0-9][0-9]_*.ipynb")))
    topics = {int(number): topic for number, topic in names if topic in with_quiz}
    if unknown := sorted(set(numbers or ()) - set(topics)):
        raise ValueError(f"Lesson {unknown[0]} has no quiz. Choose from {listing(topics, 20)}.")
    return [
        LessonQuiz(f"{number:02}", topic, _questions(topic))
        for number, topic in topics.items()
        if numbers is None or number in numbers
    ]


def _questions(topic: str) -> Sequence[Question]:
    return import_module(f".{topic}", lessons.__name__).quiz.questions


def as_html(text: str) -> str:
    r"""One line of HTML. Platforms want \(mathematics\) where Jupyter has $mathematics$."""
    parts = markup.split_paragraphs(text)
    return "<br><br>".join(markup.inline(part, latex_brackets=True) for part in parts)


def _for_gift(text: str) -> str:
    return re.sub(r"[\\~=#{}:]", r"\\\g<0>", as_html(text))


def _render(template: str, **values: object) -> bytes:
    templates = Environment(
        loader=PackageLoader(__name__, "."),
        autoescape=template.endswith(".xml"),
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    templates.filters.update(html=as_html, gift=_for_gift)
    return templates.get_template(template).render(values).encode()


def _qti(bank: Bank) -> bytes:
    files = {"imsmanifest.xml": _render("qti_manifest.xml", bank=bank)}
    files |= {f"pdlearn_{quiz.number}.xml": _render("qti.xml", quiz=quiz) for quiz in bank}
    package = BytesIO()
    with ZipFile(package, "w") as archive:
        for name, content in files.items():
            archive.writestr(ZipInfo(name), content)  # undated, so that a rerun is identical
    return package.getvalue()


def _csv(bank: Bank) -> bytes:
    rows = []
    for quiz in bank:
        for number, question in enumerate(quiz.questions, start=1):
            row = {"lesson": quiz.title, "number": str(number), "question": question.text}
            row["answer"] = question.answer
            for letter, option in question.options.items():
                row |= {f"option_{letter}": option.text, f"feedback_{letter}": option.reason}
            rows.append({name: " ".join(text.split()) for name, text in row.items()})
    return as_csv(pd.DataFrame(rows).set_index("lesson")).encode()


FORMATS: dict[str, Callable[[Bank], bytes]] = {
    ".xml": lambda bank: _render("moodle.xml", bank=bank),
    ".gift": lambda bank: _render("gift.txt", bank=bank),
    ".zip": _qti,
    ".csv": _csv,
}
