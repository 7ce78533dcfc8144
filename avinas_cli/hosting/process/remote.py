"""The referee's side of the protocol: a seat in another process."""

import math
import os
import signal
import time
from typing import Any

import msgspec

from avinas_cli.errors import clip
from avinas_cli.game.actions import EXPECTED, SPELLINGS, IllegalMove, describe_answer
from avinas_cli.game.deal import Deal
from avinas_cli.game.encoding.packing import pack_view
from avinas_cli.game.match import Reason
from avinas_cli.game.rules import Terms
from avinas_cli.game.seats import Seat
from avinas_cli.game.view import View
from avinas_cli.hosting.clock import FIRST_LOOK, Allowance, Clock, over_memory
from avinas_cli.hosting.player import Player
from avinas_cli.hosting.process import late_stack
from avinas_cli.hosting.process.affinity import SharedCore
from avinas_cli.hosting.process.bot_process import DESCRIBE
from avinas_cli.hosting.process.channels import PipeChannel
from avinas_cli.hosting.process.launchers import Launcher
from avinas_cli.hosting.process.processes import PAGE, Usage, data_size, send_signal
from avinas_cli.hosting.protocol import (
    PROTOCOL,
    REPLIES,
    Reply,
    Start,
    encode_deal_over,
    encode_request,
)
from avinas_cli.hosting.sandbox.toolchains import without_notices
from avinas_cli.hosting.specs import Description, Fault, ended, over_limit

MOST_REPLY_BYTES = 64 * 1024
_SECONDS_FOR_A_STACK = 0.5

_decode = msgspec.json.Decoder(Reply).decode
# Keyed by type too, since True == 1.
_ACTIONS = {
    phase: {(type(spelling), spelling): action for action, spelling in enumerate(spellings)}
    for phase, spellings in SPELLINGS.items()
}
# The usual replies, which need no parsing.
_USUAL = {
    phase: {reply: action for action, reply in enumerate(replies)}
    for phase, replies in REPLIES.items()
}


class RemotePlayer(Player):
    def __init__(self, launcher: Launcher, move_time: float | None, core: SharedCore) -> None:
        limits = launcher.limits
        self.launcher = launcher
        self.core = core
        self.is_python = not launcher.source.command
        self.to_start = Allowance(limits.start_time, is_start=True)
        self.to_move = Allowance(move_time or limits.move_time, is_start=False)
        self.first_look = FIRST_LOOK
        self.memory = limits.memory_limit << 20 if limits.sandboxed else math.inf
        self.sandboxed = limits.sandboxed
        self.memory_file = -1
        self.unread = b""
        self.replies = 0  # after the import, to the start message, and to each request since
        self.hears_deal_over = False
        self.cpu_at_start = math.inf
        self.metered_cpu = self.metered_seconds = 0.0
        self.cpu_between_turns = 0.0
        self.channel = launcher.launch()

    def invite(self, seat: Seat, seed: str, options: dict[str, Any], terms: Terms) -> None:
        """Send the start message. All four seats can then start at once."""
        start = Start("start", PROTOCOL, seat, seed, options)
        self.channel.send(msgspec.json.encode((terms, start) if self.is_python else start) + b"\n")

    def await_start(self) -> None:
        if self.is_python:
            self._parse(self._next_line(self.to_start))
            self.replies += 1
        reply = self._parse(self._next_line(self.to_start))
        self.hears_deal_over = reply.deal_over is True
        if reply.protocol != PROTOCOL:
            fix = f'it must answer the start message with {{"protocol": {PROTOCOL}}}'
            raise Fault(Reason.ILLEGAL_MOVE, "wrong protocol", fix)
        self.cpu_at_start = Usage(self.channel.pid).total_cpu
        self.metered_cpu = self.metered_seconds = 0.0
        self.replies += 1

    def expect_quick_answers(self) -> None:
        """Lengthens the first wait for each answer.

        Setting a timer that ends before the kernel's next tick takes longer than a quick answer
        does.
        """
        self.first_look = min(self.to_move.glance, 0.01)

    def describe(self) -> Description:
        self.channel.send(DESCRIBE)
        line = self._next_line(self.to_start)
        try:
            return msgspec.json.decode(line, type=Description)
        except (msgspec.DecodeError, ValueError, RecursionError):
            raise _nonsense(line) from None

    def decide(self, deal: Deal) -> int:
        self._send(pack_view(deal.view()) if self.is_python else encode_request(deal))
        chunk = None if self.unread else self.channel.receive(self.first_look)
        action = _USUAL[deal.phase].get(chunk, -1)  # type: ignore[arg-type]
        line = b""
        if action < 0:
            self.unread += chunk.lstrip() if chunk else b""
            line = self._next_line(self.to_move)
        self.replies += 1
        if self.replies & 7 == 0 and self.sandboxed:
            self._check_memory()
        return action if action >= 0 else self._action_in(line, deal)

    def wants_deal_over(self) -> bool:
        return self.hears_deal_over

    def deal_over(self, view: View) -> None:
        """Tells the bot how a deal ended, and waits for its reply.

        So no bot works on it in another's time.
        """
        self._send(pack_view(view) if self.is_python else encode_deal_over(view))
        if not self.unread:
            self._gather(self.first_look)
        self._parse(self._next_line(self.to_move))
        self.replies += 1

    def _send(self, request: bytes) -> None:
        try:
            self.channel.send(request)
        except BlockingIOError:
            raise Fault(Reason.TIMEOUT, None, "it has stopped reading its requests") from None

    def leave(self, thinking_seconds: float, after_fault: bool) -> str:
        """End this seat's match, and return what the bot printed."""
        usage = Usage(self.channel.pid)
        # A quick decision is not metered, and is taken to have kept one core busy.
        in_turns = self.metered_cpu + max(thinking_seconds - self.metered_seconds, 0)
        self.cpu_between_turns = max(usage.total_cpu - self.cpu_at_start - in_turns, 0)
        if self.memory_file >= 0:
            os.close(self.memory_file)
        try:
            # Whatever else the seat has started must be gone before the next match begins.
            code = self.launcher.end(self.channel, after_fault or not usage.alone)
        finally:
            printed = str(self.channel.close())
        printed = late_stack.as_a_traceback(printed) if self.is_python else without_notices(printed)
        return printed + _epitaph(code) if after_fault else printed

    def _action_in(self, line: bytes, deal: Deal) -> int:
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

    def _parse(self, line: bytes) -> Reply:
        try:
            reply = _decode(line)
        except (msgspec.DecodeError, ValueError, RecursionError):
            raise _nonsense(line) from None
        if reply.error is not None:
            raise Fault(Reason.CRASH, clip(reply.error, 100), f"it raised {clip(reply.error)}")
        return reply

    def _check_memory(self) -> None:
        """The kernel's own limit does not count shared mappings."""
        try:
            if self.memory_file < 0:
                self.memory_file = os.open(f"/proc/{self.channel.pid}/statm", os.O_RDONLY)
            pages = int(os.pread(self.memory_file, 100, 0).split()[1])
        except OSError:
            return  # it has ended, as its next answer will show
        if pages * PAGE > self.memory and data_size(self.channel.pid) > self.memory:
            raise over_memory()

    def _next_line(self, allowance: Allowance) -> bytes:
        """Wait for the next line that is not blank."""
        if not self._has_line():
            self._gather(allowance.glance if allowance.is_start else 0)
        if not self._has_line():
            self._wait(allowance)
        line, _, rest = self.unread.partition(b"\n")
        self.unread = rest.lstrip()
        if len(line) > MOST_REPLY_BYTES:
            too_long = f"its reply is over the limit of {MOST_REPLY_BYTES >> 10} KB"
            raise Fault(Reason.ILLEGAL_MOVE, "reply too long", too_long)
        return line

    def _wait(self, allowance: Allowance) -> None:
        was_held = self.core.held
        self.core.release()
        clock = Clock(self.channel.pid, allowance, self.memory)
        if was_held or not clock.first.alone:
            self.core.release_threads(clock.first.threads)
        try:
            while not self._has_line():
                self._gather(clock.until_next_look)
                if not self._has_line() and not clock.until_next_look and (fault := clock.look()):
                    # It may have answered, and even ended, just before we looked.
                    self._drain(0 if clock.usage.alive else self.channel.lag)
                    if not self._has_line():
                        self._ask_where_it_is(fault)
                        raise fault
            clock.stop()
        finally:
            self.metered_cpu += clock.cpu
            self.metered_seconds += clock.elapsed
            self._check_limits()  # so that the decision which went over is the one that forfeits

    def _ask_where_it_is(self, fault: Fault) -> None:
        """Has a forked seat that is out of time print its stack, and waits for it to end."""
        is_forked = isinstance(self.channel, PipeChannel)
        if fault.reason is Reason.TIMEOUT and self.is_python and is_forked:
            send_signal(self.channel.pid, late_stack.SIGNAL)
            deadline = time.monotonic() + _SECONDS_FOR_A_STACK
            while self.channel.receive(0.02) != b"" and time.monotonic() < deadline:
                pass

    def _check_limits(self) -> None:
        if breach := self.launcher.breach(self.channel):
            raise over_limit(breach)

    def _has_line(self) -> bool:
        return b"\n" in self.unread or len(self.unread) > MOST_REPLY_BYTES

    def _gather(self, seconds: float) -> bool:
        chunk = self.channel.receive(seconds)
        if chunk:
            self.unread = (self.unread + chunk).lstrip()
        elif chunk is not None:
            self._check_limits()
            raise ended()
        return bool(chunk)

    def _drain(self, seconds: float) -> None:
        for _ in range(1000):  # a flood of blank lines is no answer
            if self._has_line() or not self._gather(seconds):
                return


def _nonsense(line: bytes) -> Fault:
    said = clip(line.decode(errors="replace"), 200)
    return Fault(Reason.ILLEGAL_MOVE, "not a reply", f"this is no reply (print to stderr): {said}")


def _epitaph(code: int | None) -> str:
    """Says how a seat's process ended; "" if it ended quietly, or we killed it ourselves."""
    if not code or -code in (signal.SIGKILL, late_stack.SIGNAL):
        return ""
    return f"[exit code {code}]\n" if code > 0 else f"[{signal.strsignal(-code)}]\n"
