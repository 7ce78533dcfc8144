"""Runs a submission's build line in the sandbox, with its own folder as the place to write.

Usage: python -m avinas_cli.hosting.sandbox.builder, with its `Orders` on stdin.
"""

import os
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, suppress
from pathlib import Path

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from avinas_cli.errors import clip
from avinas_cli.hosting.process.channels import Output, dismiss
from avinas_cli.hosting.process.forkserver_messages import Policy
from avinas_cli.hosting.process.launchers import start_helper
from avinas_cli.hosting.sandbox.confine import Sandbox
from avinas_cli.hosting.sandbox.policy import can_sandbox, make_policy
from avinas_cli.hosting.sandbox.scratch import remove_folder, require_room, scratch_root
from avinas_cli.hosting.sandbox.toolchains import without_notices
from avinas_cli.hosting.sandbox.warden import Inmate
from avinas_cli.hosting.specs import Limits, Source

MOST_SECONDS = 300
MEMORY_LIMIT = 4096  # MB
_BEGUN, _SUCCESS = "[begun]\n", "\n[built]\n"


class Orders(Struct):
    line: str
    variables: dict[str, str]
    policy: Policy | None


def build(line: str, folder: Path, libraries: list[str], limits: Limits) -> str | None:
    """None if it went well, and otherwise what it printed. A fault of the machine is an OSError."""
    limits = replace(limits, sandboxed=can_sandbox(), memory_limit=MEMORY_LIMIT)
    with ExitStack() as stack:
        policy = None
        if limits.sandboxed:
            scratch = tempfile.mkdtemp(dir=scratch_root())
            stack.callback(remove_folder, scratch)
            source = Source("", "", granted=(str(folder), *libraries))
            policy = make_policy(source, limits, scratch, line)
            policy.building_in = str(folder)
        variables = {"PYTHONPATH": os.pathsep.join(libraries)} if libraries else {}
        printed, breach = _run(Orders(line, variables, policy), folder, limits)
        if breach or printed.endswith(_SUCCESS):
            return breach or None
        for place in (folder, Path(tempfile.gettempdir())):
            require_room(place)
    before, has_begun, own = printed.partition(_BEGUN)
    if not has_begun:
        why = clip(before.strip().rpartition("\n")[2], 200)
        raise OSError(f"a build cannot be set up on this machine: {why}")
    return without_notices(own)


def _run(orders: Orders, folder: Path, limits: Limits) -> tuple[str, str]:
    """What the build printed, and any limit that it went over."""
    command = (str(os.getpid()), "{}", sys.executable, "-P", "-m", __spec__.name)
    with tempfile.TemporaryFile() as given, tempfile.TemporaryFile() as printed:
        given.write(msgspec.msgpack.encode(orders))
        given.seek(0)
        streams = {"stdin": given, "stdout": printed, "stderr": printed, "cwd": folder}
        reaper = start_helper("reaper", command, limits, **streams)
        try:
            if problem := _await(reaper, orders.policy):
                return "", problem
        finally:
            dismiss(reaper)
        output = Output()
        printed.seek(0)
        while chunk := printed.read(1 << 16):
            output.add(chunk)
    return str(output), ""


def _await(reaper: "subprocess.Popen[bytes]", policy: Policy | None) -> str:
    """The limit that the build went over, if any."""
    deadline = time.monotonic() + MOST_SECONDS
    folders = (policy.scratch, policy.spare_scratch, policy.building_in) if policy else ()
    inmate = Inmate(reaper.pid, folders, MEMORY_LIMIT)
    while time.monotonic() < deadline:
        with suppress(subprocess.TimeoutExpired):
            reaper.wait(0.1)
        if (policy and inmate.inspect()) or reaper.returncode is not None:
            return inmate.breach
    return f"it took over {MOST_SECONDS} s"


def main() -> None:
    orders = msgspec.msgpack.decode(sys.stdin.buffer.read(), type=Orders)
    if orders.policy:
        sandbox = Sandbox(orders.policy)
        sandbox.isolate()
        sandbox.restrict()
    os.write(1, _BEGUN.encode())
    # Only now: a Python that starts with its packages on PYTHONPATH runs their sitecustomize.
    os.environ.update(orders.variables)
    code = subprocess.call(orders.line, shell=True)
    os.write(1, (f"[exit code {code}]" if code else _SUCCESS).encode())


if __name__ == "__main__":
    main()
