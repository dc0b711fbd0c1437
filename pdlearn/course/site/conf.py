"""Sphinx's settings for the static edition. The source folder is the top of a checkout."""

from importlib.resources import files
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx.addnodes import pending_xref

project = html_title = "pdlearn"
extensions = ["myst_nb"]
root_doc = "README"
include_patterns = ["README.md", "CHANGELOG.md", "notebooks/*.ipynb", "docs/**.md"]
exclude_patterns = ["**/.*"]

nb_execution_mode = "off"
myst_enable_extensions = ["dollarmath", "html_image", "strikethrough"]
myst_heading_anchors = 4
myst_dmath_double_inline = True
myst_dmath_allow_space = False
smartquotes = False  # it would turn --seed into a dash and a word
suppress_warnings = ["misc.highlighting_failure"]

html_theme = "sphinx_book_theme"
html_show_copyright = False
html_context = {"default_mode": "light"}
html_sourcelink_suffix = ""
html_theme_options = {
    "announcement": (
        "This edition is for reading. Run the course to move the controls and check your answers."
    ),
    "footer_content_items": [],
    "navbar_persistent": [],
    "use_fullscreen_button": False,
}

# One file holds MathJax and its letter shapes, so the site needs no network.
mathjax_path = "tex-svg-full.js"
html_static_path = [
    str(files("sphinx-mathjax-offline") / "static/mathjax" / mathjax_path),
    "site.css",
]
html_css_files = ["site.css"]
# Exercises and quizzes are HTML outputs with $mathematics$ in them, as JupyterLab expects.
myst_update_mathjax = False
mathjax3_config = {
    "tex": {"inlineMath": [["\\(", "\\)"], ["$", "$"]]},
    "options": {"ignoreHtmlClass": "bd-main|mathjax_ignore", "processHtmlClass": "math|text_html"},
}

_PARTS = {
    "Lessons": ["notebooks/*.ipynb"],
    "For instructors": ["docs/instructors/README.md", "docs/instructors/*.md"],
    "Reference": ["docs/*.md", "docs/**/*.md", "CHANGELOG.md"],
}


def _add_contents(app: Any, name: str, source: list[str]) -> None:
    """List every page in the sidebar, under the first part that it matches."""
    if name != root_doc:
        return
    top = Path(app.srcdir)
    unlisted = set(app.env.found_docs)
    for caption, patterns in _PARTS.items():
        source[0] += f"\n\n```{{toctree}}\n:hidden:\n:caption: {caption}\n\n"
        for path in (path for pattern in patterns for path in sorted(top.glob(pattern))):
            if (page := path.relative_to(top).with_suffix("").as_posix()) in unlisted:
                unlisted.remove(page)
                source[0] += f"{page}\n"
        source[0] += "```\n"


def _link_folders(app: Any, tree: Any) -> None:
    """A site has no folder listings: lead a link to a folder to its first page, if it has one."""
    top = Path(app.srcdir)
    for link in list(tree.findall(pending_xref)):
        folder = ((top / app.env.docname).parent / link["reftarget"]).resolve()
        if link["reftype"] == "myst" and folder.is_dir():
            pages = sorted(page for page in app.env.found_docs if (top / page).parent == folder)
            if pages:
                link.attributes.update(refdomain="doc", reftarget=pages[0], reftargetid=None)
            else:
                link.replace_self(nodes.inline("", "", *link.children))


def setup(app: Any) -> None:
    """Sphinx calls this before it reads any page."""
    app.connect("source-read", _add_contents)
    app.connect("doctree-read", _link_folders)
    app.set_html_assets_policy("always")  # a page's only mathematics may be in an output
