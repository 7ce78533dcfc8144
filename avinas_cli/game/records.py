"""The types of one line of a log. docs/logs.md explains each key."""

from collections.abc import Container
from typing import Annotated, Final, Literal

from msgspec import Meta, Struct
from msgspec.structs import replace

from avinas_cli.game.actions import Signal
from avinas_cli.game.cards import Suit
from avinas_cli.game.match import Reason
from avinas_cli.game.rules import MOST_DEALS, MOST_STAKE, FalseBids, PlayedFor, Rules, Terms
from avinas_cli.game.seats import Seat, Side

FORMAT: Final = "avinas-match/1"

Count = Annotated[int, Meta(ge=-1_000_000, le=1_000_000)]  # wrong counts are findings, not damage


# An unknown key may be one of ours in another letter case, so these all refuse it at first sight.
class BySeat(Struct, frozen=True, gc=False, forbid_unknown_fields=True):
    N: str
    E: str
    S: str
    W: str

    def in_order(self) -> tuple[str, str, str, str]:
        return self.N, self.E, self.S, self.W


class BySide(Struct, frozen=True, gc=False, forbid_unknown_fields=True):
    NS: Count
    EW: Count

    def of(self, side: Side) -> int:
        return self.NS if side is Side.NS else self.EW


class Penalty(Struct, frozen=True, gc=False, omit_defaults=True, forbid_unknown_fields=True):
    side: Side
    pips: Count | None = None
    rams: Count | None = None


class DealRecord(Struct, gc=False, omit_defaults=True, forbid_unknown_fields=True):
    """One deal. A key that does not apply is left out."""

    dealer: Seat
    hands: BySeat
    bids: dict[Seat, Count | None] | None = None
    declarer: Seat | None = None
    trump: Suit | None = None
    knocks: list[Seat] | None = None
    tricks: list[str] | None = None
    face_down: Signal | None = None
    stopped_by: Seat | None = None
    points: BySide | None = None
    penalty: Penalty | None = None


class Result(Struct, kw_only=True, gc=False, omit_defaults=True, forbid_unknown_fields=True):
    winner: Side | None
    reason: Reason
    offender: Seat | None = None
    detail: str | None = None
    pips: BySide
    rams: BySide


class MatchRecord(Struct, kw_only=True, gc=False, omit_defaults=True, forbid_unknown_fields=True):
    """One complete match: a line of matches.jsonl."""

    format: Literal["avinas-match/1"]
    id: str
    rules: Rules
    false_bids: FalseBids
    max_deals: Annotated[int, Meta(ge=1, le=MOST_DEALS)]
    played_for: PlayedFor = PlayedFor.MATCHES
    match_stake: Annotated[int, Meta(ge=0, le=MOST_STAKE)] = 0
    seed: str | None = None
    players: BySeat
    deals: list[DealRecord]
    result: Result

    @property
    def terms(self) -> Terms:
        return Terms(self.rules, self.false_bids, self.max_deals, self.played_for, self.match_stake)

    def player(self, seat: Seat) -> str:
        name: str = getattr(self.players, seat)
        return name

    def without_words_of(self, names: Container[str]) -> "MatchRecord":
        """A forfeit's detail is the offender's own text, which may give an alias away."""
        if self.result.offender is None or self.player(self.result.offender) not in names:
            return self
        return replace(self, result=replace(self.result, detail=None))
