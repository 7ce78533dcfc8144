"""Times a process that is slow to answer, so that a busy or paused machine costs it nothing.

It is charged for computing, and for sleeping. Waiting for a core is neither. A stall of the machine
can look like either, so what the clock finds must repeat to count: see `timeouts`.
"""

import math
import os
import signal
from time import perf_counter
from typing import NamedTuple

from avinas_cli.game.match import Reason
from avinas_cli.hosting.process.processes import TICK, Usage, data_size, send_signal
from avinas_cli.hosting.specs import Fault, ended

FIRST_LOOK = 0.002  # a look costs more than most decisions do, so quicker ones get none

_CORES = os.cpu_count() or 1


class Allowance(NamedTuple):
    seconds: float
    is_start: bool  # of computing and sleeping together; a move has these seconds for computing

    @property
    def glance(self) -> float:
        """The time between looks, and the margin by which a move may overrun."""
        return min(max(self.seconds / 20, FIRST_LOOK), 0.05)

    @property
    def sleep(self) -> float:
        return 5 * self.seconds + 1


class TimeSource:
    """All that a clock reads, so that a test can drive it."""

    def now(self) -> float:
        return perf_counter()

    def usage(self, pid: int) -> Usage:
        return Usage(pid)


class Clock:
    """Meters one answer, from the moment that it turned out to be slow."""

    source = TimeSource()

    def __init__(self, pid: int, allowance: Allowance, memory: float = math.inf) -> None:
        self.pid = pid
        self.allowance = allowance
        self.memory = memory
        self.began = self.looked = self.source.now()
        self.first = self.usage = self.source.usage(pid)
        self._by_process: dict[int, float] = {}
        self.cpu = self.slept = 0.0

    @property
    def until_next_look(self) -> float:
        return max(self.looked + self.allowance.glance - self.source.now(), 0)

    @property
    def elapsed(self) -> float:
        return self.source.now() - self.began

    def look(self) -> Fault | None:
        """The fault that the process has earned, unless its answer has come meanwhile."""
        usage = self.source.usage(self.pid)
        now = self.source.now()
        cpu_before = self.cpu
        self._count_cpu(usage, now)
        if not usage.runnable:
            # If this look is very late, we were paused or starved ourselves.
            interval = min(now - self.looked, 2 * self.allowance.glance)
            self.slept += max(interval - (self.cpu - cpu_before), 0)
        self.usage = usage
        self.looked = now
        for pid in usage.stopped:  # we are running, so the league is not paused
            send_signal(pid, signal.SIGCONT)
        if not usage.alive:
            return ended()
        large = [pid for pid, size in usage.resident.items() if size > self.memory]
        if any(data_size(pid) > self.memory for pid in large):
            return over_memory()
        return self._over_time()

    def stop(self) -> None:
        """Counts the time up to the answer.

        It does not judge that time, since the bot may have worked on after answering.
        """
        self._count_cpu(self.source.usage(self.pid), self.source.now())

    def _count_cpu(self, usage: Usage, now: float) -> None:
        # One sum misses children that came and went between looks, and the other those that
        # nobody waited for. The second is rounded to ticks, which must not count against a bot.
        for pid, seconds in usage.cpu.items():
            self._by_process[pid] = seconds - self.first.cpu.get(pid, 0)
        whole = usage.total_cpu - self.first.total_cpu - 2 * TICK
        possible = (now - self.began) * _CORES
        self.cpu = max(self.cpu, min(max(sum(self._by_process.values()), whole), possible))

    def _over_time(self) -> Fault | None:
        allowance = self.allowance
        if allowance.is_start:
            over = min(self.cpu + self.slept, self.looked - self.began) > allowance.seconds
            rule = f"it did not start within start_time, {allowance.seconds:g} s"
        elif self.cpu > allowance.seconds + allowance.glance:
            over, rule = True, f"it went over move_time, {allowance.seconds:g} s"
        else:
            over = self.slept > allowance.sleep
            rule = f"no whole line came, and a bot may wait idle for {allowance.sleep:g} s"
        used = f"it used {self.cpu:.3f} s of CPU time, and waited idle for {self.slept:.3f} s"
        return Fault(Reason.TIMEOUT, None, f"{rule}: {used}") if over else None


def over_memory() -> Fault:
    return Fault(Reason.CRASH, "MemoryError", "it went over the sandbox's memory_limit")
