"""The class that bots extend."""

import random
from typing import Self

from avinas_cli.game.actions import FaceDown, Stop
from avinas_cli.game.cards import Card, Suit
from avinas_cli.game.view import View


class GivenRandom(random.Random):
    """A generator that avinas has put in a bot, as against one that the bot chose."""


class Bot:
    """One seat for one match. Only `play` is required.

    An entrant's options arrive as keyword arguments of `__init__`.
    """

    rng: random.Random  # seeded for this seat and match before `__init__` runs

    def __new__(cls, *args: object, **options: object) -> Self:
        bot = super().__new__(cls)
        bot.rng = GivenRandom(0)  # for a bot built outside a match, as in its own tests
        return bot

    def play(self, view: View) -> Card | FaceDown | Stop:
        """Choose one of `view.legal_cards`, a face-down lead, or `STOP`."""
        raise NotImplementedError(f"{type(self).__name__} must define play(self, view)")

    def bid(self, view: View) -> int | None:
        """A length, or None to pass. By default the longest permitted one, if it is 4 or more."""
        length = max(map(view.length, view.legal_suits))
        return length if length >= 4 and length in view.legal_bids else None

    def choose_trump(self, view: View) -> Suit:
        """Name trumps.

        The default is the longest permitted suit, and of equals the first of C, S, H and D.
        """
        return max(view.legal_suits, key=view.length)

    def knock(self, view: View) -> bool:
        """Whether to knock or, as a defender, to knock back. By default, never."""
        return False

    def deal_over(self, view: View) -> None:
        """See how a deal ended: `view.sheet` has its score. It is called only if you define it."""
