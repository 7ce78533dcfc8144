"""Takes a newly started bot through the views that a seat was given.

A view holds no secret, so a seat's moves follow from its views and its seed. That lets a late seat
catch up with its match, and lets an audit see whether a bot does alone what it did in a league.
"""

from collections.abc import Iterable, Iterator

from avinas_cli.game.actions import IllegalMove
from avinas_cli.game.deal import Deal
from avinas_cli.game.match import Reason
from avinas_cli.game.view import View
from avinas_cli.hosting.player import Player
from avinas_cli.hosting.specs import Fault

Question = tuple[Deal, int]  # the deal as it stood, and the action that was taken
# A seat's history is a list of these: its decisions, and its view of how each deal ended.
Event = Question | View


def questions(player: Player, history: Iterable[Event]) -> Iterator[Question]:
    """The decisions to put to the bot. Between them it hears how each deal ended. Raises Fault."""
    listens = player.wants_deal_over()
    for event in history:
        if not isinstance(event, View):
            yield event
        elif listens:
            player.deal_over(event)


def ask(player: Player, deal: Deal) -> int:
    """The bot's action, if it is a legal one. Raises Fault."""
    try:
        action = player.decide(deal)
        deal.copy().act(action)
    except IllegalMove as error:
        raise Fault(Reason.ILLEGAL_MOVE, error.move, str(error)) from None
    return action
