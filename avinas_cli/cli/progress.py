"""Shows how far a long job has got."""

import sys
import time
from collections.abc import Callable
from typing import Self

from avinas_cli.cli.interruption import obey_interruption
from avinas_cli.cli.output import StatusLine, claim_stdout, to_stderr

_SECONDS_TO_ESTIMATE = 2  # before that, starting workers is most of the time


class Progress:
    """One line that is redrawn on a terminal. Elsewhere it is a line now and then, or nothing."""

    def __init__(self, unit: str, quiet_in_a_pipe: bool = False) -> None:
        self.unit = unit
        self.terminal = sys.stderr.isatty()
        self.silent = quiet_in_a_pipe and not self.terminal
        self.began = self.drawn = 0.0
        self.first = self.done = 0

    def __call__(self, done: int, total: int | None) -> None:
        if not self.began or done < self.done:  # another job has begun
            self.began, self.first = time.monotonic(), done
            self.drawn = 0.0 if self.terminal else self.began
        self.done = done
        self.say(lambda: self._bar(done, total) if total else f"{self.unit}: {done:,}")

    def say(self, text: Callable[[], str]) -> None:
        obey_interruption()
        now = time.monotonic()
        if self.silent or now - self.drawn < (0.1 if self.terminal else 5):
            return
        self.drawn = now
        if self.terminal:
            StatusLine.show(text())
        else:
            to_stderr(text())

    def _bar(self, done: int, total: int) -> str:
        seconds = time.monotonic() - self.began
        text = f"[{'#' * (30 * done // total):-<30}] {done:,}/{total:,} {self.unit}"
        if seconds < _SECONDS_TO_ESTIMATE or done == self.first:
            return text
        return f"{text}, {seconds * (total - done) / (done - self.first):.0f} s left"

    def __enter__(self) -> Self:
        claim_stdout()
        return self

    def __exit__(self, *_: object) -> None:
        StatusLine.clear()
