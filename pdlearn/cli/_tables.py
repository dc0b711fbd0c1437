"""`read_table` on the command line: its options as flags, and a table that is needed in part."""

import shlex
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable, Mapping
from dataclasses import fields
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pandas as pd


def add_reading_arguments(parser: ArgumentParser) -> None:
    """Declare a flag for each option of `read_table`."""
    group = parser.add_argument_group("reading the file", "A question says when one is needed.")
    add = group.add_argument
    add("--separator", metavar="CHARACTER", type=lambda text: text.replace(r"\t", "\t"))
    add("--decimal", choices=[".", ","], metavar="MARK", help="a point or a comma")
    add("--encoding", metavar="NAME", help="such as cp1250")
    add("--sheet", metavar="NAME", help="a sheet's name, or its number from 1")
    add("--header-row", type=int, metavar="N", help="the row of column names, or 0 for none")
    add("--latest-year", type=int, metavar="YEAR", help="the last that two digits can stand for")
    add("--replace", type=_pair, action="append", metavar="WORD=NUMBER", help="such as '<5=2.5'")
    several = partial(add, action="extend", nargs="+")
    several("--missing", metavar="VALUE", help="codes that stand for no value")
    several("--text-columns", metavar="COLUMN", help="columns to read as categories")
    several("--number-columns", metavar="COLUMN", help="numbers that look like codes")
    several("--skip-rows", type=int, metavar="N", help="rows that are not records")
    several("--keep-rows", type=int, metavar="N", help="records that look like totals or headings")
    add = partial(group.add_mutually_exclusive_group().add_argument, dest="day_first", default=None)
    add("--day-first", action="store_true", help="01/02/2024 is the first of February")
    add("--month-first", action="store_false", help="01/02/2024 is the second of January")


def reading_options(arguments: Namespace) -> dict[str, Any]:
    """The keywords of `read_table` that the flags gave."""
    from ..analysis.reading.options import Options

    options = {field.name: getattr(arguments, field.name) for field in fields(Options)}
    if arguments.replace:
        options["replace"] = dict(arguments.replace)
    return {name: value for name, value in options.items() if value is not None}


def as_flags(options: Mapping[str, Any]) -> str:
    """Spell keywords for a shell: ``--decimal ,``."""
    flags = []
    for name, value in options.items():
        flag = "--" + name.replace("_", "-")
        if name == "day_first":
            flags.append(flag if value else "--month-first")
            continue
        if isinstance(value, dict):
            value = [f"{old}={new}" for old, new in value.items()]
        for word in map(str, value if isinstance(value, list) else [value]):
            joint = "=" if word.startswith("-") else " "  # or it would be taken for a flag
            flags.append(flag + joint + shlex.quote(word.replace("\t", r"\t")))
    return " ".join(flags)


def read_needed(path: Path, needed: Callable[[object], bool], **options: Any) -> "pd.DataFrame":
    """As `read_table`, but a column that is unclear and not needed is left as text."""
    from ..analysis.reading import read_table
    from ..analysis.reading.options import Unclear

    while True:
        try:
            return read_table(path, **options)
        except Unclear as question:
            if needed(question.column) or question.column in options.get("text_columns", []):
                raise
            options = question.leave_as_text.added_to(options)


def _pair(text: str) -> tuple[str, float]:
    try:
        word, number = text.rsplit("=", 1)
        return word, float(number)
    except ValueError:
        raise ArgumentTypeError(f"{text!r} is not of the form WORD=NUMBER") from None
