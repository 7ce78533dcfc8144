"""An entrant as the user wrote it, in a file or on the command line."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from avinas_cli.entrants.packages.package import Package
from avinas_cli.entrants.submissions.uploads import Upload
from avinas_cli.errors import InputError, Place, clip, printable
from avinas_cli.game.seeds import normalise
from avinas_cli.hosting.programs import split_command
from avinas_cli.hosting.specs import Setup, Source
from avinas_cli.results.manifest import BotRecord
from avinas_cli.yaml_nodes import typed

MOST_NAME_LENGTH = 100
HUMAN = "human"  # in place of a bot, this gives a person the seat


class Given(NamedTuple):
    text: str
    place: Place

    def error(self, problem: str, fix: str = "") -> InputError:
        return self.place.error(problem, fix)


@dataclass
class Entry:
    place: Place
    bots: list[Given | Package]
    command: list[str] | None = None
    name: Given | None = None
    options: dict[str, tuple[Given, Any]] = field(default_factory=dict)  # as written, and typed
    name_shows_options: bool = False
    setup: Setup = field(default_factory=Setup)
    move_time: float | None = None
    given_object: Source | None = None  # in place of `bots`
    handed_in: Upload | None = None  # likewise: a submission, which may be left out of the league
    refusal: InputError | None = None  # why it must be
    hint: str = ""  # for its author
    played: Mapping[str, BotRecord] = field(default_factory=dict)  # submissions, by their hashes
    resumes: bool = False  # whether its upload must be read as it was when it played
    pinned: dict[Package, tuple[BotRecord, Path]] = field(default_factory=dict)  # with kept copies

    @property
    def specs(self) -> list[str]:
        """The entry's bots as written, less any package that is to be fetched."""
        return [bot.text for bot in self.bots if isinstance(bot, Given)]

    @property
    def packages(self) -> list[Package]:
        return [bot for bot in self.bots if isinstance(bot, Package)]


def read_bot(text: str, place: Place) -> Given | Package:
    return Package.in_spec(text, place) or Given(text, place)


def check_name(given: Given) -> str:
    name = normalise(given.text)
    if not name.strip(". ") or len(name) > MOST_NAME_LENGTH:
        raise given.error(f"a name needs 1 to {MOST_NAME_LENGTH} characters, and not dots alone")
    if re.search("[~/&]", name) or printable(name) != name:
        raise given.error(f"the name {clip(name)!r} may not hold ~, /, & or control characters")
    return name


def entry_from_argument(argument: str) -> Entry:
    """Reads an entry from `BOT`, `BOT,option=value,...` or `cmd:PROGRAM ARGUMENTS`."""
    place = Place(clip(argument))
    spec, *assignments = re.split(r",(?=\w+=)", argument)
    entry = Entry(place, bots=[read_bot(spec, place)], name_shows_options=True)
    if spec.startswith("cmd:"):
        try:
            entry.bots, entry.command = [], split_command(spec.removeprefix("cmd:"))
        except InputError as error:
            raise error.at(*place) from None
    for assignment in assignments:
        name, _, text = assignment.partition("=")
        if name in entry.options:
            raise place.error(f"the option {name!r} is repeated", "keep one")
        entry.options[name] = Given(text, place), typed(text)
    return entry
