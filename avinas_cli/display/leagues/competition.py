"""A knockout's groups and bracket, a season's stages, and rulings, for a terminal."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from avinas_cli.display.formats.printout import Block, Detail, Drawing, Grid, Printout, Rows
from avinas_cli.display.formats.tables import Column, Row
from avinas_cli.display.matches.replay import result_text
from avinas_cli.errors import printable
from avinas_cli.game.records import MatchRecord
from avinas_cli.results.manifest import RankBy
from avinas_cli.results.rulings import Ruling, Rulings
from avinas_cli.stats.table import BracketRound, LeagueTable, StageSummary, Tie

_GROUP_COLUMNS = (
    Column("Seed", "seed"),
    Column("Score", lambda row: f"{row.score:.1%}"),
    Column("Rams", lambda row: f"{row.rams:+d}"),
    Column("", lambda row: "advances" if row.advances else "", left=True),
)


def ruling_text(row: Row) -> str:
    withdrawn = " (withdrawn)" if row["withdrawn"] else ""
    return printable(f"Ruling {row['number']}{withdrawn}: {row['text']}. Reason: {row['reason']}")


@dataclass
class RulingPrintout(Printout):
    ruling: Ruling
    replayed: MatchRecord | None
    seal: str | None

    @property
    def row(self) -> dict[str, object]:
        return Rulings([self.ruling]).rows()[0]

    def document(self) -> object:
        return {**self.row, "result": self.replayed and self.replayed.result, "seal": self.seal}

    def rows(self) -> Rows:
        return Rows([*self.row, "seal"], [{**self.row, "seal": self.seal}])

    def blocks(self) -> Iterator[Block]:
        yield ruling_text(self.row)
        if self.replayed:
            yield result_text(self.replayed)
        if self.seal:
            yield f"Seal: {self.seal}"


def swiss_lines(stages: Iterable[StageSummary]) -> Iterator[str]:
    for stage in stages:
        if stage.pairings is not None:
            byes = (f"{name} (bye)" for name in stage.byes or ())
            yield f"Stage {stage.name}: {', '.join([*map(' v '.join, stage.pairings), *byes])}"


def tie_text(tie: Tie, is_for_rams: bool) -> str:
    """How the winner won, or how the tie stands."""
    if not tie.score:
        return {None: "", "bye": "bye"}.get(tie.decided_by, "walkover")
    first = int(tie.entrants[1] == tie.winner)
    score = f"{tie.score[first]:g}–{tie.score[1 - first]:g}"
    rams = f"{tie.rams[first]:+d} rams"
    if not tie.winner:
        return "level"
    if tie.decided_by == "lot":
        return f"{score}, by lot"
    return f"{score}, {rams}" if is_for_rams or tie.decided_by == "rams" else score


def knockout_blocks(table: LeagueTable) -> Iterator[Block]:
    for group in table.groups or ():
        title = Column(group.stage.replace("-", " ").capitalize(), "name", left=True)
        yield from ("", Grid(group.table, (title, *_GROUP_COLUMNS)))
    if table.bracket:
        lines = _drawn(table.bracket, table.rank_by is RankBy.RAMS)
        ties = [
            f"{one.round.capitalize()}: {' v '.join(filter(None, tie.entrants))}."
            f" Won by {tie.winner}: {tie_text(tie, table.rank_by is RankBy.RAMS)}."
            for one in table.bracket
            for tie in one.ties
            if tie.winner
        ]
        yield from ("", Detail([Drawing(lines)], ties, width=max(map(len, lines))))


def _drawn(bracket: list[BracketRound], is_for_rams: bool) -> list[str]:
    from wcwidth import wcswidth

    columns = [
        [
            f"{seed} {name}" if name else "(bye)"
            for tie in bracket[0].ties
            for name, seed in zip(tie.entrants, tie.seeds, strict=True)
        ]
    ]
    for ties in (one.ties for one in bracket):
        winners = (tie.winner or ("nobody" if tie.decided_by else "?") for tie in ties)
        hows = (tie_text(tie, is_for_rams) for tie in ties)
        columns.append([f"{a} ({b})" if b else a for a, b in zip(winners, hows, strict=True)])
    titles = [*(one.round.replace("last-", "last ").capitalize() for one in bracket), "Champion"]
    heading, lines = "", [""] * (2 * len(columns[0]) - 1)
    for depth, (title, cells) in enumerate(zip(titles, columns, strict=True)):
        texts, span = [printable(cell) for cell in cells], 2**depth
        width = max(map(wcswidth, [title, *texts])) + 2
        heading += title.ljust(width + 3)
        for row in range(len(lines)):
            at, offset = divmod(row + 1 - span, 2 * span)
            if not offset:
                rule = " ".ljust(width - wcswidth(texts[at]), "─") + ("┘  " if at % 2 else "┐  ")
                lines[row] += texts[at] + (rule if len(texts) > 1 else "")
            elif at % 2 == 0 and len(texts) > 1:
                lines[row] += " " * width + ("├─ " if offset == span else "│  ")
            else:
                lines[row] += " " * (width + 3)
    return [line.rstrip() for line in (heading, *lines)]
