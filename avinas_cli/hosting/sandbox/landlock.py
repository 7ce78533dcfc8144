"""Landlock's three system calls, as linux/landlock.h defines them, and what this kernel has of it.

Only files and signals are left to Landlock. The seccomp filter refuses every socket.
"""

import ctypes
import os
import struct
import sys
import threading
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from typing import Any, NamedTuple

EXECUTE, WRITE_FILE, READ_FILE, READ_DIR = 1 << 0, 1 << 1, 1 << 2, 1 << 3
MAKE_DEVICES = 1 << 6 | 1 << 11
MOVE, TRUNCATE = 1 << 13, 1 << 14  # from Linux 5.19 and 6.2

_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446
_PATH_BENEATH = 1
_RULESET, _RULE = struct.Struct("=3Q"), struct.Struct("=Qi")
_FIRST_FILE_RIGHTS = (1 << 13) - 1  # those of Linux 5.13
_SIGNALS = 1 << 1  # from Linux 6.12
_PR_SET_NO_NEW_PRIVS = 38

libc: Any = ctypes.CDLL(None, use_errno=True) if sys.platform == "linux" else None


class Landlock(NamedTuple):
    """What a kernel can take away."""

    file_rights: int
    scopes_signals: bool  # whether it can keep a process from signalling any outside its sandbox

    def restrict(self, grants: Iterable[tuple[str, int]]) -> None:
        """Takes those rights from this thread for good, except at each path and below it."""
        rules = require(self._ruleset())
        try:
            for path, granted in grants:
                try:
                    place = os.open(path, os.O_PATH)
                except (FileNotFoundError, PermissionError):
                    continue
                rule = _RULE.pack(granted & self.file_rights, place)
                require(libc.syscall(_ADD_RULE, rules, _PATH_BENEATH, rule, 0))
                os.close(place)
            require(libc.prctl(_PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0))
            require(libc.syscall(_RESTRICT_SELF, rules, 0))
        finally:
            os.close(rules)

    def _ruleset(self) -> int:
        handled = _RULESET.pack(self.file_rights, 0, _SIGNALS if self.scopes_signals else 0)
        return int(libc.syscall(_CREATE_RULESET, handled, len(handled), 0))

    def is_accepted(self) -> bool:
        if (rules := self._ruleset()) >= 0:
            os.close(rules)
        return rules >= 0


@cache
def of_this_kernel() -> Landlock | None:
    """Returns what this kernel's Landlock can do; None if it has none.

    Its version is not asked for, since RHEL 9 overstates that.
    """
    if not libc or not Landlock(_FIRST_FILE_RIGHTS, False).is_accepted():
        return None
    later = [right for right in (MOVE, TRUNCATE) if Landlock(right, False).is_accepted()]
    rights = _FIRST_FILE_RIGHTS | sum(later)
    return Landlock(rights, Landlock(rights, True).is_accepted())


@cache
def holds() -> bool:
    """Whether a thread that is given no file at all is then really refused one."""
    refused = threading.Event()

    def attempt() -> None:
        with suppress(OSError):
            if landlock := of_this_kernel():
                landlock.restrict(())
                try:
                    os.close(os.open(os.devnull, os.O_RDONLY))
                except PermissionError:
                    refused.set()

    thread = threading.Thread(target=attempt)
    thread.start()
    thread.join()
    return refused.is_set()


def require(result: int) -> int:
    """The result of a call of the C library, unless that failed."""
    if result < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return result
