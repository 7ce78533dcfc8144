"""Avinas for bot authors. The names in `__all__` are the whole public API: see docs/api.md."""

from avinas_cli import _build

__version__ = _build.VERSION
_BUILD = _build.select_build()  # before any module that may be compiled

from avinas_cli.bot import Bot
from avinas_cli.game.actions import STOP, FaceDown, Signal, Stop
from avinas_cli.game.cards import Card, Suit
from avinas_cli.game.rules import FalseBids, Rules
from avinas_cli.game.scoring import Sheet
from avinas_cli.game.seats import Seat, Side
from avinas_cli.game.tricks import Trick
from avinas_cli.game.view import View
from avinas_cli.solver.position import Position
from avinas_cli.solver.sampler import Sampler

__all__ = [
    "STOP",
    "Bot",
    "Card",
    "FaceDown",
    "FalseBids",
    "Position",
    "Rules",
    "Sampler",
    "Seat",
    "Sheet",
    "Side",
    "Signal",
    "Stop",
    "Suit",
    "Trick",
    "View",
]
