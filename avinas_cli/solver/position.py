"""A deal with all cards open, and answers about how it can end."""

import operator
from collections.abc import Iterable, Mapping
from random import Random

from avinas_cli.game.bits import (
    best_place,
    bit,
    cards_in,
    contenders,
    count,
    lowest,
    playable,
    points_of,
    strength_of,
    stronger_than,
    trumps,
)
from avinas_cli.game.cards import PACK, SUITS, Card, read_hand, read_suit
from avinas_cli.game.deal import Deal
from avinas_cli.game.seats import SEAT_NUMBER, SEATS, SIDE_NUMBER, Seat, Side, read_seat
from avinas_cli.solver.search import Search


def _search_bit(card: int, trump: int) -> int:
    if trumps(trump) & bit(card):
        return 20 - strength_of(card, trump)
    return 20 + 6 * ((card >> 3) - (card >> 3 > trump)) - strength_of(card, trump)


_SEARCH_BIT = [_search_bit(card, trump) for trump in range(4) for card in range(32)]


class Position:
    """A deal with all cards open: those still in each hand, and the trick on the table.

    `leader` led, or is to lead, this trick: by default the declarer. `points` are those that the
    declarers have in completed tricks, and every answer includes them. Hands of eight or seven
    cards mean the first or second trick, with its forced trump lead.
    """

    def __init__(
        self,
        hands: Mapping[Seat, str | Iterable[Card]] | Mapping[str, str | Iterable[Card]],
        trump: str,
        declarer: str,
        *,
        leader: str | None = None,
        table: str | Iterable[Card] = (),
        points: int = 0,
    ) -> None:
        by_seat = {read_seat(seat): read_hand(cards) for seat, cards in hands.items()}
        if len(by_seat) < 4:
            raise ValueError("give a hand for each of N, E, S and W")
        held = [[card.index for card in by_seat[seat]] for seat in SEATS]
        played = bytes([card.index for card in read_hand(table)])
        first = SEAT_NUMBER[read_seat(leader or declarer)]
        everything = [*held[0], *held[1], *held[2], *held[3], *played]
        if len(set(everything)) < len(everything):
            raise ValueError("a card is in the position twice")
        sizes = {len(held[(first + place) & 3]) + (place < len(played)) for place in range(4)}
        if len(sizes) > 1 or len(played) > 3:
            raise ValueError("the hands must be of one size, less any card now on the table")
        masks = [sum([1 << index for index in hand]) for hand in held]
        suit, seat = SUITS.index(read_suit(trump)), SEAT_NUMBER[read_seat(declarer)]
        gone = 120 - sum([points_of(card) for card in everything])
        if not 0 <= operator.index(points) <= gone:
            raise ValueError(f"points must be from 0 to {gone}, which the completed tricks hold")
        _require_followed(masks, played, first, suit)
        self._set(masks, suit, seat, first, played, points)

    def _set(
        self, hands: list[int], trump: int, declarer: int, leader: int, table: bytes, points: int
    ) -> None:
        self._hands = hands
        self._trump = trump
        self._declarer = declarer
        self._leader = leader
        self._table = table
        self._points = points
        self._turn = (leader + len(table)) & 3
        self._tricks = count(hands[self._turn])
        self._point_search: Search | None = None
        self._trick_search: Search | None = None

    @property
    def hands(self) -> dict[Seat, tuple[Card, ...]]:
        """The cards that each seat still holds."""
        return {SEATS[seat]: cards_in(self._hands[seat]) for seat in range(4)}

    @property
    def table(self) -> tuple[Card, ...]:
        """The unfinished trick, in the order played."""
        return tuple([PACK[card] for card in self._table])

    @property
    def turn(self) -> Seat:
        """The seat that is to play."""
        return SEATS[self._turn]

    @property
    def points(self) -> int:
        """The declarers' points in completed tricks."""
        return self._points

    @property
    def legal_cards(self) -> tuple[Card, ...]:
        """Empty once the last trick is over."""
        return cards_in(self._legal())

    def play(self, card: Card) -> "Position":
        """The position after the seat whose turn it is plays `card`."""
        self._require_legal(card)
        hands = list(self._hands)
        hands[self._turn] ^= bit(card.index)
        table, leader, points = self._table + bytes([card.index]), self._leader, self._points
        if len(table) == 4:
            start = 4 * (8 - self._tricks)  # the rules tell the forced tricks by their place
            played = bytes(start) + table
            leader = (leader + best_place(played, start, start + 4, self._trump)) & 3
            if (leader ^ self._declarer) & 1 == 0:
                points += sum([points_of(index) for index in table])
            table = b""
        return make_position(hands, self._trump, self._declarer, leader, table, points)

    def best_points(self) -> int:
        """The declarers' final card points when both sides play their best."""
        return self._points + self._solver().best(self._seat(), self._line(-1), -1)

    def card_values(self) -> dict[Card, int]:
        """For each legal card, the declarers' final card points with best play after it."""
        values = {}
        taken = -1
        for card in self.legal_cards:
            taken = self._solver().best(self._seat(), self._line(card.index), taken)
            values[card] = self._points + taken
        return values

    def can_reach(self, points: int, *, after: Card | None = None) -> bool:
        """Whether the declarers can force that many points, if given `after` that card is played.

        Much quicker than `best_points`. Questions to one position share their work.
        """
        line = self._line(self._require_legal(after))
        return self._solver().reaches(self._seat(), line, max(min(points - self._points, 121), 0))

    def can_take_all(self, side: Side | None = None, *, after: Card | None = None) -> bool:
        """Whether `side`, by default the declarers, can force every trick not yet complete."""
        if self._trick_search is None:
            self._trick_search = self._new_search(True)
        search = self._trick_search
        line = self._line(self._require_legal(after))
        if side is None or SIDE_NUMBER[side] == self._declarer & 1:
            return search.reaches(self._seat(), line, search.left)
        return not search.reaches(self._seat(), line, 1)

    def playouts(self, rng: Random, times: int, *, after: Card | None = None) -> list[int]:
        """The declarers' final points, that many times, when every seat plays at random."""
        start = self if after is None else self.play(after)
        return [start._play_out(rng.getrandbits(64)) for _ in range(times)]

    def _play_out(self, luck: int) -> int:
        """64 bits are luck enough, since no deal can be played in more than 8! ** 4 ways."""
        hands = [self._hands[0], self._hands[1], self._hands[2], self._hands[3]]
        leader, points, trump, given = self._leader, self._points, self._trump, len(self._table)
        for trick in range(8 - self._tricks, 8):
            lead, best, winner, taken = -1, 0, leader, 0
            for place in range(4):
                seat = (leader + place) & 3
                if place < given:
                    card = self._table[place]
                else:
                    cards = playable(hands[seat], lead, trick, trump)
                    choices = count(cards)
                    for _ in range(luck % choices):
                        cards &= cards - 1
                    luck //= choices
                    card = lowest(cards)
                    hands[seat] ^= bit(card)
                if place == 0:
                    lead = best = card
                elif bit(card) & contenders(lead, trick, trump) & stronger_than(best, trump):
                    best, winner = card, seat
                taken += points_of(card)
            leader, given = winner, 0
            if (leader ^ self._declarer) & 1 == 0:
                points += taken
        return points

    def _legal(self) -> int:
        lead = self._table[0] if self._table else -1
        return playable(self._hands[self._turn], lead, 8 - self._tricks, self._trump)

    def _require_legal(self, card: Card | None) -> int:
        if card is None:
            return -1
        if not self._legal() & bit(card.index):
            raise ValueError(f"{self.turn} may not play {card}")
        return card.index

    def _seat(self) -> int:
        """The leader, as the search numbers seats."""
        return (self._leader - self._declarer) & 3

    def _line(self, card: int) -> list[int]:
        cards = self._table if card < 0 else self._table + bytes([card])
        return [_SEARCH_BIT[32 * self._trump + index] for index in cards]

    def _solver(self) -> Search:
        if self._point_search is None:
            self._point_search = self._new_search(False)
        return self._point_search

    def _new_search(self, count_cards: bool) -> Search:
        hands = []
        for offset in range(4):
            seat = (self._declarer + offset) & 3
            place = (seat - self._leader) & 3
            cards = self._hands[seat]
            if place < len(self._table):
                cards |= bit(self._table[place])
            hand = 0
            while cards:
                hand |= bit(_SEARCH_BIT[32 * self._trump + lowest(cards)])
                cards &= cards - 1
            hands.append(hand)
        return Search(hands, self._tricks, count_cards)

    def __reduce__(self) -> tuple[object, tuple[object, ...]]:
        state = (self._hands, self._trump, self._declarer, self._leader, self._table, self._points)
        return make_position, state

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Position) and self.__reduce__() == other.__reduce__()

    def __hash__(self) -> int:
        return hash((*self._hands, self._table, self._leader))

    def __repr__(self) -> str:
        hands = ", ".join([f"{s} {' '.join(map(str, h))}" for s, h in self.hands.items()])
        return f"<Position {hands}; trumps {SUITS[self._trump]}, {self.turn} to play>"


def _require_followed(hands: list[int], table: bytes, leader: int, trump: int) -> None:
    for place, card in enumerate(table):
        seat = (leader + place) & 3
        hand = hands[seat] | bit(card)
        if not playable(hand, table[0] if place else -1, 8 - count(hand), trump) & bit(card):
            duty = "play a trump" if count(hand) > 6 else "follow suit"
            raise ValueError(f"{SEATS[seat]} cannot have played {PACK[card]}: it had to {duty}")


def make_position(
    hands: list[int], trump: int, declarer: int, leader: int, table: bytes, points: int
) -> Position:
    """A position from the engine's numbers, unchecked."""
    position = Position.__new__(Position)
    position._set(hands, trump, declarer, leader, table, points)
    return position


def open_position(deal: Deal) -> Position:
    table = deal.played[len(deal.played) & ~3 :]
    leader = (deal.turn - len(table)) & 3 if deal.played else deal.declarer
    points = deal.points[deal.declarer & 1]
    return make_position(list(deal.hands), deal.trump, deal.declarer, leader, table, points)
