"""The messages of the bot protocol (docs/protocol.md)."""

from typing import Any, Final

from msgspec import UNSET, Struct, json

from avinas_cli.game.actions import SPELLINGS, Phase
from avinas_cli.game.cards import Suit
from avinas_cli.game.deal import Deal
from avinas_cli.game.encoding.view_data import ViewData, view_data
from avinas_cli.game.seats import Seat
from avinas_cli.game.view import View

PROTOCOL: Final = 1


class Request(Struct, gc=False, omit_defaults=True):
    type: Phase
    view: ViewData
    legal: list[Any]
    lengths: dict[Suit, int] | None = None  # for a bid or trumps: of each permitted suit


class DealOver(Struct, gc=False):
    type: str
    view: ViewData


class Start(Struct):
    type: str
    protocol: int
    seat: Seat
    seed: str
    options: dict[str, Any]


class Reply(Struct, gc=False, omit_defaults=True):
    action: Any = UNSET
    protocol: int | None = None
    deal_over: Any = None  # true, to be sent the end of each deal
    # Only the wrapper of a Python bot needs these two, to forfeit as the bot would inline.
    error: str | None = None
    illegal: str | None = None


_encode = json.Encoder().encode

# For each phase, by action: its reply, in the shortest spelling.
REPLIES = {
    phase: [_encode(Reply(spelling)) + b"\n" for spelling in spellings]
    for phase, spellings in SPELLINGS.items()
}


def encode_deal_over(view: View) -> bytes:
    return _encode(DealOver("deal_over", view_data(view))) + b"\n"


def encode_request(deal: Deal) -> bytes:
    """Encodes a question for a program.

    Apart from the legal actions, all of it is taken from the seat's view.
    """
    spellings = SPELLINGS[deal.phase]
    legal = [spellings[action] for action in deal.legal_actions()]
    view = deal.view()
    is_about_suits = deal.phase is Phase.BID or deal.phase is Phase.TRUMP
    lengths = {suit: view.length(suit) for suit in view.legal_suits} if is_about_suits else None
    return _encode(Request(deal.phase, view_data(view), legal, lengths)) + b"\n"
