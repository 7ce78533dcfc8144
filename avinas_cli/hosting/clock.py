"""Watches a bot that is slow to answer: its CPU time, the wall clock and its memory."""

import contextlib
import time

import psutil

from avinas_cli.game.match import Reason
from avinas_cli.hosting.specs import Fault


def glance_time(move_time: float) -> float:
    """How long a bot may think unwatched, and the time between looks after that.

    Reading a process's CPU time costs more than most decisions do, so quick ones are not metered.
    """
    return min(max(move_time / 20, 0.002), 0.05)


def backstop(move_time: float) -> float:
    """Wall-clock seconds: enough for a bot that shares its core with four others."""
    return 5 * move_time + 1


class Clock:
    """For one decision, from the moment it turned out to be slow."""

    def __init__(self, pid: int, cpu_time: float, deadline: float, memory: float) -> None:
        self.pid, self.cpu_time, self.deadline, self.memory = pid, cpu_time, deadline, memory
        self.used_before = self._usage()[0]

    def check(self, answered: bool) -> None:
        used, alive = self._usage()
        if used - self.used_before > self.cpu_time:
            raise Fault(Reason.TIMEOUT, None, f"it used over {self.cpu_time:g} s of CPU time")
        if answered:
            return
        if not alive:
            raise ended()
        if time.perf_counter() > self.deadline:
            raise Fault(Reason.TIMEOUT, None, "no whole line came before the wall-clock limit")

    def _usage(self) -> tuple[float, bool]:
        used, alive = 0.0, False
        with contextlib.suppress(psutil.Error):
            root = psutil.Process(self.pid)
            alive = root.status() != psutil.STATUS_ZOMBIE
            for process in (root, *root.children(recursive=True)):
                check_memory(process.pid, self.memory)
                with contextlib.suppress(psutil.Error):
                    used += sum(process.cpu_times()[:4])  # its own, and its ended children's
        return used, alive


def check_memory(pid: int, limit: float) -> None:
    """The kernel's own limit does not count shared mappings."""
    with contextlib.suppress(psutil.Error):
        if psutil.Process(pid).memory_info().rss > limit:
            raise Fault(Reason.CRASH, "MemoryError", "it went over memory_limit")


def ended() -> Fault:
    return Fault(Reason.CRASH, "exit", "its process ended without answering")
