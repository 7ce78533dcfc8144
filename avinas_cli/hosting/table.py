"""The seats of one match: it fills them at the isolation that was asked for, and clears them."""

from collections.abc import Sequence
from contextlib import ExitStack

from avinas_cli.game.rules import Terms
from avinas_cli.hosting import inline
from avinas_cli.hosting.host import Host
from avinas_cli.hosting.player import Player
from avinas_cli.hosting.process.affinity import QUICK_SECONDS, SharedCore
from avinas_cli.hosting.specs import Fault, Guest
from avinas_cli.hosting.timeouts import IsolatedSeat


class Table:
    """Seats the guests of one match.

    Call `clear` afterwards, whatever happens. Its lists are in the order of the guests.
    """

    def __init__(self, host: Host, guests: Sequence[Guest | Player]) -> None:
        self.host = host
        self.guests = guests
        self.players: list[Player] = []
        self.printed = [""] * len(guests)
        self.cpu_between_turns = [0.0] * len(guests)
        self.second_chances = [0] * len(guests)
        self.lost: list[int] = []  # the guests whose fork server died
        self._bots = {at: guest for at, guest in enumerate(guests) if isinstance(guest, Guest)}
        self._keys = {
            at: (bot.entrant, bot.seating.source)
            for at, bot in self._bots.items()
            if not host.runs_inline(bot.seating.source)
        }
        seated = [(key, self._bots[at].seat) for at, key in self._keys.items()]
        self._launchers = dict(
            zip(self._keys, host.launchers(seated) if seated else (), strict=True)
        )
        self._remote: dict[int, IsolatedSeat] = {}
        self._core = SharedCore()
        self._shares_process = self._has_callers_bot = False

    def fill(self, terms: Terms) -> None:
        """Seats every guest.

        Raises Fault for the first that cannot be seated, whose place is then `len(players)`.
        """
        faults = self._invite(terms)
        inlined = [bot.seating.source for at, bot in self._bots.items() if at not in self._keys]
        callers = None if all(source.trusted for source in inlined) else inline.begin()
        self._shares_process = callers is not None
        self._has_callers_bot = any(source.given for source in inlined)
        for at, guest in enumerate(self.guests):
            if at in faults:
                raise faults[at]
            if not isinstance(guest, Guest):
                self.players.append(guest)
            elif at in self._remote:
                self._remote[at].await_start()
                self.players.append(self._remote[at])
            else:
                entrant, seating, _, seed = guest
                self.players.append(self.host.seat_inline(entrant, seating, seed, callers))

    def _invite(self, terms: Terms) -> dict[int, Fault]:
        for at, launcher in self._launchers.items():
            self._remote[at] = IsolatedSeat(launcher, self._bots[at], terms, self._core)
            try:
                self._remote[at].invite()
            except Fault as fault:
                return {at: fault}
        return {}

    def begin(self) -> None:
        if not self._remote:
            return
        for launcher in self._launchers.values():
            launcher.look_ahead()
        quick = not any(self.host.slow.get(bot.entrant, True) for bot in self._bots.values())
        # An inline bot's threads would inherit the core unseen, and a person is never quick.
        quick &= not self._shares_process and not self._has_callers_bot
        if quick and len(self._bots) == len(self.guests):
            processes = [seat.process for seat in self._remote.values() if seat.process]
            self._core.hold([process.channel.pid for process in processes])
            for process in processes:
                process.expect_quick_answers()

    def clear(self, decisions: Sequence[int], seconds: Sequence[float], faulty: int) -> None:
        """Takes each guest's thinking, and the one that forfeited, or -1."""
        if self._shares_process:
            inline.end()
        if not self._keys:
            return
        self._core.send_away()
        with ExitStack() as leaving:  # each leaves, even if another cannot
            for at in reversed(self._remote):
                leaving.callback(self._leave, at, at == faulty)
        self.lost = [at for at, launcher in self._launchers.items() if launcher.lost]
        for launcher in self._launchers.values():
            launcher.lost = False
        played = [(bot.entrant, at) for at, bot in self._bots.items() if decisions[at]]
        slow = {name for name, at in played if seconds[at] > decisions[at] * QUICK_SECONDS}
        self.host.slow.update({name: name in slow for name, _ in played})

    def forget(self) -> None:
        """Ends its bots' servers, so that the same cards can be dealt to those bots again."""
        for key in self._keys.values():
            self.host.dismiss(key)

    def _leave(self, at: int, after_fault: bool) -> None:
        seat = self._remote[at]
        seat.leave(after_fault)
        self.printed[at] = seat.printed
        self.cpu_between_turns[at] = seat.cpu_between_turns
        self.second_chances[at] = seat.second_chances
