"""The standings, the head-to-head table, and what goes with them."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import Any

from avinas_cli.display.formats.printout import (
    Block,
    Detail,
    Grid,
    Paragraphs,
    Printout,
    Rows,
    Tinted,
)
from avinas_cli.display.formats.screen import Tone
from avinas_cli.display.formats.tables import Column
from avinas_cli.display.leagues.competition import knockout_blocks, ruling_text, swiss_lines
from avinas_cli.results.competition import Form
from avinas_cli.results.gradebook import with_roster
from avinas_cli.results.manifest import RankBy
from avinas_cli.results.open_results import open_results
from avinas_cli.stats.detail import CONTESTS
from avinas_cli.stats.table import LeagueTable, Standing

MOST_HEAD_TO_HEAD = 20  # entrants; beyond that it is too wide to read, and is left to the JSON
_MOST_HEAD_TO_HEAD_ON_A_SCREEN = 6

_NAME = Column("Entrant", "name", left=True)
TIMING_COLUMNS = (
    _NAME,
    Column("Decisions", lambda row: f"{row['decisions']:,}", spare=3),
    Column("Mean ms", lambda row: f"{row['mean_ms']:.3f}"),
    Column("Longest ms", lambda row: f"{row['longest_ms']:.3f}"),
    Column("CPU s between turns", lambda row: f"{row['cpu_seconds_between_turns']:.2f}", spare=2),
    Column("Second chances", "second_chances", spare=1),
)


def elo_text(row: Standing) -> str:
    return f"{round(row.elo):+d} ±{(row.elo_high - row.elo_low) / 2:.0f}"


def rams_per_deal_text(row: Standing) -> str:
    low, high = row.rams_per_deal_low, row.rams_per_deal_high
    return f"{row.rams_per_deal:+z.2f}" + (
        "" if low is None or high is None else f" ±{(high - low) / 2:.2f}"
    )


def _place_text(row: Standing) -> str:
    if row.tied:
        return f"{row.place}="
    return f"{row.rank}≈" if row.separated_from_next is False else str(row.rank)


def _columns(rows: list[Standing], anchor: str | None) -> list[Column]:
    def bad(key: str) -> Callable[[Standing], Tone | None]:
        return lambda row: Tone.BAD if getattr(row, key) else None

    is_for_rams = bool(rows) and rows[0].rams_per_match is not None
    columns = [
        Column("#", _place_text, left=True),
        _NAME._replace(tone=lambda row: Tone.GOOD if row.place == 1 else None),
        Column("Score", lambda row: f"{row.score:.1%}"),
        Column("W-D-L", lambda row: f"{row.wins}-{row.draws}-{row.losses}", spare=5),
        Column("Elo", elo_text, spare=4 if is_for_rams and not anchor else 0),
        Column("Net rams", lambda row: f"{row.net_rams:+d}", spare=6),
        Column("Rams/deal", rams_per_deal_text, spare=9),
        Column("Cats", "cats", spare=8),
        Column("Forfeits", "forfeits", spare=1, tone=bad("forfeits")),
        Column("False bids", "false_bids", spare=2, tone=bad("false_bids")),
    ]
    if anchor:
        columns.insert(5, Column(f"Beats {anchor}", "beats_anchor", left=True))
    if any(row.group > 1 for row in rows):
        columns.insert(5, Column("Group", "group"))
    if is_for_rams:
        columns.insert(2, Column("Rams/match", lambda row: f"{row.rams_per_match:+z.2f}"))
    if rows and rows[0].fines is not None:
        columns.append(Column("Fines", "fines", spare=3))
    if rows and rows[0].version is not None:
        columns.insert(2, Column("Version", "version", spare=7))
    if rows and rows[0].money is not None:
        columns.append(Column("Money", lambda row: f"{row.money:+z.2f}"))
    return columns


@dataclass
class StandingsPrintout(Printout):
    table: LeagueTable
    folders: Sequence[Path]  # the CSV is joined to any roster that these have

    def document(self) -> dict[str, Any]:
        return self.table.to_dict()

    def rows(self) -> Rows:
        rows = with_roster(self.table.rows(), map(open_results, self.folders))
        return Rows(list(rows[0]) if rows else ["name"], rows, is_for_a_spreadsheet=True)

    def blocks(self) -> Iterator[Block]:
        table, rows = self.table, self.table.standings
        yield from (Grid(rows, _columns(rows, table.anchor)), "", _legend(table))
        if table.anchor:
            yield f"Elo is the lead over {table.anchor}."
        if table.form is Form.KNOCKOUT:
            yield from knockout_blocks(table)
        elif 1 < len(rows) <= MOST_HEAD_TO_HEAD:
            grid = _titled("Head to head: the row's score against the column", _head_to_head(table))
            if len(rows) <= _MOST_HEAD_TO_HEAD_ON_A_SCREEN:
                yield from grid
            else:
                yield Detail(grid, ["", "`avinas report` shows how each did against each other."])
            if table.form is Form.SWISS:
                yield from ("", Paragraphs(swiss_lines(table.stages or ())))
        if rows and rows[0].detail:
            yield from _titled("Deals won of those played, by role", _detail(rows))
        if thinking := self.thinking():
            times = _titled("Thinking time", Grid(thinking, TIMING_COLUMNS))
            yield from times if self.is_near_a_time_limit() else [Detail(times)]
        if remarks := self.remarks():
            tones = {table.warning: Tone.WARNING, f"Champion: {table.champion}": Tone.GOOD}
            yield from ("", Paragraphs(Tinted(line, tones.get(line)) for line in remarks))

    def is_near_a_time_limit(self) -> bool:
        return False

    def thinking(self) -> list[dict[str, Any]]:
        return []

    def remarks(self) -> list[str]:
        lines = [self.table.warning, *map(ruling_text, self.table.rulings or ())]
        if self.table.champion:
            lines.append(f"Champion: {self.table.champion}")
        return [line for line in lines if line]


def _titled(title: str, grid: Grid) -> list[Block]:
    return ["", title, "", grid]


def _legend(table: LeagueTable) -> str:
    rows = table.standings
    text = "± is a 95% interval."
    if _has_a_tie_break(table):
        text += " Equal scores go by net rams."
    if any(row.tied for row in rows):
        text += " = marks an exact tie."
    if any(row.separated_from_next is False and not row.tied for row in rows):
        text += " ≈ marks an entrant that these matches cannot separate from the next."
    if any(row.group > 1 for row in rows):
        text += " These matches can compare ratings only within a group."
    return text


def _has_a_tie_break(table: LeagueTable) -> bool:
    if table.rank_by is not RankBy.SCORE or table.form is Form.KNOCKOUT:
        return False
    # `score` is rounded, so the shares are compared in whole numbers.
    return any(
        (a.wins - a.losses) * b.matches == (b.wins - b.losses) * a.matches and a.place != b.place
        for a, b in pairwise(table.standings)
    )


def _head_to_head(table: LeagueTable) -> Grid:
    rows = table.standings

    def score(rival: str, row: Standing) -> str:
        met = table.head_to_head.get(row.name, {}).get(rival)
        return f"{met.score:.1%}" if met else "·"

    names_fit = (
        sum(max(len(row.name), 6) + 4 for row in rows)
        <= 76 - max(len(row.name) for row in rows) - 4
    )
    rivals = [Column(r.name if names_fit else str(r.rank), partial(score, r.name)) for r in rows]
    return Grid(rows, [Column("#", "rank", left=True), _NAME, *rivals])


def _detail(rows: list[Standing]) -> Grid:
    def success(key: str, row: Standing) -> str:
        won, played = row.detail[f"{key}_won"], row.detail[key]
        return f"{won / played:.0%} of {played}" if played else "·"

    titles = (
        *("Sevens: declared", "defended", "No sevens: declared", "defended"),
        *("Knocks", "Counter-knocks"),
    )
    roles = [Column(t, partial(success, key)) for t, key in zip(titles, CONTESTS, strict=True)]
    roles[-2:] = [column._replace(spare=1) for column in roles[-2:]]
    totals = [
        Column("Bids", lambda row: row.detail["bids"], spare=2),
        Column("Cats given", lambda row: row.detail["cats_given"], spare=3),
        Column("taken", "cats", spare=4),
    ]
    return Grid(rows, [_NAME, *roles, *totals])
