"""Starts a bot's seats afresh, which is the way where there is no `fork`."""

import os
import subprocess
import sys
from contextlib import suppress
from typing import Any

import msgspec

from avinas_cli.hosting.process.channels import Channel, ThreadChannel
from avinas_cli.hosting.specs import Limits, Source

_PYTHON = (sys.executable, "-P", "-u")  # -u: what a bot printed survives its being killed
_BOT_PROCESS = (*_PYTHON, "-c", "from avinas_cli.hosting.process.bot_process import main; main()")
# All that a sandbox gets of the organiser's variables. HOME lets Python find packages that were
# installed with --user, and is replaced before a bot's code runs.
SANDBOX_VARIABLES = (
    *("PATH", "LD_LIBRARY_PATH", "JAVA_HOME", "LANG", "LC_ALL", "LC_CTYPE", "TZ"),
    *("PYTHONPATH", "PYTHONHOME", "PYTHONUSERBASE", "AVINAS_PURE", "HOME"),
)


class Launcher:
    """Serves one seat letter of one entrant's bot."""

    def __init__(self, source: Source, limits: Limits) -> None:
        self.source = source
        self.limits = limits
        self.lost = False  # whether a process of our own has died since this was last cleared
        self.memory = 0  # the bytes that it holds between matches
        self.import_seconds = 0.0
        self.has_our_numpy = False  # whether its server imported our NumPy, and set no variable
        self.preload = False  # whether a server imports the bot, once for all its seats

    def launch(self) -> Channel:
        """Starts a seat, and returns the channel to it. Raises Fault if none can be started."""
        source = self.source
        variables = msgspec.json.encode(dict(source.setup.env) if source.command else {}).decode()
        arguments = (str(os.getpid()), variables, *(source.command or _BOT_PROCESS))
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        reaper = start_helper("reaper", arguments, self.limits, cwd=source.folder or None, **pipes)
        channel = ThreadChannel(reaper)
        if not source.command:
            channel.send(msgspec.json.encode(source) + b"\n")
        return channel

    def look_ahead(self) -> None:
        """Prepares a seat for a later round, now that a match has begun."""

    def excuse_a_full_disk(self, channel: Channel) -> None:
        """Raises OSError if a full disk may have been the cause of this seat's failure."""

    def breach(self, channel: Channel) -> str:
        """The sandbox's limit that this seat has gone over by now, if any."""
        return ""

    def end(self, channel: Channel, wait: bool) -> int | None:
        """End a seat and all that it started. With `wait`, return its exit code, if it is known."""
        assert isinstance(channel, ThreadChannel)
        with suppress(subprocess.TimeoutExpired):
            self.lost |= channel.reaper.wait(1 if wait and channel.hung_up else 0) != 0
        return None

    def close(self) -> None:
        pass


def start_helper(
    module: str, arguments: tuple[str, ...], limits: Limits, **streams: Any
) -> "subprocess.Popen[bytes]":
    # In a session of its own, it survives a signal to the runner's whole group, and cleans up.
    return subprocess.Popen(
        [*_PYTHON, "-m", f"{__package__}.{module}", *arguments],
        env=_environment(limits),
        start_new_session=True,
        bufsize=0,
        **streams,
    )


def _environment(limits: Limits) -> dict[str, str]:
    """Returns the variables for a bot's process: ours, less any that gives a seed away.

    A short seed must be a variable's whole value, since it is in many by chance.
    """
    kept = {
        name: value
        for name, value in os.environ.items()
        if not any(s == value or (len(s) >= 8 and s in value) for s in limits.secrets)
    }
    if limits.sandboxed:
        kept = {name: kept[name] for name in SANDBOX_VARIABLES if name in kept}
    for name in ("PYTHONPATH", "LD_LIBRARY_PATH"):  # a bot runs in another folder
        if kept.get(name):
            kept[name] = os.pathsep.join(map(os.path.abspath, kept[name].split(os.pathsep)))
    # One thread each: a league already has a worker for every core.
    threads = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "VECLIB_MAXIMUM_THREADS": "1"}
    fixed = {"PYTHONHASHSEED": str(limits.hash_seed), "PYTHONIOENCODING": "utf-8:backslashreplace"}
    return {**threads, **kept, **fixed}
