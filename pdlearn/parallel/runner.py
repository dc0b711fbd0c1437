"""Run numbered tasks on threads or engines, and collect their results in one array."""

import heapq
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import closing, contextmanager
from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .checkpoint import Checkpoint
from .chunk import Task
from .libraries import limit_process
from .progress import OnProgress, Progress, reporter
from .results import Results
from .threads import n_threads
from .workers import Engines, Threads

_POLL_SECONDS = 0.2
_GROWTH = 8  # Chunks grow fast, since one that is too large is merely cut short.
_SMALLEST_FRACTION = 12  # A twelfth of a full chunk, 0.02 s, still outlasts a message to an engine.


class Interrupted(KeyboardInterrupt):
    """An interrupted run. ``results`` holds the finished leading tasks, one per row.

    A function that builds a result from them puts it in ``partial``.
    """

    results: NDArray[np.float64]
    partial: Any = None


@contextmanager
def partial_result(collect: Callable[[Any], object], fewest: int = 1) -> Iterator[None]:
    """Give an interrupt what ``collect`` makes of the finished tasks, if there are enough."""
    try:
        yield
    except Interrupted as stop:
        stop.partial = collect(stop.results) if len(stop.results) >= fewest else None
        raise


def run_tasks(
    task: Task,
    n_tasks: int,
    *,
    n_jobs: int | None = -1,
    client: Any = None,
    progress: Progress = None,
    label: str = "tasks",
    checkpoint: Checkpoint | None = None,
) -> NDArray[np.float64]:
    """Compute ``task(0), ..., task(n_tasks - 1)``, each on one core.

    Parameters
    ----------
    task : callable
        Takes an index and returns numbers, always of one shape, that depend on the index alone.
        With a client, it must be picklable.
    n_tasks : int
        The number of tasks.
    n_jobs : int or None, default -1
        The number of threads, as in `n_threads`. Not used with a client.
    client : ipyparallel.Client, optional
        Run on this client's engines.
    progress : bool or callable, optional
        By default, a bar appears in notebooks and terminals if the run is long. A callable gets
        ``(done, total)`` after each chunk and every 0.2 s, and may raise to stop the run.
    label : str, default "tasks"
        What the bar and messages call the tasks.
    checkpoint : Checkpoint, optional
        Save results here as they come, and skip those that it already holds.

    Returns
    -------
    ndarray of shape (n_tasks, *result_shape)

    Raises
    ------
    Interrupted
        On a keyboard interrupt, with the results so far.
    """
    if not isinstance(n_tasks, Integral) or n_tasks < 0:
        raise ValueError(f"The number of {label} must be an integer of 0 or more; got {n_tasks!r}.")
    size = min(n_threads(n_jobs), n_tasks)
    results = Results(int(n_tasks), label, checkpoint)
    try:
        with (
            limit_process(),
            reporter(progress, label, results.n_done, n_tasks) as report,
            closing(Threads(task, size) if client is None else Engines(task, client)) as workers,
        ):
            _share_out(workers, results, report)
    except KeyboardInterrupt:
        kept = f" Run it again to resume from {checkpoint.path}." if checkpoint else ""
        interrupt = Interrupted(f"Stopped after {results.n_done:,} of {n_tasks:,} {label}.{kept}")
        interrupt.results = results.leading()
        raise interrupt from None
    finally:
        results.save()
    return results.leading()


def _share_out(workers: Threads | Engines, results: Results, report: OnProgress) -> None:
    """Keep every worker supplied with a chunk until all tasks are done.

    This thread only waits, so it notices an interrupt however long a task takes.
    """
    queue = [(stretch.start, stretch.stop) for stretch in results.missing()]  # a heap
    running: dict[int, tuple[range, Future[Any]]] = {}
    chunk_size: dict[int, int] = defaultdict(lambda: 1)
    fullest = 0  # the most tasks that one chunk has finished

    def put_back(start: int, stop: int) -> None:
        if start < stop:
            heapq.heappush(queue, (start, stop))

    report(results.n_done, results.n_tasks)
    while queue or running:
        ready = workers.ready()
        for worker in ready:
            if queue and worker not in running:
                # Chunks shrink towards the end, so that the workers finish together. But
                # a sliver would cost more to send than to run.
                left = results.n_tasks - results.n_done
                share = max(1, fullest // _SMALLEST_FRACTION, left // (2 * len(ready)))
                start, stop = heapq.heappop(queue)
                chunk = range(start, min(stop, start + chunk_size[worker], start + share))
                put_back(chunk.stop, stop)
                running[worker] = chunk, workers.submit(worker, chunk)
        if running:
            wait([future for _, future in running.values()], _POLL_SECONDS, FIRST_COMPLETED)
        else:
            time.sleep(_POLL_SECONDS)
        for worker, (chunk, future) in list(running.items()):
            if future.done() or worker not in ready:
                rows = workers.collect(worker, future)
                results.add(chunk.start, rows)
                put_back(chunk.start + len(rows), chunk.stop)
                # A worker stops when its time is up, so grow only after a finished chunk.
                finished = len(rows) == len(chunk)
                chunk_size[worker] = _GROWTH * len(rows) if finished else max(1, len(rows))
                fullest = max(fullest, len(rows))
                del running[worker]
        results.save(only_if_due=True)
        report(results.n_done, results.n_tasks)
