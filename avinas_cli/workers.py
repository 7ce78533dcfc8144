"""Starts, feeds and ends worker processes, whoever the caller is: a command, a script or a test."""

import multiprocessing
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from contextlib import contextmanager
from multiprocessing import resource_tracker
from multiprocessing.connection import wait
from types import ModuleType
from typing import Any, NoReturn, TypeVar

from avinas_cli.errors import InputError

T = TypeVar("T")
R = TypeVar("R")

OnProgress = Callable[[int, int | None], None]  # how many are done, and of how many

_INTERRUPTIONS = (signal.SIGINT, signal.SIGTERM)
_STARTING = threading.Lock()


def silent(*_: object) -> None:
    """For progress or notices that nobody wants. Unlike a lambda, it can be sent to a worker."""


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


def become_worker(lifeline: Any = None) -> None:
    """This process will end with its parent, or when the other end of `lifeline` is closed."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the runner decides what Ctrl-C means
    if hasattr(signal, "pthread_sigmask"):
        signal.pthread_sigmask(signal.SIG_UNBLOCK, _INTERRUPTIONS)
    multiprocessing.set_start_method(None, force=True)  # an inline bot's pool gets the usual one
    threading.Thread(target=_die_with_runner, args=[lifeline], daemon=True).start()


def _die_with_runner(lifeline: Any) -> None:
    runner = multiprocessing.parent_process()
    assert runner is not None
    wait([lifeline or runner.sentinel])
    leave(1)


def leave(code: int) -> NoReturn:
    """Exit without waiting for the threads and the pools that an inline bot has started."""
    for child in multiprocessing.active_children():
        child.kill()
    os._exit(code)


_mapped: list[Callable[[Any], Any]] = []


def _begin_mapping(lifeline: Any, function: Callable[[Any], Any]) -> None:
    become_worker(lifeline)
    _mapped.append(function)


def _apply(item: Any) -> Any:
    return _mapped[0](item)


def mapped(
    function: Callable[[T], R], items: Iterable[T], workers: int
) -> Generator[R, None, None]:
    """Like `map`, in that many processes. Each gets one copy of `function`, and keeps it."""
    if workers <= 1:
        yield from map(function, items)
        return
    context = multiprocessing.get_context("spawn")
    theirs, lifeline = context.Pipe(duplex=False)
    pool = ProcessPoolExecutor(workers, context, _begin_mapping, (theirs, function))
    waiting: deque[Future[R]] = deque()
    try:
        for item in items:
            with starting_workers():
                waiting.append(pool.submit(_apply, item))
            while len(waiting) > 8 * workers or (waiting and waiting[0].done()):
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()
    except BrokenExecutor:
        raise InputError(
            "a worker was killed, perhaps for memory", "free some, and try again"
        ) from None
    finally:
        if waiting:
            lifeline.close()
        pool.shutdown()
        lifeline.close()
        theirs.close()
