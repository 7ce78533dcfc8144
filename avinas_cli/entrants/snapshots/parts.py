"""Gathers all that one bot consists of: its own files, its libraries and the data on record."""

from collections.abc import Collection
from itertools import chain
from pathlib import Path

from msgspec.structs import replace

from avinas_cli.entrants.ignored_files import is_a_document
from avinas_cli.entrants.snapshots.bot_files import BotFiles
from avinas_cli.entrants.snapshots.bot_records import files_of_release_1, paths_on_record, record_of
from avinas_cli.entrants.snapshots.edit_guard import stamp_of
from avinas_cli.entrants.snapshots.libraries import Environment, Libraries
from avinas_cli.entrants.snapshots.snapshot import Snapshot
from avinas_cli.entrants.snapshots.virtualenvs import interpreters_in_reach
from avinas_cli.entrants.snapshots.watched_trial import Trial, watch
from avinas_cli.hosting.host import Host
from avinas_cli.hosting.missing_files import line_to_add, name_from
from avinas_cli.hosting.sandbox.toolchains import installation_of
from avinas_cli.hosting.specs import Seating
from avinas_cli.results import older_formats
from avinas_cli.results.layout import SITE
from avinas_cli.results.manifest import BotRecord

_REPEATS = 4


class Parts:
    """The files and libraries of one bot, which is tried in place first. Raises InputError."""

    def __init__(
        self,
        host: Host,
        name: str,
        seating: Seating,
        rivals: Collection[Path],
        is_in_a_league: bool,
    ) -> None:
        self.host = host
        self.name = name
        self.seating = seating
        self.source = seating.source
        self.own = BotFiles(seating, rivals, host.limits.private)
        self.files, modules = self.own.chosen(is_in_a_league)
        self.carried: set[Path] = set()
        # A program reports no file, and outside a sandbox it might leave one in its folder.
        self.is_tried = not self.source.command or (is_in_a_league and host.limits.sandboxed)
        self.trial = self._try_in_place() if self.is_tried else Trial()
        written = filter(self.own.could_be_its_own, self.trial.written)
        self.written = set(written).difference(self.own.listed() if self.trial.written else ())
        opened = set(filter(self.own.could_be_its_own, self.trial.read - self.written))
        environment = Environment(self.source)
        # Opening a library gets it onto the record only if every bot could read it anyway.
        modules.update(environment.modules_among(filter(self.own.is_a_library, self.trial.read)))
        self.libraries = Libraries(environment, sorted(modules), self.own)
        self.opened = sorted(opened.difference(self.libraries.files.values()))

    def _try_in_place(self) -> Trial:
        """Watches the original, which may read what lies near it. Nothing it learns is kept."""
        interpreters = map(installation_of, interpreters_in_reach(self.source))
        paths = (*self.own.surroundings(), *Environment(self.source).folders, *chain(*interpreters))
        source = replace(self.source, granted=tuple(map(str, paths)))
        return watch(self.host, self.name, replace(self.seating, source=source))

    def what_it_lacks(self, copy: Seating) -> str:
        """Says what to list if this copy plays otherwise than the original, and else nothing."""
        if not self.is_tried or (first := watch(self.host, self.name, copy)).is_like(self.trial):
            return ""
        if unlisted := self.what_is_unlisted():
            return unlisted
        if not first.has_started or not self.trial.has_started:
            return ""  # what it says if its copy fails is more help
        # A bot that goes by the clock or by unseeded chance differs from itself too.
        for _ in range(_REPEATS):
            again = watch(self.host, self.name, copy)
            if not again.is_like(first) or not self._try_in_place().is_like(self.trial):
                return ""
        return (
            "plays differently from its copy, so it uses a file that is no part of it; list that"
            " under its `files`, and open it by a relative name"
        )

    def add_opened(self, anywhere: bool) -> None:
        """Takes in the data that it opened in its own folders, or else `anywhere` near it."""
        self.files += self.opened if anywhere else filter(self.own.is_beside, self.opened)

    def carry_over(self, was: BotRecord, is_in_a_league: bool) -> None:
        """Takes in the files on an earlier record, where a release took data that nobody listed."""
        if not was.launch:
            self.carried.update(files_of_release_1(was, self.source))
            if not older_formats.change_in_files(was, self.source):
                self.carried.update(self.opened)  # release 0.1 put no data on record
        elif names := set(was.carried if is_in_a_league and was.launch.whole else was.files_sha256):
            for name, file in paths_on_record(was, self.source).items():
                if name in names and file.is_file() and name.startswith(f"{SITE}/"):
                    self.libraries.files.setdefault(name.removeprefix(f"{SITE}/"), file)
                elif name in names and file.is_file():
                    self.carried.add(file)
        self.carried.difference_update(self.files)
        self.files += sorted(self.carried)

    def snapshot(self, with_what_is_beside: bool = False) -> Snapshot:
        """Hashes them all. An author, who cannot list `files`, may get what is beside too."""
        beside = self.own.all_beside() if with_what_is_beside else []
        files = [file for file in dict.fromkeys([*self.files, *beside]) if file not in self.written]
        # An editable install's module moves in the copy, so the data beside it must move too.
        for folder in (root.parent for root in self.source.package_roots):
            for file in (one for one in files if folder in one.parents):
                self.libraries.files.setdefault(file.relative_to(folder).as_posix(), file)
        return Snapshot.in_place(self.seating, files, self.libraries)

    def record(self, snapshot: Snapshot) -> BotRecord:
        return record_of(self.seating, snapshot, self.written, self.carried)

    def what_is_unlisted(self) -> str:
        """Names the files that it opened though they are no part of it; empty if there are none."""
        unlisted = sorted(set(self.opened).difference(self.files))
        names = [name_from(self.source, file) for file in unlisted]
        return line_to_add(names, self.source) if names else ""

    def stamps(self) -> dict[str, object]:
        """A stamp of each file that must not change while the bot plays in place."""
        files = {*self.files, *self.opened, *self.libraries.files.values()} - self.written
        # Its own file plays from memory, and the author's other work may lie beside it.
        idle = {
            f for f in files if is_a_document(f.name) or (self.source.file and f.suffix == ".py")
        }
        spared = {Path(self.source.file), *(idle - self.trial.read)}
        return {str(file): stamp_of(str(file)) for file in sorted(files - spared)}
