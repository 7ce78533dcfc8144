"""The traditional score sheet: pips as numbers, rams as circles, cancelled rams struck out."""

from collections.abc import Iterable, Sequence
from itertools import accumulate
from typing import Any

from msgspec.structs import asdict

from avinas_cli.display.formats.printout import Block, Grid, Rows
from avinas_cli.display.formats.tables import Column, counted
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


def sheets_after(deals: Sequence[DealRecord]) -> list[Sheet]:
    """The sheet as each of these deals left it."""
    return list(accumulate(penalties_of(deals), after_penalty, initial=Sheet()))[1:]


def sheet_text(sheet: Sheet) -> str:
    return "; ".join(
        f"{side} {counted(sheet.pips(side), 'pip')}, {counted(sheet.rams(side), 'ram')}"
        for side in SIDES
    )


def running_score(deals: Sequence[DealRecord]) -> Grid:
    """A row for each deal: who declared, the points, and the score after it."""
    rows = [
        {"deal": number, "game": _game_of(deal), **_scores_of(deal, sheet)}
        for number, (deal, sheet) in enumerate(zip(deals, sheets_after(deals), strict=True), 1)
    ]
    columns = [
        Column("Deal", "deal"),
        Column("Declarer", "game", left=True),
        Column("Points NS-EW", "points"),
        Column("Penalty", "penalty", left=True),
        Column("Pips NS-EW", "pips"),
        Column("Rams held", "rams", left=True),
    ]
    return Grid(rows, columns)


def _game_of(deal: DealRecord) -> str:
    if not deal.declarer:
        return "nobody"
    suit = f" {deal.trump.name.lower()}" if deal.trump else ""
    return f"{deal.declarer}{suit}{', knock' if deal.knocks else ''}"


def _scores_of(deal: DealRecord, sheet: Sheet) -> dict[str, str]:
    taken = ""
    if penalty := deal.penalty:
        count = counted(penalty.pips, "pip") if penalty.pips else counted(penalty.rams or 0, "ram")
        taken = f"{penalty.side} {count}"
    return {
        "points": f"{deal.points.NS}-{deal.points.EW}" if deal.points else "",
        "penalty": taken,
        "pips": "-".join(str(sheet.pips(side)) for side in SIDES),
        "rams": "".join(f"{side} {sheet.rams(side)}" for side in SIDES if sheet.rams(side)),
    }


def penalty_rows(penalties: Iterable[tuple[int, Penalty | None]]) -> Rows:
    """Each comes with the number of its deal."""
    rows = [{"deal": number, **asdict(taken)} for number, taken in penalties if taken]
    return Rows(("deal", "side", "pips", "rams"), rows)


def deal_row(number: int, penalty: Penalty | None, sheet: Sheet) -> Rows:
    """One deal's penalty, and the sheet as it left it."""
    totals = {f"pips_{side}": sheet.pips(side) for side in SIDES}
    totals |= {f"rams_{side}": sheet.rams(side) for side in SIDES}
    row = {"deal": number, **(asdict(penalty) if penalty else {}), **totals}
    return Rows((*penalty_rows([]).keys, *totals), [row])


def _cell(row: dict[str, Any]) -> str:
    if row["pips"]:
        return str(row["pips"])
    circles = " ".join(STRUCK_RAM if struck else RAM for struck in row["rams"])
    return f"{circles} (cancels {row['cancels']})".strip() if row["cancels"] else circles


def total_text(rows: list[dict[str, Any]], side: Side) -> str:
    own = [row for row in rows if row["side"] is side]
    pips, rams = sum(row["pips"] for row in own), sum(row["rams"].count(None) for row in own)
    return f"{counted(pips, 'pip')}, {counted(rams, 'ram')}"
