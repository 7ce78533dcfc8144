"""An audit's report. Findings are streamed, since there can be millions."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice

import msgspec

from avinas_cli.audit.audit_result import Audit, entrant_rows, summary_of
from avinas_cli.audit.findings import NOTES, Evidence, Finding
from avinas_cli.display.competition import ruling_text
from avinas_cli.display.printout import Block, Either, Grid, Printout, Rows, Streamed
from avinas_cli.display.tables import (
    Column,
    Row,
    counted,
)
from avinas_cli.errors import printable
from avinas_cli.game.seats import SIDES

SHOWN_ON_A_TERMINAL = 10

_CSV_KEYS = (
    *(key for key in Finding.__struct_fields__ if key not in ("evidence", "trick", "ruling")),
    *("hand", "suit", "counted", "provable_after_trick"),
    *("pips_NS", "pips_EW", "rams_NS", "rams_EW", "replay", "explanation", "trick", "ruling"),
)
_MARKDOWN_KEYS = ("kind", "file", "line", "match", "deal", "seat", "player", "message", "proof")
_ENTRANT_COLUMNS = (
    Column("Entrant", "name", left=True),
    Column("Matches", "matches"),
    Column("Bids", "bids"),
    Column("False bids", "false_bids"),
    Column("Rate", lambda row: f"{row['false_bid_rate']:.1%}"),
    Column("Understated", "understated_bids"),
)
_PEEKING_COLUMNS = (
    Column("Entrant", "name", left=True),
    Column("Knocks tested", "knocks"),
    Column("Leads tested", "leads"),
    Column("Cards tested", "cards"),
    Column("Insight", lambda row: None if row["insight"] is None else f"{row['insight']:.0%}"),
    Column("Peeking p-value", lambda row: f"{row['p_value']:.2g}"),
    Column("", lambda row: "suspected" if row["suspected"] else "", left=True),
)
_SOLITARY_COLUMNS = (
    Column("Entrant", "name", left=True),
    Column("Seats replayed", "seats"),
    Column("Decisions", "decisions"),
    Column("Alone, against the log", "verdict", left=True),
)
_PEEKING_KEY = """
Insight is 0% for a bot that reads nothing into the play, and 100% for one that sees all hands.
Chance moves it either way, and under about 20 matches show little.
A small p-value is suspicion, not proof. It allows for inference, and for the number of entrants.
"""


@dataclass
class AuditPrintout(Printout):
    audit: Audit
    most: int | None  # of each list, in the table format

    def document(self) -> object:
        lists = {"findings": Streamed(self.audit.findings), "notes": Streamed(self.audit.notes)}
        return summary_of(self.audit) | lists

    def rows(self) -> Rows:
        return Rows(_CSV_KEYS, map(_flat, chain(self.audit.findings, self.audit.notes)))

    def blocks(self) -> Iterator[Block]:
        audit = self.audit
        if audit.findings or audit.notes:
            findings = _listing(audit.findings, "finding", self.most)
            notes = _listing(audit.notes, "note", self.most)
            columns = [Column(key, key) for key in _MARKDOWN_KEYS]
            grid = Grid(self.rows().rows, columns, is_endless=True)
            yield Either(chain(findings, notes), markdown=[grid, ""])
        if audit.entrants:
            yield from (Grid(entrant_rows(audit), _ENTRANT_COLUMNS), "")
        if audit.peeking:
            yield Grid(audit.peeking, _PEEKING_COLUMNS)
            yield from _PEEKING_KEY.split("\n")
        if audit.solitary:
            yield from (Grid(audit.solitary, _SOLITARY_COLUMNS), "")
        yield from map(ruling_text, audit.rulings)
        for league in audit.leagues:
            yield from published_lines(league, len(audit.leagues))
        yield verdict(audit)


def published_lines(league: Row, leagues: int = 1) -> Iterator[str]:
    titles = {"seed_sha256": "Secret seed's SHA-256", "terms_sha256": "Terms' SHA-256"}
    titles |= {"public": "Public value", "seal": "Seal"}
    for key in filter(league.get, titles):
        whose = f" of {league['folder']}" if leagues > 1 else ""
        yield f"{titles[key]}{whose}: {league[key]}"


def verdict(audit: Audit) -> str:
    matches = counted(audit.matches, "match", "matches")
    checked = f"{matches}, {counted(audit.deals, 'deal')} and {counted(audit.bids, 'bid')}"
    found = counted(len(audit.findings), "finding")
    if audit.unreadable:
        found = f"INCOMPLETE, with {counted(audit.unreadable, 'unreadable part')} and {found}"
    elif not audit.findings:
        found = "clean"
    notes = f", {counted(len(audit.notes), 'note')}" if audit.notes else ""
    unfinished = "".join(f" The league in {path} is unfinished." for path in audit.unfinished)
    unproven = sum(conduct.unproven_bids for conduct in audit.entrants.values())
    unjudged = sum(row["verdict"] in NOTES for row in audit.solitary or ())
    gaps = ""
    if unproven:
        gaps += f" {counted(unproven, 'bid')} could not be judged."
    if unjudged:
        gaps += f" {counted(unjudged, 'entrant')} could not be judged alone."
    if not all(league["confined"] for league in audit.leagues):
        gaps += " The bots were not confined, so one could have read the seed."
    return printable(f"Audited {checked}: {found}{notes}.{gaps}{unfinished}")


def _flat(finding: Finding) -> Row:
    row = msgspec.to_builtins(finding)
    if finding.evidence:
        row.update(row.pop("evidence"), proof=" ".join(evidence_lines(finding.evidence)))
        row.update({f"{key}_{side}": row[key][side] for key in ("pips", "rams") for side in SIDES})
    return dict(row)


def _listing(findings: Sequence[Finding], noun: str, most: int | None) -> Iterator[str]:
    for finding in islice(findings, most):
        yield headline(finding)
        if finding.evidence:
            yield from (f"    {line}" for line in evidence_lines(finding.evidence))
    if most is not None and len(findings) > most:
        rest = counted(len(findings) - most, f"more {noun}")
        yield f"... and {rest}; --format json or csv, or a pipe, gives them all"
    if findings:
        yield ""


def headline(finding: Finding) -> str:
    where = [finding.match, finding.deal and f"deal {finding.deal}"]
    where.append(finding.trick and f"trick {finding.trick}")
    is_named = finding.seat not in (None, finding.player)
    where.append(f"{finding.seat} ({finding.player})" if is_named else finding.player)
    file = ":".join(str(part) for part in (finding.file, finding.line) if part)
    parts = (file, finding.kind, ", ".join(str(part) for part in where if part), finding.message)
    aside = f" (set aside by ruling {finding.ruling})" if finding.ruling else ""
    return ": ".join(part for part in parts if part) + aside


def proof_text(evidence: Evidence) -> str:
    trick = evidence.provable_after_trick
    if trick is None:
        return "The public cards, as far as they go, do not prove it."
    when = f"after trick {trick}" if trick else "before the first lead"
    return f"The table could prove it from public cards {when}."


def evidence_lines(evidence: Evidence) -> list[str]:
    sheet = "; ".join(
        f"{side} {counted(evidence.pips.of(side), 'pip')}, {counted(evidence.rams.of(side), 'ram')}"
        for side in SIDES
    )
    cards = "The hand" if len(evidence.hand.split()) == 8 else "Its known cards"
    return [
        f"{cards}: {evidence.hand or 'none'}.",
        evidence.explanation,
        proof_text(evidence),
        f"The sheet stood at: {sheet}.",
        evidence.replay,
    ]
