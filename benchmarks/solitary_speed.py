"""The time of `audit --solitary` on a clean league, against the league's own."""

import statistics
import tempfile
from pathlib import Path

from common import RANDOM_CARD_PAIR, avinas, judge, league_file

THINKER = "from avinas_bots.heuristic import Heuristic\nclass Thinker(Heuristic): pass\n"
LEAGUES = {
    "two random file bots": (RANDOM_CARD_PAIR, 200),
    "file bots that think like heuristic": (
        [{"name": n, "bot": "t.py:Thinker"} for n in "ab"],
        100,
    ),
    "the bundled bots of the demo": (["random", "greedy", "heuristic"], 100),
}

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        (folder / "t.py").write_text(THINKER)
        for what, (entrants, rounds) in LEAGUES.items():
            file, ratios = league_file(folder, "league", entrants=entrants, rounds=rounds), []
            for _ in range(3):
                played, _ = avinas("run", file, "--out", folder / "out", "--fresh")
                replayed, report = avinas("audit", folder / "out", "--solitary")
                assert report.count("same") == len(entrants), report
                ratios.append(replayed / played)
            ratio = statistics.median(ratios)
            judge(
                what,
                f"{ratio:.2f} times ({min(ratios):.2f} to {max(ratios):.2f})",
                "1.5",
                ratio <= 1.5,
            )
