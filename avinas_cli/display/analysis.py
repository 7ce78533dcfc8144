"""The mistakes that `avinas analyze` finds, and each player's total."""

from collections.abc import Iterator

from avinas_cli.analysis.mistakes import Mistake
from avinas_cli.display.tables import Column, Row, csv_lines, json_text, table
from avinas_cli.game.records import MatchRecord
from avinas_cli.game.seats import SEATS

_WHO = (Column("Seat", "seat", left=True), Column("Player", "player", left=True))
_MISTAKES = (
    *(Column("Deal", "deal"), Column("Trick", "trick"), *_WHO),
    *(Column("Played", "card"), Column("Better", "better"), Column("Points lost", "points_lost")),
    Column("", lambda row: "loses the deal" * row["lost_deal"], left=True),
)
_TOTALS = (
    *(*_WHO, Column("Mistakes", "mistakes")),
    *(Column("Points lost", "points_lost"), Column("Deals thrown", "deals_lost")),
)


def analysis_lines(record: MatchRecord, mistakes: list[Mistake], style: str) -> Iterator[str]:
    rows = [mistake._asdict() for mistake in mistakes]
    totals: list[Row] = []
    for seat in SEATS:
        own = [mistake for mistake in mistakes if mistake.seat is seat]
        totals.append(
            {
                "seat": seat,
                "player": record.player(seat),
                "mistakes": len(own),
                "points_lost": sum(mistake.points_lost for mistake in own),
                "deals_lost": len({mistake.deal for mistake in own if mistake.lost_deal}),
            }
        )
    if style == "json":
        yield json_text({"match": record.id, "mistakes": rows, "players": totals})
    elif style == "csv":
        yield from csv_lines(rows, Mistake._fields)
    else:
        markdown = style == "markdown"
        yield table(rows, _MISTAKES, markdown) if rows else "Every card was a best one."
        yield f"\n{table(totals, _TOTALS, markdown)}"
        yield "\nLosses are against best play with all cards open, which no seat could see."
