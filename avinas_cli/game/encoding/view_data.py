"""A view as plain data, under the keys of the bot protocol."""

from typing import Any

from msgspec import Struct, json

from avinas_cli.game.actions import Signal
from avinas_cli.game.bits import lowest
from avinas_cli.game.cards import NAMES, Suit
from avinas_cli.game.records import BySide
from avinas_cli.game.rules import FalseBids, PlayedFor, Rules
from avinas_cli.game.seats import SEATS, SIDES, Seat
from avinas_cli.game.tricks import players_of
from avinas_cli.game.view import View

_NAME = (*NAMES, None)


class TrickData(Struct, gc=False):
    leader: Seat
    cards: list[str | None]


class ViewData(Struct, gc=False, omit_defaults=True):
    rules: Rules
    false_bids: FalseBids
    max_deals: int
    deal: int
    pips: BySide
    rams: BySide
    seat: Seat
    hand: list[str]
    dealer: Seat
    checked: dict[Seat, list[str | None]]
    bids: dict[Seat, int | None]
    knocks: list[Seat]
    declarer: Seat | None
    trump: Suit | None
    tricks: list[TrickData]
    table: list[str | None]
    signal: Signal | None
    points: BySide
    leader: Seat | None = None  # of the table, where this seat is not the one to play
    stopped_by: Seat | None = None
    played_for: PlayedFor = PlayedFor.MATCHES
    match_stake: int = 0


def _names(cards: bytes, start: int, stop: int) -> list[str | None]:
    return [_NAME[cards[place]] for place in range(start, stop)]


def view_dict(view: View) -> dict[str, Any]:
    data: dict[str, Any] = json.decode(json.encode(view_data(view)))
    return data


def view_data(view: View) -> ViewData:
    sheet, played = view._sheet, view._played
    hand = []
    cards = view._hand
    while cards:
        hand.append(NAMES[lowest(cards)])
        cards &= cards - 1
    seats = players_of(played, view._declarer, view._trump)
    complete = len(played) & ~3
    tricks = [
        TrickData(SEATS[seats[at]], _names(played, at, at + 4)) for at in range(0, complete, 4)
    ]
    rules, false_bids, max_deals, played_for, match_stake = view._terms
    return ViewData(
        rules,
        false_bids,
        max_deals,
        view._deal_number,
        BySide(sheet._ns_pips, sheet._ew_pips),
        BySide(sheet.rams(SIDES[0]), sheet.rams(SIDES[1])),
        view.seat,
        hand,
        view.dealer,
        {SEATS[seat]: _names(view._checked, 2 * seat, 2 * seat + 2) for seat in range(4)},
        view.bids,
        list(view.knocks),
        view.declarer,
        view.trump,
        tricks,
        _names(played, complete, len(played)),
        view.signal,
        BySide(view._ns_points, view._ew_points),
        view.leader if len(played) & 3 and not view._legal else None,
        None if view._legal else view.stopped_by,
        played_for,
        match_stake,
    )
