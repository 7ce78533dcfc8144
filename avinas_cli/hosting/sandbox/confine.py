"""Confines a fork server and its seats with Landlock, seccomp and namespaces. Linux only."""

import ctypes
import os
import sys

from avinas_cli.hosting.process.forkserver_messages import Policy
from avinas_cli.hosting.sandbox.landlock import (
    EXECUTE,
    MAKE_DEVICES,
    READ_DIR,
    READ_FILE,
    WRITE_FILE,
    Landlock,
    libc,
    require,
)

_NEW_USER, _NEW_NETWORK, _NEW_MOUNTS = 0x10000000, 0x40000000, 0x00020000
_BIND = 0x1000
_PR_SET_SECCOMP, _PR_SET_NO_NEW_PRIVS, _FILTER_MODE = 22, 38, 2
_CAPABILITY_VERSION = 0x20080522
_READING = READ_FILE | EXECUTE | READ_DIR
_MOST_TASKS = 4096  # for all of a fork server's seats, in the moment before the warden sees them


class _FilterProgram(ctypes.Structure):
    _fields_ = (("length", ctypes.c_ushort), ("instructions", ctypes.c_char_p))


def start_pools_by_fork() -> None:
    """The default of Python 3.14, `forkserver`, needs a socket."""
    from multiprocessing import context, get_context

    # `set_start_method` would make the bot's own call of it fail.
    context._default_context._default_context = get_context("fork")  # type: ignore[attr-defined]


class Sandbox:
    """A fork server that imports its bot is confined before that. Otherwise each seat is.

    Only the second way can give a seat its own /dev/shm, since Landlock forbids mounting.
    """

    def __init__(self, policy: Policy, preload: bool) -> None:
        self.policy, self.preload = policy, preload
        self.namespaces = False
        self.landlock = Landlock()

    def scratch(self, name: str) -> str:
        return f"{self.policy.scratch}/{name}"

    def enter(self) -> None:
        """For the fork server."""
        self.namespaces = not libc.unshare(_NEW_USER | _NEW_NETWORK | _NEW_MOUNTS)
        sys.path_importer_cache.clear()  # it remembers modules that will be out of reach
        if not self.policy.allow_bundled:  # its files are hidden too; this makes the error plain
            sys.modules["avinas_bots"] = None  # type: ignore[assignment]
        self._limit_resources()
        require(libc.prctl(_PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0))
        code = self.policy.syscall_filter
        program = _FilterProgram(len(code) // 8, code)
        require(libc.prctl(_PR_SET_SECCOMP, _FILTER_MODE, ctypes.byref(program), 0, 0))
        if self.preload:
            self._confine(self.policy.scratch)
            self._use_scratch("import")

    def take_seat(self, name: str) -> None:
        """For a seat: leave a new folder of this name as the only place to write."""
        scratch = self._use_scratch(name)
        if self.preload:
            self._narrow(scratch)
            return
        if self.namespaces and not libc.unshare(_NEW_MOUNTS):
            # Process pools keep their locks there.
            libc.mount(os.fsencode(scratch), b"/dev/shm", None, _BIND, None)
        self._confine(scratch)

    def _limit_resources(self) -> None:
        import resource  # Windows has none

        size = self.policy.memory_limit << 20
        for limit in (resource.RLIMIT_DATA, resource.RLIMIT_FSIZE):
            ceiling = resource.getrlimit(limit)[1]
            resource.setrlimit(limit, (size if ceiling < 0 else min(size, ceiling),) * 2)
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        if self.namespaces:  # or the user's other processes would count
            ceiling = resource.getrlimit(resource.RLIMIT_NPROC)[1]
            most = _MOST_TASKS if ceiling < 0 else min(_MOST_TASKS, ceiling)
            resource.setrlimit(resource.RLIMIT_NPROC, (most, most))

    def _use_scratch(self, name: str) -> str:
        scratch = self.scratch(name)
        os.mkdir(scratch, 0o700)  # noqa: PTH102 - this is the hot path
        os.environ["TMPDIR"] = os.environ["HOME"] = scratch
        os.environ.setdefault("USER", "bot")  # the sandbox hides the list of users
        if "tempfile" in sys.modules:
            vars(sys.modules["tempfile"])["tempdir"] = scratch
        return scratch

    def _confine(self, scratch: str) -> None:
        header, none = (ctypes.c_uint32 * 2)(_CAPABILITY_VERSION, 0), (ctypes.c_uint32 * 6)()
        require(libc.capset(header, none))  # root's powers, or those of a namespace's owner
        policy, everything = self.policy, self.landlock.file_rights
        grants = [
            *((path, _right_to_read(path)) for path in policy.readable),
            *((folder, READ_DIR) for folder in policy.listable),
            *((folder, everything & ~MAKE_DEVICES) for folder in (scratch, *policy.writable)),
            (os.devnull, READ_FILE | WRITE_FILE),
        ]
        self.landlock.restrict(everything, grants)

    def _narrow(self, scratch: str) -> None:
        """A second set of rules can only take rights away, so this one need not list the reads."""
        writing = self.landlock.file_rights & ~_READING
        self.landlock.restrict(writing, ((os.devnull, WRITE_FILE), (scratch, writing)))


def _right_to_read(path: str) -> int:
    return _READING if os.path.isdir(path) else _READING & ~READ_DIR  # noqa: PTH112 - it never raises
