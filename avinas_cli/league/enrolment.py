"""The field of a league: its entrants and its submissions, under their aliases if they have any."""

from collections.abc import Collection, Iterable
from pathlib import Path

from msgspec.structs import replace

from avinas_cli.config.entries import Entry, Given
from avinas_cli.config.settings import Settings
from avinas_cli.config.tournament_file import wrong_size
from avinas_cli.errors import InputError
from avinas_cli.game.seeds import sha256
from avinas_cli.hosting.host import Host
from avinas_cli.hosting.policy import can_sandbox
from avinas_cli.hosting.specs import Isolation
from avinas_cli.league.admission import Entrant, admit_all, admit_submission
from avinas_cli.league.league import Notify
from avinas_cli.logs.register import Author, read_register
from avinas_cli.submissions.inbox import inbox_entries
from avinas_cli.submissions.preparing import is_submission
from avinas_cli.submissions.problems import Unfit
from avinas_cli.submissions.roster import fold, read_roster

NO_SANDBOX = (
    "warning: this system has no sandbox, so submissions are built and run with all your rights,"
    " and can read each other's files and the seed"
)


def fit_for(
    settings: Settings, entries: Iterable[Entry], home: Path, notify: Notify | None = None
) -> Settings:
    """With submissions, `auto` means the sandbox."""
    specs = (given.text for entry in entries for given in entry.bots)
    if not settings.submissions and not any(is_submission(spec, home) for spec in specs):
        return settings
    if not can_sandbox():
        (notify or str)(NO_SANDBOX)
    elif settings.isolation is Isolation.AUTO:
        return replace(settings, isolation=Isolation.SANDBOX)
    return settings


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

    @property
    def private(self) -> list[Path]:
        """What no bot may see."""
        is_apart = self.settings.submissions and self.inbox.resolve() not in (
            self.home.resolve(),
            *self.home.resolve().parents,
        )
        paths = [self.inbox] if is_apart else [e.handed_in for e in self.handed_in if e.handed_in]
        paths += [self.seeding] * bool(self.settings.seeding)
        return [*filter(None, [self.file]), *paths, *[self.roster] * bool(self.settings.roster)]

    def admit(self, host: Host, notify: Notify, regulars: Collection[str] = ()) -> list[Entrant]:
        """`regulars` are the entrants that have an earlier version to fall back on."""
        earlier = read_register(self.begun) if self.begun else []
        known, names = {fold(one.submission): one.name for one in earlier}, []

        def excuse(real: str, problem: str) -> bool:
            names.append(real)
            if (name := known.get(fold(real), real)) in regulars:
                self.unfit[name] = problem
            return name in regulars

        entrants = admit_all(self.entries, self.file, host, excuse)
        names += [one.name for one in entrants] + [e.name.text for e in self.handed_in if e.name]
        roster, aliased = read_roster(self.roster, names) if self.settings.roster else ({}, False)
        # Without it, anybody could hash a classmate's name and find the alias.
        salt = sha256(repr(sorted(map(repr, roster.values())))) if aliased else None
        for at, entrant in enumerate(entrants):
            if author := roster.pop(fold(entrant.name), None):
                author.name = author.name if author.name != author.submission else entrant.name
                entrants[at] = Entrant(author.name, entrant.seatings)
                self.authors.append(author)
        for entry in self.handed_in:
            author = self._author_of(entry, roster, known, salt, notify)
            if any(entrant.name == author.name for entrant in entrants):
                entry.refusal = f"another entrant is called {author.name!r}; rename it"
            try:
                entrants.append(admit_submission(entry, host))
            except Unfit as problem:
                if not excuse(author.submission, str(problem)):
                    author.left_out = str(problem)
                    notify(f"warning: {author.submission} is left out: {problem}")
        for author in self.authors:
            if (was := known.get(fold(author.submission), author.submission)) in regulars:
                self._require_same_name(author, was)
        for author in roster.values():
            has_left = known.get(fold(author.submission)) in regulars
            author.name = known[fold(author.submission)] if has_left else author.name
            why = "it has left" if has_left else "nothing was handed in"
            self.authors.append(replace(author, left_out=why))
        return entrants

    def require_enough(self, entrants: list[Entrant]) -> list[Entrant]:
        if problem := wrong_size(self.settings, len(entrants)):
            raise InputError(
                f"{self.file or 'settings'}: {problem}; `avinas check` says what to mend"
            )
        return self.require_distinct(entrants)

    def require_distinct(self, entrants: list[Entrant]) -> list[Entrant]:
        if len({entrant.name for entrant in entrants}) < len(entrants):
            raise InputError(f"{self.roster}: an alias is another entrant's name; change it")
        return entrants

    def _require_same_name(self, author: Author, was: str) -> None:
        """Its versions, its results and any ruling against it go by that name."""
        if author.name != was:
            place = self.roster if self.settings.roster else self.file
            raise InputError(
                f"{place}: {author.submission} has played as {was!r}, and cannot become"
                f" {author.name!r} in the same season; put its alias back as it was"
            )

    def _author_of(
        self,
        entry: Entry,
        roster: dict[str, Author],
        known: dict[str, str],
        salt: str | None,
        notify: Notify,
    ) -> Author:
        assert entry.name and entry.handed_in
        real = entry.name.text
        author = roster.pop(fold(real), None) or Author(real, real)
        if self.settings.roster and not author.columns:
            notify(f"warning: {real} is not in the roster")
        if author.name == author.submission:
            author.name = f"entrant-{sha256(salt + real)[:6]}" if salt else real
            if salt and known.get(fold(real), "").startswith("entrant-"):
                author.name = known[fold(real)]  # whatever has been added to the roster since
        author.submission, author.file = real, entry.handed_in.name
        entry.name = Given(author.name, entry.place)
        self.authors.append(author)
        return author
