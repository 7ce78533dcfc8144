"""The one driver of stages. Each is an ordinary league, in a folder of its own under `stages/`."""

import dataclasses
from collections.abc import Callable

from msgspec.structs import replace

from avinas_cli.entrants.entrant import Entrant
from avinas_cli.entrants.settings import SECRET
from avinas_cli.game.seeds import stage_seed
from avinas_cli.logs.reading import refuse
from avinas_cli.logs.schedule import Pairings
from avinas_cli.play.arena import Arena
from avinas_cli.play.league import League
from avinas_cli.play.runner import Outcome, Runner
from avinas_cli.play.totals import Collector, Timing
from avinas_cli.results.competition import Competition, Form, Stage
from avinas_cli.results.folder import Folder
from avinas_cli.results.manifest import Manifest
from avinas_cli.results.seal import competition_seal
from avinas_cli.stats.compute_standings import compute_standings
from avinas_cli.stats.counted_matches import next_fixture
from avinas_cli.stats.pairings.scores import Fixture, Scores
from avinas_cli.stats.standings_result import table_in
from avinas_cli.stats.table import LeagueTable


class Stages:
    """Plays the stages of a tuning or a competition. Its folder must be locked meanwhile."""

    def __init__(self, arena: Arena, folder: Folder) -> None:
        self.arena = arena
        self.folder = folder

    def runner(
        self, name: str, league: League, progress: Callable[[Collector], None] | None = None
    ) -> Runner:
        return self.arena.runner(league, Folder(self.folder.stages / name), progress)

    def play(
        self, name: str, league: League, progress: Callable[[Collector], None] | None = None
    ) -> Outcome:
        """Plays one stage, or as much of it as is missing."""
        return self.runner(name, league, progress).run(resume=True, fresh=False)


class CompetitionStages(Stages):
    """Plays the stages that the results call for, and keeps competition.json up to date.

    `whole` has the terms and the authors, and `seat` gives an entrant by its name.
    """

    def __init__(
        self,
        arena: Arena,
        folder: Folder,
        competition: Competition,
        whole: League,
        seat: Callable[[str], Entrant],
    ) -> None:
        super().__init__(arena, folder)
        self.competition = competition
        self.whole = whole
        self.seat = seat
        self.scores = Scores(folder.path, competition, folder.read().rulings, refuse)

    @property
    def due(self) -> Fixture | None:
        return next_fixture(self.scores)

    def play_due(self, seed: str | None, public: str | None = None) -> dict[str, int]:
        """Returns each stage's number of pairings.

        A knockout's or a Swiss's stages draw their seeds from `seed`. A season's all have that one
        or, if it is None, a secret each, with which any `public` value is mixed.
        """
        played = {}
        while fixture := self.due:
            league = dataclasses.replace(self._league_of(fixture, seed), public=public)
            stage = self._open(fixture)
            stage.seal = self.play(fixture.name, league).seal
            self.save()
            played[fixture.name] = len(fixture.pairs)
        return played

    def commit(self, fixture: Fixture) -> Manifest:
        """Draws the secret seed of a season's stage, and fixes its terms."""
        league = self._league_of(fixture, None)
        self._open(fixture)
        return self.runner(fixture.name, league).commit(fresh=False)

    def _open(self, fixture: Fixture) -> Stage:
        if not (stage := self.scores.stage(fixture.name)):
            stage = Stage(fixture.name, fixture.rounds)
            self.competition.stages.append(stage)
        stage.rounds = fixture.rounds
        stage.seal = None
        self.folder.drop_stale(self.arena.notify)
        self.save()
        return stage

    def _league_of(self, fixture: Fixture, seed: str | None) -> League:
        given: str | None
        if self.competition.form is Form.SEASON:
            is_closing = self.competition.stages[-1].closing
            given, drawn = SECRET if is_closing or not seed else seed, None
        else:
            given = SECRET if self.competition.league.seed_sha256 else None
            drawn = stage_seed(str(seed), fixture.name)
        settings = replace(
            self.whole.settings,
            name=f"{self.whole.settings.name}-{fixture.name}",
            schedule=Pairings.ROUND_ROBIN,
            challengers=1,
            rounds=fixture.rounds,
            seed=given,
        )
        names = sorted({name for pair in fixture.pairs for name in pair})
        is_everybody = 2 * len(fixture.pairs) == len(names) * (len(names) - 1)
        return dataclasses.replace(
            self.whole,
            settings=settings,
            entrants=list(map(self.seat, names)),
            authors=[one for one in self.whole.authors if one.name in names or one.left_out],
            pairs=None if is_everybody else fixture.pairs,
            rounds_before=fixture.rounds_before,
            drawn=drawn,
        )

    def restore_stage_files(self) -> None:
        """Standings that have been removed, and a register that has been emptied on purpose."""
        for stage in self.folder.read().leagues:
            folder = Folder(stage.path)
            if stage.manifest and stage.manifest.finished and not folder.standings.exists():
                renew_standings(folder)
            if stage.stored_register == []:
                authors = [one for one in self.whole.authors if one.name in stage.entrants]
                dataclasses.replace(self.whole, authors=authors).save_register(folder)

    def save(self) -> None:
        self.folder.save_json(self.folder.competition, self.competition)

    def outcome(self) -> Outcome:
        timing = Timing()
        for stage in self.competition.stages:
            timing.absorb(Timing(Folder(self.folder.stages / stage.name).timing))
        standings = renew_standings(self.folder)
        seal = competition_seal(self.competition)
        return Outcome(self.folder, self.competition.league, standings, timing, None, seal)


def renew_standings(folder: Folder) -> LeagueTable:
    standings = table_in(compute_standings(folder.path))
    folder.save_json(folder.standings, standings.to_dict())
    return standings
