"""The same hot modules as plain Python, under mypyc and under Cython. Needs the dev extra."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from avinas_cli._build import PACKAGE, hot_modules

USED = (".game.", ".position", ".search", ".player", ".referee", ".recording")
WORK = """\
import random, sys, time
import avinas_cli
if sys.argv[1] == "mypyc":
    del sys.meta_path[0]  # which would pass over modules that setup.py did not compile
from avinas_cli import Bot, Card, Position, Seat
from avinas_cli.game.rules import Terms
from avinas_cli.hosting.player import InlinePlayer
from avinas_cli.play import referee
assert referee.__file__.endswith(".py") == (sys.argv[1] == "Python")

class RandomCard(Bot):
    def play(self, view):
        return self.rng.choice(view.legal_cards)

began, deals = time.process_time(), 0
for seed in range(400):
    match = referee.Referee(Terms(), str(seed))
    match.play([InlinePlayer(RandomCard(), None)] * 4, None)
    deals += len(match.deals)
middle, rng = time.process_time(), random.Random(0)
for _ in range(60):
    pack = rng.sample([Card(rank + suit) for rank in "789TJQKA" for suit in "CSHD"], 32)
    Position({seat: pack[at::4] for at, seat in enumerate(Seat)}, "C", "N").can_reach(61)
solve = (time.process_time() - middle) / 60
rate = deals / (middle - began)
print(f"{sys.argv[1]}: {rate:,.0f} deals a second; {1000 * solve:.2f} ms a solve")
"""


def main(folder: Path) -> None:
    shutil.copytree(PACKAGE, folder / "avinas_cli", ignore=shutil.ignore_patterns("*.so", "*.pyd"))
    # mypyc runs __init__ even for View.__new__, so that must not refuse.
    view = folder / "avinas_cli" / "game" / "view.py"
    view.write_text(re.sub(r"raise TypeError.*", "pass", view.read_text()))
    used = [file for name, file in hot_modules().items() if any(part in name for part in USED)]
    sources = [file.relative_to(PACKAGE.parent) for file in used]
    mypyc = [sys.executable, "-m", "mypyc", *sources]
    subprocess.run(mypyc, cwd=folder, check=True, stdout=subprocess.DEVNULL)
    for name, place, pure in (("Python", None, "1"), ("mypyc", folder, ""), ("Cython", None, "")):
        environment = {**os.environ, "AVINAS_PURE": pure}
        subprocess.run([sys.executable, "-c", WORK, name], cwd=place, env=environment, check=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
