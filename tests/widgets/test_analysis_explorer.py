"""The upload explorer's starting choices, summaries and example files."""

import pytest

import pdlearn as pdl
from pdlearn.widgets.base import File
from pdlearn.widgets.your_own_data import Analysis, views

CARS = File("cars.csv", pdl.datasets.load_mtcars()[0].to_csv(index=False).encode())


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"data": "mtcars.csv"}, "mpg, from 32 rows and 10 features of the example mtcars.csv"),
        ({"data": "gbsg2.csv", "target": "time"}, "event-free at time 1,100"),
        ({"upload": CARS, "target": "hp"}, "hp, from 32 rows and 9 features of your file cars.csv"),
        ({"leave_out": "age"}, "bwt, from 189 rows and 7 features"),
    ],
)
def test_starting_choices_are_applied(settings, words):
    assert words in Analysis(**settings).summary


def test_an_upload_does_not_inherit_the_encoding_of_the_examples():
    text = CARS.content.decode().replace("carb", "Größe")
    assert "Größe" in Analysis(upload=File("cars.csv", text.encode("utf-16"))).table


def test_a_file_that_cannot_be_read_is_not_called_finished():
    explorer = Analysis(upload=File("notes.csv", b"\n"))
    assert "empty" in explorer.summary and not explorer.view.status.value


@pytest.fixture(scope="module")
def finished():
    explorer = Analysis(data="mtcars.csv")
    explorer.run()
    return explorer


def test_an_example_comes_with_the_file_that_its_code_reads(finished):
    name, content = views.example(finished, finished.result)
    assert f"read_table({name!r}, encoding='utf-8')" in finished.result.code and b"mpg" in content
    assert f'download="{name}"' in finished.view.links.value


def test_warnings_that_do_not_fit_are_counted(finished, monkeypatch):
    monkeypatch.setattr(type(finished.result), "warnings", [f"Warning {i}." for i in range(9)])
    summary = views.describe(finished.result, "All effects", "cars", str)
    assert summary.endswith("Warning 5.\nThe report lists 3 more.")
