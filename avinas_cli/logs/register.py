"""register.json: the organiser's private list of who is behind each entrant, played or not."""

import hashlib
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import asdict

from avinas_cli.errors import InputError, clip
from avinas_cli.logs.competition import terms_in
from avinas_cli.logs.documents import read_json
from avinas_cli.logs.rulings import read_rulings

REGISTER_NAME = "register.json"
_FIX = "restore it, or replace its text with [] and play again, which fills it from the roster"


class Author(Struct, omit_defaults=True):
    name: str  # in the league: an alias, if it has one
    submission: str  # the real name
    columns: dict[str, str] = {}  # from the roster
    file: str = ""  # the name under which it was handed in
    left_out: str = ""  # why it did not play
    refused: str = ""  # in a season: why an earlier version plays in place of the latest

    @property
    def has_alias(self) -> bool:
        return self.name not in (self.submission, clashing(self.submission))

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
    identity = msgspec.json.encode((author.name, author.submission, author.columns))
    return hashlib.sha256(identity).hexdigest()[:16]


def clashing(name: str) -> str:
    """What a submission is listed as, when an entrant of the organiser's has its name."""
    return f"{name} (handed in)"


def register_in(folder: Path) -> list[Author] | None:
    """Just what the file says; None if there is none."""
    file = folder / REGISTER_NAME
    rows = read_json(file, list[Row], _FIX) if folder.is_dir() else None
    if rows and any(row.check for row in rows):
        for row in (row for row in rows if row.check != _check_of(row)):
            raise InputError(f"the row of {clip(row.name)} has been edited", _FIX, file=file)
    return None if rows is None else list(rows)


def aliases_in(folder: Path) -> list[str]:
    """Those that the league itself has on record. What is unpacked from a bundle has none."""
    manifest = terms_in(folder)
    return manifest.aliased if manifest and manifest.home else []


def read_register(folder: Path) -> list[Author]:
    """Refuses one that has lost an alias, so that nobody is exposed or taken for another."""
    authors = register_in(folder) or []
    require_known(aliases_in(folder), authors, folder)
    return authors


def require_known(aliases: Iterable[str], authors: Iterable[Author], folder: Path) -> None:
    for alias in sorted(set(aliases) - {author.name for author in authors if author.has_alias}):
        problem = f"the league is played under aliases, and nothing says who {clip(alias)} is"
        raise InputError(problem, _FIX, file=folder / REGISTER_NAME)


def with_roster(rows: list[dict[str, Any]], folders: Iterable[Path]) -> list[dict[str, Any]]:
    """Rows of standings with the roster's columns, and a row for each author that did not play."""
    authors: dict[str | int, Author] = {}
    for folder in folders:
        register = read_register(folder)
        barred = read_rulings(folder).disqualified if register else {}
        for one in register:
            one.left_out = "it is disqualified" if one.name in barred else one.left_out
            authors[one.name or id(one)] = one
    if not rows or not any(author.columns for author in authors.values()):
        return rows
    titles = list(dict.fromkeys(title for author in authors.values() for title in author.columns))
    keys = [f"roster_{t}" if t.lower() in (*rows[0], "note") else t for t in titles]
    played = {row["name"]: row for row in rows}
    joined = []
    for name in dict.fromkeys((*played, *authors)):
        author = authors.get(name) or Author(str(name), "")
        row = played.get(name) or {**dict.fromkeys(rows[0]), "name": author.name, "matches": 0}
        cells = {key: author.columns.get(title) for key, title in zip(keys, titles, strict=True)}
        joined.append({**row, **cells, "note": None if name in played else author.left_out or None})
    return joined
