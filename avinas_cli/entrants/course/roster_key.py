"""Chooses a roster's key: the column that says whose row each is. It never guesses between two."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from avinas_cli.entrants.course.sheet import Line, Sheet
from avinas_cli.entrants.course.sites import HandIn
from avinas_cli.entrants.submissions.uploads import without_ending
from avinas_cli.errors import InputError, clip

TEAM = "team"
OF_PEOPLE = ("full name", "student", "name")
_OF_KEYS = ("submission", "entrant")
_OF_TEAMS = (TEAM, "group", "group_name")
_PARTICIPANT = re.compile(r"(\D+?) ?(\d+)")  # Moodle's `Participant 12345`, in any language
_NOT_IN_MOODLE_S_NAMES = re.compile(r"""amp;|[&<>"`|':\\/]""")


def fold(name: str) -> str:
    return without_ending(name).removesuffix("/").casefold()


def _as_at_moodle(name: str) -> str:
    return " ".join(_NOT_IN_MOODLE_S_NAMES.sub("", name).replace("_", " ").casefold().split())


def _letters(name: str) -> str:
    return "".join(filter(str.isalnum, name.casefold()))


class _Names:
    """What a cell of the roster may say, in order to mean a submission or a listed entrant."""

    def __init__(self, hand_ins: Sequence[HandIn], listed: Iterable[str]) -> None:
        self.by_name = {fold(name): name for name in listed}
        self.by_name |= _unique((fold(name), h) for h in hand_ins for name in h.other_names)
        self.by_name |= {fold(one.name): one.name for one in hand_ins}
        self.by_id = {pair: one.name for one in hand_ins for pair in one.ids.items()}
        self.at_moodle = _unique((_as_at_moodle(h.name), h) for h in hand_ins if "moodle" in h.ids)

    def by_number(self, cell: str) -> str | None:
        return self.by_id.get(("canvas", cell)) or self.by_id.get(("moodle", _number_in(cell)))

    def by_word(self, cell: str) -> str | None:
        in_an_address = re.sub(r"\W+", "-", fold(cell))  # as GitHub writes a team's name
        found = self.by_name.get(fold(cell)) or self.by_name.get(in_an_address)
        return found or self.at_moodle.get(_as_at_moodle(cell))


def _unique(spellings: Iterable[tuple[str, HandIn]]) -> dict[str, str]:
    """The submission's name for each spelling that only one has."""
    pairs = {(spelling, one.name) for spelling, one in spellings}
    counts = Counter(spelling for spelling, _ in pairs)
    return {spelling: name for spelling, name in pairs if spelling and counts[spelling] == 1}


def _number_in(cell: str) -> str:
    return participant[2] if (participant := _PARTICIPANT.fullmatch(cell)) else cell


class Key(NamedTuple):
    title: str
    names: _Names
    is_by_number: bool  # whether it holds a site's numbers, and not names
    teams: str = ""  # the title of any other column that puts rows into teams

    def find(self, row: Line) -> str | None:
        """The name of this row's submission, if it was handed in."""
        find = self.names.by_number if self.is_by_number else self.names.by_word
        return find(row.cells[self.title])

    def number_at_moodle(self, row: Line) -> str:
        number = _number_in(row.cells[self.title])
        return number if self.is_by_number and self.names.at_moodle and number.isdecimal() else ""


def choose_key(sheet: Sheet, hand_ins: Sequence[HandIn], listed: Iterable[str]) -> Key:
    """By its title, or else by the site's layout, or else as the only one that can be meant."""
    names = _Names(hand_ins, listed)
    keys = [
        Key(title, names, not any(map(names.by_word, sheet.column(title))))
        for title in sheet.titles
    ]
    if title := sheet.titled(*_OF_KEYS):
        keys = [key for key in keys if key.title == title]
    elif is_canvas_s(sheet) and any("canvas" in one.ids for one in hand_ins):
        keys = [_key_at_canvas(sheet, names)]
    elif (title := participants_of(sheet)) and names.at_moodle:
        keys = _keys_at_moodle(sheet, Key(title, names, True), keys)
    else:
        keys = [key for key in keys if not key.is_by_number or _has_the_names_too(sheet, key)]
    key = _only_reading(sheet, keys, names)
    is_moodle = key.is_by_number and names.at_moodle
    teams = key.teams or sheet.titled(TEAM, *["group"] * bool(is_moodle)) or ""
    return key._replace(teams="" if teams == key.title else teams)


def _has_the_names_too(sheet: Sheet, key: Key) -> bool:
    """Whether each row with a submission's number has its name. If not, it may only count rows."""
    return all(
        any(_is_named_after(found, cell) for cell in row.cells.values() if not cell.isdecimal())
        for row in sheet.rows
        if (found := key.find(row))
    ) and not any(map(_PARTICIPANT.fullmatch, sheet.column(key.title)))


def _only_reading(sheet: Sheet, keys: list[Key], names: _Names) -> Key:
    """The key with which every other agrees, as far as that other goes."""
    readings = {
        key.title: {(row.number, found) for row in sheet.rows if (found := key.find(row))}
        for key in keys
    }
    if not (keys := [key for key in keys if readings[key.title]]):
        example = clip(min(names.by_name.values(), default=""))
        fix = f"give a column titled `submission` names such as {example!r}, for each of a team too"
        raise InputError("no column holds the submissions' names", fix, file=sheet.file)
    everything = set().union(*readings.values())
    if not (whole := [key for key in keys if readings[key.title] == everything]):
        titles = " and ".join(repr(clip(key.title)) for key in keys)
        problem = f"the columns {titles} name submissions, and they disagree"
        raise InputError(problem, "title the right one `submission`", file=sheet.file)

    def preference(key: Key) -> tuple[bool, ...]:
        title = key.title.casefold()
        return title in _OF_TEAMS and not key.is_by_number, key.is_by_number, title == "name"

    return max(whole, key=preference)


def is_canvas_s(sheet: Sheet) -> bool:
    titles = [title.casefold() for title in sheet.titles]
    return titles[:2] == ["student", "id"] or titles[:3] == ["lastname", "firstname", "id"]


def participants_of(sheet: Sheet) -> str | None:
    """The title of the first column, if that is a Moodle worksheet's in any language."""
    title = sheet.titles[0]
    cells = sheet.column(title)
    is_of_people = len(set(cells)) == len(cells) and title.casefold() not in _OF_TEAMS
    return title if cells and is_of_people and all(map(_PARTICIPANT.fullmatch, cells)) else None


def _is_named_after(hand_in: str, person: str) -> bool:
    words = list(filter(None, map(_letters, re.split(r"[\s,]+", person))))
    has_every_word = bool(words) and all(word in _letters(hand_in) for word in words)
    return has_every_word or _letters(hand_in) in words


def _keys_at_moodle(sheet: Sheet, key: Key, others: list[Key]) -> list[Key]:
    """A folder's number is a participant's only if its name is too. A group has its own numbers."""
    second = sheet.titles[1] if sheet.titles[1:] else key.title
    agree = [
        _is_named_after(found, "" if second.casefold() in _OF_TEAMS else row.cells[second])
        or _is_named_after(found, row.cells[key.title].rstrip("0123456789"))  # if it is anonymous
        for row in sheet.rows
        if (found := key.find(row))
    ]
    by_name = [] if agree and all(agree) else [one for one in others if not one.is_by_number]
    return [key, *by_name] if any(agree) else by_name


def _key_at_canvas(sheet: Sheet, names: _Names) -> Key:
    """A group's files have the group's name, and the number of just one member."""
    key = Key(str(sheet.titled("id")), names, True)
    of_names = sheet.titles[: sheet.titles.index(key.title)]
    groups = {
        found: row
        for row in sheet.rows
        if (found := key.find(row)) and found != row.cells[key.title] and row.cells[of_names[0]]
        if not _is_named_after(found, " ".join(row.cells[title] for title in of_names))
    }
    for group, row in groups.items():
        naming_it = (
            title for title in sheet.titles if _letters(row.cells[title]) == _letters(group)
        )
        if teams := sheet.titled(*_OF_TEAMS) or next(naming_it, None):
            return key._replace(teams=teams)
        raise InputError(
            f"this student's files are called {clip(group)!r}, so they seem to be a group's",
            "add a column `team` with each student's group, or leave it empty if there are none",
            file=sheet.file,
            line=row.number,
        )
    return key
