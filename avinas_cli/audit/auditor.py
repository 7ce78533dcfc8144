"""Audits logs, league folders and table records, in memory that does not grow with the findings."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import Any, TypeVar

from msgspec.structs import replace

from avinas_cli.audit.competition_audit import CompetitionAudit
from avinas_cli.audit.findings import NOTES, Finding, Kind
from avinas_cli.audit.league_audit import LeagueAudit
from avinas_cli.audit.match_audit import MatchAudit
from avinas_cli.audit.results import Audit, Conduct, Spool
from avinas_cli.audit.table_audit import TableAudit
from avinas_cli.errors import InputError
from avinas_cli.logs import layout
from avinas_cli.logs.competition import COMPETITION_NAME, Competition, leagues_in, read_competition
from avinas_cli.logs.manifest import MANIFEST_NAME, Manifest, read_manifest
from avinas_cli.logs.reading import LOG_NAME, LoggedMatch, OnDamage, log_in, read_logs
from avinas_cli.logs.register import REGISTER_NAME
from avinas_cli.logs.rulings import RULINGS_NAME, Rulings, read_rulings
from avinas_cli.logs.seal import competition_seal, ruled_seal
from avinas_cli.logs.stored import stored_names
from avinas_cli.logs.table_record import TableRecord, is_table_record
from avinas_cli.workers import OnProgress

_MOST_APART = 200
_ONLY_IN_A_LEAGUE = (
    *(layout.STANDINGS_NAME, layout.TIMING_NAME, layout.OUTPUT_FOLDER, layout.SECRET_NAME),
    *(layout.KEPT_FOLDER, REGISTER_NAME, RULINGS_NAME),
)

T = TypeVar("T")


class Auditor:
    def __init__(self, on_damage: OnDamage, peeking: bool = False) -> None:
        self._on_damage = on_damage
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

    def audit(
        self, paths: Iterable[Path]
    ) -> Iterator[tuple[LoggedMatch | TableRecord, list[Finding]]]:
        """Audit as the caller iterates, and give it each match with its findings and notes."""
        for path in paths:
            yield from (
                self._audit_table(path) if is_table_record(path) else self._audit_folder(path)
            )

    def _audit_table(self, file: Path) -> Iterator[tuple[TableRecord, list[Finding]]]:
        from avinas_cli.logs.table_reading import read_table_record  # YAML is slow to import

        if record := read_table_record(file, self._damaged):
            audit = TableAudit(record)
            self._count(record.players, sum(not deal.slip for deal in record.deals), audit.bids)
            self.add(audit.findings)
            yield record, audit.findings

    def _audit_folder(self, path: Path) -> Iterator[tuple[LoggedMatch, list[Finding]]]:
        """Or a log, or a bundle."""
        rulings = self._read(read_rulings, path) or Rulings([])
        self.rulings += rulings.rows()
        if competition := self._read(read_competition, path):
            yield from self._audit_stages(path, competition, rulings)
        elif not (path / COMPETITION_NAME).exists():
            league = self._league_in(path, rulings)
            yield from self._audit_log(path, league)
            if league:
                self._publish(path, league.manifest, league.seal(), rulings)
            else:
                self._notice_no_manifest(path)

    def _notice_no_manifest(self, path: Path) -> None:
        """Without it, nothing shows whether matches are missing, or were dealt from the seed."""
        names, file = stored_names(path), path / MANIFEST_NAME
        if not names or MANIFEST_NAME in names or f"{LOG_NAME}.bots.json" in names:
            return
        if signs := [name for name in names if name in _ONLY_IN_A_LEAGUE]:
            fix = "restore it, or give the log file alone"
            self._damaged(InputError(f"it has gone, though {signs[0]} is there", fix, file=file))
        elif log_in(path).name in names:
            message = "there is none, so the matches were checked against no schedule or seed"
            self.add_apart([Finding(kind=Kind.MISSING_FILE, file=str(file), message=message)])

    def _audit_stages(
        self, path: Path, competition: Competition, rulings: Rulings
    ) -> Iterator[tuple[LoggedMatch, list[Finding]]]:
        audit = self._read(lambda _: CompetitionAudit(path, competition, rulings), path)
        begun = set(leagues_in(path))
        for stage in competition.stages:
            league = None
            if (folder := stage.folder(path)) in begun:
                league = self._league_in(folder, rulings.of_stage(stage.name))
                yield from self._audit_log(folder, league)
            manifest, seal = (league.manifest, league.seal()) if league else (None, None)
            self.add_apart(audit.check(stage, manifest, seal) if audit else ())
        self.add_apart(audit.finish() if audit else ())
        is_finished = bool(audit and audit.is_finished and competition.league.finished)
        self.unfinished += [str(path)] * (audit is not None and not is_finished)
        seal = competition_seal(competition) if competition.league.finished else None
        self._publish(path, competition.league, seal, rulings)

    def _audit_log(
        self, path: Path, league: LeagueAudit | None
    ) -> Iterator[tuple[LoggedMatch, list[Finding]]]:
        if league and league.manifest.awaits_public:
            self._damaged(
                InputError("it waits for its public value", "audit it after play", file=path)
            )
            return
        rulings = league.rulings if league else Rulings([])
        for logged in chain(read_logs([path], self._damaged), rulings.replays(path, self._damaged)):
            audit = MatchAudit(logged)
            found = [*league.check(logged), *audit.findings] if league else audit.findings
            if ruling := rulings.setting_aside(logged):
                found = [replace(finding, ruling=ruling.number) for finding in found]
            self._count(logged.record.players.in_order(), len(logged.record.deals), audit.bids)
            self.add(found)
            if self._tests and not rulings.replay_in(logged.file):  # its cards have been tested
                self._tests.add(logged.record)
            yield logged, found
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

    def test_for_peeking(self, entrant: str | None, workers: int | None, show: OnProgress) -> None:
        """Of the matches audited so far, if this auditor was asked to."""
        if self._tests:
            self.peeking, suspicions = self._tests.run(entrant, workers, show)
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
            self.first_apart += [finding] * (self.count_apart <= _MOST_APART)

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
            *(self.matches, self.deals, self.bids, self.unreadable),
            *(self.unfinished, self.leagues, self.rulings, dict(self.entrants)),
            peeking=self.peeking,
            solitary=self.solitary,
            findings=self.findings,
            notes=self.notes,
        )

    def _damaged(self, damage: InputError) -> None:
        self.unreadable += 1
        self._on_damage(damage)

    def _read(self, reader: Callable[[Path], T], path: Path) -> T | None:
        try:
            return reader(path)
        except InputError as error:
            self._damaged(error)
            return None

    def _league_in(self, path: Path, rulings: Rulings) -> LeagueAudit | None:
        manifest = self._read(read_manifest, path / MANIFEST_NAME)
        if manifest and not manifest.finished:
            self.unfinished.append(str(path))
        return LeagueAudit(path, manifest, rulings) if manifest else None

    def _count(self, players: Sequence[str], deals: int, bids: list[int]) -> None:
        self.matches += 1
        self.deals += deals
        self.bids += sum(bids)
        for name in dict.fromkeys(players):
            self.entrants[name].matches += 1
        for name, count in zip(players, bids, strict=True):
            self.entrants[name].bids += count
