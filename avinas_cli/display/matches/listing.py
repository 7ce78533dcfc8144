"""A log's matches, one to a line."""

from collections.abc import Iterable, Iterator
from typing import Any

from avinas_cli.display.formats.printout import Block, Either, Grid, Printout, Rows, Streamed
from avinas_cli.display.formats.tables import Column, counted
from avinas_cli.display.matches.replay import side_name
from avinas_cli.game.seats import SIDES
from avinas_cli.results.lookup import ListedMatch

_KEYS = ("line", "id", "NS", "EW", "winner", "reason", "deals", "ruling", "set_aside")


class ListingPrintout(Printout):
    """Streamed, so a terminal's lines are aligned only as far as those so far allow."""

    def __init__(self, matches: Iterable[ListedMatch], has_stages: bool) -> None:
        self.matches = (_listing_row(listed, has_stages) for listed in matches)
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
            stage = f"{row['stage']}  " if "stage" in row else ""
            yield f"{stage}{row['id']:<{width}}  {_ending(row)}"


def _ending(row: dict[str, Any]) -> str:
    if row["set_aside"]:
        return f"set aside by ruling {row['ruling']}"
    winner = f"{row[row['winner']]} ({row['winner']})" if row["winner"] else "nobody"
    ending = f"won by {winner}: {row['reason']}, {counted(row['deals'], 'deal')}"
    return f"{ending}, by ruling {row['ruling']}" if row["ruling"] else ending


def _listing_row(listed: ListedMatch, has_stages: bool) -> dict[str, Any]:
    logged, record = listed.logged, listed.logged.record
    stage = {"stage": logged.folder.name} if has_stages else {}
    return {
        **stage,
        "line": logged.line,
        "id": record.id,
        **{side.value: side_name(record, side) for side in SIDES},
        "winner": record.result.winner,
        "reason": record.result.reason,
        "deals": len(record.deals),
        "ruling": listed.ruling.number if listed.ruling else None,
        "set_aside": listed.is_set_aside,
    }
