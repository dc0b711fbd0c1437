"""The files of a capstone: each student's table and assignment, and the instructor's keys."""

import re
import secrets
from collections.abc import Sequence
from pathlib import Path

import pandas as pd
from jinja2 import Environment, PackageLoader, StrictUndefined

from ...analysis.report.saving import as_csv
from ..handouts import write_new
from .design import NOISE, NUTRIENTS, PRACTICES, Capstone, make_capstone
from .roster import folder_name, student_seed

_TEMPLATES = Environment(
    loader=PackageLoader(__package__, "."),
    undefined=StrictUndefined,
    trim_blocks=True,
    keep_trailing_newline=True,
)


def write_class(students: Sequence[str], out: Path) -> None:
    """Write ``out/students`` and ``out/instructor``. A later run adds to what is there."""
    private = out / "instructor"
    secret_file = private / "secret.txt"
    if secret_file.exists():
        secret = secret_file.read_text("utf-8-sig").strip()
        if not re.fullmatch("[0-9a-f]{32}", secret):
            raise ValueError(f"{secret_file} is damaged. Restore it, or choose a new folder.")
        files = {}
    elif (out / "students").exists():
        raise FileNotFoundError(f"{secret_file} is missing. Restore it, or choose a new folder.")
    else:
        secret = secrets.token_hex(16)
        files = {secret_file: f"{secret}\n".encode()}

    answers = []
    for student in students:
        seed = student_seed(secret, student)
        name = folder_name(student)
        capstone = make_capstone(seed)
        files |= _handout(capstone, out / "students" / name)
        files[private / "keys" / f"{name}.md"] = _key(capstone, seed)
        effects = {f"effect of {c}": capstone.effects[c] for c in NUTRIENTS + PRACTICES}
        answers.append({"student": student, "folder": name} | capstone.columns | effects)

    # An instructor may have typed marks into the last table, so a changed roster gets a new one.
    table = as_csv(pd.DataFrame(answers).set_index("student")).encode()
    path = private / "answers.csv"
    number = 1
    while path.exists() and path.read_bytes() != table:
        number += 1
        path = private / f"answers-{number}.csv"
    private.mkdir(mode=0o700, parents=True, exist_ok=True)  # a hub's students share the disk
    write_new(files | {path: table, private / ".gitignore": b"*\n"})


def write_one(seed: int, out: Path) -> None:
    """Write one seed's table, assignment and key side by side."""
    capstone = make_capstone(seed)
    write_new(_handout(capstone, out) | {out / "key.md": _key(capstone, seed)})


def _handout(capstone: Capstone, folder: Path) -> dict[Path, bytes]:
    shared = {"rows": len(capstone.table), "nutrients": NUTRIENTS, "practices": PRACTICES}
    return {
        folder / "plots.csv": capstone.table.to_csv(index=False, lineterminator="\n").encode(),
        folder / "assignment.md": _TEMPLATES.get_template("assignment.md").render(shared).encode(),
    }


def _key(capstone: Capstone, seed: int) -> bytes:
    table = capstone.table
    numbers = table.assign(**{name: table[name] == "yes" for name in PRACTICES}).astype(float)
    covariance = numbers.cov()
    text = _TEMPLATES.get_template("key.md").render(
        seed=seed,
        role=capstone.columns,
        effect=capstone.effects,
        best=capstone.best,
        noise=NOISE,
        alone={c: covariance.loc[c, "harvest"] / covariance.loc[c, c] for c in capstone.effects},
        correlation=numbers.corr(),
    )
    return text.encode()
