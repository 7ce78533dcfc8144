"""Copies of bots, from which their matches can be played again when the originals have gone.

Each version is a folder named by a hash. It has a snapshot's files, or those that were handed in.
"""

import re
import shutil
from collections.abc import Iterable
from functools import partial
from pathlib import Path

import msgspec
from msgspec.structs import replace

from avinas_cli.entrants.entrant import Entrant
from avinas_cli.entrants.snapshots.bot_records import (
    is_bundled_record,
    seating_from_record,
    with_launch,
)
from avinas_cli.entrants.snapshots.snapshot import Names, Snapshot, inside
from avinas_cli.entrants.submissions.files import (
    BUNDLE,
    Files,
    read_files,
    write_files,
)
from avinas_cli.entrants.submissions.preparing import prepare
from avinas_cli.entrants.submissions.uploads import submission_digest
from avinas_cli.errors import InputError
from avinas_cli.game.seeds import sha256
from avinas_cli.hosting.host import Host
from avinas_cli.hosting.named_paths import with_access
from avinas_cli.hosting.specs import Seating
from avinas_cli.results import older_formats
from avinas_cli.results.layout import KEPT_FOLDER
from avinas_cli.results.manifest import BotRecord, EntrantRecord, Launch


def version_of(bot: BotRecord) -> str:
    """The name of its kept folder."""
    if bot.submission:
        return re.sub("[^0-9a-f]", "", str(bot.source_sha256))[:32] or "0"  # it may be a stranger's
    return sha256(msgspec.json.encode(bot, order="sorted").decode())[:32]


def keep_submissions(entrants: Iterable[Entrant], folder: Path) -> None:
    """Those that play from a copy have one already."""
    for entrant in (one for one in entrants if not one.is_a_copy):
        for seating, record in zip(entrant.seatings, entrant.bots, strict=True):
            if record.submission:
                keep(seating, record, folder / KEPT_FOLDER)


def keep(seating: Seating, record: BotRecord, store: Path) -> None:
    if not (folder := store / version_of(record)).is_dir() and not seating.source.bundled:
        unfinished = folder.with_suffix(".partial")
        shutil.rmtree(unfinished, ignore_errors=True)
        write_files(files_to_keep(seating, record), unfinished)
        unfinished.rename(folder)


def take_snapshot(seating: Seating, record: BotRecord) -> Snapshot:
    """Raises InputError if the bot has changed since it was put on record."""
    record = with_launch(record, seating)
    assert record.launch
    return Snapshot.of(record, Names.on_record(seating.source, record.launch).path_of)


def files_to_keep(seating: Seating, record: BotRecord) -> Files:
    if record.submission:
        return kept_files(record, Path(seating.source.handed_in))
    snapshot = take_snapshot(seating, record)
    if record.launch:
        return snapshot.files
    return older_formats.kept_folder_of(snapshot.files, msgspec.to_builtins(snapshot.launch))


def kept_files(bot: BotRecord, folder: Path) -> Files:
    """Raises InputError unless they are the ones on record."""
    if bot.launch:
        return Snapshot.of(bot, partial(inside, folder)).files
    if not folder.is_dir():
        raise InputError("this copy of a bot has gone", "restore it", file=folder)
    if not bot.submission:
        return read_files(folder, BUNDLE)
    if submission_digest(files := read_files(folder, BUNDLE)) != bot.source_sha256:
        raise InputError("this copy is not what was handed in", "restore it", file=folder)
    return files


def kept_entrant(record: EntrantRecord, store: Path, host: Host) -> Entrant:
    """Raises InputError."""
    try:
        seatings = [_kept_seating(record.name, bot, store, host) for bot in record.bots]
    except InputError as error:
        problem = f"{record.name} cannot play: {error.problem}"
        raise InputError(problem, error.fix, file=error.file, line=error.line) from None
    return Entrant.kept(record, tuple(seatings))


def _kept_seating(name: str, bot: BotRecord, store: Path, host: Host) -> Seating:
    if is_bundled_record(bot):
        return seating_from_record(bot, Path())
    folder = store / version_of(bot)
    if bot.submission:
        kept_files(bot, folder)  # before anything of it is built
    seating = restore(name, bot, folder, host)
    is_old = not bot.launch and not bot.submission
    if is_old and (edit := older_formats.change_in_kept_copy(bot, seating.source)):
        raise InputError(f"its copy {edit}", "restore it", file=folder)
    return seating


def restore(name: str, bot: BotRecord, folder: Path, host: Host) -> Seating:
    """From its kept folder, which may be a stranger's. Raises InputError."""
    if bot.submission:  # whose source then has the hash of what is really there
        source = prepare(name, read_files(folder, BUNDLE), host, bot).source
        return Seating(with_access(source, bot.options), bot.options, bot.move_time)
    files = kept_files(bot, folder)
    if not (launch := bot.launch):
        files, written = older_formats.read_kept_folder(files, folder)
        launch = msgspec.convert(written, Launch)
    return replace(Snapshot(files, launch).seating(name, host.limits), move_time=bot.move_time)
