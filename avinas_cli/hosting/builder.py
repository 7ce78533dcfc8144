"""Runs a submission's build line in the sandbox, with its own folder as the place to write.

Usage: python -m avinas_cli.hosting.builder LINE, with the sandbox's policy on stdin.
"""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import msgspec

from avinas_cli.hosting.channels import Output, dismiss
from avinas_cli.hosting.forkserver_messages import Policy
from avinas_cli.hosting.launchers import start_helper
from avinas_cli.hosting.policy import can_sandbox, make_policy
from avinas_cli.hosting.sandbox import Sandbox
from avinas_cli.hosting.scratch import remove_folder, scratch_root
from avinas_cli.hosting.specs import Contents, Limits, Setup, Source
from avinas_cli.hosting.syscalls import syscall_filter

MOST_SECONDS = 300
MEMORY_LIMIT = 4096  # MB
_SUCCESS = "\n[built]\n"


def build(line: str, folder: Path, setup: Setup, limits: Limits) -> str | None:
    """None if it went well, and otherwise what it printed."""
    scratch, policy = "", None
    if can_sandbox():
        scratch = tempfile.mkdtemp(dir=scratch_root())
        tools = filter(None, map(shutil.which, re.findall(r"[\w.+-]+", line)))
        roots = (str(folder), *dict(setup.env).values())
        contents = Contents(granted=roots, programs=tuple(tools))
        source = Source("", "", home=str(folder), contents=contents, confined=roots)
        policy = make_policy(source, limits, scratch)
        policy.writable, policy.memory_limit = [str(folder)], MEMORY_LIMIT
        policy.syscall_filter = syscall_filter(for_building=True)
    variables = msgspec.json.encode(dict(setup.env)).decode()
    command = (sys.executable, "-P", "-m", __spec__.name, line)
    with tempfile.TemporaryFile() as orders, tempfile.TemporaryFile() as printed:
        orders.write(msgspec.msgpack.encode(policy))
        orders.seek(0)
        streams = {"stdin": orders, "stdout": printed, "stderr": printed, "cwd": folder}
        reaper = start_helper("reaper", (str(os.getpid()), variables, *command), limits, **streams)
        try:
            reaper.wait(MOST_SECONDS)
        except subprocess.TimeoutExpired:
            return f"it took over {MOST_SECONDS} s"
        finally:
            dismiss(reaper)
            if scratch:
                remove_folder(scratch)
        output = Output()
        printed.seek(0)
        while chunk := printed.read(1 << 16):
            output.add(chunk)
    return None if str(output).endswith(_SUCCESS) else str(output)


def main(line: str) -> None:
    if policy := msgspec.msgpack.decode(sys.stdin.buffer.read(), type=Policy | None):
        sandbox = Sandbox(policy, preload=False)
        sandbox.enter()
        sandbox.take_seat("build")
    code = subprocess.call(line, shell=True)
    os.write(1, (f"[exit code {code}]" if code else _SUCCESS).encode())


if __name__ == "__main__":
    main(sys.argv[1])
