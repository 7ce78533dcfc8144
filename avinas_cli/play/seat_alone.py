"""Seats one bot alone, so that it can be taken through a seat of a logged match."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from time import perf_counter
from typing import NamedTuple

from avinas_cli.entrants.entrant import Entrant
from avinas_cli.game.actions import OVER
from avinas_cli.game.deal import Deal
from avinas_cli.game.match import FAULTS
from avinas_cli.game.records import MatchRecord
from avinas_cli.game.seats import SEATS
from avinas_cli.game.seeds import bot_seed
from avinas_cli.hosting.host import Host
from avinas_cli.hosting.player import Player
from avinas_cli.hosting.seat_replay import Event, Question, ask, questions
from avinas_cli.hosting.specs import Fault, Guest
from avinas_cli.hosting.table import Table
from avinas_cli.logs.choices import DealWithChoices, deals_with_choices
from avinas_cli.logs.reading import LoggedMatch

UNANSWERED = -1


@contextmanager
def seated_alone(
    host: Host,
    record: MatchRecord,
    entrant: Entrant,
    seat: int,
    decisions: int = 0,
    seed: str | None = None,
) -> Iterator[Player]:
    """Seats one bot by itself, with the seed that this seat had in the match.

    Raises Fault if the bot cannot be built.

    An error that passes through gets what the bot printed as a note.

    Given how many `decisions` are to come, the host learns whether the bot is quick.
    """
    seed = seed or bot_seed(record.seed or "", SEATS[seat])
    table = Table(host, [Guest(entrant.name, entrant.at(seat), SEATS[seat], seed)])
    try:
        table.fill(record.terms)
        table.begin()
        began = perf_counter()
        yield table.players[0]
    except BaseException as error:
        table.clear([0], [0], 0)
        error.add_note(table.printed[0])
        raise
    table.clear([decisions], [perf_counter() - began], -1)


def history_of(deals: Iterable[DealWithChoices], seat: int) -> Iterator[Event]:
    """What this seat was asked and told in those deals."""
    for replayed in deals:
        for deal, action in replayed.choices:
            if deal.turn == seat:
                yield deal, action
        if replayed.deal.phase is OVER:
            yield replayed.deal.view_for(seat, replayed.sheet_after)


class Repeat(NamedTuple):
    """What a bot did in a seat of a logged match, against the logged moves of the others."""

    asked: list[Question]  # in the log. The last is UNANSWERED if the seat forfeited there
    answers: list[int]  # as far as the bot got
    last_seconds: float  # that its last answer took
    fault: Fault | None
    forfeited: bool = False  # whether this seat did in the log, by any fault but a false bid

    @property
    def first_difference(self) -> int | None:
        pairs = enumerate(zip(self.asked, self.answers, strict=False))
        return next((at for at, ((_, action), answer) in pairs if action != answer), None)

    @property
    def forfeited_in(self) -> Deal | None:
        """The deal as it stood when the seat forfeited; None if it answered every question."""
        deal, action = self.asked[-1] if self.asked else (None, None)
        return deal if action == UNANSWERED else None

    @property
    def is_the_same(self) -> bool:
        logged = [action for _, action in self.asked if action != UNANSWERED]
        return self.answers == logged and (self.fault is not None) == self.forfeited


def repeat_seat(
    host: Host,
    logged: LoggedMatch,
    entrant: Entrant,
    seat: int,
    *,
    seed: str | None = None,
    to_the_end: bool = False,
) -> Repeat:
    """Asks a bot what one seat was asked in a logged match, and returns what it did.

    It stops at the first difference, unless `to_the_end`. `seed` is the bot's own.
    """
    record, result = logged.record, logged.record.result
    deals = list(deals_with_choices(logged))
    forfeited = result.reason in FAULTS and result.offender is SEATS[seat]
    if forfeited and deals and deals[-1].deal.phase is not OVER:
        deals[-1].choices.append((deals[-1].deal.copy(), UNANSWERED))
    history = list(history_of(deals, seat))
    repeat = ask_again(host, record, entrant, seat, history, seed=seed, to_the_end=to_the_end)
    return repeat._replace(forfeited=forfeited)


def ask_again(
    host: Host,
    record: MatchRecord,
    entrant: Entrant,
    seat: int,
    history: list[Event],
    *,
    seed: str | None = None,
    to_the_end: bool = False,
) -> Repeat:
    """Takes a bot through what one seat was asked and told, and returns its answers."""
    asked = [event for event in history if isinstance(event, tuple)]
    answers, seconds, fault = list[int](), 0.0, None
    try:
        with seated_alone(host, record, entrant, seat, len(asked), seed) as player:
            for deal, action in questions(player, history):
                began = perf_counter()
                answers.append(ask(player, deal))
                seconds = perf_counter() - max(began, player.asked_again_at())
                if answers[-1] != action and not to_the_end:
                    break
    except Fault as error:
        # In a match, a failure after a seat's last decision costs it nothing.
        fault = error if len(answers) < len(asked) or not asked else None
    return Repeat(asked, answers, seconds, fault)
