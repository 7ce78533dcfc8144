"""A season of 50 entrants and 20 stages: the time and the memory that reading it takes."""

import os
import sys
from pathlib import Path

from common import avinas, league_file, peak_of

ENTRANTS, STAGES = 50, 20


def main(folder: Path) -> None:
    """Each stage after the first has one new version."""
    os.environ["AVINAS_CACHE"] = str(folder / "cache")
    out = folder / "out"
    entrants = [{"name": f"e{at}", "bot": ("random", "greedy")[at % 2]} for at in range(ENTRANTS)]

    def play_stage(stage: int) -> None:
        entrants[stage]["bot"] = ("greedy", "random")[stage % 2]
        file = league_file(folder, "season", seed="season", rounds=20, entrants=entrants)
        avinas("season", file, "--out", out)

    def measure(what: str, *command: object) -> None:
        seconds, megabytes, _ = peak_of(*command)
        print(f"{what}: {seconds:.0f} s, {megabytes:.0f} MB", flush=True)

    for stage in range(STAGES):
        play_stage(stage)
    measure("the site", "report", out)
    measure("the audit of stage 1, with 49,000 matches", "audit", out / "stages" / "001")
    measure("the audit of stage 2, with 1,960", "audit", out / "stages" / "002")
    play_stage(STAGES)
    measure("the site after one more stage", "report", out)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit("give a new folder for the season, which takes 1.3 GB")
    Path(sys.argv[1]).mkdir()
    main(Path(sys.argv[1]))
