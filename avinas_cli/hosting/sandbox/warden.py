"""Holds what runs in a sandbox to its limits on processes and on disk space.

The kernel cannot: its count of processes exempts root, and a quota needs root to set it up.
"""

import os
import stat
import threading
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from avinas_cli.hosting.process.forkserver_messages import MOST_SEATS, Policy
from avinas_cli.hosting.process.processes import Usage, end_family
from avinas_cli.hosting.sandbox.scratch import NEARLY_FULL, require_room, scratch_root

MOST_PROCESSES = 64 + (os.cpu_count() or 1)  # a plain Pool starts one for each core
MOST_THREADS = 1024
MOST_FILES = 10_000
_PATROL_SECONDS = 0.1
_FILE_CLOCK_LAG = 10**7  # nanoseconds, since a file's time moves only with the kernel's tick


@dataclass(eq=False)
class Inmate:
    """A process that is ended, with its descendants, if its sandbox goes over a limit."""

    pid: int
    first_pid: int  # of its sandbox, since a fork server too can start what its bot wants
    policy: Policy
    breach: str = ""  # the limit that it went over, for which it has been ended
    began: int = field(default_factory=lambda: time.time_ns() - _FILE_CLOCK_LAG)

    def inspect(self) -> str:
        """Returns the breach, if there has been one."""
        if not self.breach and (breach := self._excess(Usage(self.first_pid))):
            self.breach = f"it went over the sandbox's limit of {breach}"
            end_family(self.pid)
        return self.breach

    def excuse_a_full_disk(self) -> None:
        """Raises OSError if a full disk may be why this seat failed.

        That is so if the disk is full, or if it is nearly full and the seat wrote there.
        """
        has_written = False
        with suppress(OSError):
            files = [
                Path(self.policy.scratch).stat(),
                *islice(_files_in(self.policy.scratch), MOST_FILES),
            ]
            has_written = any(file.st_mtime_ns >= self.began for file in files)
        if not self.inspect():
            megabytes = min(NEARLY_FULL, self.policy.memory_limit) if has_written else 1
            require_room(scratch_root().parent, megabytes)

    def _excess(self, usage: Usage) -> str:
        ours = 0 if self.pid == self.first_pid else 1 + MOST_SEATS  # the server, and spare seats
        if len(usage.cpu) > MOST_PROCESSES + ours:
            return f"{MOST_PROCESSES} processes"
        if len(usage.threads) > MOST_THREADS + ours:
            return f"{MOST_THREADS:,} threads"
        nameless = _nameless_files(list(usage.cpu))
        excesses = (self._excess_in(folder, nameless.copy()) for folder in self.policy.writable)
        return next(filter(None, excesses), "")

    def _excess_in(self, folder: str, sizes: dict[tuple[int, int], int]) -> str:
        try:
            for file in _files_in(folder):
                sizes[file.st_dev, file.st_ino] = _size_of(file)
                if len(sizes) > MOST_FILES:
                    return f"{MOST_FILES:,} files"
        except OSError:
            return "scratch space, with a folder too deep or too private to be measured"
        if sum(sizes.values()) > self.policy.memory_limit << 20:
            return f"{self.policy.memory_limit:,} MB of files"
        return ""


class Warden:
    """Inspects its inmates ten times a second, whoever's turn it is. Close it."""

    def __init__(self) -> None:
        self._inmates: set[Inmate] = set()
        self._lock = threading.Lock()  # an inmate's id may be another process's once it is released
        self._closed = threading.Event()
        self._thread = threading.Thread(target=self._patrol, daemon=True)
        self._thread.start()

    def admit(self, inmate: Inmate) -> None:
        with self._lock:
            self._inmates.add(inmate)

    def release(self, inmate: Inmate) -> None:
        with self._lock:
            self._inmates.discard(inmate)

    def close(self) -> None:
        self._closed.set()
        self._thread.join()

    def _patrol(self) -> None:
        known: set[Inmate] = set()
        while not self._closed.wait(_PATROL_SECONDS):
            # An error here is the runner's own, such as having no file left to open.
            with self._lock, suppress(OSError):
                # A quick seat's whole match is shorter than one wait.
                stayed, known = known & self._inmates, self._inmates.copy()
                for inmate in stayed:
                    inmate.inspect()


def _size_of(file: os.stat_result) -> int:
    """A file can reserve space beyond its end."""
    return max(file.st_size, 512 * file.st_blocks)


def _files_in(top: str) -> Iterator[os.stat_result]:
    """The status of each file and folder below this one."""
    folders = [top]
    while folders:
        # What the bot removes meanwhile takes no space.
        with suppress(FileNotFoundError, NotADirectoryError), os.scandir(folders.pop()) as entries:
            for entry in entries:
                with suppress(FileNotFoundError):
                    yield entry.stat(follow_symlinks=False)
                    if entry.is_dir(follow_symlinks=False):
                        folders.append(entry.path)


def _nameless_files(pids: list[int]) -> dict[tuple[int, int], int]:
    """The sizes of those that are open but in no folder, as `TemporaryFile` makes them."""
    sizes = {}
    for pid in pids:
        with suppress(OSError), os.scandir(f"/proc/{pid}/fd") as descriptors:
            for descriptor in descriptors:
                with suppress(OSError):
                    file = descriptor.stat()
                    if stat.S_ISREG(file.st_mode) and not file.st_nlink:
                        sizes[file.st_dev, file.st_ino] = _size_of(file)
    return sizes
