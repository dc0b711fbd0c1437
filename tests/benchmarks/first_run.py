"""The README's Python example in a new process, with no compiled kernels and then with them.

    python -m tests.benchmarks.first_run [--against CHECKOUT]

The checkout is of release 0.2.0, whose shorter example is run by both releases.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

from .measuring import duration, one_core, table

HERE = Path(__file__).parents[2]
TURNS = 3


def example_of(checkout):
    return (checkout / "README.md").read_text().split("```python")[1].split("```")[0]


def first_and_second(checkout, example):
    """The CPU seconds of two runs, on a numba cache that starts empty."""
    command = [sys.executable, "-c", f"{example}\nimport time; print(time.process_time())"]
    with tempfile.TemporaryDirectory() as cache:
        env = os.environ | {"PYTHONPATH": str(checkout), "NUMBA_CACHE_DIR": cache}
        return [float(subprocess.check_output(command, cwd=checkout, env=env)) for _ in range(2)]


def best_of_turns(example, *checkouts):
    turns = [[first_and_second(checkout, example) for checkout in checkouts] for _ in range(TURNS)]
    return np.min(turns, axis=0)


def rows(against):
    (ours,) = best_of_turns(example_of(HERE), HERE)
    yield "This release's", "This release", *map(duration, ours), None
    if against:
        ours, theirs = best_of_turns(example_of(against), HERE, against.resolve())
        yield "0.2.0's", "0.2.0", *map(duration, theirs), None
        yield "0.2.0's", "This release", *map(duration, ours), ours[0] <= theirs[0] / 2


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--against", type=Path, metavar="CHECKOUT")
    with one_core():
        headings = ["Example", "Run by", "First run", "Later runs"]
        return table(headings, rows(parser.parse_args().against))


if __name__ == "__main__":
    raise SystemExit(not main())
