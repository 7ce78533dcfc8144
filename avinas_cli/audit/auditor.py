"""Audits logs, league folders and table records, in memory that does not grow with the findings."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from msgspec.structs import replace

from avinas_cli.audit.audit_result import Audit, Conduct, Spool
from avinas_cli.audit.checked_match import check_match
from avinas_cli.audit.competition_audit import CompetitionAudit
from avinas_cli.audit.findings import NOTES, Finding, Kind
from avinas_cli.audit.league_audit import LeagueAudit
from avinas_cli.audit.table_audit import TableAudit
from avinas_cli.errors import InputError
from avinas_cli.logs.fingerprints import Fingerprint
from avinas_cli.logs.reading import LoggedMatch, OnDamage, read_log
from avinas_cli.logs.sharing_out import with_results, workers_for
from avinas_cli.logs.table_records.record import TableRecord, is_table_record
from avinas_cli.results.competition import Competition
from avinas_cli.results.layout import (
    COMPETITION_NAME,
    bots_file,
)
from avinas_cli.results.manifest import Manifest
from avinas_cli.results.open_results import Results, open_results
from avinas_cli.results.rulings import Rulings
from avinas_cli.results.seal import ruled_seal
from avinas_cli.workers import OnProgress, silent

_MOST_APART = 200
_BYTES_FOR_A_WORKER = 5 * 2**20

T = TypeVar("T")


class Audited(NamedTuple):
    match: LoggedMatch | TableRecord
    findings: list[Finding]  # and notes
    fingerprint: Fingerprint | None = None


class Auditor:
    def __init__(
        self,
        on_damage: OnDamage,
        peeking: bool = False,
        workers: int | None = None,
        progress: OnProgress = silent,
    ) -> None:
        self._on_damage, self._workers, self._progress = on_damage, workers, progress
        self._tests = None
        if peeking:
            from avinas_cli.audit.peeking import PeekingTests  # NumPy is slow to import

            self._tests = PeekingTests()
        self.peeking: list[dict[str, Any]] | None = None
        self.solitary: list[dict[str, Any]] | None = None
        self.matches = self.deals = self.bids = self.unreadable = 0
        self.findings = Spool()
        self.false_bids = 0
        self.notes = Spool()
        self.first_apart: list[Finding] = []
        self.count_apart = 0
        self.entrants: defaultdict[str, Conduct] = defaultdict(Conduct)
        self.unfinished: list[str] = []
        self.leagues: list[dict[str, Any]] = []
        self.rulings: list[dict[str, Any]] = []
        self.seal_as_played: str | None = None  # of the last league
        self._earlier_seals: dict[str, int] = {}  # each with the ruling that ended it

    def audit(self, paths: Iterable[Path]) -> Iterator[Audited]:
        """Audit as the caller iterates, and give it each match with its findings and notes."""
        for path in paths:
            if is_table_record(path):
                yield from self._audit_table(path)
            else:
                yield from self._audit_results(open_results(path))

    def _audit_table(self, file: Path) -> Iterator[Audited]:
        from avinas_cli.logs.table_records.reading import (
            read_table_record,  # YAML is slow to import
        )

        if record := read_table_record(file, self.damaged):
            audit = TableAudit(record)
            self._count(record.players, sum(not deal.slip for deal in record.deals), audit.bids)
            self.add(audit.findings)
            yield Audited(record, audit.findings)

    def _audit_results(self, results: Results) -> Iterator[Audited]:
        rulings = self._read(lambda: results.rulings) or Rulings([])
        self.rulings += rulings.rows()
        if competition := self._read(lambda: results.competition):
            yield from self._audit_stages(results, competition, rulings)
        elif COMPETITION_NAME not in results.names and not results.has_lost_its_competition:
            league = self._league_in(results, rulings)
            yield from self._audit_log(results, league)
            if league:
                self._publish(results.path, league.manifest, league.seal(), rulings)
            else:
                self._notice_no_manifest(results)

    def _notice_no_manifest(self, results: Results) -> None:
        """Without it, nothing shows whether matches are missing, or were dealt from the seed."""
        files, names = results.files, results.names
        if not names or files.manifest.name in names or bots_file(files.log).name in names:
            return
        only_in_a_league = (
            files.standings,
            files.timing,
            files.output,
            files.secret,
            files.kept,
            files.register,
            files.rulings,
        )
        if signs := [file.name for file in only_in_a_league if file.name in names]:
            problem = f"it has gone, though {signs[0]} is there"
            fix = "restore it, or give the log file alone"
            self.damaged(InputError(problem, fix, file=files.manifest))
        elif results.log.name in names:
            message = "there is none, so the matches were checked against no schedule or seed"
            note = Finding(kind=Kind.MISSING_FILE, file=str(files.manifest), message=message)
            self.add_apart([note])

    def _audit_stages(
        self, results: Results, competition: Competition, rulings: Rulings
    ) -> Iterator[Audited]:
        if self._awaits_public(results, competition.league):
            return
        audit = self._read(lambda: CompetitionAudit(results, competition, rulings))
        for stage in competition.stages:
            league = None
            if (folder := results.stage(stage.name)) in results.leagues:
                league = self._league_in(folder, rulings.of_stage(stage.name))
                yield from self._audit_log(folder, league)
            manifest, seal = (league.manifest, league.seal()) if league else (None, None)
            self.add_apart(audit.check(stage, manifest, seal) if audit else ())
        self.add_apart(audit.finish() if audit else ())
        if audit and not (audit.is_finished and competition.league.finished):
            self.unfinished.append(str(results.path))
        self._publish(results.path, competition.league, results.seal_as_played, rulings)

    def _awaits_public(self, results: Results, manifest: Manifest) -> bool:
        if manifest.awaits_public:
            problem = "it waits for its public value"
            self.damaged(InputError(problem, "audit it after play", file=results.path))
        return manifest.awaits_public

    def _audit_log(self, results: Results, league: LeagueAudit | None) -> Iterator[Audited]:
        if league and self._awaits_public(results, league.manifest):
            return
        rulings = league.rulings if league else Rulings([])
        matches = chain(read_log(results.log, self.damaged), results.replays(rulings, self.damaged))
        workers = workers_for(results.log, _BYTES_FOR_A_WORKER, self._workers)
        is_whole = league and not results.is_a_stage
        due = self.matches + (results.matches_due if is_whole else 0)
        for logged, checked in with_results(partial(check_match, bool(league)), matches, workers):
            found = checked.findings
            if league and checked.fingerprint:
                found = [*league.check(logged, checked.fingerprint.digest), *found]
            if ruling := rulings.setting_aside(logged):
                found = [replace(finding, ruling=ruling.number) for finding in found]
            self._count(logged.record.players.in_order(), len(logged.record.deals), checked.bids)
            self._progress(self.matches, due if due >= self.matches else None)
            self.add(found)
            if self._tests and not rulings.replay_in(logged.file):  # its cards have been tested
                self._tests.add(logged.record)
            yield Audited(logged, found, checked.fingerprint)
        if league:
            self.add_apart(league.finish())

    def _publish(self, path: Path, manifest: Manifest, seal: str | None, rulings: Rulings) -> None:
        """Note what a reader should compare with the organiser's announcements."""
        self.seal_as_played = seal
        for ruling in rulings.made:
            if seal:
                self._earlier_seals[seal], seal = ruling.number, ruled_seal(seal, [ruling])
        hashes = {key: getattr(manifest, key) for key in ("seed_sha256", "terms_sha256", "public")}
        self.leagues.append(
            {"folder": str(path), **hashes, "seal": seal, "confined": manifest.was_confined}
        )

    def test_for_peeking(self, entrant: str | None) -> None:
        """Of the matches audited so far, if this auditor was asked to."""
        if self._tests:
            self.peeking, suspicions = self._tests.run(entrant, self._workers, self._progress)
            self.add_apart(suspicions)

    def check_seal(self, seal: str) -> None:
        for league in self.leagues:
            if league["seal"] != seal:
                now = f"its seal is {league['seal']}" if league["seal"] else "it is unfinished"
                message = f"a match or a term is not as it was sealed: {now}"
                if seal in self._earlier_seals:
                    message = f"that was its seal until ruling {self._earlier_seals[seal]}: {now}"
                self.add([Finding(kind=Kind.WRONG_SEAL, file=league["folder"], message=message)])

    def add_apart(self, findings: Iterable[Finding]) -> None:
        """Those that `audit` gives with no match."""
        for finding in findings:
            self.add([finding])
            self.count_apart += 1
            if self.count_apart <= _MOST_APART:
                self.first_apart.append(finding)

    def add(self, findings: Iterable[Finding]) -> None:
        for finding in findings:
            (self.notes if finding.kind in NOTES else self.findings).append(finding)
            self.false_bids += finding.kind is Kind.FALSE_BID
            if finding.player is not None:
                conduct = self.entrants[finding.player]
                conduct.false_bids += finding.kind is Kind.FALSE_BID
                conduct.understated_bids += finding.kind is Kind.UNDERSTATED_BID
                conduct.unproven_bids += finding.kind is Kind.UNPROVEN_BID

    @property
    def flaws(self) -> int:
        """In the records themselves. A false bid is a true record of a lie."""
        return len(self.findings) - self.false_bids + self.unreadable

    def result(self) -> Audit:
        return Audit(
            matches=self.matches,
            deals=self.deals,
            bids=self.bids,
            unreadable=self.unreadable,
            unfinished=self.unfinished,
            leagues=self.leagues,
            rulings=self.rulings,
            entrants=dict(self.entrants),
            peeking=self.peeking,
            solitary=self.solitary,
            findings=self.findings,
            notes=self.notes,
        )

    def damaged(self, damage: InputError) -> None:
        self.unreadable += 1
        self._on_damage(damage)

    def _read(self, reader: Callable[[], T]) -> T | None:
        try:
            return reader()
        except InputError as error:
            self.damaged(error)
            return None

    def _league_in(self, results: Results, rulings: Rulings) -> LeagueAudit | None:
        manifest = self._read(lambda: results.manifest)
        if manifest and not manifest.finished:
            self.unfinished.append(str(results.path))
        return LeagueAudit(results, manifest, rulings) if manifest else None

    def _count(self, players: Sequence[str], deals: int, bids: list[int]) -> None:
        self.matches += 1
        self.deals += deals
        self.bids += sum(bids)
        for name in dict.fromkeys(players):
            self.entrants[name].matches += 1
        for name, count in zip(players, bids, strict=True):
            self.entrants[name].bids += count
