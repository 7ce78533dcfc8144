"""`avinas season`: finishes any stage that was cut short, and plays the next if one is due."""

from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
from msgspec.structs import replace

from avinas_cli.competition.reckoning import next_fixture
from avinas_cli.competition.season import Field, challengers, season_fixtures
from avinas_cli.config.settings import SECRET, Settings
from avinas_cli.config.tournament_file import overridden, read_tournament
from avinas_cli.errors import InputError
from avinas_cli.game.seeds import sha256
from avinas_cli.league.admission import Entrant, fingerprint, is_outside
from avinas_cli.league.assembly import Running, open_runner
from avinas_cli.league.enrolment import Enrolment
from avinas_cli.league.folder import Folder
from avinas_cli.league.kept_bots import kept_entrant
from avinas_cli.league.league import League
from avinas_cli.league.resume_checks import other_terms
from avinas_cli.league.runner import Runner
from avinas_cli.league.stages import Stager, renew_standings
from avinas_cli.logs.schedule import Pairings
from avinas_cli.results.competition import (
    FORMAT,
    Competition,
    Form,
    Stage,
)
from avinas_cli.results.layout import MANIFEST_NAME
from avinas_cli.results.manifest import Manifest
from avinas_cli.results.seal import competition_seal, ruled_seal
from avinas_cli.season.versions import Intake

_FRESH = "put that back, or begin a new season with another --out"


class Update(NamedTuple):
    folder: Path
    standings: dict[str, Any]
    played: dict[str, int]  # the stages that this call added or finished, and their pairings
    seal: str


def update_season(file: Path, how: Running, **flags: Any) -> Update:
    settings, entries = read_tournament(file)
    settings = overridden(settings, **flags)
    if settings.schedule not in (Pairings.ROUND_ROBIN, Pairings.GAUNTLET):
        fix = f"play a {settings.schedule} with `avinas run`"
        raise InputError("a season is a round-robin or a gauntlet", fix, file=file)
    if settings.seed is None:  # one drawn seed would be published with the first stage
        settings.seed = SECRET
    enrolment = Enrolment(settings, entries, file, how.folder(settings).path)
    limits = enrolment.limits(how.folder(settings).path, how.notify)
    league = League(settings, [], enrolment.home, None, file.name, None, enrolment.authors)
    with (
        open_runner(settings, lambda _: league, limits, how) as runner,
        runner.writing("call this again"),
    ):
        folder, season = runner.folder, _earlier_season(runner.folder)
        inputs, played = _inputs(enrolment, file, runner), dict[str, int]()
        if not season or season.inputs != _stamp(inputs, folder):
            season, played = _play(runner, enrolment, season, inputs)
        else:
            for author in filter(lambda one: one.file and one.left_out, folder.read().register):
                how.notify(f"warning: {author.submission} is left out: {author.left_out}")
        for author in filter(lambda one: one.refused, folder.read().register):
            how.notify(
                f"warning: {author.submission}'s new version is unfit, so version"
                f" {season.field.get(author.name)} plays on: {author.refused}"
            )
        seal = ruled_seal(competition_seal(season), folder.read().rulings.made)
        return Update(folder.path, msgspec.json.decode(folder.standings.read_bytes()), played, seal)


def _earlier_season(folder: Folder) -> Competition | None:
    season = folder.read().competition
    if (season.form is not Form.SEASON or not season.stages) if season else _has_results(folder):
        raise InputError(
            "it holds results, but no season", "choose another --out", file=folder.path
        )
    return season


def _has_results(folder: Folder) -> bool:
    """Or other files of the names that a season would write, or obey."""
    files = (folder.manifest, folder.log, folder.stages, folder.standings, folder.rulings)
    return any(map(Path.exists, files))


def _inputs(enrolment: Enrolment, file: Path, runner: Runner) -> str:
    """A hash of all that the next stage depends on."""
    entries = (*enrolment.entries, *enrolment.handed_in)
    bots = [fingerprint(entry, file, runner.host) for entry in entries]
    papers = [path.read_bytes() for path in (file, enrolment.roster) if path.is_file()]
    barred = sorted(runner.folder.read().rulings.disqualified)
    inputs = runner.league.settings, papers, bots, barred
    return sha256(msgspec.json.encode(inputs).decode())


def _stamp(inputs: str, folder: Folder) -> str:
    """While this stays the same, a call has nothing to do."""
    files = [file.read_bytes() for file in (folder.standings, folder.register) if file.exists()]
    stages = sorted(file.parent.name for file in folder.stages.glob(f"*/{MANIFEST_NAME}"))
    return sha256(msgspec.json.encode((inputs, files, stages)).decode())


def _play(
    runner: Runner, enrolment: Enrolment, season: Competition | None, inputs: str
) -> tuple[Competition, dict[str, int]]:
    folder, league = runner.folder, runner.league
    if season:
        _require_same_terms(season.league, _terms(runner, season.league), league.settings, folder)
    intake = Intake(enrolment, season, folder.kept, runner.host)
    intake.take(runner.notify)
    barred = folder.read().rulings.disqualified
    field = {name: number for name, number in intake.field.items() if name not in barred}
    enrolment.require_size(len(field))
    league.entrants = [Entrant(n, (), intake.versions[n][at - 1]) for n, at in field.items()]
    terms = league.manifest(folder.path, runner.host.limits)
    terms.confined &= not season or season.league.was_confined
    terms.aliased = [a.name for a in league.authors if a.has_alias and a.name in intake.versions]
    if league.settings.seed != SECRET:
        terms.seed = str(league.settings.seed)
        league.refuse_a_revealed_seed(folder, terms)
    if season and season.league.finished and not _is_new(field, season):
        # Nothing will be played, so the record of how it was played stands, and so does its seal.
        ranking = league.ranking_after(season.league)
        terms = replace(season.league, ram_value=terms.ram_value, rank_by=ranking)
    season = season or Competition(
        format=FORMAT, form=Form.SEASON, league=terms, stages=[], versions=intake.versions
    )
    season.league, season.unfit, season.inputs = terms, sorted(enrolment.unfit), ""
    stager = Stager(runner, season)
    runner.save_register()
    played = _play_due(stager)
    if _is_new(field, season):
        _warn_of_known_seed(field, season, runner)
        season.stages.append(stage := Stage(f"{len(season.stages) + 1:03}", 0, field=field))
        stage.rounds = list(season_fixtures(season))[-1].rounds
        played |= _play_due(stager) or {stage.name: 0}
    terms.finished = True
    stager.save()
    renew_standings(folder.path)
    if not enrolment.lacks_packages:  # or the next call must try again
        season.inputs = _stamp(inputs, folder)
        stager.save()
    return season, played


def _is_new(field: Field, season: Competition) -> bool:
    return field != season.field or challengers(season, field) != challengers(season, season.field)


def _warn_of_known_seed(field: Field, season: Competition, runner: Runner) -> None:
    for name, number in field.items() if season.league.seed and season.stages else ():
        is_old = any(stage.field.get(name) == number for stage in season.stages)
        if not is_old and is_outside(season.versions[name][number - 1]):
            runner.notify(
                f"warning: the earlier stages show this season's seed, so {name} may know every"
                " deal; give no seed for bots that you do not trust"
            )
            return


def _play_due(stager: Stager) -> dict[str, int]:
    season, runner = stager.competition, stager.runner
    if not (fixture := next_fixture(stager.scores)):
        return {}

    def seat(field: dict[str, int], name: str) -> Entrant:
        record = season.versions[name][field[name] - 1]
        return kept_entrant(record, runner.folder.kept, runner.host.limits)

    stager.play(fixture, partial(seat, season.stages[-1].field), season.league.seed or SECRET, None)
    return {fixture.name: len(fixture.pairs)}


def _terms(runner: Runner, old: Manifest) -> Manifest:
    runner.league.entrants = [Entrant(record.name, (), record) for record in old.entrants]
    return runner.league.manifest(runner.folder.path, runner.host.limits)


def _require_same_terms(old: Manifest, new: Manifest, settings: Settings, folder: Folder) -> None:
    for conflict in other_terms(old, new, "rounds", "challengers"):
        raise InputError(conflict, _FRESH, file=folder.path)
    if str(settings.seed) != (old.seed or SECRET):
        was = f"the seed {old.seed!r}" if old.seed else "secret seeds"
        raise InputError(f"it was played with {was}", _FRESH, file=folder.path)
