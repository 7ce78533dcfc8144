"""Leagues as users lay them out, against another version: python layouts.py OTHER_AVINAS [WORD].

OTHER_AVINAS is the command of an earlier release. The two take turns, and must write the same log.
Give a word to time only the layouts so named.
"""

import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from common import AVINAS, RANDOM_CARD_BOT, RANDOM_CARD_PAIR, judge, league_file

REPEATS = int(os.environ.get("REPEATS", "3"))
STUDENTS = 24
SEED = "a seed that is too long to guess"


def submissions(folder: Path, first_line: str) -> Path:
    (folder / "inbox").mkdir()
    for number in range(STUDENTS):
        text = f"{first_line}\n{RANDOM_CARD_BOT}# student {number}\n"
        (folder / "inbox" / f"student{number}.py").write_text(text)
    return league_file(folder, "league", seed=SEED, rounds=3, submissions="inbox")


def two_bots(folder: Path, **settings: object) -> Path:
    return league_file(folder, "league", seed=SEED, entrants=RANDOM_CARD_PAIR, **settings)


LAYOUTS = {  # each with how many times as fast it should be
    "24 submissions that import NumPy": (lambda folder: submissions(folder, "import numpy"), 1.4),
    "24 plain submissions": (lambda folder: submissions(folder, ""), 1),
    "two plain bots": (lambda folder: two_bots(folder, rounds=300), 1),
    "two bots inline": (lambda folder: two_bots(folder, rounds=4000, isolation="inline"), 1.6),
}


def timed(command: list[str], file: Path) -> tuple[float, bytes]:
    """The seconds that the whole command takes from an empty cache, and its log."""
    out, cache = file.with_name("out"), file.parent.with_name("cache")
    environment = {**os.environ, "AVINAS_CACHE": str(cache)}
    began = time.perf_counter()
    subprocess.run(
        [*command, "run", file, "--out", out], check=True, capture_output=True, env=environment
    )
    seconds, log = time.perf_counter() - began, (out / "matches.jsonl").read_bytes()
    for folder in (out, cache):
        shutil.rmtree(folder, ignore_errors=True)
    return seconds, log


def main(other: str, word: str = "") -> None:
    for name, (lay_out, least) in LAYOUTS.items():
        if word not in name:
            continue
        with tempfile.TemporaryDirectory() as scratch:
            (folder := Path(scratch, "league")).mkdir()
            file = lay_out(folder)
            pairs = [(timed([other], file), timed(AVINAS, file)) for _ in range(REPEATS)]
        assert all(theirs[1] == ours[1] for theirs, ours in pairs), "the logs differ"
        ratio = statistics.median(theirs[0] / ours[0] for theirs, ours in pairs)
        times = ", ".join(f"{ours[0]:.1f} s against {theirs[0]:.1f} s" for theirs, ours in pairs)
        judge(name, f"{ratio:.2f} times as fast ({times})", f"{least}", ratio >= least)


if __name__ == "__main__":
    main(*sys.argv[1:])
