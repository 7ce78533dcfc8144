"""From the way users name a bot to its source, without importing anything."""

import importlib
import os
import sys
from collections import Counter
from functools import cache
from importlib.metadata import EntryPoint
from pathlib import Path
from typing import NamedTuple

import msgspec
from packaging.utils import canonicalize_name

from avinas_cli.bot import Bot
from avinas_cli.entrants.installed import Package, folder_of, live_distributions
from avinas_cli.errors import InputError, clip, suggest
from avinas_cli.hosting.neighbours import modules_like_libraries, shadows_beside
from avinas_cli.hosting.programs import find_program, search_path_of
from avinas_cli.hosting.specs import BotObject, Setup, Source

GROUP = "avinas.bots"
NO_SETUP = Setup()

_is_file = os.path.isfile  # unlike Path.is_file, it takes any text, however long


class _Plugins(NamedTuple):
    points: list[tuple[Package, EntryPoint]]
    damaged: list[str]  # a line for each package that may have bots, but cannot be read


@cache
def _plugins() -> _Plugins:
    plugins, seen = _Plugins([], []), set[str]()
    for distribution in live_distributions():
        try:
            if GROUP not in (distribution.read_text("entry_points.txt") or ""):
                continue
            package = Package.of(distribution)
            points = distribution.entry_points.select(group=GROUP)
            by_name = {point.name: point for point in points if point.module}
        except Exception as error:  # importlib raises many kinds for damaged metadata
            why = clip(str(error) if type(error) is ValueError else "it is damaged")
            place = clip(str(folder_of(distribution)), 300)
            plugins.damaged.append(f"{place} is passed over: {why}; install that package again")
            continue
        if canonicalize_name(package.name) not in seen:  # else an earlier one of its name is in use
            seen.add(canonicalize_name(package.name))
            plugins.points.extend((package, point) for point in by_name.values())
    return plugins


def damaged_packages() -> list[str]:
    return _plugins().damaged


@cache
def installed_bots() -> list[Source]:
    """Returns every bot that an entry point offers.

    A name that several packages claim gets `package:name` as its spec.
    """
    claims = Counter(point.name for _, point in _plugins().points)
    sources = []
    for package, point in _plugins().points:
        name = canonicalize_name(package.name)
        source = Source(
            spec=f"{name}:{point.name}" if claims[point.name] > 1 else point.name,
            name=point.name,
            module=point.module,
            attribute=point.attr or "",
            package=name,
            version=package.version,
        )
        sources.append(source)
    return sorted(sources, key=lambda source: (source.name, source.package))


def look_again() -> None:
    """A caller may have installed or written a bot since its last league."""
    importlib.invalidate_caches()
    _plugins.cache_clear()
    modules_like_libraries.cache_clear()
    installed_bots.cache_clear()


def _installed_as(bot: object) -> Source | None:
    home = getattr(bot, "__module__", None), getattr(bot, "__qualname__", None)
    return next((s for s in installed_bots() if (s.module, s.attribute) == home), None)


def object_source(bot: object) -> Source:
    """Returns the source of a caller's class or instance, which is played as it is."""
    bot_class = bot if isinstance(bot, type) else type(bot)
    if not issubclass(bot_class, Bot):
        fix = "give a name, or a subclass of avinas_cli.Bot, or an instance of one"
        raise InputError(f"{clip(bot_class.__name__)} is not a bot", fix)
    name = installed.spec if (installed := _installed_as(bot)) else bot_class.__name__
    return Source(spec=name, name=name, attribute=bot_class.__name__, given=BotObject(bot))


def spec_of(bot: object) -> str:
    """How a tournament file would name this class."""
    if not isinstance(bot, type | Bot):
        raise InputError(f"settings: give text or a number, not a {type(bot).__name__}")
    if isinstance(bot, Bot):
        raise InputError(f"settings: give the class {type(bot).__name__}, and not an instance")
    if installed := _installed_as(bot):
        return installed.spec
    file = getattr(sys.modules.get(bot.__module__), "__file__", None)
    name = getattr(bot, "__qualname__", "")
    if not file or bot.__module__ == "__main__" or not name.isidentifier():
        raise InputError(
            f"settings: a league must be able to build {object_source(bot).name} again",
            "save the class in a file of its own and enter it as FILE.py:CLASS, or use play_match",
        )
    return f"{file}:{name}"


def find_bot(spec: str, home: Path, setup: Setup = NO_SETUP) -> Source:
    """Finds a bot by `name`, `package:name` or `file.py:Class`.

    The file is relative to the entrant's `dir`, or to `home`.
    """
    folder = _folder(home, setup)
    is_in_folder = _is_file(folder / spec.rpartition(":")[0])
    source = _find_bot(spec, folder if setup.dir and is_in_folder else home)
    return msgspec.structs.replace(
        source, home=str(home.resolve()), folder=str(folder), setup=setup
    )


def is_bundled(spec: str) -> bool:
    try:
        return _find_bot(spec, Path()).bundled
    except InputError:
        return False


def _folder(home: Path, setup: Setup) -> Path:
    folder = home / os.path.expanduser(setup.dir)  # noqa: PTH111
    if not os.path.isdir(folder):  # noqa: PTH112
        raise InputError(f"there is no folder {clip(str(folder), 200)}", "correct `dir`")
    return folder.resolve()


def _find_bot(spec: str, home: Path) -> Source:
    before, _, after = spec.rpartition(":")
    if before.lower().endswith(".py"):
        return _file_bot(spec, before, after, home)
    if spec.lower().endswith(".py") and _is_file(home / spec):
        raise InputError(f"name the class after a colon, as in {clip(spec)}:MyBot")
    if spec.lower().endswith((".py", ".zip", ".tar.gz", ".tgz")):
        raise InputError(f"there is no file {clip(str(home / spec), 200)}", "correct the path")
    pool = [
        bot for bot in installed_bots() if not before or bot.package == canonicalize_name(before)
    ]
    pool = [bot for bot in pool if bot.name.casefold() == after.casefold()]
    found = [bot for bot in pool if bot.name == after] or pool
    if len(found) > 1:
        choices = " or ".join(f"{bot.package}:{bot.name}" for bot in found)
        raise InputError(f"more than one package has a bot called {after!r}", f"write {choices}")
    if not found:
        raise InputError(f"there is no bot called {clip(spec)!r}", _what_was_meant(spec, home))
    return found[0]


def _what_was_meant(spec: str, home: Path) -> str:
    before, _, after = spec.rpartition(":")
    if before and _is_file(home / f"{before}.py"):
        return f"did you mean {clip(f'{before}.py:{after}')!r}?"
    if any(_is_file(home / word) for word in spec.split()):
        return "enter a program as `command: [PROGRAM, ...]`, or as 'cmd:PROGRAM ...' in a command"
    if "=" in spec:
        return "in a league, give options as in {bot: search, options: {worlds: 8}}"
    meant = suggest(spec, [bot.spec for bot in installed_bots()])
    return " ".join([meant, *(f"({damage})" for damage in damaged_packages()[:1])])


def _file_bot(spec: str, file: str, attribute: str, home: Path) -> Source:
    path = home / os.path.expanduser(file)  # noqa: PTH111
    if not _is_file(path):
        hint = "; write paths with /, or in single quotes" if not file.isprintable() else ""
        raise InputError(f"there is no file {clip(str(path), 200)}{hint or '; correct the path'}")
    if not attribute.isidentifier():
        raise InputError(f"name the class after the colon, as in {clip(file)}:MyBot")
    path = path.resolve()
    return Source(
        spec=spec,
        name=attribute,
        file=str(path),
        attribute=attribute,
        code=path.read_bytes() if os.access(path, os.R_OK) else None,
        shadows=shadows_beside(path),
    )


def find_command(command: list[str], home: Path, setup: Setup = NO_SETUP) -> Source:
    if not command or not command[0] or any("\0" in word for word in command):
        raise InputError("a command is a program and its arguments, as in [node, bot.js]")
    folder = _folder(home, setup)
    program = find_program(command[0], [folder, home.resolve()], search_path_of(setup, folder))
    return Source(
        spec=command[0],
        name=Path(command[-1] if _is_file(folder / command[-1]) else command[0]).stem,
        command=(program, *command[1:]),
        home=str(home.resolve()),
        folder=str(folder),
        setup=setup,
    )
