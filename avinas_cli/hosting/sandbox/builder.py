"""Runs a submission's build line in the sandbox, with its own folder as the place to write.

Usage: python -m avinas_cli.hosting.sandbox.builder, with its `Orders` on stdin.
"""

import os
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import ExitStack, suppress
from pathlib import Path

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from avinas_cli.errors import clip
from avinas_cli.hosting.process.channels import Output, dismiss, read_all
from avinas_cli.hosting.process.forkserver_messages import Policy
from avinas_cli.hosting.process.launchers import start_helper
from avinas_cli.hosting.sandbox.confine import Sandbox
from avinas_cli.hosting.sandbox.policy import can_sandbox, make_policy
from avinas_cli.hosting.sandbox.scratch import remove_folder, require_room, scratch_root
from avinas_cli.hosting.sandbox.toolchains import require_no_cargo_token, without_notices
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
    """Runs a build command.

    Returns None if it went well, and otherwise what it printed. A fault of the machine is an
    OSError.
    """
    limits = replace(limits, sandboxed=can_sandbox(), memory_limit=MEMORY_LIMIT)
    with ExitStack() as stack:
        policy = None
        if limits.sandboxed:
            scratch = tempfile.mkdtemp(dir=scratch_root())
            stack.callback(remove_folder, scratch)
            if (folder / "Cargo.toml").exists():
                require_no_cargo_token()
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
    output = Output()
    with tempfile.TemporaryFile() as given:
        given.write(msgspec.msgpack.encode(orders))
        given.seek(0)
        streams = {"stdin": given, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        reaper = start_helper("reaper", command, limits, cwd=folder, **streams)
    reader = threading.Thread(target=read_all, args=[reaper.stdout, output.add], daemon=True)
    reader.start()
    try:
        breach = _await(reaper, orders.policy)
    finally:
        dismiss(reaper)
    reader.join()
    return str(output), breach


def _await(reaper: "subprocess.Popen[bytes]", policy: Policy | None) -> str:
    """The limit that the build went over, if any."""
    deadline = time.monotonic() + MOST_SECONDS
    inmate = policy and Inmate(reaper.pid, reaper.pid, policy)
    while time.monotonic() < deadline:
        with suppress(subprocess.TimeoutExpired):
            reaper.wait(0.1)
        if (inmate and inmate.inspect()) or reaper.returncode is not None:
            return inmate.breach if inmate else ""
    return f"it took over {MOST_SECONDS} s"


def main() -> None:
    orders = msgspec.msgpack.decode(sys.stdin.buffer.read(), type=Orders)
    if sandbox := orders.policy and Sandbox(orders.policy):
        sandbox.isolate()
        sandbox.restrict()
    os.write(1, _BEGUN.encode())
    # Only now: a Python that starts with its packages on PYTHONPATH runs their sitecustomize.
    set_variables = sandbox.set_variables if sandbox else os.environ.update
    set_variables(orders.variables)
    code = subprocess.call(orders.line, shell=True)
    os.write(1, (f"[exit code {code}]" if code else _SUCCESS).encode())


if __name__ == "__main__":
    main()
