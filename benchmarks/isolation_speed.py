"""Isolated bots: deals a second against the first release, and against the limit that pipes set.

It builds that release from the git history, unless its `avinas` command is given as an argument.
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from common import AVINAS, RANDOM_CARD_PAIR, deals, judge, league_file

FIRST_RELEASE = "a86b970"
PROCESS = ("--isolation", "process")
ROUNDS = 150
REPEATS = 5

# Each decision keeps two threads busy, since hashing lets go of the interpreter's lock.
THREADED_BOT = """\
import hashlib, threading
from avinas_cli import Bot

class Threaded(Bot):
    def play(self, view):
        work = [threading.Thread(target=hashlib.md5, args=[bytes(2**20)]) for _ in "ab"]
        [thread.start() for thread in work], [thread.join() for thread in work]
        return view.legal_cards[0]
"""


def first_release(folder: Path) -> list[str]:
    root = Path(__file__).resolve().parents[1]
    subprocess.run([sys.executable, "-m", "venv", folder / "env"], check=True)
    install = [folder / "env/bin/pip", "install", "-q", f"git+{root.as_uri()}@{FIRST_RELEASE}"]
    subprocess.run(install, check=True)
    return [str(folder / "env/bin/avinas")]


def run(avinas: list[str], file: Path, *flags: str, copies: int = 1) -> tuple[float, float]:
    """Deals and decisions a second, of so many runs side by side, start-up included."""
    outs = [Path(tempfile.mkdtemp(dir=file.parent)) for _ in range(copies)]
    command = [*avinas, "run", file, "--workers", "1", "--format", "json", *flags, "--out"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    began = time.perf_counter()
    runs = [subprocess.Popen([*command, out], **pipes) for out in outs]
    reports = [json.loads(one.communicate()[0]) for one in runs]
    seconds = time.perf_counter() - began
    assert not any(row["forfeits"] for report in reports for row in report["standings"])
    decisions = sum(row["decisions"] for report in reports for row in report["thinking"])
    return sum(map(deals, outs)) / seconds, decisions / seconds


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


def measure(old: list[str], quick: Path, threaded: Path) -> dict[str, float]:
    before = run(old, quick)[0]
    ours, decisions = run(AVINAS, quick, *PROCESS)
    sandboxed = run(AVINAS, quick)[0]
    limit = round_trips()
    return {
        "before": before,
        "ours": ours,
        "limit": 1e6 / limit,
        "process": ours / before,
        "sandbox": sandboxed / ours,
        "share": decisions / limit,
        "pair": run(AVINAS, quick, *PROCESS, copies=2)[0] / run(old, quick, copies=2)[0],
        "threads": run(AVINAS, threaded, *PROCESS)[0] / run(old, threaded)[0],
    }


def main(folder: Path) -> None:
    old = sys.argv[1:] or first_release(folder)
    (folder / "threaded.py").write_text(THREADED_BOT)
    quick = league_file(folder, "quick", seed="isolation", rounds=ROUNDS, entrants=RANDOM_CARD_PAIR)
    entrants = ["threaded.py:Threaded", RANDOM_CARD_PAIR[0]]
    threaded = league_file(folder, "threaded", seed="isolation", rounds=3, entrants=entrants)
    runs = [measure(old, quick, threaded) for _ in range(REPEATS)]
    median = {key: statistics.median(one[key] for one in runs) for key in runs[0]}

    def figure(key: str) -> str:
        values = sorted(one[key] for one in runs)
        return f"{median[key]:.2f} times ({values[0]:.2f} to {values[-1]:.2f})"

    print(f"deals per second: now {median['ours']:,.0f}, first release {median['before']:,.0f}")
    print(f"decisions against bare round trips of {median['limit']:.1f} µs: {figure('share')}")
    for key, what, least in (
        ("process", "process isolation against the first release", 3),
        ("sandbox", "the default, which is the sandbox, against process isolation", 0.85),
        ("pair", "two runs side by side against two of the first release", 1),
        ("threads", "a bot with threads against the first release", 1),
    ):
        judge(what, figure(key), f"{least}", median[key] >= least)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
