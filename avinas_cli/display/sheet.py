"""The traditional score sheet: pips as numbers, rams as circles, cancelled rams struck out."""

from collections.abc import Iterable, Sequence
from typing import Any

from msgspec.structs import asdict

from avinas_cli.display.printout import Block, Grid, Rows
from avinas_cli.display.tables import Column, counted
from avinas_cli.game.records import DealRecord, Penalty
from avinas_cli.game.scoring import Sheet
from avinas_cli.game.seats import SIDES, Side
from avinas_cli.logs.replay import after_penalty

RAM, STRUCK_RAM = "○", "⊘"
SHEET_KEY = f"Penalties: a number is pips, {RAM} is a ram, and {STRUCK_RAM} a ram since cancelled."


def penalties_of(deals: Sequence[DealRecord]) -> list[Penalty | None]:
    return [deal.penalty for deal in deals]


def sheet_rows(penalties: Sequence[Penalty | None]) -> list[dict[str, Any]]:
    """A row for each scored deal. `rams` has, for each circle drawn, the deal that struck it out.

    Rams that cancel the other side's are never drawn, and the oldest circles are struck first.
    """
    rows: list[dict[str, Any]] = []
    standing: list[tuple[list[int | None], int]] = []
    sheet = Sheet()
    for number, penalty in enumerate(penalties, 1):
        if penalty is None:
            continue
        side, before, sheet = penalty.side, sheet, after_penalty(sheet, penalty)
        cancelled = before.rams(side.other) - sheet.rams(side.other)
        for circles, place in standing[:cancelled]:
            circles[place] = number
        drawn: list[int | None] = [None] * (sheet.rams(side) - before.rams(side))
        standing[:cancelled] = []
        standing += [(drawn, place) for place in range(len(drawn))]
        pips = sheet.pips(side) - before.pips(side)
        rows.append(
            {"deal": number, "side": side, "pips": pips, "rams": drawn, "cancels": cancelled}
        )
    return rows


def sheet_grid(penalties: Sequence[Penalty | None]) -> Grid:
    rows = sheet_rows(penalties)
    cells = [{"deal": row["deal"], row["side"]: _cell(row)} for row in rows]
    totals = {side: total_text(rows, side) for side in SIDES}
    columns = [Column("Deal", "deal"), *(Column(side, side, left=True) for side in SIDES)]
    return Grid([*cells, {"deal": "Total", **totals}], columns)


def sheet_with_key(penalties: Sequence[Penalty | None]) -> list[Block]:
    return [sheet_grid(penalties), "", SHEET_KEY]


def penalty_rows(penalties: Iterable[tuple[int, Penalty | None]]) -> Rows:
    """Each comes with the number of its deal."""
    rows = [{"deal": number, **asdict(taken)} for number, taken in penalties if taken]
    return Rows(("deal", "side", "pips", "rams"), rows)


def _cell(row: dict[str, Any]) -> str:
    if row["pips"]:
        return str(row["pips"])
    circles = " ".join(STRUCK_RAM if struck else RAM for struck in row["rams"])
    return f"{circles} (cancels {row['cancels']})".strip() if row["cancels"] else circles


def total_text(rows: list[dict[str, Any]], side: Side) -> str:
    own = [row for row in rows if row["side"] is side]
    pips, rams = sum(row["pips"] for row in own), sum(row["rams"].count(None) for row in own)
    return f"{counted(pips, 'pip')}, {counted(rams, 'ram')}"
