# cython: boundscheck=False, wraparound=False
"""Rows of cards as text, such as "QC 7H AS", and as bytes of card indexes."""

from avinas_cli.game.bits import as_bytes
from avinas_cli.game.cards import NAMES, RANKS, SUITS, Card

_RANK_AT = [RANKS.find(chr(code)) for code in range(128)]
_SUIT_AT = ["".join(SUITS).find(chr(code)) for code in range(128)]
_LETTERS = "".join(NAMES).encode()


def write_cards(cards: bytes, start: int, stop: int) -> str:
    """A row of one to eight cards."""
    text = [0] * 24
    size = min(stop - start, 8)
    for place in range(size):
        card = cards[start + place]
        text[3 * place] = _LETTERS[2 * card]
        text[3 * place + 1] = _LETTERS[2 * card + 1]
        text[3 * place + 2] = 32
    return as_bytes(text[: 3 * size - 1]).decode("ascii")


def card_at(text: str, place: int) -> int:
    """The card at that place in a row of standard notation, or -1 if there is none."""
    rank, suit = ord(text[3 * place]), ord(text[3 * place + 1])
    if rank > 127 or suit > 127 or _RANK_AT[rank] < 0 or _SUIT_AT[suit] < 0:
        return -1
    return 8 * _SUIT_AT[suit] + _RANK_AT[rank]


def row_length(text: str) -> int:
    return (len(text) + 1) // 3


def is_standard(text: str) -> bool:
    if len(text) % 3 != 2:
        return False
    for place in range(row_length(text)):
        if card_at(text, place) < 0 or (place and text[3 * place - 1] != " "):
            return False
    return True


def standardise(text: str) -> str:
    """The row in standard notation. Raises ValueError for anything that is not a card."""
    if is_standard(text):
        return text
    return " ".join([str(Card(word)) for word in text.replace(",", " ").split()])


def read_cards(text: str) -> bytes:
    """`text` must be in standard notation."""
    cards = bytearray(row_length(text))
    for place in range(row_length(text)):
        cards[place] = card_at(text, place)
    return bytes(cards)
