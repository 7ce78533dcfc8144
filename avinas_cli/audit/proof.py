"""When the table could have proved a bid false, from public cards alone."""

from avinas_cli.game.bits import count, mask_of
from avinas_cli.game.deal import Deal
from avinas_cli.game.dealing import checked_cards
from avinas_cli.game.hidden_hands import allowed_shapes
from avinas_cli.game.shapes import example
from avinas_cli.game.tricks import played_by, voids_of


def provable_after(deal: Deal, seat: int, bid: int) -> int | None:
    """The first trick after which no hand that fits the public cards makes the bid true."""
    played = deal.visible_cards()
    for tricks in range((len(played) + 3) // 4 + 1):
        if not _could_be_true(deal, seat, bid, played[: 4 * tricks]):
            return tricks
    return None


def _could_be_true(deal: Deal, bidder: int, bid: int, played: bytes) -> bool:
    shown = checked_cards(deal.cards, deal.dealer, -1)
    pool = ~(mask_of(shown, 0, 8) | mask_of(played, 0, len(played))) & 0xFFFFFFFF
    known, possible = [], []
    for seat in range(4):
        cards = mask_of(shown, 2 * seat, 2 * seat + 2)
        known.append(cards | played_by(seat, played, deal.declarer, deal.trump))
        possible.append(pool & ~voids_of(seat, played, deal.declarer, deal.trump))
    named = deal.named_by(bidder)
    for shape in allowed_shapes(known[bidder], possible[bidder], named, bid, deal.pagat):
        unknown = example(shape, possible[bidder])
        if _others_can_be_filled(bidder, unknown, known, possible):
            return True
    return False


def _others_can_be_filled(bidder: int, taken: int, known: list[int], possible: list[int]) -> bool:
    """Hall's condition: every group of seats has as many cards open to it as it lacks."""
    for group in range(1, 16):
        if group >> bidder & 1:
            continue
        cards = lacking = 0
        for seat in range(4):
            if group >> seat & 1:
                cards |= possible[seat]
                lacking += 8 - count(known[seat])
        if count(cards & ~taken) < lacking:
            return False
    return True
