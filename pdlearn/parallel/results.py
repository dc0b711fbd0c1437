"""The results of a run so far, kept in step with its checkpoint."""

import time

import numpy as np
from numpy.typing import NDArray

from ..base.limits import require_memory
from .checkpoint import Checkpoint
from .chunk import Rows

_SAVE_SECONDS = 1.0


class Results:
    """One row per task, filled in any order. A checkpoint may hold more than were asked for."""

    def __init__(self, n_tasks: int, label: str, checkpoint: Checkpoint | None) -> None:
        self.n_tasks = n_tasks
        self._label = label
        self._checkpoint = checkpoint
        done, rows = checkpoint.load() if checkpoint else (np.zeros(0, bool), np.zeros(0))
        self._rows = self._allocate(max(n_tasks, len(done)), rows.shape[1:])
        self._rows[: len(done)] = rows
        self._done = np.pad(done, (0, len(self._rows) - len(done)))
        self.n_done = self._n_saved = int(self._done[:n_tasks].sum())
        self._shape_known = bool(done.any())
        self._next_save = time.monotonic() + _SAVE_SECONDS
        if checkpoint and self.n_done < n_tasks:
            checkpoint.require_writable()

    def missing(self) -> list[range]:
        """Return the stretches of tasks that are still to do."""
        edges = np.flatnonzero(np.diff(self._done[: self.n_tasks], prepend=True, append=True))
        return [range(start, stop) for start, stop in edges.reshape(-1, 2)]

    def leading(self) -> NDArray[np.float64]:
        """Return the rows before the first unfinished task."""
        missing = self.missing()
        return self._rows[: missing[0].start if missing else self.n_tasks]

    def add(self, start: int, rows: Rows) -> None:
        """Store the results of tasks ``start``, ``start + 1``, and so on."""
        for index, row in enumerate(rows, start):
            if not self._shape_known:
                self._rows = self._allocate(len(self._done), row.shape)
                self._shape_known = True
            if row.shape != self._rows.shape[1:]:
                raise ValueError(
                    f"Task {index} returned shape {row.shape}, and others {self._rows.shape[1:]}. "
                    "Every task must return the same shape."
                )
            self._rows[index] = row
            self.n_done += 1
            self._done[index] = True  # Last, so that an interrupt never marks an unwritten row.

    def save(self, *, only_if_due: bool = False) -> None:
        """Write any new results to the checkpoint."""
        started = time.monotonic()
        if only_if_due and started < self._next_save:
            return
        if self._checkpoint and self.n_done > self._n_saved:
            end = len(np.trim_zeros(self._done, "b"))
            self._checkpoint.save(self._done[:end], self._rows[:end])
            self._n_saved = self.n_done
            # Saving takes at most a twentieth of the run, however large the file or slow the disk.
            self._next_save = started + max(_SAVE_SECONDS, 20 * (time.monotonic() - started))

    def _allocate(self, n_rows: int, shape: tuple[int, ...]) -> NDArray[np.float64]:
        require_memory(
            n_rows * (8 * int(np.prod(shape)) + 1),
            f"The results of {n_rows:,} {self._label}",
            f"Ask for fewer {self._label}.",
        )
        return np.zeros((n_rows, *shape))
