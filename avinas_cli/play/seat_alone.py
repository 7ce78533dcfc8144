"""Seats one bot alone, so that it can be taken through a seat of a logged match."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from time import perf_counter

from avinas_cli.entrants.entrant import Entrant
from avinas_cli.game.actions import OVER
from avinas_cli.game.records import MatchRecord
from avinas_cli.game.seats import SEATS
from avinas_cli.game.seeds import bot_seed
from avinas_cli.hosting.host import Host
from avinas_cli.hosting.player import Player
from avinas_cli.hosting.seat_replay import Event, Question
from avinas_cli.hosting.specs import Guest
from avinas_cli.hosting.table import Table
from avinas_cli.logs.choices import DealWithChoices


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


def history_of(deals: Iterable[DealWithChoices], seat: int) -> Iterator[Event]:
    """What this seat was asked and told in those deals."""
    for replayed in deals:
        for deal, action in replayed.choices:
            if deal.turn == seat:
                yield Question(deal, action)
        if replayed.deal.phase is OVER:
            yield replayed.deal.view_for(seat, replayed.sheet_after)
