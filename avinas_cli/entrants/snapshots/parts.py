"""Gathers all that one bot consists of: its own files, its libraries and the data on record."""

import sys
from collections.abc import Collection
from pathlib import Path

from msgspec.structs import replace

from avinas_cli.entrants.ignored_files import is_a_document
from avinas_cli.entrants.snapshots.bot_files import BotFiles
from avinas_cli.entrants.snapshots.bot_records import files_of_release_1, paths_on_record, record_of
from avinas_cli.entrants.snapshots.edit_guard import stamp_of
from avinas_cli.entrants.snapshots.libraries import Environment, Libraries
from avinas_cli.entrants.snapshots.snapshot import Snapshot
from avinas_cli.entrants.snapshots.watched_trial import Trial, watch
from avinas_cli.hosting.host import Host
from avinas_cli.hosting.missing_files import line_to_add, name_from
from avinas_cli.hosting.specs import Seating
from avinas_cli.results import older_formats
from avinas_cli.results.layout import SITE
from avinas_cli.results.manifest import BotRecord


class Parts:
    """A Python bot is tried in place as this is made. Raises InputError."""

    def __init__(
        self,
        host: Host,
        name: str,
        seating: Seating,
        rivals: Collection[Path],
        is_in_a_league: bool,
    ) -> None:
        self.seating, self.source = seating, seating.source
        self.own = BotFiles(seating, rivals, host.limits.private)
        self.files, modules = self.own.chosen(is_in_a_league)
        self.carried: set[Path] = set()
        self.trial = Trial() if self.source.command else self._try_in_place(host, name)
        written = filter(self.own.could_be_its_own, self.trial.written)
        self.written = set(written).difference(self.own.listed() if self.trial.written else ())
        opened = set(filter(self.own.could_be_its_own, self.trial.read - self.written))
        environment = Environment(self.source)
        modules.update(environment.modules_among(self.trial.read.difference(self.files, opened)))
        self.libraries = Libraries(environment, sorted(modules), self.own.may_take)
        self.opened = sorted(opened.difference(self.libraries.files.values()))

    def _try_in_place(self, host: Host, name: str) -> Trial:
        """Even in a sandbox it may read what lies near it, since nothing that it learns is kept."""
        granted = tuple(map(str, (*self.own.surroundings(), *filter(None, sys.path))))
        source = replace(self.source, granted=granted)
        return watch(host, name, replace(self.seating, source=source))

    def add_opened(self, anywhere: bool) -> None:
        """Takes in the data that it opened in its own folder, or else `anywhere` near it."""
        self.files += self.opened if anywhere else self.own.beside(self.opened, with_the_rest=False)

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
        """An author cannot list `files` in a command, so a sandboxed trial gets all its folder."""
        beside = self.own.beside((), with_the_rest=True) if with_what_is_beside else []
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
