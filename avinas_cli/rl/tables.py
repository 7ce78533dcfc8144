# cython: boundscheck=False, wraparound=False, initializedcheck=False
"""The inner loop of the batched environment: many games, stepped into flat arrays."""

from typing import Any

from avinas_cli.game.dealing import deal_cards
from avinas_cli.game.encoding.observation import (
    FIRST_ACTION,
    OBSERVATION_SIZE,
    write_mask,
    write_observation,
)
from avinas_cli.game.game import Game
from avinas_cli.game.match import Scorekeeper
from avinas_cli.rl.episodes import Episodes

_SIZE, _FIRST = OBSERVATION_SIZE, FIRST_ACTION


def new_game(episodes: Episodes) -> Game:
    """The next episode's, as `Game(seed, ...)` would make it but for any sheet."""
    game, keeper, seed = Game.__new__(Game), Scorekeeper(episodes.terms), episodes.next_seed()
    keeper.sheet = episodes.sheet
    game._begin(keeper, keeper.next_deal(deal_cards(seed, 1)), seed, episodes.starts_level)
    return game


def first_refused(games: list[Game], actions: Any, masks: Any) -> int:
    """The first game in play whose mask does not allow its action, or -1."""
    for place in range(len(games)):
        game, action = games[place], actions[place]
        if game._keeper.ending is None and not (
            0 <= action < masks.shape[1] and masks[place, action]
        ):
            return place
    return -1


def apply_all(
    games: list[Game], actions: Any, episodes: Episodes, restart: bool, rewards: Any, done: Any
) -> None:
    """The actions must be legal. `rewards` and `done` begin as zeros."""
    for place in range(len(games)):
        game = games[place]
        keeper = game._keeper
        if keeper.ending is None:
            action = int(actions[place])  # uncompiled, it would be one of NumPy's
            first = _FIRST[game._deal.phase]
            game._deal.act(action - first)
            game._move_on()
            if keeper.ending is None:
                continue
            reward = episodes.reward(keeper.ending, keeper.sheet, keeper.deals)
            for seat in range(4):
                rewards[place, seat] = -reward if seat & 1 else reward
            if restart:
                games[place] = new_game(episodes)
        done[place] = 1


def write_all(games: list[Game], honest: bool, observations: Any, masks: Any, seats: Any) -> None:
    width = len(masks) // len(games)
    for place in range(len(games)):
        game = games[place]
        view = game._deal.view_for(game._deal.turn, game._keeper.sheet)
        write_observation(view, observations, _SIZE * place)
        write_mask(view, honest, masks, width * place)
        seats[place] = game._deal.turn


def dealt_cards(games: list[Game]) -> bytes:
    rows = []
    for game in games:
        rows.append(game._deal.cards)
    return b"".join(rows)
