"""Plants 10,000 false bids among 100,000 honest ones, and has `avinas audit` find them."""

import json
import tempfile
from pathlib import Path

from common import avinas, judge, league_file

# It counts its trumps by itself, and notes each lie with its hand, which no two deals share.
PLANTER = """\
from pathlib import Path
from avinas_cli import Bot

class Planter(Bot):
    def play(self, view):
        return view.legal_cards[0]

    def bid(self, view):
        lengths = sorted(sum(c.rank in "QJ" or c.suit == s for c in view.hand) for s in "CSHD")
        held = lengths[-1 if view.rules == "pagat" else -2]
        if held < 8 and self.rng.random() < 0.065:
            with Path(__file__).with_name("lies.txt").open("a") as lies:
                print(view.seat, *sorted(map(str, view.hand)), file=lies)
            return max(held + 1, view.legal_bids[0])
        return view.legal_bids[0] if view.legal_bids[0] <= held else None
"""


def main(folder: Path) -> None:
    (folder / "planter.py").write_text(PLANTER)
    entrants = [{"name": name, "bot": "planter.py:Planter"} for name in "ab"]
    for rules in ("belarusian", "pagat"):
        settings = {"rules": rules, "rounds": 2000, "false_bids": "record", "isolation": "inline"}
        file = league_file(folder, rules, seed=rules, entrants=entrants, **settings)
        avinas("run", file, "--out", folder / rules)
    audit = avinas("audit", folder / "belarusian", folder / "pagat", "--format", "json")[1]
    report, planted = json.loads(audit), sorted((folder / "lies.txt").read_text().splitlines())
    found = [
        " ".join([f["seat"], *sorted(f["evidence"]["hand"].split())]) for f in report["findings"]
    ]
    honest = report["bids"] - len(planted)
    figure = f"{len(planted):,} planted among {honest:,} honest; {len(found):,} findings"
    enough = len(planted) >= 10_000 and honest >= 100_000
    judge("lies", figure, "the findings are exactly the lies", enough and sorted(found) == planted)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
