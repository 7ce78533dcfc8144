"""Why a bot loses: where its opponents did better on the same cards, and its commonest mistakes."""

import math
from collections import defaultdict
from collections.abc import Iterable
from itertools import islice
from typing import NamedTuple

from avinas_cli.game.actions import Phase
from avinas_cli.game.records import DealRecord, MatchRecord
from avinas_cli.game.seats import SEATS
from avinas_cli.logs.reading import LoggedMatch
from avinas_cli.logs.replay import Move, moves_of
from avinas_cli.solver.grading import Grade, worst_first
from avinas_cli.stats.deal_scores import DealScorer, Swing, rounds_of

MOST_ROUNDS = 1000
_KINDS_SHOWN = 3
_ELO_FOR_A_MATCH = 1600 / math.log(10)  # the slope of the Elo curve between equals


class Example(NamedTuple):
    match: str
    deal: int


class Part(NamedTuple):
    """The deals that the two legs of a round first played differently in this part of the game."""

    part: str
    better: int  # how many of them the entrant ended better than its opponent did
    worse: int
    elo: float  # about how much of its lead they make
    is_clear: bool  # or it may be luck
    worst: Example | None


class Habit(NamedTuple):
    kind: str
    times: int
    worst: Grade


class Weaknesses(NamedTuple):
    entrant: str
    rounds: int
    parts: list[Part]  # the worst first
    habits: list[Habit]


def weaknesses_of(name: str, matches: Iterable[LoggedMatch], grades: list[Grade]) -> Weaknesses:
    scorer, forfeits = DealScorer(), list[tuple[float, Example | None]]()
    swings = defaultdict[str, list[tuple[Swing, Example]]](list)
    for legs in islice(rounds_of(name, matches), MOST_ROUNDS):
        compared = scorer.compare(*legs)
        forfeits.append((compared.forfeits / 2, None))
        moves = [_moves_by_deal(leg) for leg in legs] if compared.deals else []
        for swing in compared.deals:
            ours, theirs = (one[swing.deal] for one in moves)
            first = next((a for a, b in zip(ours, theirs, strict=False) if a != b), None)
            leg = legs[first.seat & 1 if first else 0]  # in which that choice was the entrant's
            part = _part_of(leg.deals[swing.deal - 1], first)
            swings[part].append((swing, Example(leg.id, swing.deal)))
    gains: dict[str, list[tuple[float, Example | None]]] = {
        part: [(scorer.worth(swing), example) for swing, example in own]
        for part, own in swings.items()
    }
    if any(gain for gain, _ in forfeits):
        gains["forfeits"] = forfeits
    parts = [_summed(part, own, len(forfeits)) for part, own in gains.items()]
    parts.sort(key=lambda part: part.elo)
    return Weaknesses(name, len(forfeits), parts, _habits([g for g in grades if g.player == name]))


def _moves_by_deal(record: MatchRecord) -> defaultdict[int, list[Move]]:
    moves = defaultdict(list)
    for move in moves_of(record):
        moves[move.deal].append(move)
    return moves


def _part_of(deal: DealRecord, first: Move | None) -> str:
    """At the first difference, the two bots had the same cards and the same play before them."""
    if first and first.phase is Phase.KNOCK:
        return "knocking"
    if not first or first.phase is not Phase.PLAY or not deal.declarer:
        return "bidding"
    role = "declaring" if SEATS[first.seat].side is deal.declarer.side else "defending"
    return f"{role}, {'no sevens' if deal.bids else 'sevens'}"


def _summed(part: str, deals: list[tuple[float, Example | None]], rounds: int) -> Part:
    gains = [gain for gain, _ in deals]
    better, worse = sum(gain > 0 for gain in gains), sum(gain < 0 for gain in gains)
    elo = round(_ELO_FOR_A_MATCH * sum(gains) / rounds, 1)
    is_clear = abs(sum(gains)) > 2 * math.hypot(*gains)
    worst = min(deals, key=lambda deal: deal[0])[1] if worse else None
    return Part(part, better, worse, elo, is_clear, worst)


def _habits(grades: list[Grade]) -> list[Habit]:
    by_kind = defaultdict(list)
    for grade in worst_first(grades):
        if grade.kind:
            by_kind[grade.kind].append(grade)
    habits = [Habit(kind, len(own), own[0]) for kind, own in by_kind.items()]
    return sorted(habits, key=lambda habit: -habit.times)[:_KINDS_SHOWN]
