"""Starts, feeds and ends worker processes, whoever the caller is: a command, a script or a test."""

import gc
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
from pathlib import Path
from types import ModuleType
from typing import Any, NoReturn, TypeVar

from avinas_cli.errors import InputError

T = TypeVar("T")
R = TypeVar("R")

OnProgress = Callable[[int, int | None], None]  # how many are done, and of how many

_INTERRUPTIONS = (signal.SIGINT, signal.SIGTERM)
_STARTING = threading.Lock()


def silent(*_: object) -> None:
    """Does nothing, for progress or notices that nobody wants.

    Unlike a lambda, it can be sent to a worker.
    """


def core_count() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextmanager
def starting_workers() -> Iterator[None]:
    """A worker that is spawned inside never hears Ctrl-C, and does not run the caller's script."""
    with _STARTING, _interruptions_deferred(spawns=True):
        script, sys.modules["__main__"] = sys.modules["__main__"], ModuleType("__main__")
        try:
            yield
        finally:
            sys.modules["__main__"] = script


@contextmanager
def _interruptions_deferred(spawns: bool) -> Iterator[None]:
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, ())
    try:
        if spawns:
            resource_tracker.ensure_running()  # first, since starting it unblocks these signals
        signal.pthread_sigmask(signal.SIG_BLOCK, _INTERRUPTIONS)
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def become_worker(lifeline: Any = None) -> None:
    """Makes this process end with its parent, or when the other end of `lifeline` is closed."""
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


def _begin_mapping(lifeline: Any, its_other_end: Any, function: Callable[[Any], Any]) -> None:
    if its_other_end:  # a fork inherits that, and the caller's handling of signals
        its_other_end.close()
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        signal.set_wakeup_fd(-1)
        gc.freeze()  # or collecting would copy all that we share with our parent
    become_worker(lifeline)
    _mapped.append(function)


def _apply(item: Any) -> Any:
    return _mapped[0](item)


def _can_fork() -> bool:
    """Whether this process can safely fork.

    Another thread, be it a native library's, may hold a lock that its copy would never free.
    """
    threads = Path("/proc/self/task")
    return sys.platform == "linux" and threads.is_dir() and len(list(threads.iterdir())) == 1


def mapped(
    function: Callable[[T], R], items: Iterable[T], workers: int, *, may_fork: bool = False
) -> Generator[R, None, None]:
    """Maps a function over items, in that many processes.

    Each gets one copy of `function`, and keeps it.

    A forked worker is ready at once, but has all of our memory. So it must run no bot.
    """
    if workers <= 1:
        yield from map(function, items)
        return
    forks = may_fork and _can_fork()
    context = multiprocessing.get_context("fork" if forks else "spawn")
    theirs, lifeline = context.Pipe(duplex=False)
    given = theirs, lifeline if forks else None, function
    pool = ProcessPoolExecutor(workers, context, _begin_mapping, given)
    waiting: deque[Future[R]] = deque()
    try:
        for item in items:
            with _interruptions_deferred(spawns=False) if forks else starting_workers():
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
