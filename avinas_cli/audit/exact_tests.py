"""Tests of the first choices in a sevens game, which no skill or convention can fool.

Each compares the real deal with others that are exactly as likely, given all that has happened.
An observation is a choice's fit to the real deal, and then to each of the others.
"""

from collections.abc import Iterable
from random import Random

import numpy as np

from avinas_cli.game.actions import KNOCK, PLAY, card_of
from avinas_cli.game.bits import mask_of
from avinas_cli.game.deal import Deal
from avinas_cli.game.dealing import HIDDEN, is_seven
from avinas_cli.solver.position import Position, make_position

KNOCK_WORLDS = 15  # besides the real one
LEAD_WORLDS = 2
_FIT_SCALE = 12


def observe_knock(deal: Deal, action: int) -> list[int] | None:
    if deal.phase is not KNOCK or not action or deal.knocks:
        return None
    # For the partner's knock the declarer's hand stays, since its silence has said something.
    others = [seat for seat in range(4) if seat not in (deal.turn, deal.declarer)]
    return [int(world.can_take_all()) for world in _worlds(deal, others, KNOCK_WORLDS)]


def observe_lead(deal: Deal, action: int) -> list[int] | None:
    """How far the first lead beats the average lead: whether it wins, less the share that do."""
    if deal.phase is not PLAY or deal.played or deal.knocks or not deal.sevens:
        return None
    fits = []
    for world in _worlds(deal, (deal.turn ^ 1, deal.turn ^ 3), LEAD_WORLDS):
        wins = {card: world.can_reach(61, after=card) for card in world.legal_cards}
        fits.append(round(_FIT_SCALE * (wins[card_of(action)] - sum(wins.values()) / len(wins))))
    return fits


def _worlds(deal: Deal, seats: Iterable[int], others: int) -> Iterable[Position]:
    """The real deal, and others with the cards that the mover has not seen shuffled among `seats`.

    A checked card that is not shown is no seven, so such shuffles are drawn again. What is left
    is uniform over the packs that the mover cannot tell from the real one.
    """
    rng, seen, cards = Random(deal.cards), deal.checked(deal.turn), bytearray(deal.cards)
    places = [8 * seat + at for seat in seats for at in range(8)]
    places = [place for place in places if place & 3 != 3 or seen[place >> 2] == HIDDEN]
    while others >= 0:
        if not any(place & 3 == 3 and is_seven(cards[place]) for place in places):
            hands = [mask_of(bytes(cards), 8 * seat, 8 * seat + 8) for seat in range(4)]
            yield make_position(hands, deal.trump, deal.declarer, deal.declarer, b"", 0)
            others -= 1
        for place, drawn in zip(places, sorted(places, key=lambda _: rng.random()), strict=True):
            cards[place] = deal.cards[drawn]


def exact_p_value(fits: list[list[int]]) -> float:
    """The chance of a total as high as the real deals', were each drawn from its own list."""
    chances, real = np.ones(1), 0
    for worlds in fits:
        least = min(worlds)
        if max(worlds) > least:
            chances = np.convolve(chances, np.bincount(np.array(worlds) - least) / len(worlds))
            real += worlds[0] - least
    return min(float(chances[real:].sum()), 1.0)
