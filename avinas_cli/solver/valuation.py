"""Values a seat's choices by match equity, in sampled deals that fit what the seat knew.

Hints and grades both come from here, and from the same sample. So a hint is never a mistake.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import islice
from random import Random
from statistics import fmean
from typing import Generic, NamedTuple, TypeVar

import msgspec

from avinas_cli.game.view import View
from avinas_cli.solver.position import Position
from avinas_cli.solver.sampler import Sampler
from avinas_cli.solver.stakes import Outcome, Stakes

World = TypeVar("World")


def generator_for(view: View) -> Random:
    """It depends on the view alone, so no hidden card can change a sample."""
    return Random(msgspec.json.encode(view.to_dict()))


def sampled_deals(view: View) -> Iterator[Position]:
    rng, sampler = generator_for(view), Sampler(view)
    while True:
        yield sampler.position(rng)


class Value(NamedTuple):
    """Of one action, on average."""

    worth: float
    share_won: float  # of the sampled deals


class Alternative(NamedTuple):
    action: int
    gain: float
    is_clear: bool  # by two standard errors, and by enough to matter


class Valuation(ABC, Generic[World]):
    """One decision. Actions are the engine's numbers, and a face-down lead is just its card."""

    def __init__(self, stakes: Stakes, actions: Sequence[int], count: int) -> None:
        self.stakes = stakes
        self.view = stakes.view
        self.actions = actions
        self._count = count
        self._outcomes: dict[int, list[Outcome]] = {}

    @abstractmethod
    def sample(self) -> Iterator[World]: ...

    @abstractmethod
    def outcome(self, world: World, action: int) -> Outcome: ...

    @abstractmethod
    def endings(self) -> Iterable[Outcome]:
        """The ways in which the deal could end."""

    def rivals(self, action: int) -> Iterable[int]:
        """The actions that might be better than this one."""
        return (other for other in self.actions if other != action)

    @cached_property
    def worlds(self) -> list[World]:
        return list(islice(self.sample(), self._count))

    @property
    def at_stake(self) -> float:
        """The gap between the best ending and the worst."""
        return max(self.endings()).worth - min(self.endings()).worth

    def outcomes(self, action: int) -> list[Outcome]:
        if action not in self._outcomes:
            self._outcomes[action] = [self.outcome(world, action) for world in self.worlds]
        return self._outcomes[action]

    def value(self, action: int) -> Value:
        worths, wins = zip(*self.outcomes(action), strict=True)
        return Value(fmean(worths), fmean(wins))

    def best_alternative(self, action: int) -> Alternative | None:
        """The action that is worth most, if that is more than this one is."""
        best = None
        for rival in self.rivals(action):
            pairs = zip(self.outcomes(rival), self.outcomes(action), strict=True)
            gains = [theirs.worth - own.worth for theirs, own in pairs]
            if (gain := fmean(gains)) > (best.gain if best else 0) + 1e-9:
                is_sure = math.fsum(gains) + 1e-9 >= 2 * math.hypot(*gains)
                best = Alternative(rival, gain, is_sure and gain >= self.stakes.negligible)
        return best
