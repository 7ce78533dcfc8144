"""Reads a roster: a spreadsheet's CSV with a row for each author."""

import csv
import io
import re
from collections.abc import Collection
from pathlib import Path

from avinas_cli.entrants.entries import Given, check_name
from avinas_cli.errors import InputError, Place, clip
from avinas_cli.game.seeds import normalise
from avinas_cli.results.register import Author

MOST_BYTES = 2**22
_KEYS = ("submission", "entrant", "name")
_ALIAS = "alias"
_LIKE_ALIAS = re.compile("alias|pseudon[iy]m|slapyvard", re.I)


def fold(name: str) -> str:
    return re.sub(r"\.(py|zip)$|/$", "", name.casefold())


def read_roster(file: Path, names: Collection[str]) -> tuple[dict[str, Author], bool]:
    """Each author by its folded name, and whether the roster gives aliases."""
    rows, folded = _rows(file), set(map(fold, names))
    (_, header), *rows = rows[_titles_at(rows, folded) :]
    titles = [title.casefold() for title in header]
    if len(set(filter(None, titles))) < sum(map(bool, titles)):
        raise InputError("two columns have the same title", "rename one", file=file)
    table = [
        (line, dict(zip(header, [*row, *[""] * len(header)], strict=False))) for line, row in rows
    ]
    alias = header[titles.index(_ALIAS)] if _ALIAS in titles else None
    if not alias and (near := [title for title in header if _LIKE_ALIAS.search(title)]):
        fix = f"title it `{_ALIAS}` if it does, and leave that word out if not"
        raise InputError(f"the column {clip(near[0])!r} may hold public names", fix, file=file)

    def fit(title: str) -> tuple[int, bool]:
        return sum(fold(row[title]) in folded for _, row in table), title.casefold() in _KEYS

    key = max((title for title in header if title and title != alias), key=fit, default=None)
    if key is None or not fit(key)[0]:
        example = f"a column `submission` with names such as {clip(min(names))!r}"
        raise InputError("no column holds the submissions' names", f"add {example}", file=file)
    authors: dict[str, Author] = {}
    shown: dict[str, int] = {}
    for line, row in table:
        public = row[alias] and check_name(Given(row[alias], Place(file, line))) if alias else ""
        columns = {title: value for title, value in row.items() if title and title != alias}
        author = Author(public or row[key], row[key], columns)
        if authors.setdefault(fold(row[key]) or f"/{line}", author) is not author:
            raise InputError(
                f"{clip(row[key])!r} has a row already", "keep one", file=file, line=line
            )
        if public and shown.setdefault(public, line) != line:
            raise InputError(
                f"line {shown[public]} has this alias too", "change one", file=file, line=line
            )
    return authors, alias is not None


def _rows(file: Path) -> list[tuple[int, list[str]]]:
    """Those that are not empty, each with its line."""
    try:
        if file.stat().st_size > MOST_BYTES:
            raise InputError(f"a roster may be at most {MOST_BYTES >> 20} MB", file=file)
        text = normalise(file.read_text("utf-8-sig"))
        rows = max((_split(text, delimiter) for delimiter in ",;\t"), key=_width)
    except (UnicodeDecodeError, csv.Error):
        raise InputError("it is not UTF-8 text", 'save it as "CSV UTF-8"', file=file) from None
    except FileNotFoundError:
        raise InputError("there is no such roster", "correct the path", file=file) from None
    if not rows:
        raise InputError(
            "it is empty", "give a row of titles, and a row for each author", file=file
        )
    return rows


def _titles_at(rows: list[tuple[int, list[str]]], names: set[str]) -> int:
    """Which row has the titles. Any heading above it is passed over."""
    cells = [[cell.casefold() for cell in row if cell] for _, row in rows]
    with_names = [at for at in range(1, len(rows)) if names & set(map(fold, cells[at]))]
    for at in reversed(range(max(with_names, default=len(rows)))):
        if _ALIAS in cells[at] and len(cells[at]) > 1 and at not in with_names:
            return at
    above = list(range(min(with_names, default=len(rows))))
    candidates = [at for at in reversed(above) if set(_KEYS) & set(cells[at])] or above
    return max(candidates, key=lambda at: len(cells[at]))


def _split(text: str, delimiter: str) -> list[tuple[int, list[str]]]:
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    rows = [(reader.line_num, [cell.strip() for cell in row]) for row in reader]
    return [(line, row) for line, row in rows if any(row) and row[0].lower()[:4] != "sep="]


def _width(rows: list[tuple[int, list[str]]]) -> tuple[int, int]:
    """The right delimiter splits every row, and the wrong one only some."""
    return sum(len(row) > 1 for _, row in rows), sum(len(row) for _, row in rows)
