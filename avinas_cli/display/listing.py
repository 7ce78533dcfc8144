"""The matches of a log, one to a line."""

from collections.abc import Iterable, Iterator
from typing import Any

from avinas_cli.display.replay import side_name
from avinas_cli.display.tables import Column, counted, csv_lines, json_lines, markdown_lines
from avinas_cli.errors import printable
from avinas_cli.game.seats import SIDES
from avinas_cli.logs.reading import LoggedMatch

LISTING_KEYS = ("line", "id", "NS", "EW", "winner", "reason", "deals")


def listing_lines(matches: Iterable[LoggedMatch], style: str) -> Iterator[str]:
    """Streamed, so the table is aligned only as far as its lines so far allow."""
    rows = map(_listing_row, matches)
    if style == "csv":
        yield from csv_lines(rows, LISTING_KEYS)
    elif style == "markdown":
        yield from markdown_lines(rows, [Column(key, key) for key in LISTING_KEYS])
    elif style == "json":
        yield '{"matches":'
        yield from json_lines(rows)
        yield "}"
    else:
        width = 0
        for row in rows:
            width = max(width, min(len(row["id"]), 60))
            winner = f"{row[row['winner']]} ({row['winner']})" if row["winner"] else "nobody"
            ending = f"won by {winner}: {row['reason']}, {counted(row['deals'], 'deal')}"
            yield printable(f"{row['id']:<{width}}  {ending}")


def _listing_row(logged: LoggedMatch) -> dict[str, Any]:
    record, result = logged.record, logged.record.result
    names = (side_name(record, side) for side in SIDES)
    values = (logged.line, record.id, *names, result.winner, result.reason, len(record.deals))
    return dict(zip(LISTING_KEYS, values, strict=True))
