"""Standings from logs, leagues and competitions."""

from collections.abc import Callable, Iterable
from typing import Any

from msgspec.structs import replace

from avinas_cli.errors import InputError, StrPath, as_input_errors
from avinas_cli.game.rules import read_word
from avinas_cli.logs.reading import OnDamage, as_paths, passing_on
from avinas_cli.results.lookup import public_name
from avinas_cli.results.manifest import RankBy
from avinas_cli.results.open_results import open_results
from avinas_cli.stats.counted_matches import CountedMatches
from avinas_cli.stats.pooling import Pool
from avinas_cli.stats.standings_result import Standings
from avinas_cli.stats.table import LeagueTable


@as_input_errors()
def compute_standings(
    *paths: StrPath,
    exclude: str | Iterable[str] = (),
    detail: bool = False,
    rank_by: str | None = None,
    anchor: str | None = None,
    on_damage: Callable[[str], None] | None = None,
) -> Standings:
    """The table of one or more logs or league folders, as `avinas standings` gives it.

    Whatever cannot be read raises InputError or, if there is an `on_damage`, is reported to that.
    """
    try:
        order = None if rank_by is None else read_word("rank_by", rank_by, RankBy)
    except ValueError as error:
        raise InputError(str(error)) from None
    excluded = [exclude] if isinstance(exclude, str) else exclude
    pool = Pool([public_name(name, as_paths(paths)) for name in excluded], detail)
    anchor = anchor and public_name(anchor, as_paths(paths))
    sources = [CountedMatches(open_results(path)) for path in as_paths(paths)]
    for source in sources:
        add_counted(source, pool, passing_on(on_damage))
    unfinished = dict.fromkeys(
        str(source.results.path) for source in sources if not source.is_finished
    )
    return Standings(table_of(pool, sources, order, anchor), pool.repeats, tuple(unfinished))


def add_counted(source: CountedMatches, pool: Pool, on_damage: OnDamage) -> None:
    """Adds the matches that count in this source to the pool."""
    for league in source.leagues:
        for logged in filter(source.counts, league.matches(on_damage)):
            pool.add(logged.record)


def table_of(
    pool: Pool,
    sources: list[CountedMatches],
    rank_by: RankBy | None = None,
    anchor: str | None = None,
) -> LeagueTable:
    """The pool has the matches that count in those sources."""
    only = sources[0] if len(sources) == 1 else None
    reached = only.knockout.reached if only and only.knockout and not rank_by else None
    order = rank_by or agreed(sources, "rank_by") or RankBy.SCORE
    table = pool.standings(agreed(sources, "ram_value"), order, reached, anchor)
    if only:
        table = only.completed(table)
    rulings = [row for source in sources for row in source.results.rulings.rows()]
    return replace(table, rulings=rulings or None)


def agreed(sources: list[CountedMatches], key: str) -> Any:
    """A setting, if every source is a league and they all have the same one."""
    manifests = (source.results.manifest for source in sources)
    values = {manifest and getattr(manifest, key) for manifest in manifests}
    return values.pop() if len(values) == 1 else None
