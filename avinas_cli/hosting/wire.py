"""The messages of the bot protocol (docs/protocol.md), and views to and from them."""

from typing import Any, Final

from msgspec import UNSET, Struct, json

from avinas_cli.game.actions import PLAY, SIGNALS, SPELLINGS, Phase, Signal
from avinas_cli.game.bits import bit, lowest
from avinas_cli.game.cards import NAMES, SUIT_NUMBER, Suit
from avinas_cli.game.deal import Deal
from avinas_cli.game.dealing import HIDDEN
from avinas_cli.game.rules import FalseBids, Rules, Terms
from avinas_cli.game.scoring import restore_sheet
from avinas_cli.game.seats import SEAT_NUMBER, SEATS, SIDES, Seat
from avinas_cli.game.tricks import players_of
from avinas_cli.game.view import View
from avinas_cli.logs.schema import BySide

PROTOCOL: Final = 1

_NAME = (*NAMES, None)
_INDEX: dict[str | None, int] = {None: HIDDEN, **{name: card for card, name in enumerate(NAMES)}}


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
_decode_request = json.Decoder(Request).decode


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


def _indexes(names: list[str | None]) -> bytes:
    return bytes([_INDEX[name] for name in names])


def _mask(names: list[Any]) -> int:
    mask = 0
    for name in names:
        if name in _INDEX:
            mask |= bit(_INDEX[name])
    return mask


def decode_request(line: bytes) -> View:
    request = _decode_request(line)
    wire, legal = request.view, request.legal if request.type is PLAY else []
    view = View.__new__(View)
    view._terms = Terms(wire.rules, wire.false_bids, wire.max_deals)
    view._sheet = restore_sheet(wire.pips.NS, wire.pips.EW, wire.rams.NS - wire.rams.EW)
    view._deal_number = wire.deal
    view._dealer = SEAT_NUMBER[wire.dealer]
    view._seat = SEAT_NUMBER[wire.seat]
    view._phase = request.type
    view._hand = _mask(wire.hand)
    view._checked = _indexes([name for seat in SEATS for name in wire.checked[seat]])
    view._bids = bytes([bid or 0 for bid in wire.bids.values()])
    view._knocks = bytes([SEAT_NUMBER[seat] for seat in wire.knocks])
    view._declarer = SEAT_NUMBER[wire.declarer] if wire.declarer else -1
    view._trump = SUIT_NUMBER[wire.trump] if wire.trump else -1
    view._played = _indexes([name for trick in wire.tricks for name in trick.cards] + wire.table)
    view._signal = SIGNALS.index(wire.signal) if wire.signal else -1
    view._ns_points = wire.points.NS
    view._ew_points = wire.points.EW
    view._legal = _mask(legal)
    view._can_stop = "stop" in legal
    view._can_lead_face_down = bool(legal) and f"{legal[0]}:high" in legal
    return view
