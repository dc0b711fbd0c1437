"""Open the course in JupyterLab.

A checkout is opened as it is. Otherwise the lessons and their docs are first copied to DIR, by
default ./pdlearn-course. A file that is already there is never overwritten. Any other option,
such as --port=8890 or --no-browser, is passed on to JupyterLab.
"""

import os
import sysconfig
from argparse import ArgumentParser, Namespace
from collections.abc import Container
from pathlib import Path

from ..jupyter.course_folder import FIRST_LESSON, copy_course, course_source, default_folder


def configure(parser: ArgumentParser) -> None:
    """Declare the arguments. DIR is picked out later, as it can look like an option's value."""
    parser.usage = "%(prog)s [DIR] [JUPYTERLAB OPTIONS]"
    parser.set_defaults(passed_on=[])


def run(arguments: Namespace) -> None:
    """Put the lessons in place, and serve them until the user stops JupyterLab."""
    from jupyterlab.labapp import LabApp

    named, options = split_arguments(arguments.passed_on, LabApp.flags)
    source = course_source()
    folder = (named or default_folder(source)).expanduser().resolve()
    if folder != source:
        kept = copy_course(source, folder)
        if kept:
            print(f"Kept your own {', '.join(kept)}. Rename a file to get the original back.")
    print(f"The course is in {folder}. Press Ctrl+C here to stop JupyterLab.", flush=True)
    start = [f"--ServerApp.root_dir={folder}", f"--LabApp.default_url=/lab/tree/{FIRST_LESSON}"]
    # A virtual environment need not be active, so put its commands in reach of terminals and cells.
    os.environ["PATH"] = os.pathsep.join([sysconfig.get_path("scripts"), *os.get_exec_path()])
    if os.name == "posix":  # Jupyter may otherwise start a login shell, which resets the PATH
        terminal = {"shell_command": [os.environ.get("SHELL") or "sh"]}
        LabApp.serverapp_config = LabApp.serverapp_config | {"terminado_settings": terminal}
    LabApp.launch_instance([*start, *options])


def split_arguments(words: list[str], flags: Container[str]) -> tuple[Path | None, list[str]]:
    """Separate DIR from JupyterLab's options. ``flags`` are the options that take no value."""
    folders: list[str] = []
    options: list[str] = []
    value_due = False
    for word in words:
        is_option = word.startswith("-")
        (options if is_option or value_due else folders).append(word)
        value_due = is_option and "=" not in word and word.lstrip("-") not in flags
    if len(folders) > 1:
        raise ValueError(f"Give one folder, in quotes if its name has spaces; got {folders}.")
    return (Path(folders[0]) if folders else None), options
