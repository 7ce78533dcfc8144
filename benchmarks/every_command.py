"""Times each command on a small league, and on one that is ten times the usual size."""

import os
import tempfile
from pathlib import Path

from common import RANDOM_CARD_PAIR, avinas, league_file

ENTRANTS = ["random", "greedy", "heuristic", "liar", *RANDOM_CARD_PAIR]
# The rounds, which give 30 matches and 3,000, and how many of those matches to grade.
SIZES = {"small": (1, 1), "large": (100, 10)}
COMMANDS = [
    "run league.yaml --out out",
    "season league.yaml --out season",
    "standings out",
    "audit out",
    "audit out --entrant liar",
    "audit out --throwing",
    "audit out --peeking",
    "report out",
    "replay out",
    "export out",
    "bundle out -o out.zip",
    "analyze out --entrant greedy --matches {graded}",
]


def main() -> None:
    seconds = {command: [] for command in COMMANDS}
    for rounds, graded in SIZES.values():
        with tempfile.TemporaryDirectory() as scratch:
            os.chdir(scratch)
            seed = "a seed that is too long to guess"
            league_file(Path(scratch), "league", seed=seed, rounds=rounds, entrants=ENTRANTS)
            for command in COMMANDS:
                seconds[command].append(avinas(*command.format(graded=graded).split())[0])
            os.chdir(Path(scratch).parent)
    print(f"{'':50}" + "".join(f"{size:>9}" for size in SIZES))
    for command, times in seconds.items():
        print(f"{command:50}" + "".join(f"{taken:7.1f} s" for taken in times))


if __name__ == "__main__":
    main()
