"""Results go to stdout, and everything else to stderr."""

import os
import sys
from collections.abc import Iterable
from functools import cache
from typing import TextIO

from avinas_cli.errors import printable


@cache
def results() -> TextIO:
    """The real stdout. From the first call on, whatever else is printed, by any means, is stderr's.

    A command that runs bots calls this before it does.
    """
    sys.stdout.flush()
    stream = os.fdopen(os.dup(1), "w", encoding="utf-8", errors="backslashreplace")
    os.dup2(2, 1)
    return stream


def emit(lines: Iterable[str]) -> None:
    results().writelines(f"{line}\n" for line in lines)
    results().flush()


def say(text: str, end: str = "\n") -> None:
    print(text, end=end, file=results(), flush=True)


def tell(message: str) -> None:
    print(printable(message), file=sys.stderr, flush=True)


def relay(text: str) -> None:
    """Pass on what bots printed."""
    for line in text.splitlines():
        tell(line)


class Errors:
    """Reports damage in a log as it is found, so that the rest can still be read."""

    MOST_TOLD = 100

    def __init__(self) -> None:
        self.count = 0

    def __call__(self, damage: object) -> None:
        self.count += 1
        if self.count <= self.MOST_TOLD:
            tell(f"error: {damage}")

    def finish(self, code: int = 0) -> None:
        """Exit, with 2 if anything could not be read."""
        if self.count > self.MOST_TOLD:
            tell(f"error: ... and {self.count - self.MOST_TOLD:,} more like these")
        sys.exit(2 if self.count else code)
