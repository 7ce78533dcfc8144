"""Seats one bot alone, and asks it what it would do with the views of a logged match."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from time import perf_counter
from typing import NamedTuple

from avinas_cli.game.actions import OVER, IllegalMove
from avinas_cli.game.deal import Deal
from avinas_cli.game.match import Reason
from avinas_cli.game.records import MatchRecord
from avinas_cli.game.seats import SEATS
from avinas_cli.game.seeds import bot_seed
from avinas_cli.hosting.host import Host
from avinas_cli.hosting.player import Player
from avinas_cli.hosting.specs import Fault
from avinas_cli.hosting.table import Guest, Table
from avinas_cli.league.admission import Entrant
from avinas_cli.logs.choices import DealWithChoices


class Question(NamedTuple):
    deal: Deal  # as it stood
    logged: int  # the action that was taken


@contextmanager
def seated_alone(
    host: Host, record: MatchRecord, entrant: Entrant, seat: int, decisions: int = 0
) -> Iterator[Player]:
    """With the seed that this seat had. Raises Fault if the bot cannot be built.

    An error that passes through gets what the bot printed as a note.

    Given how many `decisions` are to come, the host learns whether the bot is quick.
    """
    seed = bot_seed(record.seed or "", SEATS[seat])
    table = Table(host, [Guest(entrant.name, entrant.at(seat), SEATS[seat], seed)])
    try:
        table.fill(record.terms)
        table.begin()
        began = perf_counter()
        yield table.players[0]
    except BaseException as error:
        table.clear([0], [0], 0)
        error.add_note(table.printed[0])
        raise
    table.clear([decisions], [perf_counter() - began], -1)


def questions(player: Player, seat: int, deals: Iterable[DealWithChoices]) -> Iterator[Question]:
    """This seat's decisions. Between them it hears how each deal ended. Raises Fault."""
    listens = player.wants_deal_over()
    for replayed in deals:
        yield from (Question(*choice) for choice in replayed.choices if choice[0].turn == seat)
        if listens and replayed.deal.phase is OVER:
            player.deal_over(replayed.deal.view_for(seat, replayed.sheet_after))


def ask(player: Player, deal: Deal) -> int:
    """The bot's action, if it is a legal one. Raises Fault."""
    try:
        action = player.decide(deal)
        deal.copy().act(action)
    except IllegalMove as error:
        raise Fault(Reason.ILLEGAL_MOVE, error.move, str(error)) from None
    return action
