"""The referee's side of the protocol: a seat in another process."""

import math
from time import perf_counter
from typing import Any

import msgspec

from avinas_cli.errors import clip
from avinas_cli.game.actions import EXPECTED, SPELLINGS, IllegalMove, describe_answer
from avinas_cli.game.deal import Deal
from avinas_cli.game.match import Reason
from avinas_cli.game.seats import Seat
from avinas_cli.hosting.clock import Clock, backstop, check_memory, ended, glance_time
from avinas_cli.hosting.launchers import Launcher
from avinas_cli.hosting.player import Player
from avinas_cli.hosting.serving import DESCRIBE
from avinas_cli.hosting.specs import Description, Fault, Isolation
from avinas_cli.hosting.wire import PROTOCOL, Reply, Start, encode_request

MOST_REPLY_BYTES = 64 * 1024

_decode = msgspec.json.Decoder(Reply).decode
# Keyed by type too, since True == 1.
_ACTIONS = {
    phase: {(type(spelling), spelling): action for action, spelling in enumerate(spellings)}
    for phase, spellings in SPELLINGS.items()
}


class RemotePlayer(Player):
    def __init__(self, launcher: Launcher) -> None:
        self.launcher = launcher
        self.limits = limits = launcher.limits
        self.channel = launcher.launch()
        self.unread = b""
        self.decisions = 0
        self.glance = glance_time(limits.move_time)
        self.backstop = backstop(limits.move_time)
        sandboxed = limits.isolation is Isolation.SANDBOX
        self.memory = limits.memory_limit << 20 if sandboxed else math.inf

    def start(self, seat: Seat, seed: str, options: dict[str, Any]) -> None:
        message = msgspec.json.encode(Start("start", PROTOCOL, seat, seed, options)) + b"\n"
        reply = self._parse(self._exchange(message, math.inf, self.limits.start_time))
        if reply.protocol != PROTOCOL:
            fix = f'it must answer the start message with {{"protocol": {PROTOCOL}}}'
            raise Fault(Reason.ILLEGAL_MOVE, "wrong protocol", fix)

    def describe(self) -> Description:
        line = self._exchange(DESCRIBE, math.inf, self.limits.start_time)
        try:
            return msgspec.json.decode(line, type=Description)
        except (msgspec.DecodeError, ValueError, RecursionError):
            raise _nonsense(line) from None

    def decide(self, deal: Deal) -> int:
        line = self._exchange(encode_request(deal), self.limits.move_time, self.backstop)
        self.decisions += 1
        if self.decisions % 8 == 0 and self.memory < math.inf:
            check_memory(self.channel.pid, self.memory)
        reply = self._parse(line)
        if reply.illegal is not None:
            raise IllegalMove(clip(reply.illegal, 100), EXPECTED[deal.phase])
        action = reply.action
        if action is msgspec.UNSET:
            raise _nonsense(line)
        try:
            return _ACTIONS[deal.phase][type(action), action]
        except (KeyError, TypeError):
            raise IllegalMove(describe_answer(action), 'answer with one of "legal"') from None

    def leave(self) -> str:
        self.launcher.sweep()
        return str(self.channel.close())

    def _parse(self, line: bytes) -> Reply:
        try:
            reply = _decode(line)
        except (msgspec.DecodeError, ValueError, RecursionError):
            raise _nonsense(line) from None
        if reply.error is not None:
            raise Fault(Reason.CRASH, clip(reply.error, 100), f"it raised {clip(reply.error)}")
        return reply

    def _exchange(self, message: bytes, cpu_time: float, wall_time: float) -> bytes:
        """Send a line, and wait for the next line that is not blank."""
        began = perf_counter()
        try:
            self.channel.send(message)
        except BlockingIOError:
            raise Fault(Reason.TIMEOUT, None, "it has stopped reading its requests") from None
        clock, next_look = None, began + self.glance
        while b"\n" not in self.unread:
            if len(self.unread) > MOST_REPLY_BYTES:
                break
            # Judge only on a wait that began late: if we were paused, the reply may be there.
            late = perf_counter() >= next_look
            chunk = self.channel.receive(0 if late else self.glance)
            if chunk:
                self.unread = (self.unread + chunk).lstrip()
            elif chunk is not None:
                raise ended()
            if late and b"\n" not in self.unread:
                clock = clock or Clock(self.channel.pid, cpu_time, began + wall_time, self.memory)
                clock.check(answered=False)
                next_look = perf_counter() + self.glance
        line, _, rest = self.unread.partition(b"\n")
        self.unread = rest.lstrip()
        if len(line) > MOST_REPLY_BYTES:
            too_long = f"its reply is over the limit of {MOST_REPLY_BYTES >> 10} KB"
            raise Fault(Reason.ILLEGAL_MOVE, "reply too long", too_long)
        if clock:
            clock.check(answered=True)
        return line


def _nonsense(line: bytes) -> Fault:
    said = clip(line.decode(errors="replace"), 200)
    return Fault(Reason.ILLEGAL_MOVE, "not a reply", f"this is no reply (print to stderr): {said}")
