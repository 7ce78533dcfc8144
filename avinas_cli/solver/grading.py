"""Grades each card twice: with all cards open, and by what its seat knew."""

from collections.abc import Container, Iterable, Iterator
from functools import partial
from itertools import islice
from random import Random
from typing import NamedTuple

import msgspec

from avinas_cli.game.actions import PLAY, STOP_ACTION, card_of
from avinas_cli.game.cards import Card
from avinas_cli.game.deal import Deal
from avinas_cli.game.seats import Seat
from avinas_cli.game.view import View
from avinas_cli.logs.choices import deals_with_choices
from avinas_cli.logs.reading import LoggedMatch
from avinas_cli.solver.position import Position, open_position
from avinas_cli.solver.sampler import Sampler
from avinas_cli.workers import mapped

_SLIGHT_CHANCE = 0.1


class Grade(NamedTuple):
    deal: int
    trick: int
    seat: Seat
    player: str
    card: str  # or "stop"
    better: str | None  # with open cards, as are the next two
    points_lost: int
    lost_deal: bool
    likelier: str | None  # by what the seat knew, as is the next
    chance_lost: float
    verdict: str | None
    match: str
    line: int
    kind: str | None  # of a mistake


class Play(NamedTuple):
    """A card to be graded."""

    view: View
    position: Position
    card: Card | None  # None is a stop
    player: str
    match: str
    line: int


def plays_by_deal(
    logged: LoggedMatch, deals: Container[int] | None = None, entrant: str | None = None
) -> Iterator[list[Play]]:
    names, where = logged.record.players.in_order(), (logged.record.id, logged.line)
    for replayed in deals_with_choices(logged, deals):
        yield [
            play_of(deal, action, names[deal.turn], *where)
            for deal, action in replayed.choices
            if deal.phase is PLAY and entrant in (None, names[deal.turn])
        ]


def play_of(deal: Deal, action: int, player: str, match: str, line: int) -> Play:
    card = None if action == STOP_ACTION else card_of(action)
    return Play(deal.view(), open_position(deal), card, player, match, line)


def grade_deals(deals: Iterable[list[Play]], worlds: int, workers: int) -> Iterator[list[Grade]]:
    return mapped(partial(_grade_all, worlds), deals, workers)


def worst_first(grades: Iterable[Grade]) -> list[Grade]:
    return sorted(grades, key=lambda g: (-g.chance_lost, -g.lost_deal, -g.points_lost))


def _grade_all(worlds: int, plays: list[Play]) -> list[Grade]:
    return [_grade(play, worlds) for play in plays]


def _grade(play: Play, worlds: int) -> Grade:
    view = play.view
    better, points_lost, lost_deal = open_loss(play) or (None, 0, False)
    other = best_alternative(view, play.card, worlds)
    chance_lost = round((other.gains - other.losses) / worlds, 4) if other else 0.0
    verdict = None
    if other and other.is_clearly_better:
        verdict = "mistake"
    elif lost_deal:
        verdict = "bad luck" if chance_lost < _SLIGHT_CHANCE else "unclear"
    return Grade(
        deal=view.deal_number,
        trick=len(view.tricks) + 1,
        seat=view.seat,
        player=play.player,
        card=str(play.card or "stop"),
        better=better,
        points_lost=points_lost,
        lost_deal=lost_deal,
        likelier=str(other.card) if other else None,
        chance_lost=chance_lost,
        verdict=verdict,
        match=play.match,
        line=play.line,
        kind=kind_of(view, play.card, other.card) if other and verdict == "mistake" else None,
    )


def kind_of(view: View, played: Card | None, better: Card) -> str:
    """What a mistake was, in words that suggest a rule."""
    if played is None:
        return "stopped when it should have played on"
    if not view.table:
        if view.is_trump(played) == view.is_trump(better):
            is_same_suit = view.suit_of(played) is view.suit_of(better)
            return "led the wrong card of a suit" if is_same_suit else "led the wrong suit"
        return "led a trump too soon" if view.is_trump(played) else "did not lead a trump"
    wins, would_win = view.would_win(played), view.would_win(better)
    if wins and would_win:
        is_high = view.strength(played) > view.strength(better)
        return "won with too high a card" if is_high else "tried to win with too low a card"
    if view.winning is view.seat.partner:
        if wins != would_win:
            return "overtook its partner" if wins else "trusted its partner's card to win"
        if better.points > played.points:
            return "kept points from its partner"
        if played.points > better.points:
            return "gave its partner a card that it needed later"
    elif wins != would_win:
        return "took a trick that was better left" if wins else "let a trick go"
    return "gave points away" if played.points > better.points else "threw away the wrong card"


def open_loss(play: Play) -> tuple[str, int, bool] | None:
    """The better card, the points lost, and whether the deal was lost; None for a best move."""
    view, position = play.view, play.position
    outcomes: dict[Card, tuple[bool, int]]  # whether the mover's side wins, and its points
    if view.knocks:  # only tricks count
        outcomes = {card: (wins(position, view, card), 0) for card in view.legal_cards}
    else:
        outcomes = {
            card: ((value >= 61) == view.declaring, value if view.declaring else 120 - value)
            for card, value in position.card_values().items()
        }
    better = max(outcomes, key=outcomes.__getitem__)
    if play.card is None:
        # A stop gives up the remaining points on purpose, so only the deal is at stake.
        thrown = outcomes[better][0] and position.points < 61
        return (str(better), 0, True) if thrown else None
    (could_win, most), (won, points) = outcomes[better], outcomes[play.card]
    if (won, points) == (could_win, most):
        return None
    return str(better), most - points, could_win and not won


class Alternative(NamedTuple):
    card: Card
    gains: int  # the sampled deals that it wins and the card played loses
    losses: int  # and the other way round

    @property
    def is_clearly_better(self) -> bool:
        """By two standard errors."""
        lead = self.gains - self.losses
        return lead > 0 and lead * lead >= 4 * (self.gains + self.losses)


def wins(position: Position, view: View, card: Card | None) -> bool:
    """Whether the viewer's side wins the deal after that card, or with None after its best."""
    if view.knocks:
        return position.can_take_all(after=card) == view.declaring
    return position.can_reach(61, after=card) == view.declaring


def sampled_deals(view: View) -> Iterator[Position]:
    """They depend on the view alone, so no hidden card can change them."""
    rng, sampler = Random(msgspec.json.encode(view.to_dict())), Sampler(view)
    while True:
        yield sampler.position(rng)


def best_alternative(view: View, played: Card | None, worlds: int) -> Alternative | None:
    """The card that wins the most sampled deals, if that is more. None for `played` is a stop."""
    won, gains = [], dict.fromkeys(view.legal_cards, 0)
    for world in islice(sampled_deals(view), worlds):
        if wins(world, view, played) if played else view.points(view.side) >= 61:
            won.append(world)
        elif wins(world, view, None):
            for card in gains:
                gains[card] += card is not played and wins(world, view, card)
    best, lead = None, 0
    for card in sorted(gains, key=lambda card: -gains[card]):
        if gains[card] > lead:
            losses = sum(not wins(world, view, card) for world in won)
            if gains[card] - losses > lead:
                best, lead = Alternative(card, gains[card], losses), gains[card] - losses
    return best
