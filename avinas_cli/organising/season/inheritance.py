"""Whether a new version takes over an earlier one's results, so that an edit deals no new cards."""

from collections.abc import Iterator
from contextlib import closing
from functools import cached_property
from itertools import chain, islice
from pathlib import Path

from avinas_cli.entrants.entrant import Entrant
from avinas_cli.entrants.snapshots.kept_bots import kept_entrant
from avinas_cli.hosting.host import Host
from avinas_cli.hosting.specs import Limits
from avinas_cli.logs.reading import LoggedMatch, refuse
from avinas_cli.play.arena import Arena
from avinas_cli.play.seat_alone import repeat_seat
from avinas_cli.results.competition import Competition
from avinas_cli.results.open_results import Results
from avinas_cli.stats.pairings.season import Field, lines_of
from avinas_cli.workers import core_count, mapped

_TRIED_HERE = 4  # matches; most new versions differ in the first, and need no workers


def matches_of(name: str, version: int, season: Results) -> Iterator[LoggedMatch]:
    """Those that count for this version, or would against an opponent's earlier one."""
    assert season.competition
    lines = lines_of(season.competition)
    first = lines.get((name, version), version)
    for stage in season.competition.stages:
        then = stage.field.get(name, 0)
        if stage.seal and lines.get((name, then), then) == first:
            league = season.stage(stage.name)
            for logged in chain(league.records(), league.replays(league.rulings, refuse)):
                is_own = name in logged.record.players.in_order()
                if is_own and not league.rulings.setting_aside(logged):
                    yield logged


def heirs_in(field: Field, stored: Results, season: Competition, home: Path, arena: Arena) -> Field:
    """For each version that has not played, any earlier one whose results it takes over."""
    heirs = {}
    for name, version in field.items():
        earlier = {stage.field[name] for stage in season.stages if name in stage.field}
        if earlier and version not in earlier:
            record = season.versions[name][version - 1]
            entrant = kept_entrant(record, stored.files.kept, home, arena.host)
            if forebear := _forebear_of(entrant, stored, arena):
                heirs[name] = forebear
    return heirs


def _forebear_of(entrant: Entrant, season: Results, arena: Arena) -> int | None:
    """The latest version whose every logged move it makes too."""
    assert season.competition
    name, lines, tried = entrant.name, lines_of(season.competition), set()
    for stage in reversed(season.competition.stages):
        version = stage.field.get(name)
        if version and (first := lines.get((name, version), version)) not in tried:
            tried.add(first)
            if _moves_alike(entrant, matches_of(name, version, season), arena):
                return version
    return None


def _moves_alike(entrant: Entrant, matches: Iterator[LoggedMatch], arena: Arena) -> bool:
    first = list(islice(matches, _TRIED_HERE))
    if not first or not all(_repeats(arena.host, entrant, logged) for logged in first):
        return False
    if (workers := arena.options.workers or core_count()) == 1:
        return all(_repeats(arena.host, entrant, logged) for logged in matches)
    with closing(mapped(_InAWorker(entrant, arena.limits), matches, workers)) as verdicts:
        return all(verdicts)


def _repeats(host: Host, entrant: Entrant, logged: LoggedMatch) -> bool:
    seats = (at for at, name in enumerate(logged.record.players.in_order()) if name == entrant.name)
    return all(repeat_seat(host, logged, entrant, seat).is_the_same for seat in seats)


class _InAWorker:
    def __init__(self, entrant: Entrant, limits: Limits) -> None:
        self.entrant = entrant
        self.limits = limits

    @cached_property
    def host(self) -> Host:
        return Host(self.limits)  # its processes go when the worker does

    def __call__(self, logged: LoggedMatch) -> bool:
        return _repeats(self.host, self.entrant, logged)
