"""Keeps a referee and its quick bots on one core, since they only ever take turns.

Waking a process on another core can cost several times what a quick decision does. The core is
held for one match. It is whichever the system had given the referee, so that runs side by side
spread out as usual. But the workers of a run that uses every core have one each, since two of them
would often be given the same, and leave another idle.
"""

import contextlib
import ctypes
import os
import sys
from collections.abc import Iterable
from typing import ClassVar

QUICK_SECONDS = 0.00025  # a mean decision slower than this gains little

_current_core = ctypes.CDLL(None).sched_getcpu if sys.platform == "linux" else None


class SharedCore:
    own_core: ClassVar[int] = -1  # of this worker, if it has one

    @classmethod
    def take_own_core(cls, worker: int, workers: int) -> None:
        """Chooses the core for this worker's matches, if there is a worker for each core."""
        if _current_core and workers == len(cores := sorted(os.sched_getaffinity(0))):
            cls.own_core = cores[worker]

    def __init__(self) -> None:
        self._pids: list[int] = []
        self._cores: set[int] = set()
        self._core = 0

    @property
    def held(self) -> bool:
        return bool(self._pids)

    def hold(self, pids: list[int]) -> None:
        """Moves this process and these seats to one core.

        Only main threads are moved: those that a bot has started already stay free.
        """
        if _current_core:
            self._cores = os.sched_getaffinity(0)
            core = self.own_core if self.own_core in self._cores else _current_core()
            if len(self._cores) > 1 and core >= 0:
                self._pids, self._core = [0, *pids], core
                _move(self._pids, {core})

    def release(self) -> None:
        _move(self._pids, self._cores)
        self._pids = []

    def send_away(self) -> None:
        """Release the core, and let the seats end on the others: ending a process is slow."""
        if self._pids:
            _move(self._pids[1:], self._cores - {self._core})
            del self._pids[1:]
        self.release()

    def release_threads(self, threads: Iterable[int]) -> None:
        """Frees the threads that a bot started while the core was held, and that inherited it."""
        if self._cores:
            _move(threads, self._cores)


def _move(threads: Iterable[int], cores: set[int]) -> None:
    for thread in threads:
        with contextlib.suppress(OSError):
            os.sched_setaffinity(thread, cores)
