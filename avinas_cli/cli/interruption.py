"""What Ctrl-C and SIGTERM do to the command."""

import os
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import get_ident
from typing import Any, NoReturn

from avinas_cli.errors import Interrupted

_received: list[int] = []
_command_pid = 0


def _on_interruption(handler: Callable[..., None]) -> None:
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, handler)


def _leave(*_: object) -> NoReturn:
    os._exit(130)


def _raise(number: int, frame: object) -> NoReturn:
    if os.getpid() != _command_pid:  # a process that an inline bot has forked
        _leave()
    _received.append(number)
    raise Interrupted


def spare_forked_children() -> None:
    """A child that an inline bot forks must die of SIGTERM, or its pool waits for it for ever.

    A handler in Python can miss a signal that comes during the fork, or just before a wait.
    """
    masks: dict[int, set[int]] = {}

    def hold() -> None:
        masks[get_ident()] = set(signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGTERM]))

    def release() -> None:
        signal.pthread_sigmask(signal.SIG_SETMASK, masks.pop(get_ident()))

    def release_in_child() -> None:
        if signal.getsignal(signal.SIGTERM) in (_raise, _leave):
            signal.signal(signal.SIGTERM, signal.SIG_DFL)
        release()

    if hasattr(os, "register_at_fork"):
        os.register_at_fork(before=hold, after_in_parent=release, after_in_child=release_in_child)


def leave_at_once_if_interrupted() -> None:
    """Makes Ctrl-C end the process at once.

    This is for before and after a command's work, when there is nothing to tidy up.
    """
    _on_interruption(_leave)


def _report_unraisable(unraisable: Any) -> None:
    if not isinstance(unraisable.exc_value, Interrupted):
        sys.__unraisablehook__(unraisable)


@contextmanager
def interruptible() -> Iterator[None]:
    """Makes Ctrl-C, or a request to end, raise `Interrupted` inside this block."""
    global _command_pid
    _command_pid = os.getpid()
    sys.unraisablehook = _report_unraisable
    _on_interruption(_raise)
    try:
        yield
    except Exception:
        obey_interruption()  # a library may have turned it into an error of its own
        raise
    finally:
        leave_at_once_if_interrupted()


def obey_interruption() -> None:
    """Raises `Interrupted` if an interruption has come.

    A finaliser, or an inline bot's bare `except`, may have swallowed the first one.
    """
    if _received:
        raise Interrupted
