"""The matches that a report embeds, and packing them into the page."""

import base64
import heapq
import zlib
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple

import msgspec

from avinas_cli.audit.evidence import count_trumps
from avinas_cli.audit.findings import NOTES, Finding, Kind
from avinas_cli.display.leagues.lies import kind_of_lie, proof_text
from avinas_cli.display.matches.explanations import UNDERSTATED, explain_ending
from avinas_cli.display.matches.sheet import penalties_of
from avinas_cli.display.matches.table_record import noted_ending
from avinas_cli.errors import printable
from avinas_cli.game.bits import mask_of
from avinas_cli.game.cards import NAMES, SUIT_NUMBER
from avinas_cli.game.encoding.notation import read_cards
from avinas_cli.game.records import Penalty
from avinas_cli.game.rules import Rules
from avinas_cli.game.seats import Side
from avinas_cli.logs.reading import LoggedMatch
from avinas_cli.logs.replay import replay_match
from avinas_cli.logs.table_records.record import TableRecord
from avinas_cli.results.rulings import Ruling
from avinas_cli.web.deal_data import LETTERS, DealWriter, card_orders, sheet_data
from avinas_cli.workers import core_count

BLOCK = 25  # matches that are packed together, and unpacked when one of them is opened
MOST_RAW_BYTES = 22_000_000  # which pack to rather more than a page may hold

_encode = msgspec.json.encode

# Which matches a report keeps when it has no room for all, with the most wanted last.
_SET_ASIDE, _ORDINARY, _FORFEITED, _DISPUTED = range(-1, 3)


class Kept(NamedTuple):
    priority: int
    order: int
    summary: bytes
    deals: bytes
    findings: bytes
    logged: LoggedMatch | None

    @property
    def size(self) -> int:
        return len(self.summary) + len(self.deals) + len(self.findings)


class MatchStatus(NamedTuple):
    """Where a match stands in its league."""

    note: str = ""  # of any ruling that bears on it
    counts: bool = True
    stage: str = ""
    awarded: Side | None = None  # the side that a ruling has made its winner


def ruling_note(ruling: Ruling | None) -> str:
    return printable(f"Ruling {ruling.number}: {ruling}.") if ruling else ""


def packed(data: Any) -> str:
    return base64.b64encode(zlib.compress(_encode(data))).decode()


def finding_row(finding: Finding, explanation: str = "") -> tuple[Any, ...]:
    evidence, text = finding.evidence, f"{finding.message}."
    if evidence:
        text = " ".join([text, evidence.explanation, proof_text(evidence), *kind_of_lie(evidence)])
    text += f" {explanation}" if explanation else ""
    text += f" Ruling {finding.ruling} has set this match aside." if finding.ruling else ""
    where = finding.deal, finding.trick, finding.seat, finding.player and printable(finding.player)
    return finding.kind, *where, printable(text[0].upper() + text[1:])


class Selection:
    """Those with findings or rulings, then the forfeits, then the rest, each in log order."""

    def __init__(self, keeps_records: bool = False, room: int = MOST_RAW_BYTES) -> None:
        self.writer = DealWriter()
        self.offered = 0
        self._keeps_records = keeps_records
        self._room = room
        self._kept: list[Kept] = []  # the worst comes first
        self._bytes = 0
        self._full_at: tuple[int, int] | None = None  # the best rank that had to be turned away

    def offer(
        self,
        match: LoggedMatch | TableRecord,
        found: list[Finding],
        status: MatchStatus,
        ending: str | None = None,
    ) -> None:
        """`ending` is said in place of the result, of a match that is still being played."""
        logged = match if isinstance(match, LoggedMatch) else None
        findings = sum(finding.kind not in NOTES for finding in found)
        self.offered += 1
        is_forfeit = bool(logged and logged.record.result.offender)
        is_ruled_on = bool(status.note and logged and logged.record.id in status.note)
        if findings or is_ruled_on:
            priority = _DISPUTED
        elif not status.counts:
            priority = _SET_ASIDE
        elif is_forfeit:
            priority = _FORFEITED
        else:
            priority = _ORDINARY
        rank = priority, -self.offered
        if self._full_at and rank < self._full_at:
            return
        by_deal = defaultdict(list)
        for finding in found:
            by_deal[finding.deal or 0].append(finding)
        if isinstance(match, LoggedMatch):
            summary, deals = self._logged(match, by_deal)
        else:
            summary, deals = self._noted(match, by_deal)
        if status.awarded:
            summary |= {"winner": status.awarded, "reason": "awarded", "offender": None}
            deals["ending"] = (
                f"A ruling has awarded it to {status.awarded}, so the rams on the sheet are not"
                f" paid. As it was played: {deals['ending']}"
            )
        if ending:
            summary["reason"], deals["ending"] = "unfinished", ending
        summary = {**summary, "order": self.offered, "findings": findings}
        summary |= {
            key: value
            for key, value in status._asdict().items()
            if value != status._field_defaults[key]
        }
        rows = [finding_row(one, _understatement(logged, one)) for one in found]
        parts = _encode(summary), _encode(deals), _encode(rows)
        kept = Kept(*rank, *parts, logged if self._keeps_records else None)
        if kept.size < self._room // 2:
            heapq.heappush(self._kept, kept)
            self._bytes += kept.size
        while self._bytes > self._room:
            worst = heapq.heappop(self._kept)
            self._full_at, self._bytes = worst[:2], self._bytes - worst.size

    def _logged(
        self, logged: LoggedMatch, found: dict[int, list[Finding]]
    ) -> tuple[dict[str, Any], dict[str, Any]]:
        record, result = logged.record, logged.record.result
        deals = [
            self.writer.logged(deal, recorded, problem, found[number])
            for (number, deal, problem), recorded in zip(
                replay_match(record), record.deals, strict=True
            )
        ]
        summary = _summary(record.id, record.players.in_order(), len(deals))
        summary |= {"winner": result.winner, "reason": result.reason, "offender": result.offender}
        sheets = [_sheet(0, penalties_of(record.deals))]
        return summary, {"deals": deals, "sheets": sheets, "ending": explain_ending(record)}

    def _noted(
        self, record: TableRecord, found: dict[int, list[Finding]]
    ) -> tuple[dict[str, Any], dict[str, Any]]:
        scored = list(record.scored())
        deals = [self.writer.noted(one, found[one.deal.number], record.pagat) for one in scored]
        starts = [0, *(one.deal.number for one in scored[:-1] if one.after.is_final)]
        sheets = [
            _sheet(start, [one.penalty for one in scored[start:stop]])
            for start, stop in zip(starts, [*starts[1:], None], strict=True)
        ]
        ending = " ".join(
            ["A game at a real table, shown as far as it was noted.", *noted_ending(record)]
        )
        if not scored[-1].is_whole:
            ending += (
                " Some deals are missing or have no score, so the sheet is not the whole match's."
            )
        summary = {**_summary(record.id, record.players, len(deals)), "reason": "noted"}
        return summary, {"deals": deals, "sheets": sheets, "ending": ending}

    def best_first(self) -> list[Kept]:
        return sorted(self._kept, reverse=True)


def _understatement(logged: LoggedMatch | None, finding: Finding) -> str:
    if not logged or finding.kind is not Kind.UNDERSTATED_BID or not finding.deal:
        return ""
    assert finding.seat
    deal = logged.record.deals[finding.deal - 1]
    cards = read_cards(getattr(deal.hands, finding.seat))
    named = SUIT_NUMBER[deal.trump] if deal.trump and deal.declarer == finding.seat else -1
    is_pagat = logged.record.rules is Rules.PAGAT
    return f"{count_trumps(mask_of(cards, 0, len(cards)), named, is_pagat)[2]} {UNDERSTATED}"


def _summary(match_id: str, players: Any, deals: int) -> dict[str, Any]:
    return {"id": printable(match_id), "players": list(map(printable, players)), "deals": deals}


def _sheet(start: int, penalties: list[Penalty | None]) -> tuple[int, list[list[Any]]]:
    """The deals before it, and its rows."""
    return start, sheet_data([*[None] * start, *penalties])


def viewer_data(selection: Selection, marks: list[Any] | None) -> dict[str, Any]:
    """What the viewer needs besides the matches. `marks` are the mistakes of each."""
    cards = dict(zip(LETTERS, NAMES, strict=True))
    return {
        "cards": cards,
        "orders": card_orders(),
        "shared": selection.writer.shared,
        "marks": marks,
    }


def pack(kept: list[Kept], common: dict[str, Any], room: int) -> tuple[int, str, list[str]]:
    """How many of the matches fit in `room` bytes, their index with `common`, and their blocks."""
    deals = [msgspec.Raw(one.deals) for one in kept]
    with ThreadPoolExecutor(core_count()) as threads:  # zlib lets go of the interpreter
        blocks = list(
            threads.map(packed, (deals[at : at + BLOCK] for at in range(0, len(kept), BLOCK)))
        )
    while True:
        fitting = kept[: BLOCK * len(blocks)]
        summaries = [msgspec.Raw(one.summary) for one in fitting]
        findings = [msgspec.Raw(one.findings) for one in fitting]
        index = packed({**common, "block": BLOCK, "matches": summaries, "findings": findings})
        size = len(index) + sum(map(len, blocks))
        if size <= room or not blocks:
            return len(fitting), index, blocks
        del blocks[min(len(blocks) * max(room, 0) // size, len(blocks) - 1) :]
