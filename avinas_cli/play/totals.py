"""What the runner keeps of the rounds that it has: totals, and in a duel the test."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

from avinas_cli.errors import InputError
from avinas_cli.game.records import MatchRecord
from avinas_cli.game.rules import Terms
from avinas_cli.logs.documents import read_json
from avinas_cli.logs.summary import Summary
from avinas_cli.play.round import Thinking
from avinas_cli.results.manifest import SequentialTest
from avinas_cli.stats.sprt import Sprt, Verdict
from avinas_cli.stats.tally import Tally

Records = Callable[[], list[MatchRecord]]  # gives a round's two, which are seldom wanted whole


class Collector:
    def __init__(self, scheduled: int) -> None:
        self.tally = Tally()
        self.scheduled = scheduled
        self.counted = 0
        self.sprt: Sprt | None = None

    @property
    def complete(self) -> bool:
        return self.counted == self.scheduled

    def add(self, position: int, legs: list[Summary], records: Records) -> None:
        self.counted += 1
        for leg in legs:
            self.tally.add(leg)


class DuelCollector(Collector):
    """Counts rounds in schedule order, so that the verdict does not depend on which ends first."""

    sprt: Sprt

    def __init__(self, scheduled: int, test: SequentialTest, terms: Terms, new: str) -> None:
        super().__init__(scheduled)
        self.sprt = Sprt(test, terms)
        self.new = new
        self.deals = 0
        self.early: dict[int, tuple[list[Summary], Records]] = {}
        self.scorer = None
        if test.by_deals:
            from avinas_cli.stats.deal_scores import DealScorer  # NumPy is slow to import

            self.scorer = DealScorer()

    @property
    def complete(self) -> bool:
        return super().complete or self.sprt.verdict is not Verdict.INCONCLUSIVE

    def add(self, position: int, legs: list[Summary], records: Records) -> None:
        self.early[position] = legs, records
        while self.counted in self.early and not self.complete:
            legs, records = self.early.pop(self.counted)
            super().add(self.counted, legs, records)
            scores = [
                leg.ns_score if leg.players[0] == self.new else 1 - leg.ns_score for leg in legs
            ]
            rams = sum(_rams_of(self.new, leg) for leg in legs) / 2
            by_deals = self.scorer.score_of(self.new, records()) if self.scorer else None
            self.sprt.add(sum(scores), rams, by_deals)
            self.deals += legs[0].deals + legs[1].deals
            if self.complete and not self.deals:
                name = legs[0].players[legs[0].offender]
                raise InputError(
                    f"{name} could never take its seat, so there is no verdict",
                    "see why in the folder's bot-output, mend it, and use --fresh",
                )


def _rams_of(name: str, leg: Summary) -> int:
    ns_rams = leg.ns_rams + (leg.fine if leg.offender & 1 else -leg.fine)
    return ns_rams if leg.players[0] == name else -ns_rams


class Timing:
    """Adds up thinking times, which differ from run to run and so stay out of the log."""

    def __init__(self, file: Path | None = None) -> None:
        self.entrants: dict[str, Thinking] = {}
        with suppress(InputError):  # no result depends on it
            self.entrants = (file and read_json(file, dict[str, Thinking], "")) or {}

    def add(self, thinking: Iterable[tuple[str, Thinking]]) -> None:
        for name, more in thinking:
            total = self.entrants.get(name) or self.entrants.setdefault(name, Thinking())
            total.decisions += more.decisions
            total.seconds += more.seconds
            total.cpu_seconds_between_turns += more.cpu_seconds_between_turns
            total.second_chances += more.second_chances
            if more.longest_seconds > total.longest_seconds:
                total.longest_seconds = more.longest_seconds

    def absorb(self, other: "Timing") -> None:
        self.add(other.entrants.items())

    def rows(self) -> list[dict[str, Any]]:
        return [
            {
                "name": name,
                "decisions": time.decisions,
                "mean_ms": round(1000 * time.seconds / max(time.decisions, 1), 4),
                "longest_ms": round(1000 * time.longest_seconds, 4),
                "cpu_seconds_between_turns": round(time.cpu_seconds_between_turns, 3),
                "second_chances": time.second_chances,
            }
            for name, time in sorted(self.entrants.items())
        ]
