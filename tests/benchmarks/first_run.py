"""The README's Python example in a new process, with no compiled kernels and then with them.

    python -m tests.benchmarks.first_run [--against CHECKOUT]

The checkout is of release 0.2.0.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from .measuring import duration, one_core, table

HERE = Path(__file__).parents[2]
EXAMPLE = (HERE / "README.md").read_text().split("```python")[1].split("```")[0]
TURNS = 3


def first_and_second(checkout):
    """The CPU seconds of two runs, on a numba cache that starts empty."""
    command = [sys.executable, "-c", f"{EXAMPLE}\nimport time; print(time.process_time())"]
    with tempfile.TemporaryDirectory() as cache:
        env = os.environ | {"PYTHONPATH": str(checkout), "NUMBA_CACHE_DIR": cache}
        return [float(subprocess.check_output(command, cwd=checkout, env=env)) for _ in range(2)]


def rows(against):
    checkouts = [HERE, against.resolve()] if against else [HERE]
    turns = [[first_and_second(checkout) for checkout in checkouts] for _ in range(TURNS)]
    ours, *released = (min(runs) for runs in zip(*turns, strict=True))
    for theirs in released:
        yield "Release 0.2.0", *map(duration, theirs), None
    yield "This release", *map(duration, ours), ours[0] <= released[0][0] / 2 if against else None


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--against", type=Path, metavar="CHECKOUT")
    with one_core():
        headings = ["The README's example", "First run", "Later runs"]
        return table(headings, rows(parser.parse_args().against))


if __name__ == "__main__":
    raise SystemExit(not main())
