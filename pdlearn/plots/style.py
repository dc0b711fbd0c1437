"""One look for every picture: a colour-blind-safe palette on an opaque white ground."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:  # commands that only want a colour need not wait for matplotlib
    from matplotlib.axes import Axes

# The palette of Okabe and Ito (2008), without its yellow, which a projector washes out.
BLUE = "#0072B2"
ORANGE = "#E69F00"
GREEN = "#009E73"
RED = "#D55E00"
PURPLE = "#CC79A7"
SKY = "#56B4E9"
GREY = "#8A8A8A"
SILVER = "#C8C8C8"  # for histograms, and whatever else stays in the background
INK = "#222222"
PALETTE = (BLUE, RED, GREEN, ORANGE, PURPLE, SKY)
# An estimate's dot is hollow and lies under its bar, so that a bar narrower than the dot shows.
DOT: dict[str, Any] = {"mfc": "white", "mec": INK, "markersize": 7.5, "zorder": 1.9}


def plain(text: object) -> str:
    """A user's name or label, escaped so that matplotlib does not read it as mathematics."""
    return str(text).replace("$", r"\$")


def tidy(ax: "Axes") -> "Axes":
    """Give axes the course's look."""
    ax.spines[["top", "right"]].set_visible(False)
    ax.set_axisbelow(True)
    return ax


def legend_above(ax: "Axes", **style: Any) -> None:
    """Put the legend in one row above the axes, where it hides nothing."""
    columns = len(ax.get_legend_handles_labels()[1])
    ax.legend(loc="lower left", bbox_to_anchor=(0, 1), ncols=columns, frameon=False, **style)


def axes(ax: "Axes | None", *, height: float = 3.6) -> "Axes":
    """The caller's axes, or new ones in a pyplot figure ``height`` inches high."""
    if ax is None:
        from matplotlib import pyplot

        _, ax = pyplot.subplots(figsize=(6.8, height), layout="constrained", facecolor="white")
    return tidy(ax)
