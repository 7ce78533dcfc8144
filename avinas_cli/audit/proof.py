"""What a hand can have been, given the cards that are known and who failed to follow suit."""

from avinas_cli.game.bits import count, mask_of
from avinas_cli.game.positions.hidden_hands import allowed_shapes
from avinas_cli.game.positions.shapes import example
from avinas_cli.game.tricks import played_by, voids_of


def provable_after(
    shown: bytes, played: bytes, declarer: int, trump: int, seat: int, bid: int, pagat: bool
) -> int | None:
    """The first trick after which no hand that fits the public cards makes the bid true."""
    named = trump if seat == declarer else -1
    for tricks in range((len(played) + 3) // 4 + 1):
        cards = played[: 4 * tricks]
        known, voids = [], []
        for other in range(4):
            checked = mask_of(shown, 2 * other, 2 * other + 2)
            known.append(checked | played_by(other, cards, declarer, trump))
            voids.append(voids_of(other, cards, declarer, trump))
        if not fitting_hands(seat, known, voids, named, bid, pagat, 1):
            return tricks
    return None


def fitting_hands(
    seat: int, known: list[int], voids: list[int], named: int, bid: int, pagat: bool, most: int
) -> list[int]:
    """Returns one hand of each shape that may name the suit `named`, and truly bid `bid`.

    A suit of -1 allows any suit, and a bid of 0 any bid.
    """
    pool = ~(known[0] | known[1] | known[2] | known[3]) & 0xFFFFFFFF
    possible = [pool & ~void for void in voids]
    hands = []
    for shape in allowed_shapes(known[seat], possible[seat], named, bid, pagat):
        unknown = example(shape, possible[seat])
        if _others_can_be_filled(seat, unknown, known, possible):
            hands.append(known[seat] | unknown)
            if len(hands) == most:
                break
    return hands


def _others_can_be_filled(bidder: int, taken: int, known: list[int], possible: list[int]) -> bool:
    """Whether the remaining cards can fill the other three hands.

    This is Hall's condition: every group of seats has as many cards open to it as it lacks.
    """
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
