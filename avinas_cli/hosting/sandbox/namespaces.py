"""A sandbox's own users, mounts and process ids, where the system allows them."""

import os
import struct
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from avinas_cli.hosting.sandbox.landlock import libc, require

_USERS, _MOUNTS, _PROCESS_IDS = 0x10000000, 0x00020000, 0x20000000
_BIND, _RECURSIVE, _PRIVATE = 0x1000, 0x4000, 0x40000
_MOUNT_SETATTR, _AT_FDCWD, _AT_RECURSIVE, _READ_ONLY = 442, -100, 0x8000, 1
_FEW_FILES = 256  # more than a new fork server has open


@cache
def are_allowed() -> bool:
    """Tries them in a child, since Ubuntu 24.04 lets a process in and then refuses it all else."""
    if not (child := os.fork()):
        code = 1
        try:
            enter(own_process_ids=True)
            code = 0
        finally:
            os._exit(code)
    return os.waitpid(child, 0)[1] == 0


def enter(own_process_ids: bool) -> None:
    """Enters new namespaces. The user stays who it is, or `make` could start no program.

    With `own_process_ids`, this process only waits, and its child returns in its place.
    """
    user, group = os.geteuid(), os.getegid()
    require(libc.unshare(_USERS | _MOUNTS | (_PROCESS_IDS if own_process_ids else 0)))
    Path("/proc/self/setgroups").write_text("deny")
    Path("/proc/self/uid_map").write_text(f"{user} {user} 1")
    Path("/proc/self/gid_map").write_text(f"{group} {group} 1")
    require(libc.mount(None, b"/", None, _RECURSIVE | _PRIVATE, None))
    if own_process_ids:
        if child := os.fork():
            os.closerange(0, _FEW_FILES)  # so that the child's end is noticed
            os._exit(os.waitpid(child, 0)[1] != 0)
        os.setsid()


def bind(folder: str, over: str) -> None:
    require(libc.mount(os.fsencode(folder), os.fsencode(over), None, _BIND, None))


def make_all_else_read_only(folders: Sequence[str]) -> None:
    """Mounts all but these folders read-only, since Landlock does not govern modes and times."""
    for folder in folders:
        bind(folder, folder)
    _set_mount("/", _AT_RECURSIVE, add=_READ_ONLY)
    for folder in folders:
        _set_mount(folder, 0, remove=_READ_ONLY)
    os.chdir(Path.cwd())  # into the new mount


def _set_mount(path: str, flags: int, add: int = 0, remove: int = 0) -> None:
    change = struct.pack("=4Q", add, remove, 0, 0)
    require(libc.syscall(_MOUNT_SETATTR, _AT_FDCWD, os.fsencode(path), flags, change, len(change)))
