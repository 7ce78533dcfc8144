"""Finds when a league or a season had a seal. Each is worked out again, so none can be planted."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from msgspec import NODEFAULT
from msgspec.structs import fields

from avinas_cli.results.competition import Competition, EarlierTerms, Form
from avinas_cli.results.manifest import Manifest
from avinas_cli.results.older_formats import terms_of_release_2
from avinas_cli.results.open_results import Results
from avinas_cli.results.seal import ruled_seal, seal_of_stages, sealed_terms

_OF_THE_FIELD = {"entrants", "aliased", "registered", "kept"}
_DEFAULTS = {one.name: one.default for one in fields(Manifest) if one.default is not NODEFAULT}


class Moment(NamedTuple):
    """What had happened when a seal was given."""

    stages: int  # 0 for a league that has none
    rulings: int
    terms: dict[str, Any]  # as they were sealed


def change_terms(season: Competition, league: Manifest) -> None:
    """Gives the season these terms, and keeps the ones that they replace."""
    if season.stages and (earlier := _with_names(season.league)) != _with_names(league):
        season.earlier_terms.append(EarlierTerms(len(season.stages), earlier))
    season.league = league


def _with_names(league: Manifest) -> dict[str, Any]:
    return {**sealed_terms(league), "entrants": league.names}


def moment_of(seal: str, results: Results) -> Moment | None:
    """Returns the moment at which these results had that seal; None if they never did."""
    for stages, terms, then in _seals_before_rulings(results):
        for count, ruling in enumerate([*results.rulings.made, None]):
            if then == seal:
                return Moment(stages, count, terms)
            then = ruled_seal(then, [ruling]) if ruling else then
    return None


def terms_changed_since(moment: Moment, now: Manifest) -> dict[str, tuple[Any, Any]]:
    """Each setting that differs, with its value then and now. Who plays is no setting."""
    then, terms = moment.terms, sealed_terms(now)
    keys = sorted((then.keys() | terms.keys()) - _OF_THE_FIELD)
    pairs = {
        key: (then.get(key, _DEFAULTS.get(key)), terms.get(key, _DEFAULTS.get(key))) for key in keys
    }
    return {key: pair for key, pair in pairs.items() if pair[0] != pair[1]}


def _seals_before_rulings(results: Results) -> Iterator[tuple[int, dict[str, Any], str]]:
    """Each with its count of stages and its terms, the newest first."""
    season = results.competition
    if results.seal_as_played and results.manifest:
        count = len(season.stages) if season else 0
        yield count, sealed_terms(results.manifest), results.seal_as_played
    if not season or season.form is not Form.SEASON:
        return
    history = [*season.earlier_terms, EarlierTerms(len(season.stages), _with_names(season.league))]
    for before, held in reversed(list(zip([None, *history], history, strict=False))):
        first = max(before.stages if before else 1, 1)
        for count in range(min(held.stages, len(season.stages)), first - 1, -1):
            terms = _with_entrants(season, count, held.terms)
            guesses = [] if before else terms_of_release_2(results, count, terms, sealed_terms)
            for one in (terms, *guesses):
                yield count, one, seal_of_stages(season, one, season.stages[:count])


def _with_entrants(season: Competition, count: int, kept: dict[str, Any]) -> dict[str, Any]:
    """The terms as they were sealed after that many stages, with their entrants whole."""
    field, aliased = season.stages[count - 1].field, _names_in(kept, "aliased")
    names = _names_in(kept, "entrants")
    records = [
        season.versions[name][field[name] - 1]
        for name in (names if set(names) == field.keys() else field)
    ]
    entrants = [one.published() if one.name in aliased else one for one in records]
    return {**kept, "entrants": entrants}


def _names_in(terms: dict[str, Any], key: str) -> list[str]:
    return list(map(str, names)) if isinstance(names := terms.get(key), list) else []
