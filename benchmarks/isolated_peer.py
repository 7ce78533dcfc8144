"""Decisions a second on the default settings, against pelita. Needs the peers extra.

Pelita also runs Python bots in processes of their own. Its game is a chase in a maze, so this
compares what the two runners cost for each decision, and not the games.
"""

import json
import random
import statistics
import tempfile
import time
from pathlib import Path

from common import RANDOM_CARD_PAIR, avinas, judge, league_file
from pelita.game import run_game
from pelita.maze_generator import generate_maze

ROUNDS = 300
PEER_GAMES = 3
REPEATS = 3
PEER_BOT = """\
TEAM_NAME = "random"

def move(bot, state):
    return bot.random.choice(bot.legal_positions)
"""


def peer_rate(folder: Path) -> float:
    """Times whole games, with the start of the teams' processes, but not the making of mazes."""
    teams = [folder / f"team_{name}.py" for name in "ab"]
    for team in teams:
        team.write_text(PEER_BOT)
    mazes = [generate_maze(rng=random.Random(seed)) for seed in range(PEER_GAMES)]
    began, decisions = time.perf_counter(), 0
    for maze in mazes:
        end = run_game([str(team) for team in teams], layout_dict=maze, print_result=False)
        assert not any(end["fatal_errors"])
        decisions += 4 * (end["round"] - 1) + end["turn"] + 1
    return decisions / (time.perf_counter() - began)


def our_rate(folder: Path) -> float:
    """Times the whole command, with one worker."""
    file = league_file(folder, "league", seed="peer", rounds=ROUNDS, entrants=RANDOM_CARD_PAIR)
    seconds, _ = avinas("run", file, "--workers", 1, "--fresh", "--out", folder / "out")
    timing = json.loads((folder / "out" / "timing.json").read_text())
    return sum(entrant["decisions"] for entrant in timing.values()) / seconds


def main(folder: Path) -> None:
    pairs = [(our_rate(folder), peer_rate(folder)) for _ in range(REPEATS)]
    ours, theirs = (statistics.median(rates) for rates in zip(*pairs, strict=True))
    print(f"decisions a second: avinas {ours:,.0f}, pelita {theirs:,.0f}")
    ratios = sorted(ours / theirs for ours, theirs in pairs)
    ratio = statistics.median(ratios)
    figure = f"{ratio:.0f} times ({ratios[0]:.0f} to {ratios[-1]:.0f})"
    judge("the sandbox against pelita", figure, "2", ratio >= 2)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
