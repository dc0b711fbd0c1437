"""Run lessons in place and store their outputs (for authors).

Outputs are made small and static, and cells that lack slide metadata get a default.
"""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path


def configure(parser: ArgumentParser) -> None:
    """Declare the arguments."""
    parser.add_argument("notebooks", nargs="+", type=Path, metavar="NOTEBOOK")


def run(arguments: Namespace) -> int:
    """Refresh each notebook, and stop at the first that fails."""
    from nbclient.exceptions import CellExecutionError, DeadKernelError
    from nbformat import ValidationError

    from ..course.refresh import refresh

    for path in arguments.notebooks:
        try:
            refresh(path)
        except (CellExecutionError, DeadKernelError, ValidationError) as error:
            print(f"{error}\n{path} did not run to its end, and is unchanged.", file=sys.stderr)
            return 1
        print(f"{path}: {path.stat().st_size // 1000} kB")
    return 0
