"""Walks through a recorded match for those that show or study it, and do not audit it."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from avinas_cli.errors import InputError, clip, suggest
from avinas_cli.game.actions import OVER, IllegalMove, Phase
from avinas_cli.game.deal import Deal
from avinas_cli.game.scoring import Sheet
from avinas_cli.game.seeds import normalise
from avinas_cli.logs.reading import Entry
from avinas_cli.logs.replaying import Watcher, dealt_cards, replay_deal
from avinas_cli.logs.schema import MatchRecord, Penalty


class Replayed(NamedTuple):
    number: int
    deal: Deal | None  # as far as it could be replayed; None if its hands are not a pack
    problem: str | None


class Move(NamedTuple):
    deal: int
    seat: int
    phase: Phase
    trick: int
    action: int


def after_penalty(sheet: Sheet, penalty: Penalty | None) -> Sheet:
    if penalty is None:
        return sheet
    # No real penalty is near these bounds, which keep a forged one from overflowing the sheet.
    pips, rams = (min(max(amount or 0, 0), 99) for amount in (penalty.pips, penalty.rams))
    return sheet.with_pips(penalty.side, pips).with_rams(penalty.side, rams)


def replay_match(record: MatchRecord, watch: Watcher | None = None) -> Iterator[Replayed]:
    sheet = Sheet()
    for number, recorded in enumerate(record.deals, 1):
        cards = dealt_cards(recorded.hands)
        if cards is None:
            yield Replayed(number, None, "the hands are not one pack")
        else:
            deal, problem = Deal(record.terms, sheet, number, cards), None
            try:
                replay_deal(deal, recorded, watch)
            except IllegalMove as error:
                problem = str(error)
            if not problem and deal.phase is not OVER and number < len(record.deals):
                problem = "the deal is unfinished"
            yield Replayed(number, deal, problem)
        sheet = after_penalty(sheet, recorded.penalty)


def moves_of(record: MatchRecord) -> list[Move]:
    moves = []

    def note(deal: Deal, action: int) -> None:
        moves.append(Move(deal.number, deal.turn, deal.phase, len(deal.played) // 4 + 1, action))

    for _ in replay_match(record, note):
        pass
    return moves


def find_match(entries: Iterable[Entry], match_id: str | None, line: int | None) -> Entry:
    """The one match of a log that has that id and starts on that line, where they are given."""
    log = Path()
    wanted = match_id and normalise(match_id)
    found: list[Entry] = []
    ids: list[str] = []
    for entry in entries:
        log = entry.file
        if wanted in (None, entry.record.id) and line in (None, entry.line):
            if found and found[0].record != entry.record:
                places = f"lines {found[0].line} and {entry.line}"
                fix = f"with that id ({places}); add --line" if wanted else "here; add --match ID"
                raise InputError(f"{log}: there is more than one match {fix}")
            found = found or [entry]
        elif len(ids) < 1000:
            ids.append(entry.record.id)
    if found:
        return found[0]
    if wanted and line is None and ids:
        sides, slash, rest = wanted.partition("/")
        in_order = "~".join(sorted(sides.split("~"))) + slash + rest
        raise InputError(f"{log}: there is no match {clip(wanted)!r}; {suggest(in_order, ids)}")
    raise InputError(f"{log}: there is no such match; `avinas replay` with no --match lists them")


def deal_numbers(entry: Entry, only: int | None) -> range:
    """The deals that `--deal` selects."""
    count = len(entry.record.deals)
    if only is not None and not 1 <= only <= count:
        place = f"{entry.file}:{entry.line}"
        raise InputError(f"{place}: there is no deal {only}; the match has {count}, counted from 1")
    return range(1, count + 1) if only is None else range(only, only + 1)
