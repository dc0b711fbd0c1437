"""Build the lessons and docs as a static website.

It shows the outputs that the lessons store, and runs nothing. It needs a checkout and the extra
"site". A broken link is an error.
"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from ..jupyter.course_folder import course_source


def configure(parser: ArgumentParser) -> None:
    """Declare the arguments."""
    about = "the folder to build in; default: %(default)s"
    parser.add_argument(
        "out", nargs="?", type=Path, default="build/site", metavar="DIR", help=about
    )


def run(arguments: Namespace) -> None:
    """Build the checkout that the user is standing in, or else the one that is installed."""
    from ..course.site import build_site

    for folder in (Path.cwd(), course_source()):
        if (folder / "README.md").is_file() and (folder / "docs/instructors").is_dir():
            print(f"Open {build_site(folder, arguments.out.expanduser())} in a browser.")
            return
    raise ValueError("The site is built from a checkout. Clone the repository, and run this in it.")
