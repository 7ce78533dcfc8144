"""Steps a second of the environments, with observations and masks, against OpenSpiel's skat."""

import os

os.environ["OPENBLAS_NUM_THREADS"] = "1"

import random
import statistics
import time

import numpy as np
import pyspiel
from common import judge
from open_spiel.python import rl_environment

from avinas_cli.rl import BatchEnv, env

REPEATS = 5
rng = random.Random(0)


def single() -> int:
    table, steps = env(), 0
    for seed in range(3000):
        table.reset(seed)
        for _ in table.agent_iter():
            seen, _, is_over, _, _ = table.last()
            table.step(None if is_over else rng.choice(seen["action_mask"].nonzero()[0].tolist()))
            steps += not is_over
    return steps


def their_single() -> int:
    table, steps = rl_environment.Environment("skat"), 0
    for _ in range(600):
        now = table.reset()
        while not now.last():
            legal = now.observations["legal_actions"][now.observations["current_player"]]
            now = table.step([rng.choice(legal)])
            steps += 1
    return steps


def random_actions(masks: np.ndarray, draws: np.random.Generator) -> np.ndarray:
    """One draw for each row, among the actions that it allows."""
    size, width = masks.shape
    allowed = np.flatnonzero(masks.view(bool))
    starts = allowed.searchsorted(width * np.arange(size + 1))
    return allowed[draws.integers(starts[:-1], starts[1:])] % width


def batched(size: int = 256, turns: int = 2000) -> int:
    tables, draws = BatchEnv(size), np.random.default_rng(0)
    batch = tables.reset(0)
    for _ in range(turns):
        batch = tables.step(random_actions(batch.masks, draws))
    return size * turns


def their_loop() -> int:
    """Their dealing is left out of the steps, but not out of the time; so is ours."""
    game, steps = pyspiel.load_game("skat"), 0
    for _ in range(4000):
        state = game.new_initial_state()
        while not state.is_terminal():
            if not state.is_chance_node():
                state.observation_tensor(), state.legal_actions_mask()
                steps += 1
            state.apply_action(rng.choice(state.legal_actions()))
    return steps


def rate(loop) -> float:
    began = time.perf_counter()
    return loop() / (time.perf_counter() - began)


if __name__ == "__main__":
    for ours, theirs, target in ((single, their_single, 2), (batched, their_loop, 4)):
        pairs = [(rate(ours), rate(theirs)) for _ in range(REPEATS)]
        ratios = sorted(a / b for a, b in pairs)
        a, b = map(statistics.median, zip(*pairs, strict=True))
        figure = f"{statistics.median(ratios):.1f} times ({ratios[0]:.1f} to {ratios[-1]:.1f})"
        figure += f": {a:,.0f} against {b:,.0f}"
        judge(ours.__name__, figure, f"{target}", statistics.median(ratios) >= target)
