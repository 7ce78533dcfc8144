"""Eight differently built bots play a sandboxed league beside six busy loops, ten times over."""

import hashlib
import runpy
import subprocess
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path

from common import avinas, judge, records

LOOPS = 6
REPEATS = 10


def main(folder: Path, loops: ExitStack) -> None:
    outsiders = runpy.run_path(str(Path(__file__).parents[1] / "tests" / "outsiders.py"))
    file = outsiders["build_outsiders"](folder / "club")
    logs, forfeits = [], 0
    for repeat in range(REPEATS + 1):  # the first is on the quiet machine
        out = folder / str(repeat)
        seconds, _ = avinas("run", file, "--out", out)
        logs.append(hashlib.sha256((out / "matches.jsonl").read_bytes()).hexdigest())
        results = ["offender" in match["result"] for match in records(out)]
        forfeits += sum(results)
        print(f"{len(results)} matches in {seconds:.0f} s: {logs[-1][:12]}", flush=True)
        for explanation in (out / "bot-output").glob("*") if any(results) else ():
            print(explanation.read_text())
        for _ in range(LOOPS if repeat == 0 else 0):
            # In a session of its own, each gets a full share of the machine.
            spin = [sys.executable, "-c", "while True: pass"]
            loops.callback(loops.enter_context(subprocess.Popen(spin, start_new_session=True)).kill)
    judge("different logs", str(len(set(logs))), "1", len(set(logs)) == 1)
    judge("forfeits", str(forfeits), "none", not forfeits)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch, ExitStack() as stack:
        main(Path(scratch), stack)
