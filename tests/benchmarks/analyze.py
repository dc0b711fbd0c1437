"""How long `analyze` and its HTML page take, after start-up.

    python -m tests.benchmarks.analyze [--large]

Prints a Markdown table, and exits with status 1 if a time is over its budget, which is for two idle
cores. "Fits" is the time as a multiple of one forest's fit on the same rows, in the same run.
"""

import argparse
import time

import numpy as np
import pandas as pd

import pdlearn as pdl

from .measuring import table


def abalone():
    X, y = pdl.datasets.load_abalone()
    return X.assign(y=y)


def made_up(n_rows, n_features):
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.normal(size=(n_rows, n_features - 1))).add_prefix("x")
    X["group"] = rng.choice(list("abc"), n_rows)
    return X.assign(y=X["x0"] + X["x1"] ** 2 + rng.normal(size=n_rows))


def timed(work, *arguments, **options):
    wall, cpu = time.perf_counter(), time.process_time()
    result = work(*arguments, **options)
    return result, time.perf_counter() - wall, time.process_time() - cpu


def row(name, data, budget):
    report, wall, cpu = timed(pdl.analyze, data, "y", random_state=0, progress=False)
    _, page, page_cpu = timed(report.to_html)
    _, fit, _ = timed(pdl.ForestRegressor(random_state=0).fit, report.X, report.y)
    shape = f"{len(data):,} × {report.X.shape[1]:,}"
    seconds = [f"{each:.1f}" for each in (wall, page, cpu + page_cpu)]
    met = None if budget is None else wall + page <= budget
    return name, shape, *seconds, f"{(wall + page) / fit:.0f}", str(budget or "–"), met


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--large", action="store_true", help="also a wide table")
    cases = [("Abalone", abalone(), 20), ("Made up", made_up(300, 10), 2)]
    if parser.parse_args().large:
        cases.append(("Wide", made_up(300, 1000), None))
    for _, data, _ in cases[:2]:  # load the kernels and the libraries
        pdl.analyze(data[:100], "y", random_state=0, progress=False).to_html()
    headings = ["Table", "Rows × features", "Analysis (s)", "Page (s)", "CPU (s)", "Fits"]
    return table([*headings, "Budget (s)"], (row(*case) for case in cases))


if __name__ == "__main__":
    raise SystemExit(not main())
