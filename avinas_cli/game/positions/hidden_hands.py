"""Hands of which only some cards are known: which are possible, and drawing one."""

from random import Random

from avinas_cli.game.bids import held_count, permitted_suits
from avinas_cli.game.bits import bit, count, lowest, mask_of
from avinas_cli.game.dealing import HIDDEN
from avinas_cli.game.positions.shapes import example, group_cards, group_size, shapes

SEVENS = 0x01010101


def allowed_shapes(known: int, cards: int, named: int, bid: int, pagat: bool) -> list[int]:
    """The shapes of `cards` that complete a hand which may name `named`, and truly bid `bid`."""
    allowed = []
    for shape in shapes(cards, 8 - count(known)):
        hand = known | example(shape, cards)
        if named >= 0 and not permitted_suits(hand, pagat) >> named & 1:
            continue
        if not bid or held_count(hand, named, pagat) >= bid:
            allowed.append(shape)
    return allowed


# Only `random()` gives the same sequence in every version of Python.


def any_card(rng: Random, cards: int) -> int:
    for _ in range(int(rng.random() * count(cards))):
        cards &= cards - 1
    return lowest(cards)


def draw_shape(rng: Random, shape: int, cards: int) -> int:
    hand = 0
    for group in range(5):
        for _ in range(group_size(shape, group)):
            hand |= bit(any_card(rng, group_cards(cards & ~hand, group)))
    return hand


def in_dealt_order(rng: Random, hand: int, places: bytes) -> bytes:
    """Fill the HIDDEN ones of a hand's eight places; a checked one, if it can be, with no seven."""
    cards = bytearray(places)
    rest = hand & ~mask_of(places, 0, 8)
    for place in (3, 7, 0, 1, 2, 4, 5, 6):
        if cards[place] == HIDDEN:
            others = rest & ~SEVENS if place & 3 == 3 else rest
            card = any_card(rng, others if others else rest)
            cards[place] = card
            rest ^= bit(card)
    return bytes(cards)
