"""A season of 50 entrants and 20 stages: the time and memory that its report takes."""

import sys
import tempfile
from pathlib import Path

from common import avinas, judge, league_file, peak_of

ENTRANTS, STAGES = 50, 20


def main(folder: Path, rounds: int) -> None:
    """Each stage after the first has one new version."""
    entrants = [{"name": f"e{at}", "bot": ("random", "greedy")[at % 2]} for at in range(ENTRANTS)]
    for stage in range(STAGES):
        entrants[stage]["bot"] = ("greedy", "random")[stage % 2]
        file = league_file(folder, "season", seed="season", rounds=rounds, entrants=entrants)
        avinas("season", file, "--out", folder / "out")
    print(
        f"a call with nothing to play: {avinas('season', file, '--out', folder / 'out')[0]:.1f} s"
    )
    matches = 2 * rounds * (ENTRANTS - 1) * (ENTRANTS // 2 + STAGES - 1)
    seconds, megabytes, _ = peak_of("report", folder / "out")
    figure = f"{seconds:.0f} s, {megabytes:.0f} MB"
    judge(f"{matches:,} matches", figure, "60 s, 300 MB", seconds < 60 and megabytes < 300)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch), int(sys.argv[1]) if sys.argv[1:] else 20)
