"""What a round costs the scheduler and the log writer, in CPU time. Needs the dask extra."""

import json
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

import psutil
from common import AVINAS, league_file

DASK = (sys.executable, "-m", "dask")
LOOPBACK = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")
QUIET = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
ROUNDS = (200, 3200)  # the difference between the two runs leaves out the start-up


def cpu(process: psutil.Popen) -> float:
    return sum(process.cpu_times()[:2])


def main(folder: Path, stack: ExitStack) -> None:
    def start(*command: object) -> psutil.Popen:
        process = psutil.Popen([*map(str, command)], cwd=folder, **QUIET)
        stack.callback(lambda: process.poll() is None and process.kill())
        return process

    found = ("--scheduler-file", "scheduler.json")
    scheduler = start(*DASK, "scheduler", *LOOPBACK, "--port", 0, *found)
    for _ in range(2):
        start(*DASK, "worker", *LOOPBACK, *found, "--nthreads", 1, "--no-nanny")
    time.sleep(8)
    address = json.loads((folder / "scheduler.json").read_text())["address"]
    file = league_file(folder, "cost", entrants=["random", {"name": "twin", "bot": "random"}])
    used = []
    for rounds in ROUNDS:
        before = cpu(scheduler)
        run = start(*AVINAS, "run", file, "--scheduler", address, "--rounds", rounds, "--fresh")
        while run.status() != psutil.STATUS_ZOMBIE:
            time.sleep(0.05)
        used.append((cpu(scheduler) - before, cpu(run)))
        assert run.wait() == 0
    for name, (short, long) in zip(
        ("scheduler", "log writer"), zip(*used, strict=True), strict=True
    ):
        each = (long - short) / (ROUNDS[1] - ROUNDS[0])
        print(f"{name}: {1000 * each:.2f} ms a round, so at most {1 / each:,.0f} rounds a second")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch, ExitStack() as processes:
        main(Path(scratch), processes)
