"""What a sequence of played cards says: the tricks, and who has shown out of what."""

from typing import NamedTuple

from avinas_cli.game.bits import best_place, bit, mask_of, suit_to_follow, trumps
from avinas_cli.game.cards import PACK, Card
from avinas_cli.game.seats import SEATS, Seat


class Trick(NamedTuple):
    """A completed trick; its cards are in the order played."""

    leader: Seat
    cards: tuple[Card, ...]
    winner: Seat
    points: int


def players_of(played: bytes, declarer: int, trump: int) -> bytes:
    """The seat that played each card, and then the seat whose turn it is."""
    seats = bytearray(len(played) + 1)
    leader = declarer
    for place in range(len(played) + 1):
        if place and place & 3 == 0:
            leader = (leader + best_place(played, place - 4, place, trump)) & 3
        seats[place] = (leader + place) & 3
    return bytes(seats)


def completed_tricks(played: bytes, declarer: int, trump: int) -> tuple[Trick, ...]:
    seats = players_of(played, declarer, trump)
    tricks = []
    for start in range(0, len(played) - 3, 4):
        cards = tuple([PACK[card] for card in played[start : start + 4]])
        taken = sum([card.points for card in cards])
        tricks.append(Trick(SEATS[seats[start]], cards, SEATS[seats[start + 4]], taken))
    return tuple(tricks)


def played_by(seat: int, played: bytes, declarer: int, trump: int) -> int:
    seats = players_of(played, declarer, trump)
    mask = 0
    for place in range(len(played)):
        if seats[place] == seat:
            mask |= mask_of(played, place, place + 1)
    return mask


def voids_of(seat: int, played: bytes, declarer: int, trump: int) -> int:
    """The cards that `seat` cannot hold now, because it failed to follow their suit."""
    seats = players_of(played, declarer, trump)
    voids = 0
    for place in range(len(played)):
        if seats[place] == seat:
            voids |= void_shown(played, place, trump)
    return voids


def void_shown(played: bytes, place: int, trump: int) -> int:
    """The suit that the card at `place` failed to follow, if any."""
    card = played[place]
    if card > 31:
        return trumps(trump)
    suit = suit_to_follow(played[place & ~3], place >> 2, trump)
    return 0 if suit & bit(card) else suit
