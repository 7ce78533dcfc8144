"""Draws the hidden hands that fit a view, each with its true probability."""

from bisect import bisect_right
from collections.abc import Mapping
from itertools import accumulate, combinations
from random import Random

from avinas_cli.game.actions import OVER
from avinas_cli.game.bits import bit, cards_in, count, mask_of
from avinas_cli.game.cards import SUITS, Card, Suit
from avinas_cli.game.deal import Deal
from avinas_cli.game.dealing import HIDDEN
from avinas_cli.game.game import Game, game_at
from avinas_cli.game.match import Scorekeeper
from avinas_cli.game.positions.hidden_hands import (
    SEVENS,
    allowed_shapes,
    any_card,
    draw_shape,
    in_dealt_order,
)
from avinas_cli.game.positions.progress import advance
from avinas_cli.game.positions.shapes import fits, shape_of, ways
from avinas_cli.game.rules import Rules
from avinas_cli.game.seats import SEAT_NUMBER, SEATS, Seat, read_seat
from avinas_cli.game.tricks import played_by, voids_of
from avinas_cli.game.view import View
from avinas_cli.solver.position import Position, make_position
from avinas_cli.solver.weighting import WeightedDeals

Weights = Mapping[Seat, Mapping[Card, float]]
_SEVENS = SEVENS


class Sampler:
    """Deals the unseen cards as a fair pack could have, given all that the view shows.

    A bid is believed to be no higher than the length held, unless no deal allows that. Nothing is
    read into passes, knocks, signals or the choice of cards, unless you give `weights`: with
    `{"E": {Card("QC"): 3}}`, each deal in which E has that card is three times as likely.
    """

    def __init__(self, view: View, weights: Weights | None = None) -> None:
        self._view = view
        self._others = [(view._seat + offset) & 3 for offset in range(1, 4)]
        self._known = [view._dealt(seat) for seat in range(4)]
        self._pool = self._view._outstanding() & ~mask_of(view._checked, 0, 8)
        self._whole = shape_of(self._pool)
        self._second_choices: dict[int, tuple[list[int], list[int]]] = {}
        # Believe as many bidders as can be believed together. With none, the real deal fits.
        bidders = [seat for seat in self._others if view.bids.get(SEATS[seat])]
        for believed in [c for n in (3, 2, 1, 0) for c in combinations(bidders, n)]:
            if self._count_deals(believed):
                break
        self._weigh(_table_of(weights, view._seat) if weights else None)

    def _weigh(self, table: list[float] | None) -> None:
        shapes, self._table = [self._firsts, self._seconds, list(self._thirds)], table
        self._weighted = WeightedDeals(self._pool, table, shapes) if table else None

    def hands(self, rng: Random) -> dict[Seat, tuple[Card, ...]]:
        """The cards that each seat holds now, in one possible world."""
        hands = self._draw(rng)[0]
        return {SEATS[seat]: cards_in(hands[seat]) for seat in range(4)}

    def position(
        self, rng: Random, *, trump: Suit | None = None, declarer: Seat | None = None
    ) -> Position:
        """One possible world, ready to solve. In the auction, say which game to suppose."""
        view = self._view
        suit = view._trump if trump is None else SUITS.index(trump)
        seat = view._declarer if declarer is None else SEAT_NUMBER[declarer]
        if suit < 0 or seat < 0:
            raise ValueError("the game is not settled yet: give trump= and declarer=")
        hands, table = self._draw(rng)
        leader = (view._turn - len(table)) & 3 if view._played else seat
        points = view._ew_points if seat & 1 else view._ns_points
        return make_position(hands, suit, seat, leader, table, points)

    def game(self, rng: Random) -> Game:
        """One possible game, at this point of the match. `rng` gives its later deals too."""
        view = self._view
        if view._phase is OVER:
            raise ValueError("the deal is over, so there is no game to go on with")
        for _ in range(100):  # until the seat on turn has a choice, as the view shows that it has
            keeper = Scorekeeper(view._terms)
            keeper.skip_to(view._deal_number, view._dealer, view._sheet)
            deal = self._deal(keeper, rng)
            if deal.forced_action() < 0:
                break
        return game_at(keeper, deal, str(int(rng.random() * 2.0**53)))

    def _deal(self, keeper: Scorekeeper, rng: Random) -> Deal:
        view = self._view
        hands, table = self._draw(rng)
        played = view._played[: len(view._played) - len(table)] + table
        cards = b""
        for seat in range(4):
            dealt = hands[seat] | played_by(seat, played, view._declarer, view._trump)
            places = bytearray([HIDDEN] * 8)
            places[3], places[7] = view._checked[2 * seat], view._checked[2 * seat + 1]
            cards += in_dealt_order(rng, dealt, bytes(places))
        so_far = view._bids, view._knocks, view._trump, played, view._signal
        return advance(keeper.next_deal(cards), (*so_far, view._phase, view._turn))

    def __reduce__(self) -> tuple[object, tuple[View], object]:
        return Sampler, (self._view,), self._table

    def __setstate__(self, table: list[float]) -> None:
        self._weigh(table)

    def _allowed_shapes(self, seat: int, believed: bool) -> list[int]:
        view = self._view
        cards = self._pool & ~voids_of(seat, view._played, view._declarer, view._trump)
        named = view._trump if seat == view._declarer and view._bids else -1
        bid = (view.bids.get(SEATS[seat]) or 0) if believed else 0
        return allowed_shapes(self._known[seat], cards, named, bid, view.rules is Rules.PAGAT)

    def _count_deals(self, believed: tuple[int, ...]) -> bool:
        """Weigh each shape of the first hidden hand by the deals that it leaves possible."""
        allowed = [self._allowed_shapes(seat, seat in believed) for seat in self._others]
        self._firsts, self._seconds, self._thirds = allowed[0], allowed[1], set(allowed[2])
        weights = []
        for first in self._firsts:
            completions = 0
            for second in self._seconds:
                completions += self._completions(first, second)
            weights.append(ways(first, self._whole) * completions)
        self._first_totals = list(accumulate(weights))
        return any(weights)

    def _completions(self, first: int, second: int) -> int:
        rest = self._whole - first
        return ways(second, rest) if fits(second, rest) and rest - second in self._thirds else 0

    def _draw_shapes(self, rng: Random) -> list[int]:
        first = _pick(rng, self._firsts, self._first_totals)
        if first not in self._second_choices:
            seconds = [second for second in self._seconds if self._completions(first, second)]
            totals = list(accumulate([self._completions(first, second) for second in seconds]))
            self._second_choices[first] = seconds, totals
        seconds, totals = self._second_choices[first]
        second = _pick(rng, seconds, totals)
        return [first, second, self._whole - first - second]

    def _draw_dealt(self, rng: Random) -> list[int]:
        dealt = list(self._known)
        if self._weighted is not None:
            for seat, hand in zip(self._others, self._weighted.draw(rng), strict=True):
                dealt[seat] |= hand
            return dealt
        pool = self._pool
        drawn = self._draw_shapes(rng)
        for place in range(3):
            hand = draw_shape(rng, drawn[place], pool)
            pool &= ~hand
            dealt[self._others[place]] |= hand
        return dealt

    def _chance_of_checks(self, dealt: list[int]) -> float:
        """The chance that these hands' unshown checked cards were, as they must be, no sevens."""
        checked = self._view._checked
        chance = 1.0
        for seat in self._others:
            cards = dealt[seat] & ~mask_of(checked, 2 * seat, 2 * seat + 2)
            for earlier in range(checked[2 * seat : 2 * seat + 2].count(HIDDEN)):
                chance *= (count(cards & ~_SEVENS) - earlier) * 1.0 / (count(cards) - earlier)
        return chance

    def _draw(self, rng: Random) -> tuple[list[int], bytes]:
        dealt = self._draw_dealt(rng)
        while rng.random() >= self._chance_of_checks(dealt):
            dealt = self._draw_dealt(rng)
        played = self._view._played
        gone = mask_of(played, 0, len(played))
        hands = [hand & ~gone for hand in dealt]
        table = played[len(played) & ~3 :]
        if table and table[0] == HIDDEN:
            leader = (self._view._turn - len(table)) & 3
            card = any_card(rng, hands[leader])
            hands[leader] ^= bit(card)
            table = bytes([card]) + table[1:]
        return hands, table


def _table_of(weights: Weights, viewer: int) -> list[float]:
    """For the seats on the viewer's left, opposite and right, each card's weight."""
    table = [1.0] * 128
    for seat, cards in weights.items():
        first = 32 * ((SEAT_NUMBER[read_seat(seat)] - viewer - 1) & 3)
        for card, weight in cards.items():
            if weight != 0 and not 1e-9 <= weight <= 1e9:
                raise ValueError(f"a weight must be 0, or from 1e-9 to 1e9, not {weight!r}")
            table[first + Card(card).index] = float(weight)
    return table[:96]


def _pick(rng: Random, choices: list[int], totals: list[int]) -> int:
    return choices[bisect_right(totals, int(rng.random() * totals[-1]))]
