"""The few facts about a match that standings need."""

from typing import NamedTuple

from avinas_cli.game.bids import held_count
from avinas_cli.game.bits import mask_of
from avinas_cli.game.cards import SUIT_NUMBER
from avinas_cli.game.encoding.notation import read_cards
from avinas_cli.game.match import Reason
from avinas_cli.game.records import DealRecord, MatchRecord
from avinas_cli.game.rules import Rules
from avinas_cli.game.seats import SEAT_NUMBER, SIDE_NUMBER, Seat


class Summary(NamedTuple):
    cards: object  # equal for matches that were dealt the same cards
    players: tuple[str, str, str, str]
    ns_score: float  # 1, a half or 0
    ns_rams: int  # the rams that NS are paid for; negative if they pay
    cats: bool
    offender: int  # a seat, or -1
    deals: int
    false_bidders: list[int]  # a seat for each false bid
    fine: int  # the rams that a forfeit costs, in money, and where entrants are ranked by rams


def forfeit_fine(deals_left: int) -> int:
    """Returns the rams that a forfeit costs.

    That is more than a side can expect to lose by playing on; docs/statistics.md has the sum.
    """
    return 32 + 2 * max(deals_left, 0)


def summarise(record: MatchRecord) -> Summary:
    result = record.result
    pagat = record.rules is Rules.PAGAT
    false_bidders = []
    for deal in record.deals:
        if deal.bids:
            for seat, bid in deal.bids.items():
                if bid and bid > _held(deal, seat, pagat):
                    false_bidders.append(SEAT_NUMBER[seat])
    cats = result.reason is Reason.CATS
    if result.winner is None:
        score, rams = 0.5, 0
    elif SIDE_NUMBER[result.winner]:
        score, rams = 0.0, -record.match_stake - (0 if cats else result.rams.NS)
    else:
        score, rams = 1.0, record.match_stake + (0 if cats else result.rams.EW)
    return Summary(
        record.seed or (record.deals[0].hands if record.deals else record.id),
        record.players.in_order(),
        score,
        rams,
        cats,
        SEAT_NUMBER[result.offender] if result.offender else -1,
        len(record.deals),
        false_bidders,
        forfeit_fine(record.max_deals - len(record.deals)) if result.offender else 0,
    )


def _held(deal: DealRecord, seat: Seat, pagat: bool) -> int:
    cards = read_cards(getattr(deal.hands, seat))
    named = SUIT_NUMBER[deal.trump] if deal.trump and seat is deal.declarer else -1
    return held_count(mask_of(cards, 0, len(cards)), named, pagat)
