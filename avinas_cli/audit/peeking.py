"""Runs the statistical tests of whether an entrant's choices fit the hidden cards too well."""

from collections import defaultdict
from collections.abc import Callable, Container
from typing import Any, NamedTuple

import msgspec

from avinas_cli.audit.card_test import card_p_value, insight, observe_card
from avinas_cli.audit.exact_tests import exact_p_value, observe_knock, observe_lead
from avinas_cli.audit.findings import Finding, Kind
from avinas_cli.game.deal import Deal
from avinas_cli.game.records import MatchRecord
from avinas_cli.logs.replay import replay_match
from avinas_cli.workers import OnProgress, core_count, mapped

LEVEL = 0.01
MOST_DEALS = 10_000  # for each entrant, which bounds the time taken


class StatisticalTest(NamedTuple):
    """One test for peeking.

    `observe` is given each choice, as the deal before it and the action, and may pass it by.
    """

    observe: Callable[[Deal, int], Any | None]
    p_value: Callable[[list[Any]], float]  # of one entrant's observations, were it honest


TESTS = {
    "knocks": StatisticalTest(observe_knock, exact_p_value),
    "leads": StatisticalTest(observe_lead, exact_p_value),
    "cards": StatisticalTest(observe_card, card_p_value),
}

Observations = defaultdict[str, list[Any]]  # by test
Task = tuple[bytes, dict[tuple[int, int], str]]  # a record; who is to be tested, by deal and seat


class PeekingTests:
    def __init__(self) -> None:
        self._tasks: list[Task] = []
        self._seen: defaultdict[str, set[int]] = defaultdict(set)

    def add(self, record: MatchRecord) -> None:
        """An entrant's second go at the same hands is no new evidence, and is left out."""
        names, wanted = record.players.in_order(), {}
        for name in dict.fromkeys(names):
            seats, seen = [seat for seat in range(4) if names[seat] == name], self._seen[name]
            for number, deal in enumerate(record.deals, 1):
                if len(seen) < MOST_DEALS * len(seats):
                    for seat in seats:
                        if (hand := hash((deal.hands, seat))) not in seen:
                            seen.add(hand)
                            wanted[number, seat] = name
        if wanted:
            self._tasks.append((msgspec.json.encode(record), wanted))

    def run(
        self, entrants: Container[str], workers: int | None, progress: OnProgress
    ) -> tuple[list[dict[str, Any]], list[Finding]]:
        """A row for each of these entrants, and a note for each suspect."""
        names = sorted(name for name in self._seen if name in entrants)
        samples = {name: Observations(list) for name in names}
        tasks = [
            (record, theirs)
            for record, wanted in self._tasks
            if (theirs := {key: name for key, name in wanted.items() if name in samples})
        ]
        workers = min(workers or core_count(), len(tasks) // 2)
        for done, observed in enumerate(mapped(observe_match, tasks, workers), 1):
            for name, test, observation in observed:
                samples[name][test].append(observation)
            progress(done, len(tasks))
        rows = [
            {"name": name, **judge(sample, len(self._seen))} for name, sample in samples.items()
        ]
        return rows, [_suspicion(row["name"], row["p_value"]) for row in rows if row["suspected"]]


def observe_match(task: Task) -> list[tuple[str, str, Any]]:
    """Each observation, after its player's name and its test."""
    record = msgspec.json.decode(task[0], type=MatchRecord)
    names, observed = record.players.in_order(), []
    choices: list[tuple[Deal, int]] = []

    def note(deal: Deal, action: int) -> None:
        if (deal.number, deal.turn) in task[1] and deal.forced_action() < 0:
            choices.append((deal.copy(), action))

    for replayed in replay_match(record, note):
        for deal, action in () if replayed.problem else choices:
            for key, test in TESTS.items():
                if (observation := test.observe(deal, action)) is not None:
                    observed.append((names[deal.turn], key, observation))
        choices.clear()
    return observed


def judge(sample: Observations, entrants: int) -> dict[str, Any]:
    """Returns an entrant's p-value and insight.

    The p-value has Bonferroni's correction, for every test of every entrant.
    """
    least = min(test.p_value(sample[key]) for key, test in TESTS.items())
    p_value, estimate = min(len(TESTS) * entrants * least, 1.0), insight(sample["cards"])
    return {
        **{key: len(sample[key]) for key in TESTS},
        "insight": None if estimate is None else round(estimate, 3),
        "p_value": p_value,
        "suspected": p_value <= LEVEL,
    }


def _suspicion(name: str, p_value: float) -> Finding:
    message = f"its choices fit the hidden cards too well (p = {p_value:.2g}): suspicion, not proof"
    return Finding(kind=Kind.PEEKING, player=name, p_value=p_value, message=message)
