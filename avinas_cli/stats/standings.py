"""The standings that a tally gives, as typed values."""

import math
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import asdict
from typing import NamedTuple

from avinas_cli.errors import InputError, clip, suggest
from avinas_cli.results.manifest import RankBy
from avinas_cli.stats.intervals import student_95
from avinas_cli.stats.table import HeadToHead, LeagueTable, Standing
from avinas_cli.stats.tally import Meetings, Pair, Tally


class _RamsPerDeal(NamedTuple):
    rate: float
    low: float | None
    high: float | None


def standings_of(
    tally: Tally,
    ram_value: float | None = None,
    rank_by: RankBy = RankBy.SCORE,
    reached: Mapping[str, int] | None = None,
    anchor: str | None = None,
) -> LeagueTable:
    """How far an entrant `reached` in a knockout comes before all. An `anchor` is rated 0."""
    from avinas_cli.stats.ratings import Ratings  # NumPy is slow to import

    meetings, names = tally.meetings(), sorted(tally.records)
    ratings = Ratings(names, meetings) if names else None

    if anchor is not None and anchor not in names:
        problem = f"--anchor: {clip(anchor)!r} has no match that counts"
        raise InputError(problem, suggest(anchor, names))

    def merit(name: str) -> tuple[object, ...]:
        elo = round(ratings.rating(name), 6) if ratings and rank_by is RankBy.ELO else 0
        own = tally.records[name].merit(rank_by is RankBy.RAMS, tally.fined_ties)
        return (reached or {}).get(name, 0), elo, own

    def is_above(name: str, other: str) -> bool:
        assert ratings is not None
        if rank_by is RankBy.RAMS and tally.tests_rams:
            return _leads_in_rams(name, other, tally, meetings)
        return ratings.is_above(name, other)

    names = sorted(names, key=merit, reverse=True)
    merits = [merit(name) for name in names]
    rams_per_deal = _rams_per_deal(names, meetings)
    rows: list[Standing] = []
    heads: list[str] = []  # the first entrant of each group that can be compared
    for at, name in enumerate(names):
        assert ratings is not None
        record = tally.records[name]
        rating, margin = ratings.rating(name), ratings.margin(name)
        if anchor:
            if not ratings.comparable(name, anchor):
                problem = f"--anchor: no chain of matches links {name} to {anchor}"
                raise InputError(problem, "leave it out with --exclude")
            rating, margin = ratings.lead(name, anchor)
        head = next((head for head in heads if ratings.comparable(head, name)), name)
        if head == name:
            heads.append(name)
        is_last = at + 1 == len(names)
        place = merits.index(merits[at]) + 1
        money = (
            None if ram_value is None else _tidy(ram_value * (record.net_rams - record.fines), 4)
        )
        is_for_rams = rank_by is RankBy.RAMS
        row = Standing(
            rank=at + 1,
            name=name,
            score=round(float(record.score), 6),
            **{key: count for key, count in asdict(record).items() if key != "fines"},
            net_rams=record.net_rams,
            elo=_tidy(rating, 1),
            elo_low=_tidy(rating - margin, 1),
            elo_high=_tidy(rating + margin, 1),
            group=heads.index(head) + 1,
            separated_from_next=None if is_last else is_above(name, names[at + 1]),
            rams_per_deal=rams_per_deal[name].rate,
            rams_per_deal_low=rams_per_deal[name].low,
            rams_per_deal_high=rams_per_deal[name].high,
            money=money,
            place=place,
            tied=place <= at or (not is_last and merits[at + 1] == merits[at]),
            fines=record.fines if is_for_rams or money is not None else None,
            rams_per_match=_tidy(float(record.rams_per_match), 4) if is_for_rams else None,
            beats_anchor=_verdict(rating, margin) if anchor and name != anchor else None,
        )
        rows.append(row)
    return LeagueTable(
        matches=tally.matches,
        standings=rows,
        head_to_head=_head_to_head(meetings),
        rank_by=rank_by,
        anchor=anchor,
        warning=None if rank_by is RankBy.ELO or reached else _unequal(rows, meetings, rank_by),
    )


def _leads_in_rams(
    name: str, other: str, tally: Tally, meetings: dict[tuple[Pair, Pair], Meetings]
) -> bool:
    """Whether its lead in rams a match is too large to be luck, with each round as one trial."""
    ours, theirs = tally.records[name], tally.records[other]
    # A forfeit is rare, and its fine is large, so each one counts as a matter of luck.
    variance = sum((one.fines / one.matches) ** 2 / max(one.forfeits, 1) for one in (ours, theirs))
    samples: list[tuple[int, float, float]] = []  # each with its size, its sum and its squares
    on_the_same_deals: defaultdict[object, float] = defaultdict(float)  # these count as one round
    for (a, b), met in meetings.items():
        weight = ((name in a) - (name in b)) / ours.matches
        weight -= ((other in a) - (other in b)) / theirs.matches
        if weight and len(met.shared) == met.outcomes.total():
            for seed, _, _, rams, _ in met.shared:
                on_the_same_deals[seed] += weight * rams
        elif weight:
            samples.append(
                (met.outcomes.total(), weight * met.moments[0], weight**2 * met.moments[2])
            )
    if leads := on_the_same_deals.values():
        samples.append((len(leads), sum(leads), sum(lead**2 for lead in leads)))
    for rounds, total, squares in samples:
        variance += max(rounds * squares - total**2, 0) / (rounds - 1) if rounds > 1 else squares
    freedom = sum(max(rounds - 1, 1) for rounds, _, _ in samples)
    lead = float(ours.rams_per_match - theirs.rams_per_match)
    return freedom > 0 and lead > student_95(freedom) * math.sqrt(variance)


def _verdict(lead: float, margin: float) -> str:
    if abs(lead) <= margin:
        return "unclear"
    return "yes" if lead > 0 else "no"


def _unequal(
    rows: list[Standing], meetings: dict[tuple[Pair, Pair], Meetings], rank_by: RankBy
) -> str | None:
    """Says so if who met whom has put the stronger of two entrants lower."""
    counts = {met.matches for met in meetings.values()}
    if len(counts) == 1 and len(meetings) >= len(rows) * (len(rows) - 1) // 2:
        return None
    weakest: dict[int, Standing] = {}  # so far, in each group
    gap, text = 1.0, None
    for row in rows:
        above = weakest.setdefault(row.group, row)
        if row.elo - above.elo > gap:
            gap = row.elo - above.elo
            text = (
                f"The entrants met unequal opponents, so ranking by {rank_by} puts {row.name}"
                f" ({row.elo:+.0f} Elo) below {above.name} ({above.elo:+.0f});"
                " `avinas standings --rank-by elo` allows for that."
            )
        weakest[row.group] = min(above, row, key=lambda one: one.elo)
    return text


def _tidy(value: float, digits: int) -> float:
    return round(value, digits) + 0.0  # adding zero turns -0.0 into 0.0


def _head_to_head(meetings: dict[tuple[Pair, Pair], Meetings]) -> dict[str, dict[str, HeadToHead]]:
    totals: defaultdict[tuple[str, str], list[float]] = defaultdict(lambda: [0, 0])
    for (a, b), met in meetings.items():
        matches, score = met.matches, met.score
        for ours, theirs, won in ((a, b, score), (b, a, matches - score)):
            for pair in {(name, rival) for name in ours for rival in theirs if name != rival}:
                totals[pair][0] += matches
                totals[pair][1] += won
    table: dict[str, dict[str, HeadToHead]] = {}
    for (name, rival), (played, won) in sorted(totals.items()):
        table.setdefault(name, {})[rival] = HeadToHead(int(played), round(won / played, 6))
    return table


def _rams_per_deal(
    names: list[str], meetings: dict[tuple[Pair, Pair], Meetings]
) -> dict[str, _RamsPerDeal]:
    """A ratio of sums over rounds, with the delta method's interval."""
    sums = {name: [0] * 6 for name in names}
    shared: defaultdict[tuple[str, object], list[tuple[int, int]]] = defaultdict(list)
    for (a, b), met in meetings.items():
        rams, deals, rams_rams, rams_deals, deals_deals = met.moments
        for side, sign in ((a, 1), (b, -1)):
            terms = (met.outcomes.total(), sign * rams, deals, rams_rams, sign * rams_deals)
            for name in set(side):
                sums[name] = [x + y for x, y in zip(sums[name], (*terms, deals_deals), strict=True)]
                for seed, _, _, won, length in met.shared:
                    shared[name, seed].append((sign * won, length))
    for (name, _), parts in shared.items():  # an entrant's rounds on the same deals count as one
        rams, deals = map(sum, zip(*parts, strict=True))
        merged = [(1, rams, deals), *((-1, *part) for part in parts)]
        changes = [(k, 0, 0, k * r * r, k * r * d, k * d * d) for k, r, d in merged]
        sums[name] = list(map(sum, zip(sums[name], *changes, strict=True)))
    rows = {}
    for name, (rounds, rams, deals, rams_rams, rams_deals, deals_deals) in sums.items():
        rate = rams / deals if deals else 0.0
        low = high = None
        if rounds > 1 and deals:
            residue = max(rams_rams - 2 * rate * rams_deals + rate * rate * deals_deals, 0)
            margin = student_95(rounds - 1) * math.sqrt(residue * rounds / (rounds - 1)) / deals
            low, high = _tidy(rate - margin, 4), _tidy(rate + margin, 4)
        rows[name] = _RamsPerDeal(_tidy(rate, 4), low, high)
    return rows
