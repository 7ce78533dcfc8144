"""Scores a round by its deals, each against the same deal in the other leg, as bridge teams do.

The score has the mean that the round's share of matches has, and less luck in it.
"Judging by deals" in docs/improving.md gives the method, and says where it is blind.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache, reduce
from typing import NamedTuple

from avinas_cli.game.dealing import is_seven
from avinas_cli.game.encoding.notation import read_cards
from avinas_cli.game.records import DealRecord, MatchRecord, Penalty
from avinas_cli.game.scoring import Sheet
from avinas_cli.game.seats import Side
from avinas_cli.logs.reading import LoggedMatch
from avinas_cli.logs.replay import after_penalty
from avinas_cli.solver.equity import HORIZON, match_equity


class _Played(NamedTuple):
    """One deal of one leg."""

    before: Sheet
    deals_left: int  # after this one
    record: DealRecord


class Swing(NamedTuple):
    """What an entrant gained in one deal, over its opponent with the same cards."""

    deal: int
    rams: float  # for each seven, so that the luck of a high stake counts for nothing
    chance: float  # of winning the match, in a deal for pips


class Swings(NamedTuple):
    deals: list[Swing]  # those that the two legs ended differently
    forfeits: float  # the chance that forfeits gave or took, in both legs together


@dataclass
class DealScorer:
    """Scores rounds by their deals.

    It learns what a swing is worth from all the rounds that it has been given.
    """

    ram_worth: float = 0.0  # the chance that a ram a seven moves, over all sevens games
    paired_sevens_games: int = 0
    pip_worth: float = 0.0  # likewise, of pips
    paired_pip_worth: float = 0.0

    def compare(self, as_ns: MatchRecord, as_ew: MatchRecord) -> Swings:
        """Learn from a round, and give its swings. The entrant sat NS in the first leg."""
        legs = list(_played(as_ns)), list(_played(as_ew))
        for played in (*legs[0], *legs[1]):
            if sevens := _sevens_in(played.record):
                self.ram_worth += sevens * _worth_of_a_ram(played.before, played.deals_left) / 2
            else:
                self.pip_worth += _worth_of_pips(played.before, played.deals_left) / 2
        pairs = enumerate(zip(*legs, strict=False), 1)
        swings = [self._swing(number, ours, theirs) for number, (ours, theirs) in pairs]
        forfeits = _forfeited(as_ns, len(legs[0])) - _forfeited(as_ew, len(legs[1]))
        return Swings([swing for swing in swings if swing.rams or swing.chance], forfeits)

    def _swing(self, number: int, ours: _Played, theirs: _Played) -> Swing:
        penalties = ours.record.penalty, theirs.record.penalty
        if sevens := _sevens_in(ours.record):
            self.paired_sevens_games += 1
            return Swing(number, (_rams_won(penalties[0]) - _rams_won(penalties[1])) / sevens, 0)
        # To lose can be right, so both outcomes are tried on each leg's sheet.
        gain = 0.0
        for sheet, left, _ in (ours, theirs):
            self.paired_pip_worth += _worth_of_pips(sheet, left) / 2
            first, second = (_chance(after_penalty(sheet, one), left) for one in penalties)
            gain += (first - second) / 2
        return Swing(number, 0, gain)

    def worth(self, swing: Swing) -> float:
        """Returns what a swing is worth, as a share of a round's matches.

        It stands for the deals that one leg lacked, too.
        """
        if swing.rams:
            return swing.rams * self.ram_worth / self.paired_sevens_games / 2
        scale = self.pip_worth / self.paired_pip_worth if self.paired_pip_worth else 1
        return swing.chance * scale / 2

    def score(self, swings: Swings) -> float:
        """A half for a level round. A very uneven one can score below 0, or above 1."""
        return 0.5 + sum(map(self.worth, swings.deals)) + swings.forfeits / 2

    def score_of(self, name: str, legs: list[MatchRecord]) -> float:
        return self.score(self.compare(*_legs_of(name, legs)))


def _legs_of(name: str, legs: list[MatchRecord]) -> tuple[MatchRecord, MatchRecord]:
    """The one in which that entrant sat NS comes first."""
    first, second = legs
    return (first, second) if name in first.players.in_order()[::2] else (second, first)


def rounds_of(
    name: str, matches: Iterable[LoggedMatch]
) -> Iterator[tuple[MatchRecord, MatchRecord]]:
    """Each two legs in which that entrant changed sides on the same cards."""
    waiting: dict[object, MatchRecord] = {}
    for logged in matches:
        record = logged.record
        players = record.players.in_order()
        if not record.seed or (name in players[::2]) == (name in players[1::2]):
            continue
        key = record.seed, frozenset(players)
        first = waiting.pop(key, None)
        if first and (name in first.players.in_order()[::2]) != (name in players[::2]):
            yield _legs_of(name, [first, record])
        else:
            waiting[key] = record


def _played(record: MatchRecord) -> Iterator[_Played]:
    """Yields a match's deals, less any that a forfeit left unscored."""
    sheet = Sheet()
    for number, deal in enumerate(record.deals[: -1 if record.result.offender else None], 1):
        yield _Played(sheet, min(record.max_deals - number, HORIZON), deal)
        sheet = after_penalty(sheet, deal.penalty)


def _forfeited(record: MatchRecord, deals: int) -> float:
    """The chance that NS gained by a forfeit."""
    if not record.result.offender:
        return 0.0
    sheet = reduce(after_penalty, (deal.penalty for deal in record.deals[:deals]), Sheet())
    return (record.result.winner is Side.NS) - _chance(
        sheet, min(record.max_deals - deals, HORIZON)
    )


def _sevens_in(deal: DealRecord) -> int:
    if deal.bids is not None:
        return 0
    return sum(is_seven(card) for card in read_cards(" ".join(deal.hands.in_order()))[3::4])


def _rams_won(penalty: Penalty | None) -> int:
    """Returns the rams that NS won in a deal, which are negative if they lost."""
    if not penalty or not penalty.rams:
        return 0
    return penalty.rams if penalty.side is Side.EW else -penalty.rams


@lru_cache(maxsize=2**16)
def _chance(sheet: Sheet, deals_left: int) -> float:
    return match_equity(sheet, Side.NS, deals_left).chance


def _worth_of_a_ram(sheet: Sheet, deals_left: int) -> float:
    won, lost = (_chance(sheet.with_rams(side, 2), deals_left) for side in (Side.EW, Side.NS))
    return (won - lost) / 4


def _worth_of_pips(sheet: Sheet, deals_left: int) -> float:
    return sum(
        abs(
            _chance(sheet.with_pips(Side.EW, pips), deals_left)
            - _chance(sheet.with_pips(Side.NS, pips), deals_left)
        )
        for pips in (1, 2)
    )
