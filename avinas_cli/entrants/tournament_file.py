"""Reads a tournament file into settings and entries."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import msgspec
import msgspec.inspect as types

from avinas_cli.entrants import defaults
from avinas_cli.entrants.catalogue import spec_of
from avinas_cli.entrants.course.file_names import read_pattern
from avinas_cli.entrants.defaults import MOST_ENTRANTS
from avinas_cli.entrants.entries import Entry, Given, check_name, read_bot
from avinas_cli.entrants.packages.package import Package
from avinas_cli.entrants.settings import EntrantEntry, Settings, Tournament
from avinas_cli.errors import InputError, clip, suggest
from avinas_cli.game.rules import PlayedFor, read_word
from avinas_cli.game.seeds import normalise
from avinas_cli.hosting.programs import split_command
from avinas_cli.hosting.specs import Setup
from avinas_cli.logs.schedule import Pairings
from avinas_cli.stats.pairings.swiss import most_stages
from avinas_cli.yaml_nodes import Node, from_python, read_yaml, typed

_TYPES = {field.name: field.type for field in msgspec.structs.fields(Settings)}
_SCHEDULES_WITH = {
    "challengers": ["gauntlet"],
    **{key: ["knockout"] for key in ("groups", "advance", "extra_rounds")},
    **{key: ["knockout", "swiss"] for key in ("seeding", "qualifiers")},
    "stages": ["swiss"],
}


def read_tournament(file: Path) -> tuple[Settings, list[Entry]]:
    return _tournament(read_yaml(file, "tournament file", "league"), file.stem)


def read_settings(settings: Mapping[str, Any]) -> tuple[Settings, list[Entry]]:
    """Reads the settings and entries from a mapping with a tournament file's keys.

    A bot may be given as its class.
    """
    given = {key: value for key, value in settings.items() if value is not None}
    return _tournament(from_python(given, "settings", spec_of), defaults.LEAGUE_NAME)


def overridden(settings: Settings, **given: object) -> Settings:
    """Returns the settings with the given values in place of their own.

    A value of None is left out, and `played_for` sets `rank_by`.
    """
    if (aim := given.pop("played_for", None)) is not None:
        try:
            is_for_rams = read_word("played_for", aim, PlayedFor) is PlayedFor.RAMS
        except ValueError as error:
            raise InputError(str(error)) from None
        given["rank_by"] = "rams" if is_for_rams else "score"
    nodes = {
        key: from_python(value, "arguments") for key, value in given.items() if value is not None
    }
    return msgspec.structs.replace(settings, **{k: _setting(k, n) for k, n in nodes.items()})


def _tournament(root: Node, name: str) -> tuple[Settings, list[Entry]]:
    nodes = {key: value for key, _, value in root.pairs("the file", Tournament.__struct_fields__)}
    if not nodes.keys() & {"entrants", "submissions", "seeding"}:
        raise root.error("there is no `entrants` key", "list two or more bots under it")
    listed = nodes.pop("entrants", None)
    settings = Settings(**{key: _setting(key, node) for key, node in nodes.items()})
    settings.name = settings.name or name
    for key, schedules in _SCHEDULES_WITH.items():
        if key in nodes and settings.schedule not in schedules:
            raise nodes[key].error(f"{key} needs `schedule: {' or '.join(schedules)}`", "add that")
    needs = {"advance": "groups", "qualifiers": "seeding", "file_names": "submissions"}
    for key, other in needs.items():
        if key in nodes and other not in nodes:
            raise nodes[key].error(f"{key} needs `{other}`", "add that, or remove this line")
    if settings.file_names:
        try:
            read_pattern(settings.file_names)
        except InputError as error:
            raise error.at(*nodes["file_names"].place) from None
    entries = [_entry(node) for node in listed.items("entrants")] if listed else []
    if listed and not settings.submissions and (problem := wrong_size(settings, len(entries))):
        raise problem.at(*listed.place)
    for entry in entries:
        if settings.schedule is Pairings.MIXER and len(entry.bots) > 1:
            raise entry.bots[1].place.error("a mixer chooses the partners", "remove `partner`")
    return settings, entries


def wrong_size(settings: Settings, entrants: int) -> InputError | None:
    least, most = (4, 8) if settings.schedule is Pairings.MIXER else (2, MOST_ENTRANTS)
    if not least <= entrants <= most:
        return InputError(f"a {settings.schedule} needs {least} to {most} entrants, not {entrants}")
    entrants, groups = min(entrants, settings.qualifiers or entrants), settings.groups
    if settings.challengers >= entrants:
        return InputError(
            f"{settings.challengers} challengers need somebody to challenge", "add an entrant"
        )
    if groups and entrants < (least := groups * max(settings.advance, 2)):
        return InputError(
            f"with these `groups` and `advance`, {least} entrants are needed, not {entrants}"
        )
    if groups and groups * settings.advance < 2:
        return InputError("two or more must advance from the groups", "raise `advance`")
    if (settings.stages or 0) > (most := most_stages(entrants)):
        return InputError(
            f"a swiss of {entrants} has {most} `stages` at most", "for more, play a round-robin"
        )
    return None


def _setting(key: str, node: Node) -> Any:
    text = node.text(key)
    if not (text if key == "seed" else text.strip()):
        raise node.error(f"{key} has no value", "give one, or remove the line")
    if key == "name":
        return check_name(Given(text, node.place))
    if key == "seed":
        return normalise(text)
    if _TYPES[key] is str:
        return _plain(node, key)
    kind = types.type_info(_TYPES[key])
    kind = kind.types[0] if isinstance(kind, types.UnionType) else kind
    try:
        value = text.lower().replace("_", "-") if isinstance(kind, types.EnumType) else typed(text)
        return msgspec.convert(value, _TYPES[key])
    except msgspec.ValidationError:
        if isinstance(kind, types.EnumType):
            choices = [str(choice) for choice in kind.cls]
            raise node.error(f"{key} cannot be {clip(text)!r}", suggest(text, choices)) from None
        if isinstance(kind, types.BoolType):
            raise node.error(f"{key} must be true or false, not {clip(text)!r}") from None
        assert isinstance(kind, types.IntType | types.FloatType)
        number = (
            "whole number" if isinstance(kind, types.IntType) else "number, with . for decimals,"
        )
        wanted = f"a {number} from {kind.ge:g} to {kind.le:.0f}"
        raise node.error(f"{key} must be {wanted}, not {clip(text)!r}") from None


def _given(node: Node, what: str) -> Given:
    return Given(node.text(what), node.place)


def _entry(node: Node) -> Entry:
    if node.is_text:
        return Entry(node.place, bots=[read_bot(*_given(node, "an entrant"))])
    written = [name for name, _, _ in node.pairs("an entrant")]
    if len(written) == 1 and written[0].lower() not in EntrantEntry.__struct_fields__:
        forms = "greedy, my_bot.py:MyBot with no space, or {bot: liar, options: {rate: 0.1}}"
        raise node.error(f"unknown key {clip(written[0])!r}", f"an entrant looks like {forms}")
    keys = {
        name: value for name, _, value in node.pairs("an entrant", EntrantEntry.__struct_fields__)
    }
    if bool(keys.keys() & {"bot", "package"}) == ("command" in keys):
        problem = "an entrant needs either `bot`, `package` or `command`"
        raise node.error(f"{problem}, as in {{name: a, bot: greedy}}")
    if "command" in keys and "partner" in keys:
        raise keys["partner"].error("a `command` takes both seats", "remove `partner`")
    bots = {key: read_bot(*_given(keys[key], key)) for key in ("bot", "partner") if key in keys}
    if "package" in keys:
        chosen = bots.pop("bot").text if "bot" in keys else ""
        package = Package(_plain(keys["package"], "package"), keys["package"].place, chosen)
        bots = {"bot": package, **bots}
    entry = Entry(node.place, list(bots.values()))
    if "name" in keys:
        entry.name = _given(keys["name"], "name")
    if "command" in keys:
        entry.command = read_command(keys["command"])
    if "move_time" in keys:
        entry.move_time = _setting("move_time", keys["move_time"])
    entry.setup = _setup(keys)
    entry.options = read_options(keys["options"]) if "options" in keys else {}
    return entry


def read_options(node: Node) -> dict[str, tuple[Given, Any]]:
    return {
        name: (Given(value.text(name) if value.is_text else "", key.place), value.data())
        for name, key, value in node.pairs("options")
    }


def read_command(node: Node) -> list[str]:
    if not node.is_text:
        return [word.text("a word of a command") for word in node.items("command")]
    text = node.text("command")
    try:
        return split_command(text)
    except InputError as error:
        raise error.at(*node.place) from None


def _setup(keys: dict[str, Node]) -> Setup:
    folder = _plain(keys["dir"], "dir") if "dir" in keys else ""
    env = []
    if "env" in keys:
        for name, key, value in keys["env"].pairs("env"):
            if not name or "=" in name or not name.isprintable():
                raise key.error(f"{clip(name)!r} cannot name a variable", "write NAME: value")
            env.append((name, _plain(value, name, may_be_empty=True)))
    return Setup(
        folder, tuple(sorted(env)), read_patterns(keys["files"]) if "files" in keys else ()
    )


def read_patterns(node: Node) -> tuple[str, ...]:
    return tuple(_plain(one, "files") for one in ([node] if node.is_text else node.items("files")))


def _plain(node: Node, what: str, may_be_empty: bool = False) -> str:
    text = node.text(what)
    if "\0" in text:
        raise node.error(f"{what} may not hold a zero byte", "use single quotes")
    if not text and not may_be_empty:
        raise node.error(f"{what} has no value", "give one, or remove it")
    return text
