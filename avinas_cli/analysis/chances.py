"""What a card was worth to the seat that played it, over deals that fit what it knew."""

from collections.abc import Iterator
from itertools import islice
from random import Random
from typing import NamedTuple

import msgspec

from avinas_cli.game.cards import Card
from avinas_cli.game.view import View
from avinas_cli.solver.position import Position
from avinas_cli.solver.sampler import Sampler


class Alternative(NamedTuple):
    card: Card
    gains: int  # the sampled deals that it wins and the card played loses
    losses: int  # and the other way round

    @property
    def is_clearly_better(self) -> bool:
        """By two standard errors."""
        lead = self.gains - self.losses
        return lead > 0 and lead * lead >= 4 * (self.gains + self.losses)


def wins(position: Position, view: View, card: Card | None) -> bool:
    """Whether the viewer's side wins the deal after that card, or with None after its best."""
    if view.knocks:
        return position.can_take_all(after=card) == view.declaring
    return position.can_reach(61, after=card) == view.declaring


def sampled_deals(view: View) -> Iterator[Position]:
    """They depend on the view alone, so no hidden card can change them."""
    rng, sampler = Random(msgspec.json.encode(view.to_dict())), Sampler(view)
    while True:
        yield sampler.position(rng)


def best_alternative(view: View, played: Card | None, worlds: int) -> Alternative | None:
    """The card that wins the most sampled deals, if that is more. None for `played` is a stop."""
    won, gains = [], dict.fromkeys(view.legal_cards, 0)
    for world in islice(sampled_deals(view), worlds):
        if wins(world, view, played) if played else view.points(view.side) >= 61:
            won.append(world)
        elif wins(world, view, None):
            for card in gains:
                gains[card] += card is not played and wins(world, view, card)
    best, lead = None, 0
    for card in sorted(gains, key=lambda card: -gains[card]):
        if gains[card] > lead:
            losses = sum(not wins(world, view, card) for world in won)
            if gains[card] - losses > lead:
                best, lead = Alternative(card, gains[card], losses), gains[card] - losses
    return best
