"""`Game` against OpenSpiel's skat. Needs the peers extra."""

import random
import statistics
import time

import pyspiel
from common import judge
from league_speed import peer_rate

from avinas_cli import STOP, Game

REPEATS = 5


def game_rate() -> float:
    rng, deals, began = random.Random(0), 0, time.perf_counter()
    for seed in range(6000):
        game = Game(seed=str(seed), rules="pagat")
        while not game.is_over:
            game.apply(rng.choice(game.legal_actions(honest=True)))
        deals += game.deal_number
    return deals / (time.perf_counter() - began)


def played_out_rate() -> float:
    """Random play knocks and stops, which cuts deals short. This declines to do either."""
    rng, deals, began = random.Random(0), 0, time.perf_counter()
    for seed in range(2000):
        game = Game(seed=str(seed))
        while not game.is_over:
            actions = game.legal_actions(honest=True)
            last = actions[-1]
            game.apply(rng.choice(actions[:-1] if last is True or last is STOP else actions))
        deals += game.deal_number
    return deals / (time.perf_counter() - began)


def seconds_each(calls: list) -> float:
    began = time.perf_counter()
    for function, *arguments in calls:
        function(*arguments)
    return (time.perf_counter() - began) / len(calls)


def copy_ratio() -> float:
    """Ours is well into a match, and theirs half-way through its one deal."""
    rng, game, state = random.Random(0), Game("1"), pyspiel.load_game("skat").new_initial_state()
    for _ in range(100):
        game.apply(rng.choice(game.legal_actions(honest=True)))
    while len(state.history()) < 50:
        if state.is_terminal():  # everybody passed
            state = state.get_game().new_initial_state()
        state.apply_action(rng.choice(state.legal_actions()))
    return seconds_each([(game.copy,)] * 200_000) / seconds_each([(state.clone,)] * 200_000)


def report(what: str, measure, target: str, meets) -> None:
    ratios = sorted(measure() for _ in range(REPEATS))
    median = statistics.median(ratios)
    judge(what, f"{median:.2f} times ({ratios[0]:.2f} to {ratios[-1]:.2f})", target, meets(median))


if __name__ == "__main__":
    report("the Game loop", lambda: game_rate() / peer_rate(), "2", lambda r: r >= 2)
    report("with no knock or stop", lambda: played_out_rate() / peer_rate(), "2", lambda r: r >= 2)
    report("the time of copy() against clone()", copy_ratio, "1", lambda r: r <= 1)
