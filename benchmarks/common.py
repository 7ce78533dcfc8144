"""What the benchmarks share: running the installed command, and judging a figure."""

import json
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil

AVINAS = [sys.executable, "-P", "-m", "avinas_cli"]

RANDOM_CARD_BOT = """\
from avinas_cli import Bot

class RandomCard(Bot):
    def play(self, view):
        return self.rng.choice(view.legal_cards)
"""
# Each is in a folder of its own, as users keep them. Bots that share a folder are cheaper inline.
RANDOM_CARD_PAIR = [{"name": name, "bot": f"{name}/{name}_player.py:RandomCard"} for name in "ab"]


def league_file(folder: Path, name: str, **settings: object) -> Path:
    """Writes a tournament file with these settings, and the bots of `RANDOM_CARD_PAIR`."""
    for entrant in RANDOM_CARD_PAIR:
        bot = folder / entrant["bot"].partition(":")[0]
        bot.parent.mkdir(exist_ok=True)
        bot.write_text(RANDOM_CARD_BOT)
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


def peak_of(*arguments: object) -> tuple[float, float, str]:
    """Its seconds, the most MB that the command and its processes held together, and its stdout."""
    began, most = time.perf_counter(), 0
    with tempfile.TemporaryFile("w+") as out:
        command = psutil.Popen(
            [*AVINAS, *map(str, arguments)], stdout=out, stderr=subprocess.DEVNULL
        )
        while command.poll() is None:
            with suppress(psutil.Error):
                family = [command, *command.children(recursive=True)]
                most = max(most, sum(process.memory_info().rss for process in family))
            time.sleep(0.2)
        assert command.returncode == 0
        out.seek(0)
        return time.perf_counter() - began, most / 2**20, out.read()


def records(folder: Path):
    with (folder / "matches.jsonl").open(encoding="utf-8") as log:
        yield from map(json.loads, log)


def deals(folder: Path) -> int:
    with (folder / "matches.jsonl").open("rb") as log:
        return sum(line.count(b'"dealer"') for line in log)


def judge(what: str, figure: str, target: str, met: bool) -> None:
    print(f"{what}: {figure}  (target {target}: {'met' if met else 'MISSED'})", flush=True)
