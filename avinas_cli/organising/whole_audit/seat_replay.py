"""Replays each seat of one match alone, and compares its choices with the log."""

from collections.abc import Iterator
from contextlib import ExitStack
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import msgspec

from avinas_cli.audit.findings import Kind
from avinas_cli.entrants.entrant import Entrant
from avinas_cli.errors import InputError, clip
from avinas_cli.game.actions import describe_action
from avinas_cli.game.records import MatchRecord
from avinas_cli.hosting.advice import advise
from avinas_cli.hosting.host import Host
from avinas_cli.hosting.specs import Fault, Isolation, Limits, Source
from avinas_cli.logs.choices import DealWithChoices, deals_with_choices
from avinas_cli.logs.reading import LoggedMatch
from avinas_cli.logs.replay import trick_of
from avinas_cli.play.seat_alone import ask_again, history_of

CONFIRMATIONS = 2  # further replays, each with a new import, of a seat that has differed

Task = tuple[int, bytes, dict[int, Entrant]]  # a line, its record, and who to replay in each seat


class SeatResult(NamedTuple):
    name: str
    seat: int
    decisions: int
    kind: Kind | None = None  # None if it did just as the log says
    message: str = ""
    deal: int | None = None
    trick: int | None = None


class Replayer:
    """Replays the seats of matches, each by itself.

    It keeps processes between matches, so close it. Those of a worker go when the worker does.
    """

    def __init__(self, limits: Limits, hashes_varied: bool) -> None:
        self.limits = limits
        self.hashes_varied = hashes_varied
        self.hosts = ExitStack()

    @cached_property
    def _sandbox(self) -> Host:
        return self.hosts.enter_context(Host(self.limits))

    @cached_property
    def _own_process(self) -> Host:
        return Host(msgspec.structs.replace(self.limits, isolation=Isolation.AUTO))

    def __call__(self, task: Task) -> tuple[int, str, list[SeatResult]]:
        line, text, entrants = task
        record = msgspec.json.decode(text, type=MatchRecord)
        try:
            deals = list(deals_with_choices(LoggedMatch(Path(), line, record)))
        except InputError:
            return line, record.id, []  # the audit has a finding about that
        return line, record.id, [self._judge(record, deals, *pair) for pair in entrants.items()]

    def _judge(
        self, record: MatchRecord, deals: list[DealWithChoices], seat: int, entrant: Entrant
    ) -> SeatResult:
        choices = [choice for one in deals for choice in one.choices if choice[0].turn == seat]
        logged = [action for _, action in choices]
        result = SeatResult(entrant.name, seat, len(logged))
        if not logged:
            return result
        host = self._own_process if entrant.at(seat).source.bundled else self._sandbox
        history = list(history_of(deals, seat))
        first = ask_again(host, record, entrant, seat, history, to_the_end=True)
        if first.answers == logged:
            return result
        at = first.first_difference
        deal = choices[len(first.answers) if at is None else at][0]
        result = result._replace(deal=deal.number, trick=trick_of(deal))
        for new_host in self._new_hosts(entrant, seat):
            with new_host:
                again = ask_again(new_host, record, entrant, seat, history, to_the_end=True)
            if again.answers != first.answers:
                message = "given the same views and seed again, it chooses differently"
                return result._replace(kind=Kind.UNREPEATABLE, message=message)
        if at is None:
            assert first.fault
            message = _failure(first.fault, entrant.at(seat).source, host.limits)
            return result._replace(kind=Kind.CANNOT_RUN_ALONE, message=message)
        was, now = (describe_action(deal.phase, answers[at]) for answers in (logged, first.answers))
        message = f"it chose {was}, but alone, with the same views and seed, it chooses {now}"
        return result._replace(kind=Kind.OUTSIDE_INFORMATION, message=message)

    def _new_hosts(self, entrant: Entrant, seat: int) -> Iterator[Host]:
        """An inline bot's sets were ordered by chance, so there its replays must vary that too."""
        for number in range(0 if entrant.at(seat).source.bundled else CONFIRMATIONS):
            hash_seed = (number + 1) * self.hashes_varied
            yield Host(msgspec.structs.replace(self.limits, hash_seed=hash_seed))


def _failure(fault: Fault, source: Source, limits: Limits) -> str:
    printed = getattr(fault, "__notes__", [""])[0]
    advice = advise(f"{printed}\n{fault}", source, limits)
    why = clip(str(fault).strip().rpartition("\n")[2], 200)
    failure = f"alone in the sandbox it fails: {why}"
    return f"{failure}; {advice}" if advice else failure
