import re
from html import unescape
from pathlib import Path
from xml.etree import ElementTree
from zipfile import ZipFile

import pandas as pd
import pytest

from pdlearn.cli import main
from pdlearn.course import Question, right, wrong
from pdlearn.course.bank import FORMATS, LessonQuiz
from tests.course import catalogue

QUESTIONS = [q for t in catalogue.topics(catalogue.LESSONS) for q in catalogue.quiz(t).questions]
AWKWARD = Question(
    "Is $\\frac{a}{b} < 1$: `d = {'$a$': 1}`?\n\n**Think** & see",
    wrong("%50% ~ =x", "#1 -> \\n"),
    right("=1+1", "a::b"),
)
AS_HTML = (
    "Is \\(\\frac{a}{b} &lt; 1\\): <code>d = {'$a$': 1}</code>?<br><br>"
    "<strong>Think</strong> &amp; see",
    [("%50% ~ =x", "#1 -&gt; \\n", False), ("=1+1", "a::b", True)],
)


def read_moodle(path):
    for question in ElementTree.parse(path).iterfind("question[@type='multichoice']"):
        answers = [
            (a.findtext("text"), a.findtext("feedback/text"), a.get("fraction") == "100")
            for a in question.iterfind("answer")
        ]
        yield question.findtext("questiontext/text"), answers


def read_gift(path):
    text = r"((?:\\.|[^\\~=#{}:])*)"  # anything in which GIFT's own marks are escaped

    def plain(escaped):
        return re.sub(r"\\(.)", r"\1", escaped.strip())

    for block in path.read_text("utf-8").strip().split("\n\n"):
        if not block.startswith("$CATEGORY: "):
            stem, body = re.fullmatch(rf"::[^:]+::\[html\]{text}\{{(.*)\}}", block, re.S).groups()
            options = (re.fullmatch(rf"([=~])\[html\]{text}#{text}", x) for x in body.split("\n"))
            yield plain(stem), [(plain(m[2]), plain(m[3]), m[1] == "=") for m in options if m]


def read_qti(path):
    with ZipFile(path) as package:
        listed = ElementTree.fromstring(package.read("imsmanifest.xml")).iterfind(".//{*}file")
        quizzes = [ElementTree.fromstring(package.read(file.get("href"))) for file in listed]
    for item in (item for quiz in quizzes for item in quiz.iterfind(".//{*}item")):
        reasons, scores = {}, set()
        for rule in item.iterfind(".//{*}respcondition"):
            chosen = rule.findtext(".//{*}varequal")
            if rule.findtext("{*}setvar") == "100":
                scores.add(chosen)
            else:
                link = rule.find("{*}displayfeedback").get("linkrefid")
                reasons[chosen] = item.findtext(f"*[@ident='{link}']//{{*}}mattext")
        answers = [
            (label.findtext(".//{*}mattext"), reasons[ident := label.get("ident")], ident in scores)
            for label in item.iterfind(".//{*}response_label")
        ]
        yield item.findtext("{*}presentation/{*}material/{*}mattext"), answers


READERS = {".xml": read_moodle, ".gift": read_gift, ".zip": read_qti}


def letters(text):
    return re.sub(r"\W", "", text)


@pytest.mark.parametrize("suffix", READERS)
def test_every_question_is_exported_with_its_answer(tmp_path, suffix):
    path = tmp_path / f"bank{suffix}"
    assert main(["quiz", str(path)]) == 0
    found = [
        (letters(unescape(re.sub("<.*?>", "", stem))), [correct for *_, correct in options])
        for stem, options in READERS[suffix](path)
    ]
    expected = [(letters(q.text), [o.correct for o in q.options.values()]) for q in QUESTIONS]
    assert sorted(found) == sorted(expected)


@pytest.mark.parametrize("suffix", READERS)
def test_marks_and_mathematics_survive(tmp_path, suffix):
    path = tmp_path / "bank"
    path.write_bytes(FORMATS[suffix]([LessonQuiz("42", "a_b", [AWKWARD])]))
    assert list(READERS[suffix](path)) == [AS_HTML]


def test_a_spreadsheet_of_one_lesson(tmp_path):
    assert main(["quiz", str(tmp_path / "a.csv"), "--lessons", "03"]) == 0
    table = pd.read_csv(tmp_path / "a.csv")
    assert set(table["lesson"]) == {"03 effect size"}
    assert list(table["answer"]) == [q.answer for q in catalogue.quiz("effect_size").questions]
    assert b",'=1+1," in FORMATS[".csv"]([LessonQuiz("42", "a_b", [AWKWARD])])


@pytest.mark.parametrize(
    ("words", "cause"),
    [(["a.pdf"], ".gift"), (["a.xml", "--lessons", "77"], "77"), (["mine.csv"], "differs")],
)
def test_refusals_write_nothing(tmp_path, capsys, words, cause):
    Path("mine.csv").write_text("mine")
    assert main(["quiz", *words]) == 1
    assert cause in capsys.readouterr().err
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]
