"""Starts, feeds and ends worker processes, whoever the caller is: a command, a script or a test."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from multiprocessing import resource_tracker
from types import ModuleType
from typing import NoReturn

_INTERRUPTIONS = (signal.SIGINT, signal.SIGTERM)
_STARTING = threading.Lock()


def core_count() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextmanager
def starting_workers() -> Iterator[None]:
    """A worker that is born inside never hears Ctrl-C, and does not run the caller's script."""
    with _STARTING, _interruptions_deferred():
        script, sys.modules["__main__"] = sys.modules["__main__"], ModuleType("__main__")
        try:
            yield
        finally:
            sys.modules["__main__"] = script


@contextmanager
def _interruptions_deferred() -> Iterator[None]:
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, ())
    try:
        resource_tracker.ensure_running()  # first, since starting it unblocks these signals
        signal.pthread_sigmask(signal.SIG_BLOCK, _INTERRUPTIONS)
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def become_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the runner decides what Ctrl-C means
    if hasattr(signal, "pthread_sigmask"):
        signal.pthread_sigmask(signal.SIG_UNBLOCK, _INTERRUPTIONS)
    multiprocessing.set_start_method(None, force=True)  # an inline bot's pool gets the usual one
    threading.Thread(target=_die_with_runner, daemon=True).start()


def _die_with_runner() -> None:
    runner = multiprocessing.parent_process()
    assert runner is not None
    runner.join()
    leave(1)


def leave(code: int) -> NoReturn:
    """Exit without waiting for the threads and the pools that an inline bot has started."""
    for child in multiprocessing.active_children():
        child.kill()
    os._exit(code)
