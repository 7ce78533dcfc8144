"""Many games at once, over NumPy arrays."""

import operator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from avinas_cli.game.encoding.arrays import ACTIONS, refusal
from avinas_cli.game.encoding.observation import OBSERVATION_SIZE
from avinas_cli.game.scoring import Sheet
from avinas_cli.game.view import View
from avinas_cli.rl.episodes import Episodes
from avinas_cli.rl.tables import apply_all, dealt_cards, first_refused, new_game, write_all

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
        reward: str = "result",
        sheet: Sheet | None = None,
        honest: bool = True,
        restart: bool = True,
        **terms: Any,
    ) -> None:
        if not 1 <= operator.index(size) <= MOST_TABLES:
            raise ValueError(f"size must be from 1 to {MOST_TABLES:,}")
        self._episodes = Episodes(episode, reward, sheet, terms)
        self._honest = honest
        self._restart = restart
        self._size = operator.index(size)
        self.reset()

    def reset(self, seed: str | int | None = None, options: dict[str, Any] | None = None) -> Batch:
        """Begin an episode at every table. The same seed and actions give the same episodes."""
        self._episodes.reseed(seed)
        self._episodes.start_from(options)
        self._games = [new_game(self._episodes) for _ in range(self._size)]
        return self._batch(*self._no_results())

    def step(self, actions: ArrayLike) -> Batch:
        """An action's number for each table. If any is not allowed, nothing changes."""
        numbers = np.asarray(actions)
        if numbers.shape != (self._size,) or numbers.dtype.kind not in "iu":
            raise ValueError(f"give a whole number for each of the {self._size} tables")
        chosen = np.ascontiguousarray(numbers, np.longlong)
        if (table := first_refused(self._games, chosen, self._masks)) >= 0:
            raise ValueError(f"table {table}: {refusal(numbers[table], self._masks[table])}")
        rewards, done = self._no_results()
        apply_all(self._games, chosen, self._episodes, self._restart, rewards, done.view(np.int8))
        return self._batch(rewards, done)

    def view(self, table: int) -> View:
        """What the seat on turn knows at that table, so that a `Bot` can choose for it."""
        return self._games[table].view()

    def holders(self) -> NDArray[np.int8]:
        """For each table and card, the seat that it was dealt to. No bot may know this."""
        cards = np.frombuffer(dealt_cards(self._games), np.uint8).reshape(-1, 32)
        return (cards.argsort(axis=1) // 8).astype(np.int8)

    def _no_results(self) -> tuple[NDArray[np.float32], NDArray[np.bool_]]:
        return np.zeros((self._size, 4), np.float32), np.zeros(self._size, np.bool_)

    def _batch(self, rewards: NDArray[np.float32], done: NDArray[np.bool_]) -> Batch:
        size = self._size
        observations = np.zeros((size, OBSERVATION_SIZE), np.float32)
        self._masks, seats = np.zeros((size, len(ACTIONS)), np.int8), np.zeros(size, np.int8)
        write_all(self._games, self._honest, observations.ravel(), self._masks.ravel(), seats)
        return Batch(observations, self._masks.copy(), seats, rewards, done)
