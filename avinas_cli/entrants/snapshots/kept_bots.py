"""Copies of bots, from which their matches can be played again when the originals have gone.

Each version is a folder named by a hash. It has a snapshot's files, or those that were handed in.
"""

import re
import shutil
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import msgspec
from msgspec.structs import replace

from avinas_cli.entrants.entrant import Entrant
from avinas_cli.entrants.snapshots.bot_records import (
    is_bundled_record,
    package_of,
    seating_from_record,
    snapshot_of,
)
from avinas_cli.entrants.snapshots.kept_wheels import finding_kept_wheels, keep_wheels
from avinas_cli.entrants.snapshots.snapshot import Snapshot, inside
from avinas_cli.entrants.submissions.files import (
    BUNDLE,
    Contents,
    bytes_of,
    read_files,
    write_files,
)
from avinas_cli.entrants.submissions.preparing import prepare
from avinas_cli.entrants.submissions.uploads import submission_digest
from avinas_cli.errors import InputError
from avinas_cli.game.seeds import sha256
from avinas_cli.hosting.host import Host
from avinas_cli.hosting.specs import Seating
from avinas_cli.results import older_formats
from avinas_cli.results.manifest import BotRecord, EntrantRecord, Launch


def version_of(bot: BotRecord) -> str:
    """The name of its kept folder."""
    if bot.submission:
        return re.sub("[^0-9a-f]", "", str(bot.source_sha256))[:32] or "0"  # it may be a stranger's
    return sha256(msgspec.json.encode(bot, order="sorted").decode())[:32]


def keep_bots(entrants: Iterable[Entrant], store: Path) -> None:
    """Copies the submissions, and the other outside bots that are to be kept, into the store."""
    for entrant in (one for one in entrants if one.originals):
        for seating, record in zip(entrant.originals, entrant.bots, strict=True):
            folder = store / version_of(record)
            is_wanted = record.submission or (entrant.is_kept and not seating.source.bundled)
            if is_wanted and not folder.is_dir():
                unfinished = folder.with_suffix(".partial")
                shutil.rmtree(unfinished, ignore_errors=True)
                write_files(files_to_keep(seating, record), unfinished)
                kept_files(record, unfinished)  # in case a file was edited as it was copied
                keep_wheels(record, store)
                unfinished.rename(folder)


def files_to_keep(seating: Seating, record: BotRecord) -> Contents:
    """Returns the files of a bot's kept copy.

    Raises InputError if the bot has changed since it was put on record.
    """
    if record.submission:
        return kept_files(record, Path(seating.source.handed_in))
    snapshot = snapshot_of(seating, record)
    if record.launch:
        return snapshot.files
    files = {name: bytes_of(content) for name, content in snapshot.files.items()}
    return older_formats.kept_folder_of(files, msgspec.to_builtins(snapshot.launch))


def kept_files(bot: BotRecord, folder: Path) -> Contents:
    """Reads a kept copy. Raises InputError unless its files are the ones on record."""
    if bot.launch:
        return _kept_snapshot(bot, folder).files
    if not folder.is_dir():
        raise InputError("this copy of a bot has gone", "restore it", file=folder)
    files = read_files(folder, BUNDLE)
    if bot.submission and submission_digest(files) != bot.source_sha256:
        raise InputError("this copy is not what was handed in", "restore it", file=folder)
    return files


def _kept_snapshot(bot: BotRecord, folder: Path) -> Snapshot:
    if bot.launch:
        return Snapshot.on_record(bot, {name: inside(folder, name) for name in bot.files_sha256})
    files, launch = older_formats.read_kept_folder(read_files(folder, BUNDLE), folder)
    return Snapshot.of(files, msgspec.convert(launch, Launch))


def kept_entrant(record: EntrantRecord, store: Path, home: Path, host: Host) -> Entrant:
    """Returns an entrant that plays from its kept copies.

    `home` is the tournament file's folder. Raises InputError.
    """
    try:
        seatings = [_kept_seating(record.name, bot, store, home, host) for bot in record.bots]
    except InputError as error:
        problem = f"{record.name} cannot play: {error.problem}"
        raise InputError(problem, error.fix, file=error.file, line=error.line) from None
    return Entrant.kept(record, tuple(seatings))


def _kept_seating(name: str, bot: BotRecord, store: Path, home: Path, host: Host) -> Seating:
    if is_bundled_record(bot):
        return seating_from_record(bot, Path())
    folder = store / version_of(bot)
    if not bot.launch:
        kept_files(bot, folder)  # before anything of it is built
    seating = restore(name, bot, folder, home, host)
    is_old = not bot.launch and not bot.submission
    if is_old and (edit := older_formats.change_in_kept_copy(bot, seating.source)):
        raise InputError(f"its copy {edit}", "restore it", file=folder)
    return seating


def restore(name: str, bot: BotRecord, folder: Path, home: Path | None, host: Host) -> Seating:
    """The bot from its kept folder. With no `home`, that may be a stranger's. Raises InputError."""
    with finding_kept_wheels(folder.parent):
        return _restored(name, bot, folder, home, host)


def _restored(name: str, bot: BotRecord, folder: Path, home: Path | None, host: Host) -> Seating:
    if bot.submission:  # whose source then has the hash of what is really there
        env = tuple(sorted(bot.env.items()))
        source = prepare(name, read_files(folder, BUNDLE), host, bot, env, package_of(bot)).source
        return Seating(source, bot.options, bot.move_time)
    original = None
    if home and bot.launch:
        with suppress(InputError):  # the copy needs nothing of it
            original = seating_from_record(bot, home).source
    seating = _kept_snapshot(bot, folder).seating(name, host.limits, original)
    return replace(seating, move_time=bot.move_time)
