"""The time and the memory that it takes to check 100 small submissions."""

import json
import os
import shutil
import subprocess
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil
from common import AVINAS, judge

INBOX = Path(__file__).parents[1] / "examples" / "course" / "inbox"
KINDS = ("simple.py", "weighted", "hoarder", "zipped.zip", "spender")


def main(folder: Path) -> None:
    (folder / "inbox").mkdir()
    for number in range(100):
        model = INBOX / KINDS[number % len(KINDS)]
        copy = shutil.copytree if model.is_dir() else shutil.copy
        copy(model, folder / "inbox" / f"{number}-{model.name}")
    command = [*AVINAS, "check", "--submissions", "inbox", "--format", "json"]
    env, began, peak = {**os.environ, "AVINAS_CACHE": str(folder / "cache")}, time.monotonic(), 0
    with (folder / "out.json").open("w") as out:
        check = psutil.Popen(command, cwd=folder, env=env, stdout=out, stderr=subprocess.DEVNULL)
        while check.poll() is None:
            with suppress(psutil.Error):
                family = [check, *check.children(recursive=True)]
                peak = max(peak, sum(process.memory_info().rss for process in family))
            time.sleep(0.2)
    seconds = time.monotonic() - began
    assert (
        sum(row["fit"] for row in json.loads((folder / "out.json").read_text())["submissions"])
        == 100
    )
    judge("100 submissions, from an empty cache", f"{seconds:.0f} s", "120 s", seconds < 120)
    judge("all its processes at their peak", f"{peak >> 20} MB", "1 GB", peak < 2**30)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
