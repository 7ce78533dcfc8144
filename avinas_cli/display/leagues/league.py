"""What `run` and `season` print: the standings, and what was played."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from avinas_cli.display.formats.printout import Block, Either, Printout
from avinas_cli.display.formats.tables import counted
from avinas_cli.display.leagues.audit import published_lines
from avinas_cli.display.leagues.standings import StandingsPrintout
from avinas_cli.play.league_result import LeagueResult
from avinas_cli.results.manifest import Manifest
from avinas_cli.results.open_results import open_results
from avinas_cli.stats.standings_result import table_in


class LeaguePrintout(StandingsPrintout):
    def __init__(self, result: LeagueResult) -> None:
        super().__init__(table_in(result.standings), [result.folder])
        self.result = result
        stored = open_results(result.folder)
        self.output = stored.files.output
        self.manifest = stored.manifest
        self.left_out = {
            author.name: author.public_excuse
            for author in stored.register
            if author.left_out and author.name
        }

    def document(self) -> dict[str, Any]:
        result, document = self.result, super().document()
        document |= {"thinking": result.thinking, "seed": result.seed}
        document |= {"log": str(result.log), "seal": result.seal}
        if self.left_out:
            document["left_out"] = [{"name": n, "reason": why} for n, why in self.left_out.items()]
        return document

    def thinking(self) -> list[dict[str, Any]]:
        return self.result.thinking

    def is_near_a_time_limit(self) -> bool:
        """Whether a bot has been late, or has taken over half of its time for a move."""
        assert self.manifest
        limits = {
            one.name: one.bots[0].move_time or self.manifest.move_time
            for one in self.manifest.entrants
        }
        return any(
            row["second_chances"] or row["longest_ms"] > 500 * limits.get(row["name"], math.inf)
            for row in self.thinking()
        )

    def closing(self) -> list[str]:
        result = self.result
        lines = [f"Seed: {result.seed}", f"Seal: {result.seal}", f"Log: {result.log}"]
        if self.left_out:
            lines.append(f"Did not play: {', '.join(self.left_out)}")
        if self.output.exists():
            lines.append(f"Bots' output and tracebacks: {self.output}")
        return lines


@dataclass
class SeasonPrintout(StandingsPrintout):
    played: dict[str, int]  # the stages of this call, and their pairings
    seal: str
    stage_seals: dict[str, str]
    has_new_seal: bool

    def document(self) -> dict[str, Any]:
        return {**super().document(), "played": self.played, "seal": self.seal}

    def blocks(self) -> Iterator[Block]:
        standings = super().blocks()
        yield Either(standings if self.played else (), markdown=standings)

    def closing(self) -> list[str]:
        news = {stage.name: "; ".join(stage.news or ()) for stage in self.table.stages or ()}
        if not self.played and self.table.closed:
            return ["Nothing to play: the season is closed."]
        if not self.played and self.has_new_seal:
            return ["Nothing to play, but a setting has changed.", f"Seal: {self.seal}"]
        if not self.played:
            return [f"Nothing to play: no version has changed since stage {list(news)[-1]}."]
        lines = [
            f"Stage {name}: {news[name]}. {counted(pairings, 'pairing')} played."
            for name, pairings in self.played.items()
        ]
        if self.table.closed:
            lines.append("The season is closed. Only what was played from the close on counts.")
        lines += [f"Seal of stage {name}: {seal}" for name, seal in self.stage_seals.items()]
        return [*lines, f"Seal: {self.seal}", f"Season: {self.folders[0]}"]


@dataclass
class CommitmentPrintout(Printout):
    manifest: Manifest

    def document(self) -> dict[str, str | None]:
        return {
            "seed_sha256": self.manifest.seed_sha256,
            "terms_sha256": self.manifest.terms_sha256,
        }

    def blocks(self) -> Iterable[Block]:
        return published_lines(self.document())
