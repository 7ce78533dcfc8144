"""The part of the results that an audit reports on: one entrant's, or what came after a seal."""

from collections.abc import Collection, Sequence
from pathlib import Path
from typing import NamedTuple

from avinas_cli.audit.findings import Finding, is_a_flaw


class Scope(NamedTuple):
    """All is checked whatever the scope, and every flaw in the records is reported."""

    entrant: str | None = None
    old_logs: Collection[Path] = ()  # those that the seal covers

    def has_match(self, log: Path, players: Sequence[str]) -> bool:
        return log not in self.old_logs and self.entrant in (None, *players)

    def has_finding(self, finding: Finding, log: Path | None = None) -> bool:
        if is_a_flaw(finding):
            return True
        is_wanted = self.entrant is None or finding.player is None
        is_wanted |= self.entrant in (finding.player, finding.gainer)
        return is_wanted and log not in self.old_logs
