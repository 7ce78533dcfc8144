"""The 32 cards and their notation."""

import operator
from collections.abc import Iterable
from enum import StrEnum
from functools import total_ordering
from typing import NoReturn, SupportsIndex

RANKS = "789TJQKA"
_POINTS = {"A": 11, "T": 10, "K": 4, "Q": 3, "J": 2}
# Text pasted from a phone carries a variation selector after each suit symbol.
SYMBOLS_TO_LETTERS = str.maketrans("♣♠♥♦♧♤♡♢", "CSHDCSHD", "\ufe0e\ufe0f")


class Suit(StrEnum):
    """A suit, which is also its letter: `Suit.CLUBS == "C"`."""

    CLUBS = "C"
    SPADES = "S"
    HEARTS = "H"
    DIAMONDS = "D"


@total_ordering
class Card:
    """A card, such as `Card("QC")`; `10h` and `Q♣` are read too.

    There is one object for each card. They sort in pack order, which `index` numbers from 0, and
    `Card(index)` is the card of that number.
    """

    __slots__ = {
        "index": "Its place in the pack, from 0 to 31.",
        "points": "11 for an ace, 10 for a ten, 4, 3 and 2 for a king, queen and jack, or else 0.",
        "rank": "One of 7 8 9 T J Q K A.",
        "suit": "The suit printed on it, even if it is a trump.",
    }
    index: int
    points: int
    rank: str
    suit: Suit

    def __new__(cls, text: "str | SupportsIndex | Card") -> "Card":
        if isinstance(text, Card):
            return text
        if not isinstance(text, str):
            if isinstance(text, bool) or not isinstance(text, SupportsIndex):
                raise TypeError(f"a card is made from text or an index, not {type(text).__name__}")
            if not 0 <= operator.index(text) < 32:
                raise ValueError("that is not a card's index, which is from 0 to 31")
            return PACK[text]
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


def read_hand(cards: str | Iterable[Card | str]) -> list[Card]:
    """Reads cards from text such as "QC 10h", or from a list. Raises ValueError."""
    return list(map(Card, cards.replace(",", " ").split() if isinstance(cards, str) else cards))


def read_suit(text: str) -> Suit:
    """Reads a suit from a letter, a symbol or a name, in any letter case. Raises ValueError."""
    word = str(text).translate(SYMBOLS_TO_LETTERS).strip().upper()
    for suit in Suit:
        if word in (suit, suit.name, suit.name[:-1]):
            return suit
    raise ValueError(f"{str(text)[:20]!r} is not a suit; write C, S, H or D")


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
