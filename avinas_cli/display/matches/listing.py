"""A log's matches, one to a line."""

from collections.abc import Iterable, Iterator
from typing import Any

from avinas_cli.display.formats.printout import Block, Either, Grid, Printout, Rows, Streamed
from avinas_cli.display.formats.tables import Column, counted
from avinas_cli.display.matches.replay import side_name
from avinas_cli.game.seats import SIDES
from avinas_cli.logs.reading import LoggedMatch

_KEYS = ("line", "id", "NS", "EW", "winner", "reason", "deals")


class ListingPrintout(Printout):
    """Streamed, so a terminal's lines are aligned only as far as those so far allow."""

    def __init__(self, matches: Iterable[LoggedMatch], has_stages: bool) -> None:
        self.matches = (_listing_row(logged, has_stages) for logged in matches)
        self.keys = ("stage", *_KEYS) if has_stages else _KEYS

    def document(self) -> object:
        return {"matches": Streamed(self.matches)}

    def rows(self) -> Rows:
        return Rows(self.keys, self.matches)

    def blocks(self) -> Iterable[Block]:
        grid = Grid(self.matches, [Column(key, key) for key in self.keys], is_endless=True)
        return [Either(self._lines(), markdown=[grid])]

    def _lines(self) -> Iterator[str]:
        width = 0
        for row in self.matches:
            width = max(width, min(len(row["id"]), 60))
            winner = f"{row[row['winner']]} ({row['winner']})" if row["winner"] else "nobody"
            ending = f"won by {winner}: {row['reason']}, {counted(row['deals'], 'deal')}"
            stage = f"{row['stage']}  " if "stage" in row else ""
            yield f"{stage}{row['id']:<{width}}  {ending}"


def _listing_row(logged: LoggedMatch, has_stages: bool) -> dict[str, Any]:
    record, result = logged.record, logged.record.result
    names = (side_name(record, side) for side in SIDES)
    values = (logged.line, record.id, *names, result.winner, result.reason, len(record.deals))
    stage = {"stage": logged.folder.name} if has_stages else {}
    return {**stage, **dict(zip(_KEYS, values, strict=True))}
