"""Works out what a sandboxed bot may read: the system, Python, and its own copy."""

import os
import sys
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

from avinas_cli._build import PACKAGE
from avinas_cli.errors import InputError
from avinas_cli.hosting.process.forkserver_messages import Policy
from avinas_cli.hosting.programs import (
    LIBRARY_FOLDERS,
    installation_of,
    programs_of,
    usual_interpreters,
)
from avinas_cli.hosting.sandbox import landlock
from avinas_cli.hosting.sandbox.scratch import scratch_root
from avinas_cli.hosting.sandbox.syscalls import syscall_filter
from avinas_cli.hosting.specs import Limits, Source, roots_of_package

# An installation is never granted whole: a league may lie in /usr/src, or in a virtualenv's folder.
_CODE = ("bin", "sbin", "lib", "lib32", "lib64", "libexec")
_CODE_AND_DATA = (*_CODE, "include", "share", "ssl")
_SYSTEM = (
    *("/nix/store", "/dev/urandom", "/dev/random", "/dev/zero"),
    *("/proc/cpuinfo", "/proc/meminfo", "/sys/devices/system/cpu"),
    *("/etc/ld.so.cache", "/etc/alternatives", "/etc/localtime", "/etc/mime.types"),
    *("/etc/ssl/openssl.cnf", "/etc/ssl/certs"),  # which Node.js reads as it starts
)


def require_sandbox() -> None:
    fix = "choose `isolation: process`, or --isolation process, for bots that you trust"
    if why := why_no_sandbox():
        raise InputError(why, fix)


def can_sandbox() -> bool:
    return not why_no_sandbox()


def why_no_sandbox() -> str:
    if landlock.abi() < landlock.OLDEST_ABI:
        return "the sandbox cannot be enforced here: it needs Linux 6.7 or later with Landlock"
    try:
        syscall_filter()
    except RuntimeError:
        return "the sandbox cannot be enforced here: install libseccomp (on Debian, libseccomp2)"
    return ""


def sandbox_gaps() -> Iterator[str]:
    """What this system cannot enforce."""
    if landlock.abi() < landlock.SIGNALS_ABI:
        yield (
            "on this kernel the sandbox cannot stop a bot from signalling, and so killing, your"
            " other processes; that needs Linux 6.12"
        )


def require_out_of_reach(private: Iterable[str]) -> None:
    """Raises InputError for a path that lies in one of the folders that every bot may read."""
    for path in map(Path, private):
        for root in filter(path.is_relative_to, _common_roots()):
            raise InputError(f"every bot may read {root}", "move this elsewhere", file=path)


def make_policy(source: Source, limits: Limits, scratch: str, tools: Iterable[Path] = ()) -> Policy:
    """What the bot may do. A build may also run its `tools`."""
    programs = [*programs_of(source), *(usual_interpreters(source) if source.command else ())]
    # A submission names its own program, so only one that the organiser could run counts.
    ours = [Path(sys.executable).parent, *map(Path, os.get_exec_path())]
    installed = [program for program in (*programs, *tools) if program.parent in ours]
    paths = [*map(Path, source.granted), *(p for one in installed for p in installation_of(one))]
    roots = [*_common_roots(), *_organiser_s_libraries(limits), *map(Path.resolve, paths)]
    policy = Policy([], [], scratch, limits.memory_limit, syscall_filter())
    policy.allow_bundled = limits.allow_bundled or source.bundled
    barred = [] if policy.allow_bundled else roots_of_package("avinas_bots")
    for root in filter(Path.exists, dict.fromkeys(roots)):
        _allow(root, barred[0].resolve() if barred else None, policy)
    return policy


@cache
def _common_roots() -> list[Path]:
    paths = [
        *map(Path, _SYSTEM),
        *(Path(top, name) for top in ("/", sys.prefix) for name in _CODE),
        *(
            Path(t, name)
            for t in ("/usr", "/usr/local", sys.base_prefix)
            for name in _CODE_AND_DATA
        ),
        Path(sys.prefix, "pyvenv.cfg"),
        *(Path(entry) for entry in sys.path if Path(entry).name in LIBRARY_FOLDERS),
        PACKAGE,
        *roots_of_package("avinas_bots"),
    ]
    return [path.resolve() for path in paths]


def _organiser_s_libraries(limits: Limits) -> list[Path]:
    """The folders on PYTHONPATH, less any that holds a league, as `.` often does."""
    private = [*map(Path, limits.private), scratch_root()]
    entries = filter(None, os.environ.get("PYTHONPATH", "").split(os.pathsep))
    folders = (Path(entry).resolve() for entry in entries)
    return [one for one in folders if not any(path.is_relative_to(one) for path in private)]


def _allow(path: Path, barred: Path | None, policy: Policy) -> None:
    """Landlock can only allow, so a folder that holds the barred one is allowed entry by entry."""
    if not barred or not barred.is_relative_to(path):
        policy.readable.append(str(path))
    elif path != barred:
        policy.listable.append(str(path))
        for entry in path.iterdir():
            if not entry.is_symlink():
                _allow(entry, barred, policy)
