"""How each entrant fares in each role, for `standings --detail`."""

from collections import Counter, defaultdict

from avinas_cli.game.records import MatchRecord
from avinas_cli.game.seats import SEAT_NUMBER, SIDE_NUMBER

ROLES = ("sevens_declared", "sevens_defended", "no_sevens_declared", "no_sevens_defended")
CONTESTS = (*ROLES, "knocks", "counter_knocks")
KEYS = (*(key for name in CONTESTS for key in (name, f"{name}_won")), "bids", "cats_given")


class Detail:
    def __init__(self) -> None:
        self._counts: defaultdict[str, Counter[str]] = defaultdict(Counter)

    def add(self, record: MatchRecord) -> None:
        seats = [self._counts[name] for name in record.players.in_order()]
        # A side's deal counts once for an entrant, whether it holds one seat or both.
        sides = [[seats[s]] if seats[s] is seats[s + 2] else seats[s::2] for s in (0, 1)]
        for deal in record.deals:
            for seat, bid in (deal.bids or {}).items():
                seats[SEAT_NUMBER[seat]]["bids"] += bid is not None
            if deal.penalty is None or deal.declarer is None:
                continue
            declarers, losers = SEAT_NUMBER[deal.declarer] & 1, SIDE_NUMBER[deal.penalty.side]
            game = "no_sevens" if deal.bids else "sevens"
            for side in (0, 1):
                for counts in sides[side]:
                    role = "declared" if side == declarers else "defended"
                    _count(counts, f"{game}_{role}", side != losers)
            for kind, seat in zip(("knocks", "counter_knocks"), deal.knocks or (), strict=False):
                _count(seats[SEAT_NUMBER[seat]], kind, SEAT_NUMBER[seat] & 1 != losers)
        if record.result.reason == "cats" and record.result.winner:
            for counts in sides[SIDE_NUMBER[record.result.winner]]:
                counts["cats_given"] += 1

    def of(self, name: str) -> dict[str, int]:
        return {key: self._counts[name][key] for key in KEYS}


def _count(counts: Counter[str], contest: str, won: bool) -> None:
    counts[contest] += 1
    counts[f"{contest}_won"] += won
