"""From a seed to four hands, and which of their cards are checked.

A deal's `cards` are 32 card indexes: the hands of N, E, S and W, each in the order dealt.
"""

from functools import lru_cache
from hashlib import shake_256

from avinas_cli.game.bits import as_bytes

HIDDEN = 32  # stands for a card that the viewer cannot see
_HIDDEN = HIDDEN


def dealer_of(deal_number: int) -> int:
    return (deal_number + 2) & 3  # W deals first


def deal_cards(match_seed: str, deal_number: int) -> bytes:
    """Deals the cards of one deal of a match. `match_seed` must be in NFC."""
    stream = shake_256(f"avinas/1/deal/{match_seed}/{deal_number}".encode()).digest(256)
    keys = [0] * 32
    pack = [0] * 32
    for card in range(32):
        key = 0
        for at in range(8 * card, 8 * card + 8):
            key = key << 8 | stream[at]
        place = card
        while place and keys[place - 1] > key:
            keys[place] = keys[place - 1]
            pack[place] = pack[place - 1]
            place -= 1
        keys[place] = key
        pack[place] = card

    cards = [0] * 32
    first = dealer_of(deal_number) + 1
    for place in range(32):
        seat = (first + (place >> 2)) & 3
        cards[8 * seat + 4 * (place >> 4) + (place & 3)] = pack[place]
    return as_bytes(cards[:32])


def match_cards(match_seed: str, deal_number: int) -> bytes:
    """Deals as `deal_cards` does, but remembers the cards for the other leg of the round."""
    dealt = _dealt_so_far(match_seed)
    if deal_number not in dealt:
        dealt[deal_number] = deal_cards(match_seed, deal_number)
    return dealt[deal_number]


@lru_cache(maxsize=1)
def _dealt_so_far(match_seed: str) -> dict[int, bytes]:
    return {}


def is_seven(card: int) -> bool:
    return card & 7 == 0 and card != _HIDDEN


def checked_cards(cards: bytes, dealer: int, viewer: int) -> bytes:
    """The 4th and 8th cards of N, E, S and W, as far as `viewer` knows them; -1 is the public."""
    checked = [0] * 8
    for place in range(8):
        seat = place >> 1
        card = cards[4 * place + 3]
        shown = (seat ^ dealer) & 1 or is_seven(card)
        checked[place] = card if shown or viewer in (seat, dealer) else _HIDDEN
    return as_bytes(checked[:8])
