"""Decisions per second under `process` isolation, against a bare echo over pipes."""

import json
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from common import RANDOM_CARD_PAIR, avinas, judge, league_file

ROUNDS = 150
REPEATS = 5

# Answers at random like the measured bots, and keeps each request so that the echo gets the same.
RECORDER = """\
import json, random, sys
sys.stdin.readline()
print('{"protocol": 1}', flush=True)
for line in sys.stdin:
    with open("requests.jsonl", "a") as file:
        file.write(line)
    request = json.loads(line)
    choices = request["legal"] if request["type"] == "play" else request["legal"][:2]
    action = False if request["type"] == "knock" else random.choice(choices)
    print(json.dumps({"action": action}), flush=True)
"""
ECHO = """\
import json, sys
for line in sys.stdin.buffer:
    sys.stdout.buffer.write(json.dumps({"action": json.loads(line)["legal"][0]}).encode() + b"\\n")
    sys.stdout.buffer.flush()
"""


def real_requests(folder: Path) -> list[dict]:
    (folder / "recorder.py").write_text(RECORDER)
    entrants = [{"name": name, "command": [sys.executable, "recorder.py"]} for name in "ab"]
    file = league_file(folder, "record", rounds=2, false_bids="record", entrants=entrants)
    avinas("run", file, "--workers", 1, "--out", folder / "recorded")
    return [json.loads(line) for line in (folder / "requests.jsonl").read_text().splitlines()]


def echo_rate(requests: list[dict], count: int) -> float:
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    children = {seat: subprocess.Popen([sys.executable, "-c", ECHO], **pipes) for seat in "NESW"}
    began = time.perf_counter()
    for number in range(count):
        request = requests[number % len(requests)]
        child = children[request["view"]["seat"]]
        child.stdin.write(json.dumps(request, separators=(",", ":")).encode() + b"\n")
        child.stdin.flush()
        json.loads(child.stdout.readline())
    seconds = time.perf_counter() - began
    for child in children.values():
        child.communicate()
    return count / seconds


def main() -> None:
    rates = []
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        requests = real_requests(folder)
        settings = {"seed": "isolation", "rounds": ROUNDS, "isolation": "process"}
        file = league_file(folder, "process", entrants=RANDOM_CARD_PAIR, **settings)
        for repeat in range(REPEATS):
            out = folder / str(repeat)
            seconds, text = avinas("run", file, "--workers", 1, "--out", out, "--format", "json")
            decisions = sum(row["decisions"] for row in json.loads(text)["thinking"])
            rates.append((decisions / seconds, echo_rate(requests, decisions)))
    ours, echo = map(statistics.median, zip(*rates, strict=True))
    print(f"decisions per second: avinas {ours:,.0f}, echo {echo:,.0f}")
    ratios = sorted(ours / echo for ours, echo in rates)
    ratio = statistics.median(ratios)
    figure = f"{ratio:.0%} ({ratios[0]:.0%} to {ratios[-1]:.0%})"
    judge("process isolation against the echo", figure, "60%", ratio >= 0.6)


if __name__ == "__main__":
    main()
