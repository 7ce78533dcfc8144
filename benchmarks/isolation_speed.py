"""Isolated bots: decisions a second, against the limit that pipes set. Linux only."""

import json
import os
import statistics
import tempfile
import time
from pathlib import Path

from common import RANDOM_CARD_PAIR, avinas, league_file

ROUNDS = 150
REPEATS = 5


def decision_rate(file: Path, isolation: str) -> float:
    """Start-up included."""
    flags = "--isolation", isolation, "--out", tempfile.mkdtemp(dir=file.parent)
    seconds, output = avinas("run", file, "--workers", 1, "--format", "json", *flags)
    return sum(row["decisions"] for row in json.loads(output)["thinking"]) / seconds


def round_trips(count: int = 100_000) -> float:
    """A second's worth of one byte there and back between two processes on one core."""
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, [max(cores)])
    (asked, ask), (answers, answer) = os.pipe(), os.pipe()
    if not (child := os.fork()):
        for _ in range(count):
            os.write(answer, os.read(asked, 1))
        os._exit(0)
    began = time.perf_counter()
    for _ in range(count):
        os.write(ask, b".")
        os.read(answers, 1)
    seconds = time.perf_counter() - began
    os.waitpid(child, 0)
    os.sched_setaffinity(0, cores)
    for pipe in (asked, ask, answers, answer):
        os.close(pipe)
    return count / seconds


def main(folder: Path) -> None:
    file = league_file(folder, "quick", seed="isolation", rounds=ROUNDS, entrants=RANDOM_CARD_PAIR)
    for isolation in ("process", "sandbox"):
        shares = sorted(decision_rate(file, isolation) / round_trips() for _ in range(REPEATS))
        spread = f"{shares[0]:.0%} to {shares[-1]:.0%}"
        print(f"{isolation}: {statistics.median(shares):.0%} of bare round trips ({spread})")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
