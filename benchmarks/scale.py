"""Time and peak memory at 1,000 and 100,000 matches, and the size of the report. Linux only."""

import os
import subprocess
import tempfile
import time
from pathlib import Path

from common import AVINAS, judge, league_file


def measure(*arguments) -> tuple[float, float]:
    """Seconds, and the peak MB of the largest process."""
    began = time.perf_counter()
    process = subprocess.Popen([*AVINAS, *map(str, arguments)], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    assert os.waitstatus_to_exitcode(status) in (0, 1)
    return time.perf_counter() - began, usage.ru_maxrss / 1024


def main(folder: Path) -> None:
    # One entrant lies, so that the audit and the report have findings to hold.
    (folder / "fibber.py").write_text(
        "from random_card import RandomCard\n"
        "class Fibber(RandomCard):\n"
        "    def bid(self, view):\n"
        "        return view.legal_bids[-1]\n"
    )
    for size, rounds in ((2, 500), (50, 41)):
        entrants = [{"name": f"bot{number}", "bot": "random"} for number in range(size - 1)]
        entrants.append("fibber.py:Fibber")
        settings = {"rounds": rounds, "isolation": "inline", "false_bids": "record"}
        file = league_file(folder, f"scale{size}", entrants=entrants, **settings)
        out, matches = folder / str(size), size * (size - 1) * rounds
        for command in (("run", file, "--out"), ("audit",), ("standings",), ("report",)):
            seconds, peak = measure(*command, out)
            what = f"{command[0]}, {size} entrants, {matches:,} matches"
            judge(what, f"{seconds:.1f} s, {peak:.0f} MB", "under 150 MB", peak < 150)
        page, log = ((out / name).stat().st_size / 1e6 for name in ("report.html", "matches.jsonl"))
        judge(f"the report of a {log:.0f} MB log", f"{page:.1f} MB", "under 10 MB", page < 10)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
