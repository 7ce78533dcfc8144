"""The standings that a tally gives, as plain data."""

import math
from collections import defaultdict
from dataclasses import asdict
from fractions import Fraction
from typing import Any

from avinas_cli.stats.tally import Meetings, Pair, Record, Tally

Row = dict[str, Any]


def standings_of(tally: Tally, ram_value: float | None = None) -> dict[str, Any]:
    """What standings.json holds."""
    from avinas_cli.stats.ratings import Ratings  # NumPy is slow to import

    meetings = tally.meetings()
    names = sorted(tally.records, key=lambda name: (*_rank(tally.records[name]), name))
    ratings = Ratings(names, meetings) if names else None
    rams_per_deal = _rams_per_deal(names, meetings)
    rows: list[Row] = []
    heads: list[str] = []  # the first entrant of each group that can be compared
    for place, name in enumerate(names):
        assert ratings is not None
        record = tally.records[name]
        rating, margin = ratings.rating(name), ratings.margin(name)
        head = next((head for head in heads if ratings.comparable(head, name)), name)
        heads += [name] if head == name else []
        following = names[place + 1 : place + 2]
        row = {
            "rank": place + 1,
            "name": name,
            "score": round((record.wins + record.draws / 2) / record.matches, 6),
            **asdict(record),
            "net_rams": record.rams_won - record.rams_lost,
            "elo": _tidy(rating, 1),
            "elo_low": _tidy(rating - margin, 1),
            "elo_high": _tidy(rating + margin, 1),
            "group": heads.index(head) + 1,
            "separated_from_next": ratings.is_above(name, *following) if following else None,
            **rams_per_deal[name],
        }
        if ram_value is not None:
            row["money"] = _tidy(ram_value * (record.rams_won - record.rams_lost), 4)
        rows.append(row)
    return {"matches": tally.matches, "standings": rows, "head_to_head": _head_to_head(meetings)}


def _rank(record: Record) -> tuple[Fraction, int]:
    score = Fraction(2 * record.wins + record.draws, record.matches)
    return -score, record.rams_lost - record.rams_won


def _tidy(value: float, digits: int) -> float:
    return round(value, digits) + 0.0  # adding zero turns -0.0 into 0.0


def _head_to_head(meetings: dict[tuple[Pair, Pair], Meetings]) -> dict[str, dict[str, Row]]:
    totals: defaultdict[tuple[str, str], list[float]] = defaultdict(lambda: [0, 0])
    for (a, b), met in meetings.items():
        matches, score = met.matches, met.score
        for ours, theirs, won in ((a, b, score), (b, a, matches - score)):
            for pair in {(name, rival) for name in ours for rival in theirs if name != rival}:
                totals[pair][0] += matches
                totals[pair][1] += won
    table: dict[str, dict[str, Row]] = {}
    for (name, rival), (played, won) in sorted(totals.items()):
        table.setdefault(name, {})[rival] = {"matches": played, "score": round(won / played, 6)}
    return table


def _rams_per_deal(names: list[str], meetings: dict[tuple[Pair, Pair], Meetings]) -> dict[str, Row]:
    """A ratio of sums over rounds, with the delta method's interval."""
    sums = {name: [0] * 6 for name in names}
    for (a, b), met in meetings.items():
        rams, deals, rams_rams, rams_deals, deals_deals = met.moments
        for side, sign in ((a, 1), (b, -1)):
            terms = (met.outcomes.total(), sign * rams, deals, rams_rams, sign * rams_deals)
            for name in set(side):
                sums[name] = [x + y for x, y in zip(sums[name], (*terms, deals_deals), strict=True)]
    rows = {}
    for name, (rounds, rams, deals, rams_rams, rams_deals, deals_deals) in sums.items():
        rate = rams / deals if deals else 0.0
        low = high = None
        if rounds > 1 and deals:
            residue = max(rams_rams - 2 * rate * rams_deals + rate * rate * deals_deals, 0)
            margin = _student_95(rounds - 1) * math.sqrt(residue * rounds / (rounds - 1)) / deals
            low, high = _tidy(rate - margin, 4), _tidy(rate + margin, 4)
        rows[name] = {
            "rams_per_deal": _tidy(rate, 4),
            "rams_per_deal_low": low,
            "rams_per_deal_high": high,
        }
    return rows


def _student_95(degrees: int) -> float:
    """The 97.5% point of Student's t: exact for one degree of freedom, and never 6% off."""
    return 1.96 + 2.37 / degrees + 2.8 / degrees**2 + 5.576 / degrees**3
