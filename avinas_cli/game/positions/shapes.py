"""Counting hidden hands by shape.

Bids and voids depend only on how many cards a hand has in each of five groups: the four plain
suits, and the queens and jacks. A shape packs those five counts, six bits to each.
"""

from math import comb

from avinas_cli.game.bits import count, plain, trumps

_GROUP = [plain(0), plain(1), plain(2), plain(3), trumps(0) & trumps(1)]
_CHOOSE = [comb(n, k) for n in range(9) for k in range(9)]
_GUARDS = sum([32 << 6 * group for group in range(5)])


def group_cards(cards: int, group: int) -> int:
    return cards & _GROUP[group]


def group_size(shape: int, group: int) -> int:
    return shape >> 6 * group & 31


def shape_of(cards: int) -> int:
    shape = 0
    for group in range(5):
        shape |= count(cards & _GROUP[group]) << 6 * group
    return shape


def fits(part: int, whole: int) -> bool:
    """Whether no count in `part` exceeds its fellow: if one does, it borrows from its guard bit."""
    return ((whole | _GUARDS) - part) & _GUARDS == _GUARDS


def ways(part: int, whole: int) -> int:
    """How many hands of shape `part` can be drawn from cards of shape `whole`."""
    total = 1
    for group in range(5):
        total *= _CHOOSE[9 * group_size(whole, group) + group_size(part, group)]
    return total


def shapes(cards: int, size: int) -> list[int]:
    """Every shape that `size` of these cards can have."""
    found: list[int] = []
    _extend(found, shape_of(cards), 0, 0, size)
    return found


def _extend(found: list[int], whole: int, shape: int, group: int, size: int) -> None:
    if group == 4:
        if size <= group_size(whole, 4):
            found.append(shape | size << 24)
        return
    for taken in range(min(size, group_size(whole, group)) + 1):
        _extend(found, whole, shape | taken << 6 * group, group + 1, size - taken)


def example(shape: int, cards: int) -> int:
    """One hand of that shape, drawn from `cards`."""
    hand = 0
    for group in range(5):
        rest = cards & _GROUP[group]
        for _ in range(group_size(shape, group)):
            rest &= rest - 1
        hand |= cards & _GROUP[group] & ~rest
    return hand
