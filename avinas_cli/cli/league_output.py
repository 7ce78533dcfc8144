"""What `run` and `duel` print, during play and after it."""

import sys
import time
from typing import Self

from avinas_cli.cli.interruption import obey_interruption
from avinas_cli.cli.output import claim_stdout, lines_to_stdout, to_stderr, write_stderr
from avinas_cli.display.duel import progress_text
from avinas_cli.display.standings import standings_lines
from avinas_cli.errors import printable
from avinas_cli.league.runner import Outcome
from avinas_cli.league.totals import Collector


class Progress:
    """One line that is redrawn on a terminal. Elsewhere only a duel reports, now and then."""

    def __init__(self) -> None:
        self.terminal = sys.stderr.isatty()
        self.began = self.drawn = 0.0
        self.first = 0

    def __call__(self, collector: Collector) -> None:
        obey_interruption()
        now, done, total = time.monotonic(), collector.counted, collector.scheduled
        if not self.began:
            self.began, self.first = now, done
        if now - self.drawn < (0.1 if self.terminal else 5):
            return
        self.drawn = now
        if collector.sprt:
            text = f"round {done:,}: {progress_text(collector.sprt)}"
        else:
            left = (
                (now - self.began) * (total - done) / (done - self.first)
                if done > self.first
                else 0
            )
            text = (
                f"[{'#' * (30 * done // total):-<30}] {done:,}/{total:,} rounds, {left:.0f} s left"
            )
        if self.terminal:
            write_stderr(f"\r{text}\x1b[K")
        elif collector.sprt:
            to_stderr(text)

    def __enter__(self) -> Self:
        claim_stdout()
        return self

    def __exit__(self, *_: object) -> None:
        if self.terminal and self.drawn:
            write_stderr("\r\x1b[K")


def show_outcome(outcome: Outcome, style: str, **more: object) -> None:
    folder, manifest = outcome.folder, outcome.manifest
    extras = {"thinking": outcome.timing.rows(), "seed": manifest.seed, "log": str(folder.log)}
    lines_to_stdout(standings_lines({**outcome.standings, **extras, **more}, style))
    closing = [f"Seed: {manifest.seed}", f"Log: {folder.log}"]
    if folder.output.exists():
        closing.append(f"Bots' output and tracebacks: {folder.output}")
    if style == "table":
        lines_to_stdout(["", *map(printable, closing)])
    else:
        for line in closing:
            to_stderr(line)
