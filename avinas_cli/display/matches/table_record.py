"""A game from a real table, for people to read, as far as it was noted."""

from collections.abc import Container, Iterator
from typing import Any

from avinas_cli.audit.evidence import sheet_keys
from avinas_cli.display.formats.printout import Block, CardLines, Either, Paragraphs, Printout, Rows
from avinas_cli.display.formats.tables import counted
from avinas_cli.display.matches.replay import game_text, hand_text, penalty_text, trick_lines
from avinas_cli.display.matches.sheet import deal_row, penalty_rows, sheet_with_key
from avinas_cli.errors import printable
from avinas_cli.game.actions import SIGNALS
from avinas_cli.game.bits import cards_in, count
from avinas_cli.game.cards import SUITS
from avinas_cli.game.positions.describing import row_text
from avinas_cli.game.scoring import Sheet
from avinas_cli.game.seats import SEATS, SIDES, Side
from avinas_cli.logs.table_records.record import NotedDeal, NotedResult, Scored, TableRecord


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
            "ending": noted_ending(self.record),
            "sheet": sheet_keys(self.shown[-1].after),
        }

    def rows(self) -> Rows:
        if len(self.shown) == 1:
            return deal_row(self.shown[0].deal.number, self.shown[0].penalty, self.shown[0].after)
        return penalty_rows((one.deal.number, one.penalty) for one in self.shown)

    def blocks(self) -> Iterator[Block]:
        yield f"{self.record.id}: a table record, under the {self.record.rules} rules"
        deals = list(self._deal_by_deal())
        yield Either(deals, markdown=deals if len(self.shown) == 1 else ())
        so_far = self.scored[: self.shown[-1].deal.number]
        start = max((one.deal.number for one in so_far[:-1] if one.after.is_final), default=0)
        sheet = sheet_with_key([None] * start + [one.penalty for one in so_far[start:]])
        yield from ("", *sheet)
        if not so_far[-1].is_whole:
            yield ""
            yield "Some deals are missing or have no score, so this sheet is not the whole match's."
        if len(so_far) == len(self.scored) and (ending := noted_ending(self.record)):
            yield from ("", Paragraphs(ending))

    def _deal_by_deal(self) -> Iterator[Block]:
        for one in self.shown:
            dealer = f", dealt by {SEATS[one.deal.dealer]}" if one.deal.dealer >= 0 else ""
            yield from ("", f"Deal {one.deal.number}{dealer}", Either([], markdown=[""]))
            trump = SUITS[one.deal.trump] if one.deal.trump >= 0 else None
            yield CardLines([f"  {line}" for line in _deal_lines(self.record, one)], trump)


def _deal_lines(record: TableRecord, scored: Scored) -> Iterator[str]:
    deal = scored.deal
    if deal.slip:
        yield f"Cannot be shown: {deal.slip}"
        return
    for seat, name in enumerate(record.players):
        if known := deal.known(seat):
            unknown = f", and {8 - count(known)} unknown" if count(known) < 8 else ""
            hand = hand_text(cards_in(known), deal.trump) + unknown
            player = "" if name == SEATS[seat] else name
            yield f"{SEATS[seat]}  {hand:<33}  {player}".rstrip()
    if deal.bids:
        yield "Auction: " + ", ".join(f"{SEATS[s]} {b or 'passes'}" for s, b in deal.bids.items())
    if max(deal.declarer, deal.trump) >= 0 or deal.is_sevens:
        yield game_text(deal.is_sevens, deal.sevens, deal.declarer, deal.trump, deal.knocks)
    yield from trick_lines(deal.followed, deal.declarer, deal.trump, deal.signal)
    if unfollowed := unfollowed_text(deal):
        yield unfollowed
    if deal.stopped_by >= 0:
        yield f"{SEATS[deal.stopped_by]} stops."
    yield noted_outcome(scored)
    yield from deal.remarks


def unfollowed_text(deal: NotedDeal) -> str:
    """The tricks that were noted, but in which it cannot be told who played each card."""
    if sum(len(trick.split()) for trick in deal.tricks) == len(deal.followed):
        return ""
    why = "a card is missing"
    if min(deal.trump, deal.declarer) < 0:
        why = "trumps were not noted" if deal.trump < 0 else "the declarer was not noted"
    first = len(deal.followed) // 4
    tricks = "; ".join(f"{n}. {trick}" for n, trick in enumerate(deal.tricks[first:], first + 1))
    is_unshown = deal.signal >= 0 and len(deal.followed) < 5
    signal = f" Trick 2 was led face down, signal {SIGNALS[deal.signal]}." if is_unshown else ""
    return f"Who played the rest cannot be told, as {why}. The tricks as noted: {tricks}.{signal}"


def noted_ending(record: TableRecord) -> list[str]:
    """Who won each match that the deals finish, what result was noted, and any remarks."""
    finished = [one for one in record.scored() if one.after.is_final and one.is_whole]
    lines = [_verdict(record, one.after, f"After deal {one.deal.number}") for one in finished]
    if result := record.result:
        parts = [f"{_side_text(record, result.winner)} win"] if result.winner else []
        if result.reason:
            parts.append(f"the reason is {result.reason}")
        for noun, counts in (("pip", result.pips), ("ram", result.rams)):
            parts += [
                f"{SIDES[side]} have {counted(n, noun)}" for side, n in sorted(counts.items())
            ]
        if parts:
            lines.append(f"The result as noted: {', '.join(parts)}.")
        if not finished and (sheet := _noted_sheet(result)) and sheet.is_final:
            lines.append(_verdict(record, sheet, "By that sheet"))
    return [*lines, *record.remarks]


def _noted_sheet(result: NotedResult) -> Sheet | None:
    if len(result.pips) < 2 or not result.rams:
        return None
    sheet = Sheet()
    for at, side in enumerate(SIDES):
        sheet = sheet.with_pips(side, result.pips[at]).with_rams(side, result.rams.get(at, 0))
    return sheet


def _verdict(record: TableRecord, sheet: Sheet, when: str) -> str:
    winners, reason = sheet._verdict()
    if winners is None:
        return f"{when}, the match is drawn."
    losers, rams = winners.other, sheet.rams(winners.other)
    how = {
        "cats": "are cats, and no rams are paid",
        "rams": f"hold the rams, and pay for {counted(rams, 'ram')}",
        "pips": "have more pips, and there are no rams to pay for",
    }
    return f"{when}, {_side_text(record, winners)} win: {_side_text(record, losers)} {how[reason]}."


def _side_text(record: TableRecord, side: Side) -> str:
    names = [name for name in record.players[SIDES.index(side) :: 2] if name not in SEATS]
    return printable(f"{side} ({' & '.join(names)})") if names else side


def noted_outcome(scored: Scored) -> str:
    if scored.deal.is_void:
        return "All pass: the deal is void."
    points = ", ".join(f"{SIDES[side]} {n}" for side, n in sorted(_points(scored.deal).items()))
    penalty = penalty_text(scored.penalty) if scored.penalty else "The score was not noted."
    return f"Points: {points}. {penalty}" if points else penalty


def _points(deal: NotedDeal) -> dict[int, int]:
    possible = deal.possible_points()
    return dict(enumerate(possible[0])) if len(possible) == 1 else deal.points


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
        "tricks": deal.tricks,
        "face_down": deal.signal >= 0 and SIGNALS[deal.signal],
        "points": {SIDES[side]: points for side, points in _points(deal).items()},
        "penalty": scored.penalty,
    }
    return {key: value for key, value in data.items() if value}
