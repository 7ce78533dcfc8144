"""Finds the deals that a side did well to lose."""

from typing import NamedTuple

from avinas_cli.game.deal import Deal
from avinas_cli.game.records import DealRecord
from avinas_cli.game.rules import PlayedFor
from avinas_cli.game.scoring import Sheet, pips_for
from avinas_cli.game.seats import SEATS, SIDES, Seat, Side
from avinas_cli.solver.equity import match_equity
from avinas_cli.solver.grading import Grade

_TELLING_POINTS = 10
_POINTS_IN_A_LOSS = (31, 1, 0)  # one for each penalty, from the lightest


class BetterLost(NamedTuple):
    """In a game for pips, that side stood to gain more by losing than by winning."""

    side: Side
    before: Sheet
    is_for_rams: bool
    pips: int  # the loss that it took, or else the one that would have suited it best
    if_lost: float  # its chance of the match, or the rams that it could expect
    if_won: float
    thrower: Seat | None  # a bot that is known to play for that, and that gave points away
    has_lost: bool


def worth_to(side: Side, sheet: Sheet, deal: Deal) -> float:
    """Of that sheet after this deal, in whatever the match is played for."""
    equity = match_equity(sheet, side, deal.terms.max_deals - deal.number)
    return equity.rams if deal.terms.played_for is PlayedFor.RAMS else equity.chance


def better_lost(
    deal: Deal, record: DealRecord, plays_for_the_match: list[Grade]
) -> BetterLost | None:
    """The grades are of the cards of those bots that would lose a deal on purpose."""
    if deal.sevens or not (penalty := record.penalty):
        return None
    is_for_rams = deal.terms.played_for is PlayedFor.RAMS

    def worth(side: Side, loser: Side, pips: int) -> float:
        return worth_to(side, deal.sheet.with_pips(loser, pips), deal)

    for side in sorted(SIDES, key=lambda side: side is not penalty.side):
        is_declaring = side is SEATS[deal.declarer].side
        losses = [pips_for(points, is_declaring) for points in _POINTS_IN_A_LOSS]
        ours, theirs = losses[0], pips_for(_POINTS_IN_A_LOSS[0], not is_declaring)
        pips = max(losses, key=lambda pips: worth(side, side, pips))
        if side is penalty.side and worth(side, side, penalty.pips or 0) > worth(side, side, ours):
            pips = penalty.pips or pips
        if_lost, if_won = worth(side, side, pips), worth(side, side.other, theirs)
        if round(if_lost, 2) <= round(if_won, 2):
            continue
        own = [grade for grade in plays_for_the_match if grade.seat.side is side]
        given = (one for one in own if one.lost_deal or one.points_lost >= _TELLING_POINTS)
        thrower = next((grade.seat for grade in given), None)
        if thrower or (side is penalty.side and pips == penalty.pips):
            return BetterLost(
                side, deal.sheet, is_for_rams, pips, if_lost, if_won, thrower, side is penalty.side
            )
    return None
