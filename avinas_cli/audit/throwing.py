"""Tests whether an entrant loses to one opponent on purpose. docs/auditing.md has the method.

Its results must be worse against that opponent than their strengths explain, and its own choices
must be worse too. Only sevens games count, since losing one of those never does a side any good.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import product
from typing import Any, NamedTuple

import msgspec
import numpy as np

from avinas_cli.audit.findings import Finding, Kind
from avinas_cli.audit.thrown_choices import TESTS, Choice, choices_in, deficit
from avinas_cli.game.records import MatchRecord
from avinas_cli.game.seats import Side
from avinas_cli.workers import OnProgress, core_count, mapped

LEVEL = 0.005
LEAST_MATCHES = 6
MOST_MATCHES = 100  # of each pairing, which bounds the time taken
LEAST_SHORTFALL = 2  # in standard errors. With less, an entrant's choices are not looked at

Pair = tuple[str, str]  # the one that may give, and the one that would gain


class Result(NamedTuple):
    """One side's, in a match."""

    rams: int  # those that it gave the other side, less those that it took
    games: int  # the sevens games


def result_of(record: MatchRecord) -> Result:
    """Returns the rams that North and South won in a match, and its number of sevens games."""
    penalties = [deal.penalty for deal in record.deals if deal.penalty and deal.penalty.rams]
    rams = sum((one.rams or 0) * (-1 if one.side is Side.NS else 1) for one in penalties)
    return Result(rams, len(penalties))


class ThrowingTests:
    def __init__(self) -> None:
        self._records: list[tuple[bytes, Sequence[str]]] = []
        self._results: defaultdict[Pair, list[Result]] = defaultdict(list)
        self._seen: set[int] = set()
        self._new: set[frozenset[str]] = set()

    def add(self, record: MatchRecord, is_new: bool = True) -> None:
        """A pairing with no new match is only a yardstick for others. No match is taken twice."""
        names = record.players.in_order()
        pairs = {(a, b) for a, b in product(names[::2], names[1::2]) if a != b}
        pairs = {pair for pair in pairs if len(self._results.get(pair, ())) < MOST_MATCHES}
        key = hash((names, *(deal.hands for deal in record.deals[:1])))
        result = result_of(record)
        if not pairs or not result.games or key in self._seen:
            return
        self._seen.add(key)
        self._new.update(map(frozenset, pairs) if is_new else ())
        self._records.append((msgspec.json.encode(record), names))
        for north, east in pairs:
            self._results[north, east].append(result)
            self._results[east, north].append(result._replace(rams=-result.rams))

    def run(
        self, entrant: str | None, workers: int | None, progress: OnProgress
    ) -> tuple[list[dict[str, Any]], list[Finding]]:
        """A row for each entrant, or for those that concern that one, and a note for each gift."""
        shortfalls = shortfalls_in(self._results)
        asked = [pair for pair in shortfalls if frozenset(pair) in self._new]
        short = [pair for pair in asked if shortfalls[pair] >= LEAST_SHORTFALL]
        short = [pair for pair in short if entrant in (None, *pair)]
        choices = self._choices_of({giver for giver, _ in short}, workers, progress)
        tested = [judge(pair, choices[pair[0]], shortfalls) for pair in short]
        judged = Counter(giver for giver, _ in asked)
        names = {giver for giver, _ in self._results if entrant in (None, giver)}
        rows = []
        for name in sorted(names.union(row["name"] for row in tested if row["suspected"])):
            own = (row for row in tested if row["name"] == name)
            least = min(own, key=lambda row: row["p_value"], default={"suspected": False})
            rows.append({"name": name, "opponents": judged[name], **least})
        return rows, [_suspicion(row) for row in tested if row["suspected"]]

    def _choices_of(
        self, suspects: set[str], workers: int | None, progress: OnProgress
    ) -> defaultdict[str, list[Choice]]:
        tasks = [
            (number, record, theirs)
            for number, (record, names) in enumerate(self._records)
            if (theirs := suspects.intersection(names))
        ]
        choices = defaultdict(list)
        workers = min(workers or core_count(), len(tasks) // 2)
        for done, found in enumerate(mapped(_observe, tasks, workers), 1):
            for choice in found:
                choices[choice.player].append(choice)
            progress(done, len(tasks))
        return choices


def _observe(task: tuple[int, bytes, set[str]]) -> list[Choice]:
    number, record, players = task
    return choices_in(msgspec.json.decode(record, type=MatchRecord), number, players)


def shortfalls_in(results: dict[Pair, list[Result]]) -> dict[Pair, float]:
    """Returns by how many standard errors each entrant did worse than expected against each.

    What is expected is the difference of their two strengths.

    A pair is left out if no other matches say how it should have done.
    """
    pairs = [pair for pair in sorted(results) if pair[0] < pair[1]]
    place = {name: at for at, name in enumerate(sorted({giver for giver, _ in results}))}
    if not pairs:
        return {}
    first, second = np.array([[place[name] for name in pair] for pair in pairs]).T
    rams, games = np.array([np.sum(results[pair], axis=0) for pair in pairs]).T
    rates = rams / games
    # Strengths by least squares, in rams a game.
    links, totals = np.zeros((len(place), len(place))), np.zeros(len(place))
    links[first, second] = links[second, first] = games
    np.add.at(totals, first, rams)
    np.add.at(totals, second, -rams)
    inverse = np.linalg.pinv(np.diag(links.sum(axis=0)) - links, rcond=1e-10, hermitian=True)
    strengths = inverse @ totals
    misses = rates - (strengths[first] - strengths[second])
    leverages = inverse[first, first] + inverse[second, second] - 2 * inverse[first, second]
    noise = np.mean(list(_squared_misses(results, pairs, rates)) or [0])
    shortfalls = {}
    for at, (a, b) in enumerate(pairs):
        variance = noise * (1 / games[at] - leverages[at])
        if variance > 1e-9 and len(results[a, b]) >= LEAST_MATCHES:
            shortfalls[b, a] = float(misses[at] / math.sqrt(variance))
            shortfalls[a, b] = -shortfalls[b, a]
    return shortfalls


def _squared_misses(
    results: dict[Pair, list[Result]], pairs: list[Pair], rates: Sequence[float]
) -> Iterator[float]:
    """Yields, for each match, an estimate of the variance of one game's rams."""
    for pair, rate in zip(pairs, rates, strict=True):
        if len(results[pair]) >= LEAST_MATCHES:
            for rams, games in results[pair]:
                yield (rams - rate * games) ** 2 / games


def judge(pair: Pair, choices: list[Choice], shortfalls: dict[Pair, float]) -> dict[str, Any]:
    """Takes the test that says most, with Bonferroni's correction for each test of each pair."""
    deficits = {
        test: deficit([one for one in choices if one.test == test], pair[1]) for test in TESTS
    }
    test = min(deficits, key=lambda test: deficits[test].p_value)
    p_value = min(deficits[test].p_value * len(TESTS) * len(shortfalls), 1.0)
    return {
        "name": pair[0],
        "gainer": pair[1],
        "shortfall": round(shortfalls[pair], 1),
        "test": test,
        "sound_against_gainer": round(deficits[test].sound, 3),
        "sound_against_rest": round(deficits[test].usual, 3),
        "p_value": p_value,
        "suspected": p_value <= LEVEL,
    }


def _suspicion(row: dict[str, Any]) -> Finding:
    message = (
        f"it may be losing to {row['gainer']} on purpose: its {row['test']} are sound"
        f" {row['sound_against_gainer']:.0%} of the time against that entrant, and"
        f" {row['sound_against_rest']:.0%} against the rest (p = {row['p_value']:.2g}):"
        " suspicion, not proof"
    )
    who = {"player": row["name"], "gainer": row["gainer"]}
    return Finding(kind=Kind.THROWING, **who, p_value=row["p_value"], message=message)
