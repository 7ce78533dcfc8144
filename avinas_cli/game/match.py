"""A match: its deals in turn, the score sheet, and how it ends."""

from enum import StrEnum
from typing import NamedTuple

from avinas_cli.game.deal import Deal
from avinas_cli.game.dealing import dealer_of
from avinas_cli.game.rules import FalseBids, Terms
from avinas_cli.game.scoring import Sheet
from avinas_cli.game.seats import SEATS, Seat, Side

_FORFEIT = FalseBids.FORFEIT


class Reason(StrEnum):
    """Why a match ended."""

    CATS = "cats"
    RAMS = "rams"
    PIPS = "pips"
    DEAL_LIMIT = "deal-limit"
    FALSE_BID = "false-bid"
    ILLEGAL_MOVE = "illegal-move"
    TIMEOUT = "timeout"
    CRASH = "crash"
    AWARDED = "awarded"  # by a ruling; no log has this


# The endings that cut a deal short.
FAULTS = (Reason.ILLEGAL_MOVE, Reason.TIMEOUT, Reason.CRASH)


class Ending(NamedTuple):
    """How a match ended. `winner` is None for a draw, and `offender` is the seat that forfeited."""

    winner: Side | None
    reason: Reason
    offender: Seat | None = None
    detail: str | None = None


class Scorekeeper:
    def __init__(self, terms: Terms) -> None:
        self.terms = terms
        self.sheet = Sheet()
        self.deals = 0
        self.first_dealer = dealer_of(1)
        self.ending: Ending | None = None

    def skip_to(self, number: int, dealer: int, sheet: Sheet) -> None:
        """Makes the next deal the one with this number, dealer and sheet."""
        self.deals, self.first_dealer, self.sheet = number - 1, (dealer - number + 1) & 3, sheet

    def copy(self) -> "Scorekeeper":
        twin = Scorekeeper.__new__(Scorekeeper)
        twin.terms, twin.sheet, twin.deals = self.terms, self.sheet, self.deals
        twin.first_dealer, twin.ending = self.first_dealer, self.ending
        return twin

    def dealer(self, number: int) -> int:
        return (self.first_dealer + number - 1) & 3

    def next_deal(self, cards: bytes) -> Deal:
        self.deals += 1
        return Deal(self.terms, self.sheet, self.deals, cards, self.dealer(self.deals))

    def settle(self, deal: Deal) -> bool:
        """Enter a finished deal, and say whether it was scored."""
        if self._punish_false_bid(deal):
            return False
        if deal.declarer >= 0:
            self.sheet = self.sheet._add(deal.losers(), deal.penalty(), deal.sevens > 0)
        if self.sheet.is_final:
            winner, reason = self.sheet._verdict()
            self.ending = Ending(winner, Reason(reason))
        elif self.deals >= self.terms.max_deals:
            self.ending = Ending(self.sheet.leader, Reason.DEAL_LIMIT)
        return deal.declarer >= 0

    def forfeit(self, deal: Deal | None, seat: int, reason: Reason, detail: str | None) -> None:
        """End the match on a fault, unless a false bid in the unfinished deal came first."""
        if deal is None or not self._punish_false_bid(deal):
            self.ending = Ending(SEATS[seat].side.other, reason, SEATS[seat], detail)

    def _punish_false_bid(self, deal: Deal) -> bool:
        cheat = deal.false_bidder()
        if cheat < 0 or self.terms.false_bids is not _FORFEIT:
            return False
        self.ending = Ending(SEATS[cheat].side.other, Reason.FALSE_BID, SEATS[cheat])
        return True
