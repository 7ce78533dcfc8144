"""Plays a saved game on from where it was left, and saves each move as it is made."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import chdir, contextmanager
from pathlib import Path
from typing import NamedTuple, Protocol

from avinas_cli.entrants.admission import why_unbuilt
from avinas_cli.entrants.entrant import Entrant
from avinas_cli.entrants.entries import HUMAN
from avinas_cli.errors import InputError, clip
from avinas_cli.game.actions import OVER, IllegalMove, spell_action
from avinas_cli.game.deal import Deal
from avinas_cli.game.positions.setting_up import action_of_word
from avinas_cli.game.records import DealRecord
from avinas_cli.game.seats import SEATS
from avinas_cli.game.view import View
from avinas_cli.hosting import inline
from avinas_cli.hosting.host import Host
from avinas_cli.hosting.player import FailedPlayer, Player
from avinas_cli.hosting.specs import Fault
from avinas_cli.play.arena import Arena, RunOptions
from avinas_cli.play.league import League, Notify
from avinas_cli.play.person.coach import STRONG_BOT, Coach, DealReview
from avinas_cli.play.person.saved_game import SavedGame, saved_file
from avinas_cli.play.round import Played
from avinas_cli.play.single_match import save_match

_PATIENCE = 1.5  # seconds


class Step(NamedTuple):
    before: Deal
    action: int
    after: Deal
    is_forced: bool


class Person(Protocol):
    """The browser or the terminal. A method that waits for the person may raise Interrupted."""

    def sit_down(self, sitting: "Sitting") -> None: ...

    def watch(self, start: Deal, steps: list[Step]) -> None:
        """The deal in play, whenever it has gone further."""

    def say_who_is_thinking(self, seat: str) -> None:
        """From another thread, when a bot has been slow to move."""

    def choose(self, deal: Deal) -> int:
        """A legal action."""

    def review(self, review: DealReview) -> None: ...

    def await_next_deal(self) -> None: ...

    def finish(self, played: Played) -> None:
        """The log has been written."""


@contextmanager
def if_it_takes_long(say: Notify, text: str) -> Iterator[None]:
    """Says this once the person has been kept waiting."""
    timer = threading.Timer(_PATIENCE, say, [text])
    timer.daemon = True
    timer.start()
    try:
        yield
    finally:
        timer.cancel()


def play_saved_game(saved: SavedGame, log: Path, person: Person, notify: Notify) -> None:
    given, log, settings = log, log.absolute(), saved.settings()
    arguments = [name for name in dict.fromkeys(saved.players) if name != HUMAN]
    with (
        chdir(saved.folder if Path(saved.folder).is_dir() else "."),
        Arena.for_trial(
            settings, arguments, RunOptions(notify=notify), [saved_file(log)], is_logged=True
        ) as arena,
        Host(arena.limits) as coach_s_host,
    ):
        with if_it_takes_long(notify, f"The bots are getting ready: {', '.join(arguments)}."):
            bots = arena.admit(arguments)
            for bot in bots:
                if problem := why_unbuilt(bot, arena.host):
                    raise InputError(f"{bot.name} cannot be built: {problem}")
        if saved.moves:
            notify(f"Resuming {given} at deal {len(saved.notes) + 1}, with {', '.join(arguments)}.")
        if not saved.has_the_same(bots):
            notify("A bot has changed during this match, so the log will name no version of it.")
        by_argument = {HUMAN: Entrant(HUMAN, ()), **dict(zip(arguments, bots, strict=True))}
        entrants = [by_argument[name] for name in saved.players]
        coach = Coach(coach_s_host, saved.seed, entrants, arena.admit([f"avinas:{STRONG_BOT}"])[0])
        sitting = Sitting(saved, log, entrants, coach, person)
        saved.save(log)
        person.sit_down(sitting)
        played = arena.play_match(settings.terms, saved.seed, entrants, sitting)
        if sitting.is_catching_up or not played.record.deals:
            raise InputError(f"a bot could not be seated: {played.output.strip()}", "mend it")
        save_match(
            log,
            played,
            League(settings, [] if saved.has_mixed_versions else bots, Path()),
            arena.limits,
        )
        saved_file(log).unlink()
        person.finish(played)


class Sitting:
    """The referee plays the match from its start, and is given the saved moves while they last."""

    def __init__(
        self, saved: SavedGame, log: Path, entrants: Sequence[Entrant], coach: Coach, person: Person
    ) -> None:
        self.saved = saved
        self.log = log
        self.coach = coach
        self.person = person
        self.names = [entrant.name for entrant in entrants]
        self.deals: list[DealRecord] = []
        self.last_deal: Deal | None = None  # of those that are over
        self._moves = 0
        self._steps: list[Step] = []
        self._is_between_deals = False

    @property
    def is_catching_up(self) -> bool:
        return self._moves < len(self.saved.moves)

    def take_over(self, bots: list[Player]) -> list[Player]:
        self.deals, self._moves, self._steps, self._is_between_deals = [], 0, [], False
        people = self.coach.people
        return [_Seat(self, None if seat in people else bots[seat]) for seat in range(4)]

    def decide(self, deal: Deal, seat: "_Seat") -> int:
        if self.is_catching_up:
            seat.repeat(deal)
            action = action_of_word(deal.phase, self.saved.moves[self._moves])
        else:
            action = self._new_move(deal, seat.bot)
            self.saved.moves.append(spell_action(deal.phase, action))
            self.saved.save(self.log)
        self._moves += 1
        self._follow(deal.copy(), action)
        return action

    def _new_move(self, deal: Deal, bot: Player | None) -> int:
        inline.step_out()  # of the last bot's streams and folder
        if self._is_between_deals:
            self._is_between_deals = False
            self.person.await_next_deal()
            self.saved.reviews_read = deal.number - 1
            self.saved.save(self.log)
        if not self._steps:
            self.person.watch(deal.copy(), [])
        if bot:
            with if_it_takes_long(self.person.say_who_is_thinking, SEATS[deal.turn]):
                action = bot.decide(deal)
        else:
            action = self.person.choose(deal.copy())
        deal.copy().act(action)  # an illegal move must not be saved
        return action

    def _follow(self, deal: Deal, action: int) -> None:
        """That move, and the forced ones after it, for which the referee asks nobody."""
        is_forced = False
        while action >= 0:
            after = deal.copy()
            after.act(action)
            self._steps.append(Step(deal, action, after, is_forced))
            deal, action, is_forced = after, after.forced_action(), True
        if not self.is_catching_up and deal.number > self.saved.reviews_read:
            inline.step_out()
            self.person.watch(self._steps[0].before, self._steps)

    def after_deal(self, deal: Deal, record: DealRecord) -> None:
        choices = [(step.before, step.action) for step in self._steps if not step.is_forced]
        self.deals.append(record)
        self.last_deal = deal
        self._steps = []
        if self.is_catching_up or deal.phase is not OVER or deal.number <= self.saved.reviews_read:
            return
        inline.step_out()
        review = self.coach.review(choices, deal, record)
        self.saved.notes[deal.number - 1 :] = [review.note()]
        self.saved.save(self.log)
        self._is_between_deals = True
        self.person.review(review)


class _Seat(Player):
    def __init__(self, sitting: Sitting, bot: Player | None) -> None:
        self.sitting = sitting
        self.bot = bot

    def decide(self, deal: Deal) -> int:
        return self.sitting.decide(deal, self)

    def repeat(self, deal: Deal) -> None:
        """A bot is asked again, so that it remembers the match. But the saved move stands."""
        try:
            if self.bot:
                self.bot.decide(deal)
        except IllegalMove:
            pass
        except Fault as fault:
            bot, fix = self.sitting.names[deal.turn], "mend it, and resume again"
            last_line = str(fault).strip().rpartition("\n")[2]
            problem = (
                f"{bot} fails in deal {deal.number}, which it has played: {clip(last_line, 200)}"
            )
            raise InputError(problem, fix) from None

    def wants_deal_over(self) -> bool:
        return bool(self.bot and self.bot.wants_deal_over())

    def deal_over(self, view: View) -> None:
        try:
            if self.bot:
                self.bot.deal_over(view)
        except Fault as fault:
            self.bot = FailedPlayer(fault)
