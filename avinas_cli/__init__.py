"""Avinas as a library. The names in `__all__` are the whole public API: see docs/api.md."""

# The command imports this before it can handle Ctrl-C, so it does as little as possible.
import sys

TYPE_CHECKING = False

__all__ = [
    "ACTIONS",
    "STOP",
    "Audit",
    "Bot",
    "Card",
    "Decision",
    "Ending",
    "FaceDown",
    "FalseBids",
    "Finding",
    "Game",
    "InputError",
    "LeagueResult",
    "Match",
    "Phase",
    "PlayedFor",
    "PolicyBot",
    "Position",
    "Reason",
    "Rules",
    "Sampler",
    "Seat",
    "Sheet",
    "Side",
    "Signal",
    "Standing",
    "Standings",
    "Stop",
    "Suit",
    "Trick",
    "View",
    "action_mask",
    "action_number",
    "audit_logs",
    "compute_standings",
    "observe",
    "play_match",
    "read_matches",
    "run_league",
]

if TYPE_CHECKING:
    __version__: str

    from avinas_cli.audit.findings import Finding
    from avinas_cli.audit.results import Audit
    from avinas_cli.bot import Bot
    from avinas_cli.competition.tables import compute_standings
    from avinas_cli.encoding.arrays import ACTIONS, PolicyBot, action_mask, action_number, observe
    from avinas_cli.errors import InputError
    from avinas_cli.game.actions import STOP, FaceDown, Phase, Signal, Stop
    from avinas_cli.game.cards import Card, Suit
    from avinas_cli.game.game import Game
    from avinas_cli.game.match import Ending, Reason
    from avinas_cli.game.rules import FalseBids, PlayedFor, Rules
    from avinas_cli.game.scoring import Sheet
    from avinas_cli.game.seats import Seat, Side
    from avinas_cli.game.tricks import Trick
    from avinas_cli.game.view import View
    from avinas_cli.league.auditing import audit_logs
    from avinas_cli.league.results import LeagueResult
    from avinas_cli.league.run_league import run_league
    from avinas_cli.league.single_match import play_match
    from avinas_cli.logs.matches import Decision, Match
    from avinas_cli.results.read_matches import read_matches
    from avinas_cli.solver.position import Position
    from avinas_cli.solver.sampler import Sampler
    from avinas_cli.stats.results import Standing, Standings
else:

    class _BuildFinder:
        """Lets `_build` choose between a compiled module and its source."""

        def find_spec(self, name, path, target=None):
            if name.startswith("avinas_cli.") and name.count(".") == 2:
                from avinas_cli._build import source_spec

                return source_spec(name)
            return None

    sys.meta_path.insert(0, _BuildFinder())

    _HOMES = {
        "audit.findings": "Finding",
        "audit.results": "Audit",
        "bot": "Bot",
        "encoding.arrays": "ACTIONS PolicyBot action_mask action_number observe",
        "errors": "InputError",
        "game.actions": "STOP FaceDown Phase Signal Stop",
        "game.cards": "Card Suit",
        "game.game": "Game",
        "game.match": "Ending Reason",
        "game.rules": "FalseBids PlayedFor Rules",
        "game.scoring": "Sheet",
        "game.seats": "Seat Side",
        "game.tricks": "Trick",
        "game.view": "View",
        "league.run_league": "run_league",
        "league.auditing": "audit_logs",
        "league.results": "LeagueResult",
        "league.single_match": "play_match",
        "logs.matches": "Decision Match",
        "results.read_matches": "read_matches",
        "solver.position": "Position",
        "solver.sampler": "Sampler",
        "competition.tables": "compute_standings",
        "stats.results": "Standing Standings",
    }

    # Names load on first use, so that `avinas --help` need not import the engine.
    def __getattr__(name: str) -> object:
        import importlib

        if name == "__version__":
            return importlib.import_module("avinas_cli._build").VERSION
        for home, names in _HOMES.items():
            if name in names.split():
                module = importlib.import_module(f"avinas_cli.{home}")
                return globals().setdefault(name, getattr(module, name))
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
