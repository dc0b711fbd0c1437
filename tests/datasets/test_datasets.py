import re
from pathlib import Path

import pandas as pd
import pytest

from pdlearn import datasets


@pytest.mark.parametrize(
    ("load", "shape", "outcome"),
    [
        (datasets.load_abalone, (4177, 8), ["rings"]),
        (datasets.load_mtcars, (32, 10), ["mpg"]),
        (datasets.load_birthwt, (189, 8), ["low"]),
        (datasets.load_gbsg2, (686, 8), ["time", "event"]),
        (datasets.load_schools, (7185, 4), ["maths"]),
        (datasets.load_job_training, (16_177, 9), ["earnings_78"]),
        (datasets.load_electricity, (365, 3), ["demand"]),
        (datasets.load_nhefs, (1566, 10), ["gain"]),
    ],
)
def test_each_is_complete_and_keeps_its_outcome_apart(load, shape, outcome):
    X, y = load()
    assert X.shape == shape and X.notna().all(axis=None) and X.index.equals(y.index)
    assert list(pd.DataFrame(y)) == outcome and not set(outcome) & set(X)


def test_every_table_has_its_terms_stated():
    page = (Path(__file__).parents[2] / "docs/data_licences.md").read_text("utf-8")
    bundled = {file.name for file in Path(datasets.__file__).parent.glob("*.csv")}
    assert set(re.findall(r"^\| `(\w+\.csv)`", page, re.MULTILINE)) == bundled


def test_neither_form_of_birth_weight_is_a_feature():
    (X, low), (same, grams) = datasets.load_birthwt(), datasets.load_birthwt(target="bwt")
    assert X.equals(same) and (low == (grams < 2500)).all()
    with pytest.raises(ValueError, match="'low', 'bwt'; got 'age'"):
        datasets.load_birthwt(target="age")


@pytest.mark.parametrize(
    ("controls", "n_controls", "gap"), [("experiment", 260, 1794), ("survey", 15_992, -8498)]
)
def test_job_training_gives_the_published_differences(controls, n_controls, gap):
    X, y = datasets.load_job_training(controls=controls)
    groups = y.groupby(X["trained"])
    assert groups.size().tolist() == [n_controls, 185]
    assert groups.mean().diff()[1] == pytest.approx(gap, abs=1)
