"""How often the audit tells a miscounter, a braggart and a cheat that bids to lose apart.

Each plays 20 rounds, as one pairing of a default league has, half of them against `heuristic` and
half against `greedy`. That is done 50 times.
"""

import json
import sys
import tempfile
from collections import Counter
from multiprocessing import Pool
from pathlib import Path

from avinas_bots.greedy import Greedy
from avinas_bots.heuristic import Heuristic
from avinas_cli import audit_logs

sys.path.append(str(Path(__file__).parents[1] / "tests"))
import planted
from cheats import play_bots

LEAGUES, ROUNDS = 50, 20
LIARS = ("Miscounter", "Braggart", "ClassicCheat", "Closer")
PATTERNS = ("miscounts", "overbids", "bids-to-lose", None)


def pattern_of(job: tuple[str, str, int]) -> str | None:
    liar, false_bids, _ = job
    with tempfile.TemporaryDirectory() as folder, Path(folder, "log.jsonl").open("w") as log:
        for number in range(ROUNDS):
            bots = {"liar": getattr(planted, liar), "honest": (Heuristic, Greedy)[number % 2]}
            for record in play_bots(f"{job}/{number}", bots, false_bids=false_bids):
                print(json.dumps(record), file=log, flush=True)
        return audit_logs(log.name, workers=1).entrants["liar"].pattern


if __name__ == "__main__":
    print(f"| Bot | False bids | {' | '.join(pattern or 'too few' for pattern in PATTERNS)} |")
    with Pool() as workers:
        for liar in LIARS:
            for terms in ("forfeit", "record"):
                found = Counter(workers.map(pattern_of, [(liar, terms, n) for n in range(LEAGUES)]))
                print(f"| {liar} | {terms} | {' | '.join(str(found[p]) for p in PATTERNS)} |")
