"""Puts a bot on record, finds it again from its record, and says how it has changed since."""

import os
import posixpath
from collections.abc import Collection, Iterable
from contextlib import suppress
from pathlib import Path

import msgspec
from msgspec.structs import replace

from avinas_cli.entrants.catalogue import find_bot, find_command, installed_bots, is_bundled
from avinas_cli.entrants.entrant import Entrant
from avinas_cli.entrants.packages.package import Package
from avinas_cli.entrants.snapshots.bot_files import BotFiles
from avinas_cli.entrants.snapshots.libraries import Environment, Libraries
from avinas_cli.entrants.snapshots.snapshot import Snapshot, hash_of, root_of
from avinas_cli.entrants.submissions.cache import cache_root
from avinas_cli.errors import InputError, Place
from avinas_cli.game.seeds import sha256
from avinas_cli.hosting.programs import is_interpreter
from avinas_cli.hosting.specs import Seating, Setup, Source
from avinas_cli.results import older_formats
from avinas_cli.results.layout import SITE
from avinas_cli.results.manifest import BotRecord, EntrantRecord

BUNDLED_MOVES = 1  # a released bundled bot keeps its moves, so better play gets a new name


def entry_record(seating: Seating) -> BotRecord:
    """What is known without a look at its files. A bundled bot or a submission needs no more."""
    source = seating.source
    record = BotRecord(options=seating.options, move_time=seating.move_time)
    if source.submission:
        return replace(
            record,
            submission=True,
            source_sha256=source.submission,
            version=source.version or None,
            env=dict(source.own_env),
            package=source.fetched_as,
            entry_point=source.entry_point,
            commit=source.commit,
            packages=dict(source.packages),
        )
    record = replace(
        record,
        bot=None if source.command else source.spec,
        command=(source.spec, *source.command[1:]) if source.command else None,
        version=source.version or None,
        dir=source.setup.dir,
        env=dict(source.setup.env),
        files=source.setup.files,
    )
    if source.bundled:
        digest = sha256(f"avinas/1/moves/{source.name}/{BUNDLED_MOVES}")
        return replace(record, moves=BUNDLED_MOVES, source_sha256=digest)
    return record


def record_of(
    seating: Seating, snapshot: Snapshot, written: Collection[Path], carried: Collection[Path]
) -> BotRecord:
    root = root_of(seating.source, snapshot.launch)

    def names_of(files: Iterable[Path]) -> tuple[str, ...]:
        return tuple(sorted(Path(os.path.relpath(file, root)).as_posix() for file in files))

    record = replace(entry_record(seating), written=names_of(written), carried=names_of(carried))
    return _with_hashes(replace(record, launch=snapshot.launch), snapshot.hashes)


def _with_hashes(record: BotRecord, hashes: dict[str, str]) -> BotRecord:
    digest = sha256(msgspec.json.encode(hashes).decode())
    return replace(record, source_sha256=digest, files_sha256=hashes)


def as_it_is_now(was: BotRecord, seating: Seating) -> BotRecord:
    """The record of a bot that has been found again in place, with its files hashed afresh."""
    if not was.launch:
        return entry_record(seating)
    hashes = {name: hash_of(path) for name, path in paths_on_record(was, seating.source).items()}
    record = replace(entry_record(seating), launch=was.launch)
    return _with_hashes(record, {name: digest for name, digest in hashes.items() if digest})


def paths_on_record(record: BotRecord, source: Source) -> dict[str, Path]:
    """Where each of its files should be, now that the bot has been found in place."""
    assert record.launch
    root, environment = root_of(source, record.launch), Environment(source)
    return {
        name: environment.path_of(_as_written(name)) if _is_installed(name) else root / name
        for name in record.files_sha256
    }


def earlier_record(earlier: Iterable[EntrantRecord], name: str, now: BotRecord) -> BotRecord | None:
    """Returns the earlier record of the same bot, if there is one.

    The bot may be spelt in another way by now, or be on record under an alias.
    """
    for entrant in earlier:
        for was in (bot for bot in entrant.bots if not bot.submission):
            has_its_entry = (str(was), was.dir, was.options) == (str(now), now.dir, now.options)
            if has_its_entry or (entrant.name == name and _identity(was) == _identity(now)):
                return was
    return None


def files_of_release_1(record: BotRecord, source: Source) -> list[Path]:
    """The files that a record with no launch stands for, less its package and any interpreter."""
    files = older_formats.files_of(record, source)
    return [
        file
        for file in files
        if not any(map(file.is_relative_to, source.package_roots))
        and not is_interpreter(file, Path(source.home))
    ]


def snapshot_of(seating: Seating, record: BotRecord) -> Snapshot:
    """Returns the snapshot of a bot's copy, or of a bot that plays in place.

    Raises InputError if the bot has changed since its record was made.
    """
    source = seating.source
    if source.copy:
        folders = [folder for folder in source.granted if Path(folder).is_relative_to(cache_root())]
        folders = list(dict.fromkeys([source.copy, *folders]))  # with any packages of its own
        files = (file for folder in folders for file in sorted(Path(folder).rglob("*")))
        wanted = [file for file in files if file.is_file() and file.parent.name != "__pycache__"]
        return Snapshot.in_place(seating, wanted, None)
    if record.launch:
        return Snapshot.on_record(record, paths_on_record(record, source))
    own = BotFiles(seating, (), ())
    listed, modules = own.chosen(is_in_a_league=False)
    libraries = Libraries(Environment(source), sorted(modules), own)
    return Snapshot.in_place(seating, [*listed, *files_of_release_1(record, source)], libraries)


def newer_than_its_copy(bot: BotRecord) -> str | None:
    """The version that is installed now, if the bot's copy would import parts of that.

    Releases 1.0 and 2.0 kept only the module that an entry point named.
    """
    if bot.version and not bot.submission and not (bot.launch and bot.launch.whole):
        with suppress(InputError):
            source = find_bot(_unambiguous_spec(bot), Path())
            return source.version if not source.bundled and source.version != bot.version else None
    return None


def package_of(bot: BotRecord) -> Package | None:
    return Package(bot.package, Place(bot.package), bot.entry_point) if bot.package else None


def is_a_version_of(package: Package, bot: BotRecord) -> bool:
    was = package_of(bot)
    is_that_bot = package.bot.casefold() in ("", bot.entry_point.casefold())
    return was is not None and was.identity == package.identity and is_that_bot


def is_bundled_record(bot: BotRecord) -> bool:
    return bot.is_released_bot or (bot.bot is not None and is_bundled(bot.bot))


def is_outside(entrant: EntrantRecord) -> bool:
    return not all(map(is_bundled_record, entrant.bots))


def seating_from_record(bot: BotRecord, home: Path) -> Seating:
    setup = Setup(bot.dir, tuple(sorted(bot.env.items())), bot.files)
    if bot.bot:
        source = find_bot(_unambiguous_spec(bot), home, setup)
    else:
        source = find_command(list(bot.command or ()), home, setup)
    return Seating(source, bot.options, bot.move_time)


def _unambiguous_spec(bot: BotRecord) -> str:
    """Returns a name that finds this very bot.

    Another package may have claimed its plain name since it played.
    """
    claims = [
        source.spec
        for source in installed_bots()
        if source.name == bot.bot
        and source.bundled == bot.is_released_bot
        and (source.bundled or source.version == bot.version)
    ]
    return claims[0] if len(claims) == 1 else str(bot.bot)


def change_in(was: EntrantRecord, now: Entrant) -> str | None:
    """Says in words how an entrant differs from its record; None if it does not."""
    for at in (0, -1):
        old, new = was.bots[at], now.bots[at]
        source = now.originals[at].source if now.originals else None
        if change := _change_in_entry(old, new) or _change_in_files(old, new, source):
            return f"{was.name!r} {change}"
    return None


def _change_in_entry(was: BotRecord, now: BotRecord) -> str | None:
    if _identity(was) != _identity(now):
        return f"was the bot {was}, and is now {now}"
    if was.submission and was.source_sha256 != now.source_sha256:
        return f"has been {'changed' if was.package else 'handed in anew'} since it played"
    if was.options != now.options:
        return f"had the options {was.options}, and now has {now.options}"
    for key in ("dir", "env", "move_time"):
        if getattr(was, key) != getattr(now, key):
            return f"has had its `{key}` changed since it played"
    if was.packages != now.packages:
        return f"had the packages {was.packages}, and now has {now.packages}"
    if was.version != now.version and not (was.moves_version and now.moves_version):
        return f"has changed from version {was.version} to {now.version}"
    return None


def _identity(bot: BotRecord) -> object:
    """The name alone: if a file or a package is only spelled differently, its hash will show it."""
    if package := package_of(bot):
        return package.identity, package.bot
    return bot.command or (bot.bot or "").rpartition(":")[2]


def _change_in_files(was: BotRecord, now: BotRecord, source: Source | None) -> str | None:
    """A kept copy has no `source`, and is known by its record alone."""
    edited = "has had its source edited since it played"
    if was.moves_version or now.moves_version:
        return None if was.moves_version == now.moves_version else edited
    if not was.launch or not now.launch:
        if was.source_sha256 == now.source_sha256:
            return None
        return older_formats.change_in_files(was, source) if source else edited
    names = {_place_of(name, now): name for name in now.files_sha256}
    for name, digest in was.files_sha256.items():
        if (current := now.files_sha256.get(names.get(_place_of(name, was), "/"))) is None:
            if _place_of(name, was) not in (_place_of(one, now) for one in now.written):
                return f"has had {_as_written(name)} removed since it played"
        # An installer writes a RECORD in its own way, and each file in that has its own hash.
        elif current != digest and not name.endswith(".dist-info/RECORD"):
            is_source = name == was.launch.file
            return (
                edited if is_source else f"has had a change to {_as_written(name)} since it played"
            )
    if not was.launch.whole:  # so it lacks files and packages that were part of the bot all along
        return None
    for name in files_added(was, now):
        return f"has had {_as_written(name)} added since it played"
    for package, version in was.launch.packages.items():
        if (current := now.launch.packages.get(package, version)) != version:
            return f"had {package} {version}, and now has {current}"
    return None


def files_added(was: BotRecord, now: BotRecord) -> list[str]:
    if not was.launch or not now.launch:
        return []
    known = {_place_of(name, was) for name in (*was.files_sha256, *was.written)}
    return [name for name in now.files_sha256 if _place_of(name, now) not in known]


def _place_of(name: str, record: BotRecord) -> str:
    """A file's name as seen from the bot's own, which stays the same if the bot is moved."""
    assert record.launch
    if _is_installed(name):
        return name
    if name == record.launch.file:
        return ""
    anchor = posixpath.dirname(record.launch.file) if record.launch.file else record.launch.folder
    return posixpath.relpath(f"/{name}", f"/{anchor}")


def _is_installed(name: str) -> bool:
    return name.startswith(f"{SITE}/")


def _as_written(name: str) -> str:
    """A file's name as its author knows it, without the mark that it is in an installed package."""
    return name.removeprefix(f"{SITE}/")
