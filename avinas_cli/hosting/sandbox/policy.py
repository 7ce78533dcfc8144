"""Works out what a sandboxed bot may read: the system, Python, and its own copy."""

import os
import re
import sys
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from avinas_cli._build import PACKAGE
from avinas_cli.errors import InputError, clip
from avinas_cli.hosting.environments import VIRTUALENV_SETTINGS
from avinas_cli.hosting.process.forkserver_messages import Policy
from avinas_cli.hosting.programs import LIBRARY_FOLDERS, programs_of
from avinas_cli.hosting.sandbox import landlock, toolchains
from avinas_cli.hosting.sandbox.scratch import scratch_root
from avinas_cli.hosting.sandbox.syscalls import Filters, syscall_filters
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
    if why := what_the_system_lacks() or _what_is_broken():
        raise InputError(f"the sandbox cannot be enforced here: {why}", fix)


def can_sandbox() -> bool:
    return not what_the_system_lacks() and not _what_is_broken()


def what_the_system_lacks() -> str:
    if not landlock.of_this_kernel():
        return "it needs Linux 5.13 or later, with Landlock switched on"
    try:
        _filters()
    except RuntimeError:
        return "install libseccomp (on Debian, libseccomp2)"
    except Exception:
        pass  # it is there, but broken
    return ""


def _what_is_broken() -> str:
    """Why a system that has the sandbox's parts cannot use them."""
    try:
        _filters()
    except Exception as error:  # pyseccomp raises many kinds for a function or a call that is new
        return f"it needs libseccomp 2.5 or later ({clip(str(error))})"
    return "" if landlock.holds() else "this system has Landlock, but does not let it work"


def _filters() -> Filters:
    rules = landlock.of_this_kernel()
    return syscall_filters(bool(rules and rules.file_rights & landlock.TRUNCATE))


def require_out_of_reach(private: Iterable[str]) -> None:
    """Raises InputError for a path that lies in one of the folders that every bot may read."""
    for path in map(Path, private):
        for root in filter(path.is_relative_to, _common_roots()):
            raise InputError(f"every bot may read {root}", "move this elsewhere", file=path)


def make_policy(source: Source, limits: Limits, scratch: str, build_line: str = "") -> Policy:
    """What a bot, or its build, may do. Its folders for writing are made inside `scratch`."""
    paths = list(map(Path, source.granted))
    if source.command or build_line:
        # A submission names its own program, so only one that the organiser could run counts.
        ours = [Path(sys.executable).parent, *map(Path, os.get_exec_path())]
        words = re.findall(r"[\w.+-]+", " ".join((build_line, *source.command[1:])))
        for tool in (*programs_of(source), *toolchains.find_tools(words)):
            paths += toolchains.installation_of(tool) if tool.parent in ours else ()
        paths += toolchains.parts_of_homes()
    paths += map(Path, filter(None, os.environ.get("PYTHONPATH", "").split(os.pathsep)))
    paths += map(Path, filter(None, os.environ.get("LD_LIBRARY_PATH", "").split(os.pathsep)))
    # A folder that holds a league is left out, as `.` on PYTHONPATH often does.
    private = [] if source.is_watched else [*map(Path, limits.private), scratch_root()]
    above = {folder for path in private for folder in (path, *path.parents)}
    roots = [*_common_roots(), *(path for path in map(Path.resolve, paths) if path not in above)]

    rules = landlock.of_this_kernel()
    assert rules
    own, spare = f"{scratch}/tmp", f"{scratch}/spare"
    for folder in (own, spare):
        Path(folder).mkdir()
    variables = toolchains.variables_for(own, limits.memory_limit)
    policy = Policy([], [], own, spare, limits.memory_limit, variables, rules, _filters())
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
        Path(sys.prefix, VIRTUALENV_SETTINGS),
        *(Path(entry) for entry in sys.path if Path(entry).name in LIBRARY_FOLDERS),
        PACKAGE,
        *roots_of_package("avinas_bots"),
    ]
    return [path.resolve() for path in paths]


def _allow(path: Path, barred: Path | None, policy: Policy) -> None:
    """Lets a bot read this path, but not the barred one.

    Landlock can only allow, so a folder that holds the barred path is allowed entry by entry.
    """
    if not barred or not barred.is_relative_to(path):
        policy.readable.append(str(path))
    elif path != barred:
        policy.listable.append(str(path))
        for entry in path.iterdir():
            if not entry.is_symlink():
                _allow(entry, barred, policy)
