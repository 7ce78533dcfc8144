"""A game that people played, as far as somebody noted it. Seats, suits and cards are numbers."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from avinas_cli.game.bits import points_of
from avinas_cli.game.match import Reason
from avinas_cli.game.records import Penalty
from avinas_cli.game.rules import Rules
from avinas_cli.game.scoring import Sheet, declarers_win, pips_for, rams_for
from avinas_cli.game.seats import SEATS, SIDES, Side
from avinas_cli.game.tricks import played_by, players_of
from avinas_cli.logs.replay import after_penalty


def is_table_record(path: Path) -> bool:
    return path.suffix.lower() in (".yaml", ".yml") and not path.is_dir()


@dataclass
class NotedDeal:
    """What was not noted, and does not follow from the rest, is -1, None or empty."""

    number: int
    line: int
    slip: str = ""  # why nothing of this deal can be relied on
    dealer: int = -1
    hands: list[int] = field(default_factory=lambda: [0] * 4)
    bids: dict[int, int] = field(default_factory=dict)  # 0 is a pass
    declarer: int = -1
    trump: int = -1
    is_sevens: bool | None = None
    sevens: int | None = None
    knocks: list[int] = field(default_factory=list)
    played: bytes = b""
    signal: int = -1
    stopped_by: int = -1
    points: dict[int, int] = field(default_factory=dict)
    penalty: Penalty | None = None
    tricks: list[str] = field(default_factory=list)  # all that were noted, with ? for a lost card
    remarks: list[str] = field(default_factory=list)

    @property
    def is_void(self) -> bool:
        return len(self.bids) == 4 and not any(self.bids.values())

    @property
    def followed(self) -> bytes:
        """The cards played, if it can be told who played each."""
        return self.played if min(self.declarer, self.trump) >= 0 else b""

    def known(self, seat: int) -> int:
        """The cards that it is known to have been dealt."""
        return self.hands[seat] | played_by(seat, self.followed, self.declarer, self.trump)

    def trick_winners(self) -> bytes:
        return players_of(self.followed, self.declarer, self.trump)[4::4]

    def taken(self) -> list[int]:
        """Each side's points in the tricks that were noted."""
        points = [0, 0]
        for trick, winner in enumerate(self.trick_winners()):
            points[winner & 1] += sum(map(points_of, self.played[4 * trick : 4 * trick + 4]))
        return points

    def possible_points(self) -> list[tuple[int, int]]:
        """Each pair of NS's and EW's final points that fits; none if those noted cannot be."""
        taken = self.taken()
        ns, ew = (
            [n for n in range(taken[side], 121) if self.points.get(side, n) == n] for side in (0, 1)
        )
        if (self.stopped_by >= 0 or self.knocks) and len(self.followed) < 32:
            return [(a, b) for a in ns for b in ew if a + b <= 120]
        return [(a, 120 - a) for a in ns if 120 - a in ew]

    def possible_penalties(self, pagat: bool) -> set[Penalty]:
        if self.is_void:
            return set()
        # Points that cannot be are reported once, and do not spoil the penalty too.
        points = self.possible_points() or [(a, 120 - a) for a in range(121)]
        outcomes = {
            outcome
            for side in ((0, 1) if self.declarer < 0 else (self.declarer & 1,))
            for outcome in self._outcomes(side, points, pagat)
        }
        penalties = set()
        for losers, are_declarers, pips in outcomes:
            if not self.is_sevens:
                penalties.add(Penalty(SIDES[losers], pips))
            for sevens in [self.sevens] if self.sevens else range(1, 5):
                if self.is_sevens is not False:
                    rams = rams_for(sevens, len(self.knocks), are_declarers)
                    penalties.add(Penalty(SIDES[losers], None, rams))
        return penalties

    def _outcomes(
        self, declarers: int, points: list[tuple[int, int]], pagat: bool
    ) -> Iterator[tuple[int, bool, int]]:
        """The losers, whether they declared, and their pips in a no-sevens game."""
        sides = {winner & 1 for winner in self.trick_winners()}
        if self.stopped_by >= 0 and not pagat:
            points = [pair for pair in points if pair[declarers] >= 61] or points
        for pair in points:
            sweeps = [True] if pair[declarers] == 120 and sides <= {declarers} else []
            if len(self.followed) < 32 or not sweeps:
                sweeps.append(False)
            for swept in sweeps:
                lost = not declarers_win(pair[declarers], bool(self.knocks), swept)
                losers = declarers if lost else 1 - declarers
                yield losers, lost, pips_for(pair[losers], lost)


@dataclass
class NotedResult:
    line: int
    winner: Side | None = None
    reason: Reason | None = None
    pips: dict[int, int] = field(default_factory=dict)
    rams: dict[int, int] = field(default_factory=dict)


class Scored(NamedTuple):
    deal: NotedDeal
    penalty: Penalty | None  # as noted, or else the only one that fits
    before: Sheet
    after: Sheet
    is_whole: bool  # whether `after` counts every deal of its match


@dataclass
class TableRecord:
    file: Path
    id: str
    rules: Rules
    players: list[str] = field(default_factory=lambda: list(map(str, SEATS)))
    seed: str | None = None
    deals: list[NotedDeal] = field(default_factory=list)
    result: NotedResult | None = None
    remarks: list[str] = field(default_factory=list)

    @property
    def pagat(self) -> bool:
        return self.rules is Rules.PAGAT

    def scored(self) -> Iterator[Scored]:
        """Twelve pips end a match, and any deals after that begin another."""
        sheet, is_whole, due = Sheet(), True, -1
        for deal in self.deals:
            if sheet.is_final:
                sheet, is_whole, due = Sheet(), True, -1
            penalty = deal.penalty
            if not penalty and not deal.slip:
                fitting = deal.possible_penalties(self.pagat)
                penalty = fitting.pop() if len(fitting) == 1 else None
            is_whole &= bool(penalty or deal.is_void)
            is_whole &= min(deal.dealer, due) < 0 or deal.dealer == due  # or one was left out
            dealer = deal.dealer if deal.dealer >= 0 else due
            due = (dealer + 1) & 3 if dealer >= 0 else -1
            before, sheet = sheet, after_penalty(sheet, penalty)
            yield Scored(deal, penalty, before, sheet, is_whole)
