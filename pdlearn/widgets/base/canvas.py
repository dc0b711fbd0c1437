"""A figure of fixed size that is quick to draw again.

Most of matplotlib's time goes on making axes and ticks and on measuring text for the layout. So the
axes are kept from one picture to the next, and margins come from a count of lines and characters.
"""

import threading
from collections.abc import Callable
from io import BytesIO

import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.transforms import Bbox
from PIL import Image

from ...plots.style import PALETTE, tidy

SCREEN_DPI = 96
DPI = 144  # half as many pixels again as the page shows, for sharp text on dense screens

# Room for text, in inches.
_EDGE, _LINE, _CHARACTER, _TICK = 0.08, 0.2, 0.085, 0.1
_DRAWING = threading.Lock()  # matplotlib's text machinery is shared by all figures


class Canvas:
    """Panels on a white ground. ``panels`` is a number side by side, or a mosaic: ``"AB;AC"``."""

    def __init__(self, panels: int | str, size: tuple[float, float]) -> None:
        self._mosaic = "ABCDEFGH"[:panels] if isinstance(panels, int) else panels
        self.figure = Figure(figsize=size, dpi=DPI, facecolor="white")
        self._agg = FigureCanvasAgg(self.figure)
        self._build()

    def paint(self, draw: Callable[..., None]) -> bytes:
        """Call ``draw`` on empty panels, and return the picture as a PNG."""
        with _DRAWING:
            if self._reusable():
                for ax in self.axes:
                    _wipe(ax)
            else:
                self._build()
            draw(*self.axes)
            for ax, cell in zip(self.axes, self._cells, strict=True):
                self._place(ax, cell)
            self._agg.draw()
            size = self._agg.get_width_height()
            image = Image.frombytes("RGB", size, bytes(self._agg.buffer_rgba()), "raw", "RGBX")
        png = BytesIO()
        image.save(png, "png", compress_level=1)
        return png.getvalue()

    def _build(self) -> None:
        self.figure.clear()
        grid = {"left": 0, "right": 1, "bottom": 0, "top": 1, "wspace": 0, "hspace": 0}
        named = self.figure.subplot_mosaic(self._mosaic, gridspec_kw=grid)
        self.axes = [tidy(named[letter]) for letter in sorted(named)]
        self._cells = [ax.get_position().transformed(self.figure.transFigure) for ax in self.axes]
        for ax in self.axes:
            ax.set_title("", y=1)  # a stated height spares the search for one at every drawing
            _wipe(ax)

    def _reusable(self) -> bool:
        """Whether wiping the panels would remove everything that the last picture left."""
        figure = self.figure
        if len(figure.axes) != len(self.axes) or figure.legends or figure.texts:
            return False
        return not any(ax.xaxis.have_units() or ax.yaxis.have_units() for ax in self.axes)

    def _place(self, ax: Axes, cell: Bbox) -> None:
        """Fill the panel's cell, less the room that its title, labels and ticks need."""
        titles = [ax.get_title(side) for side in ("left", "center", "right")]
        top = 1.5 * _EDGE + 1.15 * _LINE * max(map(_lines, titles))
        left = bottom = right = _EDGE
        if ax.axison:
            left += _LINE * _lines(ax.get_ylabel())
            bottom += _LINE * _lines(ax.get_xlabel())
            if across := _tick_labels(ax, "x"):
                bottom += _TICK + 0.8 * _LINE * max(map(_lines, across))
                right += 0.15
            if upward := _tick_labels(ax, "y"):
                # Always room for five characters, so that the frame stays still as numbers change.
                lines = [line for label in upward for line in label.split("\n")]
                longest = max(5 if line.startswith("$") else len(line) for line in lines)
                left += _TICK + _CHARACTER * max(5, longest)
        left = min(left, 0.6 * cell.width / DPI)
        frame = Bbox(cell.get_points() + DPI * np.array([[left, bottom], [-right, -top]]))
        ax.set_position(frame.transformed(self.figure.transFigure.inverted()))

        inches = self.figure.dpi_scale_trans
        middle_x, middle_y = frame.get_points().mean(axis=0) / DPI
        below = cell.y0 / DPI + _EDGE + _LINE * _lines(ax.get_xlabel()) - 0.03
        beside = cell.x0 / DPI + _EDGE + _LINE * _lines(ax.get_ylabel()) - 0.03
        ax.xaxis.set_label_coords(middle_x, below, transform=inches)
        ax.yaxis.set_label_coords(beside, middle_y, transform=inches)


def _lines(text: str) -> int:
    return len(text.splitlines())


def _tick_labels(ax: Axes, which: str) -> list[str]:
    axis = ax.xaxis if which == "x" else ax.yaxis
    return [text for text in axis.major.formatter.format_ticks(axis.get_majorticklocs()) if text]  # type: ignore[union-attr, arg-type]


def _wipe(ax: Axes) -> None:
    """Empty a panel, as ``ax.clear()`` would, but keep its tick objects."""
    drawn = (ax.lines, ax.collections, ax.patches, ax.texts, ax.images, ax.tables, ax.artists)
    for artist in [artist for group in (*drawn, ax.child_axes) for artist in group]:
        artist.remove()
    ax.containers.clear()
    ax.legend_ = None
    ax.set_axis_on()
    ax.grid(False)
    ax.set_aspect("auto")
    ax.set_prop_cycle(color=PALETTE)
    for side in ("left", "center", "right"):
        ax.set_title("", loc=side)
    ax.set(xlabel="", ylabel="", xscale="linear", yscale="linear")  # scales reset the ticks too
    ax.relim()
    ax.set_xlim(0, 1, auto=True)
    ax.set_ylim(0, 1, auto=True)
    ax.margins(0.05)
