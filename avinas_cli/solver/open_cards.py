"""What a card does to the deal when all the hands are open, and each side wants points."""

from typing import NamedTuple

from avinas_cli.game.cards import Card
from avinas_cli.game.view import View
from avinas_cli.solver.position import Position


class OpenLoss(NamedTuple):
    better: str | None = None
    points_lost: int = 0
    lost_deal: bool = False


def wins(position: Position, view: View, card: Card | None) -> bool:
    """Whether the viewer's side wins the deal after that card, or with None after its best."""
    if view.knocks:
        return position.can_take_all(after=card) == view.declaring
    return position.can_reach(61, after=card) == view.declaring


def open_loss(position: Position, view: View, played: Card | None) -> OpenLoss:
    """What this card, or with None a stop, lost against the card that takes most points."""
    outcomes: dict[Card, tuple[bool, int]]  # whether the mover's side wins, and its points
    if view.knocks:  # only tricks count
        outcomes = {card: (wins(position, view, card), 0) for card in view.legal_cards}
    else:
        outcomes = {
            card: ((value >= 61) == view.declaring, value if view.declaring else 120 - value)
            for card, value in position.card_values().items()
        }
    better = max(outcomes, key=outcomes.__getitem__)
    if played is None:
        # A stop gives up the remaining points on purpose, so only the deal is at stake.
        thrown = outcomes[better][0] and position.points < 61
        return OpenLoss(str(better), 0, True) if thrown else OpenLoss()
    (could_win, most), (won, points) = outcomes[better], outcomes[played]
    if (won, points) == (could_win, most):
        return OpenLoss()
    return OpenLoss(str(better), most - points, could_win and not won)
