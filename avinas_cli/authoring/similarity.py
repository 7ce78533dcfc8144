"""Which bots choose alike: each is put through the same decisions, which are drawn afresh."""

import statistics
import time
from contextlib import suppress
from functools import cache
from itertools import count
from pathlib import Path
from random import Random
from typing import NamedTuple

import msgspec
import numpy as np
from numpy.typing import NDArray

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
_LEAST_DEALS = 40
_SURELY_ALIKE = 0.9
_SECONDS = 10  # after which a slow bot is asked no more than that least


@cache
def _paper(seed: str) -> tuple[MatchRecord, list[DealWithChoices]]:
    """A match of random cards and few bids, in which N chooses a card often enough."""
    papers = (_random_match(f"{seed}/{number}") for number in count())
    return next(paper for paper in papers if len(paper[0].deals) >= _LEAST_DEALS)


def _random_match(seed: str) -> tuple[MatchRecord, list[DealWithChoices]]:
    game, rng = Game(seed, max_deals=_LEAST_DEALS), Random(seed)
    while not game.is_over:
        actions = game.legal_actions(honest=True)
        if game.phase is Phase.PLAY:
            actions = [action for action in actions if isinstance(action, Card)]
        is_quiet = game.phase in (Phase.BID, Phase.KNOCK) and rng.random() < 0.85
        game.apply(actions[0 if is_quiet else int(rng.random() * len(actions))])
    record = msgspec.convert(game.record(), MatchRecord)
    return record, list(deals_with_choices(LoggedMatch(Path(), 1, record)))


def answers_of(bot: Entrant, host: Host, seed: str) -> list[int]:
    """Its cards, as far as it gets. Most bots bid and knock by the defaults, which says nothing."""
    (record, deals), answers = _paper(seed), []
    with suppress(Fault), seated_alone(host, record, bot, 0) as player:
        deadline = time.monotonic() + _SECONDS
        for deal, _ in questions(player, history_of(deals, 0)):
            answer = ask(player, deal)
            if deal.phase is Phase.PLAY:
                answers.append(answer)
            if len(answers) >= LEAST_ANSWERS and time.monotonic() > deadline:
                break
    return answers


class Similarity(NamedTuple):
    """Of one bot to the others. Shares are of the choices that both made."""

    closest: str | None = None
    share: float | None = None
    usual: float | None = None  # the median of its shares
    plays_like: tuple[str, ...] = ()


def compare(answers: list[tuple[str, list[int]]]) -> list[Similarity]:
    """For each bot's name and answers."""
    table = np.full((len(answers), max(len(own) for _, own in answers)), -1)
    for row, (_, own) in zip(table, answers, strict=True):
        row[: len(own)] = own
    return [_similarity(at, table, [name for name, _ in answers]) for at in range(len(answers))]


def _similarity(at: int, table: NDArray[np.int_], names: list[str]) -> Similarity:
    both = (table >= 0) & (table[at] >= 0)
    asked, same = both.sum(axis=1), (both & (table == table[at])).sum(axis=1)
    shares = [
        (round(float(same[other] / asked[other]), 3), name)
        for other, name in enumerate(names)
        if other != at and asked[other] >= LEAST_ANSWERS
    ]
    if not shares:
        return Similarity()
    usual = statistics.median(share for share, _ in shares)
    least = min(1 - (1 - usual) / 3, _SURELY_ALIKE)  # a third of the usual differences
    best, closest = max(shares, key=lambda pair: pair[0])
    alike = sorted({name for share, name in shares if share >= least})
    return Similarity(closest, best, round(usual, 3), tuple(alike))
