"""One object for whatever a user gives as a PATH: a log, a league, a competition or a bundle."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from itertools import chain
from pathlib import Path

from msgspec import Raw, Struct

from avinas_cli.errors import InputError
from avinas_cli.logs.documents import read_json
from avinas_cli.logs.reading import LoggedMatch, OnDamage, read_log, refuse
from avinas_cli.logs.schedule import parse_id
from avinas_cli.logs.stored import bundle_of, stored_names
from avinas_cli.results.competition import Competition, read_competition
from avinas_cli.results.layout import COMPETITION_NAME, MANIFEST_NAME, STAGES_FOLDER, Layout
from avinas_cli.results.manifest import EntrantRecord, Manifest, read_manifest
from avinas_cli.results.register import Author, read_register, require_known
from avinas_cli.results.rulings import Rulings, read_rulings
from avinas_cli.results.seal import competition_seal, ruled_seal, seal_of

_REPLAY_LOG = re.compile(r"ruling-\d+\.jsonl")


def open_results(path: Path) -> "Results":
    """Opens a log, a folder of results or a bundle. Nothing is read until it is asked for."""
    return Results(path)


class Results:
    """Reads a log, a folder of results or a bundle.

    Each file is read once, so open the path again after writing to it.

    A log by itself has no manifest, rulings or register. Whatever is damaged raises InputError.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self.files = Layout(path)
        self.bundle = bundle_of(path)
        self._stages: dict[str, Results] = {}

    # What is there

    @cached_property
    def names(self) -> list[str]:
        return stored_names(self.path)

    @property
    def is_a_log(self) -> bool:
        return not (self.path.is_dir() or self.path == self.bundle or self.names)

    @property
    def log(self) -> Path:
        if self.is_a_log:
            return self.path
        is_zipped = self.files.zipped_log.name in self.names
        has_plain = self.files.log.name in self.names
        return self.files.zipped_log if is_zipped and not has_plain else self.files.log

    @property
    def replay_logs(self) -> list[Path]:
        """The logs of matches that were played again, whether or not a ruling names them."""
        names = filter(_REPLAY_LOG.fullmatch, self.names)
        cut, rulings = self.log_of_cut_ruling, self.whole.files.rulings
        if cut and (read_rulings(rulings) or Rulings([])).replay_in(Path(cut)):
            cut = ""  # that ruling was made after all
        return [self.path / name for name in names if name != cut]

    @cached_property
    def log_of_cut_ruling(self) -> str:
        """The name of the log of a ruling that was killed as it was being saved; or ""."""
        file = self.whole.files.ruling_begun
        name = file.read_text("utf-8", "replace") if file.is_file() else ""
        return name if _REPLAY_LOG.fullmatch(name) else ""

    # Its terms and its stages

    @cached_property
    def competition(self) -> Competition | None:
        if COMPETITION_NAME in self.names:
            return read_competition(self.files.competition)
        if self.has_lost_its_competition:
            problem = f"it has gone, though {STAGES_FOLDER}/ holds leagues"
            raise InputError(problem, "restore it", file=self.files.competition)
        return None

    @property
    def has_lost_its_competition(self) -> bool:
        others = {COMPETITION_NAME, MANIFEST_NAME, self.files.tuning.name, self.log.name}
        return others.isdisjoint(self.names) and bool(self.names and self.stage_folders)

    @cached_property
    def manifest(self) -> Manifest | None:
        """A league's, or the terms of a whole competition."""
        return self.competition.league if self.competition else read_manifest(self.files.manifest)

    @property
    def entrants(self) -> set[str]:
        """The entrants' names. In a season these are all that have ever played."""
        names = self.manifest.names if self.manifest else ()
        return {*names, *(self.competition.versions if self.competition else ())}

    def entrants_on_record(self) -> list[EntrantRecord]:
        """The entrants' records, from the manifest or from a tuning's stages.

        Damage is left for others to report.
        """
        with suppress(InputError, OSError):
            places = [self] if self.manifest else self.stage_folders
            return [one for place in places if place.manifest for one in place.manifest.entrants]
        return []

    @cached_property
    def whole(self) -> "Results":
        """The competition of which this is a stage; or else itself."""
        # The folder may have been given as `.`, or by a link.
        path = self.path if self.path.parent.name == STAGES_FOLDER else self.path.resolve()
        if path.parent.name != STAGES_FOLDER or self.is_a_log:
            return self
        above = Results(path.parent.parent)
        return above if COMPETITION_NAME in above.names else self

    @property
    def is_a_stage(self) -> bool:
        return self.whole is not self

    def stage(self, name: str) -> "Results":
        if name not in self._stages:
            self._stages[name] = Results(self.files.stages / name)
            self._stages[name].whole = self
        return self._stages[name]

    @property
    def stage_folders(self) -> list["Results"]:
        """All that hold a league, whether or not the competition lists them."""
        stages = map(self.stage, stored_names(self.files.stages))
        return [stage for stage in stages if MANIFEST_NAME in stage.names]

    @cached_property
    def leagues(self) -> list["Results"]:
        """A competition's stages, as far as they have begun; or else itself."""
        if not self.competition:
            return [self]
        stages = self.competition.stages
        return [
            self.stage(one.name) for one in stages if one.seal or self.stage(one.name).has_begun
        ]

    @property
    def has_begun(self) -> bool:
        if MANIFEST_NAME not in self.names or self.log.name not in self.names:
            return False
        return bool(self.bundle or self.log.stat().st_size)

    # What the organiser has decided, and knows

    @cached_property
    def rulings(self) -> Rulings:
        """A stage's are kept with its competition's."""
        if self.is_a_stage:
            return self.whole.rulings.of_stage(self.path.resolve().name)
        rulings = read_rulings(self.files.rulings)
        if rulings is None and (trace := self._trace_of_rulings()):
            raise InputError(
                f"it has gone, though {trace.name} shows that rulings were made",
                f"restore it or, if no ruling stands, remove {trace.name}",
                file=self.files.rulings,
            )
        return rulings or Rulings([])

    def _trace_of_rulings(self) -> Path | None:
        """Returns a file which shows that rulings were made, if there is one.

        Without this check, losing `rulings.json` would lift every disqualification.
        """
        with suppress(InputError):
            standings = read_json(self.files.standings, _StoredStandings, "")
            if standings and standings.rulings:
                return self.files.standings
        places = [self, *self.stage_folders]
        return next((log for place in places for log in place.replay_logs), None)

    @cached_property
    def stored_register(self) -> list[Author] | None:
        """The authors just as `register.json` has them; None if there is no such file."""
        return read_register(self.files.register) if self.path.is_dir() else None

    @cached_property
    def aliased(self) -> frozenset[str]:
        """The names that are aliases. A league of release 1.0 has them only in its registers."""
        authors = [one for place in {self, *self.leagues} for one in place.stored_register or ()]
        listed = frozenset(author.name for author in authors if author.has_alias)
        return listed.union(self.manifest.aliased if self.manifest else ())

    @property
    def aliases_to_explain(self) -> list[str]:
        """The aliases that the register must have. A bundle, even unpacked, has no register."""
        return self.manifest.aliased if self.manifest and self.manifest.home else []

    @property
    def register(self) -> list[Author]:
        """Refuses one that has lost an alias, so that nobody is exposed or taken for another."""
        authors = self.stored_register or []
        require_known(self.aliases_to_explain, authors, self.files.register)
        return authors

    # Its matches

    @property
    def matches_due(self) -> int:
        """How many one league's log should hold; 0 if only reading it would tell."""
        return 2 * len(self.manifest.scheduled()) if self.manifest and self.manifest.finished else 0

    def records(self, on_damage: OnDamage = refuse) -> Iterator[LoggedMatch]:
        """Yields every match in the logs, as it was first played."""
        for league in self.leagues:
            if league is not self and not league.names:
                on_damage(InputError("this stage has gone", "restore it", file=league.path))
            else:
                yield from read_log(league.log, on_damage)

    def matches(self, on_damage: OnDamage = refuse) -> Iterator[LoggedMatch]:
        """Yields the matches as the rulings leave them.

        A finished league that has lost some is damaged.
        """
        for league in self.leagues:
            yield from league.matches_under(league.rulings, on_damage)

    def matches_under(self, rulings: Rulings, on_damage: OnDamage) -> Iterator[LoggedMatch]:
        """Yields one league's matches under these rulings, which need not be today's."""
        matches = chain(self.whole_log(on_damage), self.replays(rulings, on_damage))
        return (rulings.applied(one) for one in matches if not rulings.setting_aside(one))

    def replays(self, rulings: Rulings, on_damage: OnDamage) -> Iterator[LoggedMatch]:
        """Each match of one league that was played again, whether or not it still counts."""
        for ruling in rulings.made:
            if ruling.sha256:
                yield from read_log(self.path / ruling.log_name, on_damage)

    def whole_log(self, on_damage: OnDamage) -> Iterator[LoggedMatch]:
        """The records of one league, which is damaged if it has lost some since it finished."""
        if not self.manifest or not self.manifest.finished:
            yield from self.records(on_damage)
            return
        schedule, places = self.manifest.scheduled(), set()
        for logged in self.records(on_damage):
            parsed = parse_id(logged.record.id)
            if parsed and (at := schedule.position(parsed[0])) is not None:
                places.add(2 * at + parsed[1] - 1)
            yield logged
        held, played = len(places), 2 * len(schedule)
        if held < played:
            problem = f"it has {held:,} of the {played:,} matches that the league finished with"
            fix = "restore it, play the rest with `avinas run --resume`, or give the log file alone"
            on_damage(InputError(problem, fix, file=self.log))

    # Its seal

    @cached_property
    def seal_as_played(self) -> str | None:
        """Returns the seal before any ruling; None until play is finished.

        For a league, this reads the log.
        """
        if not self.manifest or not self.manifest.finished:
            return None
        if self.competition:
            return competition_seal(self.competition)
        return seal_of(self.records(), self.manifest)

    @property
    def seal(self) -> str | None:
        return self.seal_as_played and ruled_seal(self.seal_as_played, self.rulings.made)


class _StoredStandings(Struct):
    rulings: list[Raw] = []
