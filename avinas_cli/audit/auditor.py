"""Audits logs and league folders, in memory that does not grow with the findings."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

from avinas_cli.audit.findings import NOTES, Finding, Kind
from avinas_cli.audit.league_audit import LeagueAudit
from avinas_cli.audit.match_audit import MatchAudit
from avinas_cli.audit.results import Audit, Conduct, Spool
from avinas_cli.errors import InputError, StrPath, as_input_errors
from avinas_cli.logs.manifest import MANIFEST_NAME, read_manifest
from avinas_cli.logs.reading import Damage, LoggedMatch, OnDamage, as_paths, passing_on, read_logs


@as_input_errors()
def audit_logs(
    *paths: StrPath, peeking: bool = False, on_damage: Callable[[str], None] | None = None
) -> Audit:
    """Check logs or league folders, as `avinas audit` does. No bot's code is run.

    Whatever cannot be read raises InputError or, if there is an `on_damage`, is reported to that.
    """
    auditor = Auditor(passing_on(on_damage), peeking)
    for _ in auditor.audit(as_paths(paths)):
        pass
    return auditor.result()


class Auditor:
    def __init__(self, on_damage: OnDamage, peeking: bool = False) -> None:
        self._on_damage = on_damage
        self._test_peeking = peeking
        self.peeking: list[dict[str, Any]] | None = None
        self.matches = self.deals = self.bids = self.unreadable = 0
        self.findings = Spool()
        self.notes = Spool()
        self.entrants: defaultdict[str, Conduct] = defaultdict(Conduct)
        self.unfinished: list[str] = []

    def audit(self, paths: Iterable[Path]) -> Iterator[tuple[LoggedMatch, list[Finding]]]:
        """Audit as the caller iterates, and give it each match with its findings and notes."""
        if self._test_peeking:
            from avinas_cli.audit.peeking import PeekingTest, suspicions  # NumPy is slow to import

            peeking = PeekingTest()
        for path in paths:
            league = self._league_in(path)
            for logged in read_logs([path], self._damaged):
                found = [*league.check(logged)] if league else []
                found += self._audit_match(logged)
                self._add(found)
                if self._test_peeking:
                    peeking.add(logged.record)
                yield logged, found
            if league:
                self._add(league.finish())
        if self._test_peeking:
            self.peeking = peeking.rows()
            self._add(suspicions(self.peeking))

    def _add(self, findings: Iterable[Finding]) -> None:
        for finding in findings:
            (self.notes if finding.kind in NOTES else self.findings).append(finding)
            if finding.player is not None:
                conduct = self.entrants[finding.player]
                conduct.false_bids += finding.kind is Kind.FALSE_BID
                conduct.understated_bids += finding.kind is Kind.UNDERSTATED_BID

    def result(self) -> Audit:
        counts = self.matches, self.deals, self.bids, self.unreadable
        found = self.peeking, self.findings, self.notes
        return Audit(*counts, self.unfinished, dict(self.entrants), *found)

    def _damaged(self, damage: Damage) -> None:
        self.unreadable += 1
        self._on_damage(damage)

    def _league_in(self, path: Path) -> LeagueAudit | None:
        try:
            manifest = read_manifest(path / MANIFEST_NAME)
        except InputError as error:
            file = path / MANIFEST_NAME
            self._damaged(Damage(file, 0, str(error).removeprefix(f"{file}: ")))
            return None
        if manifest and not manifest.finished:
            self.unfinished.append(str(path))
        return LeagueAudit(path, manifest) if manifest else None

    def _audit_match(self, logged: LoggedMatch) -> list[Finding]:
        audit = MatchAudit(logged)
        players = logged.record.players.in_order()
        self.matches += 1
        self.deals += len(logged.record.deals)
        self.bids += sum(audit.bids)
        for name in dict.fromkeys(players):
            self.entrants[name].matches += 1
        for name, bids in zip(players, audit.bids, strict=True):
            self.entrants[name].bids += bids
        return audit.findings
