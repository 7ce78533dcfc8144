"""Imports one bot, then forks a process for each match in which that bot has one particular seat.

After the import it does whatever its bot wants, and may remember what its seats saw. So it serves
one seat letter alone, and never meets the same cards twice.
"""

import contextlib
import gc
import os
import signal
import socket
import sys
import traceback
from typing import NoReturn

import msgspec

from avinas_cli.bot import Bot
from avinas_cli.hosting.process.bot_process import import_bot, serve
from avinas_cli.hosting.process.forkserver_messages import (
    ANSWER,
    FORK,
    SEATS_WOULD_SHARE,
    SETS_VARIABLES,
    Orders,
    Signals,
    receive_request,
)
from avinas_cli.hosting.process.processes import HAS_PROC, Children, adopt_orphans
from avinas_cli.hosting.process.warm_up import warm_up
from avinas_cli.hosting.sandbox.confine import Sandbox
from avinas_cli.hosting.sandbox.scratch import Scratch


def main(control: socket.socket) -> None:
    with control.makefile("rb") as stream:
        orders = stream.read(*ANSWER.unpack(stream.read(ANSWER.size)))
    try:
        server = ForkServer(control, msgspec.msgpack.decode(orders, type=Orders))
    except OSError as error:
        control.sendall(ANSWER.pack(-(error.errno or 1)))
        return
    try:
        server.start()
        server.serve()
    finally:
        server.children.end_all()


class ForkServer:
    def __init__(self, control: socket.socket, orders: Orders) -> None:
        """Confines this process, before any code of the bot's has run. Raises OSError."""
        self.control = control
        self.orders = orders
        self.source = orders.source
        self.imported: type[Bot] | None = None
        self.scratch: Scratch | None = None
        if self.source.folder:
            os.chdir(self.source.folder)
        self.sandbox = Sandbox(orders.policy) if orders.policy else None
        self.signals = self.sandbox.signals if self.sandbox else Signals.FREE
        if self.sandbox:
            self.sandbox.isolate()
        # These two are opened now, since a sandbox hides /proc.
        self.children = Children(self.signals.let_it_end_its_seats)
        self.maps = open("/proc/self/maps" if HAS_PROC else os.devnull, "rb")  # noqa: PTH123, SIM115
        if self.sandbox:
            self.sandbox.restrict()

    def start(self) -> None:
        self.control.sendall(ANSWER.pack(self.signals))
        shares = sets_variables = False
        with self.maps:
            if self.source.command:  # the first process of a namespace gets only what it handles
                signal.signal(signal.SIGINT, signal.SIG_DFL)
            if self.orders.preload:
                before = _shared_things(self.maps.read())
                self._set_variables()
                variables = dict(os.environ)
                self._import()
                sets_variables = os.environ != variables
                self.maps.seek(0)
                shares = not _shared_things(self.maps.read()) <= before or _may_have_accelerate()
        if policy := self.orders.policy:
            with contextlib.suppress(OSError):  # then each seat imports, and fills it for itself
                self.scratch = Scratch(policy.scratch, policy.spare_scratch)
            shares |= not self.scratch
        gc.freeze()  # so that collections in a seat do not copy the pages that it shares with us
        answer = SEATS_WOULD_SHARE * shares + SETS_VARIABLES * sets_variables
        self.control.sendall(ANSWER.pack(answer))

    def _set_variables(self) -> None:
        set_variables = self.sandbox.set_variables if self.sandbox else os.environ.update
        set_variables(dict(self.source.setup.env))

    def _import(self) -> None:
        try:
            self.imported = import_bot(self.source)
            if "numpy" in sys.modules:
                __import__("numpy.random")
        except BaseException:  # each seat tries again, and reports it
            sys.modules.pop("pdb", None)  # once quit, Python 3.15's ignores every later breakpoint

    def serve(self) -> None:
        while True:
            verb, pid, pipes = receive_request(self.control)
            if not verb:
                return
            answers = self._fork_seats(pipes) if verb == FORK else [self._end_seat(pid)]
            self.control.sendall(b"".join(map(ANSWER.pack, answers)))

    def _fork_seats(self, pipes: list[int]) -> list[int]:
        """Forks several seats at once, since after each fork we too must copy our pages."""
        pids = []
        for first in range(0, len(pipes), 3):
            try:
                pid = self.children.fork()
            except OSError as error:
                pid = -(error.errno or 1)
            if not pid:
                self._become_seat(pipes[first : first + 3], pipes)
            pids.append(pid)
        for pipe in pipes:
            os.close(pipe)
        return pids

    def _end_seat(self, pid: int) -> int:
        status = self.children.end(pid)
        if self.scratch:
            with contextlib.suppress(
                OSError, RecursionError
            ):  # what stays counts against its limit
                self.scratch.put_back()
        return status

    def _become_seat(self, own: list[int], pipes: list[int]) -> NoReturn:
        try:
            self.control.close()
            for standard, pipe in enumerate(own):
                os.dup2(pipe, standard)
            for pipe in pipes:
                os.close(pipe)
            adopt_orphans()  # so that their CPU time is still counted as the seat's
            if not self.orders.preload:
                self._set_variables()
            if command := self.source.command:
                if self.sandbox:
                    self.sandbox.shield_the_server()
                for ignored_by_python in (signal.SIGPIPE, signal.SIGXFSZ):
                    signal.signal(ignored_by_python, signal.SIG_DFL)
                os.execv(command[0], command)
            if self.imported:
                warm_up()
            serve(self.source, self.imported)
        except BaseException as error:
            os.write(2, "".join(traceback.format_exception_only(error)).encode())
        finally:
            os._exit(0)


def _may_have_accelerate() -> bool:
    """Whether the bot may have loaded macOS's library of matrices, which crashes after a fork."""
    return sys.platform == "darwin" and not sys.modules.keys().isdisjoint(("numpy", "torch"))


def _shared_things(maps: bytes) -> set[object]:
    """What forked seats would share: children, open files and shared memory."""
    things: set[object] = set()
    with contextlib.suppress(ChildProcessError):
        while os.waitpid(-1, os.WNOHANG)[0]:
            pass
        things.add("children")
    for descriptor in range(3, 256):
        with contextlib.suppress(OSError):
            if not os.fstat(descriptor).st_rdev:
                things.add(descriptor)
    things.update(line for line in maps.splitlines() if line.split()[1] in (b"rw-s", b"rwxs"))
    return things
