"""What the expert's network is shown: the observation, with the suits in a standard order.

Trumps come first, and then the suits by their length in the hand as dealt. So what is learned
about one suit holds for all four. Every feature is a whole number of 128ths.
"""

from itertools import permutations
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from avinas_cli import Card, Suit

from .equity import Floats, Ints

# Places in the observation and among the actions, from docs/learning.md.
_HELD, _PLAYED_BY_ME, _ON_TABLE = 0, 5, 9
_FACTS = np.r_[512:516, 520:581]
KNOCK_PHASE, _TRUMP, DECLARER, SEVENS, POINTS, SHEET = 512, 516, 520, 575, 576, 582
STOP_ACTION, NO_KNOCK, _BIDS, _TRUMPS = 128, 129, 131, 140

FEATURES, CHOICES = 512 + len(_FACTS) + 13 + 20 + 56, 46
_SUIT_KEY = np.array([80, 65, 66, 72, 0, 0, 68, 96], np.float32)  # length first, then high cards
_POINTS = np.array([Card(index).points for index in range(32)], np.float32)
_STEPS = np.array([1, 11, 21, 31, 37, 42, 47, 50, 53, 57, 60, 61, 75, 90], np.float32)


def _choices(suits: tuple[int, ...]) -> list[int]:
    """The action for each output of the network: the cards, a stop, the bids and the suits."""
    letters = [tuple(Suit)[suit] for suit in suits]
    cards = [rank + suit for rank in "QJ" for suit in Suit]
    cards += [rank + suit for suit in letters for rank in "789KTA"]
    indexes = [Card(name).index for name in cards]
    return [*indexes, STOP_ACTION, *range(_BIDS, _TRUMPS), *(_TRUMPS + suit for suit in suits)]


_CHOICES = np.zeros((4, 4, 4, CHOICES), np.int64)  # by the first three suits
for _suits in permutations(range(4)):
    _CHOICES[_suits[:3]] = _choices(_suits)


class Inputs(NamedTuple):
    features: Floats
    actions: Ints  # that each choice stands for; the first 32 are also the order of the cards
    allowed: NDArray[np.bool_]


def inputs_of(observations: Floats, masks: NDArray[np.int8], stakes: Floats) -> Inputs:
    """A row for each decision."""
    count = len(observations)
    rows, cards = np.arange(count)[:, None], observations[:, :512].reshape(count, 32, 16)
    dealt = (cards[:, :, _HELD] + cards[:, :, _PLAYED_BY_ME]).reshape(count, 4, 8)
    keys = np.einsum("nsr,r->ns", dealt, _SUIT_KEY) + 1000 * observations[:, _TRUMP : _TRUMP + 4]
    suits = np.argsort(-keys, axis=1, kind="stable")
    actions = _CHOICES[suits[:, 0], suits[:, 1], suits[:, 2]]
    allowed = masks[rows, actions] > 0

    is_sevens = observations[:, SEVENS, None] > 0
    allowed[:, 32] &= ~is_sevens[:, 0]  # that stop comes only once the deal is won
    points = 128 * observations[:, POINTS : POINTS + 2]
    on_table = np.einsum("nc,c->n", cards[:, :, _ON_TABLE], _POINTS)[:, None]
    reached = np.hstack((points, points + on_table))[:, :, None] >= _STEPS
    parts = (
        *(cards[rows, actions[:, :32]].reshape(count, -1), observations[:, _FACTS]),
        *(allowed[:, 33:], stakes * is_sevens, stakes * ~is_sevens, reached.reshape(count, -1)),
    )
    return Inputs(np.concatenate(parts, axis=1, dtype=np.float32), actions, allowed)
