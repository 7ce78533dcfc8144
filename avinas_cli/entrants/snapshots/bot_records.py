"""Puts a bot on record, finds it again from its record, and says how it has changed since."""

import sys
from collections.abc import Collection, Iterable
from pathlib import Path

import msgspec
from msgspec.structs import replace

from avinas_cli.entrants import installed
from avinas_cli.entrants.catalogue import find_bot, find_command, installed_bots, is_bundled
from avinas_cli.entrants.entrant import Entrant
from avinas_cli.entrants.snapshots.bot_files import (
    BotFiles,
    choose_files,
    declared_files,
    mentioned_files,
)
from avinas_cli.entrants.snapshots.snapshot import Names, hash_bytes, hash_file, launch_of
from avinas_cli.entrants.snapshots.watched_trial import files_opened
from avinas_cli.game.seeds import sha256
from avinas_cli.hosting.host import Host
from avinas_cli.hosting.named_paths import main_files, with_access
from avinas_cli.hosting.programs import is_interpreter, site_packages
from avinas_cli.hosting.specs import Seating, Setup, Source
from avinas_cli.results import older_formats
from avinas_cli.results.manifest import BotRecord, EntrantRecord

BUNDLED_MOVES = 1  # a released bundled bot keeps its moves, so better play gets a new name


def put_on_record(
    entrants: Collection[Entrant], host: Host, private: Iterable[Path] = ()
) -> list[Entrant]:
    """Each outside bot is tried, to see what it consists of. `private` is no part of any."""
    private = [path.resolve() for path in private]
    sources = {seating.source for entrant in entrants for seating in entrant.seatings}
    all_main_files = {file for source in sources for file in main_files(source)}
    return [_on_record(entrant, host, all_main_files, private) for entrant in entrants]


def _on_record(
    entrant: Entrant, host: Host, all_main_files: set[Path], private: list[Path]
) -> Entrant:
    records, in_use = [], {}
    for seating in entrant.seatings:
        source = seating.source
        if source.bundled or source.submission:
            records.append(entry_record(seating))
            continue
        opened = files_opened(host, entrant.name, seating)
        rivals = all_main_files.difference(main_files(source))
        files = choose_files(seating, opened, rivals, private)
        packages = _packages_of(source, installed.modules_of(opened.read))
        records.append(record := _with_files(seating, files, packages))
        for file, digest in hashes_by_path(record, source).items():
            # Its own file plays from memory, and the author's other bots may lie beside it.
            is_idle = file == Path(source.file) or (
                file.suffix == ".py" and file not in opened.read
            )
            if not source.file or not is_idle:
                in_use[str(file)] = digest
    return replace(entrant, bots=tuple(records), in_use=in_use)


def entry_record(seating: Seating) -> BotRecord:
    """What is known without a look at its files. A bundled bot or a submission needs no more."""
    source = seating.source
    record = BotRecord(options=seating.options, move_time=seating.move_time)
    if source.submission:
        packages = dict(source.packages)
        return replace(record, submission=True, source_sha256=source.submission, packages=packages)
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


def _with_files(seating: Seating, files: BotFiles, packages: dict[str, str]) -> BotRecord:
    source = seating.source
    names = Names.around(source, [*files.paths, *files.written])
    hashes = {names.name_of(file): str(hash_file(file)) for file in files.paths}
    if source.code is not None:
        hashes[names.name_of(Path(source.file))] = hash_bytes(source.code)
    hashes = dict(sorted(hashes.items()))
    return replace(
        entry_record(seating),
        source_sha256=sha256(msgspec.json.encode(hashes).decode()),
        files_sha256=hashes,
        written=tuple(map(names.name_of, files.written)),
        launch=launch_of(seating, files.paths, names, packages),
    )


def _packages_of(source: Source, modules: set[str]) -> dict[str, str]:
    """Those in its own virtualenv, or else the installed ones that it imported."""
    libraries = site_packages(Path(source.command[0])) if source.command else []
    if libraries and source.command[0] != sys.executable:
        found = installed.packages(list(map(str, libraries)))
    else:
        found = installed.packages_with(modules)
    ours = ("avinas", "pip", "setuptools", source.package)
    return dict(sorted((one.name, one.version) for one in found if one.name.lower() not in ours))


def with_launch(record: BotRecord, seating: Seating) -> BotRecord:
    """A record to take a snapshot by. A submission's is of its files as they were built."""
    if record.launch:
        return record
    source = seating.source
    files = [*declared_files(source), *mentioned_files(seating)]
    if not source.confined:  # a copy declares all of its files
        files += older_formats.files_of(record, source)
    files = [
        file
        for file in dict.fromkeys(files)
        if not is_interpreter(file, Path(source.home))
        and (not source.confined or any(map(file.is_relative_to, source.confined)))
    ]
    packages = {} if source.confined else _packages_of(source, older_formats.imported_names(files))
    return _with_files(seating, BotFiles(files, []), packages)


def hashes_by_path(record: BotRecord, source: Source) -> dict[Path, str]:
    """Where its files should be, now that the bot has been found."""
    if not record.launch:
        return {}
    names = Names.on_record(source, record.launch)
    return {names.path_of(name): digest for name, digest in record.files_sha256.items()}


def paths_of(record: BotRecord, seating: Seating) -> list[Path]:
    return list(hashes_by_path(with_launch(record, seating), seating.source))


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
    return Seating(with_access(source, bot.options), bot.options, bot.move_time)


def _unambiguous_spec(bot: BotRecord) -> str:
    """Another package may have claimed its name since it played."""
    claims = [
        source.spec
        for source in installed_bots()
        if source.name == bot.bot
        and source.bundled == bot.is_released_bot
        and (source.bundled or source.version == bot.version)
    ]
    return claims[0] if len(claims) == 1 else str(bot.bot)


def change_in(was: EntrantRecord, now: Entrant) -> str | None:
    """In words, if it is no longer the entrant that is on record."""
    for at in (0, -1):
        old, new = was.bots[at], now.bots[at]
        source = None if now.is_a_copy else now.seatings[at].source
        if change := _change_in_entry(old, new) or _change_in_files(old, new, source):
            return f"{was.name!r} {change}"
    return None


def _change_in_entry(was: BotRecord, now: BotRecord) -> str | None:
    if _identity(was) != _identity(now):
        return f"was the bot {was}, and is now {now}"
    if was.submission and was.source_sha256 != now.source_sha256:
        return "has been handed in anew since it played"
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
    return bot.command or (bot.bot or "").rpartition(":")[2]


def _change_in_files(was: BotRecord, now: BotRecord, source: Source | None) -> str | None:
    """A copy has no `source`, and is known by its record alone."""
    edited = "has had its source edited since it played"
    if was.moves_version or now.moves_version:
        return None if was.moves_version == now.moves_version else edited
    if was.source_sha256 == now.source_sha256:
        return None
    if source is None:
        return edited
    if not was.launch:
        return older_formats.change_in_files(was, source)
    names = Names.on_record(source, was.launch)
    for name, digest in was.files_sha256.items():
        shown = names.as_written(name)
        if (current := hash_file(names.path_of(name))) is None:
            return f"has had {shown} removed since it played"
        if current != digest:
            is_source = name == was.launch.file
            return edited if is_source else f"has had a change to {shown} since it played"
    known = set(map(names.path_of, (*was.files_sha256, *was.written)))
    for name, path in zip(now.files_sha256, hashes_by_path(now, source), strict=True):
        if path not in known:
            return f"has had {names.as_written(name)} added since it played"
    return None
