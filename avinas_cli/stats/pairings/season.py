"""A season: each stage plays the pairings that its versions have not yet played."""

from collections.abc import Callable, Collection, Iterator

from avinas_cli.logs.schedule import Pairings, pairs_of
from avinas_cli.results.competition import Competition, Stage
from avinas_cli.stats.pairings.scores import Fixture

Field = dict[str, int]  # each entrant's version


def lines_of(season: Competition) -> dict[tuple[str, int], int]:
    """For each version that took over results, the first of those that share them."""
    firsts: dict[tuple[str, int], int] = {}
    for stage in season.stages:
        for name, earlier in stage.inherits.items():
            firsts.setdefault((name, stage.field[name]), firsts.get((name, earlier), earlier))
    return firsts


def _as_first_played(field: Field, lines: dict[tuple[str, int], int]) -> Field:
    return {name: lines.get((name, version), version) for name, version in field.items()}


def season_fixtures(season: Competition) -> Iterator[Fixture]:
    league, lines = season.league, lines_of(season)
    played: set[tuple[str, str, int, int]] = set()
    for stage in (stage for stage in season.stages if not stage.closing):
        pairs = pairs_of(league.schedule, list(stage.field), league.challengers)
        field = _as_first_played(stage.field, lines)
        wanted = {(a, b, field[a], field[b]) for a, b in pairs} - played
        played |= wanted
        yield Fixture(stage.name, sorted(one[:2] for one in wanted), league.rounds if wanted else 0)
    yield from _closing_fixtures(season)


def _closing_fixtures(season: Competition) -> Iterator[Fixture]:
    """Everybody meets at the close. A later stage adds rounds, or has a late upload catch up."""
    league, rounds = season.league, 0
    for stage, late in closing_stages(season):
        pairs = pairs_of(league.schedule, list(stage.field), league.challengers)
        if late:
            yield Fixture(stage.name, [pair for pair in pairs if late.intersection(pair)], rounds)
        else:
            yield Fixture(stage.name, pairs, stage.rounds, rounds_before=rounds)
            rounds += stage.rounds


def closing_stages(season: Competition) -> Iterator[tuple[Stage, set[str]]]:
    """Each stage from the close on, with the entrants whose late uploads it takes in."""
    stages = [stage for stage in season.stages if stage.closing]
    for before, stage in zip(stages[:1] + stages, stages, strict=False):
        yield stage, {name for name, _ in stage.field.items() - before.field.items()}


def challengers(season: Competition, field: Field) -> set[str]:
    """Those that meet everybody."""
    is_gauntlet = season.league.schedule is Pairings.GAUNTLET
    return set(list(field)[: season.league.challengers] if is_gauntlet else field)


def still_counts(season: Competition, then: Stage, now: Stage) -> Callable[[Collection[str]], bool]:
    """Whether a match between these entrants, in one stage, belongs in the table after another."""
    if now.closing and not then.closing:
        return lambda names: False
    lines = lines_of(season)
    old, new = (_as_first_played(stage.field, lines) for stage in (then, now))
    current = {name for name, version in old.items() if new.get(name) == version}
    if then.closing:  # a late upload plays all of its matches anew, whatever it has played before
        later = season.stages[season.stages.index(then) + 1 : season.stages.index(now) + 1]
        since = (late for stage, late in closing_stages(season) if stage in later)
        current = set(then.field).difference(*since)
    front = challengers(season, now.field)
    return lambda names: current.issuperset(names) and not front.isdisjoint(names)


def news(season: Competition) -> Iterator[list[str]]:
    """For each stage, how its field differs from the one before."""
    before: Field = {}
    seen: set[tuple[str, int]] = set()
    is_closed = False
    for stage in season.stages:
        items = [f"{name} leaves" for name in before if name not in stage.field]
        for name, version in stage.field.items():
            if name not in before:
                items.append(f"{name} joins")
            elif version != before[name]:
                verb = "goes back to" if (name, version) in seen else "has"
                items.append(f"{name} {verb} version {version}")
            if name in stage.inherits and version != before.get(name):
                items[-1] += (
                    f", which moves as version {stage.inherits[name]} did, and keeps its results"
                )
        for name in sorted(challengers(season, stage.field) - challengers(season, before)):
            if name in before:
                items.append(f"{name} becomes a challenger")
        if not before:
            items = [f"{len(stage.field)} entrants begin"]
        if stage.closing and is_closed:
            items = items or ["every pairing gets more rounds"]
        elif stage.closing:
            items, is_closed = [*items, "the season closes"], True
        yield items
        before = stage.field
        seen.update(before.items())
