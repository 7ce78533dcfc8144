"""`avinas season`: finishes any stage that was cut short, and plays the next if one is due."""

import dataclasses
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
from msgspec.structs import replace

from avinas_cli.entrants.entrant import Entrant
from avinas_cli.entrants.settings import SECRET
from avinas_cli.entrants.snapshots.bot_records import is_outside
from avinas_cli.entrants.snapshots.kept_bots import kept_entrant
from avinas_cli.entrants.tournament_file import overridden, read_tournament
from avinas_cli.errors import InputError
from avinas_cli.game.seeds import sha256
from avinas_cli.logs.schedule import Pairings
from avinas_cli.organising.season.inheritance import heirs_in
from avinas_cli.organising.season.versions import Intake
from avinas_cli.play.arena import Arena, RunOptions
from avinas_cli.play.field import Enrolment, hash_of
from avinas_cli.play.league import League, read_public
from avinas_cli.play.resume_checks import other_terms
from avinas_cli.play.stages import CompetitionStages, renew_standings
from avinas_cli.results.competition import FORMAT, Competition, Form, Stage
from avinas_cli.results.earlier_seals import change_terms
from avinas_cli.results.folder import Folder
from avinas_cli.results.manifest import EntrantRecord, Manifest
from avinas_cli.results.register import Author
from avinas_cli.stats.pairings.season import Field, challengers, season_fixtures
from avinas_cli.stats.table import LeagueTable

_FRESH = "put that back, or begin a new season with another --out"


class Update(NamedTuple):
    folder: Path
    standings: LeagueTable
    played: dict[str, int]  # the stages that this call added or finished, and their pairings
    seal: str
    stage_seals: dict[str, str]  # of those stages, as they were played
    has_new_seal: bool


class Close(NamedTuple):
    rounds: int | None  # None for the season's own
    more_rounds: int | None = None  # for a season that is closed already


def update_season(
    file: Path, options: RunOptions, public: str | None, close: Close | None, **flags: Any
) -> Update:
    with _opened(file, options, flags) as season:
        seal_before = season.folder.read().seal if season.earlier else None
        if public is None:
            played = season.update(close)
        else:
            played = season.play_committed(read_public(public))
        stored = season.folder.read()
    for author in stored.register:
        if author.refused and stored.competition:
            what = "'s new version is unfit" if author.file else " cannot play as it is now"
            options.notify(
                f"warning: {author.submission}{what}, so version"
                f" {stored.competition.field.get(author.name)} plays on: {author.refused}"
            )
    standings = LeagueTable.from_dict(msgspec.json.decode(stored.files.standings.read_bytes()))
    stages = stored.competition.stages if stored.competition else []
    seals = {stage.name: stage.seal for stage in stages if stage.seal and stage.name in played}
    return Update(
        stored.path, standings, played, str(stored.seal), seals, stored.seal != seal_before
    )


def commit_season(file: Path, options: RunOptions, close: Close | None, **flags: Any) -> Manifest:
    """Draw the secret seed of the next stage, and fix who plays in it."""
    with _opened(file, options, flags) as season:
        return season.commit(close)


@contextmanager
def _opened(file: Path, options: RunOptions, flags: dict[str, Any]) -> Iterator["_Season"]:
    settings, entries = read_tournament(file)
    settings = overridden(settings, **flags)
    if settings.schedule not in (Pairings.ROUND_ROBIN, Pairings.GAUNTLET):
        fix = f"play a {settings.schedule} with `avinas run`"
        raise InputError("a season is a round-robin or a gauntlet", fix, file=file)
    if settings.seed is None:  # one drawn seed would be published with the first stage
        settings.seed = SECRET
    folder = options.folder(settings)
    enrolment = Enrolment(settings, entries, file, folder.path, is_a_season=True)
    limits = enrolment.limits(folder.path, options.notify)
    with Arena(limits, options) as arena, folder.writing("call this again"):
        yield _Season(arena, folder, enrolment, file)


class _Season:
    def __init__(self, arena: Arena, folder: Folder, enrolment: Enrolment, file: Path) -> None:
        self.arena = arena
        self.folder = folder
        self.enrolment = enrolment
        self.file = file
        self.settings = enrolment.settings
        self.seed = None if self.settings.seed == SECRET else str(self.settings.seed)
        self.earlier = _earlier_season(folder)
        if self.earlier:
            self._require_same_terms(self.earlier.league)

    def update(self, close: Close | None) -> dict[str, int]:
        if self._awaits_public():
            raise self.folder.awaiting_public("play it with --public TEXT")
        if self.earlier and self.earlier.stages[-1].closing:
            return self._carry_on_closed(self.earlier, close or Close(None))
        if close and close.more_rounds:
            problem = "--more-rounds is for a season that has been closed"
            raise InputError(problem, "use --close", file=self.folder.path)
        inputs = self._inputs()
        if self.earlier and not close and self.earlier.inputs == self._stamp(inputs):
            for author in self.folder.read().register:
                if author.file and author.left_out:
                    self.arena.notify(
                        f"warning: {author.submission} is left out: {author.left_out}"
                    )
            return {}
        stages, field = self._take_in(close)
        played = stages.play_due(self.seed)
        if stage := self._add_stage(stages.competition, field, close):
            played |= stages.play_due(self.seed) or {stage.name: 0}
        self._finish(stages)
        if not self.enrolment.lacks_packages:  # or the next call must try again
            stages.competition.inputs = self._stamp(inputs)
            stages.save()
        return played

    def _carry_on_closed(self, season: Competition, close: Close) -> dict[str, int]:
        """From the moment that it is closed, only a ruling lets an upload in."""
        rounds = next(stage.rounds for stage in season.stages if stage.closing)
        if close.rounds not in (None, rounds):
            problem = f"it has been closed with --rounds {rounds}"
            raise InputError(problem, "use --more-rounds to add some", file=self.folder.path)
        last = season.stages[-1]
        was_adding_rounds = not last.is_done and season.is_closed and not last.admits
        played = self._play_closing(season)
        if self._admit_late(season):
            played |= self._play_closing(season)
        if close.more_rounds and not was_adding_rounds:
            self._add_stage(season, season.field, Close(close.more_rounds))
            played |= self._play_closing(season)
        self._note_ignored_uploads(season)
        return played

    def _play_closing(self, season: Competition) -> dict[str, int]:
        stages = self._stages_of(season, self.folder.read().register)
        played = stages.play_due(None)
        self._finish(stages)
        return played

    def _admit_late(self, season: Competition) -> bool:
        """Adds a stage for the uploads that rulings have admitted. False if none can play."""
        if not (waiting := self.folder.read().rulings.waiting_admissions(season)):
            return False
        intake = Intake(self.enrolment, season, self.folder, self.arena)
        authors = intake.take_late(waiting)
        late = dict(intake.field.items() - season.field.items())
        for name in sorted(waiting.keys() - late.keys()):
            real = next((one.submission for one in authors if one.name == name), name)
            why = self.enrolment.unfit.get(name)
            why = f"the upload is unfit: {why}" if why else "there is no new upload that can play"
            self.arena.notify(f"warning: ruling {waiting[name]} admits {real}, but {why}")
        if late:
            field = season.field | dict(sorted(late.items()))
            self.enrolment.authors = authors
            change_terms(season, self._terms_for(field, season.versions, is_closing=True))
            season.unfit = sorted(set(season.unfit).difference(late))
            self._stages_of(season, authors).whole.save_register(self.folder)
            self._add_stage(season, field, Close(None), sorted(waiting[name] for name in late))
        return bool(late)

    def _note_ignored_uploads(self, season: Competition) -> None:
        """Names each upload that has come since the close, and puts that in its author's row."""
        if not self.settings.submissions:
            return
        register = self.folder.read().register
        known = {author.name: author for author in register}
        people = self.enrolment.identify(self.arena.host, self.arena.notify, season.field)
        for hand_in, now in people.hand_ins:
            if not (author := known.get(now.name)):
                register.append(author := replace(now, file="", left_out="no bot was handed in"))
            if author.upload or not author.file:
                author.is_ignored = author.upload != hash_of(hand_in)
            elif not author.refused and not author.left_out:  # release 2.0 kept no such hash
                author.is_ignored = not self.enrolment.has_played(hand_in)
            if author.is_ignored:
                self.arena.notify(
                    f"warning: {author.submission}'s upload came after the close, and is ignored;"
                    " `avinas rule` with --admit and a --reason lets it in"
                )
        self._stages_of(season, register).whole.save_register(self.folder)

    def commit(self, close: Close | None) -> Manifest:
        if self.earlier and self.earlier.is_closed:
            raise InputError("it is closed", "leave out --commit", file=self.folder.path)
        if self.seed is not None and not close:
            fix = "begin a season that gives no seed"
            raise InputError("--commit draws a secret seed", fix, file=self.file)
        if self.earlier and not self.earlier.stages[-1].is_done:
            if not self._awaits_public():
                problem = "its last stage has been begun, so it is too late to --commit"
                raise InputError(problem, "finish it without that flag", file=self.folder.path)
            stages = self._stages_of(self.earlier, self.folder.read().register)
        else:
            stages, field = self._take_in(close)
            self._add_stage(stages.competition, field, close)
        if not (fixture := stages.due):
            problem = "no pairing is due, so there is nothing to commit to"
            raise InputError(problem, "leave out --commit", file=self.folder.path)
        return stages.commit(fixture)

    def play_committed(self, public: str) -> dict[str, int]:
        """Whatever has been handed in since the commitment waits for the stage after it."""
        last = self._last_stage()
        if not self.earlier or self.earlier.stages[-1].is_done or not (last and last.terms_sha256):
            raise InputError("no seed is committed to", "first use --commit", file=self.folder.path)
        stages = self._stages_of(self.earlier, self.folder.read().register)
        played = stages.play_due(None, public)
        self._finish(stages)
        return played

    def _last_stage(self) -> Manifest | None:
        stages = self.earlier.stages if self.earlier else []
        return self.folder.read().stage(stages[-1].name).manifest if stages else None

    def _awaits_public(self) -> bool:
        last = self._last_stage()
        return last is not None and last.awaits_public

    def _take_in(self, close: Close | None) -> tuple[CompetitionStages, Field]:
        """Admit the latest uploads. The field is each entrant's version that is to play."""
        if close and close.rounds and close.rounds < self.settings.rounds:
            problem = f"--rounds {close.rounds} is fewer than the season's own"
            raise InputError(problem, f"give {self.settings.rounds} or more")
        intake = Intake(self.enrolment, self.earlier, self.folder, self.arena)
        intake.take()
        barred = self.folder.read().rulings.disqualified
        field = {name: number for name, number in intake.field.items() if name not in barred}
        self.enrolment.require_size(len(field))
        terms = self._terms_for(field, intake.versions, is_closing=bool(close))
        season = self.earlier or Competition(
            format=FORMAT, form=Form.SEASON, league=terms, stages=[], versions=intake.versions
        )
        change_terms(season, terms)
        season.unfit = sorted(self.enrolment.unfit)
        season.inputs = ""
        stages = self._stages_of(season, self.enrolment.authors)
        stages.whole.save_register(self.folder)
        return stages, field

    def _terms_for(
        self, field: Field, versions: dict[str, list[EntrantRecord]], is_closing: bool
    ) -> Manifest:
        league = self._league([versions[name][number - 1] for name, number in field.items()])
        terms = league.manifest(self.folder.path, self.arena.limits)
        terms.seed = self.seed
        terms.registered |= bool(self.enrolment.authors)
        terms.aliased = [
            a.name for a in self.enrolment.authors if a.has_alias and a.name in versions
        ]
        league.refuse_a_revealed_seed(self.folder, terms)
        if not self.earlier:
            return terms
        old = self.earlier.league
        if old.finished and not is_closing and not _is_new(field, self.earlier):
            # Nothing will be played, so the record of how it was played stands, with its seal.
            return replace(old, ram_value=terms.ram_value, rank_by=league.ranking_after(old))
        terms.confined &= old.was_confined
        return terms

    def _league(self, records: list[EntrantRecord]) -> League:
        """Of versions that are on record, none of which is seated."""
        entrants = list(map(Entrant.kept, records))
        return League(self.settings, entrants, self.enrolment.home, tournament=self.file.name)

    def _stages_of(self, season: Competition, authors: list[Author]) -> CompetitionStages:
        def seat(name: str) -> Entrant:
            record = season.versions[name][season.stages[-1].field[name] - 1]
            return kept_entrant(record, self.folder.kept, self.enrolment.home, self.arena.host)

        whole = dataclasses.replace(self._league(season.league.entrants), authors=authors)
        return CompetitionStages(self.arena, self.folder, season, whole, seat)

    def _add_stage(
        self, season: Competition, field: Field, close: Close | None, admits: Sequence[int] = ()
    ) -> Stage | None:
        stage = Stage(f"{len(season.stages) + 1:03}", 0, field=field, admits=list(admits))
        if close:
            stage.closing = True
            stage.rounds = close.rounds or season.league.rounds
        elif _is_new(field, season):
            self._warn_of_known_seed(field, season)
            stage.inherits = heirs_in(
                field, self.folder.read(), season, self.enrolment.home, self.arena
            )
        else:
            return None
        season.stages.append(stage)
        stage.rounds = list(season_fixtures(season))[-1].rounds
        return stage

    def _finish(self, stages: CompetitionStages) -> None:
        stages.competition.league.finished = True
        stages.save()
        stages.restore_stage_files()
        renew_standings(self.folder)

    def _inputs(self) -> str:
        """A hash of all that the next stage depends on."""
        bots = self.enrolment.fingerprint(self.arena.host, self.arena.notify)
        papers = [one.read_bytes() for one in (self.file, self.enrolment.roster) if one.is_file()]
        barred = sorted(self.folder.read().rulings.disqualified)
        return sha256(msgspec.json.encode((self.settings, papers, bots, barred)).decode())

    def _stamp(self, inputs: str) -> str:
        """While this stays the same, a call has nothing to do."""
        folder = self.folder
        files = [file.read_bytes() for file in (folder.standings, folder.register) if file.exists()]
        stages = [
            (one.path.name, one.files.standings.exists(), one.stored_register == [])
            for one in folder.read().stage_folders
        ]
        return sha256(msgspec.json.encode((inputs, files, stages)).decode())

    def _warn_of_known_seed(self, field: Field, season: Competition) -> None:
        if self.seed and season.stages:
            for name, number in field.items():
                is_old = any(stage.field.get(name) == number for stage in season.stages)
                if not is_old and is_outside(season.versions[name][number - 1]):
                    self.arena.notify(
                        f"warning: the earlier stages show this season's seed, so {name} may know"
                        " every deal; give no seed for bots that you do not trust"
                    )
                    return

    def _require_same_terms(self, old: Manifest) -> None:
        new = self._league(old.entrants).manifest(self.folder.path, self.arena.limits)
        for conflict in other_terms(old, new, "rounds", "challengers"):
            raise InputError(conflict, _FRESH, file=self.folder.path)
        if self.seed != old.seed:
            was = f"the seed {old.seed!r}" if old.seed else "secret seeds"
            raise InputError(f"it was played with {was}", _FRESH, file=self.folder.path)


def _earlier_season(folder: Folder) -> Competition | None:
    season = folder.read().competition
    if season and season.form is Form.SEASON and season.stages:
        return season
    # Or other files of the names that a season would write, or obey.
    files = (folder.manifest, folder.log, folder.stages, folder.standings, folder.rulings)
    if season or any(map(Path.exists, files)):
        raise InputError(
            "it holds results, but no season", "choose another --out", file=folder.path
        )
    return None


def _is_new(field: Field, season: Competition) -> bool:
    return field != season.field or challengers(season, field) != challengers(season, season.field)
