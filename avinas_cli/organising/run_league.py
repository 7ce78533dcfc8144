"""Puts a league together from a tournament file, and plays it."""

import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from avinas_cli.entrants.catalogue import look_again
from avinas_cli.entrants.settings import SECRET
from avinas_cli.entrants.tournament_file import overridden, read_settings, read_tournament
from avinas_cli.errors import InputError, StrPath, as_input_errors
from avinas_cli.organising.run_competition import commit_competition, run_competition
from avinas_cli.organising.seeding import drawn_field, kept_field, seeded_field
from avinas_cli.play.arena import Arena, RunOptions
from avinas_cli.play.field import Enrolment
from avinas_cli.play.league import League, read_public
from avinas_cli.play.league_result import LeagueResult
from avinas_cli.play.totals import Collector
from avinas_cli.results.folder import Folder
from avinas_cli.results.manifest import Manifest


@as_input_errors()
def run_league(
    tournament: StrPath | Mapping[str, Any],
    *,
    out: StrPath | None = None,
    seed: str | int | None = None,
    rounds: int | None = None,
    isolation: str | None = None,
    move_time: float | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    resume: bool = False,
    fresh: bool = False,
    public: str | None = None,
    on_notice: Callable[[str], None] | None = None,
    on_progress: Callable[[int, int], None] | None = None,
) -> LeagueResult:
    """Play a league into the folder `out`, as `avinas run` does; the keywords are its flags.

    `tournament` is a tournament file, or a mapping with the same keys. `on_notice` gets each
    warning as it arises, and `on_progress` the rounds played and the rounds in all.
    """
    notices: list[str] = []

    def notify(notice: str) -> None:
        notices.append(notice)
        if on_notice:
            on_notice(notice)

    def progress(collector: Collector) -> None:
        if on_progress:
            on_progress(collector.counted, collector.scheduled)

    flags = {"seed": seed, "rounds": rounds, "isolation": isolation, "move_time": move_time}
    options = RunOptions(
        out=out,
        workers=workers,
        scheduler=scheduler,
        resume=resume,
        fresh=fresh,
        notify=notify,
        progress=progress,
    )
    enrolment = _read(tournament, flags, options)
    public = None if public is None else read_public(public)
    with _admitted(enrolment, options) as (arena, league, folder):
        league.public = public
        if league.settings.schedule.has_stages:
            outcome = run_competition(arena, league, folder, enrolment.seeded_by)
        else:
            outcome = arena.runner(league, folder).run(resume, fresh)
    return outcome.result(notices)


def commit_league(file: Path, options: RunOptions, **flags: Any) -> Manifest:
    """Draw the secret seed, and fix the terms."""
    enrolment = _read(file, flags, options)
    if enrolment.settings.seed not in (None, SECRET):
        raise InputError("--commit draws a secret seed", "remove the seed that is given", file=file)
    with _admitted(enrolment, options) as (arena, league, folder):
        if league.settings.schedule.has_stages:
            return commit_competition(arena, league, folder, enrolment.seeded_by)
        return arena.runner(league, folder).commit(options.fresh)


def _read(
    tournament: StrPath | Mapping[str, Any], flags: dict[str, Any], options: RunOptions
) -> Enrolment:
    look_again()
    if isinstance(tournament, Mapping):
        file, (settings, entries) = None, read_settings(tournament)
    elif isinstance(tournament, str | os.PathLike):
        file = Path(tournament)
        settings, entries = read_tournament(file)
    else:
        raise InputError('give a tournament file, or settings such as {"entrants": [...]}')
    settings = overridden(settings, **flags)
    out = options.folder(settings).path
    enrolment = Enrolment(settings, entries, file, None if options.fresh else out)
    if settings.seeding and enrolment.seeding.resolve() == out.resolve():
        fix = "choose another folder with --out"
        raise InputError("its results give the seeding", fix, file=out)
    return enrolment


@contextmanager
def _admitted(enrolment: Enrolment, options: RunOptions) -> Iterator[tuple[Arena, League, Folder]]:
    settings = enrolment.settings
    folder = options.folder(settings)
    limits = enrolment.limits(folder.path, options.notify, kept_field(enrolment))
    with Arena(limits, options) as arena:
        arena.warn_of_seed(settings)
        if settings.seeding:
            entrants = seeded_field(enrolment, arena.host, arena.notify)
        else:
            entrants = drawn_field(enrolment, arena.host, arena.notify)
        league = League(
            settings,
            enrolment.require_enough(entrants),
            enrolment.home,
            tournament=enrolment.file.name if enrolment.file else None,
            authors=enrolment.authors,
        )
        yield arena, league, folder
