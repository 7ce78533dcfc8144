"""Audits logs, league folders and table records, in memory that does not grow with the findings."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from msgspec.structs import replace

from avinas_cli.audit.audit_result import Audit, Spool
from avinas_cli.audit.checked_match import check_match
from avinas_cli.audit.competition_audit import CompetitionAudit
from avinas_cli.audit.conduct import Conduct
from avinas_cli.audit.findings import NOTES, Finding, Kind, is_a_flaw
from avinas_cli.audit.league_audit import LeagueAudit
from avinas_cli.audit.scope import Scope
from avinas_cli.audit.table_audit import TableAudit
from avinas_cli.errors import InputError
from avinas_cli.logs.fingerprints import Fingerprint
from avinas_cli.logs.reading import LoggedMatch, OnDamage, read_log
from avinas_cli.logs.sharing_out import with_results, workers_for
from avinas_cli.logs.table_records.record import TableRecord, is_table_record
from avinas_cli.results.competition import Competition, Form, Stage
from avinas_cli.results.layout import (
    COMPETITION_NAME,
    bots_file,
)
from avinas_cli.results.manifest import Manifest
from avinas_cli.results.open_results import Results, open_results
from avinas_cli.results.rulings import Rulings
from avinas_cli.results.seal import ruled_seal
from avinas_cli.stats.pairings.season import still_counts
from avinas_cli.workers import OnProgress, silent

_MOST_APART = 200
_BYTES_FOR_A_WORKER = 5 * 2**20

T = TypeVar("T")
_OfPlayers = Callable[[Collection[str]], bool]


class Audited(NamedTuple):
    match: LoggedMatch | TableRecord
    findings: list[Finding]  # and notes
    fingerprint: Fingerprint | None = None


def _is_current_in(competition: Competition, stage: Stage) -> _OfPlayers:
    is_a_season = competition.form is Form.SEASON
    return still_counts(competition, stage, competition.stages[-1]) if is_a_season else bool


class Auditor:
    def __init__(
        self,
        on_damage: OnDamage,
        *,
        peeking: bool = False,
        throwing: bool = False,
        scope: Scope | None = None,
        workers: int | None = None,
        progress: OnProgress = silent,
    ) -> None:
        self._on_damage = on_damage
        self._workers = workers
        self._progress = progress
        self.scope = scope or Scope()
        self._peeking_tests = self._throwing_tests = None
        if peeking:
            from avinas_cli.audit.peeking import PeekingTests  # NumPy is slow to import

            self._peeking_tests = PeekingTests()
        if throwing:
            from avinas_cli.audit.throwing import ThrowingTests

            self._throwing_tests = ThrowingTests()
        self.peeking: list[dict[str, Any]] | None = None
        self.throwing: list[dict[str, Any]] | None = None
        self.sealed: dict[str, Any] | None = None
        self.solitary: list[dict[str, Any]] | None = None
        self.matches = self.deals = self.bids = self.unreadable = 0
        self.findings = Spool()
        self.flaws = 0  # with the parts that could not be read
        self.notes = Spool()
        self.first_apart: list[Finding] = []
        self.count_apart = 0
        self.entrants: defaultdict[str, Conduct] = defaultdict(Conduct)
        self.unfinished: list[str] = []
        self.leagues: list[dict[str, Any]] = []
        self.rulings: list[dict[str, Any]] = []
        self.seal_as_played: str | None = None  # of the last league
        self.players: set[str] = set()  # all that were met, whatever the scope
        self._checked = 0

    def audit(self, paths: Iterable[Path]) -> Iterator[Audited]:
        """Audits these logs as the caller iterates, and yields each match with its findings."""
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
            deals = sum(not deal.slip for deal in record.deals)
            self._count(file, record.players, deals, audit.bids)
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
        """Makes a note if a league's folder has no `league.json`.

        Without that file, nothing shows whether matches are missing, or were dealt from the seed.
        """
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
                yield from self._audit_log(folder, league, _is_current_in(competition, stage))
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

    def _audit_log(
        self, results: Results, league: LeagueAudit | None, is_current: _OfPlayers = bool
    ) -> Iterator[Audited]:
        """Audits one log, and yields each match with its findings.

        `is_current` says whether a match is between versions that are still playing.
        """
        if league and self._awaits_public(results, league.manifest):
            return
        rulings = league.rulings if league else Rulings([])
        matches = chain(read_log(results.log, self.damaged), results.replays(rulings, self.damaged))
        workers = workers_for(results.log, _BYTES_FOR_A_WORKER, self._workers)
        is_whole = league and not results.is_a_stage
        due = self._checked + (results.matches_due if is_whole else 0)
        for logged, checked in with_results(partial(check_match, bool(league)), matches, workers):
            found = checked.findings
            if league and checked.fingerprint:
                found = [*league.check(logged, checked.fingerprint.digest), *found]
            if ruling := rulings.setting_aside(logged):
                found = [replace(finding, ruling=ruling.number) for finding in found]
            record = logged.record
            self._count(logged.file, record.players.in_order(), len(record.deals), checked.bids)
            self._progress(self._checked, due if due >= self._checked else None)
            self.add(found, logged.file)
            is_new = logged.file not in self.scope.old_logs
            if not rulings.replay_in(logged.file):  # whose cards have been tested
                if self._peeking_tests:
                    self._peeking_tests.add(record)
                if self._throwing_tests and is_current(record.players.in_order()):
                    self._throwing_tests.add(record, is_new)
            yield Audited(logged, found, checked.fingerprint)
        if league:
            self.add_apart(league.finish())

    def _publish(self, path: Path, manifest: Manifest, seal: str | None, rulings: Rulings) -> None:
        """Records the seal and the hashes that a reader should compare with the published ones."""
        self.seal_as_played = seal
        seal = seal and ruled_seal(seal, rulings.made)
        hashes = {key: getattr(manifest, key) for key in ("seed_sha256", "terms_sha256", "public")}
        self.leagues.append(
            {"folder": str(path), **hashes, "seal": seal, "confined": manifest.was_confined}
        )

    def run_statistical_tests(self) -> None:
        """Runs those that this auditor was asked for, on the matches audited so far."""
        how = self._workers, self._progress
        if self._peeking_tests:
            self.peeking, suspicions = self._peeking_tests.run(self.entrants, *how)
            self.add_apart(suspicions)
        if self._throwing_tests:
            self.throwing, suspicions = self._throwing_tests.run(self.scope.entrant, *how)
            self.add_apart(suspicions)

    def add_apart(self, findings: Iterable[Finding]) -> None:
        """Adds findings that belong to no match, such as a wrong file."""
        for finding in findings:
            self.add([finding])
            self.count_apart += 1
            if self.count_apart <= _MOST_APART:
                self.first_apart.append(finding)

    def add(self, findings: Iterable[Finding], log: Path | None = None) -> None:
        for finding in findings:
            self.flaws += is_a_flaw(finding)
            if self.scope.has_finding(finding, log):
                (self.notes if finding.kind in NOTES else self.findings).append(finding)
                if finding.player is not None and finding.player in self.entrants:
                    self.entrants[finding.player].add(finding)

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
            throwing=self.throwing,
            solitary=self.solitary,
            sealed=self.sealed,
            findings=self.findings,
            notes=self.notes,
        )

    def damaged(self, damage: InputError) -> None:
        self.unreadable += 1
        self.flaws += 1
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

    def _count(self, log: Path, players: Sequence[str], deals: int, bids: list[int]) -> None:
        self._checked += 1
        self.players.update(players)
        if not self.scope.has_match(log, players):
            return
        self.matches += 1
        self.deals += deals
        for name in dict.fromkeys(players):
            if self.scope.entrant in (None, name):
                own = sum(count for who, count in zip(players, bids, strict=True) if who == name)
                self.entrants[name].matches += 1
                self.entrants[name].bids += own
                self.bids += own
