"""What each part of `expert` gains: the whole bot plays one that lacks that part."""

import tempfile
from pathlib import Path

from bot_strength import play, score_interval

PARTS = """
import numpy as np
from avinas_bots.equity import PIP_PENALTIES, RAM_PENALTIES
from avinas_bots.expert import Expert
from avinas_bots.heuristic import Heuristic

class Bids(Expert):
    bid, choose_trump = Heuristic.bid, Heuristic.choose_trump

class Knocks(Expert):
    def knock(self, view):
        return False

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
    ("Knocks", "no knocks", 0, 100),
    ("Equity", "the same stakes on every sheet", 0, 100),
    ("Solver", "the network alone", 4, 50),
    ("Weighting", "unweighted deals", 2, 100),
)

if __name__ == "__main__":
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
