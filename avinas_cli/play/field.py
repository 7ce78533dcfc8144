"""The field of a league: its entrants and its submissions, under their aliases if they have any."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable
from contextlib import suppress
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from avinas_cli.entrants.admission import admit_all, admit_submission, places_of
from avinas_cli.entrants.authors import give_names, recognise
from avinas_cli.entrants.catalogue import is_bundled
from avinas_cli.entrants.entrant import Entrant
from avinas_cli.entrants.entries import Entry, Given
from avinas_cli.entrants.packages.package import Package
from avinas_cli.entrants.settings import Settings
from avinas_cli.entrants.snapshots.bot_records import is_a_version_of, is_outside
from avinas_cli.entrants.snapshots.keeper import Keeper, Purpose
from avinas_cli.entrants.snapshots.kept_bots import version_of
from avinas_cli.entrants.submissions.files import digest_of
from avinas_cli.entrants.submissions.inbox import Inbox, fit_name, read_inbox
from avinas_cli.entrants.submissions.problems import PYPROJECT, REQUIREMENTS
from avinas_cli.entrants.submissions.roster import Roster, fold, read_roster
from avinas_cli.entrants.submissions.sites import TYPED, HandIn
from avinas_cli.entrants.tournament_file import wrong_size
from avinas_cli.errors import InputError, printable
from avinas_cli.game.seeds import draw_seed
from avinas_cli.hosting.host import Host
from avinas_cli.hosting.specs import Isolation, Limits
from avinas_cli.play.confinement import has_submissions, league_limits
from avinas_cli.play.league import Notify
from avinas_cli.results.manifest import BotRecord, EntrantRecord
from avinas_cli.results.open_results import Results, open_results
from avinas_cli.results.register import Author, clashing, require_known


class _Listed(NamedTuple):
    entrants: list[Entrant]
    problems: list[tuple[str, InputError]]  # of the others, each with its real name


class Enrolment:
    """Construct it, and `admit`. Then `authors` has everybody, whether or not they play.

    `begun` is a folder whose results are to be carried on.
    """

    def __init__(
        self,
        settings: Settings,
        entries: list[Entry],
        file: Path | None,
        begun: Path | None,
        is_a_season: bool = False,
    ) -> None:
        self.settings, self.entries, self.file, self.begun = settings, entries, file, begun
        self.is_a_season = is_a_season
        self.home = file.parent if file else Path()
        inbox, self.roster, self.seeding = (
            self.home / Path(place).expanduser()
            for place in (settings.submissions, settings.roster, settings.seeding)
        )
        self.inbox = Inbox(inbox, [], {})
        if settings.submissions:
            self.inbox = read_inbox(inbox, knows_sites=not self._began_by_file_names)
        self.authors: list[Author] = []
        self.unfit: dict[str, str] = {}  # why, for each of the `regulars` that cannot be admitted
        self.lacks_packages = False  # whether any failed for want of one, which may yet appear
        self._listed: _Listed | None = None

    @property
    def seeded_by(self) -> Path | None:
        return self.seeding if self.settings.seeding else None

    @cached_property
    def stored(self) -> Results | None:
        return open_results(self.begun) if self.begun else None

    @cached_property
    def _began_by_file_names(self) -> bool:
        """A league of release 1.0 took each file for a bot, and can take no new version."""
        with suppress(InputError):  # whatever is damaged is reported in its turn
            if self.stored and not (self.stored.competition and self.stored.competition.versions):
                return any(one.file and not one.ids for one in self.stored.stored_register or ())
        return False

    @property
    def private(self) -> list[Path]:
        """What no bot may see."""
        paths = self.inbox.private(self.home) if self.settings.submissions else []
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
        submissions = bool(self.inbox.hand_ins) or has_submissions(self.entries, self.home)
        submissions |= any(bot.submission for entrant in kept for bot in entrant.bots)
        are_bundled = all(
            entry.command is None and all(map(is_bundled, entry.specs)) for entry in self.entries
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
        handed_in = {fold(one.name) for one in self.inbox.hand_ins}
        # A submission may have the name of one of the organiser's own entrants, but is not that.
        listed_as = {fold(one.submission): one.name for one in earlier if not one.file}
        entrants, problems = self._admit_listed(
            host,
            notify,
            lambda real: self.is_a_season or listed_as.get(fold(real), real) in regulars,
        )
        failed = []  # the newcomers among them
        for real, problem in problems:
            if (name := listed_as.get(fold(real), real)) in regulars:
                self._note_unfit(name, problem)
            else:
                failed.append((real, problem))
        excused = [real for real, _ in problems]
        with_rows = [one.name for one in entrants if self._may_have_a_row(one, handed_in)]
        roster = self._read_roster([*excused, *with_rows], notify)
        of_listed = {name: row for name in with_rows if (row := roster.present.pop(name, None))}
        for name, author in of_listed.items():
            _rename(author, name)
        hand_ins = [one for one in self.inbox.hand_ins if one.name not in roster.copies]
        of_inbox = [self._author_of(one, roster, notify) for one in hand_ins]
        self._warn_of_what_is_odd(of_inbox, notify)
        absent = [*roster.present.values(), *roster.absent]
        authors = [*of_listed.values(), *of_inbox, *absent]
        before = recognise(authors, earlier)
        unaliased = [
            name for name, one in of_listed.items() if one.name == name and name in regulars
        ]
        give_names(authors, before, roster.salt if roster.has_aliases else None)
        for name in unaliased:  # each keeps the name that it has played under
            of_listed[name].name = name
        was = {id(author): old.name for author, old in zip(authors, before, strict=True) if old}

        entrants = [
            replace(one, name=of_listed[one.name].name) if one.name in of_listed else one
            for one in entrants
        ]
        taken = {*self.unfit, *(entrant.name for entrant in entrants)}
        self.authors += [*of_listed.values(), *of_inbox]
        for author in self.authors:
            name = was.get(id(author), author.submission)
            if name in regulars and not (author.file and name in taken):
                self._require_same_name(author, name)
        for hand_in, author in zip(hand_ins, of_inbox, strict=True):
            if author.name in taken:
                self._set_aside(author, notify)
            elif why := self._left_out_for_good(author, earlier):
                author.left_out = why
            elif entrant := self._admit_hand_in(hand_in, author, host, notify, regulars):
                entrants.append(entrant)
        for author in absent:
            self._add_absent(author, was.get(id(author)), taken, regulars)
        for real, problem in failed:
            row = next((one for one in absent if fold(one.submission) == fold(real)), None)
            if not row:
                self.authors.append(row := Author(real, real))
            row.file = real
            self._leave_out(row, problem, notify)
        self._add_leavers(earlier, regulars)
        if self.stored:
            aliases = self.stored.aliases_to_explain
            require_known(aliases, [*earlier, *self.authors], self.stored.files.register)
        return entrants

    def _warn_of_what_is_odd(self, authors: list[Author], notify: Notify) -> None:
        for name, why in self.inbox.ignored.items():
            if why == TYPED:
                notify(f"warning: {name} is ignored: {why}")
        rows = (one.columns.items() for one in authors)
        teams = Counter(team for row in rows for title, team in row if title.casefold() == "team")
        for team, count in teams.items():
            if team and count > 1:
                notify(f"warning: the team {team} has {count} different bots, and each plays")

    def _left_out_for_good(self, author: Author, earlier: list[Author]) -> str:
        """What release 1.0 could not load stays out of a league that nobody may join any more."""
        if not self._began_by_file_names or not self.stored or not self.stored.manifest:
            return ""
        manifest = self.stored.manifest
        is_revealed = manifest.seed and (manifest.seed_sha256 or self.settings.seed is None)
        if not is_revealed and not self.stored.competition:
            return ""
        return next((one.left_out for one in earlier if one.file == author.file), "")

    def _admit_hand_in(
        self, hand_in: HandIn, author: Author, host: Host, notify: Notify, regulars: Collection[str]
    ) -> Entrant | None:
        entry = self.inbox.entry(hand_in, author.name)
        entry.played = self._played
        try:
            return admit_submission(entry, host)
        except InputError as problem:
            if author.name in regulars:
                self._note_unfit(author.name, problem)
            else:
                self._leave_out(author, problem, notify)
        return None

    def _leave_out(self, author: Author, problem: InputError, notify: Notify) -> None:
        self.lacks_packages |= problem.file in (REQUIREMENTS, PYPROJECT)
        author.left_out = str(problem)
        notify(f"warning: {author.submission} is left out: {problem}")

    def _note_unfit(self, name: str, problem: InputError) -> None:
        self.unfit[name] = str(problem)
        self.lacks_packages |= problem.file in (REQUIREMENTS, PYPROJECT)

    @cached_property
    def _on_record(self) -> list[EntrantRecord]:
        """Every version of each entrant in the folder, the current ones first."""
        if not self.stored or not self.stored.manifest:
            return []
        versions = self.stored.competition.versions.values() if self.stored.competition else ()
        return [*self.stored.manifest.entrants, *chain(*versions)]

    @cached_property
    def _played(self) -> dict[str, BotRecord]:
        """The submissions that are on record in the folder, by their hashes."""
        bots = (bot for entrant in self._on_record for bot in entrant.bots)
        return {str(bot.source_sha256): bot for bot in bots if bot.submission}

    def keeper(self, host: Host, notify: Notify) -> Keeper:
        """What copies this field's bots. A trusted one plays in place, except in a season."""
        is_trusted = self.settings.isolation in (Isolation.INLINE, Isolation.PROCESS)
        in_place = is_trusted and not self.is_a_season
        return Keeper(
            host,
            Purpose.LEAGUE_IN_PLACE if in_place else Purpose.LEAGUE_OF_COPIES,
            field=places_of(self.entries, self.home),
            earlier=self.stored.entrants_on_record() if self.stored else [],
            notify=notify,
        )

    def _admit_listed(self, host: Host, notify: Notify, may_fail: Callable[[str], bool]) -> _Listed:
        """The entrants of the tournament file, which are fetched and tried only once."""
        if self._listed is None:
            problems: list[tuple[str, InputError]] = []

            def excuse(name: str, problem: InputError) -> bool:
                problems.append((name, problem))
                return may_fail(name)

            for entry in self.entries:
                entry.played = self._played
                self._recognise_packages(entry)
            reserved = {fit_name(one.name) for one in self.inbox.hand_ins}
            if self.is_a_season:  # or a newcomer would take over another's results
                reserved.update(entrant.name for entrant in self._on_record)
                reserved.update(one.submission for one in self._earlier_authors() if one.has_alias)
            entrants = admit_all(
                self.entries, self.file, self.keeper(host, notify), excuse, reserved
            )
            self._listed = _Listed(entrants, problems)
        return self._listed

    def _recognise_packages(self, entry: Entry) -> None:
        """A package keeps the name that it first played under, and outside a season its version."""
        if not entry.packages or not self.stored:
            return
        real_names = {one.name: one.submission for one in self._earlier_authors()}
        others = {one.name.text for one in self.entries if one.name and one is not entry}
        for entrant in self._on_record:
            name = real_names.get(entrant.name, entrant.name)
            pairs = [
                (bot, was)
                for bot, was in zip(entry.bots, entrant.bots, strict=False)
                if isinstance(bot, Package)
            ]
            if name in others or not pairs or not all(is_a_version_of(*pair) for pair in pairs):
                continue
            entry.name = entry.name or Given(name, entry.place)
            for package, was in pairs:
                copy = self.stored.files.kept / version_of(was)
                if not self.is_a_season and package.public == was.package and copy.is_dir():
                    entry.pinned[package] = was, copy
            return

    def fingerprint(self, host: Host, notify: Notify) -> list[object]:
        """It changes when any bot does. No submission of the inbox is built or run for it."""
        entrants, problems = self._admit_listed(host, notify, may_fail=lambda _: True)
        listed = [entrant.record() for entrant in entrants]
        parts: list[object] = [(name, str(problem)) for name, problem in problems]
        for one in self.inbox.hand_ins:
            try:
                state = one.refusal or digest_of(one.upload.read())
            except InputError as error:
                state = error
            parts.append((one.name, one.ids, one.is_late, str(state)))
        return [*listed, *parts]

    def _earlier_authors(self) -> list[Author]:
        """A register that has been emptied on purpose is made again from the roster."""
        if not self.stored or self.stored.stored_register == []:
            return []
        return self.stored.register

    def _read_roster(self, listed: list[str], notify: Notify) -> Roster:
        if not self.settings.roster:
            return Roster({}, [], self.settings.aliases, salt=draw_seed(), copies=set())
        roster = read_roster(self.roster, self.inbox.hand_ins, listed)
        if not roster.has_aliases and not self.settings.aliases:
            notify(
                f"{self.roster} has no column titled `alias`, so the results show real names;"
                " `aliases: true` would make some up"
            )
        return roster._replace(has_aliases=roster.has_aliases or self.settings.aliases)

    def _may_have_a_row(self, entrant: Entrant, inbox: Collection[str]) -> bool:
        """A student whose file is called greedy.py is not the bundled bot."""
        source = entrant.at(0).source
        is_baseline = source.bundled and entrant.name == source.name
        return fold(entrant.name) not in inbox and not (self.inbox.hand_ins and is_baseline)

    def _set_aside(self, author: Author, notify: Notify) -> None:
        if author.has_alias:
            raise self._clash()
        author.left_out = f"another entrant is called {author.name!r}; rename it"
        author.name = clashing(author.submission)
        notify(f"warning: {author.submission} is left out: {author.left_out}")

    def _add_absent(
        self, author: Author, was: str | None, taken: set[str], regulars: Collection[str]
    ) -> None:
        author.left_out = "no bot was handed in"
        if was and was in regulars:
            author.name, author.left_out = was, "it has left"
        elif author.name in taken and author.name == author.submission:
            author.name = clashing(author.name)
        self.authors.append(author)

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
            fix = error.fix or "mend those that are left out, or add others"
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

    def _author_of(self, hand_in: HandIn, roster: Roster, notify: Notify) -> Author:
        author = roster.present.pop(hand_in.name, None) or Author(hand_in.name, hand_in.name)
        if self.settings.roster and not author.columns:
            notify(f"warning: {hand_in.name} is not in the roster")
        if not hand_in.ids and fold(author.submission) == fold(hand_in.name):
            _rename(author, hand_in.name)
        author.file = printable(hand_in.upload.file)
        if not self._began_by_file_names and "team" not in author.ids:
            stored_as = fold(printable(hand_in.upload.parts[-1][0].name))
            author.ids = {**author.ids, **hand_in.ids, "file": stored_as}
        author.late = hand_in.is_late
        return author


def _rename(author: Author, real: str) -> None:
    """Any alias stays."""
    if author.name == author.submission:
        author.name = real
    author.submission = real
