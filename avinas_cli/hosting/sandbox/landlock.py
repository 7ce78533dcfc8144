"""Landlock's three system calls, as linux/landlock.h defines them.

Every seat makes them, just after a fork. With a library's wrappers and imports, a seat had to copy
40% more of its server's memory, and that is most of what a seat costs.
"""

import ctypes
import os
import struct
import sys
from collections.abc import Iterable
from typing import Any

EXECUTE, WRITE_FILE, READ_FILE, READ_DIR = 1 << 0, 1 << 1, 1 << 2, 1 << 3
MAKE_DEVICES = 1 << 6 | 1 << 11
OLDEST_ABI = 4  # the first that can refuse TCP
SIGNALS_ABI = 6

_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446
_GET_VERSION = _PATH_BENEATH = 1
_RULESET, _RULE = struct.Struct("=3Q"), struct.Struct("=Qi")
_DEVICES_ABI, _SOCKETS_ABI, _UDP_ABI = 5, 9, 10
_BASIC_FILE_RIGHTS = (1 << 15) - 1  # all that OLDEST_ABI has
_USE_DEVICES, _REACH_SOCKETS = 1 << 15, 1 << 16
_TCP, _UDP = 0b0011, 0b1100  # of each, to bind and to connect
_ABSTRACT_SOCKETS, _SIGNALS = 1 << 0, 1 << 1

libc: Any = ctypes.CDLL(None, use_errno=True) if sys.platform == "linux" else None
_syscall: Any = libc and libc.syscall  # looked up once, and not in every seat


def abi() -> int:
    """This kernel's version of Landlock; 0 if it has none."""
    return max(_syscall(_CREATE_RULESET, None, 0, _GET_VERSION), 0) if _syscall else 0


class Landlock:
    """Each restriction also forbids the network, and signals to processes outside it."""

    def __init__(self) -> None:
        version = abi()
        self.file_rights = _BASIC_FILE_RIGHTS
        if version >= _DEVICES_ABI:
            self.file_rights |= _USE_DEVICES
        if version >= _SOCKETS_ABI:
            self.file_rights |= _REACH_SOCKETS
        self._network_rights = (_TCP | _UDP) if version >= _UDP_ABI else _TCP
        self._scopes = (_ABSTRACT_SOCKETS | _SIGNALS) if version >= SIGNALS_ABI else 0

    def restrict(self, rights: int, grants: Iterable[tuple[str, int]]) -> None:
        """Lose those rights to files for good, except at each path and below it."""
        handled = _RULESET.pack(rights, self._network_rights, self._scopes)
        rules = require(_syscall(_CREATE_RULESET, handled, len(handled), 0))
        for path, granted in grants:
            try:
                place = os.open(path, os.O_PATH)
            except (FileNotFoundError, PermissionError):
                continue
            require(_syscall(_ADD_RULE, rules, _PATH_BENEATH, _RULE.pack(granted, place), 0))
            os.close(place)
        require(_syscall(_RESTRICT_SELF, rules, 0))
        os.close(rules)


def require(result: int) -> int:
    """The result of a call of the C library, unless that failed."""
    if result < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return result
