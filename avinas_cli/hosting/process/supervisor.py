"""A fresh interpreter that forks a worker's fork servers, and ends all that they leave behind.

Usage: python -m avinas_cli.hosting.process.supervisor SCRATCH_FOLDER [MODULE...]
Its stdin is a socket to the worker.

It runs no bot's code and meets no seed. It has avinas and those modules imported, so
a fork server costs little.
"""

import contextlib
import gc
import os
import select
import signal
import socket
import sys

from avinas_cli.hosting.process import forkserver
from avinas_cli.hosting.process.forkserver_messages import ANSWER, END, FORK, receive_request
from avinas_cli.hosting.process.processes import Children
from avinas_cli.hosting.sandbox import namespaces
from avinas_cli.hosting.sandbox.scratch import remove_folder

_LOOK_SECONDS = 0.1


def main(scratch: str, *modules: str) -> None:
    for module in modules:
        __import__(module)
    control, worker, children = socket.socket(fileno=os.dup(0)), os.getppid(), Children()
    # Python has taken its streams for pipes, as a seat's will be. It would seek in any other kind.
    nothing = os.open(os.devnull, os.O_RDWR)
    for standard in range(3):
        os.dup2(nothing, standard)
    os.close(nothing)
    # Bots start with the same signals, whatever the worker had blocked or ignored.
    signal.pthread_sigmask(signal.SIG_SETMASK, [])
    signal.signal(signal.SIGINT, signal.default_int_handler)
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    if scratch:
        namespaces.are_allowed()  # once, for all its fork servers
    gc.freeze()
    try:
        # An inline bot's children may hold the worker's end open, so its id is watched too.
        while os.getppid() == worker and _serve(control, children):
            children.end_orphans()
    finally:
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        children.end_all()
        if scratch:
            remove_folder(scratch)
        os._exit(0)


def _serve(control: socket.socket, children: Children) -> bool:
    if not select.select([control], [], [], _LOOK_SECONDS)[0]:
        return True
    verb, pid, files = receive_request(control)
    if verb == END:
        control.sendall(ANSWER.pack(children.end(pid)))
    elif verb == FORK:
        control.sendall(ANSWER.pack(_fork(control, children, files[0])))
    return bool(verb)


def _fork(control: socket.socket, children: Children, theirs: int) -> int:
    try:
        pid = children.fork()
    except OSError as error:
        pid = -(error.errno or 1)
    if not pid:
        with contextlib.suppress(BaseException):
            signal.signal(signal.SIGTERM, signal.SIG_DFL)
            control.close()
            os.set_inheritable(theirs, False)
            forkserver.main(socket.socket(fileno=theirs))
        os._exit(0)  # without waiting for any thread that the bot started
    os.close(theirs)
    return pid


if __name__ == "__main__":
    main(*sys.argv[1:])
