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

from avinas_cli.hosting.process.processes import Usage, end_family
from avinas_cli.hosting.sandbox.scratch import require_room, scratch_root

MOST_PROCESSES = 64 + (os.cpu_count() or 1)  # a plain Pool starts one for each core
MOST_THREADS = 1024
MOST_FILES = 10_000
_PATROL_SECONDS = 0.1
_FILE_CLOCK_LAG = 10**7  # nanoseconds, since a file's time moves only with the kernel's tick


@dataclass(eq=False)
class Inmate:
    """A process with its descendants, and the folders in which they may write."""

    pid: int
    folders: tuple[str, ...]
    megabytes: int
    breach: str = ""  # the limit that it went over, for which it has been ended
    began: int = field(default_factory=lambda: time.time_ns() - _FILE_CLOCK_LAG)

    def inspect(self) -> str:
        """Returns the breach, if there has been one."""
        if not self.breach and (breach := self._excess(Usage(self.pid))):
            self.breach = f"it went over the sandbox's limit of {breach}"
            end_family(self.pid)
        return self.breach

    def require_room(self) -> None:
        """After a failure: raises OSError if it wrote on a disk with less room than it may use."""
        scratch, own, has_written = self.folders[0], 0, False
        with suppress(OSError):
            files = [Path(scratch).stat(), *islice(files_in((scratch,)), MOST_FILES)]
            own = sum(file.st_size for file in files)
            has_written = any(file.st_mtime_ns >= self.began for file in files)
        if not self.breach:
            promised = (self.megabytes << 20) - own if has_written else 0
            require_room(scratch_root().parent, max(promised >> 20, 1))

    def _excess(self, usage: Usage) -> str:
        if len(usage.cpu) > MOST_PROCESSES:
            return f"{MOST_PROCESSES} processes"
        if len(usage.threads) > MOST_THREADS:
            return f"{MOST_THREADS:,} threads"
        sizes = _nameless_files(list(usage.cpu))
        try:
            for file in files_in(self.folders):
                sizes[file.st_dev, file.st_ino] = file.st_size
                if len(sizes) > MOST_FILES:
                    return f"{MOST_FILES:,} files"
        except OSError:
            return "scratch space, with a folder too deep or too private to be measured"
        if sum(sizes.values()) > self.megabytes << 20:
            return f"{self.megabytes:,} MB of files"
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


def files_in(tops: tuple[str, ...]) -> Iterator[os.stat_result]:
    """The status of each file and folder below these."""
    folders = list(tops)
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
                        sizes[file.st_dev, file.st_ino] = file.st_size
    return sizes
