"""What the commands that play have in common."""

import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import msgspec

from avinas_cli.cli.interruption import obey_interruption
from avinas_cli.cli.output import emit, results, tell, write_stderr
from avinas_cli.display.duel import progress_text
from avinas_cli.display.standings import standings_lines
from avinas_cli.errors import InputError, printable
from avinas_cli.hosting.host import Host
from avinas_cli.league.backends import Backend, core_count, local_backend
from avinas_cli.league.collecting import Collector
from avinas_cli.league.folder import Folder
from avinas_cli.league.league import League
from avinas_cli.league.runner import Outcome, Runner
from avinas_cli.league.settings import Settings


def with_flags(settings: Settings, flags: dict[str, Any]) -> Settings:
    given = {key: value for key, value in flags.items() if value is not None}
    return msgspec.convert({**msgspec.structs.asdict(settings), **given}, Settings)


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
            tell(text)

    def clear(self) -> None:
        if self.terminal and self.drawn:
            write_stderr("\r\x1b[K")


def play_league(
    settings: Settings,
    admit: Callable[[Host], League],
    private: list[Path],
    *,
    out: Path | None,
    workers: int | None,
    scheduler: str | None,
    resume: bool,
    fresh: bool,
) -> Outcome:
    if resume and fresh:
        raise InputError("--resume keeps earlier results and --fresh sets them aside; choose one")
    results()
    if warning := settings.seed_warning(may_be_secret=True):
        tell(warning)
    folder = Folder(out or Path("results", settings.name))
    limits = settings.limits(private, folder.path)
    progress, workers = Progress(), workers or core_count()
    with Host(limits) as host:
        backend = _cluster(scheduler, host) if scheduler else local_backend(workers, host)
        try:
            return Runner(admit(host), folder, host, backend, tell, progress).run(resume, fresh)
        finally:
            progress.clear()


def _cluster(address: str, host: Host) -> Backend:
    try:
        from avinas_cli.league.cluster import cluster_backend
    except ImportError:
        fix = 'run `pip install ".[dask]"` in a checkout of avinas'
        raise InputError(f"--scheduler needs the dask extra; {fix}") from None
    return cluster_backend(address, host)


def show_outcome(outcome: Outcome, style: str, **more: object) -> None:
    folder, manifest = outcome.folder, outcome.manifest
    extras = {"thinking": outcome.timing.rows(), "seed": manifest.seed, "log": str(folder.log)}
    emit(standings_lines({**outcome.standings, **extras, **more}, style))
    closing = [f"Seed: {manifest.seed}", f"Log: {folder.log}"]
    if folder.output.exists():
        closing.append(f"Bots' output and tracebacks: {folder.output}")
    if style == "table":
        emit(["", *map(printable, closing)])
    else:
        for line in closing:
            tell(line)
