"""Which matches a league plays, in what order, and under what ids."""

import re
from collections.abc import Iterator, Sequence
from enum import StrEnum
from itertools import combinations
from typing import NamedTuple

from avinas_cli.game.seeds import match_seed, shared_seed

SIDES_IN_A_BLOCK, ROUNDS_IN_A_BLOCK = 4, 10

_ID = re.compile(r"([^~/]+)~([^~/]+)/([1-9][0-9]{0,8})/([12])")


class Pairings(StrEnum):
    ROUND_ROBIN = "round-robin"
    GAUNTLET = "gauntlet"
    MIXER = "mixer"
    KNOCKOUT = "knockout"
    SWISS = "swiss"

    @property
    def has_stages(self) -> bool:
        return self in (Pairings.KNOCKOUT, Pairings.SWISS)


class Round(NamedTuple):
    """Two matches on one seed. A side is an entrant's name, or `x&y` in a mixer."""

    number: int
    a: str
    b: str

    def match_id(self, leg: int) -> str:
        return f"{self.a}~{self.b}/{self.number}/{leg}"

    def seed(self, league_seed: str, same_deals: bool) -> str:
        if same_deals:
            return shared_seed(league_seed, self.number)
        return match_seed(league_seed, self.a, self.b, self.number)

    def players(self, leg: int) -> tuple[str, str, str, str]:
        """Who sits N, E, S and W."""
        a, b = self.a.split("&"), self.b.split("&")
        ns, ew = (a, b) if leg == 1 else (b, a)
        return ns[0], ew[0], ns[-1], ew[-1]


def parse_id(match_id: str) -> tuple[Round, int] | None:
    """The round and leg of a league match's id."""
    found = _ID.fullmatch(match_id)
    return (Round(int(found[3]), found[1], found[2]), int(found[4])) if found else None


def pairs_of(kind: Pairings, names: Sequence[str], challengers: int = 1) -> list[tuple[str, str]]:
    """A gauntlet's challengers are the first names."""
    pairs = list(combinations(sorted(names), 2))
    if kind is Pairings.GAUNTLET:
        first = set(names[:challengers])
        return [(a, b) for a, b in pairs if (a in first) != (b in first)]
    if kind is Pairings.MIXER:
        sides = sorted(pairs, key="&".join)
        matchups = [(a, b) for a, b in combinations(sides, 2) if not set(a) & set(b)]
        return [("&".join(a), "&".join(b)) for a, b in matchups]
    return pairs


class Schedule:
    """Rounds in log order, computed on demand."""

    def __init__(
        self, pairs: list[tuple[str, str]], rounds: int, same_deals: bool = False, before: int = 0
    ) -> None:
        self.pairs = pairs
        self.rounds = rounds
        self.same_deals = same_deals
        self._first = before + 1  # its rounds are numbered on from those of an earlier stage
        self._places = {pair: place for place, pair in enumerate(pairs)}

    def __len__(self) -> int:
        return self.rounds * len(self.pairs)

    def __iter__(self) -> Iterator[Round]:
        return map(self.__getitem__, range(len(self)))

    def __getitem__(self, position: int) -> Round:
        number, place = divmod(position, len(self.pairs))
        return Round(number + self._first, *self.pairs[place])

    def in_blocks(self) -> Iterator[int]:
        """Every position, in an order in which a few sides meet each of the others in turn.

        A worker then keeps the same bots for a while, and need not import them again and again.
        """
        rank = {side: at for at, side in enumerate(sorted({a for a, _ in self.pairs}))}

        def block_of(place: int) -> tuple[int, str]:
            a, b = self.pairs[place]
            return rank[a] // SIDES_IN_A_BLOCK, b

        places = sorted(range(len(self.pairs)), key=block_of)
        for first in range(0, self.rounds, ROUNDS_IN_A_BLOCK):
            numbers = range(first, min(first + ROUNDS_IN_A_BLOCK, self.rounds))
            yield from (number * len(self.pairs) + place for place in places for number in numbers)

    def position(self, round_: Round) -> int | None:
        place = self._places.get((round_.a, round_.b))
        if place is None or not 0 <= round_.number - self._first < self.rounds:
            return None
        return (round_.number - self._first) * len(self.pairs) + place
