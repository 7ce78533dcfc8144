"""Runs a command and, once it or the runner has gone, ends every process that it started.

Usage: python keeper.py RUNNER_PID SCRATCH_FOLDER COMMAND...

It runs no bot's code itself, so no bot can stall it. It imports nothing from avinas, to start fast.
"""

import contextlib
import ctypes
import os
import shutil
import signal
import subprocess
import sys
import threading

import psutil

_PR_SET_CHILD_SUBREAPER = 36


def adopt_orphans() -> None:
    """Keep hold of descendants that detach themselves. Only Linux offers this."""
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)


def end_descendants(process: psutil.Process) -> None:
    while descendants := process.children(recursive=True):
        for descendant in descendants:
            with contextlib.suppress(psutil.Error):
                descendant.kill()
        psutil.wait_procs(process.children(), timeout=0.2)


def keep(runner_pid: int, scratch: str, command: list[str]) -> None:
    adopt_orphans()
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    try:
        runner = psutil.Process(runner_pid)
        child = subprocess.Popen(command, close_fds=False)
        # With our copies of the pipes closed, the referee sees at once when the child ends.
        os.closerange(0, 2)
        waiting = threading.Thread(target=child.wait, daemon=True)
        waiting.start()
        while waiting.is_alive() and runner.is_running() and runner.status() != "zombie":
            waiting.join(0.1)
    finally:
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        end_descendants(psutil.Process())
        if scratch:
            shutil.rmtree(scratch, ignore_errors=True)


if __name__ == "__main__":
    keep(int(sys.argv[1]), sys.argv[2], sys.argv[3:])
