"""Honest bots play under a tight `move_time` beside six busy loops, and on the quiet machine."""

import json
import runpy
import subprocess
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path

from common import RANDOM_CARD_BOT, avinas, judge, league_file, records

LOOPS = 6
MATCHES = 3000
# Most decisions are too quick for the clock to look at, so this bot makes some that are not.
THINKER = f"""{RANDOM_CARD_BOT}
import time

class Thinker(RandomCard):
    def play(self, view):
        began = time.process_time()
        while len(view.hand) == 8 and time.process_time() - began < 0.005:
            pass
        return super().play(view)
"""


def leagues(folder: Path) -> dict[str, Path]:
    outsiders = runpy.run_path(str(Path(__file__).parents[1] / "tests" / "outsiders.py"))
    (folder / "thinker.py").write_text(THINKER)
    entrants = ["thinker.py:Thinker", "random_card.py:RandomCard"]
    settings = {"seed": "busy", "rounds": MATCHES // 2, "max_deals": 2, "move_time": 0.04}
    return {
        "two Python bots": league_file(folder, "pair", entrants=entrants, **settings),
        "eight outsiders": outsiders["build_outsiders"](folder / "club"),
    }


def start_loops(stack: ExitStack) -> None:
    for _ in range(LOOPS):  # in a session of its own, each gets a full share of the machine
        spin = [sys.executable, "-c", "while True: pass"]
        stack.callback(stack.enter_context(subprocess.Popen(spin, start_new_session=True)).kill)


def main(folder: Path, stack: ExitStack) -> None:
    files = leagues(folder)
    for name, file in files.items():
        avinas("run", file, "--out", folder / f"quiet {name}")
    start_loops(stack)
    for name, file in files.items():
        quiet, busy = folder / f"quiet {name}", folder / f"busy {name}"
        seconds, printed = avinas("run", file, "--out", busy, "--format", "json")
        chances = sum(row["second_chances"] for row in json.loads(printed)["thinking"])
        forfeits = ["offender" in match["result"] for match in records(busy)]
        print(f"{name}: {len(forfeits):,} matches in {seconds:.0f} s, {chances} second chances")
        for explanation in (busy / "bot-output").glob("*") if any(forfeits) else ():
            print(explanation.read_text())
        judge("forfeits", str(sum(forfeits)), "none", not any(forfeits))
        is_same = list(records(busy)) == list(records(quiet))
        judge("the log", "the same" if is_same else "different", "as when quiet", is_same)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch, ExitStack() as loops:
        main(Path(scratch), loops)
