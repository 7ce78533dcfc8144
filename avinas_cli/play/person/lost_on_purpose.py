"""Finds the deals that a side did well to lose."""

from typing import NamedTuple

from avinas_cli.game.deal import Deal
from avinas_cli.game.records import DealRecord
from avinas_cli.game.rules import PlayedFor
from avinas_cli.game.scoring import Sheet, pips_for
from avinas_cli.game.seats import SEATS, SIDES, Seat, Side
from avinas_cli.solver.equity import worth
from avinas_cli.solver.grading import Play, loss_with_open_cards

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


def better_lost(
    deal: Deal, record: DealRecord, plays_for_the_match: list[Play]
) -> BetterLost | None:
    """The plays are those of the bots that would lose a deal on purpose."""
    if deal.sevens or not (penalty := record.penalty):
        return None
    is_for_rams = deal.terms.played_for is PlayedFor.RAMS

    def worth_of(side: Side, loser: Side, pips: int) -> float:
        return worth(deal.sheet.with_pips(loser, pips), side, deal.terms, deal.number)

    for side in sorted(SIDES, key=lambda side: side is not penalty.side):
        is_declaring = side is SEATS[deal.declarer].side
        losses = [pips_for(points, is_declaring) for points in _POINTS_IN_A_LOSS]
        ours, theirs = losses[0], pips_for(_POINTS_IN_A_LOSS[0], not is_declaring)
        pips = max(losses, key=lambda pips: worth_of(side, side, pips))
        if side is penalty.side and worth_of(side, side, penalty.pips or 0) > worth_of(
            side, side, ours
        ):
            pips = penalty.pips or pips
        if_lost, if_won = worth_of(side, side, pips), worth_of(side, side.other, theirs)
        if round(if_lost, 2) <= round(if_won, 2):
            continue
        own = (play for play in plays_for_the_match if play.view.side is side)
        thrower = next((play.view.seat for play in own if _gives_much_away(play)), None)
        if thrower or (side is penalty.side and pips == penalty.pips):
            return BetterLost(
                side, deal.sheet, is_for_rams, pips, if_lost, if_won, thrower, side is penalty.side
            )
    return None


def _gives_much_away(play: Play) -> bool:
    loss = loss_with_open_cards(play)
    return loss.lost_deal or loss.points_lost >= _TELLING_POINTS
