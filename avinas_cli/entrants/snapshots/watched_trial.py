"""Lets a bot play three deals, to see which files it opens."""

import importlib.util
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from itertools import islice
from pathlib import Path

import msgspec
from msgspec.structs import replace

from avinas_cli.entrants.snapshots.bot_files import Opened, is_set_apart, places_of
from avinas_cli.game.actions import OVER, IllegalMove
from avinas_cli.game.deal import Deal
from avinas_cli.game.dealing import deal_cards
from avinas_cli.game.match import Reason
from avinas_cli.game.rules import Terms
from avinas_cli.game.scoring import Sheet
from avinas_cli.game.seats import Seat
from avinas_cli.hosting.clock import Allowance
from avinas_cli.hosting.host import Host
from avinas_cli.hosting.process.affinity import SharedCore
from avinas_cli.hosting.process.launchers import Launcher
from avinas_cli.hosting.process.open_reports import MARK
from avinas_cli.hosting.process.remote import RemotePlayer
from avinas_cli.hosting.specs import Fault, Seating, Source, over_limit

MOST_REPORTS = 100_000
MOST_WATCHED_FOLDERS = 5000

_SEED = "trial-846"  # in its first three deals, N bids, names trumps, may knock, and defends
_TRIES = 3


def files_opened(host: Host, entrant: str, seating: Seating) -> Opened:
    """As far as the bot gets. Even an inline one is tried in a process of its own."""
    opened = _opened_in_a_trial(host, entrant, seating)
    if not seating.source.command:
        return opened
    # Another process may have opened a file meanwhile, but will hardly do so in both trials.
    again = _opened_in_a_trial(host, entrant, seating)
    return Opened(opened.read & again.read, opened.written | again.written)


def _opened_in_a_trial(host: Host, entrant: str, seating: Seating) -> Opened:
    source, opened = seating.source, Opened(set(), set())
    key = entrant, replace(source, is_watched=True)
    try:
        with _watching_folders(source, opened) if source.command else nullcontext():
            for _ in range(_TRIES):
                if _try(host.launchers([key])[key], seating, opened):
                    break
    finally:
        host.dismiss(key)
    read = set(map(_source_of, opened.read))
    if not host.limits.sandboxed:
        return Opened(read, opened.written)
    # There it changes no file, so whatever was written beside a program is somebody else's work.
    return Opened(read - opened.written if source.command else read, set())


def _try(launcher: Launcher, seating: Seating, opened: Opened) -> bool:
    """False if it was cut short in a way that may be the machine's fault."""
    launcher.lost = False
    try:
        player = _WatchedPlayer(launcher, seating.move_time, opened)
        try:
            _play(player, seating)
        finally:
            player.leave(0, after_fault=True)
    except IllegalMove:
        pass
    except Fault as fault:
        return fault.reason is not Reason.TIMEOUT and not launcher.lost
    return True


def _play(player: RemotePlayer, seating: Seating) -> None:
    terms = Terms()
    player.invite(Seat.N, "0" * 32, seating.options, terms)
    player.await_start()
    for number in (1, 2, 3):
        deal = Deal(terms, Sheet(), number, deal_cards(_SEED, number))
        while deal.phase is not OVER:
            is_asked = deal.turn == 0 and deal.forced_action() < 0
            deal.act(player.decide(deal) if is_asked else deal.legal_actions()[0])
        if player.wants_deal_over():
            player.deal_over(deal.view_for(0, Sheet()))


class _WatchedPlayer(RemotePlayer):
    def __init__(self, launcher: Launcher, move_time: float | None, opened: Opened) -> None:
        super().__init__(launcher, move_time, SharedCore())
        self.opened = opened

    def _next_line(self, allowance: Allowance) -> bytes:
        for _ in range(MOST_REPORTS):
            if not (line := super()._next_line(allowance)).startswith(MARK):
                return line
            with suppress(msgspec.DecodeError):
                path, is_written = msgspec.json.decode(line[len(MARK) :], type=tuple[str, bool])
                (self.opened.written if is_written else self.opened.read).add(Path(path))
        raise over_limit(f"it opened over {MOST_REPORTS:,} files")


@contextmanager
def _watching_folders(source: Source, opened: Opened) -> Iterator[None]:
    """A program reports nothing, but Linux says what is opened in a folder, by whomever."""
    if sys.platform != "linux":
        yield
        return
    from inotify_simple import INotify, flags

    writing = flags.MODIFY | flags.MOVED_TO
    with INotify() as watcher:
        folders = {}
        for folder in islice(_folders_below(places_of(source)), MOST_WATCHED_FOLDERS):
            folders[watcher.add_watch(folder, flags.OPEN | writing)] = folder
        yield
        for event in watcher.read(timeout=0):
            if event.wd in folders and not event.mask & flags.ISDIR:
                files = opened.written if event.mask & writing else opened.read
                files.add(folders[event.wd] / event.name)


def _folders_below(places: list[Path]) -> Iterator[Path]:
    """The nearest first."""
    folders = list(places)
    for folder in folders:
        if os.access(folder, os.R_OK):
            yield folder
            with suppress(OSError), os.scandir(folder) as entries:
                inner = [Path(one) for one in entries if one.is_dir(follow_symlinks=False)]
                folders += [one for one in inner if one.name[0] != "." and not is_set_apart(one)]


def _source_of(file: Path) -> Path:
    """Python opens a module's cached bytecode in place of its source."""
    try:
        return Path(importlib.util.source_from_cache(str(file)))
    except ValueError:
        return file
