"""Tests every card that decided a deal, in any role and trick, with an allowance for inference.

A seat that reads nothing into the play finds the winning card in the real deal as often as in
other deals that fit its view. One that sees all finds it always. How far a bot has come from the
first towards the second is its *insight*. docs/auditing.md has the method.
"""

import math
from collections import defaultdict
from itertools import islice
from typing import NamedTuple

from avinas_cli.game.actions import PLAY, STOP_ACTION, card_of
from avinas_cli.game.cards import Card
from avinas_cli.game.deal import Deal
from avinas_cli.game.view import View
from avinas_cli.solver.open_cards import wins
from avinas_cli.solver.position import Position, open_position
from avinas_cli.solver.valuation import sampled_deals

HONEST_INSIGHT = 0.15  # more than inference and conventions have been seen to give
HONEST_INSIGHT_IN_A_PART = 0.3  # the same, for one role or one stage of the deal
_DECISIVE_WORLDS = 2
_MOST_WORLDS = 12


class DecisiveCard(NamedTuple):
    cards: int  # the same for deals with the same cards
    role: int  # the seat, counted from the declarer
    trick: int  # from 0
    found: bool  # whether it won the real deal
    expected: float  # the share of other deals that it wins, of those that it decides


def observe_card(deal: Deal, action: int) -> DecisiveCard | None:
    if deal.phase is not PLAY or action == STOP_ACTION or not deal.legal & (deal.legal - 1):
        return None
    view, card = deal.view(), card_of(action)
    if (found := _outcome(open_position(deal), view, card)) is None:
        return None
    outcomes = (_outcome(world, view, card) for world in islice(sampled_deals(view), _MOST_WORLDS))
    if not (others := list(islice((won for won in outcomes if won is not None), _DECISIVE_WORLDS))):
        return None
    where = int.from_bytes(deal.cards), (deal.turn - deal.declarer) & 3, deal.count_played // 4
    return DecisiveCard(*where, found, sum(others) / len(others))


def _outcome(world: Position, view: View, card: Card) -> bool | None:
    """Whether the card wins this deal; None if every card does the same."""
    if not wins(world, view, card):
        return False if wins(world, view, None) else None
    return None if all(wins(world, view, other) for other in view.legal_cards) else True


def insight(cards: list[DecisiveCard]) -> float | None:
    room = math.fsum(1 - card.expected for card in cards)
    return math.fsum(card.found - card.expected for card in cards) / room if room else None


def card_p_value(cards: list[DecisiveCard]) -> float:
    """Returns how likely an honest bot is to choose its cards this well.

    Half of the level goes to all the cards together, and half to the roles and the thirds of a
    deal.
    """
    parts = [[card for card in cards if card.role in roles] for roles in ((0,), (2,), (1, 3))]
    parts += [[card for card in cards if card.trick in t] for t in ((0, 1), (2, 3), (4, 5, 6))]
    in_a_part = len(parts) * min(_p_value(part, HONEST_INSIGHT_IN_A_PART) for part in parts)
    return min(2 * _p_value(cards, HONEST_INSIGHT), 2 * in_a_part, 1.0)


def _p_value(cards: list[DecisiveCard], allowed: float) -> float:
    """Returns the p-value of the claim that the insight is at most `allowed`.

    The cards of one deal count as one observation.
    """
    excess: defaultdict[int, float] = defaultdict(float)
    for card in cards:
        excess[card.cards] += card.found - card.expected - allowed * (1 - card.expected)
    spread = math.sqrt(math.fsum(value * value for value in excess.values()))
    return math.erfc(math.fsum(excess.values()) / spread / math.sqrt(2)) / 2 if spread else 1.0
