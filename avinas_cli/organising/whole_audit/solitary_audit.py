"""`audit --solitary`: whether each bot, alone with its views and its seed, does as the log says."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import Any

import msgspec
from msgspec.structs import replace

from avinas_cli.audit.findings import Finding, Kind
from avinas_cli.entrants.defaults import MOST_MEMORY
from avinas_cli.entrants.entrant import Entrant
from avinas_cli.errors import InputError
from avinas_cli.game.seats import SEATS
from avinas_cli.game.seeds import is_guessable
from avinas_cli.hosting.host import Host
from avinas_cli.hosting.specs import Isolation
from avinas_cli.hosting.trials import describe_bot
from avinas_cli.logs.reading import read_log
from avinas_cli.organising.whole_audit.seat_replay import Replayer, SeatResult, Task
from avinas_cli.organising.whole_audit.seed_search import SeedSearch
from avinas_cli.play.league import Notify
from avinas_cli.play.logged_bots import LoggedBots
from avinas_cli.play.warnings import solver_warning
from avinas_cli.results.manifest import Manifest
from avinas_cli.results.older_formats import why_unseeded
from avinas_cli.workers import OnProgress, core_count, mapped, silent

_ENOUGH = 8  # seats that differ, after which an entrant is replayed no further
_PATIENCE = 4  # times the league's limits, since a bot that was in time then must not fail now
# A finding may be published, and the name of a file or a line of a traceback gives an alias away.
_WITHOUT_DETAILS = {
    Kind.HOLDS_SEED: "a seed of this league is in its files",
    Kind.MAY_HOLD_SEED: "the league's seed is in its files, though perhaps by chance",
    Kind.EDITED_BOT: "it has changed since it played, so it cannot be judged",
    Kind.CANNOT_RUN_ALONE: "it cannot be replayed alone",
}


@dataclass
class Case:
    """All that has been seen of one entrant."""

    seats: int = 0
    decisions: int = 0
    counts: Counter[Kind] = field(default_factory=Counter)
    firsts: dict[Kind, Finding] = field(default_factory=dict)

    def note(self, finding: Finding) -> None:
        self.counts[finding.kind] += 1
        self.firsts.setdefault(finding.kind, finding)

    @property
    def verdict(self) -> Kind | None:
        """A bot that seldom draws unseeded chance has replays that agree, as often as not."""
        if self.counts[Kind.HOLDS_SEED]:
            return Kind.HOLDS_SEED
        if self.counts[Kind.OUTSIDE_INFORMATION] > 3 * self.counts[Kind.UNREPEATABLE]:
            return Kind.OUTSIDE_INFORMATION
        kinds = (Kind.EDITED_BOT, Kind.UNREPEATABLE, Kind.CANNOT_RUN_ALONE, Kind.MAY_HOLD_SEED)
        return next((kind for kind in kinds if self.counts[kind]), None)


@dataclass
class Solitary:
    entrant: str | None
    most: int | None
    workers: int | None
    progress: OnProgress
    notify: Notify
    cases: defaultdict[str, Case] = field(default_factory=lambda: defaultdict(Case))
    guessed: set[str] = field(default_factory=set)  # taken for the installed bot of their name
    unseeded: dict[str, str] = field(default_factory=dict)  # why an honest one could differ
    aliases: set[str] = field(default_factory=set)
    done: int = 0

    def replay(self, log: Path, matches: int) -> None:
        """Replays the seats of one log.

        `matches` is how many there are to replay, in this log and the others.
        """
        bots = LoggedBots(log)
        self.aliases |= bots.aliased
        was = bots.manifest.isolation if bots.manifest else Isolation.AUTO
        limits = bots.limits(bots.manifest.seed if bots.manifest else None, Isolation.SANDBOX)
        limits = replace(
            limits,
            move_time=limits.move_time * _PATIENCE,
            start_time=limits.start_time * _PATIENCE,
            memory_limit=limits.memory_limit if was == Isolation.SANDBOX else MOST_MEMORY,
        )
        total, replayer = min(matches, self.most or matches), Replayer(limits, was == "inline")
        with replayer.hosts, Host(replace(limits, isolation=Isolation.AUTO)) as host:
            tasks = islice(self._tasks(bots, host), total - self.done)
            workers = min(self.workers or core_count(), total)
            for line, match_id, results in mapped(replayer, tasks, workers):
                for result in results:
                    self._add(result, file=str(bots.log), line=line, match=match_id)
                self.done += 1
                self.progress(self.done, total)

    def _tasks(self, bots: LoggedBots, host: Host) -> Iterator[Task]:
        entrants: dict[str, Entrant | None] = {}
        match_seeds: dict[str, dict[str, str]] = {}
        for logged in read_log(bots.log, silent):  # the audit has reported any damage
            names = enumerate(logged.record.players.in_order())
            if not (seats := {seat: name for seat, name in names if self.entrant in (None, name)}):
                continue
            for name in seats.values():
                if logged.record.seed is None:
                    self._record_finding(
                        name, Kind.CANNOT_RUN_ALONE, "the match has no seed to give it"
                    )
                elif name not in entrants:
                    entrants[name] = self._find(bots, name, host)
                    match_seeds[name] = self._search(bots, entrants[name])
                if place := match_seeds.get(name, {}).pop(str(logged.record.seed), None):
                    self._record_finding(
                        name, Kind.HOLDS_SEED, f"the seed of {logged.record.id} is in {place}"
                    )
            wanted = {
                seat: entrant
                for seat, name in seats.items()
                if logged.record.seed and (entrant := entrants[name]) and self._is_open(name)
            }
            yield logged.line, msgspec.json.encode(logged.record), wanted

    def _find(self, bots: LoggedBots, name: str, host: Host) -> Entrant | None:
        try:
            entrant, change = bots.find(name, host)
        except InputError as error:
            self._record_finding(name, Kind.CANNOT_RUN_ALONE, f"it cannot be seated: {error}")
            return None
        if not bots.has_record_of(name):
            self.guessed.add(name)
        if change:
            self._record_finding(name, Kind.EDITED_BOT, f"{change}, so it cannot be judged")
            return None
        if warning := solver_warning([entrant], host):
            self.notify(warning)
        isolation = bots.manifest.isolation if bots.manifest else Isolation.AUTO
        if bots.manifest and isolation == Isolation.INLINE:
            self.unseeded[name] = _unseeded_chance(entrant, bots.manifest, host)
        return _with_patience(entrant)

    def _search(self, bots: LoggedBots, entrant: Entrant | None) -> dict[str, str]:
        """Notes any league's seed in an entrant's files, and returns what may be a match's seed."""
        if not entrant:
            return {}
        manifests = filter(
            None, [bots.manifest, bots.folder.whole.manifest if bots.folder.is_a_stage else None]
        )
        seeds = [seed for one in manifests for seed in (one.seed, one.secret) if seed]
        search = SeedSearch(entrant, seeds)
        for seed, place in search.league_seeds.items():
            if is_guessable(seed):
                why = f"the league's seed, {seed}, is in {place}, though perhaps by chance"
                self._record_finding(entrant.name, Kind.MAY_HOLD_SEED, why)
            else:
                why = f"the league's seed is in {place}, so it could work out every card"
                self._record_finding(entrant.name, Kind.HOLDS_SEED, why)
        return search.match_seeds

    def _record_finding(self, name: str, kind: Kind, message: str) -> None:
        self.cases[name].note(Finding(kind=kind, player=name, message=message))

    def _is_open(self, name: str) -> bool:
        counts = self.cases[name].counts  # the seed is searched for ahead of the replays
        return counts.total() - counts[Kind.HOLDS_SEED] - counts[Kind.MAY_HOLD_SEED] < _ENOUGH

    def _add(self, result: SeatResult, **where: Any) -> None:
        name, seat, decisions, kind, message, deal, trick = result
        if kind is Kind.OUTSIDE_INFORMATION and name in self.guessed:
            kind = Kind.CANNOT_RUN_ALONE
            message = "it is not the installed bot of that name; give the whole league folder"
        elif kind is Kind.OUTSIDE_INFORMATION and self.unseeded.get(name):
            kind, message = Kind.UNREPEATABLE, self.unseeded[name]
        if self._is_open(name):  # asked again, so that the number of workers changes nothing
            self.cases[name].seats += 1
            self.cases[name].decisions += decisions
            if kind:
                where.update(deal=deal, trick=trick, seat=SEATS[seat], player=name)
                self.cases[name].note(Finding(kind=kind, message=message, **where))

    def rows(self) -> list[dict[str, Any]]:
        return [
            {
                "name": name,
                "seats": c.seats,
                "decisions": c.decisions,
                "verdict": c.verdict or "same",
            }
            for name, c in sorted(self.cases.items())
        ]

    def findings(self) -> Iterator[Finding]:
        for name, case in sorted(self.cases.items()):
            if kind := case.verdict:
                first = case.firsts[kind]
                if name in self.aliases and kind in _WITHOUT_DETAILS:
                    self.notify(f"{name}: {first.message}")
                    first = replace(first, message=_WITHOUT_DETAILS[kind])
                if first.seat is not None:
                    often = f"{case.counts[kind]} of its {case.seats} seats replayed are like this"
                    first = replace(first, message=f"{first.message} ({often})")
                yield first


def _unseeded_chance(entrant: Entrant, manifest: Manifest, host: Host) -> str:
    """Why a bot that played inline may have drawn other numbers than it does alone."""
    sources = [s.source for s in entrant.seatings if not s.source.bundled and not s.source.command]
    if any(describe_bot(host, entrant.name, source).shares_generator for source in sources):
        return "it played inline with one generator for all its seats; use `self.rng`"
    return why_unseeded(manifest) if sources else ""


def _with_patience(entrant: Entrant) -> Entrant:
    seatings = (
        replace(seating, move_time=seating.move_time and seating.move_time * _PATIENCE)
        for seating in entrant.seatings
    )
    return replace(entrant, seatings=tuple(seatings))
