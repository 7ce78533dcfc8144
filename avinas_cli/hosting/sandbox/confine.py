"""Confines a fork server or a build, and so all that it starts. Linux only."""

import ctypes
import os
import sys
from collections.abc import Mapping

from avinas_cli.hosting.process.forkserver_messages import Policy, Signals
from avinas_cli.hosting.sandbox import namespaces, start_up
from avinas_cli.hosting.sandbox.landlock import (
    EXECUTE,
    MAKE_DEVICES,
    MOVE,
    READ_DIR,
    READ_FILE,
    WRITE_FILE,
    Landlock,
    libc,
    require,
)
from avinas_cli.hosting.sandbox.start_up.sitecustomize import hide_unreadable_system_files

_PR_SET_SECCOMP, _FILTER_MODE = 22, 2
_CAPABILITY_VERSION = 0x20080522
_READING = READ_FILE | EXECUTE | READ_DIR
_MOST_TASKS = 4096  # for a fork server and its seats, in the moment before the warden sees them


class _FilterProgram(ctypes.Structure):
    _fields_ = (("length", ctypes.c_ushort), ("instructions", ctypes.c_char_p))


class Sandbox:
    """Confines this process.

    Call `isolate`, which may go on in a child, and then `restrict`. Both raise OSError.
    """

    def __init__(self, policy: Policy) -> None:
        self.policy = policy
        self.has_namespaces = namespaces.are_allowed()
        if policy.landlock.scopes_signals:
            self.signals = Signals.SCOPED
        elif self.has_namespaces:
            self.signals = Signals.OWN_PROCESS_IDS
        else:
            self.signals = Signals.FORBIDDEN
        # A build must be able to mark a program as one, in order to run it.
        self.sets_attributes = self.has_namespaces and bool(policy.building_in)

    def isolate(self) -> None:
        policy = self.policy
        if self.has_namespaces:
            namespaces.enter(own_process_ids=self.signals is Signals.OWN_PROCESS_IDS)
            if os.path.isdir("/dev/shm"):  # noqa: PTH112
                namespaces.bind(policy.scratch, "/dev/shm")  # where process pools keep their locks
        if self.sets_attributes:
            namespaces.make_all_else_read_only([policy.scratch, policy.building_in])

    def restrict(self) -> None:
        policy = self.policy
        self._limit_resources()
        header, none = (ctypes.c_uint32 * 2)(_CAPABILITY_VERSION, 0), (ctypes.c_uint32 * 6)()
        require(libc.capset(header, none))  # root's powers, or those of a namespace's owner
        grants = [
            *((path, _right_to_read(path)) for path in policy.readable),
            *((folder, READ_DIR) for folder in policy.listable),
            *((folder, ~MAKE_DEVICES) for folder in policy.writable),
            (os.devnull, READ_FILE | WRITE_FILE),
        ]
        policy.landlock.restrict(grants)
        _install_filter(policy.filters.usual)
        if not self.sets_attributes:
            _install_filter(policy.filters.on_attributes)
        if self.signals is Signals.FORBIDDEN:
            _install_filter(policy.filters.on_signals)
        os.environ.update(policy.variables)
        self._prepare_python()

    def set_variables(self, variables: Mapping[str, str]) -> None:
        """Sets a bot's own variables, and puts our `sitecustomize` at the end of its PYTHONPATH."""
        os.environ.update(variables)
        folders = (os.environ.get("PYTHONPATH"), *start_up.__path__)
        os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, folders))

    def shield_the_server(self) -> None:
        """Keeps a program's seat from ending its server, which would have a match begun anew."""
        if self.signals is Signals.SCOPED:
            Landlock(MOVE, scopes_signals=True).restrict([(self.policy.scratch, MOVE)])

    def _limit_resources(self) -> None:
        import resource  # Windows has none

        size = self.policy.memory_limit << 20
        limits = {resource.RLIMIT_DATA: size, resource.RLIMIT_FSIZE: size, resource.RLIMIT_CORE: 0}
        if self.has_namespaces:  # or the user's other processes would count
            limits[resource.RLIMIT_NPROC] = _MOST_TASKS
        for kind, most in limits.items():
            ceiling = resource.getrlimit(kind)[1]
            resource.setrlimit(kind, (most if ceiling < 0 else min(most, ceiling),) * 2)

    def _prepare_python(self) -> None:
        sys.path_importer_cache.clear()  # it remembers modules that are now out of reach
        hide_unreadable_system_files()
        if "tempfile" in sys.modules:
            vars(sys.modules["tempfile"])["tempdir"] = None
        if not self.policy.allow_bundled:  # its files are hidden too; this makes the error plain
            sys.modules["avinas_bots"] = None  # type: ignore[assignment]
        # From Python 3.14 a pool is started by `forkserver`, which needs a socket.
        if sys.version_info >= (3, 14) or "multiprocessing" in sys.modules:
            from multiprocessing import context, get_context

            # `set_start_method` would make the bot's own call of it fail.
            context._default_context._default_context = get_context("fork")  # type: ignore[attr-defined]


def _install_filter(code: bytes) -> None:
    program = _FilterProgram(len(code) // 8, code)
    require(libc.prctl(_PR_SET_SECCOMP, _FILTER_MODE, ctypes.byref(program), 0, 0))


def _right_to_read(path: str) -> int:
    return _READING if os.path.isdir(path) else _READING & ~READ_DIR  # noqa: PTH112 - it never raises
