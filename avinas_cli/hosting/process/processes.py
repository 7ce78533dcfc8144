"""Looks at a process and its descendants, and ends them.

Linux's /proc is read directly. psutil, which serves elsewhere, scans every process of the machine
to find the children of one, and does not say whether a thread is waiting for a core.
"""

import contextlib
import ctypes
import os
import re
import signal
import sys
import time
from collections.abc import Callable, Collection

HAS_PROC = os.path.exists(f"/proc/self/task/{os.getpid()}/children")  # noqa: PTH110
TICK = 0.01  # the seconds in which /proc counts the time of children that have ended
PAGE = os.sysconf("SC_PAGE_SIZE") if HAS_PROC else 0

_PR_SET_CHILD_SUBREAPER = 36
_prctl = ctypes.CDLL(None).prctl if sys.platform == "linux" else None


class Usage:
    """A process and its descendants, at one moment."""

    def __init__(self, pid: int) -> None:
        self.alive = False
        self.runnable = False  # whether any thread is running, or waiting for a core
        self.stopped: list[int] = []
        self.threads: list[int] = []
        self.cpu: dict[int, float] = {}  # seconds, by process
        self.reaped_cpu = 0.0  # of descendants that have ended
        self.resident: dict[int, int] = {}  # bytes, by process
        self.children: list[int] = []  # its own
        family = [pid]
        for member in family:
            with contextlib.suppress(OSError):  # it has just ended
                alive, children = self._read_proc(member) if HAS_PROC else self._ask_psutil(member)
                if member == pid:
                    self.alive, self.children = alive, children
                family += children

    @property
    def total_cpu(self) -> float:
        return sum(self.cpu.values()) + self.reaped_cpu

    @property
    def alone(self) -> bool:
        """Whether it is one thread, with no children."""
        return len(self.threads) == 1

    def _read_proc(self, pid: int) -> tuple[bool, list[int]]:
        fields = _stat(f"/proc/{pid}/stat")
        self.cpu[pid] = time.clock_gettime(~pid << 3 | 2)  # the id of a process's CPU clock
        self.reaped_cpu += (int(fields[13]) + int(fields[14])) * TICK
        self.resident[pid] = int(fields[21]) * PAGE
        alive = False
        children: list[int] = []
        threads = [pid] if fields[17] == b"1" else map(int, os.listdir(f"/proc/{pid}/task"))  # noqa: PTH208
        for thread in threads:
            with contextlib.suppress(OSError):
                folder = f"/proc/{pid}/task/{thread}"
                state = fields[0] if thread == pid else _stat(f"{folder}/stat")[0]
                self.threads.append(thread)
                alive |= state not in b"ZX"
                self.runnable |= state == b"R"
                if state == b"T":
                    self.stopped.append(pid)
                children += map(int, _read(f"{folder}/children").split())
        return alive, children

    def _ask_psutil(self, pid: int) -> tuple[bool, list[int]]:
        import psutil  # slow to import, and Linux does without it

        try:
            process = psutil.Process(pid)
            times, status = process.cpu_times(), process.status()
            self.cpu[pid] = times.user + times.system
            self.reaped_cpu += times.children_user + times.children_system
            self.resident[pid] = process.memory_info().rss
            self.threads += [pid] * process.num_threads()
            if status == psutil.STATUS_STOPPED and os.name == "posix":
                self.stopped.append(pid)
            return status != psutil.STATUS_ZOMBIE, [child.pid for child in process.children()]
        except psutil.Error:
            raise ProcessLookupError from None


def data_size(pid: int) -> int:
    """The resident bytes that are no file's: a mapped file of weights costs a bot nothing."""
    try:
        sizes = re.findall(rb"Rss(?:Anon|Shmem):\s*(\d+)", _read(f"/proc/{pid}/status"))
    except OSError:
        return 0
    return 1024 * sum(map(int, sizes))


def _read(file: str) -> bytes:
    descriptor = os.open(file, os.O_RDONLY)
    try:
        return _read_all(descriptor)
    finally:
        os.close(descriptor)


def _read_all(descriptor: int) -> bytes:
    text = b""
    while chunk := os.pread(descriptor, 4096, len(text)):
        text += chunk
    return text


def _stat(file: str) -> list[bytes]:
    """The fields after the name, which may itself hold spaces and brackets."""
    return _read(file).rpartition(b")")[2].split()


def adopt_orphans() -> None:
    """Keep hold of descendants that detach themselves. Only Linux offers this."""
    if _prctl:
        _prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)


def send_signal(pid: int, number: int, kill: Callable[[int, int], None] = os.kill) -> None:
    with contextlib.suppress(OSError):
        kill(pid, number)


def end_family(pid: int) -> None:
    """Ends a process and its descendants. All are stopped first, or they could fork faster."""
    stopped: set[int] = set()
    while running := Usage(pid).cpu.keys() - stopped:
        for member in running:
            send_signal(member, signal.SIGSTOP)
        stopped |= running
    for member in stopped:
        send_signal(member, signal.SIGKILL)


def children_of(pid: int) -> list[int]:
    """The children of a process's first thread; none if it has gone."""
    with contextlib.suppress(OSError):
        if HAS_PROC:
            return list(map(int, _read(f"/proc/{pid}/task/{pid}/children").split()))
        return Usage(pid).children
    return []


def innermost_id(pid: int) -> int:
    """The id that a process has among those of its own sandbox; 0 if it has gone."""
    with contextlib.suppress(OSError, IndexError):
        return int(re.findall(rb"NSpid:.*\s(\d+)\n", _read(f"/proc/{pid}/status"))[0])
    return 0


def private_size(pid: int) -> int:
    """The bytes that a process shares with no other, or else all that it has in memory."""
    with contextlib.suppress(OSError):
        sizes = re.findall(rb"Private_\w+:\s*(\d+)", _read(f"/proc/{pid}/smaps_rollup"))
        return 1024 * sum(map(int, sizes))
    return Usage(pid).resident.get(pid, 0)


class Children:
    """This process's own, and the orphans that it adopts. Make it before a sandbox hides /proc."""

    def __init__(self, can_end_them: bool = True) -> None:
        adopt_orphans()
        self.can_end_them = can_end_them  # if not, another process does, and these only wait
        self._list = os.open("/proc/thread-self/children" if HAS_PROC else os.devnull, os.O_RDONLY)
        self.wanted: set[int] = set()

    def fork(self) -> int:
        pid = os.fork()
        if pid:
            self.wanted.add(pid)
        else:
            os.close(self._list)
            os.setsid()
        return pid

    def end(self, pid: int) -> int:
        """End a child and every orphan, and return the child's wait status."""
        status = self._end([pid]) if pid in self.wanted else 0
        self.wanted.discard(pid)
        self.end_orphans()
        return status

    def end_all(self) -> None:
        if self.can_end_them:
            self._end(self.wanted)
            self.wanted.clear()
            self.end_orphans()

    def end_orphans(self) -> None:
        if not self.can_end_them:
            with contextlib.suppress(ChildProcessError):
                while os.waitpid(-1, os.WNOHANG)[0]:
                    pass
            return
        # As each ends, its own children become ours.
        while orphans := set(map(int, _read_all(self._list).split())) - self.wanted:
            self._end(orphans)

    def _end(self, pids: Collection[int]) -> int:
        status = 0
        if self.can_end_them:
            for pid in pids:
                send_signal(pid, signal.SIGKILL)
                send_signal(pid, signal.SIGKILL, os.killpg)
        for pid in pids:
            with contextlib.suppress(ChildProcessError):
                status = os.waitpid(pid, 0)[1]
        return status


def has_mapped(pid: int, folder: str) -> bool:
    """Whether the process has loaded a library from that folder. Only Linux can tell."""
    try:
        with open(f"/proc/{pid}/maps", "rb") as maps:  # noqa: PTH123
            return os.fsencode(folder) in maps.read()
    except OSError:
        return False
