"""A game from a real table, for people to read, as far as it was noted."""

from collections.abc import Container, Iterator
from typing import Any

from avinas_cli.display.printout import Block, Either, Printout, Rows
from avinas_cli.display.replay import game_text, hand_text, penalty_text, trick_lines
from avinas_cli.display.sheet import penalty_rows, sheet_grid
from avinas_cli.game.actions import SIGNALS
from avinas_cli.game.bits import cards_in, count
from avinas_cli.game.cards import SUITS
from avinas_cli.game.describing import row_text
from avinas_cli.game.notation import write_cards
from avinas_cli.game.seats import SEATS, SIDES
from avinas_cli.logs.table_records.record import NotedDeal, Scored, TableRecord


class TableRecordPrintout(Printout):
    def __init__(self, record: TableRecord, deals: Container[int]) -> None:
        self.record = record
        self.scored = list(record.scored())
        self.shown = [one for one in self.scored if one.deal.number in deals]

    def document(self) -> object:
        return {
            "id": self.record.id,
            "rules": self.record.rules,
            "players": dict(zip(SEATS, self.record.players, strict=True)),
            "deals": [_data(one) for one in self.shown],
        }

    def rows(self) -> Rows:
        return penalty_rows((one.deal.number, one.penalty) for one in self.shown)

    def blocks(self) -> Iterator[Block]:
        yield f"{self.record.id}: a table record, under the {self.record.rules} rules"
        yield Either(self._deal_by_deal())
        so_far = self.scored[: self.shown[-1].deal.number]
        start = max((one.deal.number for one in so_far[:-1] if one.after.is_final), default=0)
        yield from ("", sheet_grid([None] * start + [one.penalty for one in so_far[start:]]))
        if not so_far[-1].is_whole:
            yield ""
            yield "Some deals are missing or have no score, so this sheet is not the whole match's."

    def _deal_by_deal(self) -> Iterator[str]:
        for one in self.shown:
            dealer = f", dealt by {SEATS[one.deal.dealer]}" if one.deal.dealer >= 0 else ""
            yield from ("", f"Deal {one.deal.number}{dealer}")
            yield from (f"  {line}" for line in _deal_lines(self.record, one))


def _deal_lines(record: TableRecord, scored: Scored) -> Iterator[str]:
    deal = scored.deal
    if deal.slip:
        yield f"Cannot be shown: {deal.slip}"
        return
    for seat, name in enumerate(record.players):
        if known := deal.known(seat):
            hand = hand_text(cards_in(known), deal.trump) + " ??" * (8 - count(known))
            player = "" if name == SEATS[seat] else name
            yield f"{SEATS[seat]}  {hand:<33}  {player}".rstrip()
    if deal.bids:
        yield "Auction: " + ", ".join(f"{SEATS[s]} {b or 'passes'}" for s, b in deal.bids.items())
    if max(deal.declarer, deal.trump) >= 0 or deal.is_sevens:
        yield game_text(deal.is_sevens, deal.sevens, deal.declarer, deal.trump, deal.knocks)
    yield from trick_lines(deal.followed, deal.declarer, deal.trump, deal.signal)
    if deal.played != deal.followed:
        yield f"Played, by seats that cannot be told: {', '.join(_tricks(deal))}"
    if deal.stopped_by >= 0:
        yield f"{SEATS[deal.stopped_by]} stops."
    yield noted_outcome(scored)


def noted_outcome(scored: Scored) -> str:
    if scored.deal.is_void:
        return "All pass: the deal is void."
    points = ", ".join(f"{SIDES[side]} {n}" for side, n in sorted(_points(scored.deal).items()))
    penalty = penalty_text(scored.penalty) if scored.penalty else "The score was not noted."
    return f"Points: {points}. {penalty}" if points else penalty


def _points(deal: NotedDeal) -> dict[int, int]:
    possible = deal.possible_points()
    return dict(enumerate(possible[0])) if len(possible) == 1 else deal.points


def _tricks(deal: NotedDeal) -> list[str]:
    size = len(deal.played)
    return [write_cards(deal.played, at, min(at + 4, size)) for at in range(0, size, 4)]


def _data(scored: Scored) -> dict[str, Any]:
    """Under the log's keys: what was noted, and what follows from it."""
    deal = scored.deal
    seats = {key: getattr(deal, key) for key in ("dealer", "declarer", "stopped_by")}
    data = {
        "deal": deal.number,
        "slip": deal.slip,
        **{key: SEATS[seat] for key, seat in seats.items() if seat >= 0},
        "hands": {SEATS[s]: row_text(cards_in(deal.known(s))) for s in range(4) if deal.known(s)},
        "bids": {SEATS[seat]: bid or None for seat, bid in deal.bids.items()},
        "sevens": deal.sevens,
        "trump": deal.trump >= 0 and SUITS[deal.trump],
        "knocks": [SEATS[seat] for seat in deal.knocks],
        "tricks": _tricks(deal),
        "face_down": deal.signal >= 0 and SIGNALS[deal.signal],
        "points": {SIDES[side]: points for side, points in _points(deal).items()},
        "penalty": scored.penalty,
    }
    return {key: value for key, value in data.items() if value}
