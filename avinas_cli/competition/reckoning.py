"""Which matches of a log, a league or a competition count, and what else its table should say."""

from collections.abc import Callable, Collection
from dataclasses import asdict
from pathlib import Path
from typing import Any

from avinas_cli.competition.knockout import Knockout
from avinas_cli.competition.scores import Fixture, Scores
from avinas_cli.competition.season import news, season_fixtures, still_counts
from avinas_cli.competition.swiss import swiss_fixtures
from avinas_cli.logs.reading import LoggedMatch
from avinas_cli.results.competition import Competition, Form
from avinas_cli.results.open_results import Results


def fixtures(scores: Scores) -> list[Fixture]:
    """The stages that follow from the results so far, whether or not they have been played."""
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


class Reckoning:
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
        self._scores = Scores(results.path, competition, results.rulings, lambda _: None)
        self.is_finished = not next_fixture(self._scores)
        if competition.form is Form.KNOCKOUT:
            self.knockout = Knockout(self._scores)
            standing = {fixture.name for fixture in self.knockout.fixtures}
            self.leagues = [league for league in self.leagues if league.path.name in standing]
        elif competition.form is Form.SEASON:
            self._current = {
                results.stage(stage.name).path: still_counts(
                    competition, stage.field, competition.field
                )
                for stage in competition.stages
                if stage.is_done
            }
            self.leagues = [league for league in self.leagues if league.path in self._current]

    def counts(self, logged: LoggedMatch) -> bool:
        if (rulings := self._rulings.get(folder := logged.file.parent)) is None:
            return not self.results.competition
        if self._current and not self._current[folder](logged.record.players.in_order()):
            return False
        return not rulings.setting_aside(logged)

    def describe(self, standings: dict[str, Any]) -> None:
        """Add to its own standings what only a competition has."""
        if not (competition := self.results.competition):
            return
        rows = standings["standings"]
        stages: list[dict[str, Any]] = [
            {"name": stage.name, "finished": stage.is_done, "rounds": stage.rounds}
            for stage in competition.stages
        ]
        standings |= {"form": competition.form.value, "stages": stages}
        if self.knockout:
            standings["groups"] = self.knockout.groups
            standings["bracket"] = [
                {"round": title, "ties": list(map(asdict, ties))}
                for title, ties in self.knockout.bracket
            ]
            standings["champion"] = self.knockout.champion
        elif competition.form is Form.SWISS:
            has_winner = self.is_finished and rows and not rows[0]["tied"]
            standings["champion"] = rows[0]["name"] if has_winner else None
            for stage, shown in zip(competition.stages, stages, strict=True):
                if played := self._scores.of(stage.name):
                    idle = set(competition.league.names).difference(*played.pairs)
                    shown["pairings"] = list(map(list, played.pairs))
                    shown["byes"] = sorted(idle - self.results.rulings.disqualified.keys())
        else:
            standings["unfit"] = competition.unfit
            for shown, items in zip(stages, news(competition), strict=True):
                shown["news"] = items
            for row in rows:
                row["version"] = competition.field.get(row["name"])
