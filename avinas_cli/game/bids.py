"""Lengths, permitted suits, and what makes a bid false or understated."""

from avinas_cli.game.bits import count, trumps


def length_in(hand: int, suit: int) -> int:
    return count(hand & trumps(suit))


def permitted_suits(hand: int, pagat: bool) -> int:
    """A mask of the suits that `hand` may bid or name: bit 0 for clubs, up to 3 for diamonds."""
    permitted = longest = longest_suits = 0
    for suit in range(4):
        held = length_in(hand, suit)
        if held:
            permitted |= 1 << suit
        if held > longest:
            longest, longest_suits = held, 0
        if held == longest:
            longest_suits |= 1 << suit
    if pagat or longest_suits & (longest_suits - 1):
        return permitted
    return permitted & ~longest_suits


def counted_suit(hand: int, named: int, pagat: bool) -> int:
    """The suit that a bid is held against: the one `named`, or if -1 the longest permitted."""
    if named >= 0:
        return named
    permitted = permitted_suits(hand, pagat)
    best = -1
    for suit in range(4):
        if permitted >> suit & 1 and (best < 0 or length_in(hand, suit) > length_in(hand, best)):
            best = suit
    return max(best, 0)


def held_count(hand: int, named: int, pagat: bool) -> int:
    """A bid above this is false."""
    return length_in(hand, counted_suit(hand, named, pagat))


def is_answerable(seat: int, declarer: int, pagat: bool) -> bool:
    """Whether these rules make this seat's false bid an offence."""
    return not pagat or seat == declarer


def is_exact(bid: int, hand: int, named: int, pagat: bool) -> bool:
    """Whether the bid is neither false nor understated."""
    suits = 1 << named if named >= 0 else permitted_suits(hand, pagat)
    matching = 0
    for suit in range(4):
        if length_in(hand, suit) == bid:
            matching |= 1 << suit
    return suits & matching != 0
