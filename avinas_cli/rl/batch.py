"""Many games at once, over NumPy arrays."""

import operator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from avinas_cli.encoding.arrays import ACTIONS, allowed_action
from avinas_cli.encoding.observation import OBSERVATION_SIZE
from avinas_cli.game.game import Game
from avinas_cli.game.view import View
from avinas_cli.rl.episodes import Episodes
from avinas_cli.rl.tables import apply_all, dealt_cards, new_game, write_all

MOST_TABLES = 100_000


class Batch(NamedTuple):
    """A row for each table. `seats` says whose turn it is, from 0 for N to 3 for W.

    `done` marks the episodes that have ended. `rewards` are this step's, in a column for each seat.
    """

    observations: NDArray[np.float32]
    masks: NDArray[np.int8]
    seats: NDArray[np.int8]
    rewards: NDArray[np.float32]
    done: NDArray[np.bool_]


class BatchEnv:
    """`size` tables, at each of which you play all four seats. `terms` are those of `Game`.

    A table whose episode ends begins the next at once. With `restart=False` it waits for `reset`
    instead: its mask is empty, its action is ignored, and its observation shows how it ended.
    """

    def __init__(
        self,
        size: int,
        *,
        episode: str = "deal",
        honest: bool = True,
        restart: bool = True,
        **terms: Any,
    ) -> None:
        if not 1 <= operator.index(size) <= MOST_TABLES:
            raise ValueError(f"size must be from 1 to {MOST_TABLES:,}")
        self._episodes, self._honest, self._restart = Episodes(episode, **terms), honest, restart
        self._rows = np.arange(size)
        self.reset()

    def reset(self, seed: str | int | None = None) -> Batch:
        """Begin an episode at every table. The same seed and actions give the same episodes."""
        self._episodes.reseed(seed)
        self._games = [self._new_game() for _ in self._rows]
        self._waiting = np.zeros(len(self._rows), np.bool_)
        return self._batch(np.zeros((len(self._rows), 4), np.float32), self._waiting.copy())

    def step(self, actions: ArrayLike) -> Batch:
        """An action's number for each table. If any is not allowed, nothing changes."""
        numbers = np.asarray(actions)
        if numbers.shape != self._rows.shape or numbers.dtype.kind not in "iu":
            raise ValueError(f"give a whole number for each of the {len(self._rows)} tables")
        is_allowed = self._masks[self._rows, np.clip(numbers, 0, len(ACTIONS) - 1)] > 0
        is_allowed &= (numbers >= 0) & (numbers < len(ACTIONS))
        for table in np.flatnonzero(~is_allowed & ~self._waiting):
            try:
                allowed_action(numbers[table], self._masks[table])
            except ValueError as error:
                raise ValueError(f"table {table}: {error}") from None
        rewards, done = np.zeros((len(numbers), 4), np.float32), np.zeros(len(numbers), np.bool_)
        ended = apply_all(self._games, np.ascontiguousarray(numbers, np.longlong))
        rewards[ended] = np.outer([self._reward(self._games[t]) for t in ended], (1, -1) * 2)
        done[ended] = True
        for place in ended if self._restart else ():
            self._games[place] = self._new_game()
        self._waiting |= done & (not self._restart)
        return self._batch(rewards, done | self._waiting)

    def view(self, table: int) -> View:
        """What the seat on turn knows at that table, so that a `Bot` can choose for it."""
        return self._games[table].view()

    def holders(self) -> NDArray[np.int8]:
        """For each table and card, the seat that it was dealt to. No bot may know this."""
        cards = np.frombuffer(dealt_cards(self._games), np.uint8).reshape(-1, 32)
        return (cards.argsort(axis=1) // 8).astype(np.int8)

    def _reward(self, game: Game) -> float:
        assert game.result
        return self._episodes.reward(game.result, game.sheet, game.deal_number)

    def _new_game(self) -> Game:
        return new_game(self._episodes.terms, self._episodes.next_seed())

    def _batch(self, rewards: NDArray[np.float32], done: NDArray[np.bool_]) -> Batch:
        size = len(self._games)
        observations = np.zeros((size, OBSERVATION_SIZE), np.float32)
        self._masks, seats = np.zeros((size, len(ACTIONS)), np.int8), np.zeros(size, np.int8)
        write_all(self._games, self._honest, observations.ravel(), self._masks.ravel(), seats)
        return Batch(observations, self._masks.copy(), seats, rewards, done)
