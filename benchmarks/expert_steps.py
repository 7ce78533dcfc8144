"""What each part of `expert` gains: the whole bot plays one that lacks that part."""

import random
import statistics
import tempfile
from multiprocessing import Pool
from pathlib import Path

from bot_strength import SEED, play, score_interval

from avinas_bots.expert import Expert
from avinas_cli import Game, Phase

PARTS = """
import numpy as np
from avinas_bots.equity import PIP_PENALTIES, RAM_PENALTIES
from avinas_bots.expert import Expert
from avinas_bots.heuristic import Heuristic

class Bids(Expert):
    bid, choose_trump = Heuristic.bid, Heuristic.choose_trump

class Equity(Expert):
    def _stakes(self, view):
        gains = RAM_PENALTIES / 2 if view.sevens else PIP_PENALTIES / 6
        return np.float32([np.rint(np.concatenate((gains, -gains)) * 128) / 128])

class Weighting(Expert):
    def _checked(self, view, liking, holders, worlds):
        return super()._checked(view, liking, np.zeros_like(holders), worlds)

class Solver(Expert):
    def __init__(self, worlds):
        super().__init__(0)
"""
STEPS = (  # the class that lacks the part, what it has instead, the worlds, and the rounds
    ("Bids", "heuristic's bids", 0, 100),
    ("Equity", "the same stakes on every sheet", 0, 100),
    ("Solver", "the network alone", 4, 50),
    ("Weighting", "unweighted deals", 2, 400),
)
KNOCK_DEALS = 100_000
BOT = Expert(8)


def knock_gain(number: int) -> int | None:
    """If the declarers knock in this deal, the rams that they gain over playing it quietly."""
    game, BOT.rng = Game(f"{SEED}/{number}", rules="pagat"), random.Random(number)
    while game.phase is Phase.KNOCK and not BOT.knock(game.view()):
        game.apply(False)
    if game.phase is not Phase.KNOCK:
        return None
    side, rams = game.view().side, []
    for knocks in (True, False):
        trial = game.copy()
        trial.apply(knocks)
        while trial.deal_number == 1:
            view = trial.view()
            is_asked = view.phase is Phase.KNOCK
            trial.apply(knocks and BOT.knock(view) if is_asked else BOT.play(view))
        rams.append(trial.sheet.rams(side.other) - trial.sheet.rams(side))
    return rams[0] - rams[1]


def knocks() -> None:
    """They are too rare to show in a share of matches, so each is played both ways."""
    with Pool() as workers:
        gains = [gain for gain in workers.map(knock_gain, range(KNOCK_DEALS)) if gain is not None]
    mean, margin = statistics.mean(gains), 1.96 * statistics.stdev(gains) / len(gains) ** 0.5
    figure = f"{len(gains)} knocks, each worth {mean:+.1f} ±{margin:.1f} rams"
    print(f"in {KNOCK_DEALS:,} first deals: {figure}", flush=True)


if __name__ == "__main__":
    knocks()
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch, "parts.py").write_text(PARTS)
        for name, instead, worlds, rounds in STEPS:
            bots = [
                {"bot": b, "options": {"worlds": worlds}} for b in ("expert", f"parts.py:{name}")
            ]
            _, result = play(Path(scratch), bots, rounds=rounds, rules="pagat")
            row = next(row for row in result["standings"] if row["name"] == "expert")
            figure = f"{row['score']:.1%} ({score_interval(row)})"
            print(f"worlds={worlds} against {instead}, {2 * rounds} matches: {figure}", flush=True)
