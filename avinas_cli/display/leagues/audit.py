"""An audit's report. Findings are streamed, since there can be millions."""

import shlex
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain

import msgspec

from avinas_cli.audit.audit_result import Audit, entrant_rows, summary_of
from avinas_cli.audit.findings import NOTES, Finding, Kind
from avinas_cli.display.formats.printout import (
    Block,
    Either,
    Grid,
    Paragraphs,
    Printout,
    Rows,
    Streamed,
    Tinted,
)
from avinas_cli.display.formats.screen import Tone
from avinas_cli.display.formats.tables import (
    Column,
    Row,
    counted,
)
from avinas_cli.display.leagues.competition import ruling_text
from avinas_cli.display.leagues.lies import about_lies, evidence_lines, rate_text
from avinas_cli.errors import printable
from avinas_cli.game.seats import SIDES

_MOST_NAMES = 5  # in a count of notes
_SUSPICIONS = (Kind.PEEKING, Kind.THROWING)
_COMMON_NOTES = (Kind.UNDERSTATED_BID, Kind.UNPROVEN_BID)

_LATER_KEYS = ("trick", "ruling", "gainer")
_CSV_KEYS = (
    *(key for key in Finding.__struct_fields__ if key not in ("evidence", *_LATER_KEYS)),
    *("hand", "suit", "counted", "provable_after_trick"),
    *("pips_NS", "pips_EW", "rams_NS", "rams_EW", "replay", "explanation", *_LATER_KEYS),
    *("slips", "gain_if_won", "gain_if_lost", "bid_to_lose", "is_offence"),
)
_MARKDOWN_KEYS = ("kind", "file", "line", "match", "deal", "seat", "player", "message", "proof")
_ENTRANT_COLUMNS = (
    Column("Entrant", "name", left=True, tone=lambda row: Tone.BAD if row["false_bids"] else None),
    Column("Matches", "matches", spare=2),
    Column("Bids", "bids"),
    Column("False bids", "false_bids"),
    Column("Rate", lambda row: rate_text(row["false_bid_rate"])),
    Column("Understated", "understated_bids", spare=1),
)
_UNPROVEN = Column("Unproven", "unproven_bids")
_PEEKING_COLUMNS = (
    Column("Entrant", "name", left=True),
    Column("Knocks tested", "knocks", spare=2),
    Column("Leads tested", "leads", spare=1),
    Column("Cards tested", "cards"),
    Column("Insight", lambda row: None if row["insight"] is None else f"{row['insight']:.0%}"),
    Column("Peeking p-value", lambda row: f"{row['p_value']:.2g}"),
    Column("", lambda row: "suspected" if row["suspected"] else "", left=True),
)
_THROWING_COLUMNS = (
    Column("Entrant", "name", left=True),
    Column("Pairings tested", "opponents"),
    Column("Throwing p-value", lambda row: f"{row.get('p_value', 1):.2g}"),
    Column("", lambda row: f"suspected, for {row['gainer']}" if row["suspected"] else "", True),
)
_THROWING_KEY = """
A small p-value means that it lost oddly to one opponent, and chose worse against that one too.
"""
_SOLITARY_COLUMNS = (
    Column("Entrant", "name", left=True),
    Column("Seats replayed", "seats"),
    Column("Decisions", "decisions"),
    Column("Alone, against the log", "verdict", left=True),
)
_PEEKING_KEY = """
Insight is 0% for a bot that reads nothing into the play, and 100% for one that sees all hands.
Luck can raise or lower it. The test needs about 20 matches.
A small p-value is suspicion, not proof. It allows for inference, and for the number of entrants.
"""


@dataclass
class AuditPrintout(Printout):
    audit: Audit
    command: Sequence[str] = ()  # the audit's own, if the table format is to be brief
    lists_every_finding: bool = False  # even so

    def document(self) -> object:
        lists = {"findings": Streamed(self.audit.findings), "notes": Streamed(self.audit.notes)}
        return summary_of(self.audit) | lists

    def rows(self) -> Rows:
        return Rows(_CSV_KEYS, map(_flat, chain(self.audit.findings, self.audit.notes)))

    def blocks(self) -> Iterator[Block]:
        audit = self.audit
        findings, notes = _counts(audit.findings), _counts(audit.notes)
        yield from (Paragraphs(_opening(audit, findings)), "")
        if audit.findings or audit.notes:
            listing = chain(_listing(audit.findings), _listing(audit.notes))
            if self.command:
                is_whole = self.lists_every_finding
                proofs = _listing(audit.findings) if is_whole else self._proofs(findings)
                listing = chain(proofs, self._counts_of_notes(notes))
            columns = [Column(key, key) for key in _MARKDOWN_KEYS]
            grid = Grid(self.rows().rows, columns, is_endless=True)
            yield Either(listing, markdown=[grid, ""])
        if audit.entrants:
            unproven = [_UNPROVEN] * any(one.unproven_bids for one in audit.entrants.values())
            yield from (Grid(entrant_rows(audit), [*_ENTRANT_COLUMNS, *unproven]), "")
        if audit.peeking:
            yield Grid(audit.peeking, _PEEKING_COLUMNS)
            yield from _PEEKING_KEY.split("\n")
        if audit.throwing:
            yield Grid(audit.throwing, _THROWING_COLUMNS)
            yield from _THROWING_KEY.split("\n")
        if audit.solitary:
            yield from (Grid(audit.solitary, _SOLITARY_COLUMNS), "")
        yield from map(ruling_text, audit.rulings)
        for league in audit.leagues:
            yield from published_lines(league, len(audit.leagues))
        yield Tinted(verdict(audit), Tone.GOOD if audit.clean else Tone.BAD)

    def _proofs(self, findings: "_Counts") -> Iterator[str]:
        """The first finding of each kind for each entrant, and how to see the others."""
        for (player, _), (count, first) in findings.items():
            yield from _lines_of(first)
            if count > 1 and player:
                rest = shlex.join([*self.command, "--entrant", player])
                yield f"... and {count - 1:,} more: {rest}"
            elif count > 1:
                yield f"... and {count - 1:,} more: {shlex.join(self.command)} --format csv"
            yield ""

    def _counts_of_notes(self, notes: "_Counts") -> Iterator[str]:
        """Each note about a bid is only counted. The others are few, and say more."""
        for kind in _COMMON_NOTES:
            own = Counter({who: count for (who, of), (count, _) in notes.items() if of is kind})
            if own:
                names = [f"{who} {count:,}" for who, count in own.most_common(_MOST_NAMES)]
                names += ["..."] * (len(own) > _MOST_NAMES)
                yield f"{counted(own.total(), 'note')} of {kind}: {', '.join(names)}"
        yield from (headline(note) for note in self.audit.notes if note.kind not in _COMMON_NOTES)
        if notes:
            yield from ("A note is no breach. A pipe, or --format csv, lists each.", "")


_Counts = dict[tuple[str | None, Kind], tuple[int, Finding]]


def _counts(findings: Iterable[Finding]) -> _Counts:
    """For each entrant and kind, how many there are, and the first. The commonest come first."""
    counts: _Counts = {}
    for finding in findings:
        count, first = counts.get((finding.player, finding.kind), (0, finding))
        counts[finding.player, finding.kind] = count + 1, first
    return dict(sorted(counts.items(), key=lambda item: -item[1][0]))


def _opening(audit: Audit, findings: _Counts) -> Iterator[str | Tinted]:
    """Who was found doing what, and how often."""
    if audit.unreadable:
        yield Tinted(
            f"INCOMPLETE: {counted(audit.unreadable, 'part')} could not be read.", Tone.BAD
        )
    rows = {row["name"]: row for row in entrant_rows(audit)}
    for (player, kind), (count, _) in findings.items():
        if kind is Kind.FALSE_BID:
            yield Tinted(f"{player}: {about_lies(rows[player])}", Tone.BAD)
        else:
            yield Tinted(
                f"{player or 'The records'}: {counted(count, 'finding')} of {kind}.", Tone.BAD
            )
    suspicions = (
        [note for note in audit.notes if note.kind in _SUSPICIONS] if _tested(audit) else []
    )
    for note in suspicions:
        what = f"throwing matches to {note.gainer}" if note.gainer else "peeking"
        yield Tinted(f"{note.player} is suspected of {what}.", Tone.WARNING)
    if audit.clean:
        yield (
            "That is only a suspicion, and no breach is proved."
            if suspicions
            else Tinted("No breach was found.", Tone.GOOD)
        )
    if audit.sealed:
        stages, rulings = (len(audit.sealed[key]) for key in ("stages_since", "rulings_since"))
        since = f"{counted(stages, 'stage')} and {counted(rulings, 'ruling')}"
        yield f"The seal that you gave is genuine. Added since then: {since}."
        for key, (then, now) in audit.sealed["terms_changed"].items():
            yield f"The setting {key} has changed since then, from {then} to {now}."


def _tested(audit: Audit) -> bool:
    return bool(audit.peeking or audit.throwing)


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
    if audit.throwing is not None and not any(row["opponents"] for row in audit.throwing):
        gaps += " No pairing could be tested for throwing."
    if not all(league["confined"] for league in audit.leagues):
        gaps += " The bots were not confined, so one could have read the seed."
    return printable(f"Audited {checked}: {found}{notes}.{gaps}{unfinished}")


def _flat(finding: Finding) -> Row:
    row = msgspec.to_builtins(finding)
    if finding.evidence:
        row.update(row.pop("evidence"), proof=" ".join(evidence_lines(finding.evidence)))
        row.update({f"{key}_{side}": row[key][side] for key in ("pips", "rams") for side in SIDES})
        row.update({f"gain_{key}": figure for key, figure in (row["gain"] or {}).items()})
    return dict(row)


def _listing(findings: Sequence[Finding]) -> Iterator[str]:
    for finding in findings:
        yield from _lines_of(finding)
    if findings:
        yield ""


def _lines_of(finding: Finding) -> Iterator[str]:
    yield headline(finding)
    if finding.evidence:
        yield from (f"    {line}" for line in evidence_lines(finding.evidence))


def headline(finding: Finding) -> str:
    where = [finding.match, finding.deal and f"deal {finding.deal}"]
    where.append(finding.trick and f"trick {finding.trick}")
    is_named = finding.seat not in (None, finding.player)
    where.append(f"{finding.seat} ({finding.player})" if is_named else finding.player)
    file = ":".join(str(part) for part in (finding.file, finding.line) if part)
    parts = (file, finding.kind, ", ".join(str(part) for part in where if part), finding.message)
    aside = f" (set aside by ruling {finding.ruling})" if finding.ruling else ""
    return ": ".join(part for part in parts if part) + aside
