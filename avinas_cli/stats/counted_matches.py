"""Which matches of a log, a league or a competition count, and what else its table should say."""

import dataclasses
from collections.abc import Callable, Collection
from pathlib import Path

from msgspec.structs import replace

from avinas_cli.game.records import MatchRecord
from avinas_cli.logs.reading import LoggedMatch
from avinas_cli.results.competition import Competition, Form
from avinas_cli.results.open_results import Results
from avinas_cli.results.rulings import Rulings
from avinas_cli.stats.pairings.knockout import Knockout
from avinas_cli.stats.pairings.scores import Fixture, Scores
from avinas_cli.stats.pairings.season import news, season_fixtures, still_counts
from avinas_cli.stats.pairings.swiss import swiss_fixtures
from avinas_cli.stats.table import LeagueTable, StageSummary
from avinas_cli.workers import silent


def fixtures(scores: Scores) -> list[Fixture]:
    """The stages that follow from the results so far, whether or not they have been played."""
    half_played = {stage.name for stage in scores.competition.stages if not stage.is_done}
    for at, ruling in enumerate(scores.rulings.made):
        if ruling.during in half_played:  # that stage finishes as it was drawn
            return fixtures(scores.under(Rulings(scores.rulings.made[:at])))
    if scores.competition.form is Form.KNOCKOUT:
        return Knockout(scores).fixtures
    if scores.competition.form is Form.SWISS:
        return list(swiss_fixtures(scores))
    return list(season_fixtures(scores.competition))


def next_fixture(scores: Scores, due: list[Fixture] | None = None) -> Fixture | None:
    stages = {stage.name: stage for stage in scores.competition.stages}
    for fixture in fixtures(scores) if due is None else due:
        stage = stages.get(fixture.name)
        if not stage or not stage.is_done or stage.rounds < fixture.rounds:
            return fixture
    return None


class CountedMatches:
    def __init__(self, results: Results) -> None:
        self.results = results
        self.knockout: Knockout | None = None
        self.leagues = results.leagues  # those in which some match may count
        self._current: dict[Path, Callable[[Collection[str]], bool]] = {}
        self.is_finished = not results.manifest or results.manifest.finished
        if competition := results.competition:
            self._follow(competition)
        self._rulings = {league.path: league.rulings for league in self.leagues}

    def _follow(self, competition: Competition) -> None:
        results = self.results
        # Damage is reported when the matches themselves are read.
        self._scores = Scores(results.path, competition, results.rulings, silent)
        self.is_finished = not next_fixture(self._scores)
        if competition.form is Form.KNOCKOUT:
            self.knockout = Knockout(self._scores)
            standing = {fixture.name for fixture in self.knockout.fixtures}
            self.leagues = [league for league in self.leagues if league.path.name in standing]
        elif competition.form is Form.SEASON:
            done = [stage for stage in competition.stages if stage.is_done]
            self._current = {
                results.stage(stage.name).path: still_counts(competition, stage, done[-1])
                for stage in done
                if stage.closing or not done[-1].closing
            }
            self.leagues = [league for league in self.leagues if league.path in self._current]

    def counts(self, logged: LoggedMatch) -> bool:
        rulings = self._rulings.get(logged.folder)
        return self.is_current(logged) and not (rulings and rulings.setting_aside(logged))

    def is_current(self, logged: LoggedMatch) -> bool:
        """Whether it would count, but for any ruling."""
        if (folder := logged.folder) not in self._rulings:
            return not self.results.competition
        return not self._current or self._current[folder](logged.record.players.in_order())

    def counted(self, logged: LoggedMatch) -> MatchRecord | None:
        """A match of the log as it counts, if it does."""
        if not self.counts(logged):
            return None
        rulings = self._rulings.get(logged.folder)
        return rulings.applied(logged).record if rulings else logged.record

    def completed(self, table: LeagueTable) -> LeagueTable:
        """Returns the table with what only a competition has, such as its stages."""
        if not (competition := self.results.competition):
            return table
        stages = [StageSummary(one.name, one.is_done, one.rounds) for one in competition.stages]
        table = replace(table, form=competition.form, stages=stages)
        if self.knockout:
            return replace(
                table,
                groups=self.knockout.groups,
                bracket=self.knockout.bracket,
                champion=self.knockout.champion,
                decides_a_champion=True,
            )
        if competition.form is Form.SWISS:
            table = replace(table, stages=[self._with_pairings(one, competition) for one in stages])
            if table.rank_by is not competition.league.rank_by:
                return table  # this is not the order that decides it
            rows = [row for row in table.standings if row.name not in self.results.rulings.unpaired]
            has_winner = self.is_finished and rows and not rows[0].tied
            champion = rows[0].name if has_winner else None
            return replace(table, champion=champion, decides_a_champion=True)
        versions = competition.field
        return replace(
            table,
            standings=[
                dataclasses.replace(r, version=versions.get(r.name)) for r in table.standings
            ],
            stages=[replace(s, news=new) for s, new in zip(stages, news(competition), strict=True)],
            unfit=competition.unfit,
            closed=competition.is_closed or None,
        )

    def _with_pairings(self, stage: StageSummary, swiss: Competition) -> StageSummary:
        if not (played := self._scores.of(stage.name)):
            return stage
        idle = set(swiss.league.names).difference(*played.pairs, self.results.rulings.unpaired)
        return replace(stage, pairings=list(map(list, played.pairs)), byes=sorted(idle))
