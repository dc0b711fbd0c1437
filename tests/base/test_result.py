"""How results print their numbers."""

import numpy as np
import pandas as pd
import pytest

from pdlearn.base.result import Result, number, p_in_words


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (-16229.4, "-16,229"),
        (1697.2, "1,697"),
        (999.99, "1,000"),
        (764.911, "764.9"),
        (99.999, "100.0"),
        (90.701, "90.70"),
        (3.4912, "3.491"),
        (0.99999, "1.000"),
        (0.6351, "0.635"),
        (0.0262, "0.026"),
        (-0.00461, "-0.0046"),
        (-0.0, "0.000"),
        (9.69e-7, "9.69e-07"),
        (2e15, "2.00e+15"),
        (np.inf, "inf"),
    ],
)
def test_numbers_have_four_significant_digits_and_fewer_below_one(value, text):
    assert number(value) == text


class PValues(Result):
    title = "Tests"
    plot = None

    def to_frame(self):
        return pd.DataFrame({"p_value": [9.69e-7, 0.000029, 0.0012, 0.28, np.nan]})


def test_p_values_have_three_decimals():
    printed = [line.split()[-1] for line in repr(PValues()).splitlines()[2:]]
    assert printed == ["<0.001", "<0.001", "0.001", "0.280", "NaN"]
    assert PValues()._repr_html_().count("<td>&lt;0.001</td>") == 2
    assert [p_in_words(p) for p in (0.0004, 0.28)] == ["p < 0.001", "p = 0.280"]
