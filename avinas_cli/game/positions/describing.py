"""A position in a few words, for `repr`."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from avinas_cli.game.cards import Card
from avinas_cli.game.seats import SIDES

if TYPE_CHECKING:
    from avinas_cli.game.view import View


def row_text(cards: Iterable[Card | None]) -> str:
    return " ".join([str(card or "??") for card in cards]) or "nothing"


def public_position(view: "View") -> str:
    """All that the whole table knows, less the completed tricks."""
    parts = [f"deal {view.deal_number}, dealt by {view.dealer}"]
    if view.bids:
        parts.append("bids " + ", ".join(f"{s} {bid or 'pass'}" for s, bid in view.bids.items()))
    if view.trump:
        parts.append(f"{view.declarer} declares {view.trump}")
        if view.sevens:
            parts[-1] += f" on {view.sevens} checked {'sevens' if view.sevens > 1 else 'seven'}"
    if view.knocks:
        parts.append(f"knocked by {' and '.join(view.knocks)}")
    if view.tricks:
        points = " ".join(f"{side} {view.points(side)}" for side in SIDES)
        parts.append(f"after trick {len(view.tricks)} points {points}")
    if view.table:
        parts.append(f"table {row_text(view.table)}")
        if view.signal is not None and len(view.tricks) == 1:
            parts[-1] += f" (signal {view.signal})"
    return "; ".join([*parts, repr(view.sheet)[1:-1].replace("Sheet", "sheet")])


def whose_turn(view: "View") -> str:
    task = "name trumps" if view.phase == "trump" else view.phase
    return f"{view.turn} to {task}" if view.turn else "over"
