"""A league table as typed values. Their names are the keys of the JSON."""

from dataclasses import dataclass, field, fields
from typing import Any

import msgspec
from msgspec import Struct

from avinas_cli.results.competition import Form
from avinas_cli.results.manifest import RankBy

_NOT_IN_EVERY_ROW = (
    "money",
    "detail",
    "place",
    "tied",
    "fines",
    "rams_per_match",
    "version",
    "beats_anchor",
)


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
    beats_anchor: str | None = None

    def _as_json(self) -> dict[str, Any]:
        """Returns the row with its keys in the order of the CSV's columns."""
        row = {one.name: getattr(self, one.name) for one in fields(self)}
        row = {key: value for key, value in row.items() if key not in _NOT_IN_EVERY_ROW}
        if self.money is not None:
            row |= {"money": self.money, "fines": self.fines}
        row |= {"place": self.place, "tied": self.tied}
        if self.rams_per_match is not None:
            row |= {"fines": self.fines, "rams_per_match": self.rams_per_match}
        row |= self.detail
        if self.version is not None:
            row["version"] = self.version
        return row


class HeadToHead(Struct, frozen=True):
    matches: int
    score: float


class StageSummary(Struct, frozen=True, omit_defaults=True):
    name: str
    finished: bool
    rounds: int
    pairings: list[list[str]] | None = None  # in a Swiss, as are the byes
    byes: list[str] | None = None
    news: list[str] | None = None  # in a season


class GroupRow(Struct, frozen=True):
    name: str
    seed: int
    score: float
    rams: int
    advances: bool


class Group(Struct, frozen=True):
    stage: str
    finished: bool
    table: list[GroupRow]


class Tie(Struct):
    """An entrant is None for a bye, and while it is not yet known."""

    entrants: list[str | None]
    seeds: list[int | None]
    stage: str | None = None
    rounds: int = 0
    score: list[float] = []
    rams: list[int] = []
    winner: str | None = None
    decided_by: str | None = None  # score, rams, lot, bye, disqualification or drop-out


class BracketRound(Struct, frozen=True):
    round: str
    ties: list[Tie]


class LeagueTable(Struct, frozen=True, kw_only=True):
    """What does not apply is None."""

    matches: int
    standings: list[Standing]
    head_to_head: dict[str, dict[str, HeadToHead]]
    rank_by: RankBy
    anchor: str | None = None
    warning: str | None = None
    form: Form | None = None
    stages: list[StageSummary] | None = None
    groups: list[Group] | None = None
    bracket: list[BracketRound] | None = None
    champion: str | None = None
    closed: bool | None = None
    unfit: list[str] | None = None
    rulings: list[dict[str, Any]] | None = None
    decides_a_champion: bool = False

    @classmethod
    def from_dict(cls, document: dict[str, Any]) -> "LeagueTable":
        return msgspec.convert({**document, "decides_a_champion": "champion" in document}, cls)

    def rows(self) -> list[dict[str, Any]]:
        if self.anchor:
            return [row._as_json() | {"beats_anchor": row.beats_anchor} for row in self.standings]
        return [row._as_json() for row in self.standings]

    def to_dict(self) -> dict[str, Any]:
        """Returns what standings.json holds."""
        document = msgspec.to_builtins(msgspec.structs.replace(self, standings=[]))
        document["standings"] = self.rows()
        always = ["champion"] if document.pop("decides_a_champion") else []
        return {key: value for key, value in document.items() if value is not None or key in always}
