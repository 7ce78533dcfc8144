"""Standings as Python objects."""

import copy
from collections.abc import Iterator
from dataclasses import dataclass, field, fields
from typing import Any

from avinas_cli.stats.detail import KEYS as DETAIL_KEYS


@dataclass(frozen=True)
class Standing:
    """One entrant's row of the standings. The names are those of the JSON output."""

    rank: int
    name: str
    score: float
    matches: int
    wins: int
    draws: int
    losses: int
    rams_won: int
    rams_lost: int
    cats: int
    forfeits: int
    false_bids: int
    net_rams: int
    elo: float
    elo_low: float
    elo_high: float
    group: int
    separated_from_next: bool | None
    rams_per_deal: float
    rams_per_deal_low: float | None
    rams_per_deal_high: float | None
    money: float | None = None
    detail: dict[str, int] = field(default_factory=dict)
    place: int = 0
    tied: bool = False
    fines: int | None = None
    rams_per_match: float | None = None
    version: int | None = None


class Standings:
    """A league table. Iterate over it from the top, or index it by name or by place from 0."""

    def __init__(
        self, document: dict[str, Any], repeats: int = 0, unfinished: tuple[str, ...] = ()
    ) -> None:
        self._document, self._repeats, self._unfinished = document, repeats, unfinished
        self._rows = {row["name"]: _standing(row) for row in document["standings"]}

    @property
    def ranked_names(self) -> list[str]:
        """The entrants, from the winner down."""
        return list(self._rows)

    @property
    def champion(self) -> str | None:
        """The winner of a knockout or a Swiss; None until there is one, and in other leagues."""
        return self._document.get("champion")

    @property
    def matches(self) -> int:
        """How many matches count."""
        return int(self._document["matches"])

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
        met = self._document["head_to_head"].get(self[name].name, {}).get(self[rival].name)
        return float(met["score"]) if met else None

    def to_dict(self) -> dict[str, Any]:
        """What `avinas standings --format json` prints."""
        return copy.deepcopy(self._document)

    def __getitem__(self, key: str | int) -> Standing:
        return self._rows[key if isinstance(key, str) else self.ranked_names[key]]

    def __contains__(self, name: object) -> bool:
        return name in self._rows

    def __iter__(self) -> Iterator[Standing]:
        return iter(self._rows.values())

    def __len__(self) -> int:
        return len(self._rows)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Standings) and self._document == other._document

    def __repr__(self) -> str:
        rows = ", ".join(f"{row.rank}. {row.name!r} {row.score:.1%}" for row in self)
        return f"<Standings of {self.matches:,} matches: {rows}>"


def _standing(row: dict[str, Any]) -> Standing:
    values = {one.name: row[one.name] for one in fields(Standing) if one.name in row}
    return Standing(**values, detail={key: row[key] for key in DETAIL_KEYS if key in row})
