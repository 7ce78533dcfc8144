"""Which bots choose alike: each is put through one fixed list of decisions."""

import time
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from random import Random

import msgspec

from avinas_cli.entrants.entrant import Entrant
from avinas_cli.game.actions import Phase
from avinas_cli.game.cards import Card
from avinas_cli.game.game import Game
from avinas_cli.game.records import MatchRecord
from avinas_cli.hosting.host import Host
from avinas_cli.hosting.seat_replay import ask, questions
from avinas_cli.hosting.specs import Fault
from avinas_cli.logs.choices import DealWithChoices, deals_with_choices
from avinas_cli.logs.reading import LoggedMatch
from avinas_cli.play.seat_alone import history_of, seated_alone

LEAST_ANSWERS = 40
_SECONDS = 10  # after which a slow bot is asked no more than that least


@cache
def _paper() -> tuple[MatchRecord, list[DealWithChoices]]:
    """A match of random cards and few bids. N has about 200 decisions in it."""
    game, rng = Game("likeness", max_deals=40), Random(0)
    while not game.is_over:
        actions = game.legal_actions(honest=True)
        if game.phase is Phase.PLAY:
            actions = [action for action in actions if isinstance(action, Card)]
        is_quiet = game.phase in (Phase.BID, Phase.KNOCK) and rng.random() < 0.85
        game.apply(actions[0 if is_quiet else int(rng.random() * len(actions))])
    record = msgspec.convert(game.record(), MatchRecord)
    return record, list(deals_with_choices(LoggedMatch(Path(), 1, record)))


def answers_of(bot: Entrant, host: Host) -> list[int]:
    """As far as it gets."""
    (record, deals), answers = _paper(), []
    with suppress(Fault), seated_alone(host, record, bot, 0) as player:
        deadline = time.monotonic() + _SECONDS
        for deal, _ in questions(player, history_of(deals, 0)):
            answers.append(ask(player, deal))
            if len(answers) >= LEAST_ANSWERS and time.monotonic() > deadline:
                break
    return answers


def are_alike(first: Sequence[int], second: Sequence[int]) -> bool:
    shared = min(len(first), len(second))
    return shared >= LEAST_ANSWERS and first[:shared] == second[:shared]
