"""Finds the match, and the deals, that a user asks for."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from avinas_cli.errors import InputError, Place, clip, suggest
from avinas_cli.game.seats import SEAT_NUMBER
from avinas_cli.game.seeds import normalise
from avinas_cli.logs.reading import LoggedMatch, OnDamage, read_log, refuse
from avinas_cli.logs.table_records.record import TableRecord
from avinas_cli.results.open_results import Results, open_results
from avinas_cli.results.rulings import Ruling, Rulings


class Selector(NamedTuple):
    """The flags that narrow a command to part of a log."""

    match_id: str | None = None
    line: int | None = None
    deal: int | None = None
    entrant: str | None = None
    most: int | None = None

    @property
    def names_a_match(self) -> bool:
        return (self.match_id, self.line) != (None, None)

    def find(self, path: Path) -> LoggedMatch:
        match_id = self.match_id and public_id(self.match_id, path)
        logged, _ = as_ruled(find_match(open_results(path).records(), match_id, self.line), path)
        return next(with_entrant([logged], self.entrant, path))

    def seats(self, logged: LoggedMatch, seat: str | None) -> list[int]:
        names = logged.record.players.in_order()
        seats = [SEAT_NUMBER[seat.upper()]] if seat else range(4)
        if not (theirs := [number for number in seats if self.entrant in (None, names[number])]):
            raise InputError(f"--seat {seat}: {self.entrant} did not sit there", "leave it out")
        return theirs


def public_name(name: str, paths: Iterable[Path]) -> str:
    """The entrant that an author's real name, or another cell of its row, stands for.

    Any other name is returned as it is.
    """
    name = normalise(name)
    folders = [open_results(path).whole for path in paths if path.is_dir()]
    authors = [author for folder in folders for author in folder.stored_register or ()]
    if not authors or any(name in folder.entrants for folder in folders):
        return name
    meant = {
        one.name: one.submission
        for one in authors
        if _words(name) in map(_words, (one.name, *one.cells, *one.ids.values()))
    }
    if len(meant) > 1:
        raise InputError(f"{clip(name)!r} fits {len(meant)} authors", suggest("", meant.values()))
    return next(iter(meant), name)


def public_id(match_id: str, path: Path) -> str:
    """A match's id, in which real names may have stood for the two sides."""
    sides, slash, rest = normalise(match_id).partition("/")
    given = sides.split("~")
    public = [public_name(side, [path]) for side in given]
    return match_id if public == given else "~".join(sorted(public)) + slash + rest


def _words(name: str) -> list[str]:
    """Returns a name's words in sorted order, since a gradebook has the surname first."""
    return sorted(re.findall(r"[^\s,]+", name.casefold())) or [name, ""]


def as_ruled(logged: LoggedMatch, given: Path) -> tuple[LoggedMatch, Ruling | None]:
    """Returns the match that has taken this one's place, if any, and the ruling that bears on it.

    A log that was given by itself is not subject to any ruling.
    """
    if logged.file == given:
        return logged, None
    return _under(open_results(logged.folder).rulings, logged, refuse)


def _under(
    rulings: Rulings, logged: LoggedMatch, on_damage: OnDamage
) -> tuple[LoggedMatch, Ruling | None]:
    """Returns a match, or its replay if a ruling ordered one, and the ruling that bears on it."""
    if (ruling := rulings.on(logged.record.id)) and ruling.sha256:
        logged = next(read_log(logged.file.with_name(ruling.log_name), on_damage), logged)
    return logged, rulings.setting_aside(logged) or ruling


class ListedMatch(NamedTuple):
    logged: LoggedMatch  # at its place in the log, but with the result that the rulings leave
    ruling: Ruling | None
    is_set_aside: bool


def listed_as_ruled(
    matches: Iterable[LoggedMatch], results: Results, on_damage: OnDamage
) -> Iterator[ListedMatch]:
    """Yields each of these matches of the results as the rulings leave it."""
    rulings_of_log = {league.log: league.rulings for league in results.leagues}
    for first in matches:
        rulings = rulings_of_log[first.file]
        latest, ruling = _under(rulings, first, on_damage)
        yield ListedMatch(
            logged=first._replace(record=rulings.applied(latest).record),
            ruling=ruling,
            is_set_aside=rulings.setting_aside(latest) is not None,
        )


def with_entrant(
    matches: Iterable[LoggedMatch], entrant: str | None, path: Path
) -> Iterator[LoggedMatch]:
    names: set[str] = set()
    for logged in matches:
        names.update(players := logged.record.players.in_order())
        if entrant is None or entrant in players:
            yield logged
    if entrant is not None and entrant not in names:
        raise InputError(f"{clip(entrant)!r} did not play", suggest(entrant, names), file=path)


def find_match(
    matches: Iterable[LoggedMatch], match_id: str | None, line: int | None
) -> LoggedMatch:
    """The one match of a log that has that id and starts on that line, where they are given."""
    log = Path()
    wanted = match_id and normalise(match_id)
    found: list[LoggedMatch] = []
    ids: list[str] = []
    for logged in matches:
        log = logged.file
        if wanted in (None, logged.record.id) and line in (None, logged.line):
            if found and found[0].record != logged.record:
                places = f"lines {found[0].line} and {logged.line}"
                where = f"with that id ({places})" if wanted else "here"
                example = clip(found[0].record.id)
                fix = "add --line" if wanted else f"add --match ID, such as {example!r}"
                if found[0].file != log:
                    first = f"{found[0].folder} has such a match too"
                    raise InputError(first, "give the folder of one stage", file=log.parent)
                raise InputError(f"there is more than one match {where}", fix, file=log)
            found = found or [logged]
        elif len(ids) < 1000:
            ids.append(logged.record.id)
    if found:
        return found[0]
    if wanted and line is None and ids:
        sides, slash, rest = wanted.partition("/")
        in_order = "~".join(sorted(sides.split("~"))) + slash + rest
        raise InputError(f"there is no match {clip(wanted)!r}", suggest(in_order, ids), file=log)
    raise InputError(
        "there is no such match", "`avinas replay` with no --match lists them", file=log
    )


def deal_numbers(logged: LoggedMatch | TableRecord, only: int | None) -> range:
    """Returns the numbers of the deals that `--deal` selects."""
    if isinstance(logged, TableRecord):
        count, place = len(logged.deals), Place(logged.file)
    else:
        count, place = len(logged.record.deals), logged.place
    if only is not None and not 1 <= only <= count:
        raise place.error(f"there is no deal {only}", f"the match has {count}, counted from 1")
    return range(1, count + 1) if only is None else range(only, only + 1)
