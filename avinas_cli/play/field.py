"""The field of a league: its entrants and its submissions, under their aliases if they have any."""

from collections.abc import Collection, Iterable
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from avinas_cli.entrants.admission import Excuse, admit_all, admit_submission
from avinas_cli.entrants.catalogue import is_bundled
from avinas_cli.entrants.entrant import Entrant
from avinas_cli.entrants.entries import Entry, Given
from avinas_cli.entrants.settings import Settings
from avinas_cli.entrants.snapshots.bot_records import is_outside, put_on_record
from avinas_cli.entrants.submissions.files import digest_of, read_submission
from avinas_cli.entrants.submissions.inbox import inbox_entries
from avinas_cli.entrants.submissions.problems import REQUIREMENTS
from avinas_cli.entrants.submissions.roster import fold, read_roster
from avinas_cli.entrants.tournament_file import wrong_size
from avinas_cli.errors import InputError, printable
from avinas_cli.game.seeds import sha256
from avinas_cli.hosting.host import Host
from avinas_cli.hosting.specs import Limits
from avinas_cli.play.confinement import has_submissions, league_limits
from avinas_cli.play.league import Notify
from avinas_cli.results.manifest import EntrantRecord
from avinas_cli.results.open_results import Results, open_results
from avinas_cli.results.register import Author, clashing, require_known


class _Naming(NamedTuple):
    # Only under aliases. Without it, anybody could hash a classmate's name and find the alias.
    salt: str | None
    known: dict[str, str]  # the name that each has had so far, by its folded real name

    def name_for(self, row: Author, real: str) -> str:
        if row.name != row.submission:
            return row.name
        if not self.salt or not real:
            return real
        was = self.known.get(fold(real), "")
        if was.startswith("entrant-"):
            return was  # whatever has been added to the roster since
        return f"entrant-{sha256(self.salt + real)[:6]}"


class Enrolment:
    """Construct it, and `admit`. Then `authors` has everybody, whether or not they play.

    `begun` is a folder whose results are to be carried on.
    """

    def __init__(
        self, settings: Settings, entries: list[Entry], file: Path | None, begun: Path | None
    ) -> None:
        self.settings, self.entries, self.file, self.begun = settings, entries, file, begun
        self.home = file.parent if file else Path()
        self.inbox, self.roster, self.seeding = (
            self.home / Path(place).expanduser()
            for place in (settings.submissions, settings.roster, settings.seeding)
        )
        self.handed_in = inbox_entries(self.inbox) if settings.submissions else []
        self.authors: list[Author] = []
        self.unfit: dict[str, str] = {}  # why, for each of the `regulars` that cannot be admitted
        self.lacks_packages = False  # whether any failed for want of one, which may yet appear

    @property
    def seeded_by(self) -> Path | None:
        return self.seeding if self.settings.seeding else None

    @cached_property
    def stored(self) -> Results | None:
        return open_results(self.begun) if self.begun else None

    @property
    def private(self) -> list[Path]:
        """What no bot may see."""
        is_apart = self.settings.submissions and self.inbox.resolve() not in (
            self.home.resolve(),
            *self.home.resolve().parents,
        )
        paths = [self.inbox] if is_apart else [e.handed_in for e in self.handed_in if e.handed_in]
        if self.file:
            paths.append(self.file)
        if self.settings.seeding:
            paths.append(self.seeding)
        if self.settings.roster:
            paths.append(self.roster)
        return paths

    def limits(self, folder: Path, notify: Notify, kept: Iterable[EntrantRecord] = ()) -> Limits:
        """`kept` are any entrants that are to play from an earlier competition's copies."""
        kept = list(kept)
        submissions = bool(self.handed_in) or has_submissions(self.entries, self.home)
        submissions |= any(bot.submission for entrant in kept for bot in entrant.bots)
        are_bundled = all(
            entry.command is None and all(is_bundled(given.text) for given in entry.bots)
            for entry in self.entries
        )
        return league_limits(
            self.settings,
            notify,
            outside_bots=submissions or not are_bundled or any(map(is_outside, kept)),
            submissions=submissions,
            private=self.private,
            folder=folder,
        )

    def admit(self, host: Host, notify: Notify, regulars: Collection[str] = ()) -> list[Entrant]:
        """`regulars` are the entrants that have an earlier version to fall back on."""
        earlier = self._earlier_authors()
        inbox = {fold(entry.name.text) for entry in self.handed_in if entry.name}
        # A submission may have the name of one of the organiser's own entrants, but is not that.
        known = {fold(one.submission): one.name for one in earlier}
        listed_as = {real: name for real, name in known.items() if real not in inbox}
        excused: list[str] = []

        def excuse(real: str, problem: InputError) -> bool:
            excused.append(real)
            if (name := listed_as.get(fold(real), real)) in regulars:
                self.unfit[name] = str(problem)
                self.lacks_packages |= problem.file == REQUIREMENTS
            return name in regulars

        entrants = self._admit_listed(host, excuse)
        listed = [*excused, *(entrant.name for entrant in entrants)]
        roster, naming = self._read_roster([*listed, *inbox], known)
        if self.settings.roster and not naming.salt:
            notify(f"{self.roster} has no column titled `alias`, so the results show real names")
        for at, entrant in enumerate(entrants):
            if self._may_have_a_row(entrant, inbox) and (
                row := roster.pop(fold(entrant.name), None)
            ):
                is_old = entrant.name in regulars and row.name == row.submission
                row.name = entrant.name if is_old else naming.name_for(row, entrant.name)
                row.submission = entrant.name
                entrants[at] = replace(entrant, name=row.name)
                self.authors.append(row)
        taken = {*self.unfit, *(entrant.name for entrant in entrants)}
        for entry in self.handed_in:
            author = self._author_of(entry, roster, naming, notify)
            if author.name in taken:
                self._set_aside(author, notify)
                continue
            try:
                entrants.append(admit_submission(entry, host))
            except InputError as problem:
                self.lacks_packages |= problem.file == REQUIREMENTS
                if author.name in regulars:
                    self.unfit[author.name] = str(problem)
                else:
                    author.left_out = str(problem)
                    notify(f"warning: {author.submission} is left out: {problem}")
        for author in self.authors:
            was = known.get(fold(author.submission), author.submission)
            if was in regulars and not (author.file and was in taken):
                self._require_same_name(author, was)
        self._add_absent(roster.values(), naming, taken, regulars)
        self._add_leavers(earlier, regulars)
        if self.stored:
            require_known(
                self.stored.aliases_to_explain,
                [*earlier, *self.authors],
                self.stored.files.register,
            )
        return entrants

    def _admit_listed(self, host: Host, excuse: Excuse) -> list[Entrant]:
        return put_on_record(admit_all(self.entries, self.file, host, excuse), host, self.private)

    def fingerprint(self, host: Host) -> list[object]:
        """It changes when any bot does. No submission is built or run for it."""
        parts: list[object] = []

        def excuse(name: str, problem: InputError) -> bool:
            parts.append((name, str(problem)))
            return True

        listed = [entrant.record() for entrant in self._admit_listed(host, excuse)]
        for entry in self.handed_in:
            assert entry.handed_in
            try:
                state = entry.refusal or digest_of(read_submission(entry.handed_in))
            except InputError as error:
                state = error
            parts.append((str(entry.place), str(state)))
        return [*listed, *parts]

    def _earlier_authors(self) -> list[Author]:
        """A register that has been emptied on purpose is made again from the roster."""
        if not self.stored or self.stored.stored_register == []:
            return []
        return self.stored.register

    def _read_roster(
        self, names: list[str], known: dict[str, str]
    ) -> tuple[dict[str, Author], _Naming]:
        roster, aliased = read_roster(self.roster, names) if self.settings.roster else ({}, False)
        salt = sha256(repr(sorted(map(repr, roster.values())))) if aliased else None
        return roster, _Naming(salt, known)

    def _may_have_a_row(self, entrant: Entrant, inbox: Collection[str]) -> bool:
        """A student whose file is called greedy.py is not the bundled bot."""
        source = entrant.at(0).source
        is_baseline = source.bundled and entrant.name == source.name
        return fold(entrant.name) not in inbox and not (self.handed_in and is_baseline)

    def _set_aside(self, author: Author, notify: Notify) -> None:
        if author.has_alias:
            raise self._clash()
        author.left_out = f"another entrant is called {author.name!r}; rename it"
        author.name = clashing(author.submission)
        notify(f"warning: {author.submission} is left out: {author.left_out}")

    def _add_absent(
        self, rows: Iterable[Author], naming: _Naming, taken: set[str], regulars: Collection[str]
    ) -> None:
        for row in rows:
            was = naming.known.get(fold(row.submission))
            if was and was in regulars:
                self.authors.append(replace(row, name=was, left_out="it has left"))
                continue
            name = naming.name_for(row, row.submission)
            if name in taken and name == row.submission:
                name = clashing(name)
            self.authors.append(replace(row, name=name, left_out="nothing was handed in"))

    def _add_leavers(self, earlier: list[Author], regulars: Collection[str]) -> None:
        """Their aliases stay theirs, and so does any ruling, though the roster has lost them."""
        present = {author.name for author in self.authors}
        for author in earlier:
            if author.has_alias and author.name in regulars and author.name not in present:
                self.authors.append(replace(author, left_out="it has left", file="", refused=""))

    def require_enough(self, entrants: list[Entrant]) -> list[Entrant]:
        self.require_size(len(entrants))
        return self.require_distinct(entrants)

    def require_size(self, entrants: int) -> None:
        if error := wrong_size(self.settings, entrants):
            fix = error.fix or "`avinas check` says what to mend"
            raise InputError(error.problem, fix, file=self.file or "settings")

    def require_distinct(self, entrants: list[Entrant]) -> list[Entrant]:
        if len({entrant.name for entrant in entrants}) < len(entrants):
            raise self._clash()
        return entrants

    def _clash(self) -> InputError:
        return InputError("an alias is another entrant's name", "change it", file=self.roster)

    def _require_same_name(self, author: Author, was: str) -> None:
        """Its versions, its results and any ruling against it go by that name."""
        if author.name != was:
            place = self.roster if self.settings.roster else self.file
            raise InputError(
                f"{author.submission} has played as {was!r}, and cannot become {author.name!r}"
                " in the same season",
                "give it its earlier name as its alias",
                file=place,
            )

    def _author_of(
        self, entry: Entry, roster: dict[str, Author], naming: _Naming, notify: Notify
    ) -> Author:
        assert entry.name and entry.handed_in
        real = entry.name.text
        author = roster.pop(fold(real), None) or Author(real, real)
        if self.settings.roster and not author.columns:
            notify(f"warning: {real} is not in the roster")
        author.name = naming.name_for(author, real)
        author.submission = real
        author.file = printable(entry.handed_in.name)
        entry.name = Given(author.name, entry.place)
        self.authors.append(author)
        return author
