"""Which matches of a log, a league or a competition count, and what else its table should say."""

from collections.abc import Callable, Collection
from dataclasses import asdict
from pathlib import Path
from typing import Any

from avinas_cli.competition.knockout import Knockout
from avinas_cli.competition.scores import Fixture, Scores
from avinas_cli.competition.season import news, season_fixtures, still_counts
from avinas_cli.competition.swiss import swiss_fixtures
from avinas_cli.logs.competition import Form, leagues_in, read_competition
from avinas_cli.logs.manifest import MANIFEST_NAME, read_manifest
from avinas_cli.logs.reading import LoggedMatch
from avinas_cli.logs.rulings import read_rulings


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
    def __init__(self, path: Path) -> None:
        self.path, self.competition = path, read_competition(path)
        self.rulings = read_rulings(path)
        self.knockout: Knockout | None = None
        self.leagues = leagues_in(path)  # those in which some match may count
        self._rulings = {league: read_rulings(league) for league in self.leagues}
        self._current: dict[Path, Callable[[Collection[str]], bool]] = {}
        if not (competition := self.competition):
            self.manifest = read_manifest(path / MANIFEST_NAME)
            self.is_finished = not self.manifest or self.manifest.finished
            return
        self.manifest = competition.league
        # Damage is reported when the matches themselves are read.
        scores = self._scores = Scores(path, competition, self.rulings, lambda _: None)
        stages = {stage.folder(path): stage for stage in competition.stages}
        if competition.form is Form.KNOCKOUT:
            self.knockout = Knockout(scores)
            standing = {fixture.name for fixture in self.knockout.fixtures}
            self.leagues = [league for league in self.leagues if league.name in standing]
        elif competition.form is Form.SEASON:
            now = competition.field
            self.leagues = [league for league in self.leagues if stages[league].is_done]
            self._current = {
                one: still_counts(competition, stages[one].field, now) for one in self.leagues
            }
        self.is_finished = not next_fixture(scores)
        self._rulings = {league: self._rulings[league] for league in self.leagues}

    def counts(self, logged: LoggedMatch) -> bool:
        if (rulings := self._rulings.get(folder := logged.file.parent)) is None:
            return not self.competition
        if self._current and not self._current[folder](logged.record.players.in_order()):
            return False
        return not rulings.setting_aside(logged)

    def describe(self, standings: dict[str, Any]) -> None:
        """Add to its own standings what only a competition has."""
        if not (competition := self.competition):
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
                    shown["byes"] = sorted(idle - self.rulings.disqualified.keys())
        else:
            standings["unfit"] = competition.unfit
            for shown, items in zip(stages, news(competition), strict=True):
                shown["news"] = items
            for row in rows:
                row["version"] = competition.field.get(row["name"])
