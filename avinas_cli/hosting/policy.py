"""Works out what a sandboxed bot may read: the system, Python and its own folder, less secrets."""

import sys
from pathlib import Path

from avinas_cli._build import PACKAGE
from avinas_cli.errors import InputError
from avinas_cli.hosting.fingerprint import package_roots, source_files
from avinas_cli.hosting.orders import Policy
from avinas_cli.hosting.specs import Limits, Source

_SYSTEM = (
    *("/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/nix/store", "/dev/urandom"),
    *("/dev/random", "/dev/zero", "/proc/cpuinfo", "/proc/meminfo", "/sys/devices/system/cpu"),
    *("/etc/ld.so.cache", "/etc/alternatives", "/etc/localtime"),
    *("/etc/ssl/openssl.cnf", "/etc/ssl/certs"),  # which Node.js reads as it starts
)
_OLDEST_ABI = 4  # the first that can refuse TCP


def require_sandbox() -> None:
    abi = 0
    if sys.platform == "linux":
        import landlockpy

        abi = landlockpy.abi_version() if landlockpy.supported() else 0
    if abi < _OLDEST_ABI:
        raise InputError(
            "the sandbox cannot be enforced here: it needs Linux 6.7 or later with Landlock;"
            " use isolation `process` for bots that you trust"
        )


def make_policy(source: Source, limits: Limits, scratch: str) -> Policy:
    policy = Policy([], [], [], scratch, limits.memory_limit)
    hidden = [Path(path).resolve() for path in limits.hidden]
    hidden.append(Path(scratch).resolve().parent)  # where every seat has its scratch folder
    for root in dict.fromkeys(path.resolve() for path in _needed(source)):
        _allow(root, hidden, policy)
    return policy


def _needed(source: Source) -> list[Path]:
    paths = [Path(path) for path in (*_SYSTEM, sys.prefix, sys.base_prefix, PACKAGE)]
    # Unless Python was run with -P, the first entry is only where the runner started from.
    paths += [Path(entry) for entry in sys.path[not sys.flags.safe_path :] if entry]
    paths += package_roots(source.module) if source.module else []
    paths += [file.parent for file in source_files(source) if not source.module]
    if source.command:
        program = Path(source.command[0]).resolve()
        paths += [program, *Path("/etc").glob("java*")]
        if program.parent.name == "bin":  # an interpreter's libraries lie beside its bin folder
            paths += [program.parent.with_name(name) for name in ("lib", "lib64", "conf")]
    return paths


def _allow(path: Path, hidden: list[Path], policy: Policy) -> None:
    """Landlock can only allow, so a folder that holds a secret is allowed entry by entry."""
    if not path.exists() or any(path.is_relative_to(secret) for secret in hidden):
        return
    inside = [secret for secret in hidden if secret.is_relative_to(path)]
    if not inside:
        policy.readable.append(str(path))
        return
    # The right to list a folder extends to the folders in it.
    only_files = all(secret.is_file() for secret in inside)
    (policy.listable if only_files else policy.unlistable).append(str(path))
    for entry in path.iterdir():
        if not entry.is_symlink() and not entry.name.startswith(".git") and entry.name != "proc":
            _allow(entry, inside, policy)
