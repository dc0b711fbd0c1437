"""Clocks, peak memory and Markdown tables for the benchmarks. Linux only."""

import ctypes
import os
import time
from contextlib import contextmanager
from pathlib import Path


def cpu_seconds(work, budget=0.6, most=25):
    """The least CPU time of as many runs as fit in the budget; a long job runs once."""
    times = []
    while sum(times) < budget and len(times) < most:
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)


def in_turns(jobs, turns=3):
    """The least CPU time of each named job. Taking turns spreads any drift over them all."""
    rounds = [[cpu_seconds(job, 0.1) for job in jobs.values()] for _ in range(turns)]
    return dict(zip(jobs, map(min, *rounds), strict=True))


def wall_seconds(work):
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def _status_mb(field):
    return int(Path("/proc/self/status").read_text().split(f"{field}:")[1].split()[0]) * 1024 / 1e6


def peak_mb(work):
    """What the work returns, and how far it raised the process's resident memory."""
    ctypes.CDLL(None).malloc_trim(0)  # or the work could hide in memory that others have freed
    Path("/proc/self/clear_refs").write_text("5")  # resets the high-water mark
    before, result = _status_mb("VmRSS"), work()
    return result, _status_mb("VmHWM") - before


@contextmanager
def one_core():
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {max(cores)})
    try:
        yield
    finally:
        os.sched_setaffinity(0, cores)


def duration(seconds):
    return f"{seconds:.3g} s" if seconds >= 0.9995 else f"{1000 * seconds:.3g} ms"


def times(ratio):
    return f"{ratio:,.0f} ×" if ratio >= 20 else f"{ratio:.1f} ×"


def table(headings, rows, verdict="On target"):
    """Print rows as they come. With a ``verdict``, each ends with whether it met its target.

    Return whether all did.
    """
    headings = [*headings, verdict] if verdict else headings
    print(f"\n| {' | '.join(headings)} |\n{'|---' * len(headings)}|")
    marks = []
    for *cells, last in rows:
        marks.append({True: "yes", False: "NO", None: "–"}[last] if verdict else last)
        print(f"| {' | '.join([*cells, marks[-1]])} |", flush=True)
    return not verdict or "NO" not in marks
