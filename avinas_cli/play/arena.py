"""The one way to play: an `Arena` admits entrants, and plays a match, a league or a re-run."""

import os
import tempfile
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Self

from msgspec.structs import replace

from avinas_cli.entrants.admission import admit_arguments, places_of, why_unbuilt
from avinas_cli.entrants.catalogue import object_source
from avinas_cli.entrants.defaults import MOST_WORKERS, RESULTS_FOLDER
from avinas_cli.entrants.entrant import Entrant
from avinas_cli.entrants.entries import Entry, Given, entry_from_argument
from avinas_cli.entrants.settings import Settings
from avinas_cli.entrants.snapshots.keeper import Keeper, Purpose
from avinas_cli.errors import InputError, Place, StrPath, as_path
from avinas_cli.game.records import MatchRecord
from avinas_cli.game.rules import Terms
from avinas_cli.hosting.host import Host
from avinas_cli.hosting.sandbox.scratch import remove_folder, secret_name
from avinas_cli.hosting.specs import Limits
from avinas_cli.play.backends.local import Backend, local_backend
from avinas_cli.play.confinement import trial_limits
from avinas_cli.play.league import League, Notify
from avinas_cli.play.logged_bots import LoggedBots
from avinas_cli.play.round import Onlooker, Played, referee_match
from avinas_cli.play.runner import Runner
from avinas_cli.play.totals import Collector
from avinas_cli.play.warnings import solver_warning
from avinas_cli.results.folder import Folder, folder_name
from avinas_cli.workers import core_count, silent


@dataclass(frozen=True, kw_only=True)
class RunOptions:
    """Where and how to play, none of which changes a result."""

    out: StrPath | None = None
    workers: int | None = None
    scheduler: str | None = None
    resume: bool = False
    fresh: bool = False
    notify: Notify = silent
    progress: Callable[[Collector], None] = silent

    def __post_init__(self) -> None:
        if self.resume and self.fresh:
            problem = "--resume keeps earlier results and --fresh sets them aside"
            raise InputError(problem, "choose one")
        if self.workers is not None and self.workers not in range(1, MOST_WORKERS + 1):
            raise InputError(f"workers must be a whole number from 1 to {MOST_WORKERS}")

    def folder(self, settings: Settings) -> Folder:
        name = folder_name(settings.name) if os.name == "nt" else settings.name
        return Folder(as_path(self.out or Path(RESULTS_FOLDER, name)))


class Arena:
    """Admits bots and plays matches, for every command.

    It keeps bots' processes between matches, so close it, or use it in a `with`.

    with Arena.for_trial(settings, ["greedy", "mine.py:Mine"]) as arena:
        greedy, mine = arena.admit(["greedy", "mine.py:Mine"])
        played = arena.play_match(settings.terms, "a seed", [greedy, mine, greedy, mine])
    """

    def __init__(self, limits: Limits, options: RunOptions | None = None) -> None:
        copies = Path(tempfile.gettempdir(), f"avinas-copies-{secret_name()}").resolve()
        self.limits = replace(limits, copies=str(copies))
        self.options = options or RunOptions()
        self.notify: Notify = cache(self.options.notify)  # each stage would say the same again
        self.host = Host(self.limits, for_caller=True)
        self.keeper = Keeper(self.host, notify=self.notify)

    @classmethod
    def for_trial(
        cls,
        settings: Settings,
        bots: Iterable[object],
        options: RunOptions | None = None,
        private: Iterable[Path] = (),
        folder: Folder | None = None,
        is_logged: bool = False,
    ) -> Self:
        """Makes an arena for an author's own experiment, whose results may go into `folder`."""
        options = options or RunOptions()
        entries = [entry_from_argument(bot) for bot in bots if isinstance(bot, str)]
        path = folder.path if folder else None
        arena = cls(trial_limits(settings, entries, options.notify, private, path), options)
        arena.keeper.purpose = Purpose.LOGGED_TRIAL if is_logged or folder else Purpose.TRIAL
        arena.keeper.field = places_of(entries, Path())
        if folder and not options.fresh:
            arena.keeper.earlier = folder.read().entrants_on_record()
        return arena

    def admit(self, bots: Iterable[object], env: dict[str, str] | None = None) -> list[Entrant]:
        """Each is an argument of a command, or a caller's class or instance."""
        entries = list(map(self._entry_of, bots))
        for entry in entries:
            entry.setup = replace(entry.setup, env=tuple(sorted((env or {}).items())))
        entrants = admit_arguments(entries, self.keeper)
        self._warn_of(entrants)
        return entrants

    def admit_sound(self, argument: str, name: str | None = None) -> Entrant:
        """Admits one bot, and raises InputError if it cannot be built.

        In a league such a bot would only forfeit.
        """
        entry = entry_from_argument(argument)
        if name:
            entry.name = Given(name, entry.place)
        (entrant,) = admit_arguments([entry], self.keeper)
        self._warn_of([entrant])
        if problem := why_unbuilt(entrant, self.host):
            raise InputError(f"{argument if name else entrant.name} cannot be built: {problem}")
        return entrant

    def play_match(
        self,
        terms: Terms,
        seed: str,
        entrants: Sequence[Entrant],
        onlooker: Onlooker | None = None,
    ) -> Played:
        """Plays one match, with `entrants` sitting N, E, S and W."""
        return referee_match(self.host, terms, seed, "match", entrants, onlooker)

    def find_again(self, record: MatchRecord, bots: LoggedBots) -> tuple[list[Entrant], list[str]]:
        """The bots of a logged match by seat, and how any have changed since."""
        entrants, edits = {}, []
        for name in dict.fromkeys(record.players.in_order()):
            try:
                entrants[name], change = bots.find(name, self.host)
            except InputError as error:
                raise InputError(f"{name!r} cannot be seated ({error})") from None
            if change:
                edits.append(change)
        self._warn_of(entrants.values())
        return [entrants[name] for name in record.players.in_order()], edits

    def play_again(self, record: MatchRecord, entrants: Sequence[Entrant]) -> Played:
        return referee_match(self.host, record.terms, str(record.seed), record.id, entrants)

    def runner(
        self, league: League, folder: Folder, progress: Callable[[Collector], None] | None = None
    ) -> Runner:
        """What plays that league into that folder, or commits to its seed."""
        self.warn_of_seed(league.settings)
        self._warn_of(league.entrants)
        progress = progress or self.options.progress
        return Runner(league, folder, self.host, self._backend, self.notify, progress)

    @cached_property
    def _backend(self) -> Backend:
        if not self.options.scheduler:
            return local_backend(self.options.workers or core_count(), self.host)
        try:
            from avinas_cli.play.backends.cluster import cluster_backend
        except ImportError:
            fix = 'install avinas again with "[dask]" after its folder or wheel, as in ".[dask]"'
            raise InputError("--scheduler needs the dask extra", fix) from None
        return cluster_backend(self.options.scheduler, self.host)

    def _entry_of(self, bot: object) -> Entry:
        if isinstance(bot, str):
            return entry_from_argument(bot)
        source = object_source(bot)
        if not self.host.runs_inline(source):
            fix = "to isolate it, save it in a file and name it as FILE.py:CLASS"
            raise InputError(f"{source.name} is an object, so it can only play inline", fix)
        return Entry(Place(source.name), [], given_object=source)

    def warn_of_seed(self, settings: Settings) -> None:
        if warning := settings.seed_warning(may_be_secret=True):
            self.notify(warning)

    def _warn_of(self, entrants: Collection[Entrant]) -> None:
        for entrant in entrants:
            if entrant.hint:
                self.notify(f"warning: {entrant.name}: {entrant.hint}")
        if warning := solver_warning(entrants, self.host):
            self.notify(warning)

    def close(self) -> None:
        self.host.close()
        remove_folder(self.limits.copies)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
