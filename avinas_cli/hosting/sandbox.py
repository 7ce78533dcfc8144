"""Confines the calling process with Landlock. Linux only."""

import contextlib
import ctypes
import importlib.util
import os
import resource
import sys
import tempfile
from importlib.machinery import ModuleSpec, all_suffixes
from pathlib import Path

from avinas_cli.hosting.orders import Policy

_NEW_USER, _NEW_NETWORK, _NEW_IPC = 0x10000000, 0x40000000, 0x08000000


def enter(policy: Policy) -> None:
    """For the nursery, before it imports the bot."""
    # Where the system allows it, this also takes away root's powers and every network interface.
    ctypes.CDLL(None).unshare(_NEW_USER | _NEW_NETWORK)
    size = policy.memory_limit << 20
    for limit, value in ((resource.RLIMIT_DATA, size), (resource.RLIMIT_FSIZE, size)):
        ceiling = resource.getrlimit(limit)[1]
        resource.setrlimit(limit, (value if ceiling < 0 else min(value, ceiling),) * 2)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    for folder in policy.unlistable:
        sys.path_importer_cache[folder] = _BlindFinder(Path(folder))
    narrow(policy, policy.scratch)


def narrow(policy: Policy, scratch: str) -> None:
    """Leave `scratch` as the only place to write. A second call can only take rights away."""
    from landlockpy import AccessFS, Ruleset, Scope

    ctypes.CDLL(None).unshare(_NEW_IPC)  # or partners could meet in System V shared memory
    read_file = AccessFS.READ_FILE | AccessFS.EXECUTE
    devices = AccessFS.MAKE_CHAR | AccessFS.MAKE_BLOCK
    with Ruleset(scoped=Scope.SIGNAL | Scope.ABSTRACT_UNIX_SOCKET) as rules:
        for path in policy.readable:
            with contextlib.suppress(FileNotFoundError, PermissionError):
                rules.allow_path(path, read_file | AccessFS.READ_DIR * Path(path).is_dir())
        for path in policy.listable:
            rules.allow_path(path, AccessFS.READ_DIR)
        rules.allow_path(os.devnull, AccessFS.READ_FILE | AccessFS.WRITE_FILE)
        rules.allow_path(scratch, rules.handled_fs & ~devices)
        rules.restrict()
    os.environ["TMPDIR"] = os.environ["HOME"] = tempfile.tempdir = scratch


class _BlindFinder:
    """Finds modules in a folder that may not be listed, as Python's own finder would list it."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def find_spec(self, fullname: str, target: object = None) -> ModuleSpec | None:
        name = fullname.rpartition(".")[2]
        files = [f"{name}/__init__.py", *(name + suffix for suffix in all_suffixes())]
        for file in files:
            if (self.folder / file).is_file():
                return importlib.util.spec_from_file_location(fullname, self.folder / file)
        if not (self.folder / name).is_dir():
            return None
        namespace = ModuleSpec(fullname, None)
        namespace.submodule_search_locations = [str(self.folder / name)]
        return namespace
