"""A season: each stage plays the pairings that its versions have not yet played."""

from collections.abc import Callable, Collection, Iterator

from avinas_cli.logs.schedule import Pairings, pairs_of
from avinas_cli.results.competition import Competition
from avinas_cli.stats.pairings.scores import Fixture

Field = dict[str, int]  # each entrant's version


def season_fixtures(season: Competition) -> Iterator[Fixture]:
    league, played = season.league, set[tuple[str, str, int, int]]()
    for stage in season.stages:
        pairs = pairs_of(league.schedule, list(stage.field), league.challengers)
        wanted = {(a, b, stage.field[a], stage.field[b]) for a, b in pairs} - played
        played |= wanted
        yield Fixture(stage.name, sorted(one[:2] for one in wanted), league.rounds if wanted else 0)


def challengers(season: Competition, field: Field) -> set[str]:
    """Those that meet everybody."""
    is_gauntlet = season.league.schedule is Pairings.GAUNTLET
    return set(list(field)[: season.league.challengers] if is_gauntlet else field)


def still_counts(season: Competition, then: Field, now: Field) -> Callable[[Collection[str]], bool]:
    """Whether a match between these entrants, as they were then, belongs in the table now."""
    current = {name for name, version in then.items() if now.get(name) == version}
    front = challengers(season, now)
    return lambda names: current.issuperset(names) and not front.isdisjoint(names)


def news(season: Competition) -> Iterator[list[str]]:
    """For each stage, how its field differs from the one before."""
    before: Field = {}
    seen: set[tuple[str, int]] = set()
    for stage in season.stages:
        items = [f"{name} leaves" for name in before if name not in stage.field]
        for name, version in stage.field.items():
            if name not in before:
                items.append(f"{name} joins")
            elif version != before[name]:
                verb = "goes back to" if (name, version) in seen else "has"
                items.append(f"{name} {verb} version {version}")
        for name in sorted(challengers(season, stage.field) - challengers(season, before)):
            if name in before:
                items.append(f"{name} becomes a challenger")
        yield items if before else [f"{len(stage.field)} entrants begin"]
        before = stage.field
        seen.update(before.items())
