"""Puts a league or a duel together from what the user gave, and plays it."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from avinas_cli.config.defaults import RESULTS_FOLDER
from avinas_cli.config.entries import Entry, entry_from_argument
from avinas_cli.config.settings import Settings
from avinas_cli.errors import InputError
from avinas_cli.hosting.host import Host
from avinas_cli.league.admission import Entrant, admit_all, admit_arguments, why_unbuilt
from avinas_cli.league.backends import Backend, local_backend
from avinas_cli.league.folder import Folder, file_name, limits_for
from avinas_cli.league.league import League, Notify
from avinas_cli.league.runner import Outcome, Runner
from avinas_cli.league.totals import Collector
from avinas_cli.logs.manifest import SequentialTest
from avinas_cli.workers import core_count


@dataclass
class Running:
    """Where and how to play, none of which changes a result."""

    out: Path | None
    workers: int | None
    scheduler: str | None
    resume: bool
    fresh: bool
    notify: Notify
    progress: Callable[[Collector], None]


def play_tournament(settings: Settings, entries: list[Entry], file: Path, how: Running) -> Outcome:
    def admit(host: Host) -> League:
        return League(settings, admit_all(entries, file, host), file.parent, tournament=file.name)

    return _play(settings, admit, [file], how)


def play_duel(
    settings: Settings, new: str, old: str, test: SequentialTest, how: Running
) -> Outcome:
    if test.elo0 >= test.elo1:
        order = f"{test.elo1:g} is not above {test.elo0:g}"
        raise InputError(f"--elo1 must be above --elo0, but {order}")
    names = (re.split(r"[/\\:]", argument)[-1] for argument in (new, old))
    settings = settings.overridden(name=file_name("-".join(("duel", *names))))
    return _play(
        settings, lambda host: League(settings, _duellists(new, old, host), Path(), test), [], how
    )


def _duellists(new: str, old: str, host: Host) -> list[Entrant]:
    entrants = [admit_arguments([entry_from_argument(bot)], host)[0] for bot in (new, old)]
    for entrant in entrants:
        if problem := why_unbuilt(entrant, host):
            raise InputError(f"{entrant.name} cannot be built, so there can be no duel: {problem}")
    if entrants[0].name != entrants[1].name:
        return entrants
    labelled = zip(entrants, ("new", "old"), strict=True)
    return [Entrant(f"{entrant.name}-{label}", entrant.seatings) for entrant, label in labelled]


def _play(
    settings: Settings, admit: Callable[[Host], League], private: list[Path], how: Running
) -> Outcome:
    if how.resume and how.fresh:
        raise InputError("--resume keeps earlier results and --fresh sets them aside; choose one")
    if warning := settings.seed_warning(may_be_secret=True):
        how.notify(warning)
    folder = Folder(how.out or Path(RESULTS_FOLDER, settings.name))
    with Host(limits_for(settings, private, folder.path)) as host:
        if how.scheduler:
            backend = _cluster(how.scheduler, host)
        else:
            backend = local_backend(how.workers or core_count(), host)
        runner = Runner(admit(host), folder, host, backend, how.notify, how.progress)
        return runner.run(how.resume, how.fresh)


def _cluster(address: str, host: Host) -> Backend:
    try:
        from avinas_cli.league.cluster import cluster_backend
    except ImportError:
        fix = 'run `pip install ".[dask]"` in a checkout of avinas'
        raise InputError(f"--scheduler needs the dask extra; {fix}") from None
    return cluster_backend(address, host)
