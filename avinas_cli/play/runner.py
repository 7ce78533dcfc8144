"""Plays a league into its folder, or as much of it as is missing."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

import msgspec

from avinas_cli.entrants.snapshots.edit_guard import while_unedited
from avinas_cli.entrants.snapshots.kept_bots import keep_bots
from avinas_cli.game.seeds import mixed_seed
from avinas_cli.hosting.host import Host
from avinas_cli.logs.reading import read_log
from avinas_cli.logs.summary import summarise
from avinas_cli.play.backends.local import Backend
from avinas_cli.play.league import League, Notify
from avinas_cli.play.league_result import LeagueResult
from avinas_cli.play.resume_checks import as_committed, conflicts
from avinas_cli.play.round import Plan
from avinas_cli.play.totals import Collector, DuelCollector, Timing
from avinas_cli.play.warnings import warnings_for
from avinas_cli.results.atomic_files import save
from avinas_cli.results.folder import Folder
from avinas_cli.results.journal import Journal
from avinas_cli.results.manifest import Manifest
from avinas_cli.results.seal import ruled_seal, seal_of, seal_of_new_log, terms_hash
from avinas_cli.stats.compute_standings import compute_standings
from avinas_cli.stats.sprt import Sprt
from avinas_cli.stats.standings import standings_of
from avinas_cli.stats.standings_result import Standings, table_in
from avinas_cli.stats.table import LeagueTable


@dataclass
class Outcome:
    folder: Folder
    manifest: Manifest
    standings: LeagueTable
    timing: Timing
    sprt: Sprt | None
    seal: str  # of the league as played, without its rulings

    def result(self, notices: list[str]) -> LeagueResult:
        folder, seed = self.folder, str(self.manifest.seed)
        log = folder.stages if folder.competition.exists() else folder.log
        seal = ruled_seal(self.seal, folder.read().rulings.made)
        standings, thinking = Standings(self.standings), self.timing.rows()
        return LeagueResult(standings, folder.path, log, seed, seal, thinking, notices)


@dataclass
class Runner:
    league: League
    folder: Folder
    host: Host
    backend: Backend
    notify: Notify
    progress: Callable[[Collector], None]

    def run(self, resume: bool, fresh: bool) -> Outcome:
        with self.folder.writing():
            return self._run(resume, fresh)

    def commit(self, fresh: bool) -> Manifest:
        """Draws the secret seed and fixes the terms. Play must then wait for a public value."""
        with self.folder.locked():
            old, manifest, secret = self._settle(fresh)
            if old and not old.awaits_public:
                raise self.folder.too_late_to_commit()
            if not old:
                self.folder.clear(secret, self.notify)
            terms = terms_hash(manifest)
            self.league.commit(self.folder, manifest, terms, lambda: self._keep_bots(manifest))
            save(self.folder.manifest, manifest.encode())
        return manifest

    def _settle(self, fresh: bool) -> tuple[Manifest | None, Manifest, str]:
        league, folder = self.league, self.folder
        old = None if fresh else folder.earlier_league()
        manifest = league.manifest(folder.path, self.host.limits)
        if old:
            manifest.confined &= old.was_confined
            if conflict := next(conflicts(old, manifest, league.entrants), None):
                raise folder.refusal(conflict)
            if old.terms_sha256:
                manifest = as_committed(manifest, old)
        return old, manifest, league.settle_seed(folder, old, manifest)

    def _run(self, resume: bool, fresh: bool) -> Outcome:
        folder, (old, manifest, secret) = self.folder, self._settle(fresh)
        if manifest.awaits_public:
            raise folder.awaiting_public()
        seed = mixed_seed(secret, manifest.public)
        journal = Journal(folder.log, manifest.scheduled(), seed)
        collector = self._collector(len(journal.schedule))
        if old:
            for position, legs in journal.scan():
                collector.add(position, [summarise(leg) for leg in legs], legs.copy)
        timing = Timing(folder.timing if old else None)

        if not collector.complete:
            if old and not resume and not old.awaits_public:
                had = f"it holds {len(journal.kept):,} of {collector.scheduled:,} rounds"
                raise folder.refusal(had, resumable=True)
            self._play(manifest, journal, collector, timing, has_begun=old is not None)
        elif old:
            # Nothing was played, so the record of how it was played stands.
            manifest = msgspec.structs.replace(
                old, ram_value=manifest.ram_value, rank_by=self.league.ranking_after(old)
            )
            self.league.save_register(folder)
            if old.finished and not resume:
                self.notify(f"{folder.path} holds this league already; --fresh plays it anew")
                standings = self._standings(collector, manifest)
                seal = seal_of(read_log(folder.log), old)
                return Outcome(folder, manifest, standings, timing, collector.sprt, seal)

        journal.finish(collector.counted)
        standings = self._standings(collector, manifest)
        folder.save_json(folder.standings, standings.to_dict())
        manifest.reveal(seed, secret)
        manifest.rounds = collector.counted // len(journal.schedule.pairs)  # a duel may end early
        save(folder.manifest, manifest.encode())
        folder.secret.unlink(missing_ok=True)
        if journal.kept:
            seal = seal_of(read_log(folder.log), manifest)
        else:
            seal = seal_of_new_log(folder.log, manifest)
        return Outcome(folder, manifest, standings, timing, collector.sprt, seal)

    def _standings(self, collector: Collector, manifest: Manifest) -> LeagueTable:
        if self.folder.read().rulings.made:
            return table_in(compute_standings(self.folder.path, rank_by=manifest.rank_by))
        return standings_of(collector.tally, manifest.ram_value, manifest.rank_by)

    def _collector(self, scheduled: int) -> Collector:
        if self.league.duel:
            terms, new = self.league.settings.terms, self.league.entrants[0].name
            return DuelCollector(scheduled, self.league.duel, terms, new)
        return Collector(scheduled)

    def _play(
        self,
        manifest: Manifest,
        journal: Journal,
        collector: Collector,
        timing: Timing,
        has_begun: bool,
    ) -> None:
        folder, schedule = self.folder, journal.schedule
        entrants = {entrant.name: entrant for entrant in self.league.entrants}
        plan = Plan(
            terms=manifest.terms,
            seed=journal.seed,
            entrants=entrants,
            limits=self.host.limits,
            same_deals=manifest.same_deals,
            aliased=frozenset(author.name for author in self.league.authors if author.has_alias),
        )
        order = schedule.in_blocks() if plan.is_in_blocks else range(len(schedule))
        missing = (schedule[at] for at in order if at not in journal.kept)
        hindered: dict[str, str] = {}
        # The back end makes its checks now, so that a refusal leaves the folder as it was.
        with self.backend(plan) as venue:
            if not has_begun:
                self.folder.clear(journal.seed if manifest.seed is None else None, self.notify)
            self._keep_bots(manifest)
            self.league.save_register(folder)
            save(folder.manifest, manifest.encode())
            folder.drop_stale(self.notify)
            self.league.announce_seed(manifest, self.notify)
            journal.open()
            try:
                for warning in warnings_for(self.league, self.host, venue):
                    self.notify(f"warning: {warning}")
                self.progress(collector)
                for played in while_unedited(entrants.values(), venue.play(missing)):
                    position = schedule.position(played.round)
                    assert position is not None
                    for match_id, text in played.outputs.items():
                        folder.save_output(match_id, text)
                    for name in sorted(played.hindered.keys() - hindered.keys()):
                        self.notify(f"warning: {name} forfeits: {played.hindered[name]}")
                    hindered |= played.hindered
                    journal.append(position, played.lines)
                    collector.add(position, played.summaries, played.records)
                    timing.add(played.thinking)
                    self.progress(collector)
                    if collector.complete:
                        break
            finally:
                journal.close()
                with suppress(OSError):  # a full disk is being reported already
                    folder.save_json(folder.timing, timing.entrants)

    def _keep_bots(self, manifest: Manifest) -> None:
        """Keeps each bot under the manifest's record, which after --commit is an earlier one."""
        entrants = [
            msgspec.structs.replace(entrant, bots=tuple(record.bots))
            for entrant, record in zip(self.league.entrants, manifest.entrants, strict=True)
        ]
        keep_bots(entrants, self.folder.read().whole.files.kept)
