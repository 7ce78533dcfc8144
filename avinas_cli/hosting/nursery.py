"""A fresh interpreter that imports one bot, then forks a process for each seat that it takes.

It never meets a seed or a view, so it has nothing to pass from one match to the next. Its stdin is
a socket: one line of `Orders`, then one byte for each request.
"""

import _thread
import contextlib
import gc
import os
import shutil
import signal
import socket
import sys
import tempfile
import traceback
from typing import NoReturn

import msgspec

from avinas_cli.hosting import sandbox
from avinas_cli.hosting.keeper import adopt_orphans
from avinas_cli.hosting.loading import load_class
from avinas_cli.hosting.orders import FORK, READY, SHARED, Orders
from avinas_cli.hosting.serving import serve


def main() -> None:
    control = socket.socket(fileno=os.dup(0))
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    with control.makefile("rb") as lines:
        orders = msgspec.json.decode(lines.readline(), type=Orders)
    adopt_orphans()
    # Opened now, since a sandbox hides /proc.
    maps = os.open("/proc/self/maps", os.O_RDONLY) if sys.platform == "linux" else None
    if orders.policy:
        sandbox.enter(orders.policy)
    if orders.preload and not _import_privately(orders, maps):
        control.sendall(SHARED)
        return
    gc.freeze()  # so that collections in a seat do not copy the pages that it shares with us
    control.sendall(READY)

    seats: dict[int, str] = {}  # process id to scratch folder
    while True:
        request, pipes, _, _ = socket.recv_fds(control, 1, 3)
        if request == FORK:
            scratch = tempfile.mkdtemp(dir=orders.policy.scratch) if orders.policy else ""
            pid = os.fork()
            if not pid:
                control.close()
                _become_seat(orders, pipes, scratch)
            seats[pid] = scratch
            for pipe in pipes:
                os.close(pipe)
            control.sendall(pid.to_bytes(8))
        else:
            while seats:
                _end_seat(*seats.popitem())
            if not request or _has_children():
                return  # the keeper ends any strays, and the referee starts a new nursery


def _import_privately(orders: Orders, maps: int | None) -> bool:
    """Import the bot; False if that left something behind which forked seats would share."""
    before = _shared_things(maps)
    with contextlib.suppress(BaseException):  # each seat tries again, and reports the error
        load_class(orders.source)
        if "numpy" in sys.modules:
            __import__("numpy.random")
    private = _shared_things(maps) <= before and not _has_children()
    if maps is not None:
        os.close(maps)
    return private


def _shared_things(maps: int | None) -> set[object]:
    """Python threads, open files other than devices, and writable shared memory."""
    things: set[object] = {("thread", number) for number in range(_thread._count())}
    for descriptor in range(3, 256):
        with contextlib.suppress(OSError):
            if not os.fstat(descriptor).st_rdev:
                things.add(descriptor)
    if maps is not None:
        with os.fdopen(maps, "rb", closefd=False) as lines:
            lines.seek(0)
            things.update(line for line in lines if line.split()[1] in (b"rw-s", b"rwxs"))
    return things


def _become_seat(orders: Orders, pipes: list[int], scratch: str) -> NoReturn:
    try:
        os.setsid()
        for standard, pipe in enumerate(pipes):
            os.dup2(pipe, standard)
            os.close(pipe)
        if orders.policy:
            sandbox.narrow(orders.policy, scratch)
        if orders.source.command:
            os.chdir(orders.source.folder)
            signal.signal(signal.SIGPIPE, signal.SIG_DFL)
            os.execv(orders.source.command[0], orders.source.command)
        serve(orders.source)
    except BaseException as error:
        os.write(2, "".join(traceback.format_exception_only(error)).encode())
    finally:
        os._exit(0)


def _end_seat(pid: int, scratch: str) -> None:
    for kill in (os.kill, os.killpg):
        with contextlib.suppress(OSError):
            kill(pid, signal.SIGKILL)
    with contextlib.suppress(ChildProcessError):
        os.waitpid(pid, 0)
        while True:
            os.waitpid(-pid, 0)
    if scratch:
        shutil.rmtree(scratch, ignore_errors=True)


def _has_children() -> bool:
    try:
        while os.waitpid(-1, os.WNOHANG)[0]:
            pass
    except ChildProcessError:
        return False
    return True


if __name__ == "__main__":
    main()
    os._exit(0)  # without waiting for any thread that the bot started
