"""Running totals over matches, in any order, in memory that does not grow with their number.

Only the rounds of a league with `same_deals` are kept one by one.
"""

import operator
from collections import Counter, defaultdict
from dataclasses import dataclass, field, fields
from fractions import Fraction

from avinas_cli.errors import InputError
from avinas_cli.game.seeds import SHARED_PREFIX
from avinas_cli.logs.summary import Summary

MOST_ENTRANTS = 1000

Pair = tuple[str, str]  # a side's two seats; one name twice unless it is a mixed partnership


@dataclass(slots=True)
class Record:
    matches: int = 0
    wins: int = 0
    draws: int = 0
    losses: int = 0
    rams_won: int = 0
    rams_lost: int = 0
    cats: int = 0
    forfeits: int = 0
    false_bids: int = 0
    fines: int = 0

    def __add__(self, other: "Record") -> "Record":
        return Record(*map(operator.add, _counts_of(self), _counts_of(other)))

    @property
    def score(self) -> Fraction:
        return Fraction(2 * self.wins + self.draws, 2 * self.matches or 1)

    @property
    def net_rams(self) -> int:
        return self.rams_won - self.rams_lost

    @property
    def rams_per_match(self) -> Fraction:
        return Fraction(self.net_rams - self.fines, self.matches or 1)

    def merit(self, for_rams: bool, fined_ties: bool = True) -> tuple[Fraction, Fraction]:
        """What is played for, and then the other. More is better, and no rounding is involved.

        Up to release 2.0, fines played no part in breaking a tie on score.
        """
        if for_rams:
            return self.rams_per_match, self.score
        return self.score, Fraction(self.net_rams - self.fines * fined_ties)


_counts_of = operator.attrgetter(*(count.name for count in fields(Record)))


@dataclass(slots=True)
class Meetings:
    """The rounds between two sides, from the first one's point of view."""

    outcomes: Counter[tuple[int, float]] = field(default_factory=Counter)  # (matches, score)
    # Sums over rounds of: rams, deals, rams squared, rams times deals, deals squared.
    moments: list[int] = field(default_factory=lambda: [0] * 5)
    # The rounds whose deals other pairings had too: each with the arguments of `add`.
    shared: list[tuple[object, int, float, int, int]] = field(default_factory=list)

    def add(self, cards: object, matches: int, score: float, rams: int, deals: int) -> None:
        if isinstance(cards, str) and cards.startswith(SHARED_PREFIX):
            self.shared.append((cards, matches, score, rams, deals))
        self.outcomes[matches, score] += 1
        moments = self.moments
        moments[0] += rams
        moments[1] += deals
        moments[2] += rams * rams
        moments[3] += rams * deals
        moments[4] += deals * deals

    @property
    def matches(self) -> int:
        return sum(matches * rounds for (matches, _), rounds in self.outcomes.items())

    @property
    def score(self) -> float:
        return sum(score * rounds for (_, score), rounds in self.outcomes.items())


class Tally:
    def __init__(self) -> None:
        self.matches = 0
        self.fined_ties = True
        self.tests_rams = True  # where they are ranked by; up to release 2.0, Elo was tested
        self.records: defaultdict[str, Record] = defaultdict(Record)
        self._meetings: defaultdict[tuple[Pair, Pair], Meetings] = defaultdict(Meetings)
        self._first_legs: dict[tuple[object, Pair, Pair], tuple[float, int, int]] = {}

    def add(self, match: Summary) -> None:
        self.matches += 1
        north, east, south, west = match.players
        ns, ew = (north, south), (east, west)
        self._credit(ns, match.ns_score, match.ns_rams, match.cats)
        self._credit(ew, 1 - match.ns_score, -match.ns_rams, match.cats)
        if match.offender >= 0:
            self.records[match.players[match.offender]].forfeits += 1
            for name in set(ew if match.offender & 1 else ns):
                self.records[name].fines += match.fine
        for seat in match.false_bidders:
            self.records[match.players[seat]].false_bids += 1
        if len(self.records) > MOST_ENTRANTS:
            raise InputError(f"the logs have over {MOST_ENTRANTS} entrants", "rate fewer at a time")

        a, b, score, rams = ns, ew, match.ns_score, match.ns_rams
        if a == b:
            return  # a match against oneself measures nothing
        if b < a:
            a, b, score, rams = b, a, 1 - score, -rams
        first = self._first_legs.pop((match.cards, a, b), None)
        if first is None:
            self._first_legs[match.cards, a, b] = score, rams, match.deals
        else:
            self._meetings[a, b].add(
                match.cards, 2, first[0] + score, first[1] + rams, first[2] + match.deals
            )

    def absorb(self, other: "Tally") -> None:
        self.matches += other.matches
        for name, record in other.records.items():
            self.records[name] += record
        for sides, met in other.meetings().items():
            ours = self._meetings[sides]
            ours.outcomes += met.outcomes
            ours.shared += met.shared
            ours.moments = [x + y for x, y in zip(ours.moments, met.moments, strict=True)]

    def _credit(self, side: Pair, score: float, rams: int, cats: bool) -> None:
        for name in side if side[0] != side[1] else side[:1]:
            record = self.records[name]
            record.matches += 1
            if score == 1:
                record.wins += 1
                record.rams_won += rams
            elif score == 0:
                record.losses += 1
                record.rams_lost -= rams
                record.cats += cats
            else:
                record.draws += 1

    def meetings(self) -> dict[tuple[Pair, Pair], Meetings]:
        """Returns the results of each pair of sides.

        Call it last, since a leg whose fellow has not come is closed as a round by itself.
        """
        while self._first_legs:
            (cards, a, b), leg = self._first_legs.popitem()
            self._meetings[a, b].add(cards, 1, *leg)
        return dict(sorted(self._meetings.items()))
