"""Imports one bot, then forks a process for each seat that it takes.

It never meets a seed or a view, so it has nothing to pass from one match to the next.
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
from avinas_cli.hosting.process.bot_process import import_bot, is_a_refused_pool, serve
from avinas_cli.hosting.process.forkserver_messages import (
    ANSWER,
    FORK,
    Orders,
    receive_request,
)
from avinas_cli.hosting.process.processes import HAS_PROC, Children, adopt_orphans
from avinas_cli.hosting.process.warm_up import warm_up
from avinas_cli.hosting.sandbox.confine import Sandbox, start_pools_by_fork
from avinas_cli.hosting.sandbox.scratch import secret_name


def main(control: socket.socket) -> None:
    with control.makefile("rb") as stream:
        orders = stream.read(*ANSWER.unpack(stream.read(ANSWER.size)))
    server = ForkServer(control, msgspec.msgpack.decode(orders, type=Orders))
    try:
        if server.start():
            server.serve()
    finally:
        server.children.end_all()


class ForkServer:
    def __init__(self, control: socket.socket, orders: Orders) -> None:
        self.control, self.orders, self.source = control, orders, orders.source
        self.children = Children()
        self.sandbox = Sandbox(orders.policy, orders.preload) if orders.policy else None
        self.imported: type[Bot] | None = None

    def start(self) -> bool:
        """Returns whether it could be set up."""
        # Opened now, since a sandbox hides /proc.
        with open("/proc/self/maps" if HAS_PROC else os.devnull, "rb") as maps:  # noqa: PTH123
            state = self._set_up()
            self.control.sendall(ANSWER.pack(state))
            if state < 0:
                return False
            shares = False
            if self.orders.preload:
                os.environ.update(self.source.setup.env)
                before = _shared_things(maps.read())
                wants_a_pool = self._import()
                maps.seek(0)
                shares = wants_a_pool or not _shared_things(maps.read()) <= before
        gc.freeze()  # so that collections in a seat do not copy the pages that it shares with us
        self.control.sendall(ANSWER.pack(shares))
        return True

    def _set_up(self) -> int:
        """No code of the bot's has run yet, so this answer alone can be trusted."""
        try:
            if self.source.folder:
                os.chdir(self.source.folder)
            if self.sandbox:
                self.sandbox.enter()
        except OSError as error:
            return -(error.errno or 1)
        return self.sandbox is not None and not self.sandbox.namespaces

    def _import(self) -> bool:
        """Returns whether it may have failed for want of shared memory."""
        try:
            self.imported = import_bot(self.source)
            if "numpy" in sys.modules:
                __import__("numpy.random")
        except BaseException as error:  # each seat tries again, and reports it
            sys.modules.pop("pdb", None)  # once quit, Python 3.15's ignores every later breakpoint
            return is_a_refused_pool(error)
        return False

    def serve(self) -> None:
        while True:
            verb, pid, name, pipes = receive_request(self.control)
            if not verb:
                return
            answers = self._fork_seats(pipes) if verb == FORK else [self._end_seat(pid, name)]
            self.control.sendall(b"".join(map(ANSWER.pack, answers)))

    def _fork_seats(self, pipes: list[int]) -> list[int]:
        """Several at once, since after each fork we too must copy every page that we use."""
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

    def _end_seat(self, pid: int, scratch: str) -> int:
        status = self.children.end(pid)
        if self.sandbox:
            with contextlib.suppress(OSError):  # the worker removes one that is not empty
                os.rmdir(self.sandbox.scratch(scratch))  # noqa: PTH106 - this is the hot path
        return status

    def _become_seat(self, own: list[int], pipes: list[int]) -> NoReturn:
        try:
            self.control.close()
            for standard, pipe in enumerate(own):
                os.dup2(pipe, standard)
            for pipe in pipes:
                os.close(pipe)
            adopt_orphans()  # so that their CPU time is still counted as the seat's
            if self.sandbox:
                # The name comes by the seat's own pipe, so that no later seat inherits it.
                self.sandbox.take_seat(os.read(0, len(secret_name())).decode())
                if not self.orders.preload and not self.source.command:
                    start_pools_by_fork()
            if not self.orders.preload:
                os.environ.update(self.source.setup.env)
            if command := self.source.command:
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
