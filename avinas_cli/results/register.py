"""register.json: the organiser's private list of who is behind each entrant, played or not."""

import hashlib
from collections.abc import Iterable
from pathlib import Path

import msgspec
from msgspec import Struct
from msgspec.structs import asdict

from avinas_cli.errors import InputError, clip
from avinas_cli.logs.documents import read_json

_FIX = "restore it, or replace its text with [] and play again, which fills it from the roster"


class Author(Struct, omit_defaults=True):
    name: str  # in the league: an alias, if it has one
    submission: str  # the real name
    columns: dict[str, str] = {}  # from the roster
    file: str = ""  # the name under which it was handed in
    left_out: str = ""  # why it did not play
    refused: str = ""  # in a season: why an earlier version plays in place of the latest
    teammates: list[dict[str, str]] = []  # the roster's other rows for this submission
    ids: dict[str, str] = {}  # by which it is known again, such as its number at a course site
    late: bool | None = None  # of the version that plays, if the course site says
    played_file: str = ""  # the name under which that was handed in, if it is an earlier one
    upload: str = ""  # a hash of what was handed in
    is_ignored: bool = False  # whether a new upload has come since the season was closed
    at_moodle: list[str] = []  # the numbers under which Moodle takes its feedback

    @property
    def rows(self) -> list[dict[str, str]]:
        return [self.columns, *self.teammates]

    @property
    def cells(self) -> list[str]:
        """All that says who it is."""
        return [self.submission, *(cell for row in self.rows for cell in row.values())]

    @property
    def has_alias(self) -> bool:
        return self.name not in (self.submission, clashing(self.submission))

    @property
    def remark(self) -> str:
        """Why what played is not the latest upload; empty if it is."""
        remarks = [f"an earlier upload played, since a later one is unfit: {self.refused}"]
        ignored = ["an upload that came after the close is ignored"] * self.is_ignored
        return "; ".join(remarks * bool(self.refused) + ignored)

    @property
    def public_excuse(self) -> str:
        """Why it did not play, less any file's name or line of code that would give it away."""
        return "it is unfit" if self.has_alias and self.file else self.left_out


class Row(Author, omit_defaults=True):
    """An author as the file has it. An edit could give one student another's grade."""

    check: str = ""  # release 1.0 wrote none

    @classmethod
    def of(cls, author: Author) -> "Row":
        return cls(**{**asdict(author), "check": _check_of(author)})


def _check_of(author: Author) -> str:
    identity = msgspec.json.encode((author.name, author.submission, *author.rows))
    return hashlib.sha256(identity).hexdigest()[:16]


def clashing(name: str) -> str:
    """What a submission is listed as, when an entrant of the organiser's has its name."""
    return f"{name} (handed in)"


def read_register(file: Path) -> list[Author] | None:
    rows = read_json(file, list[Row], _FIX)
    if rows and any(row.check for row in rows):
        for row in (row for row in rows if row.check != _check_of(row)):
            raise InputError(f"the row of {clip(row.name)} has been edited", _FIX, file=file)
    return None if rows is None else list(rows)


def require_known(aliases: Iterable[str], authors: Iterable[Author], file: Path) -> None:
    for alias in sorted(set(aliases) - {author.name for author in authors if author.has_alias}):
        problem = f"the league is played under aliases, and nothing says who {clip(alias)} is"
        raise InputError(problem, _FIX, file=file)
