"""The part of the results that an audit reports on: one entrant's, or what came after a seal."""

from collections.abc import Collection, Sequence
from pathlib import Path
from typing import NamedTuple

from avinas_cli.audit.findings import NOTES, Finding, Kind


class Scope(NamedTuple):
    """All is checked whatever the scope, and no flaw in the records is too old to report."""

    entrant: str | None = None
    old_logs: Collection[Path] = ()  # those that the seal covers

    def has_match(self, log: Path, players: Sequence[str]) -> bool:
        return log not in self.old_logs and self.entrant in (None, *players)

    def has_finding(self, finding: Finding, log: Path | None = None) -> bool:
        if log in self.old_logs and (finding.kind is Kind.FALSE_BID or finding.kind in NOTES):
            return False
        is_anybody_s = self.entrant is None or finding.player is None
        return is_anybody_s or self.entrant in (finding.player, finding.gainer)
