"""Standings as Python objects."""

from collections.abc import Iterator
from typing import Any

from avinas_cli.stats.table import LeagueTable, Standing


class Standings:
    """A league table. Iterate over it from the top, or index it by name or by place from 0."""

    def __init__(
        self, table: LeagueTable, repeats: int = 0, unfinished: tuple[str, ...] = ()
    ) -> None:
        self._table = table
        self._repeats = repeats
        self._unfinished = unfinished
        self._rows = {row.name: row for row in table.standings}

    @property
    def ranked_names(self) -> list[str]:
        """The entrants, from the winner down."""
        return list(self._rows)

    @property
    def champion(self) -> str | None:
        """The winner of a knockout or a Swiss; None until there is one, and in other leagues."""
        return self._table.champion

    @property
    def matches(self) -> int:
        """How many matches count."""
        return self._table.matches

    @property
    def repeats(self) -> int:
        """How many more came twice, and do not count."""
        return self._repeats

    @property
    def unfinished(self) -> tuple[str, ...]:
        """The league folders that have more to play."""
        return self._unfinished

    def score_against(self, name: str, rival: str) -> float | None:
        """The share of their matches that `name` won; None if the two never met."""
        met = self._table.head_to_head.get(self[name].name, {}).get(self[rival].name)
        return met.score if met else None

    def to_dict(self) -> dict[str, Any]:
        """What `avinas standings --format json` prints."""
        return self._table.to_dict()

    def __getitem__(self, key: str | int) -> Standing:
        return self._rows[key if isinstance(key, str) else self.ranked_names[key]]

    def __contains__(self, name: object) -> bool:
        return name in self._rows

    def __iter__(self) -> Iterator[Standing]:
        return iter(self._rows.values())

    def __len__(self) -> int:
        return len(self._rows)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Standings) and self._table == other._table

    def __repr__(self) -> str:
        rows = ", ".join(f"{row.rank}. {row.name!r} {row.score:.1%}" for row in self)
        return f"<Standings of {self.matches:,} matches: {rows}>"


def table_in(standings: Standings) -> LeagueTable:
    """All that they say, which is more than the public API promises."""
    return standings._table
