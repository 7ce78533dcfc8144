"""Compares each card played with the best, as the solver finds it with open cards."""

from collections.abc import Container
from typing import NamedTuple

from avinas_cli.errors import InputError
from avinas_cli.game.actions import PLAY, STOP_ACTION, card_of
from avinas_cli.game.cards import Card
from avinas_cli.game.deal import Deal
from avinas_cli.game.seats import SEATS, Seat
from avinas_cli.logs.reading import LoggedMatch
from avinas_cli.logs.replay import replay_match
from avinas_cli.solver.position import Position, make_position


class Mistake(NamedTuple):
    deal: int
    trick: int
    seat: Seat
    player: str
    card: str  # or "stop"
    better: str
    points_lost: int
    lost_deal: bool


def open_position(deal: Deal) -> Position:
    table = deal.played[len(deal.played) & ~3 :]
    leader = (deal.turn - len(table)) & 3 if deal.played else deal.declarer
    points = deal.points[deal.declarer & 1]
    return make_position(list(deal.hands), deal.trump, deal.declarer, leader, table, points)


def analyse(logged: LoggedMatch, deals: Container[int]) -> list[Mistake]:
    mistakes = []

    def judge(deal: Deal, action: int) -> None:
        if deal.phase is not PLAY or deal.number not in deals or deal.forced_action() >= 0:
            return
        if action in deal.legal_actions() and (loss := _loss(deal, action)):
            seat = SEATS[deal.turn]
            card = "stop" if action == STOP_ACTION else str(card_of(action))
            trick, player = len(deal.played) // 4 + 1, logged.record.player(seat)
            mistakes.append(Mistake(deal.number, trick, seat, player, card, *loss))

    for number, _, problem in replay_match(logged.record, judge):
        if problem and number in deals:
            raise InputError(
                f"{logged.file}:{logged.line}: deal {number}: {problem}; audit the log"
            )
    return mistakes


def _loss(deal: Deal, action: int) -> tuple[str, int, bool] | None:
    """The better card, the points lost, and whether the deal was lost; None for a best move."""
    position = open_position(deal)
    declaring = (deal.turn ^ deal.declarer) & 1 == 0
    outcomes: dict[Card, tuple[bool, int]]  # whether the mover's side wins, and its points
    if deal.knocks:  # only tricks count
        outcomes = {
            c: (position.can_take_all(after=c) == declaring, 0) for c in position.legal_cards
        }
    else:
        outcomes = {
            card: ((value >= 61) == declaring, value if declaring else 120 - value)
            for card, value in position.card_values().items()
        }
    better = max(outcomes, key=outcomes.__getitem__)
    if action == STOP_ACTION:
        # A stop gives up the remaining points on purpose, so only the deal is at stake.
        thrown = outcomes[better][0] and position.points < 61
        return (str(better), 0, True) if thrown else None
    (could_win, most), (wins, points) = outcomes[better], outcomes[card_of(action)]
    if (wins, points) == (could_win, most):
        return None
    return str(better), most - points, could_win and not wins
