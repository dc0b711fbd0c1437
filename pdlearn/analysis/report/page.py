"""The report as one HTML page, with its pictures inside it and no scripts."""

import platform
from base64 import b64encode
from collections.abc import Callable
from functools import partial
from importlib.metadata import version
from io import BytesIO
from warnings import catch_warnings, filterwarnings

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup
from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ..._version import __version__
from ...base.wording import as_text
from ...plots.style import tidy
from . import figures
from .contents import HOW_TO_READ, Contents
from .numbers import figure
from .saving import PAGE_START, file_name
from .sentences import CLEAR, UNCLEAR, UNTRUSTED, Statement

_LIBRARIES = ("numpy", "pandas", "numba", "scipy", "scikit-learn")
_TEMPLATES = Environment(
    loader=PackageLoader("pdlearn.analysis.report"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.filters["figure"] = lambda value: figure(value).replace("-", "−").replace("nan", "–")
_TEMPLATES.filters["percent"] = lambda share: f"{100 * share:.4g}%"
_TEMPLATES.filters["strength"] = lambda share: f"{share:.1%}".replace("nan%", "–")
# The page is no spreadsheet, so a level such as + needs no mark to keep it text.
_TEMPLATES.filters["unmarked"] = lambda cell: cell[1:] if as_text(cell[1:]) == cell else cell
_TEMPLATES.globals.update(
    how_to_read=HOW_TO_READ, CLEAR=CLEAR, UNCLEAR=UNCLEAR, UNTRUSTED=UNTRUSTED
)


def render(report: Contents) -> str:
    """The whole page. It holds no date, so the same seed gives the same file."""
    target = report.prepared.target

    def tall(n_rows: int) -> float:
        return 1.1 + 0.27 * min(n_rows, figures.MOST_ROWS)

    def bars(findings: list[Statement], width: float) -> str:
        draw = partial(figures.plot_findings, findings, target)
        return _picture(draw, width, 0.3 + tall(len(findings)))

    def curve(name: str) -> str:
        found = report.measured[name]
        is_level = found.band is None or found.band.has_levels
        height = 0.9 + 0.24 * (len(found.rows) + 1) if is_level else 2.6
        return _picture(partial(figures.plot_feature, report, name), 4.6, max(height, 1.6))

    subgroups = {
        term: [finding for finding in report.subgroup_findings if finding.term == term]
        for term in report.subgroup_tests
    }
    importance = report.importance.sort_values("importance", ascending=False, kind="stable")
    versions = {"pdlearn": __version__, "Python": platform.python_version()}
    return _TEMPLATES.get_template("page.html").render(
        start=Markup(PAGE_START),
        report=report,
        file=file_name(report.prepared.source),
        overviews=[bars(part, 8) for part in figures.by_scale(report.findings)],
        subgroups={term: (part, bars(part, 5.5)) for term, part in subgroups.items()},
        fit=_picture(partial(figures.plot_fit, report), 4.3, 3.2),
        ranking=_picture(partial(figures.plot_importance, report), 8, tall(len(importance))),
        curves={name: curve(name) for name in report.measured},
        importance=importance,
        versions=versions | {name: version(name) for name in _LIBRARIES},
    )


def render_summary(report: Contents) -> str:
    """The report's words alone, for a notebook."""
    html = _TEMPLATES.get_template("summary.html").render(report=report)
    return html.replace("$", "<span>$</span>")  # or JupyterLab would read it as mathematics


def _picture(draw: Callable[[Axes], object], width: float, height: float) -> str:
    """An SVG address. Its text stays text, so the reader's browser finds a font for any script."""
    file = BytesIO()
    with rc_context({"svg.fonttype": "none", "svg.hashsalt": "pdlearn"}), catch_warnings():
        filterwarnings("ignore", "Glyph")
        picture = Figure((width, height))
        ax = tidy(picture.add_subplot())
        draw(ax)
        # Margins from a count of characters take a fraction of the time that measuring does.
        ticks = ax.yaxis.get_major_formatter().format_ticks(list(ax.get_yticks()))
        left = 0.25 + 0.085 * max(map(len, ticks)) + 0.2 * len(ax.get_ylabel().splitlines())
        picture.subplots_adjust(left / width, 0.55 / height, 1 - 0.25 / width, 1 - 0.2 / height)
        picture.savefig(file, format="svg", metadata={"Date": None, "Creator": None})
    return "data:image/svg+xml;base64," + b64encode(file.getvalue()).decode()
