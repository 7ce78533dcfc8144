"""Times each command on a small league, and on one that is ten times the usual size."""

import os
import tempfile
from pathlib import Path

from common import RANDOM_CARD_PAIR, avinas, league_file

ENTRANTS = ["random", "greedy", "heuristic", "liar", *RANDOM_CARD_PAIR]
SIZES = {  # the rounds give 30 matches and 3,000
    "small": {"rounds": 1, "graded": 1, "checked": 1},
    "large": {"rounds": 100, "graded": 10, "checked": 100},
}
OWN_BOT = RANDOM_CARD_PAIR[0]["bot"]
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
    "grades out roster.csv --mark random=4 --mark heuristic=10",
    "rule out --disqualify liar --reason lying",
    "match {bot} greedy --seed 1 --max-deals {rounds}",
    "check {bot} --matches {checked}",
    "duel {bot} random --seed 1 --max-rounds {rounds}0",
    "tune liar rate=0,0.1,0.2,0.5 --seed 1 --rounds {rounds}0",
]


def main() -> None:
    seconds = {command: [] for command in COMMANDS}
    for size in SIZES.values():
        with tempfile.TemporaryDirectory() as scratch:
            os.chdir(scratch)
            seed = "a seed that is too long to guess"
            league_file(
                Path(scratch), "league", seed=seed, rounds=size["rounds"], entrants=ENTRANTS
            )
            Path("roster.csv").write_text("submission,mark\na,\nb,\n")
            for command in COMMANDS:
                seconds[command].append(avinas(*command.format(bot=OWN_BOT, **size).split())[0])
            os.chdir(Path(scratch).parent)
    print(f"{'':60}" + "".join(f"{size:>9}" for size in SIZES))
    for command, times in seconds.items():
        print(f"{command:60}" + "".join(f"{taken:7.1f} s" for taken in times))


if __name__ == "__main__":
    main()
