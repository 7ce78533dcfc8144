"""The field of a league: its entrants and its submissions, under their aliases if they have any."""

from collections.abc import Callable, Collection, Iterable
from contextlib import suppress
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from avinas_cli.entrants.admission import admit_all, admit_submission, places_of
from avinas_cli.entrants.catalogue import is_bundled
from avinas_cli.entrants.course.inbox import Inbox, fit_name, read_inbox
from avinas_cli.entrants.course.sheet import read_sheet
from avinas_cli.entrants.course.sites import HandIn
from avinas_cli.entrants.course.who_is_who import ALIAS_TAKEN, Earlier, Listed, People, who_is_who
from avinas_cli.entrants.entrant import Entrant
from avinas_cli.entrants.entries import Entry, Given
from avinas_cli.entrants.packages.package import Package
from avinas_cli.entrants.settings import Settings
from avinas_cli.entrants.snapshots.bot_records import is_a_version_of, is_outside
from avinas_cli.entrants.snapshots.keeper import Keeper, Purpose
from avinas_cli.entrants.snapshots.kept_bots import version_of
from avinas_cli.entrants.submissions.files import digest_of
from avinas_cli.entrants.submissions.problems import PYPROJECT, REQUIREMENTS
from avinas_cli.entrants.submissions.uploads import submission_digest
from avinas_cli.entrants.tournament_file import wrong_size
from avinas_cli.errors import InputError
from avinas_cli.game.seeds import draw_seed, sha256
from avinas_cli.hosting.host import Host
from avinas_cli.hosting.specs import Isolation, Limits
from avinas_cli.play.confinement import has_submissions, league_limits
from avinas_cli.play.league import Notify
from avinas_cli.results import older_formats
from avinas_cli.results.manifest import BotRecord, EntrantRecord
from avinas_cli.results.open_results import Results, open_results
from avinas_cli.results.register import Author, require_known


class _Listed(NamedTuple):
    entrants: list[Entrant]
    problems: list[tuple[str, InputError]]  # of the others, each with its real name


class Enrolment:
    """Gathers a league's entrants, from its tournament file and its submissions.

    After `admit`, `authors` has everybody, whether or not they play.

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
        self.settings = settings
        self.entries = entries
        self.file = file
        self.begun = begun
        self.is_a_season = is_a_season
        self.home = file.parent if file else Path()
        inbox, self.roster, self.seeding = (
            self.home / Path(place).expanduser()
            for place in (settings.submissions, settings.roster, settings.seeding)
        )
        self.inbox = Inbox(inbox, [], {})
        if settings.submissions:
            self.inbox = read_inbox(inbox, not self._began_by_file_names, settings.file_names)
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
        return self.stored is not None and older_formats.began_by_file_names(self.stored)

    @cached_property
    def _left_out_for_good(self) -> dict[str, str]:
        if not self.stored:
            return {}
        return older_formats.left_out_for_good(self.stored, self.settings.seed is not None)

    @property
    def private(self) -> list[Path]:
        """The files and folders that no bot may see."""
        paths = self.inbox.private(self.home) if self.settings.submissions else []
        if self.file:
            paths.append(self.file)
        if self.settings.seeding:
            paths.append(self.seeding)
        if self.settings.roster:
            paths.append(self.roster)
        return paths

    def limits(self, folder: Path, notify: Notify, kept: Iterable[EntrantRecord] = ()) -> Limits:
        """Returns the limits under which this field plays.

        `kept` are any entrants that are to play from an earlier competition's copies.
        """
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

    def identify(self, host: Host, notify: Notify, regulars: Collection[str] = ()) -> People:
        """Says who is who. `regulars` are the entrants that have a version to fall back on."""
        earlier = Earlier(self._earlier_authors(), regulars, self._began_by_file_names)
        entrants, problems = self._admit_listed(
            host, notify, lambda real: self.is_a_season or earlier.name_of(real) in regulars
        )
        baselines = [one.name for one in entrants if _is_a_baseline(one)]
        listed = Listed([one.name for one in entrants], baselines, [real for real, _ in problems])
        sheet = read_sheet(self.roster) if self.settings.roster else None
        try:
            return who_is_who(
                self.inbox, sheet, listed, earlier, self.settings.aliases, draw_seed()
            )
        except InputError as error:
            raise error if error.file else error.at(sheet.file if sheet else self.file) from None

    def admit(
        self,
        host: Host,
        notify: Notify,
        regulars: Collection[str] = (),
        only: Collection[str] | None = None,
    ) -> list[Entrant]:
        """Tries everybody's bot, or `only` those authors'."""
        people = self.identify(host, notify, regulars)
        self.authors = people.authors
        for warning in people.warnings:
            notify(warning)
        assert self._listed
        listed, problems = self._listed
        entrants = [replace(one, name=people.public[one.name]) for one in listed]
        for real, problem in problems:
            if real in people.public:
                self._note_unfit(people.public[real], problem)
            else:
                self._leave_out(people.failed_newcomers[real], problem, notify)
        for hand_in, author in people.hand_ins:
            if only is not None and author.name not in only:
                continue
            author.upload = hash_of(hand_in)
            if why := self._left_out_for_good.get(author.file):
                author.left_out = why
            elif entrant := self._admit_hand_in(hand_in, author, host, notify, regulars):
                entrants.append(entrant)
        if self.stored:
            aliases, known = self.stored.aliases_to_explain, self._earlier_authors()
            require_known(aliases, [*known, *self.authors], self.stored.files.register)
        return [one for one in entrants if only is None or one.name in only]

    def _admit_hand_in(
        self, hand_in: HandIn, author: Author, host: Host, notify: Notify, regulars: Collection[str]
    ) -> Entrant | None:
        entry = self.inbox.entry(hand_in, author.name)
        entry.played, entry.resumes = self._played, not self.is_a_season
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

    def has_played(self, hand_in: HandIn) -> bool:
        """Whether these very files are on record."""
        with suppress(InputError):
            return submission_digest(hand_in.upload.read(self._played)) in self._played
        return False

    def keeper(self, host: Host, notify: Notify) -> Keeper:
        """Returns the keeper that copies this field's bots.

        A trusted bot plays in place, except in a season.
        """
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
        """Returns a value that changes whenever any bot does.

        No submission of the inbox is built or run for it.
        """
        entrants, problems = self._admit_listed(host, notify, may_fail=lambda _: True)
        listed = [entrant.record() for entrant in entrants]
        parts: list[object] = [(name, str(problem)) for name, problem in problems]
        parts += [(one.name, one.ids, one.is_late, hash_of(one)) for one in self.inbox.hand_ins]
        return [*listed, *parts]

    def _earlier_authors(self) -> list[Author]:
        """A register that has been emptied on purpose is made again from the roster."""
        if not self.stored or self.stored.stored_register == []:
            return []
        return self.stored.register

    def require_enough(self, entrants: list[Entrant]) -> list[Entrant]:
        self.require_size(len(entrants))
        return self.require_distinct(entrants)

    def require_size(self, entrants: int) -> None:
        if error := wrong_size(self.settings, entrants):
            fix = error.fix or "mend those that are left out, or add others"
            raise InputError(error.problem, fix, file=self.file or "settings")

    def require_distinct(self, entrants: list[Entrant]) -> list[Entrant]:
        if len({entrant.name for entrant in entrants}) < len(entrants):
            raise InputError(*ALIAS_TAKEN, file=self.roster)
        return entrants


def _is_a_baseline(entrant: Entrant) -> bool:
    source = entrant.at(0).source
    return source.bundled and entrant.name == source.name


def hash_of(hand_in: HandIn) -> str:
    """Returns a hash of the upload, or of the reason why it cannot be read."""
    try:
        return sha256(str(hand_in.refusal)) if hand_in.refusal else digest_of(hand_in.upload.read())
    except InputError as error:
        return sha256(str(error))
