"""The matches of a log, one to a line."""

from collections.abc import Iterable, Iterator
from typing import Any

from avinas_cli.display.replay import side_name
from avinas_cli.display.tables import Column, counted, csv_lines, json_lines, markdown_lines
from avinas_cli.errors import printable
from avinas_cli.game.seats import SIDES
from avinas_cli.logs.reading import LoggedMatch

_KEYS = ("line", "id", "NS", "EW", "winner", "reason", "deals")


def listing_lines(matches: Iterable[LoggedMatch], style: str, has_stages: bool) -> Iterator[str]:
    """Streamed, so the table is aligned only as far as its lines so far allow."""
    rows = (_listing_row(logged, has_stages) for logged in matches)
    keys = ("stage", *_KEYS) if has_stages else _KEYS
    if style == "csv":
        yield from csv_lines(rows, keys)
    elif style == "markdown":
        yield from markdown_lines(rows, [Column(key, key) for key in keys])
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
            stage = f"{row['stage']}  " if has_stages else ""
            yield printable(f"{stage}{row['id']:<{width}}  {ending}")


def _listing_row(logged: LoggedMatch, has_stages: bool) -> dict[str, Any]:
    record, result = logged.record, logged.record.result
    names = (side_name(record, side) for side in SIDES)
    values = (logged.line, record.id, *names, result.winner, result.reason, len(record.deals))
    stage = {"stage": logged.file.parent.name} if has_stages else {}
    return {**stage, **dict(zip(_KEYS, values, strict=True))}
