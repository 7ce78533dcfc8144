"""Lets a Python bot play three deals, to see which files it opens.

Nothing else comes out of the trial: what the bot prints or raises there is thrown away.
"""

import importlib.util
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

import msgspec
from msgspec.structs import replace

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
from avinas_cli.hosting.retrying import until_undisturbed
from avinas_cli.hosting.specs import Fault, Seating, over_limit

MOST_REPORTS = 100_000

_SEED = "trial-846"  # in its first three deals, N bids, names trumps, may knock, and defends


@dataclass
class Trial:
    """What a bot was seen to do."""

    read: set[Path] = field(default_factory=set)
    written: set[Path] = field(default_factory=set)
    has_started: bool = False
    moves: list[int] = field(default_factory=list)

    def is_like(self, other: "Trial") -> bool:
        return (self.has_started, self.moves) == (other.has_started, other.moves)


def watch(host: Host, entrant: str, seating: Seating) -> Trial:
    """Plays as far as the bot gets. Even an inline one is tried in a process of its own."""
    trial = Trial()
    key = (entrant, replace(seating.source, is_watched=True))
    try:
        until_undisturbed(lambda: _try(host.launchers([(key, Seat.N)])[0], seating, trial))
    finally:
        host.dismiss(key)
    trial.read = set(map(_source_of, trial.read))
    if host.limits.sandboxed:  # where it has only tried to write
        trial.written.clear()
    return trial


def _try(launcher: Launcher, seating: Seating, trial: Trial) -> tuple[Trial, bool]:
    """Adds one try to the trial, and says whether the machine may have cut it short."""
    launcher.lost, trial.moves = False, []
    try:
        player = _WatchedPlayer(launcher, seating.move_time, trial)
        try:
            _play(player, seating, trial)
        finally:
            player.leave(0, after_fault=True)
    except IllegalMove:
        pass
    except Fault as fault:
        was_late = fault.reason is Reason.TIMEOUT and trial.has_started
        return trial, was_late or launcher.lost
    return trial, False


def _play(player: RemotePlayer, seating: Seating, trial: Trial) -> None:
    terms = Terms()
    player.invite(Seat.N, "0" * 32, seating.options, terms)
    player.await_start()
    trial.has_started = True
    for number in (1, 2, 3):
        deal = Deal(terms, Sheet(), number, deal_cards(_SEED, number))
        while deal.phase is not OVER:
            is_asked = deal.turn == 0 and deal.forced_action() < 0
            trial.moves.append(player.decide(deal) if is_asked else deal.legal_actions()[0])
            deal.act(trial.moves[-1])
        if player.wants_deal_over():
            player.deal_over(deal.view_for(0, Sheet()))


class _WatchedPlayer(RemotePlayer):
    def __init__(self, launcher: Launcher, move_time: float | None, trial: Trial) -> None:
        super().__init__(launcher, move_time, SharedCore())
        self.trial = trial

    def _next_line(self, allowance: Allowance) -> bytes:
        for _ in range(MOST_REPORTS):
            if not (line := super()._next_line(allowance)).startswith(MARK):
                return line
            with suppress(msgspec.DecodeError):
                path, is_written = msgspec.json.decode(line[len(MARK) :], type=tuple[str, bool])
                (self.trial.written if is_written else self.trial.read).add(Path(path))
        raise over_limit(f"it opened over {MOST_REPORTS:,} files")


def _source_of(file: Path) -> Path:
    """Returns the source of a file of cached bytecode, which Python opens in its place."""
    try:
        return Path(importlib.util.source_from_cache(str(file)))
    except ValueError:
        return file
