"""The report's viewer, for the deals of a person's match that are over."""

from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import replace

from avinas_cli.audit.findings import Kind
from avinas_cli.audit.match_audit import MatchAudit
from avinas_cli.display.authors.grades import mistake_marks
from avinas_cli.game.match import Reason
from avinas_cli.game.records import FORMAT, BySeat, BySide, DealRecord, MatchRecord, Result
from avinas_cli.logs.reading import LoggedMatch
from avinas_cli.play.person.saved_game import SavedGame
from avinas_cli.web.rendering import render_part
from avinas_cli.web.report.selection import MatchStatus, Selection, pack, viewer_data

_ROOM = 1 << 30


def review_page(
    saved: SavedGame, names: Sequence[str], deals: list[DealRecord], finished: MatchRecord | None
) -> str:
    """It has no seed, which would give away the deals to come."""
    record = replace(finished, seed=None) if finished else _so_far(saved, names, deals)
    logged, selection = LoggedMatch(Path(), 1, record), Selection()
    lies = [one for one in MatchAudit(logged).findings if one.kind is Kind.FALSE_BID]
    selection.offer(
        logged, lies, MatchStatus(), ending=None if finished else "The match is not over yet."
    )
    marks = mistake_marks([grade for note in saved.notes for grade in note.graded])
    _, index, blocks = pack(selection.best_first(), viewer_data(selection, [marks]), _ROOM)
    context = {"index": index, "blocks": blocks, "has_marks": True}
    return f"<!doctype html>\n{render_part('review.html', context)}"


def _so_far(saved: SavedGame, names: Sequence[str], deals: list[DealRecord]) -> MatchRecord:
    nothing = BySide(0, 0)
    return MatchRecord(
        format=FORMAT,
        id="match",
        **saved.settings().terms._asdict(),
        players=BySeat(*names),
        deals=deals,
        result=Result(winner=None, reason=Reason.DEAL_LIMIT, pips=nothing, rams=nothing),
    )
