"""The time and the memory that it takes to check 100 small submissions."""

import json
import os
import shutil
import tempfile
from pathlib import Path

from common import judge, peak_of

INBOX = Path(__file__).parents[1] / "examples" / "course" / "inbox"
KINDS = ("simple.py", "weighted", "hoarder", "zipped.zip", "spender")


def main(folder: Path) -> None:
    (folder / "inbox").mkdir()
    for number in range(100):
        model = INBOX / KINDS[number % len(KINDS)]
        copy = shutil.copytree if model.is_dir() else shutil.copy
        copy(model, folder / "inbox" / f"{number}-{model.name}")
    os.environ["AVINAS_CACHE"] = str(folder / "cache")
    seconds, peak, out = peak_of("check", "--submissions", folder / "inbox", "--format", "json")
    assert sum(row["fit"] for row in json.loads(out)["submissions"]) == 100
    judge("100 submissions, from an empty cache", f"{seconds:.0f} s", "120 s", seconds < 120)
    judge("all its processes at their peak", f"{peak:.0f} MB", "1 GB", peak < 1024)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
