"""Reads a roster, and finds each of its rows' submission.

It is a spreadsheet's CSV: the organiser's own, Moodle's grading sheet, Canvas's gradebook, or
GitHub Classroom's roster.
"""

import csv
import io
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from avinas_cli.entrants.entries import Given, check_name
from avinas_cli.entrants.submissions.sites import HandIn
from avinas_cli.entrants.submissions.uploads import submission_digest, without_ending
from avinas_cli.errors import InputError, Place, clip
from avinas_cli.game.seeds import normalise, sha256
from avinas_cli.results.register import Author

MOST_BYTES = 2**22
_KEYS = ("submission", "entrant", "name")
_ALIAS = "alias"
_TEAM = "team"
_LIKE_ALIAS = re.compile("alias|pseudon[iy]m|slapyvard", re.I)
_OF_PEOPLE = ("full name", "student", "name")
_OF_TEAMS = (_TEAM, "group", "group_name")
_OF_IDS = re.compile(r"(?<![a-z])(id|number|no|nr|login|username)(?![a-z])", re.I)
_ADDRESS = re.compile(r"\S+@\S+\.\w+")
_PARTICIPANT = re.compile(r"\D+?(\d+)")  # Moodle's `Participant 12345`, in any language

Line = tuple[int, dict[str, str]]  # a row, with its number in the file


class Roster(NamedTuple):
    """An author's `name` is its alias, or else the same as its `submission`."""

    present: dict[str, Author]  # by the name of the submission or the entrant
    absent: list[Author]
    has_aliases: bool
    salt: str  # a hash of it all
    copies: set[str]  # the submissions that a teammate's stands for


def fold(name: str) -> str:
    return without_ending(name).removesuffix("/").casefold()


class _Names:
    """What a cell of the roster may say, in order to mean a submission or a listed entrant."""

    def __init__(self, hand_ins: Sequence[HandIn], listed: Iterable[str]) -> None:
        self.by_name = {fold(name): name for name in listed}
        others = [(fold(other), one.name) for one in hand_ins for other in one.other_names]
        counts = Counter(other for other, _ in set(others))
        self.by_name |= {other: name for other, name in others if counts[other] == 1}
        self.by_name |= {fold(one.name): one.name for one in hand_ins}
        self.by_id = {pair: one.name for one in hand_ins for pair in one.ids.items()}

    def by_number(self, cell: str) -> str | None:
        participant = _PARTICIPANT.fullmatch(cell)
        number = participant[1] if participant else cell
        return self.by_id.get(("canvas", cell)) or self.by_id.get(("moodle", number))

    def by_word(self, cell: str) -> str | None:
        in_an_address = re.sub(r"\W+", "-", fold(cell))  # as GitHub writes a team's name
        return self.by_name.get(fold(cell)) or self.by_name.get(in_an_address)

    def find(self, cell: str) -> str | None:
        return self.by_word(cell) or self.by_number(cell)


class _Key:
    """A column, as a way to say whose row each is. It has names, or else a site's numbers."""

    def __init__(self, title: str, table: list[Line], names: _Names) -> None:
        cells = {row[title] for _, row in table}
        self.title = title
        self.is_by_number = not any(map(names.by_word, cells))  # `Group 2` is no number
        self._find = names.by_number if self.is_by_number else names.by_word
        self.matches = len({self._find(cell) for cell in cells} - {None})

    def find(self, row: dict[str, str]) -> str | None:
        return self._find(row[self.title])

    def sureness(self) -> tuple[int, bool, bool, bool]:
        title = self.title.casefold()
        is_of_teams = title in _OF_TEAMS and not self.is_by_number
        return self.matches, is_of_teams, self.is_by_number, title in _KEYS


class _Team(NamedTuple):
    """The rows that share a submission; often just one."""

    found: str | None  # the submission's name, if it was handed in
    lines: list[Line]
    name: str = ""  # if a column of teams gives one


def read_roster(file: Path, hand_ins: Sequence[HandIn], listed: Sequence[str]) -> Roster:
    """`listed` are the names of the tournament file's own entrants."""
    names = _Names(hand_ins, listed)
    header, table = _table(file, names)
    alias = _alias_column(header, file)
    titles = [title for title in header if title and title != alias]
    key = max((_Key(title, table, names) for title in titles), key=_Key.sureness, default=None)
    if key is None or not key.matches:
        example = clip(min(names.by_name.values(), default=""))
        fix = f"add a column `submission` with names such as {example!r}"
        raise InputError("no column holds the submissions' names", fix, file=file)
    if key.is_by_number:  # Canvas has rows such as "Points Possible"
        table = [(line, row) for line, row in table if row[key.title]]
    full_name = _titled(_OF_PEOPLE, titles) if key.is_by_number else None
    identifying = _identifying(titles, table)
    roster = Roster({}, [], alias is not None, "", copies=set())
    shown: dict[str, int] = {}
    for found, lines, team in _teams(table, key, {one.name: one for one in hand_ins}):
        _require_different_people(lines, key.title, file)
        first = lines[0][1]
        real = first[key.title]
        if key.is_by_number:
            real = team or (full_name and first[full_name]) or found or real
        rows = [{title: row[title] for title in titles} for _, row in lines]
        public = _alias_of(lines, alias, shown, file)
        author = Author(public or real, real, rows[0], teammates=rows[1:])
        if team:
            author.ids = {"team": team}
        elif len(rows) == 1:
            author.ids = {f"roster:{t.casefold()}": first[t] for t in identifying if first[t]}
        if found:
            roster.present[found] = author
            roster.copies.update({key.find(row) or found for _, row in lines} - {found})
        else:
            roster.absent.append(author)
    return roster._replace(salt=_salt_of([*roster.present.values(), *roster.absent]))


def _table(file: Path, names: _Names) -> tuple[list[str], list[Line]]:
    rows = _rows(file)
    (_, header), *rows = rows[_titles_at(rows, names) :]
    titles = [title.casefold() for title in header if title]
    if len(set(titles)) < len(titles):
        raise InputError("two columns have the same title", "rename one", file=file)
    padding = [""] * len(header)
    return header, [(n, dict(zip(header, [*row, *padding], strict=False))) for n, row in rows]


def _titled(wanted: Sequence[str], titles: Sequence[str]) -> str | None:
    return next((title for one in wanted for title in titles if title.casefold() == one), None)


def _alias_column(header: list[str], file: Path) -> str | None:
    if alias := _titled([_ALIAS], header):
        return alias
    for title in filter(_LIKE_ALIAS.search, header):
        fix = f"title it `{_ALIAS}` if it does, and leave that word out if not"
        raise InputError(f"the column {clip(title)!r} may hold public names", fix, file=file)
    return None


def _identifying(titles: list[str], table: list[Line]) -> list[str]:
    """The columns that stay the same when a file's name changes: addresses and ids."""
    columns = {title: [row[title] for _, row in table if row[title]] for title in titles}
    return [
        title
        for title, cells in columns.items()
        if len(set(cells)) == len(cells)
        and (all(map(_ADDRESS.fullmatch, cells)) or _is_of_ids(title, cells))
    ]


def _is_of_ids(title: str, cells: list[str]) -> bool:
    """A short number may only count the rows."""
    is_a_count = any(cell.rstrip(".").isdecimal() and len(cell) < 4 for cell in cells)
    return bool(_OF_IDS.search(title)) and not is_a_count


def _teams(table: list[Line], key: _Key, hand_ins: dict[str, HandIn]) -> list[_Team]:
    teams = _named_teams(table, key, hand_ins)
    in_a_team = {line for team in teams for line, _ in team.lines}
    groups: defaultdict[tuple[str | None, str], list[Line]] = defaultdict(list)
    for line, row in table:
        if line not in in_a_team:
            found = key.find(row)
            groups[found, "" if found else fold(row[key.title]) or f"/{line}"].append((line, row))
    teams += [_Team(found, lines) for (found, _), lines in groups.items()]
    return sorted(teams, key=lambda team: min(line for line, _ in team.lines))


def _named_teams(table: list[Line], key: _Key, hand_ins: dict[str, HandIn]) -> list[_Team]:
    """By a column `team`, or by the `Group` that Moodle adds for a group assignment."""
    is_moodle = key.is_by_number and any("moodle" in one.ids for one in hand_ins.values())
    title = _titled([_TEAM, "group"] if is_moodle else [_TEAM], list(table[0][1]))
    members: defaultdict[str, list[Line]] = defaultdict(list)
    for line, row in table:
        if title and title != key.title and row[title]:
            members[row[title].casefold()].append((line, row))
    teams = []
    for lines in members.values():
        own = list(dict.fromkeys(filter(None, (key.find(row) for _, row in lines))))
        found = own[0] if len(own) == 1 else _one_for_all([hand_ins.get(name) for name in own])
        if found or (not own and key.is_by_number):
            lines.sort(key=lambda line: key.find(line[1]) != found)
            teams.append(_Team(found, lines, lines[0][1][str(title)]))
        elif own and str(title).casefold() != _TEAM:
            return []  # its members have bots of their own, so these groups are no teams
    return teams


def _one_for_all(hand_ins: list[HandIn | None]) -> str | None:
    """Of teammates' submissions: the newest if the site says which, or any if they are the same."""
    known = [one for one in hand_ins if one]
    if not known or len(known) < len(hand_ins):
        return None
    if all(one.serial for one in known):
        return max(known, key=lambda one: one.serial).name
    with suppress(InputError):
        if len({submission_digest(one.upload.read()) for one in known}) == 1:
            return known[0].name
    return None


def _require_different_people(lines: list[Line], key: str, file: Path) -> None:
    """Rows with one submission are a team, unless they are one person's, or namesakes'."""
    seen = set()
    for line, row in lines:
        person = [row[key]] if key.casefold() in _OF_PEOPLE else row.values()
        if (cells := tuple(map(fold, person))) in seen:
            fix = "keep one or, for a team, give the submission in a column titled `submission`"
            raise InputError(f"{clip(row[key])!r} has a row already", fix, file=file, line=line)
        seen.add(cells)


def _alias_of(lines: list[Line], alias: str | None, shown: dict[str, int], file: Path) -> str:
    """A team's first. `shown` has the line of each one so far."""
    for line, row in lines:
        if alias and row[alias]:
            public = check_name(Given(row[alias], Place(file, line)))
            if shown.setdefault(public, line) != line:
                problem = f"line {shown[public]} has this alias too"
                raise InputError(problem, "change one", file=file, line=line)
            return public
    return ""


def _salt_of(authors: list[Author]) -> str:
    """Stored aliases were made from this very text."""
    texts = (
        f"Author(name={one.name!r}, submission={one.submission!r}, columns={one.columns!r},"
        " file='', left_out='', refused='')"
        for one in authors
    )
    return sha256(repr(sorted(texts)))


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


def _titles_at(rows: list[tuple[int, list[str]]], names: _Names) -> int:
    """Which row has the titles. Any heading above it is passed over."""
    cells = [[cell.casefold() for cell in row if cell] for _, row in rows]
    with_names = [at for at in range(1, len(rows)) if any(map(names.find, cells[at]))]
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
