"""Finds again the bots that played in a log."""

import hashlib
from functools import cached_property
from pathlib import Path

from msgspec.structs import replace

from avinas_cli.entrants.admission import admit_arguments
from avinas_cli.entrants.entrant import Entrant
from avinas_cli.entrants.entries import HUMAN, entry_from_argument
from avinas_cli.entrants.settings import Settings
from avinas_cli.entrants.snapshots.bot_records import (
    as_it_is_now,
    change_in,
    is_bundled_record,
    newer_than_its_copy,
    seating_from_record,
)
from avinas_cli.entrants.snapshots.keeper import Keeper, Purpose
from avinas_cli.entrants.snapshots.kept_bots import restore, version_of
from avinas_cli.entrants.submissions.cache import cached
from avinas_cli.entrants.submissions.files import BUNDLE, read_files, write_files
from avinas_cli.entrants.submissions.preparing import submission_at
from avinas_cli.errors import InputError
from avinas_cli.hosting.host import Host
from avinas_cli.hosting.specs import Isolation, Limits, Seating
from avinas_cli.play.confinement import limits_for
from avinas_cli.results.layout import KEPT_FOLDER, bots_file
from avinas_cli.results.manifest import BotRecord, read_manifest
from avinas_cli.results.open_results import open_results


class LoggedBots:
    def __init__(self, log: Path) -> None:
        self.log = log
        self.folder = open_results(log.parent)
        self.manifest = read_manifest(bots_file(log)) or read_manifest(self.folder.files.manifest)
        self._records = {one.name: one for one in self.manifest.entrants} if self.manifest else {}
        ruling = self.folder.rulings.replay_in(log) if self.manifest else None
        # In place of the league's and the bots'.
        self.move_time = ruling.move_time if ruling else None

    def limits(self, seed: str | None, isolation: Isolation | None) -> Limits:
        """Returns the limits under which the league was played, with another isolation if given."""
        settings, manifest = Settings(seed=seed), self.manifest
        if manifest:
            settings.move_time = self.move_time or manifest.move_time
            settings.start_time, settings.memory_limit = manifest.start_time, manifest.memory_limit
            settings.allow_bundled = manifest.allow_bundled
            if manifest.isolation in tuple(Isolation):
                settings.isolation = Isolation(manifest.isolation)
        if self.folder.bundle:
            settings.isolation = Isolation.SANDBOX  # whatever the stranger who made it says
        if isolation not in (None, Isolation.AUTO):
            settings.isolation = isolation
        folder = self.folder.whole.path if self.folder.files.manifest.exists() else None
        return limits_for(settings, [self.log, bots_file(self.log)], folder)

    @property
    def aliased(self) -> frozenset[str]:
        return self.folder.aliased.union(self.manifest.aliased if self.manifest else ())

    def has_record_of(self, name: str) -> bool:
        return name in self._records

    def find(self, name: str, host: Host) -> tuple[Entrant, str | None]:
        """The entrant, and how it has changed since. Raises InputError."""
        if name not in self._records:
            return _installed_bot(name, host), None
        was = self._records[name]
        found = [self._found(name, bot, host) for bot in was.bots]
        seatings, records, originals = zip(*found, strict=True)
        entrant = Entrant(name, seatings, records, originals)
        change = change_in(was, entrant)
        for bot, seating in zip(was.bots, seatings, strict=True):
            if bot.submission and bot.source_sha256 != seating.source.submission:
                change = f"the copy of {name!r} is not as it was handed in"
            if seating.source.copy and (version := newer_than_its_copy(bot)):
                change = f"{name!r} has changed from version {bot.version} to {version}"
        seatings = tuple(replace(s, move_time=self.move_time or s.move_time) for s in seatings)
        return replace(entrant, seatings=seatings, bots=tuple(was.bots)), change

    def kept_folder(self, bot: BotRecord) -> Path | None:
        copy = self.store / version_of(bot)
        needs_no_files = bot.launch and not bot.files_sha256 and self.folder.bundle
        return copy if copy.is_dir() or needs_no_files else None

    @cached_property
    def store(self) -> Path:
        """A bundle's copies are unpacked into the cache."""
        if not (bundle := self.folder.bundle):
            return self.folder.whole.files.kept
        with bundle.open("rb") as stream:
            key = hashlib.file_digest(stream, "sha256").hexdigest()

        def unpack(folder: Path) -> None:
            write_files(read_files(bundle, BUNDLE, f"{KEPT_FOLDER}/"), folder)

        return cached("bundles", key, unpack) / KEPT_FOLDER

    def _found(self, name: str, bot: BotRecord, host: Host) -> tuple[Seating, BotRecord, Seating]:
        """What is to play, its record as it is now, and the bot where it was found."""
        assert self.manifest
        # The folder may have moved with the bots, or away from them.
        homes = [] if self.folder.bundle else [self.log.parent / one for one in self.manifest.home]
        if kept := self.kept_folder(bot):
            seating = restore(name, bot, kept, next(iter(homes), None), host)
            return seating, bot, seating
        if self.folder.bundle and not is_bundled_record(bot):
            raise InputError("its files are only in a bundle made by `avinas bundle --sources`")
        if bot.submission or bot.withheld:
            raise InputError(f"its files are not in {KEPT_FOLDER}")
        if self.folder.bundle:
            seating = seating_from_record(replace(bot, dir="", env={}, files=()), Path())
            return seating, bot, seating
        original = _in_place(bot, [*homes, Path()])
        was_confined = self.manifest.isolation == Isolation.SANDBOX
        purpose = Purpose.TRIAL if was_confined else Purpose.UNCONFINED_AGAIN
        keeper = Keeper(host, purpose, self._main_files(original), [self._records[name]])
        return keeper.take(name, original).seating, as_it_is_now(bot, original), original

    def _main_files(self, neighbour: Seating) -> set[Path]:
        """Returns the files of all the league's Python bots, if they lie as this one does."""
        bots = (bot for entrant in self._records.values() for bot in entrant.bots)
        files = (Path(bot.dir, (bot.bot or "").rpartition(":")[0]) for bot in bots)
        return {(neighbour.source.home / file).resolve() for file in files if file.suffix == ".py"}


def _in_place(bot: BotRecord, homes: list[Path]) -> Seating:
    failures = []
    for home in homes:
        try:
            return seating_from_record(bot, home)
        except InputError as error:
            failures.append(error)
    raise failures[0]


def _installed_bot(name: str, host: Host) -> Entrant:
    if name == HUMAN:
        raise InputError("a person's choices cannot be played again")
    entry = entry_from_argument(name)
    # A name must never start a program.
    if not entry.specs or ":" in (spec := entry.bots[0].text) or submission_at(spec, Path()):
        raise InputError("it is not the name of an installed bot")
    return Entrant(name, admit_arguments([entry], Keeper(host))[0].seatings)
