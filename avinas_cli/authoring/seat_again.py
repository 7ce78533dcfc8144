"""Puts a bot back at a decision of a match, for its author's own tests."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from avinas_cli.bot import Bot
from avinas_cli.entrants.catalogue import find_bot
from avinas_cli.entrants.submissions.discovery import Search
from avinas_cli.game.actions import METHODS, OVER
from avinas_cli.game.dealing import deal_cards
from avinas_cli.game.match import Scorekeeper
from avinas_cli.game.positions.setting_up import action_of_word
from avinas_cli.game.rules import DEFAULT_TERMS, read_terms
from avinas_cli.game.seats import SEAT_NUMBER, read_seat
from avinas_cli.game.seeds import bot_seed, read_seed
from avinas_cli.game.view import View
from avinas_cli.hosting.global_random import IMPORT_SEED, seed_this_process
from avinas_cli.hosting.loading import build_bot, hears_deal_over, load_class, survey
from avinas_cli.hosting.neighbours import extend_path


def seat_again(
    bot: str | type[Bot],
    seat: str,
    *,
    seed: str | int,
    moves: str,
    options: Mapping[str, Any] | None = None,
    **terms: Any,
) -> tuple[Bot, View]:
    """Take a bot through the moves of a match, and return it with the view that comes next.

    The bot is built with that seat's seed, and is asked at each of the seat's earlier turns, so it
    remembers what it did then. The moves stand, whatever it answers. The terms are those of `Game`.
    """
    number, match_seed = SEAT_NUMBER[read_seat(seat)], read_seed(seed)
    bot_class, own_seed = _class_of(bot), bot_seed(match_seed, read_seat(seat))
    seed_this_process(own_seed)
    player = build_bot(bot_class, dict(options or {}), own_seed)
    keeper = Scorekeeper(read_terms(**{**DEFAULT_TERMS._asdict(), **terms}))
    deal, words = keeper.next_deal(deal_cards(match_seed, 1)), iter(moves.split())
    while not keeper.ending:
        if deal.phase is OVER:
            keeper.settle(deal)
            if hears_deal_over(player):
                player.deal_over(deal.view_for(number, keeper.sheet))
            deal = keeper.next_deal(deal_cards(match_seed, deal.number + 1))
        elif (forced := deal.forced_action()) >= 0:
            deal.act(forced)
        elif word := next(words, None):
            if deal.turn == number:
                getattr(player, METHODS[deal.phase])(deal.view())
            deal.act(action_of_word(deal.phase, word))
        elif deal.turn == number:
            return player, deal.view()
        else:
            break
    raise ValueError(f"after these moves, it is not the turn of {seat}")


def _class_of(bot: str | type[Bot]) -> type[Bot]:
    if not isinstance(bot, str):
        return bot
    seed_this_process(IMPORT_SEED)
    source = find_bot(_with_its_class(bot) if is_a_plain_file(bot) else bot, Path())
    extend_path(source)
    return load_class(source)


def is_a_plain_file(spec: str) -> bool:
    """Whether a bot is given as a Python file that is there, with no class after it."""
    return spec.endswith(".py") and os.path.isfile(spec)  # noqa: PTH113 - it takes any text


def _with_its_class(file: str) -> str:
    """Returns FILE.py:CLASS for the bot that a league would find in this file."""
    classes = survey(find_bot(f"{file}:Bot", Path()))
    return str(Search({file: b""}, lambda file, module="": classes, is_new=True).find("", ""))
