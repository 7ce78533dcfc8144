"""Sets of cards as 32-bit masks, and how cards rank once a suit is trumps.

Cards are indexes into the pack, and suits are 0 to 3.
"""

from collections.abc import Sequence

from avinas_cli.game.cards import NAMES, PACK, SUITS, Card


def _ranking(trump: str) -> list[str]:
    """Lists the trumps, with the weakest first."""
    return "8x 9x Kx Tx Ax JD JH JS JC QD QH QS 7x QC".replace("x", trump).split()


def _strengths(trump: str) -> list[int]:
    ranking = _ranking(trump)
    return [
        7 + ranking.index(name) if name in ranking else 1 + "789KTA".index(name[0])
        for name in NAMES
    ]


def _subsets(cards: tuple[Card, ...]) -> list[tuple[Card, ...]]:
    """Lists every subset of these cards, in the order of their masks."""
    subsets: list[tuple[Card, ...]] = [()]
    for card in cards:
        subsets += [(*subset, card) for subset in subsets]
    return subsets


_BIT = [1 << card for card in range(32)]
_POINTS = [card.points for card in PACK]
_TRUMPS = [sum(1 << NAMES.index(name) for name in _ranking(trump)) for trump in SUITS]
_PLAIN = [sum(1 << c.index for c in PACK if c.suit is s and c.rank not in "QJ") for s in SUITS]
# 33 entries for each trump suit: the last is a face-down card, which any trump beats.
_STRENGTH = [strength for trump in SUITS for strength in (*_strengths(trump), 0)]
_STRONGER = [
    sum(_BIT[card] for card in range(32) if _STRENGTH[at - at % 33 + card] > strength)
    for at, strength in enumerate(_STRENGTH)
]
_DE_BRUIJN = 0x077CB531
_ALL = 0xFFFFFFFF
_LOWEST = sorted(range(32), key=lambda card: (_DE_BRUIJN << card & _ALL) >> 27)
_SUBSETS = [cards for first in range(0, 32, 8) for cards in _subsets(PACK[first : first + 8])]


def as_bytes(row: Sequence[int]) -> bytes:
    """Returns a row as bytes.

    Compiled, a row is a C array and comes here as bytes already, and to call `bytes` is slow.
    """
    return row if type(row) is bytes else bytes(row)


def bit(card: int) -> int:
    return _BIT[card]


def count(mask: int) -> int:
    mask -= mask >> 1 & 0x55555555
    mask = (mask & 0x33333333) + (mask >> 2 & 0x33333333)
    mask = (mask + (mask >> 4)) & 0x0F0F0F0F
    return (mask * 0x01010101 & _ALL) >> 24


def lowest(mask: int) -> int:
    """The index of the lowest bit of a mask that is not empty."""
    return _LOWEST[((mask & (~mask + 1)) * _DE_BRUIJN & _ALL) >> 27]


def mask_of(cards: bytes, start: int, stop: int) -> int:
    """The set of `cards[start:stop]`, less any that are hidden."""
    mask = 0
    for place in range(start, stop):
        card = cards[place]
        if card < 32:
            mask |= _BIT[card]
    return mask


def cards_in(mask: int) -> tuple[Card, ...]:
    cards: tuple[Card, ...] = ()
    for suit in range(4):
        if subset := mask >> 8 * suit & 255:
            more = _SUBSETS[256 * suit + subset]
            cards = cards + more if cards else more
    return cards


def points_of(card: int) -> int:
    return _POINTS[card]


def trumps(trump: int) -> int:
    return _TRUMPS[trump]


def plain(suit: int) -> int:
    """A suit's six cards other than its queen and jack."""
    return _PLAIN[suit]


def strength_of(card: int, trump: int) -> int:
    """Returns a card's rank in play: 1 to 6 in a plain suit, and 7 to 20 in trumps."""
    return _STRENGTH[33 * trump + card]


def stronger_than(card: int, trump: int) -> int:
    """Returns the cards that rank above this one, whatever their suits."""
    return _STRONGER[33 * trump + card]


def suit_to_follow(lead: int, trick_index: int, trump: int) -> int:
    """The cards that follow `lead`. The first two tricks are trump tricks whatever is led."""
    if trick_index < 2 or _TRUMPS[trump] & _BIT[lead]:
        return _TRUMPS[trump]
    return _PLAIN[lead >> 3]


def playable(hand: int, lead: int, trick_index: int, trump: int) -> int:
    """The cards of `hand` that may be played; `lead` is -1 for the leader."""
    if lead < 0 and trick_index >= 2:
        return hand
    following = hand & suit_to_follow(lead, trick_index, trump)
    return following if following else hand


def contenders(lead: int, trick_index: int, trump: int) -> int:
    """The cards that can win a trick."""
    return _TRUMPS[trump] | suit_to_follow(lead, trick_index, trump)


def best_place(played: Sequence[int], start: int, stop: int, trump: int) -> int:
    """Which card is winning the trick `played[start:stop]`, counting from 0 for the lead."""
    rivals = contenders(played[start], start >> 2, trump)
    best = start
    for place in range(start + 1, stop):
        if rivals & _BIT[played[place]] & _STRONGER[33 * trump + played[best]]:
            best = place
    return best - start
