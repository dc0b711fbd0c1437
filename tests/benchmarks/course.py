"""The course on one core with generic machine code, as on Binder. Linux only.

    python -m tests.benchmarks.course [TOPIC ...]

Prints two Markdown tables, and exits with status 1 if a figure is over its budget. Run it in a
plain install, as Binder has: pyarrow, from the extras, would add to the memory.

Lessons run twice from a fresh kernel, in order, on a numba cache that starts empty. The second
run gives the time and the kernel's peak memory, long runs included and engines not. What the first
run takes beyond that is compiling, which is counted for the first lesson that needs each kernel.

A slider's latency runs from the new value to the finished PNG, or to the first partial result of
a long run. Each slider visits up to nine places, ends included. The browser's share is left out.
"""

import argparse
import os
import statistics
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import nbformat

from pdlearn.course.refresh import execute

from .measuring import table

NOTEBOOKS = Path(__file__).parents[2] / "notebooks"
MEDIAN_MS = 150
WORST_MS = 500
KERNEL_MB = 380  # Binder guarantees 450 MB
COMPILE_SECONDS = 30
PEAK_KB = "print(open('/proc/self/status').read().split('VmHWM:')[1].split()[0])"


def run_lesson(path):
    """Seconds, peak megabytes, and whether the lesson said that it was compiling."""
    from pdlearn.base.compiling import NOTICE

    notebook = nbformat.read(path, as_version=4)
    notebook.cells.append(nbformat.v4.new_code_cell(PEAK_KB))
    start = time.perf_counter()
    execute(notebook, path.parent)
    seconds = time.perf_counter() - start
    return seconds, int(notebook.cells[-1].outputs[0].text) * 1024 / 1e6, NOTICE in str(notebook)


def lesson_rows(paths):
    for path in paths:
        cold, _, announced = run_lesson(path)
        warm, megabytes, compiled_again = run_lesson(path)
        extra = cold - warm
        within = (
            warm < (120 if path.name.startswith("06") else 60)
            and megabytes < KERNEL_MB
            and extra < COMPILE_SECONDS
            and not compiled_again
        )
        figures = f"{warm:.1f}", f"{megabytes:.0f}", f"{extra:.1f}" if announced else "none"
        yield path.stem, *figures, within


def places(slider, count=9):
    if hasattr(slider, "options"):
        values = slider.options
    else:
        steps = round((slider.max - slider.min) / slider.step)
        values = [min(slider.min + i * slider.step, slider.max) for i in range(steps + 1)]
    chosen = sorted({round(i * (len(values) - 1) / (count - 1)) for i in range(count)})
    return [values[i] for i in chosen if values[i] != slider.value]


def _time_explorers(topic):
    from tests.course import catalogue
    from tests.widgets.driving import paused, sliders, upload_a_table

    rows = []
    for cls in catalogue.explorers(topic):
        explorer = paused(cls)
        timings = []
        upload_a_table(explorer)
        for name, slider in sliders(explorer).items():
            home = slider.value
            for value in places(slider):
                start = time.perf_counter()
                slider.value = value
                timings.append((1000 * (time.perf_counter() - start), f"{name} = {value}"))
            slider.value = home
        if explorer.errors:
            raise explorer.errors[0]
        if timings:
            median = statistics.median(ms for ms, _ in timings)
            worst, where = max(timings)
            within = median <= MEDIAN_MS and worst <= WORST_MS
            rows.append((f"{topic}.{cls.__name__}", f"{median:.0f}", f"{worst:.0f}", where, within))
    return rows


def explorer_rows(topics):
    """Each lesson gets a process, as it gets a kernel: Python's pauses grow with all it holds."""
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
        for rows in pool.map(_time_explorers, topics):
            yield from rows


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("topics", nargs="*", metavar="TOPIC")
    lessons = {path.stem[3:]: path for path in sorted(NOTEBOOKS.glob("*.ipynb"))}
    topics = parser.parse_args().topics or list(lessons)
    if unknown := set(topics) - set(lessons):
        parser.error(f"no lesson on {sorted(unknown)}; choose from {list(lessons)}")

    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    with tempfile.TemporaryDirectory() as cache:
        # numba reads these when it is imported, which is why some imports above are delayed.
        os.environ.update(NUMBA_CACHE_DIR=cache, NUMBA_CPU_NAME="generic")
        paths = [lessons[topic] for topic in topics]
        verdicts = [
            table(["Lesson", "Run (s)", "Kernel (MB)", "Compiling (s)"], lesson_rows(paths)),
            table(["Explorer", "Median (ms)", "Worst (ms)", "Worst at"], explorer_rows(topics)),
        ]
    return 0 if all(verdicts) else 1


if __name__ == "__main__":
    sys.exit(main())
