"""Grades each choice by what its seat knew and was playing for, and each card with open hands."""

from collections.abc import Container, Iterable, Iterator
from functools import partial
from typing import Any, NamedTuple

from avinas_cli.game.actions import KNOCK, OVER, PLAY, STOP_ACTION, Phase, spell_action
from avinas_cli.game.cards import PACK
from avinas_cli.game.deal import Deal
from avinas_cli.game.rules import FalseBids, PlayedFor
from avinas_cli.game.seats import Seat
from avinas_cli.game.view import View
from avinas_cli.logs.choices import deals_with_choices
from avinas_cli.logs.reading import LoggedMatch
from avinas_cli.logs.summary import forfeit_fine
from avinas_cli.solver.call_values import is_a_lie, valuation_of_calls
from avinas_cli.solver.card_values import valuation_of_cards
from avinas_cli.solver.kinds_of_mistake import FALSE_BID, kind_of
from avinas_cli.solver.open_cards import OpenLoss, open_loss
from avinas_cli.solver.position import Position, open_position
from avinas_cli.solver.stakes import Stakes
from avinas_cli.solver.valuation import Valuation
from avinas_cli.workers import mapped

MISTAKE, BAD_LUCK, UNCLEAR, GIVEN_BACK = "mistake", "bad luck", "unclear", "given back"

_SLIGHT_CHANCE = 0.1


class Grade(NamedTuple):
    deal: int
    trick: int  # 0 before the first lead
    seat: Seat
    player: str
    card: str  # or another action's word, such as "stop"
    better: str | None  # with open cards, as are the next two
    points_lost: int
    lost_deal: bool
    likelier: str | None  # by what the seat knew, as is the next
    chance_lost: float  # `equity_lost`, as a share of what the deal was played for
    verdict: str | None
    match: str
    line: int
    kind: str | None  # of a mistake
    phase: Phase
    equity_lost: float | None  # None if no method holds for this choice
    played_for: PlayedFor


class Play(NamedTuple):
    """A choice to be graded."""

    view: View
    position: Position | None  # None before the first lead
    action: int
    was_lost: bool | None  # the deal, by this seat's side. None if it was not played out
    player: str
    is_punished: bool = False  # whether this seat's false bid in the deal lost the match
    match: str = ""
    line: int = 0


def plays_by_deal(
    logged: LoggedMatch, deals: Container[int] | None = None, entrant: str | None = None
) -> Iterator[list[Play]]:
    names, where = logged.record.players.in_order(), (logged.record.id, logged.line)
    for replayed in deals_with_choices(logged, deals):
        yield [
            play_of(deal, action, replayed.deal, names[deal.turn], *where)
            for deal, action in replayed.choices
            if entrant in (None, names[deal.turn])
        ]


def play_of(deal: Deal, action: int, ended: Deal, player: str, *where: Any) -> Play:
    """`deal` is as it stood before the action, and `ended` as it was left."""
    is_played_out = ended.phase is OVER and ended.declarer >= 0
    was_lost = ended.losers() == deal.turn & 1 if is_played_out else None
    position = open_position(deal) if deal.phase is PLAY else None
    is_punished = deal.terms.false_bids is FalseBids.FORFEIT and ended.false_bidder() == deal.turn
    action = face_up(deal.phase, action)
    return Play(deal.view(), position, action, was_lost, player, is_punished, *where)


def face_up(phase: Phase, action: int) -> int:
    """The action without any signal. The solver sees every card anyway."""
    return action & 31 if phase is PLAY and action != STOP_ACTION else action


def valuation_of(view: View, worlds: int) -> Valuation[Any] | None:
    """None if no method holds for this decision."""
    choose = valuation_of_cards if view.phase is PLAY else valuation_of_calls
    return choose(Stakes(view), worlds)


def grade_deals(deals: Iterable[list[Play]], worlds: int, workers: int) -> Iterator[list[Grade]]:
    return mapped(partial(_grade_all, worlds), deals, workers)


def worst_first(grades: Iterable[Grade]) -> list[Grade]:
    return sorted(grades, key=lambda g: (-g.chance_lost, -g.lost_deal, -g.points_lost))


def loss_with_open_cards(play: Play) -> OpenLoss:
    if not play.position:
        return OpenLoss()
    card = None if play.action == STOP_ACTION else PACK[play.action]
    return open_loss(play.position, play.view, card)


def _grade_all(worlds: int, plays: list[Play]) -> list[Grade]:
    return [_grade(play, worlds) for play in plays]


def _grade(play: Play, worlds: int) -> Grade:
    view = play.view
    grade = Grade(
        deal=view.deal_number,
        trick=len(view.tricks) + 1 if view.phase is PLAY else 0,
        seat=view.seat,
        player=play.player,
        card=spell_action(view.phase, play.action),
        **loss_with_open_cards(play)._asdict(),
        likelier=None,
        chance_lost=0.0,
        verdict=None,
        match=play.match,
        line=play.line,
        kind=None,
        phase=view.phase,
        equity_lost=None,
        played_for=view.played_for,
    )
    if view.phase is not PLAY and is_a_lie(view, play.action):
        grade = grade._replace(verdict=MISTAKE, kind=FALSE_BID, equity_lost=0.0)
        if play.is_punished:
            return grade._replace(chance_lost=1.0, equity_lost=round(_cost_of_a_forfeit(view), 4))
        return grade
    # Whoever knocks back may have had good cause not to believe the knock.
    is_a_knock_back = view.phase is KNOCK and view.knocks and play.action
    valuation = None if play.is_punished or is_a_knock_back else valuation_of(view, worlds)
    if not valuation or valuation.at_stake < valuation.stakes.negligible:
        return grade
    grade = grade._replace(equity_lost=0.0)
    if other := valuation.best_alternative(play.action):
        grade = grade._replace(
            likelier=spell_action(view.phase, other.action),
            chance_lost=round(other.gain / max(valuation.at_stake, other.gain), 4),
            equity_lost=round(other.gain, 4),
        )
        if other.is_clear:
            return grade._replace(verdict=MISTAKE, kind=kind_of(view, play.action, other.action))
    if grade.lost_deal and play.was_lost is not None and _did_harm(play, valuation):
        luck = BAD_LUCK if grade.chance_lost < _SLIGHT_CHANCE else UNCLEAR
        return grade._replace(verdict=luck if play.was_lost else GIVEN_BACK)
    return grade


def _did_harm(play: Play, valuation: Valuation[Position]) -> bool:
    """Whether another card was worth more in the real deal. A side may have wanted to lose it."""
    assert play.position
    real = {action: valuation.outcome(play.position, action) for action in valuation.actions}
    best, own = max(real.values()), real[play.action]
    return best.is_won and not own.is_won and best.worth - own.worth >= valuation.stakes.negligible


def _cost_of_a_forfeit(view: View) -> float:
    now = Stakes(view).if_void().worth
    if view.played_for is PlayedFor.MATCHES:
        return now
    fine = forfeit_fine(view.max_deals - view.deal_number)
    return now + view.sheet.rams(view.side) + view.match_stake + fine
