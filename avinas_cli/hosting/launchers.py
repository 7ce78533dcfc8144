"""Starts a bot's seats: forked from a nursery where the platform can fork, or else afresh."""

import contextlib
import os
import socket
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import msgspec

from avinas_cli.game.match import Reason
from avinas_cli.hosting import keeper
from avinas_cli.hosting.channels import Channel, PipeChannel, ThreadChannel, dismiss
from avinas_cli.hosting.orders import FORK, READY, SHARED, SWEEP, Orders
from avinas_cli.hosting.policy import make_policy
from avinas_cli.hosting.specs import Fault, Isolation, Limits, Source

_PYTHON = (sys.executable, "-P", "-u")  # -u: what a bot printed survives its being killed


def launcher_for(source: Source, limits: Limits) -> "Launcher":
    forks = hasattr(os, "fork") and not os.environ.get("AVINAS_NO_FORK")
    sandboxed = limits.isolation is Isolation.SANDBOX
    return (ForkingLauncher if forks or sandboxed else Launcher)(source, limits)


class Launcher:
    def __init__(self, source: Source, limits: Limits) -> None:
        self.source = source
        self.limits = limits

    def launch(self) -> Channel:
        serving = ("-m", "avinas_cli.hosting.serving", msgspec.json.encode(self.source).decode())
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        command = self.source.command or (*_PYTHON, *serving)
        return ThreadChannel(self._keep(command, "", cwd=self.source.folder or None, **pipes))

    def sweep(self) -> None:
        """End the seats of a match that is over."""

    def close(self) -> None:
        pass

    def _keep(self, command: tuple[str, ...], scratch: str, **io: Any) -> "subprocess.Popen[bytes]":
        # In a session of its own, the keeper survives a signal to the runner's whole group.
        return subprocess.Popen(
            [*_PYTHON, keeper.__file__, str(os.getpid()), scratch, *command],
            env=_environment(self.limits),
            start_new_session=True,
            bufsize=0,
            **io,
        )


def _environment(limits: Limits) -> dict[str, str]:
    """Ours, less any variable that gives a seed away. A short seed is in many by chance."""
    kept = {
        name: value
        for name, value in os.environ.items()
        if not any(s == value or (len(s) >= 8 and s in value) for s in limits.secrets)
    }
    # One thread each: a league already has a worker for every core.
    threads = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    return {**threads, **kept, "PYTHONHASHSEED": "0", "PYTHONIOENCODING": "utf-8:backslashreplace"}


class ForkingLauncher(Launcher):
    def __init__(self, source: Source, limits: Limits) -> None:
        super().__init__(source, limits)
        self.preload = not source.command
        self.nursery: tuple[subprocess.Popen[bytes], socket.socket] | None = None

    def launch(self) -> Channel:
        try:
            if self.nursery:
                with contextlib.suppress(ConnectionError):  # it has left strays, or been killed
                    return self._fork(self.nursery[1])
            return self._fork(self._start_nursery())
        except ConnectionError:
            self.close()
            raise Fault(Reason.CRASH, "exit", "its process ended while starting") from None
        except TimeoutError:
            self.close()
            late = f"it did not start within start_time, {self.limits.start_time:g} s"
            raise Fault(Reason.TIMEOUT, None, late) from None

    def sweep(self) -> None:
        if self.nursery:
            with contextlib.suppress(OSError):
                self.nursery[1].sendall(SWEEP)

    def close(self) -> None:
        if self.nursery:
            (process, control), self.nursery = self.nursery, None
            control.close()
            dismiss(process)

    def _start_nursery(self) -> socket.socket:
        self.close()
        scratch, policy = "", None
        if self.limits.isolation is Isolation.SANDBOX:
            scratch = tempfile.mkdtemp(dir=_scratch_root())
            policy = make_policy(self.source, self.limits, scratch)
        control, theirs = socket.socketpair()
        with theirs:
            command = (*_PYTHON, "-m", "avinas_cli.hosting.nursery")
            silence = dict.fromkeys(("stdout", "stderr"), subprocess.DEVNULL)
            self.nursery = self._keep(command, scratch, stdin=theirs, **silence), control
        control.settimeout(self.limits.start_time)
        control.sendall(msgspec.json.encode(Orders(self.source, self.preload, policy)) + b"\n")
        answer = control.recv(1)
        if answer == SHARED and self.preload:
            self.preload = False
            return self._start_nursery()
        if answer != READY:
            raise ConnectionError
        return control

    def _fork(self, control: socket.socket) -> Channel:
        (stdin, requests), (replies, stdout), (errors, stderr) = os.pipe(), os.pipe(), os.pipe()
        with contextlib.ExitStack() as theirs, contextlib.ExitStack() as ours:
            for their_end, our_end in ((stdin, requests), (stdout, replies), (stderr, errors)):
                theirs.callback(os.close, their_end)
                ours.callback(os.close, our_end)
            socket.send_fds(control, [FORK], [stdin, stdout, stderr])
            pid = int.from_bytes(control.recv(8))
            if not 0 < pid < 2**31:
                raise ConnectionError
            ours.pop_all()
        return PipeChannel(pid, requests, replies, errors)


def _scratch_root() -> Path:
    """One folder for every sandbox of this user, so that each can be denied all the others."""
    root = Path(tempfile.gettempdir(), f"avinas-scratch-{os.getuid()}")
    root.mkdir(mode=0o700, exist_ok=True)
    if root.lstat().st_uid != os.getuid():
        raise PermissionError(0, "it belongs to another user; set TMPDIR", str(root))
    return root
