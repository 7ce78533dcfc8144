"""Plays a batch of deals with the network, each on a made-up score sheet."""

from typing import NamedTuple

import numpy as np
from layers import Arrays, forward

from avinas_bots.equity import (
    PIP_PENALTIES,
    RAM_PENALTIES,
    for_opponents,
    stakes_of,
    wants_to_knock,
)
from avinas_bots.features import (
    CHOICES,
    DECLARER,
    KNOCK_PHASE,
    NO_KNOCK,
    POINTS,
    SEVENS,
    SHEET,
    inputs_of,
)
from avinas_bots.greedy import Greedy
from avinas_bots.heuristic import Heuristic
from avinas_bots.random_bot import RandomBot
from avinas_cli import action_number
from avinas_cli.rl import Batch, BatchEnv

VOID = 10  # an outcome, after the ten penalties
# At one table in seven, a side is played by one of these, so that strangers hold no surprise.
STRANGERS = (Heuristic, Heuristic, Heuristic, Heuristic, Greedy, RandomBot)
_METHODS = {"knock": "knock", "bid": "bid", "trump": "choose_trump", "play": "play"}


class Turn(NamedTuple):
    """One decision at each of the tables that are still playing."""

    tables: np.ndarray
    seats: np.ndarray
    order: np.ndarray  # of the cards, as the network sees them
    allowed: np.ndarray
    is_chosen: np.ndarray  # all false for a knock, which is not the policy's to choose
    is_own: np.ndarray  # whether the policy chose
    values: Arrays


class Deals:
    """After `play`, results are NS's, and have a row for each table."""

    def __init__(
        self, size: int, rules: str, tables: Arrays, is_taught: bool, rng: np.random.Generator
    ) -> None:
        """While it `is_taught`, heuristic plays a side at every table, as an example."""
        self.env, self.rng = BatchEnv(size, rules=rules, restart=False), rng
        self.batch = self.env.reset(int(rng.integers(2**62)))
        self.sevens = np.rint(4 * self.batch.observations[:, SEVENS]).astype(np.int64)
        self.stakes = _stakes(self.sevens, tables, rng)
        self.is_taught, places = is_taught, np.arange(size)
        self.strangers = np.where(is_taught | (places % 7 == 0), places % 2, -1)  # their side
        self.kinds = rng.integers(1 if is_taught else len(STRANGERS), size=size)
        self.bots = [kind() for kind in STRANGERS]
        self.bots[-1].rng.seed(int(rng.integers(2**62)))
        self.turns: list[Turn] = []

    def play(self, network: Arrays, boldness: float) -> None:
        """`boldness` makes it try knocks that it does not yet believe in."""
        actions = np.zeros(len(self.sevens), np.int64)
        playing = np.ones(len(actions), np.bool_)
        while len(tables := np.flatnonzero(playing)):
            actions[tables] = self._choose(network, tables, boldness)
            self.batch = self.env.step(actions)
            playing &= ~self.batch.done
        self._score(self.batch)

    def _choose(self, network: Arrays, tables: np.ndarray, boldness: float) -> np.ndarray:
        seen, masks, seats = (array[tables] for array in self.batch[:3])
        stakes = np.where(
            seats[:, None] % 2, for_opponents(self.stakes[tables]), self.stakes[tables]
        )
        features, actions, allowed = inputs_of(seen, masks, stakes)
        values, rows = forward(network, features), np.arange(len(tables))
        logits = np.where(allowed, values[-1][:, :CHOICES], -1e9)
        choices = (
            logits - np.log(self.rng.standard_exponential(logits.shape, np.float32) + 1e-20)
        ).argmax(axis=1)
        chosen = actions[rows, choices]
        # As the expert does, lead face down where that is allowed: high for an ace or a ten.
        face_down = chosen + np.where((chosen % 8 == 3) | (chosen % 8 == 7), 32, 64)
        chosen = np.where((chosen < 32) & (masks[rows, face_down % 128] > 0), face_down, chosen)
        if (is_knock := seen[:, KNOCK_PHASE] > 0).any():
            declaring = seen[:, DECLARER] + seen[:, DECLARER + 2] > 0
            sweep = 1 / (1 + np.exp(-np.clip(values[-1][:, -1], -20, 20)))
            sweep += declaring * boldness * self.rng.random(len(tables))
            chosen = np.where(is_knock, NO_KNOCK + wants_to_knock(stakes, sweep, declaring), chosen)
        is_own = self.strangers[tables] != seats % 2
        chosen[~is_own] = [self._stranger_s_action(table) for table in tables[~is_own]]
        is_chosen = allowed & (actions == np.where(chosen < 128, chosen % 32, chosen)[:, None])
        self.turns.append(Turn(tables, seats, actions[:, :32], allowed, is_chosen, is_own, values))
        return chosen

    def _stranger_s_action(self, table: int) -> int:
        view = self.env.view(table)
        return action_number(
            view, getattr(self.bots[self.kinds[table]], _METHODS[view.phase])(view)
        )

    def _score(self, last: Batch) -> None:
        seen, sign = last.observations, 1 - 2 * (last.seats % 2)
        ours, theirs = 128 * seen[:, POINTS], 128 * seen[:, POINTS + 1]
        self.margins = sign * (ours - theirs) / 120
        declaring = seen[:, DECLARER] + seen[:, DECLARER + 2] > 0
        pips = 16 * (seen[:, SHEET + 1] - seen[:, SHEET])
        rams = 64 * (seen[:, SHEET + 3] - seen[:, SHEET + 2])
        self.swept = (np.where(declaring, theirs, ours) == 0) & ((rams > 0) == declaring)
        self.penalties = sign * (pips + rams)
        size = np.abs(self.penalties)
        level = np.where(
            self.sevens,
            np.searchsorted(RAM_PENALTIES, size / np.maximum(self.sevens, 1)),
            np.searchsorted(PIP_PENALTIES, size),
        )
        self.outcomes = np.where(size, level + 5 * (self.penalties < 0), VOID)
        self.gains = np.where(size, self.stakes[np.arange(len(size)), self.outcomes % VOID], 0)


def _stakes(sevens: np.ndarray, tables: Arrays, rng: np.random.Generator) -> np.ndarray:
    """The sheets are spread roughly as in real matches, and the tables are taken in turn."""
    count = len(sevens)
    ours, theirs = rng.integers(12, size=(2, count)) * (rng.random((2, count)) > 0.15)
    lead = np.rint(rng.normal(0, 3 + np.maximum(ours, theirs) / 2)).astype(np.int64)
    stakes = np.empty((count, 10), np.float32)
    for table, part in zip(tables, np.array_split(np.arange(count), len(tables)), strict=True):
        stakes[part] = stakes_of(table, ours[part], theirs[part], lead[part], sevens[part])
    return stakes
