"""Matches and deals in which any legal action may be chosen."""

import random

import msgspec

from avinas_cli.game.actions import OVER
from avinas_cli.game.deal import Deal
from avinas_cli.game.dealing import deal_cards
from avinas_cli.game.recording import record_result
from avinas_cli.game.rules import FalseBids, Rules, Terms
from avinas_cli.game.scoring import Sheet
from avinas_cli.hosting.player import Player
from avinas_cli.play.referee import Referee


def any_action(deal, rng):
    """Leans to passing and to not knocking, so that deals are usually played out."""
    actions = deal.legal_actions()
    if deal.phase in ("bid", "knock") and rng.random() < 0.75:
        return rng.choice(actions[:2] if deal.phase == "bid" else actions[:1])
    return rng.choice(actions if rng.random() < 0.3 else [a for a in actions if a != 128])


class Erratic(Player):
    def __init__(self, choose):
        self.choose = choose

    def decide(self, deal):
        return self.choose(deal)


def erratic_match(seed, terms, choose=None):
    rng = random.Random(seed)
    referee = Referee(terms, str(seed))
    referee.play([Erratic(choose or (lambda deal: any_action(deal, rng)))] * 4, None)
    record = {
        "format": "avinas-match/1",
        "id": "match",
        **terms._asdict(),
        "seed": str(seed),
        "players": dict(zip("NESW", "abab", strict=True)),
        "deals": referee.deals,
        "result": record_result(referee.keeper),
    }
    return msgspec.json.decode(msgspec.json.encode(record))


def erratic_states(seed):
    """One deal before each of its actions, with the actions so far. It is the same object."""
    rng = random.Random(seed)
    terms, number = Terms(rng.choice(list(Rules)), FalseBids.RECORD), rng.randint(1, 4)
    deal, actions = Deal(terms, Sheet(), number, deal_cards(str(seed), number)), []
    while deal.phase is not OVER:
        yield deal, actions
        actions.append(any_action(deal, rng))
        deal.act(actions[-1])


def length(hand, suit):
    """Written from the rules, apart from the engine; as are the two below."""
    return sum(str(card)[0] in "QJ" or str(card)[1] == suit for card in hand)


def permitted(hand, rules):
    lengths = {suit: length(hand, suit) for suit in "CSHD"}
    barred = [s for s in lengths if all(lengths[s] > lengths[o] for o in lengths if o != s)]
    return [s for s in lengths if lengths[s] and (rules == "pagat" or s not in barred)]


def held(hand, named, rules):
    return max(length(hand, suit) for suit in ([named] if named else permitted(hand, rules)))


def false_bids(record):
    """(deal, seat) of each."""
    return [
        (number, seat)
        for number, deal in enumerate(record["deals"], 1)
        for seat, bid in deal.get("bids", {}).items()
        if bid
        and bid
        > held(
            deal["hands"][seat].split(),
            deal.get("trump") if seat == deal.get("declarer") else None,
            record["rules"],
        )
    ]
