"""The ``pdlearn`` command.

A subcommand is a module here, named in ``COMMANDS``. The first line of its docstring is its help,
``configure(parser)`` declares its arguments, and ``run(arguments)`` does the work. It imports
whatever is slow to load inside ``run``, so that ``--help`` is quick.
"""

import argparse
import atexit
import gc
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from .._version import __version__

COMMANDS = ["analyze", "capstone", "lab", "quiz", "refresh", "reproduce", "site"]


def main(argv: Sequence[str] | None = None) -> int:
    """Run a subcommand, and return the exit status."""
    _set_up_process()
    parser = argparse.ArgumentParser(
        prog="pdlearn", description="Effects with confidence intervals from random forests."
    )
    parser.add_argument("--version", action="version", version=f"pdlearn {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name in COMMANDS:
        module = import_module(f"{__name__}.{name}")
        about = module.__doc__ or ""
        command = commands.add_parser(
            name, help=about.partition("\n")[0], description=about, allow_abbrev=False
        )
        command.set_defaults(run=module.run)
        module.configure(command)

    arguments, others = parser.parse_known_args(argv)
    if "passed_on" in arguments:  # a subcommand sets this default to receive unknown options
        arguments.passed_on = others
    elif others:
        parser.error(f"unrecognized arguments: {' '.join(others)}")
    try:
        return arguments.run(arguments) or 0
    except (MemoryError, OSError, ValueError) as error:
        print(f"pdlearn: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130


def _set_up_process() -> None:
    """Settings that the command may choose, as the process is its own, and a library may not."""
    atexit.register(gc.freeze)  # or Python would search the libraries for garbage as it exits
    # Arrow's own allocator reserves 1 GB of addresses, which counts under ``ulimit -v``.
    os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A character that the output's encoding lacks is printed as an escape, as on stderr.
        sys.stdout.reconfigure(errors="backslashreplace")
