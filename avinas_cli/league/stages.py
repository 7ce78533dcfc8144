"""Plays the stages of a competition, each as a league in a folder of its own."""

import dataclasses
from collections.abc import Callable
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from avinas_cli.competition.reckoning import next_fixture
from avinas_cli.competition.scores import Fixture, Scores
from avinas_cli.competition.swiss import usual_stages
from avinas_cli.competition.tables import compute_standings
from avinas_cli.config.settings import SECRET, Settings
from avinas_cli.errors import InputError
from avinas_cli.game.seeds import stage_seed
from avinas_cli.league.admission import Entrant
from avinas_cli.league.folder import Folder
from avinas_cli.league.kept_bots import keep_submissions
from avinas_cli.league.resume_checks import conflicts, other_terms
from avinas_cli.league.runner import Outcome, Runner
from avinas_cli.league.seeding import copy_kept_bots
from avinas_cli.league.totals import Timing
from avinas_cli.logs.reading import refuse
from avinas_cli.logs.schedule import Pairings
from avinas_cli.results.competition import FORMAT, Competition, Form, Shape, Stage
from avinas_cli.results.seal import competition_seal


class Stager:
    """`runner` is the whole competition's. Its folder must be locked meanwhile."""

    def __init__(self, runner: Runner, competition: Competition) -> None:
        self.runner, self.competition, self.folder = runner, competition, runner.folder
        self.scores = Scores(self.folder.path, competition, self.folder.read().rulings, refuse)
        self._said: set[str] = set()

    def save(self) -> None:
        self.folder.save_json(self.folder.competition, self.competition)

    def play(
        self, fixture: Fixture, seat: Callable[[str], Entrant], seed: str | None, drawn: str | None
    ) -> None:
        """`seed` and `drawn` are those of the stage's League."""
        names = sorted({name for pair in fixture.pairs for name in pair})
        entrants = list(map(seat, names))
        if not (stage := self.scores.stage(fixture.name)):
            self.competition.stages.append(stage := Stage(fixture.name, fixture.rounds))
        stage.rounds, stage.seal = fixture.rounds, None
        self.folder.drop_stale(self.runner.notify)
        self.save()
        whole = self.runner.league
        settings = replace(
            whole.settings,
            name=f"{whole.settings.name}-{stage.name}",
            schedule=Pairings.ROUND_ROBIN,
            challengers=1,
            rounds=stage.rounds,
            seed=seed,
        )
        is_everybody = 2 * len(fixture.pairs) == len(names) * (len(names) - 1)
        league = dataclasses.replace(
            whole,
            settings=settings,
            entrants=entrants,
            authors=[one for one in whole.authors if one.name in names or one.left_out],
            pairs=None if is_everybody else fixture.pairs,
            drawn=drawn,
        )
        folder = Folder(self.folder.stages / stage.name)
        runner = dataclasses.replace(self.runner, league=league, folder=folder, notify=self._once)
        stage.seal = runner.run(resume=True, fresh=False).seal
        self.save()

    def _once(self, notice: str) -> None:
        if notice not in self._said:
            self._said.add(notice)
            self.runner.notify(notice)

    def outcome(self) -> Outcome:
        league, timing = self.competition.league, Timing()
        for stage in self.competition.stages:
            timing.absorb(Timing(Folder(self.folder.stages / stage.name).timing))
        standings = renew_standings(self.folder.path)
        return Outcome(
            self.folder, league, standings, timing, None, competition_seal(self.competition)
        )


def renew_standings(path: Path) -> dict[str, Any]:
    folder, standings = Folder(path), compute_standings(path).to_dict()
    folder.save_json(folder.standings, standings)
    return standings


def run_stages(runner: Runner, resume: bool, fresh: bool, earlier: Path | None) -> Outcome:
    """A knockout or a Swiss. `earlier` is the folder by which it was seeded."""
    league, folder = runner.league, runner.folder
    if league.public is not None:
        raise InputError("--public is for a plain league", "leave it out", file=folder.path)
    with runner.writing():
        new = Competition(
            format=FORMAT,
            form=Form(league.settings.schedule),
            league=league.manifest(folder.path, runner.host.limits),
            shape=_shape(league.settings, len(league.entrants)),
            stages=[],
        )
        old = None if fresh else _earlier_competition(folder, new)
        seed = league.settle_seed(folder, old.league if old else None, new.league)
        if not old:
            runner.clear_folder(seed if new.league.seed is None else None)
        stager = Stager(runner, old or new)
        manifest = stager.competition.league
        manifest.ram_value, manifest.rank_by = new.league.ram_value, new.league.rank_by
        if next_fixture(stager.scores):
            if old and not resume:
                raise folder.refusal("it has stages left to play", resumable=True)
            manifest.finished = False
            manifest.confined = manifest.was_confined and new.league.confined
            keep_submissions(league.entrants, folder.path)
            copy_kept_bots(league.entrants, earlier, folder.path)
            league.announce_seed(manifest, runner.notify)
        elif not resume:
            runner.notify(f"{folder.path} holds this {new.form} already; --fresh plays it anew")
        runner.save_register()
        entrants = {entrant.name: entrant for entrant in league.entrants}
        secrecy = SECRET if manifest.seed_sha256 else None
        while fixture := next_fixture(stager.scores):
            stager.play(fixture, entrants.__getitem__, secrecy, stage_seed(seed, fixture.name))
        manifest.seed, manifest.finished = seed, True
        stager.save()
        folder.secret.unlink(missing_ok=True)
        return stager.outcome()


def _shape(settings: Settings, entrants: int) -> Shape:
    if settings.schedule is Pairings.SWISS:
        return Shape(stages=settings.stages or usual_stages(entrants), full_pairings=True)
    advance = settings.advance if settings.groups else 0
    return Shape(settings.groups or 0, advance, settings.extra_rounds)


def _earlier_competition(folder: Folder, new: Competition) -> Competition | None:
    if not (old := folder.read().competition):
        if folder.earlier_league():
            raise folder.refusal(f"it holds a plain league, and not a {new.form}")
        return None
    if old.form is Form.SEASON:
        raise InputError("it holds a season", "choose another folder with --out", file=folder.path)
    for conflict in (
        *other_terms(old.league, new.league, "rounds"),
        *conflicts(old.league, new.league),
    ):
        raise folder.refusal(conflict)
    if old.league.names != new.league.names:
        raise folder.refusal("its draw was made with other entrants, or in another order")
    for key in ("groups", "advance", "extra_rounds", "stages"):
        if (was := getattr(old.shape, key)) != (now := getattr(new.shape, key)):
            raise folder.refusal(f"it was played with {key} {was}, not {now}")
    return old
