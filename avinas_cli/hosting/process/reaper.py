"""Runs a command and, once it or the runner has gone, ends every process that it started.

Usage: python -m avinas_cli.hosting.process.reaper RUNNER_PID VARIABLES_AS_JSON COMMAND...

This holds a seat where there is no `fork`. It runs no bot's code itself, so no bot can stall it.
Its exit code is 0 unless it was itself ended.
"""

import contextlib
import json
import os
import signal
import subprocess
import sys
import threading

import psutil

from avinas_cli.hosting.process.processes import adopt_orphans


def end_descendants(process: psutil.Process) -> None:
    while descendants := process.children(recursive=True):
        for descendant in descendants:
            with contextlib.suppress(psutil.Error):
                descendant.kill()
        psutil.wait_procs(process.children(), timeout=0.2)


def keep(runner_pid: int, variables: dict[str, str], command: list[str]) -> None:
    adopt_orphans()
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))
    try:
        runner = psutil.Process(runner_pid)
        child = subprocess.Popen(command, close_fds=False, env={**os.environ, **variables})
        # With our copies of the pipes closed, the referee sees at once when the child ends.
        os.closerange(0, 2)
        waiting = threading.Thread(target=child.wait, daemon=True)
        waiting.start()
        while waiting.is_alive() and runner.is_running() and runner.status() != "zombie":
            waiting.join(0.1)
    except OSError as error:
        print(error, file=sys.stderr)
    finally:
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        end_descendants(psutil.Process())


if __name__ == "__main__":
    keep(int(sys.argv[1]), json.loads(sys.argv[2]), sys.argv[3:])
