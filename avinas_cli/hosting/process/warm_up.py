"""Goes through the motions of a match, with no code of the bot's.

A forked seat copies each page of memory when it first uses it. A spare seat that warms up has done
most of that before its match, while the referee was busy with the one before.
"""

import msgspec

from avinas_cli.bot import Bot
from avinas_cli.game.actions import BID, METHODS, OVER, Phase, action_of
from avinas_cli.game.deal import Deal
from avinas_cli.game.dealing import deal_cards
from avinas_cli.game.encoding.packing import pack_view, unpack_view
from avinas_cli.game.rules import Terms
from avinas_cli.game.scoring import Sheet
from avinas_cli.game.seats import Seat
from avinas_cli.hosting.global_random import seed_this_process
from avinas_cli.hosting.loading import build_bot
from avinas_cli.hosting.process.bot_process import decode_start
from avinas_cli.hosting.protocol import PROTOCOL, Start


def _requests() -> list[tuple[Phase, bytes]]:
    requests = []
    for number in range(1, 5):
        deal = Deal(Terms(), Sheet(), number, deal_cards("warm-up", number))
        while deal.phase is not OVER:
            requests.append((deal.phase, pack_view(deal.view())))
            deal.act(deal.legal_actions()[deal.phase is BID and not deal.bids])
    return requests[::3]


_START = msgspec.json.encode((Terms(), Start("start", PROTOCOL, Seat.N, "f" * 32, {})))
_REQUESTS = _requests()


def warm_up() -> None:
    terms, start = decode_start(_START)
    seed_this_process(start.seed)
    bot = build_bot(Bot, start.options, start.seed)
    for phase, packed in _REQUESTS:
        view = unpack_view(packed, terms)
        cards = view.legal_cards
        action_of(phase, bot.rng.choice(cards) if cards else getattr(bot, METHODS[phase])(view))
