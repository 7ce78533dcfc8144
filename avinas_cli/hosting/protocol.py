"""The messages of the bot protocol (docs/protocol.md), and a view's place in them."""

from typing import Any, Final

from msgspec import UNSET, Struct, json

from avinas_cli.game.actions import SPELLINGS, Phase, Signal
from avinas_cli.game.bits import lowest
from avinas_cli.game.cards import NAMES, Suit
from avinas_cli.game.deal import Deal
from avinas_cli.game.rules import FalseBids, Rules
from avinas_cli.game.seats import SEATS, SIDES, Seat
from avinas_cli.game.tricks import players_of
from avinas_cli.logs.schema import BySide

PROTOCOL: Final = 1

_NAME = (*NAMES, None)


class WireTrick(Struct, gc=False):
    leader: Seat
    cards: list[str | None]


class WireView(Struct, gc=False):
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
    tricks: list[WireTrick]
    table: list[str | None]
    signal: Signal | None
    points: BySide


class Request(Struct, gc=False):
    type: Phase
    view: WireView
    legal: list[Any]


class Start(Struct):
    type: str
    protocol: int
    seat: Seat
    seed: str
    options: dict[str, Any]


class Reply(Struct, gc=False, omit_defaults=True):
    action: Any = UNSET
    protocol: int | None = None
    # Only the wrapper of a Python bot needs these two, to forfeit as the bot would inline.
    error: str | None = None
    illegal: str | None = None


_encode = json.Encoder().encode

# For each phase, by action: its reply, in the shortest spelling.
REPLIES = {
    phase: [_encode(Reply(spelling)) + b"\n" for spelling in spellings]
    for phase, spellings in SPELLINGS.items()
}


def _names(cards: bytes, start: int, stop: int) -> list[str | None]:
    return [_NAME[cards[place]] for place in range(start, stop)]


def encode_request(deal: Deal) -> bytes:
    """Apart from the legal actions, all that is sent is taken from the seat's view."""
    view = deal.view()
    sheet, played = view._sheet, view._played
    hand = []
    cards = view._hand
    while cards:
        hand.append(NAMES[lowest(cards)])
        cards &= cards - 1
    seats = players_of(played, view._declarer, view._trump)
    complete = len(played) & ~3
    tricks = [
        WireTrick(SEATS[seats[at]], _names(played, at, at + 4)) for at in range(0, complete, 4)
    ]
    wire = WireView(
        *view._terms,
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
    )
    spellings = SPELLINGS[view._phase]
    legal = [spellings[action] for action in deal.legal_actions()]
    return _encode(Request(view._phase, wire, legal)) + b"\n"
