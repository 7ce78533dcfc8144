"""Stops a league when one of a bot's files changes, before any round that it played in counts."""

import os
import time
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TypeVar

from avinas_cli.entrants.entrant import Entrant
from avinas_cli.entrants.snapshots.snapshot import hash_file
from avinas_cli.errors import InputError

_WORK_FOR_EACH_LOOK = 50  # times as long as the look took, so that many files slow nothing

Played = TypeVar("Played")


class EditGuard:
    def __init__(self, entrants: Iterable[Entrant]) -> None:
        self._files = {
            file: (entrant.name, digest)
            for entrant in entrants
            for file, digest in entrant.in_use.items()
        }
        self._stamps: dict[str, object] = {}  # as they were when each hash was last confirmed

    def passing(self, rounds: Iterable[Played]) -> Iterator[Played]:
        """Each round, once the files have been looked at after its end. Raises InputError."""
        waiting: list[Played] = []
        next_look = 0.0
        for played in rounds:
            waiting.append(played)
            if not self._files or time.monotonic() >= next_look:
                next_look = self.look()
                yield from waiting
                waiting.clear()
        self.look()
        yield from waiting

    def look(self) -> float:
        """Returns when the next look is due. Raises InputError."""
        began = time.monotonic()
        stamps = {file: _stamp_of(file) for file in self._files}
        seconds = time.monotonic() - began
        for file, (entrant, digest) in self._files.items():
            is_confirmed = file in self._stamps and self._stamps[file] == stamps[file]
            if not is_confirmed and hash_file(Path(file)) != digest:
                problem = f"it is part of {entrant}, and has changed during play"
                fix = (
                    "the rounds before that are kept: put it back to go on, or play anew."
                    " A bot's own output belongs in TMPDIR, or in a .log file"
                )
                raise InputError(problem, fix, file=file)
        self._stamps = stamps
        return began + _WORK_FOR_EACH_LOOK * seconds


def _stamp_of(file: str) -> object:
    try:
        status = os.stat(file)  # noqa: PTH116 - this is done for each round
    except OSError:
        return None
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns
