"""Deals three hidden hands, each deal as likely as the product of its cards' weights."""

from bisect import bisect_right
from random import Random

from avinas_cli.game.bits import bit, cards_in
from avinas_cli.game.positions.shapes import fits, group_cards, group_size, shape_of


class WeightedDeals:
    """`weights` has 32 for each of the three hands, and `shapes` the shapes that each may have."""

    def __init__(self, pool: int, weights: list[float], shapes: list[list[int]]) -> None:
        self._weights = weights
        self._whole = shape_of(pool)
        self._cards = [[c.index for c in cards_in(group_cards(pool, group))] for group in range(5)]
        # By group, cards dealt so far, and how many of them the first and second hands took.
        self._sums = [0.0] * 3645
        for group in range(5):
            self._sum_splits(group)
        self._firsts = shapes[0]
        self._seconds = shapes[1]
        self._thirds = set(shapes[2])
        self._totals: list[float] = []
        total = 0.0
        for first in self._firsts:
            total += self._weight_with(first)
            self._totals.append(total)
        if not total:
            raise ValueError("the weights of 0 rule out every deal that fits the view")

    def _sum_splits(self, group: int) -> None:
        self._sums[729 * group] = 1.0
        for dealt in range(1, group_size(self._whole, group) + 1):
            for a in range(dealt + 1):
                for b in range(dealt - a + 1):
                    at = 729 * group + 81 * dealt + 9 * a + b
                    for hand in range(3):
                        self._sums[at] += self._part(group, dealt, a, b, hand)

    def _part(self, group: int, dealt: int, a: int, b: int, hand: int) -> float:
        """Of such a split's weight, the part in which the last card went to `hand`."""
        a, b = a - (hand == 0), b - (hand == 1)
        if a < 0 or b < 0:
            return 0.0
        card, before = self._cards[group][dealt - 1], 729 * group + 81 * (dealt - 1) + 9 * a + b
        return self._weights[32 * hand + card] * self._sums[before]

    def _weight(self, first: int, second: int) -> float:
        rest = self._whole - first
        if not fits(second, rest) or rest - second not in self._thirds:
            return 0.0
        weight = 1.0
        for group in range(5):
            split = 9 * group_size(first, group) + group_size(second, group)
            weight *= self._sums[729 * group + 81 * group_size(self._whole, group) + split]
        return weight

    def _weight_with(self, first: int) -> float:
        total = 0.0
        for second in self._seconds:
            total += self._weight(first, second)
        return total

    def draw(self, rng: Random) -> list[int]:
        first = self._firsts[bisect_right(self._totals, rng.random() * self._totals[-1])]
        second, left = 0, rng.random() * self._weight_with(first)
        for shape in self._seconds:
            if (weight := self._weight(first, shape)) and left >= 0:
                second, left = shape, left - weight
        hands = [0, 0, 0]
        for group in range(5):
            a, b = group_size(first, group), group_size(second, group)
            for dealt in range(group_size(self._whole, group), 0, -1):
                left = rng.random() * self._sums[729 * group + 81 * dealt + 9 * a + b]
                taker = 0
                for hand in range(3):
                    if (weight := self._part(group, dealt, a, b, hand)) and left >= 0:
                        taker, left = hand, left - weight
                hands[taker] |= bit(self._cards[group][dealt - 1])
                a, b = a - (taker == 0), b - (taker == 1)
        return hands
