"""What every result of the core offers: a table, text, HTML and a picture."""

import subprocess
import sys
from io import BytesIO

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure

import pdlearn as pdl

NAMES = ["<b>x</b>", r"$a_b$\broken{", "=1+1"]
X = pd.DataFrame(np.random.default_rng(0).random((40, 3)), columns=NAMES)
X["=1+1"] = np.where(X["=1+1"] > 0.5, r"$\oops{$", "<i>")
Y = X.iloc[:, 0].rename(r"<u>$\y{$")


@pytest.mark.parametrize(
    "make",
    [
        *(lambda forest, name=name: pdl.partial_dependence(forest, X, name) for name in NAMES),
        lambda forest: pdl.effect_size(forest, X),
        lambda forest: pdl.bootstrap_effects(forest, X, Y, n_resamples=50, random_state=0),
        lambda forest: pdl.oob_importance(forest, X, Y),
    ],
)
def test_users_names_stay_text(make):
    result = make(pdl.ForestRegressor(20, random_state=0).fit(X, Y))
    html = result._repr_html_()
    assert "&lt;u&gt;" in html
    assert not any(tag in html for tag in ("<b>", "<i>", "<u>", "$a_b$"))
    assert Y.name in repr(result)
    ax = Figure().subplots()
    assert result.plot(ax) is ax
    assert ax.get_xlabel()
    ax.figure.savefig(BytesIO())  # broken mathematics would raise here


def test_the_core_loads_no_teaching_or_cluster_libraries():
    script = (
        "import sys, pdlearn as pdl; pdl.bootstrap_effects, pdl.oob_importance, pdl.local_cluster\n"
        "print([m for m in ('matplotlib', 'ipywidgets', 'ipyparallel') if m in sys.modules])"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "[]"
