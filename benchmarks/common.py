"""What the benchmarks share: running the installed command, and judging a figure."""

import json
import subprocess
import sys
import time
from pathlib import Path

AVINAS = [sys.executable, "-P", "-m", "avinas_cli"]

RANDOM_CARD_BOT = """\
from avinas_cli import Bot

class RandomCard(Bot):
    def play(self, view):
        return self.rng.choice(view.legal_cards)
"""
RANDOM_CARD_PAIR = [{"name": name, "bot": "random_card.py:RandomCard"} for name in "ab"]


def league_file(folder: Path, name: str, **settings: object) -> Path:
    (folder / "random_card.py").write_text(RANDOM_CARD_BOT)
    file = folder / f"{name}.yaml"
    file.write_text(json.dumps(settings))
    return file


def avinas(*arguments: object) -> tuple[float, str]:
    """The command's wall-clock seconds, start-up included, and its stdout."""
    began = time.perf_counter()
    done = subprocess.run([*AVINAS, *map(str, arguments)], capture_output=True, text=True)
    if done.returncode > 1:
        sys.exit(done.stderr)
    return time.perf_counter() - began, done.stdout


def records(folder: Path):
    with (folder / "matches.jsonl").open(encoding="utf-8") as log:
        yield from map(json.loads, log)


def deals(folder: Path) -> int:
    with (folder / "matches.jsonl").open("rb") as log:
        return sum(line.count(b'"dealer"') for line in log)


def judge(what: str, figure: str, target: str, met: bool) -> None:
    print(f"{what}: {figure}  (target {target}: {'met' if met else 'MISSED'})", flush=True)
