"""Stops play when a file of a bot that plays in place changes, before any such round counts."""

import os
import time
from collections.abc import Collection, Iterable, Iterator
from typing import TypeVar

from avinas_cli.entrants.entrant import Entrant
from avinas_cli.errors import InputError

_WORK_FOR_EACH_LOOK = 50  # times as long as the look took, so that many files slow nothing

Played = TypeVar("Played")


def while_unedited(entrants: Collection[Entrant], rounds: Iterable[Played]) -> Iterator[Played]:
    """Each round, once the files have been looked at after its end. Raises InputError."""
    if not any(entrant.in_use for entrant in entrants):
        yield from rounds
        return
    waiting: list[Played] = []
    next_look = 0.0
    for played in rounds:
        waiting.append(played)
        if (began := time.monotonic()) >= next_look:
            require_unedited(entrants)
            next_look = began + _WORK_FOR_EACH_LOOK * (time.monotonic() - began)
            yield from waiting
            waiting.clear()
    require_unedited(entrants)
    yield from waiting


def require_unedited(entrants: Iterable[Entrant]) -> None:
    for entrant in entrants:
        for file, stamp in entrant.in_use.items():
            if stamp_of(file) != stamp:
                problem = f"it is part of {entrant.name}, and has changed during play"
                fix = (
                    "the rounds before that are kept: put it back to go on, or play anew."
                    " A bot's own output belongs in TMPDIR, or in a .log file"
                )
                raise InputError(problem, fix, file=file)


def stamp_of(file: str) -> tuple[int, int] | None:
    try:
        status = os.stat(file)  # noqa: PTH116 - this is done for each round
    except OSError:
        return None
    return status.st_size, status.st_mtime_ns
