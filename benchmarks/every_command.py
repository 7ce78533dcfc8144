"""Times each command on a small league, and on one that is ten times the usual size."""

import os
import tempfile
from pathlib import Path

from common import RANDOM_CARD_PAIR, avinas, league_file

ENTRANTS = ["random", "greedy", "heuristic", "liar", *RANDOM_CARD_PAIR]
ROUNDS = {"small": 1, "large": 100}  # 30 matches, and 3,000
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
    "bundle out",
    "analyze out --entrant greedy",
]


def main() -> None:
    seconds = {command: [] for command in COMMANDS}
    for rounds in ROUNDS.values():
        with tempfile.TemporaryDirectory() as scratch:
            os.chdir(scratch)
            seed = "a seed that is too long to guess"
            league_file(Path(scratch), "league", seed=seed, rounds=rounds, entrants=ENTRANTS)
            for command in COMMANDS:
                seconds[command].append(avinas(*command.split())[0])
            os.chdir(Path(scratch).parent)
    print(f"{'':32}" + "".join(f"{size:>9}" for size in ROUNDS))
    for command, times in seconds.items():
        print(f"{command:32}" + "".join(f"{taken:7.1f} s" for taken in times))


if __name__ == "__main__":
    main()
