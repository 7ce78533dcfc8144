"""Finds the submission of each row of a roster.

It is the organiser's own list, Moodle's grading worksheet or Canvas's gradebook.
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from avinas_cli.entrants.course.roster_key import OF_PEOPLE, TEAM, Key, choose_key, fold
from avinas_cli.entrants.course.sheet import Line, Sheet
from avinas_cli.entrants.course.sites import HandIn
from avinas_cli.entrants.entries import Given, check_name
from avinas_cli.entrants.submissions.uploads import submission_digest
from avinas_cli.errors import InputError, Place, clip
from avinas_cli.game.seeds import sha256
from avinas_cli.results.register import Author

_ALIAS = "alias"
_LIKE_ALIAS = re.compile("alias|pseudon[iy]m|slapyvard", re.I)
_OF_IDS = re.compile(r"(?<![a-z])(id|number|no|nr|login|username)(?![a-z])", re.I)
ADDRESS = re.compile(r"\S+@\S+\.\w+")


class Roster(NamedTuple):
    """An author's `name` is its alias, or else the same as its `submission`."""

    present: dict[str, Author]  # by the name of the submission or the entrant
    absent: list[Author]
    has_aliases: bool
    salt: str  # a hash of it all
    copies: set[str]  # the submissions that a teammate's stands for
    lines: dict[int, str | Author]  # for each row's number, its submission or its absent author


class _Team(NamedTuple):
    """The rows that share a submission; often just one."""

    found: str | None  # the submission's name, if it was handed in
    lines: list[Line]
    name: str = ""  # if a column of teams gives one


def match_roster(sheet: Sheet, hand_ins: Sequence[HandIn], listed: Sequence[str]) -> Roster:
    """Gives each row its submission. `listed` are the names of the tournament file's entrants."""
    alias = _alias_column(sheet)
    titles = [title for title in sheet.titles if title and title != alias]
    key = choose_key(sheet._replace(titles=titles), hand_ins, listed)
    if key.is_by_number:  # Canvas has rows such as "Points Possible"
        sheet = sheet._replace(rows=[row for row in sheet.rows if row.cells[key.title]])
    full_name = sheet.titled(*OF_PEOPLE) if key.is_by_number else None
    identifying = [title for title in identifying_columns(sheet) if title != alias]
    roster = Roster({}, [], alias is not None, "", copies=set(), lines={})
    shown: dict[str, int] = {}
    # In a download of Moodle's groups, only the default group has no number.
    has_numbers = any("moodle" in one.ids for one in hand_ins)
    of_no_group = {one.name for one in hand_ins if has_numbers and not one.ids}
    for found, lines, team in _teams(sheet.rows, key, {one.name: one for one in hand_ins}):
        _require_different_people(lines, key.title, sheet)
        if found and found in of_no_group and len(lines) > 1 and not sheet.titled("submission"):
            raise InputError(
                f"Moodle puts all who have no group into {clip(found)!r}, whoever handed it in",
                "title the groups' column `submission`, and empty it for those who had no part",
                file=sheet.file,
                line=lines[0].number,
            )
        first = lines[0].cells
        real = first[key.title]
        if key.is_by_number:
            real = team or (full_name and first[full_name]) or found or real
        rows = [{title: line.cells[title] for title in titles} for line in lines]
        public = _alias_of(lines, alias, shown, sheet)
        author = Author(public or real, real, rows[0], teammates=rows[1:])
        author.at_moodle = list(filter(None, map(key.number_at_moodle, lines)))
        if team:
            author.ids = {"team": team}
        elif len(rows) == 1:
            author.ids = {f"roster:{t.casefold()}": first[t] for t in identifying if first[t]}
        roster.lines.update({line.number: found or author for line in lines})
        if found:
            roster.present[found] = author
            roster.copies.update({key.find(line) or found for line in lines} - {found})
        else:
            roster.absent.append(author)
    return roster._replace(salt=_salt_of([*roster.present.values(), *roster.absent]))


def _alias_column(sheet: Sheet) -> str | None:
    if alias := sheet.titled(_ALIAS):
        return alias
    for title in filter(_LIKE_ALIAS.search, sheet.titles):
        fix = f"title it `{_ALIAS}` if it does, and leave that word out if not"
        raise InputError(f"the column {clip(title)!r} may hold public names", fix, file=sheet.file)
    return None


def identifying_columns(sheet: Sheet) -> list[str]:
    """The columns that stay the same when a file's name changes: addresses and ids."""
    columns = {title: list(filter(None, sheet.column(title))) for title in sheet.titles if title}
    return [
        title
        for title, cells in columns.items()
        if 0 < len(set(cells)) == len(cells)
        and (all(map(ADDRESS.fullmatch, cells)) or _is_of_ids(title, cells))
    ]


def _is_of_ids(title: str, cells: list[str]) -> bool:
    """A short number may only count the rows."""
    is_a_count = any(cell.rstrip(".").isdecimal() and len(cell) < 4 for cell in cells)
    return bool(_OF_IDS.search(title)) and not is_a_count


def _teams(table: list[Line], key: Key, hand_ins: dict[str, HandIn]) -> list[_Team]:
    teams = _named_teams(table, key, hand_ins)
    in_a_team = {line.number for team in teams for line in team.lines}
    # Canvas gives each member of a group the same files, under the same numbers.
    firsts = {one.serial: one.name for one in reversed(hand_ins.values()) if one.serial}
    shared = {one.name: firsts[one.serial] for one in hand_ins.values() if one.serial}
    groups: defaultdict[tuple[str | None, str], list[Line]] = defaultdict(list)
    for line in (line for line in table if line.number not in in_a_team):
        if found := key.find(line):
            groups[shared.get(found, found), ""].append(line)
        else:
            groups[None, fold(line.cells[key.title]) or f"/{line.number}"].append(line)
    teams += [_Team(found, lines) for (found, _), lines in groups.items()]
    for team in teams:  # whoever handed it in comes first
        own = [line for line in team.lines if key.find(line) == team.found]
        team.lines[:] = [*own, *(line for line in team.lines if line not in own)]
    return sorted(teams, key=lambda team: min(line.number for line in team.lines))


def _named_teams(table: list[Line], key: Key, hand_ins: dict[str, HandIn]) -> list[_Team]:
    """The teams that a column names."""
    members: defaultdict[str, list[Line]] = defaultdict(list)
    for line in table:
        if key.teams and any(map(str.isalnum, line.cells[key.teams])):  # a dash is no team
            members[line.cells[key.teams].casefold()].append(line)
    teams = []
    for lines in members.values():
        own = list(dict.fromkeys(filter(None, map(key.find, lines))))
        found = own[0] if len(own) == 1 else _one_for_all([hand_ins.get(name) for name in own])
        if found or (not own and key.is_by_number):
            first = next((line for line in lines if key.find(line) == found), lines[0])
            teams.append(_Team(found, lines, first.cells[key.teams]))
        elif own and key.teams.casefold() != TEAM:
            return []  # its members have bots of their own, so these groups are no teams
    return teams


def _one_for_all(hand_ins: list[HandIn | None]) -> str | None:
    """Of teammates' submissions: the newest if the site says which, or any if they are the same."""
    known = [one for one in hand_ins if one]
    if not known or len(known) < len(hand_ins):
        return None
    known = [one for one in known if not one.refusal] or known[:1]
    if len(known) == 1 or all(one.serial for one in known):
        return max(known, key=lambda one: one.serial).name
    with suppress(InputError):
        if len({submission_digest(one.upload.read()) for one in known}) == 1:
            return known[0].name
    return None


def _require_different_people(lines: list[Line], key: str, sheet: Sheet) -> None:
    """Rows with one submission are a team, unless they are one person's, or namesakes'."""
    seen = set()
    for number, row, _ in lines:
        person = [row[key]] if key.casefold() in OF_PEOPLE else row.values()
        if (cells := tuple(map(fold, person))) in seen:
            fix = "keep one or, for a team, give the submission in a column titled `submission`"
            problem = f"{clip(row[key])!r} has a row already"
            raise InputError(problem, fix, file=sheet.file, line=number)
        seen.add(cells)


def _alias_of(lines: list[Line], alias: str | None, shown: dict[str, int], sheet: Sheet) -> str:
    """A team's first. `shown` has the line of each one so far."""
    for number, row, _ in lines:
        if alias and row[alias]:
            public = check_name(Given(row[alias], Place(sheet.file, number)))
            if shown.setdefault(public, number) != number:
                problem = f"line {shown[public]} has this alias too"
                raise InputError(problem, "change one", file=sheet.file, line=number)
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
