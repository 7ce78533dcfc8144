"""Avinas for bot authors. The names in `__all__` are the whole public API: see docs/api.md."""

# The command imports this before it can handle Ctrl-C, so it does as little as possible.
import sys

TYPE_CHECKING = False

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

if TYPE_CHECKING:
    __version__: str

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
else:

    class _BuildFinder:
        """Lets `_build` choose between a compiled module and its source."""

        def find_spec(self, name, path, target=None):
            if name.startswith("avinas_cli.") and name.count(".") == 2:
                from avinas_cli._build import source_spec

                return source_spec(name)
            return None

    sys.meta_path.insert(0, _BuildFinder())

    _HOMES = (
        *("bot", "game.actions", "game.cards", "game.rules", "game.scoring", "game.seats"),
        *("game.tricks", "game.view", "solver.position", "solver.sampler"),
    )

    # Names load on first use, so that `avinas --help` need not import the engine.
    def __getattr__(name: str) -> object:
        import importlib

        if name == "__version__":
            return importlib.import_module("avinas_cli._build").VERSION
        for home in _HOMES if name in __all__ else ():
            module = importlib.import_module(f"avinas_cli.{home}")
            if hasattr(module, name):
                return globals().setdefault(name, getattr(module, name))
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
