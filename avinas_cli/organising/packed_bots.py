"""The files that a bundle gets of an entrant: its kept copy, or else those that played in place."""

import tempfile
from pathlib import Path

from avinas_cli.entrants.snapshots.bot_records import is_bundled_record
from avinas_cli.entrants.snapshots.kept_bots import files_to_keep, kept_files, restore, version_of
from avinas_cli.entrants.snapshots.kept_wheels import WHEELS, folders_of_wheels, wheels_of
from avinas_cli.entrants.snapshots.parts import Parts
from avinas_cli.entrants.submissions.files import Contents, write_files
from avinas_cli.errors import InputError
from avinas_cli.hosting.sandbox.policy import can_sandbox
from avinas_cli.hosting.specs import Isolation, Seating
from avinas_cli.hosting.trials import try_seat
from avinas_cli.play.arena import Arena
from avinas_cli.play.logged_bots import LoggedBots
from avinas_cli.results.layout import KEPT_FOLDER
from avinas_cli.results.manifest import BotRecord, EntrantRecord


def files_to_pack(entrant: EntrantRecord, bots: LoggedBots) -> Contents:
    """By their names in the bundle. Raises InputError."""
    files: dict[str, bytes | Path] = {}
    for at, bot in enumerate(entrant.bots):
        if is_bundled_record(bot):
            continue
        original = None
        try:
            if kept := bots.kept_folder(bot):
                own = kept_files(bot, kept)
            else:
                original = _unchanged_originals(entrant.name, bots)[at]
                own = files_to_keep(original, bot)
        except InputError as error:
            fix = "put it back as it was when it played"
            raise InputError(f"{entrant.name} cannot be packed ({error})", fix) from None
        if original and (lack := _what_it_lacks(entrant.name, bot, original, own, bots)):
            problem = (
                f"{entrant.name} would not play as it did from the files on its record: {lack}"
            )
            raise InputError(problem, "then play it anew", file=bots.log)
        files.update({f"{KEPT_FOLDER}/{version_of(bot)}/{name}": one for name, one in own.items()})
        for wheel in wheels_of(bot, folders_of_wheels(bots.store)):
            files.setdefault(f"{KEPT_FOLDER}/{WHEELS}/{wheel.name}", wheel)
    return files


def _unchanged_originals(name: str, bots: LoggedBots) -> tuple[Seating, ...]:
    with Arena(bots.limits(None, Isolation.PROCESS)) as arena:
        found, change = bots.find(name, arena.host)
    if change:
        raise InputError(change)
    return found.originals


def _what_it_lacks(
    name: str, bot: BotRecord, original: Seating, files: Contents, bots: LoggedBots
) -> str:
    """Tries a copy of just these files beside the original. Empty if they are enough."""
    was_confined = bots.manifest and bots.manifest.isolation == Isolation.SANDBOX and can_sandbox()
    limits = bots.limits(None, Isolation.SANDBOX if was_confined else Isolation.PROCESS)
    with Arena(limits) as arena, tempfile.TemporaryDirectory() as folder:
        host = arena.host
        write_files(files, Path(folder))
        copy = restore(name, bot, Path(folder), Path(original.source.home), host)
        parts = Parts(host, name, original, (), is_in_a_league=True)
        parts.carry_over(bot, is_in_a_league=False)
        if lack := parts.what_it_lacks(copy):
            return f"it {lack}"
        if not (why := try_seat(host, name, copy)):
            return ""
        # One that could not start in its league either will forfeit again, just as it did.
        as_it_played = bots.find(name, host)[0].seatings
        return "" if any(try_seat(host, name, one) for one in as_it_played) else why
