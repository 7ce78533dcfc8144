"""A league that has been played, as a Python object."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from avinas_cli.logs.matches import Match
from avinas_cli.results.read_matches import read_matches
from avinas_cli.stats.standings_result import Standings


@dataclass(frozen=True)
class LeagueResult:
    """What `run_league` gives. `notices` are the warnings that the command would have printed."""

    standings: Standings
    folder: Path
    log: Path
    seed: str
    seal: str
    thinking: list[dict[str, Any]]
    notices: list[str]

    def matches(self) -> Iterator[Match]:
        """The league's matches, read from its log."""
        return read_matches(self.folder)

    def __fspath__(self) -> str:
        """Returns the league's folder, so that a result can be given wherever a path can."""
        return str(self.folder)
