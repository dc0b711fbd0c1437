import numpy as np
import pandas as pd
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure

from pdlearn.plots.ranges import plot_ranges
from pdlearn.plots.style import BLUE


def test_an_interval_narrower_than_its_dot_can_be_seen():
    estimate, half = pd.Series({"wide": 5.0, "narrow": 1.0}), np.array([5, 0.03])
    ends = pd.DataFrame({"lower": estimate - half, "upper": estimate + half})
    canvas = FigureCanvasAgg(Figure())
    ax = plot_ranges(estimate, {r"$\oops$": ends}, "Importance", canvas.figure.subplots())
    canvas.draw()  # fails if the name is read as mathematics
    x, y = ax.transData.transform((1, 1)).astype(int)
    assert np.allclose(np.asarray(canvas.buffer_rgba())[-1 - y, x, :3] / 255, to_rgb(BLUE))
