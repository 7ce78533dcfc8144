"""The 32 cards and their notation."""

from enum import StrEnum
from functools import total_ordering
from typing import NoReturn

RANKS = "789TJQKA"
_POINTS = {"A": 11, "T": 10, "K": 4, "Q": 3, "J": 2}
# Text pasted from a phone carries a variation selector after each suit symbol.
SYMBOLS_TO_LETTERS = str.maketrans("♣♠♥♦♧♤♡♢", "CSHDCSHD", "\ufe0e\ufe0f")


class Suit(StrEnum):
    CLUBS = "C"
    SPADES = "S"
    HEARTS = "H"
    DIAMONDS = "D"


@total_ordering
class Card:
    """A card, such as `Card("QC")`; `10h` and `Q♣` are read too.

    There is one object for each card. They sort in pack order, which `index` numbers from 0.
    """

    __slots__ = ("index", "points", "rank", "suit")
    index: int
    points: int
    rank: str
    suit: Suit

    def __new__(cls, text: str) -> "Card":
        name = text.translate(SYMBOLS_TO_LETTERS).strip().upper().replace("10", "T")
        if name not in _BY_NAME:
            raise ValueError(f"{text[:20]!r} is not a card; write rank and suit, as in QC or TH")
        return _BY_NAME[name]

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError("cards cannot be changed")

    def __delattr__(self, name: str) -> NoReturn:
        raise AttributeError("cards cannot be changed")

    def __str__(self) -> str:
        return self.rank + self.suit

    def __format__(self, spec: str) -> str:
        return format(str(self), spec)

    def __repr__(self) -> str:
        return f"Card('{self}')"

    def __hash__(self) -> int:
        return self.index  # so a set of cards has the same order in every process

    def __lt__(self, other: "Card") -> bool:
        return self.index < other.index if isinstance(other, Card) else NotImplemented

    def __reduce__(self) -> tuple[type["Card"], tuple[str]]:
        return Card, (str(self),)


def _make(index: int) -> Card:
    card = object.__new__(Card)
    rank = RANKS[index % 8]
    values = (index, _POINTS.get(rank, 0), rank, SUITS[index // 8])
    for name, value in zip(Card.__slots__, values, strict=True):
        object.__setattr__(card, name, value)
    return card


SUITS = tuple(Suit)
SUIT_NUMBER: dict[str, int] = {suit: number for number, suit in enumerate(SUITS)}
PACK = tuple(_make(index) for index in range(32))
NAMES = tuple(map(str, PACK))
_BY_NAME = dict(zip(NAMES, PACK, strict=True))
