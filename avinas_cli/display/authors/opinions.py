"""A bot's choices beside the logged ones."""

from collections.abc import Iterator
from dataclasses import dataclass

from avinas_cli.authoring.second_opinion import Opinion, Opinions
from avinas_cli.display.formats.printout import Block, Grid, Printout, Rows
from avinas_cli.display.formats.screen import Tone
from avinas_cli.display.formats.tables import Column, counted


@dataclass
class OpinionsPrintout(Printout):
    match_id: str
    opinions: Opinions

    def document(self) -> object:
        return {
            "match": self.match_id,
            "bot": self.opinions.bot,
            "decisions": [opinion._asdict() for opinion in self.opinions.decisions],
            "failures": self.opinions.failures,
        }

    def rows(self) -> Rows:
        return Rows(Opinion._fields, self.opinions.decisions)

    def blocks(self) -> Iterator[Block]:
        if not (rows := self.opinions.decisions):
            return
        columns = (
            Column("Deal", "deal"),
            Column("Trick", lambda row: row.trick or row.phase),
            Column("Seat", "seat", left=True),
            Column("Player", "player", left=True, spare=3),
            Column("Hand", "hand", left=True, spare=1),
            Column("Table", "table", left=True, spare=2),
            Column("Logged", "logged"),
            Column(self.opinions.bot, lambda row: row.bot or "failed"),
            Column(
                "",
                lambda row: "" if row.same else "differs",
                left=True,
                tone=lambda row: Tone.WARNING,
            ),
        )
        agreed = f"{sum(row.same for row in rows)} of {counted(len(rows), 'decision')}"
        yield Grid(rows, columns)
        yield from ("", f"{self.opinions.bot} would have done the same in {agreed}.")
