"""Decides whether a seat that has run out of time forfeits. `clock` says when it has.

No clock can tell a slow bot from a machine that has stalled, but only the bot's slowness repeats.
So a late seat is started afresh, taken through its match so far, and asked again.
"""

from time import perf_counter

from avinas_cli.errors import clip
from avinas_cli.game.actions import describe_action
from avinas_cli.game.deal import Deal
from avinas_cli.game.match import Reason
from avinas_cli.game.rules import Terms
from avinas_cli.game.view import View
from avinas_cli.hosting.player import Player
from avinas_cli.hosting.process.affinity import SharedCore
from avinas_cli.hosting.process.launchers import Launcher
from avinas_cli.hosting.process.remote import RemotePlayer
from avinas_cli.hosting.seat_replay import Event, ask, questions
from avinas_cli.hosting.specs import Fault, Guest

MOST_SECOND_CHANCES = 3  # for each seat in a match, so that no bot can use up another's


class IsolatedSeat(Player):
    """One seat of one match, and the process that holds it for now. Call `leave` in any case."""

    def __init__(self, launcher: Launcher, guest: Guest, terms: Terms, core: SharedCore) -> None:
        self.launcher = launcher
        self.guest = guest
        self.terms = terms
        self.core = core
        self.process: RemotePlayer | None = None
        self.history: list[Event] = []
        self.printed = ""
        self.cpu_between_turns = 0.0
        self.second_chances = 0
        self._has_started = False
        self._late_at: set[int] = set()  # how many replies had come, each time that it was late
        self._asked_again_at = 0.0
        self._seconds = 0.0  # for which the present process has been in its own turns

    def invite(self) -> None:
        """Begin to start, without waiting for the bot to be built. Raises Fault."""
        try:
            self._launch()
        except Fault as fault:
            self._start_afresh(fault)

    def await_start(self) -> None:
        if not self._has_started:
            try:
                self._await_start()
            except Fault as fault:
                self._start_afresh(fault)

    def decide(self, deal: Deal) -> int:
        action = self._put(deal)
        self.history.append((deal.copy(), action))
        return action

    def wants_deal_over(self) -> bool:
        return self.process is not None and self.process.wants_deal_over()

    def deal_over(self, view: View) -> None:
        self._put(view)
        self.history.append(view)

    def asked_again_at(self) -> float:
        return self._asked_again_at

    def leave(self, after_fault: bool) -> None:
        if self.process:
            process, self.process = self.process, None
            self.printed = process.leave(self._seconds, after_fault)
            self.cpu_between_turns += process.cpu_between_turns
            self._seconds = 0.0

    def _put(self, request: Deal | View) -> int:
        """A deal asks for an action. The view of one that is over asks for none."""
        action = -1
        while True:
            assert self.process is not None
            began = perf_counter()
            try:
                if isinstance(request, Deal):
                    action = self.process.decide(request)
                else:
                    self.process.deal_over(request)
            except Fault as fault:
                self._try_again(fault, perf_counter() - began)
            else:
                self._seconds += perf_counter() - began
                return action

    def _try_again(self, fault: Fault, seconds: float) -> None:
        """Gives a late seat its second chance. Only the try that stands is counted as thinking."""
        self._seconds += seconds
        try:
            self._start_afresh(fault)
        except Fault:
            self._asked_again_at = perf_counter() - seconds
            raise
        self._asked_again_at = perf_counter()

    def _launch(self) -> None:
        _, seating, seat, seed = self.guest
        self.process = RemotePlayer(self.launcher, seating.move_time, self.core)
        self.process.invite(seat, seed, seating.options, self.terms)

    def _await_start(self) -> None:
        assert self.process
        self.process.await_start()
        self._has_started = True

    def _start_afresh(self, fault: Fault) -> None:
        """Bring a new process to where the last one was late, or raise the fault that stands."""
        if self.process:
            self.launcher.excuse_a_full_disk(self.process.channel)
        if fault.reason is not Reason.TIMEOUT:
            raise fault
        place = self.process.replies if self.process else 0
        if place in self._late_at:
            raise _timeout(f"{fault}; it was started afresh, and this is its second try")
        if self.second_chances == MOST_SECOND_CHANCES:
            raise _timeout(f"{fault}; it has had its {MOST_SECOND_CHANCES} second chances")
        self._late_at.add(place)
        self.second_chances += 1
        self.core.release()
        self.leave(after_fault=True)
        if self.launcher.limits.sandboxed:
            self.launcher.close()  # or its server could keep the first try's work for the second
        try:
            self._launch()
            self._await_start()
            difference = self._catch_up()
        except Fault as again:
            # If it never started, this is what an undisturbed start would have come to.
            if again.reason is Reason.TIMEOUT or not self._has_started:
                self._start_afresh(again)
                return
            difference = f"it failed before it got that far: {clip(str(again), 200)}"
        if difference:
            raise _timeout(f"{fault}; it was started afresh, and {difference}")

    def _catch_up(self) -> str:
        """The first answer that now differs, in words. Those that it gave before must stand."""
        assert self.process
        began = perf_counter()
        for deal, action in questions(self.process, self.history):
            answer = ask(self.process, deal)
            if answer != action:
                was, now = describe_action(deal.phase, action), describe_action(deal.phase, answer)
                return f"in deal {deal.number} it then chose {now}, where it had chosen {was}"
        self._seconds += perf_counter() - began
        return ""


def _timeout(explanation: str) -> Fault:
    return Fault(Reason.TIMEOUT, None, explanation)
