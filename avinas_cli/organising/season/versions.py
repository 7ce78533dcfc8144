"""Decides which version of each entrant plays in a season's next stage."""

from collections.abc import Collection

from avinas_cli.entrants.entrant import Entrant
from avinas_cli.entrants.snapshots.bot_records import change_in, files_added
from avinas_cli.entrants.snapshots.kept_bots import keep_bots, kept_entrant
from avinas_cli.errors import InputError
from avinas_cli.play.arena import Arena
from avinas_cli.play.field import Enrolment
from avinas_cli.results.competition import Competition
from avinas_cli.results.folder import Folder
from avinas_cli.results.manifest import EntrantRecord
from avinas_cli.results.register import Author


class Intake:
    """`field` has each entrant's version. New ones are kept, and put in `versions`."""

    def __init__(
        self, enrolment: Enrolment, season: Competition | None, folder: Folder, arena: Arena
    ) -> None:
        self.enrolment = enrolment
        self.folder = folder
        self.arena = arena
        self.stored = folder.read()
        self.versions: dict[str, list[EntrantRecord]] = season.versions if season else {}
        stages = season.stages if season else []
        self._last = {name: number for stage in stages for name, number in stage.field.items()}
        self.field: dict[str, int] = {}

    def take(self) -> None:
        unfit = self.enrolment.unfit
        admitted = self.enrolment.admit(self.arena.host, self.arena.notify, self._last)
        self.enrolment.require_distinct(admitted)
        order = {name: at for at, name in enumerate(self._last)}
        for entrant in admitted:
            unfit.pop(entrant.name, None)
            self.field[entrant.name] = self._version_of(entrant)
        names = list(self.field)
        for name in sorted(unfit, key=order.__getitem__):
            author = self._author_of(name)
            if why := self._why_it_cannot_play_on(name):
                author.file, author.left_out = author.file or name, f"{unfit.pop(name)}; {why}"
                self.arena.notify(f"warning: {author.submission} is left out: {author.left_out}")
            else:
                author.left_out, author.refused = "", unfit[name]
                names.insert(order[name], name)  # a gauntlet's challengers must stay in front
        self.field = {name: self.field.get(name) or self._last[name] for name in names}
        self._describe_what_plays()

    def take_late(self, names: Collection[str]) -> list[Author]:
        """Takes in these authors' uploads alone, and returns the register with their new rows."""
        admitted = self.enrolment.admit(self.arena.host, self.arena.notify, self._last, only=names)
        self.field = {entrant.name: self._version_of(entrant) for entrant in admitted}
        self._describe_what_plays()
        new = {one.name: one for one in self.enrolment.authors if one.name in self.field}
        return [*(one for one in self.stored.register if one.name not in new), *new.values()]

    def _describe_what_plays(self) -> None:
        """Where an earlier upload plays on, its author's row keeps that one's lateness and name."""
        earlier = {one.name: one for one in self.stored.stored_register or ()}
        for author in self.enrolment.authors:
            if not (was := earlier.get(author.name)) or author.name not in self.field:
                continue
            if author.refused:
                author.late, author.played_file = was.late, was.played_file or was.file
            elif self.field[author.name] == self._last.get(author.name) and was.late is False:
                author.late = False

    def _version_of(self, entrant: Entrant) -> int:
        record, known = entrant.record(), self.versions.setdefault(entrant.name, [])
        for number, earlier in enumerate(known, 1):
            # What an earlier release left out of a copy is kept from now on, as a new version.
            has_more = any(map(files_added, earlier.bots, record.bots))
            if not change_in(earlier, entrant) and not has_more:
                return number
        if entrant.hint:
            self.arena.notify(f"warning: {entrant.name}: {entrant.hint}")
        keep_bots([entrant], self.folder.kept)
        known.append(record)
        return len(known)

    def _last_version(self, name: str) -> Entrant:
        record = self.versions[name][self._last[name] - 1]
        return kept_entrant(record, self.folder.kept, self.enrolment.home, self.arena.host)

    def _why_it_cannot_play_on(self, name: str) -> str:
        """A package that its last version needs may have gone from the index."""
        try:
            self._last_version(name)
        except InputError as error:
            return f"the last version of {error.explanation}"
        return ""

    def _author_of(self, name: str) -> Author:
        authors = self.enrolment.authors
        if not (author := next((one for one in authors if one.name == name), None)):
            authors.append(author := Author(name, name))
        return author
