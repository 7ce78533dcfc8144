"""Puts a league or a duel together from what the user gave, and plays it."""

import os
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec

from avinas_cli.config.defaults import MOST_WORKERS, RESULTS_FOLDER
from avinas_cli.config.entries import entry_from_argument
from avinas_cli.config.settings import SECRET, Settings
from avinas_cli.config.tournament_file import overridden, read_settings, read_tournament
from avinas_cli.errors import InputError, StrPath, as_input_errors, as_path
from avinas_cli.game.seeds import normalise
from avinas_cli.hosting.catalogue import look_again
from avinas_cli.hosting.host import Host
from avinas_cli.hosting.specs import Limits
from avinas_cli.league.admission import Entrant, admit_arguments, why_unbuilt
from avinas_cli.league.backends import Backend, local_backend
from avinas_cli.league.confinement import trial_limits
from avinas_cli.league.enrolment import Enrolment
from avinas_cli.league.folder import Folder, file_name, folder_name
from avinas_cli.league.league import League, Notify
from avinas_cli.league.results import LeagueResult
from avinas_cli.league.runner import Outcome, Runner
from avinas_cli.league.seeding import kept_field, seeded_field
from avinas_cli.league.stages import run_stages
from avinas_cli.league.totals import Collector
from avinas_cli.results.manifest import Manifest, SequentialTest
from avinas_cli.workers import core_count


@dataclass
class Running:
    """Where and how to play, none of which changes a result."""

    out: StrPath | None
    workers: int | None
    scheduler: str | None
    resume: bool
    fresh: bool
    notify: Notify
    progress: Callable[[Collector], None]

    def folder(self, settings: Settings) -> Folder:
        name = folder_name(settings.name) if os.name == "nt" else settings.name
        return Folder(as_path(self.out or Path(RESULTS_FOLDER, name)))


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
    how = Running(out, workers, scheduler, resume, fresh, notify, progress)
    settings, admit, enrolment = _read(tournament, flags, public, how)
    limits = enrolment.limits(how.folder(settings).path, notify, kept_field(enrolment))
    with open_runner(settings, admit, limits, how) as runner:
        if not settings.schedule.has_stages:
            return runner.run(resume, fresh).result(notices)
        earlier = enrolment.seeding if settings.seeding else None
        return run_stages(runner, resume, fresh, earlier).result(notices)


def commit_league(file: Path, how: Running, **flags: Any) -> Manifest:
    """Draw the league's secret seed, and fix its terms."""
    settings, admit, enrolment = _read(file, flags, None, how)
    if settings.schedule.has_stages:
        raise InputError(
            "--commit is for a plain league", "with no `seed`, this one's is secret too", file=file
        )
    if settings.seed not in (None, SECRET):
        raise InputError("--commit draws a secret seed", "remove the seed that is given", file=file)
    settings.seed = SECRET
    limits = enrolment.limits(how.folder(settings).path, how.notify)
    with open_runner(settings, admit, limits, how) as runner:
        return runner.commit(how.fresh)


def _read(
    tournament: StrPath | Mapping[str, Any],
    flags: dict[str, Any],
    public: str | None,
    how: Running,
) -> tuple[Settings, Callable[[Host], League], Enrolment]:
    """The settings, a way to admit the entrants, and where those come from."""
    look_again()
    if isinstance(tournament, Mapping):
        file, (settings, entries) = None, read_settings(tournament)
    elif isinstance(tournament, str | os.PathLike):
        file = Path(tournament)
        settings, entries = read_tournament(file)
    else:
        raise InputError('give a tournament file, or settings such as {"entrants": [...]}')
    settings = overridden(settings, **flags)
    if public is not None and not (public := " ".join(normalise(str(public)).split())):
        raise InputError("--public is empty", "give the value that was announced")

    out = how.folder(settings).path
    enrolment = Enrolment(settings, entries, file, None if how.fresh else out)
    if settings.seeding and enrolment.seeding.resolve() == out.resolve():
        raise InputError(
            "its results give the seeding", "choose another folder with --out", file=out
        )

    def admit(host: Host) -> League:
        if settings.seeding:
            entrants = enrolment.require_enough(seeded_field(enrolment, host, how.notify))
        else:
            entrants = enrolment.require_enough(enrolment.admit(host, how.notify))
        name = file.name if file else None
        return League(settings, entrants, enrolment.home, None, name, public, enrolment.authors)

    return settings, admit, enrolment


def play_duel(
    settings: Settings, new: str, old: str, test: SequentialTest, how: Running
) -> Outcome:
    for unit, low, high in (("elo", test.elo0, test.elo1), ("rams", test.rams0, test.rams1)):
        if low is not None and high is not None and low >= high:
            raise InputError(
                f"--{unit}1 must be above --{unit}0, but {high:g} is not above {low:g}"
            )
    names = (re.split(r"[/\\:]", argument)[-1] for argument in (new, old))
    settings = msgspec.structs.replace(settings, name=file_name("-".join(("duel", *names))))

    def admit(host: Host) -> League:
        return League(settings, _duellists(new, old, host), Path(), test)

    entries = map(entry_from_argument, (new, old))
    limits = trial_limits(settings, entries, how.notify, folder=how.folder(settings).path)
    with open_runner(settings, admit, limits, how) as runner:
        return runner.run(how.resume, how.fresh)


def _duellists(new: str, old: str, host: Host) -> list[Entrant]:
    entrants = [admit_arguments([entry_from_argument(bot)], host)[0] for bot in (new, old)]
    for entrant in entrants:
        if problem := why_unbuilt(entrant, host):
            raise InputError(f"{entrant.name} cannot be built, so there can be no duel: {problem}")
    if entrants[0].name != entrants[1].name:
        return entrants
    labelled = zip(entrants, ("new", "old"), strict=True)
    return [Entrant(f"{entrant.name}-{label}", entrant.seatings) for entrant, label in labelled]


@contextmanager
def open_runner(
    settings: Settings, admit: Callable[[Host], League], limits: Limits, how: Running
) -> Iterator[Runner]:
    if how.resume and how.fresh:
        raise InputError("--resume keeps earlier results and --fresh sets them aside", "choose one")
    if how.workers is not None and how.workers not in range(1, MOST_WORKERS + 1):
        raise InputError(f"workers must be a whole number from 1 to {MOST_WORKERS}")
    if warning := settings.seed_warning(may_be_secret=True):
        how.notify(warning)
    folder = how.folder(settings)
    with Host(limits, for_caller=True) as host:
        if how.scheduler:
            backend = _cluster(how.scheduler, host)
        else:
            backend = local_backend(how.workers or core_count(), host)
        yield Runner(admit(host), folder, host, backend, how.notify, how.progress)


def _cluster(address: str, host: Host) -> Backend:
    try:
        from avinas_cli.league.cluster import cluster_backend
    except ImportError:
        fix = 'install avinas again with "[dask]" after its folder or wheel, as in ".[dask]"'
        raise InputError("--scheduler needs the dask extra", fix) from None
    return cluster_backend(address, host)
