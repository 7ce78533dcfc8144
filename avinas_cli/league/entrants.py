"""Finds each entry's bots and makes sure, before any play, that they can take a seat."""

import re
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from avinas_cli.errors import InputError, clip, suggest
from avinas_cli.game.seats import Seat
from avinas_cli.hosting.catalogue import find_bot, find_command
from avinas_cli.hosting.fingerprint import source_hash
from avinas_cli.hosting.host import Host
from avinas_cli.hosting.specs import Description, Fault, Seating, Source
from avinas_cli.league.entries import MOST_NAME_LENGTH, Entry, Given, check_name
from avinas_cli.logs.manifest import BotRecord, EntrantRecord

MOST_OPTION_BYTES = 16 * 1024

_WANTED: dict[str, tuple[str, tuple[type, ...]]] = {
    "int": ("a whole number", (int,)),
    "float": ("a number", (int, float)),
    "bool": ("true or false", (bool,)),
}


class Entrant(Struct, frozen=True):
    name: str
    seatings: tuple[Seating, ...]  # the first sits N or E, and the last S or W

    def at(self, seat: int) -> Seating:
        return self.seatings[-(seat >> 1)]

    def record(self) -> EntrantRecord:
        return EntrantRecord(self.name, [_record(seating) for seating in self.seatings])


def _record(seating: Seating) -> BotRecord:
    source = seating.source
    return BotRecord(
        bot=None if source.command else source.spec,
        command=(source.spec, *source.command[1:]) if source.command else None,
        options=seating.options,
        version=source.version or None,
        source_sha256=source_hash(source),
    )


def entrant_from_record(record: EntrantRecord, home: Path) -> Entrant:
    seatings = []
    for bot in record.bots:
        source = find_bot(bot.bot, home) if bot.bot else find_command(list(bot.command or ()), home)
        seatings.append(Seating(source, bot.options))
    return Entrant(record.name, tuple(seatings))


def admit_all(entries: list[Entry], home: Path, host: Host) -> list[Entrant]:
    found = [_find(entry, home) for entry in entries]  # the quick checks come first
    places: dict[str, str] = {}
    for entry, (name, _) in zip(entries, found, strict=True):
        place = entry.name.place if entry.name else entry.place
        if name in places:
            first = places[name].rpartition(":")[2]
            raise InputError(
                f"{place}: the name {name!r} is on line {first} too; give a new `name`"
            )
        places[name] = place
    return [_vet(entry, *one, host) for entry, one in zip(entries, found, strict=True)]


def admit_arguments(entries: list[Entry], host: Host) -> list[Entrant]:
    """Bots from the command line. Different ones that come with one name are numbered."""
    admitted: dict[str, Entrant] = {}
    entrants: list[Entrant] = []
    for entry in entries:
        entrant = _vet(entry, *_find(entry, Path()), host)
        if admitted.setdefault(entrant.name, entrant) != entrant:
            entrant = Entrant(f"{entrant.name}#{len(entrants) + 1}", entrant.seatings)
        entrants.append(entrant)
    return entrants


def _find(entry: Entry, home: Path) -> tuple[str, list[Source]]:
    sources = []
    place = entry.place
    try:
        if entry.command is not None:
            sources.append(find_command(entry.command, home))
        for spec, place in entry.bots:  # noqa: B007 - the error names the place
            sources.append(find_bot(spec, home))
    except InputError as error:
        raise InputError(f"{place}: {error}") from None
    name = "+".join(source.name for source in sources)
    if entry.name_shows_options:
        name += "".join(f",{key}={given.text}" for key, (given, _) in entry.options.items())
        name = re.sub("[~/&]", "_", name)[: MOST_NAME_LENGTH - 10]
    return check_name(entry.name or Given(name, entry.place)), sources


def _vet(entry: Entry, name: str, sources: list[Source], host: Host) -> Entrant:
    descriptions = [_describe(entry, name, source, host) for source in sources]
    known = {option for description in descriptions for option in description.options}
    for option, (given, _) in entry.options.items():
        if option not in known and not any(d.any_option for d in descriptions):
            bots = " or ".join(source.name for source in sources)
            raise given.error(f"{bots} has no option {clip(option)!r}; {suggest(option, known)}")
    seatings = []
    for source, description in zip(sources, descriptions, strict=True):
        seating = Seating(source, _options_for(entry, source, description))
        # Any other bot that cannot be built forfeits, and the league goes on.
        if source.command or source.bundled:
            _try_seat(entry, name, seating, host)
        seatings.append(seating)
    return Entrant(name, tuple(seatings))


def _describe(entry: Entry, name: str, source: Source, host: Host) -> Description:
    description = Description(any_option=True) if source.command else host.describe(name, source)
    if description.error:
        problem = f"{source.name} cannot be loaded: {clip(description.error, 400)}"
        fix = "" if "; " in description.error else "; mend the bot, or leave it out"
        raise InputError(f"{entry.place}: {problem}{fix}")
    return description


def _options_for(entry: Entry, source: Source, description: Description) -> dict[str, Any]:
    """Of a partnership's options, each bot gets those that it takes."""
    options = {}
    for option, (given, value) in entry.options.items():
        kind = description.options.get(option, "")
        if kind in _WANTED and type(value) not in _WANTED[kind][1]:
            wanted = _WANTED[kind][0]
            raise given.error(f"the option {option} must be {wanted}, not {clip(repr(value))}")
        if kind or description.any_option:
            options[option] = given.text if kind == "str" and given.text else value
    for option in description.required:
        if option not in options:
            raise InputError(f"{entry.place}: {source.name} needs the option {option!r}; add it")
    if len(msgspec.json.encode(options)) > MOST_OPTION_BYTES:
        limit = f"{MOST_OPTION_BYTES >> 10} KB"
        raise InputError(f"{entry.place}: options may take {limit}; let the bot read a file")
    return options


def _try_seat(entry: Entry, name: str, seating: Seating, host: Host) -> None:
    try:
        host.seat(name, seating, Seat.N, "0" * 32).leave()
    except Fault as fault:
        lines = [line.strip() for line in str(fault).splitlines() if line.strip()]
        errors = [line for line in lines if "Error" in line][-1:]
        said = clip("; ".join(dict.fromkeys(errors or lines[-2:])), 300)
        raise InputError(f"{entry.place}: {name} cannot start: {said}") from None
