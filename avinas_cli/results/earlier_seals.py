"""Finds when a league or a season had a seal. Each is worked out again, so none can be planted."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from avinas_cli.results.competition import Competition, EarlierTerms, Form
from avinas_cli.results.manifest import Manifest
from avinas_cli.results.open_results import Results
from avinas_cli.results.seal import ruled_seal, seal_of_stages, sealed_terms


class Moment(NamedTuple):
    """What had happened when a seal was given."""

    stages: int  # 0 for a league that has none
    rulings: int


def change_terms(season: Competition, league: Manifest) -> None:
    """Gives the season these terms, and keeps the ones that they replace."""
    if season.stages and (earlier := _with_names(season.league)) != _with_names(league):
        season.earlier_terms.append(EarlierTerms(len(season.stages), earlier))
    season.league = league


def _with_names(league: Manifest) -> dict[str, Any]:
    return {**sealed_terms(league), "entrants": league.names}


def moment_of(seal: str, results: Results) -> Moment | None:
    """When these results had that seal; None if they never did."""
    for stages, then in _seals_before_rulings(results):
        for count, ruling in enumerate([*results.rulings.made, None]):
            if then == seal:
                return Moment(stages, count)
            then = ruled_seal(then, [ruling]) if ruling else then
    return None


def _seals_before_rulings(results: Results) -> Iterator[tuple[int, str]]:
    """Each with its count of stages, the newest first."""
    season = results.competition
    if results.seal_as_played:
        yield len(season.stages) if season else 0, results.seal_as_played
    if not season or season.form is not Form.SEASON:
        return
    history = [*season.earlier_terms, EarlierTerms(len(season.stages), _with_names(season.league))]
    for before, held in reversed(list(zip([None, *history], history, strict=False))):
        first = max(before.stages if before else 1, 1)
        for count in range(min(held.stages, len(season.stages)), first - 1, -1):
            for terms in _terms_after(season, count, held.terms):
                yield count, seal_of_stages(season, terms, season.stages[:count])


def _terms_after(season: Competition, count: int, kept: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """The terms that may have been sealed after that many stages, with their entrants whole."""
    field, aliased = season.stages[count - 1].field, _names_in(kept, "aliased")
    names = _names_in(kept, "entrants")
    records = [
        season.versions[name][field[name] - 1]
        for name in (names if set(names) == field.keys() else field)
    ]
    entrants = [one.published() if one.name in aliased else one for one in records]
    yield (terms := {**kept, "entrants": entrants})
    # Release 2.0 kept no earlier terms. Its list of aliases grew as their authors joined.
    joined = {name for stage in season.stages[:count] for name in stage.field}
    if not joined.issuperset(aliased):
        yield {**terms, "aliased": [name for name in aliased if name in joined]}


def _names_in(terms: dict[str, Any], key: str) -> list[str]:
    return list(map(str, names)) if isinstance(names := terms.get(key), list) else []
