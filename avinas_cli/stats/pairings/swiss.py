"""A Swiss: in each stage, entrants meet those with the nearest scores that they have not met."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from fractions import Fraction

from avinas_cli.stats.pairings.matching import complete
from avinas_cli.stats.pairings.scores import Fixture, Scores, total
from avinas_cli.stats.tally import Pair, Record

_BYE = ""  # stands in for an entrant, so that nobody has two byes


def most_stages(entrants: int) -> int:
    """Up to here each entrant has half of the field left to meet, so a pairing always exists."""
    return (entrants + 1) // 2


def usual_stages(entrants: int) -> int:
    return min(2 * (entrants - 1).bit_length(), most_stages(entrants))


class Table:
    def __init__(self, seeded: list[str], is_for_rams: bool, fined_ties: bool = True) -> None:
        self.seeded = seeded
        self._rule = (is_for_rams, fined_ties)
        self.records: defaultdict[str, Record] = defaultdict(Record)
        self.met: defaultdict[str, set[str]] = defaultdict(set)

    def enter(self, pairs: list[Pair], records: dict[str, Record]) -> None:
        idle = set(self.seeded).difference(*pairs)
        for a, b in (*pairs, *((name, _BYE) for name in idle)):
            self.met[a].add(b)
            self.met[b].add(a)
        for name, record in records.items():
            self.records[name] += record

    def pairs(self, barred: Iterable[str] = ()) -> list[Pair]:
        barred = set(barred)
        order = [name for name in self._best_first() if name not in barred]
        if not self.met:  # the top half meets the bottom half, and the last has any bye
            half = len(order) // 2
            return _tidy(zip(order[:half], order[half:], strict=False))
        if len(order) % 2:
            resting = next((n for n in reversed(order) if _BYE not in self.met[n]), order[-1])
            order.remove(resting)
            return _tidy(self._match(order, [(resting, _BYE)]))
        return _tidy(self._match(order, []))

    def completed(self, pairs: list[Pair], barred: Iterable[str]) -> list[Pair]:
        """Those pairs, changed if that leaves fewer idle, or spares somebody a second bye."""
        barred = set(barred)
        order = [name for name in self._best_first() if name not in barred]
        opponent = {a: b for pair in pairs for a, b in (pair, pair[::-1])}

        def may_meet(a: str, b: str) -> bool:
            return b not in self.met.get(a, ())

        if len(order) % 2:
            complete([*order, _BYE], opponent, may_meet)
            if _BYE in opponent:
                del opponent[opponent.pop(_BYE)]
        complete(order, opponent, may_meet)
        return _tidy((a, b) for a, b in opponent.items() if a < b)

    def _best_first(self) -> list[str]:
        merits = {name: self.records[name].merit(*self._rule) for name in self.seeded}

        def standing(name: str) -> tuple[Fraction, ...]:
            rivals = [merits[rival][0] for rival in self.met.get(name, ()) if rival in merits]
            return merits[name][0], Fraction(sum(rivals), len(rivals) or 1), merits[name][1]

        return sorted(self.seeded, key=standing, reverse=True)

    def _match(self, waiting: list[str], byes: list[Pair]) -> list[Pair]:
        pairs: list[Pair] = []
        while waiting:
            first = waiting.pop(0)
            second = next((name for name in waiting if name not in self.met[first]), None)
            if second is not None:
                waiting.remove(second)
                pairs.append((first, second))
            elif waiting:
                second = waiting.pop(0)
                if not self._split(pairs, first, second):
                    self._split(byes, first, second)
        return pairs + byes

    def _split(self, pairs: list[Pair], first: str, second: str) -> bool:
        """Two that have met take an opponent each from the lowest pair that allows it."""
        for at in reversed(range(len(pairs))):
            for a, b in (pairs[at], pairs[at][::-1]):
                if a not in self.met[first] and b not in self.met[second]:
                    pairs[at : at + 1] = (a, first), (b, second)
                    return True
        return False


def _tidy(pairs: Iterable[Pair]) -> list[Pair]:
    return sorted((min(pair), max(pair)) for pair in pairs if _BYE not in pair)


def swiss_fixtures(scores: Scores) -> Iterator[Fixture]:
    """What should be played in each stage, given the pairings and results that came before it."""
    league = scores.competition.league
    table = Table(league.names, scores.is_for_rams, scores.competition.shape.fined_ties)
    for number in range(1, scores.competition.shape.stages + 1):
        name = f"{number:03}"
        played = scores.of(name)
        pairs = table.pairs(scores.rulings.unpaired)
        if scores.competition.shape.full_pairings:
            pairs = table.completed(pairs, scores.rulings.unpaired)
        if not pairs and not played:
            return
        yield Fixture(name, pairs, league.rounds)
        if not played:
            return
        table.enter(played.pairs, {name: total(played, name) for name in league.names})
