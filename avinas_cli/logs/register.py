"""register.json: the organiser's private list of who is behind each entrant, played or not."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from avinas_cli.errors import InputError, clip
from avinas_cli.logs.rulings import read_rulings

REGISTER_NAME = "register.json"


class Author(Struct, omit_defaults=True):
    name: str  # in the league: an alias, if it has one
    submission: str  # the real name
    columns: dict[str, str] = {}  # from the roster
    file: str = ""  # the name under which it was handed in
    left_out: str = ""  # why it did not play
    refused: str = ""  # in a season: why an earlier version plays in place of the latest


def read_register(folder: Path) -> list[Author]:
    if not (file := folder / REGISTER_NAME).is_file():
        return []
    try:
        return msgspec.json.decode(file.read_text("utf-8-sig"), type=list[Author])
    except (msgspec.DecodeError, ValueError) as error:
        raise InputError(f"{file}: {clip(str(error))}; remove it, and run --resume") from None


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
