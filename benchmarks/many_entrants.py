"""The memory of a sandboxed league with two workers, summed over every process. Linux only.

python many_entrants.py [ENTRANTS [SCHEDULE]]
"""

import contextlib
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil
from common import AVINAS, RANDOM_CARD_BOT, judge, league_file, records


def main(folder: Path, count: str = "240", schedule: str = "gauntlet") -> None:
    for number in range(int(count)):
        (folder / f"bot{number}.py").write_text(RANDOM_CARD_BOT)
    entrants = [{"name": f"bot{n}", "bot": f"bot{n}.py:RandomCard"} for n in range(int(count))]
    settings = {"rounds": 2, "schedule": schedule} if schedule == "gauntlet" else {"rounds": 1}
    file = league_file(folder, "many", entrants=entrants, max_deals=2, **settings)
    began = time.perf_counter()
    command = [*AVINAS, "run", file, "--workers", "2", "--out", folder / "out"]
    run = psutil.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    peaks = [0, 0, 0]
    while run.poll() is None:
        sizes = []
        with contextlib.suppress(psutil.Error):
            for process in (run, *run.children(recursive=True)):
                with contextlib.suppress(psutil.Error):
                    sizes.append(process.memory_full_info())
        now = len(sizes), sum(size.rss for size in sizes), sum(size.pss for size in sizes)
        peaks = list(map(max, peaks, now))
        time.sleep(0.2)
    assert run.returncode == 0
    results = ["offender" in match["result"] for match in records(folder / "out")]
    print(f"{len(results):,} matches, {sum(results)} forfeits, {time.perf_counter() - began:.0f} s")
    processes, resident, shared_out = peaks[0], peaks[1] / 1e6, peaks[2] / 1e6
    figure = f"{resident:.0f} MB resident, {shared_out:.0f} MB with shared pages counted once"
    judge(f"{processes} processes at most", figure, "under 1,000 MB", resident < 1000)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch), *sys.argv[1:])
