"""Run tasks on threads. They run side by side because the numba kernels release the GIL."""

import threading
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Future
from contextlib import closing
from functools import cache
from numbers import Integral
from queue import SimpleQueue
from typing import Any, TypeVar

T = TypeVar("T")


class _ThreadState(threading.local):
    in_task = False
    abandoned: tuple[threading.Event, ...] = ()  # One is set once nobody waits for the result.


_this_thread = _ThreadState()


@cache
def _usable_cpus() -> int:
    from joblib import cpu_count

    return cpu_count()


def n_threads(n_jobs: int | None) -> int:
    """Return the number of threads that ``n_jobs`` asks for; inside a task, always 1.

    Parameters
    ----------
    n_jobs : int or None
        A count. None means 1, -1 every usable CPU (container quotas count), -2 all but one.
    """
    if n_jobs is not None and (not isinstance(n_jobs, Integral) or n_jobs == 0):
        raise ValueError(
            f"n_jobs={n_jobs!r} is not a number of threads. "
            "Use a positive integer, or -1 for every CPU."
        )
    if n_jobs is None or _this_thread.in_task:
        return 1
    return int(n_jobs if n_jobs > 0 else max(1, _usable_cpus() + 1 + n_jobs))


def in_task() -> bool:
    """Say whether the caller is itself part of a task."""
    return _this_thread.in_task


def imap(task: Callable[[int], T], n_tasks: int, *, n_jobs: int | None = -1) -> Iterator[T]:
    """Yield ``task(0), ..., task(n_tasks - 1)`` in that order, computed on threads.

    At most two results per thread are computed ahead of the one that the caller is using.
    With one thread, this is a plain loop in the caller's thread.

    Parameters
    ----------
    task : callable
        Takes a task's index.
    n_tasks : int
        The number of tasks.
    n_jobs : int or None, default -1
        See `n_threads`.
    """
    size = min(n_threads(n_jobs), n_tasks)
    if size <= 1:
        return (as_task(task, index) for index in range(n_tasks))
    return _imap_on_pool(task, n_tasks, size)


def _imap_on_pool(task: Callable[[int], T], n_tasks: int, size: int) -> Iterator[T]:
    with closing(ThreadPool(size)) as pool:
        ahead: deque[Future[T]] = deque()
        for index in range(n_tasks):
            ahead.append(pool.submit(as_task, task, index))
            if len(ahead) > 2 * size:
                yield ahead.popleft().result()
        while ahead:
            yield ahead.popleft().result()


def as_task(task: Callable[[int], T], index: int) -> T:
    """Call ``task(index)``, so that whatever it starts stays on this one thread."""
    if any(event.is_set() for event in _this_thread.abandoned):
        raise CancelledError  # This also ends an interrupted forest at its next block of trees.
    outer = _this_thread.in_task
    _this_thread.in_task = True
    try:
        return task(index)
    finally:
        _this_thread.in_task = outer


class ThreadPool:
    """Threads that can be abandoned mid-task.

    Python waits for a ``ThreadPoolExecutor`` at exit, so a long task would outlast Ctrl-C.
    """

    def __init__(self, size: int) -> None:
        self.size = size
        self._jobs: SimpleQueue[Any] = SimpleQueue()
        # A pool that serves a task is abandoned along with that task.
        self._abandoned = (*_this_thread.abandoned, threading.Event())
        for _ in range(size):
            threading.Thread(target=self._work, name="pdlearn-worker", daemon=True).start()

    def close(self) -> None:
        """Let each thread end, without waiting for it."""
        self._abandoned[-1].set()
        for _ in range(self.size):
            self._jobs.put(None)

    def submit(self, function: Callable[..., T], *args: Any) -> Future[T]:
        """Queue a call for the next free thread."""
        future: Future[T] = Future()
        self._jobs.put((future, function, args))
        return future

    def _work(self) -> None:
        _this_thread.abandoned = self._abandoned
        for future, function, args in iter(self._jobs.get, None):
            try:
                future.set_result(function(*args))
            except BaseException as error:
                future.set_exception(error)
