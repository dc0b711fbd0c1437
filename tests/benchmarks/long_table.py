"""`analyze` on every row of a long table, each time in a new process to isolate its memory.

    python -m tests.benchmarks.long_table [--against CHECKOUT] [--million]

The checkout is of release 0.2.0.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

import numpy as np

from .measuring import duration, table
from .shapes import confounded

HERE = Path(__file__).parents[2]
N_ROWS = 100_000
N_FEATURES = 12
N_GROUPS = 500
TURNS = 3
# It uses only what 0.2.0 has too. The small analysis loads the kernels, which is not timed.
PROGRAM = """
import json, sys, time
import pandas as pd, pdlearn as pdl
table = pd.read_pickle(sys.argv[1])
options = json.loads(sys.argv[2]) | {"max_rows": len(table), "random_state": 0, "progress": False}
pdl.analyze(table[:2000], "y", **options)
cpu, wall = time.process_time(), time.perf_counter()
pdl.analyze(table, "y", **options)
peak = open("/proc/self/status").read().split("VmHWM:")[1].split()[0]
print(time.process_time() - cpu, time.perf_counter() - wall, int(peak) * 1024 / 1e6)
"""


class Cost(NamedTuple):
    cpu: float
    wall: float
    megabytes: float


def cost(n_rows=N_ROWS, checkout=HERE, n_jobs=1, **design):
    X, y = confounded(n_rows, N_FEATURES)
    rng = np.random.default_rng(1)
    extra = {"school": rng.integers(N_GROUPS, size=n_rows), "weight": rng.uniform(1, 5, n_rows)}
    with tempfile.NamedTemporaryFile() as file:
        X.assign(y=y, **{name: extra[name] for name in design.values()}).to_pickle(file.name)
        options = json.dumps(design | {"n_jobs": n_jobs})
        printed = subprocess.check_output(
            [sys.executable, "-c", PROGRAM, file.name, options],
            cwd=checkout,
            env=os.environ | {"PYTHONPATH": str(checkout), "OPENBLAS_NUM_THREADS": "1"},
        )
    return Cost(*map(float, printed.split()))


def rows(against, million):
    def row(name, found, ratio, target, met):
        return name, duration(found.cpu), f"{found.megabytes:,.0f}", f"{ratio:.2f} ×", target, met

    jobs = [{}, {"n_jobs": 2}, {"groups": "school"}, {"weights": "weight"}]
    turns = [[cost(**job) for job in jobs] for _ in range(TURNS)]
    plain, two, grouped, weighted = (min(runs) for runs in zip(*turns, strict=True))
    yield row("100,000 rows", plain, 1, "Under 1,000 MB", plain.megabytes < 1000)
    gain = plain.wall / two.wall
    yield row("Two cores: speed-up by the wall clock", two, gain, "At least 1.8 ×", gain >= 1.8)
    for name, found in [("Groups", grouped), ("Weights", weighted)]:
        ratio = found.cpu / plain.cpu
        yield row(name, found, ratio, "At most 1.3 ×", ratio <= 1.3)
    if against:
        found = cost(checkout=against.resolve())
        ratio = found.cpu / plain.cpu
        yield row("Release 0.2.0", found, ratio, "At least 3 ×", ratio >= 3)
    if million:
        found = cost(10 * N_ROWS)
        ratio = found.cpu / plain.cpu
        met = ratio <= 12 and found.megabytes < 4000
        yield row("1,000,000 rows", found, ratio, "At most 12 ×, under 4,000 MB", met)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--against", type=Path, metavar="CHECKOUT")
    parser.add_argument("--million", action="store_true", help="also 1,000,000 rows")
    headings = ["`analyze`", "CPU time", "Peak (MB)", "Against the first row", "Target"]
    return table(headings, rows(**vars(parser.parse_args())))


if __name__ == "__main__":
    raise SystemExit(not main())
