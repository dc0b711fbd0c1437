import numpy as np
import pandas as pd
import pytest

from pdlearn.base.design import Design, read_design

X = pd.DataFrame({"x": [1.0, 2, 3, 4]})


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"sample_weight": [1, -1, 1, 1]}, "negative in 1 row[.]"),
        ({"sample_weight": [1, np.nan, None, 1]}, "sample_weight is missing in 2 rows"),
        ({"sample_weight": pd.array([1, None, 1, 1], "Int64")}, "missing in 1 row[.]"),
        ({"sample_weight": np.ma.array([1, 2, 3, 4], mask=[0, 1, 0, 0])}, "missing in 1 row[.]"),
        ({"sample_weight": [0, 0, 0, 0]}, "zero in every row"),
        ({"sample_weight": [1, np.inf, 1, 1]}, "infinite"),
        ({"sample_weight": list("abcd")}, "must hold numbers"),
        ({"sample_weight": [1, 2, 3]}, "X has 4 rows and sample_weight has 3"),
        ({"sample_weight": np.ones((4, 2))}, "one column"),
        ({"sample_weight": pd.Series([1, 2, 3, 4], [3, 2, 1, 0])}, "different indexes"),
        ({"groups": "school"}, "a value for each row"),
        ({"groups": list("aaaa")}, "single group"),
        ({"groups": ["a", np.nan, "b", "b"]}, "groups is missing in 1 row[.]"),
        ({"groups": list("aab")}, "X has 4 rows and groups has 3"),
        ({"groups": pd.Series(list("aabb"), [3, 2, 1, 0])}, "different indexes"),
        ({"groups": list("aabb"), "sample_weight": [1, 2, 0, 0]}, "Only one group has any"),
    ],
)
def test_a_bad_design_is_refused_with_its_cause(given, message):
    with pytest.raises(ValueError, match=message):
        read_design(X, 4, **given)


@pytest.mark.parametrize("scale", [1e-300, 1, 7, 4e307])
def test_weights_have_mean_one_on_any_scale(scale):
    design = read_design(X, 4, np.array([0, 1, 3, 4.0]) * scale)
    np.testing.assert_allclose(design.weights, [0, 0.5, 1.5, 2])


def test_equal_weights_and_groups_of_one_are_no_design():
    assert read_design(X, 4, [0.1] * 4, list("abcd")).is_plain


def test_groups_are_numbered_in_order_of_appearance():
    assert read_design(X, 4, groups=["z", 1, "z", "1"]).groups.tolist() == [0, 1, 0, 2]


def test_the_rows_of_drawn_groups():
    design = Design(groups=np.array([0, 1, 0, 2, 1, 1]))
    assert design.rows_of(np.array([1, 2, 1, 0])).tolist() == [1, 4, 5, 3, 1, 4, 5, 0, 2]


def test_part_of_a_design_is_a_design():
    part = read_design(X, 4, [1, 1, 1, 4], list("aabc")).take(np.array([3, 2, 2]))
    np.testing.assert_allclose(part.weights, [2, 0.5, 0.5])
    assert part.groups.tolist() == [0, 1, 1]
