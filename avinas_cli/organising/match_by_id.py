"""Finds the match that an id means, though a season has that id once for each two versions."""

from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from avinas_cli.game.seeds import normalise
from avinas_cli.logs.reading import LoggedMatch, OnDamage, refuse
from avinas_cli.results.competition import Form
from avinas_cli.results.lookup import find_match, public_id
from avinas_cli.results.open_results import Results, open_results
from avinas_cli.stats.pairings.season import still_counts


def match_by_id(
    path: Path, match_id: str, line: int | None = None, on_damage: OnDamage = refuse
) -> LoggedMatch:
    """The match as it was first played. In a season, it is the one that counts."""
    match_id, results = public_id(match_id, path), open_results(path)
    stages = [] if line else list(_stages_that_count(results, match_id))
    matches = chain.from_iterable(place.records(on_damage) for place in stages or [results])
    return find_match(matches, match_id, line)


def _stages_that_count(results: Results, match_id: str) -> Iterator[Results]:
    season, sides = results.competition, normalise(match_id).partition("/")[0].split("~")
    if season and season.form is Form.SEASON:
        for stage in season.stages:
            if stage.rounds and still_counts(season, stage, season.stages[-1])(sides):
                yield results.stage(stage.name)
