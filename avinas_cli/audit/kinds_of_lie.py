"""Tells a miscount from a cheat: which slips would explain a false bid, and what it could gain."""

from avinas_cli.audit.findings import Gain, Slip
from avinas_cli.game.bids import counted_suit, held_count, length_in, permitted_suits
from avinas_cli.game.bits import cards_in
from avinas_cli.game.cards import SUITS
from avinas_cli.game.rules import Terms
from avinas_cli.game.scoring import Sheet
from avinas_cli.game.seats import Side

# Most won games give the defenders two pips. Declarers who mean to lose can seldom take six.
_PIPS_FOR_DEFENDERS = 2
_PIPS_FOR_DECLARERS = (2, 4)
_NEAR_TWELVE = 8


def slips_behind(bid: int, hand: int, pagat: bool) -> list[Slip]:
    """Each slip that would have made this hand seem to hold as many trumps as were bid."""
    cards = cards_in(hand)
    # A bot that miscounts for its bid may still count rightly when it names a suit.
    suits = [suit for suit in range(4) if permitted_suits(hand, pagat) >> suit & 1]

    def miscounted(suit: int, ranks: str, of_that_suit: bool) -> int:
        extra = [c for c in cards if c.rank in ranks and (c.suit is SUITS[suit]) == of_that_suit]
        return length_in(hand, suit) + len(extra)

    counts = {
        Slip.LONGEST_SUIT: [] if pagat else [length_in(hand, counted_suit(hand, -1, True))],
        Slip.OTHER_SUIT: [held_count(hand, -1, pagat)],
        Slip.COUNTED_TWICE: [miscounted(suit, "QJ", of_that_suit=True) for suit in suits],
        Slip.EVERY_SEVEN: [miscounted(suit, "7", of_that_suit=False) for suit in suits],
    }
    return [slip for slip, seeming in counts.items() if bid <= max(seeming, default=0)]


def gain_from_declaring(sheet: Sheet, side: Side, terms: Terms, deal_number: int) -> Gain:
    """Returns what a side gains by declaring and winning, and by declaring and losing.

    Both are measured against a deal that nobody declares.
    """
    from avinas_cli.solver.equity import worth  # NumPy is slow to import, and few logs have a lie

    def gain(after: Sheet) -> float:
        now = worth(sheet, side, terms, deal_number)
        return round(worth(after, side, terms, deal_number) - now, 4) + 0.0

    return Gain(
        played_for=terms.played_for,
        if_won=gain(sheet.with_pips(side.other, _PIPS_FOR_DEFENDERS)),
        if_lost=max(gain(sheet.with_pips(side, pips)) for pips in _PIPS_FOR_DECLARERS),
    )


def is_better_lost(sheet: Sheet, side: Side, gain: Gain) -> bool:
    """Whether the sheet gives this side cause to declare a game in order to lose it."""
    # Match equity supposes equal sides. One that is ahead may expect to go on winning rams.
    would_prolong = (
        sheet.rams(side.other) > 0
        and sheet.pips(side.other) >= _NEAR_TWELVE
        and sheet.pips(side) + min(_PIPS_FOR_DECLARERS) < 12
    )
    return would_prolong or gain.if_lost > max(gain.if_won, 0)
