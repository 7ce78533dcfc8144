"""Works out what a sandboxed bot may read: the system, Python and its own folder, less secrets."""

import os
import sys
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from pathlib import Path

from avinas_cli._build import PACKAGE
from avinas_cli.errors import InputError
from avinas_cli.hosting.named_paths import main_files
from avinas_cli.hosting.process.forkserver_messages import Policy
from avinas_cli.hosting.programs import installation_of, programs_of
from avinas_cli.hosting.sandbox import landlock
from avinas_cli.hosting.sandbox.scratch import scratch_root
from avinas_cli.hosting.sandbox.syscalls import syscall_filter
from avinas_cli.hosting.specs import Limits, Source, roots_of_package

_SYSTEM = (
    *("/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/nix/store", "/dev/urandom"),
    *("/dev/random", "/dev/zero", "/proc/cpuinfo", "/proc/meminfo", "/sys/devices/system/cpu"),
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


def sandbox_gaps(namespaces: bool) -> Iterator[str]:
    """What this system cannot enforce."""
    if landlock.abi() < landlock.SIGNALS_ABI:
        yield (
            "on this kernel the sandbox cannot stop a bot from signalling, and so killing, your"
            " other processes; that needs Linux 6.12"
        )
    if not namespaces:
        yield (
            "this system allows no user namespaces, so in the sandbox a bot may see the names of"
            " hidden files, though not their contents, and cannot use a process pool"
        )


def make_policy(source: Source, limits: Limits, scratch: str, tools: Iterable[Path] = ()) -> Policy:
    policy = Policy([], [], [], scratch, limits.memory_limit, syscall_filter())
    hidden = [Path(path) for path in limits.hidden]
    if not limits.allow_bundled and not source.bundled:
        policy.allow_bundled = False
        hidden += [root.resolve() for root in roots_of_package("avinas_bots")]
    hidden.append(scratch_root())
    for root in dict.fromkeys((*_common_roots(), *own_roots(source, tools))):
        _allow(root, hidden, policy)
    # A seat's own folder lies in the scratch root, and no name in there is of any use.
    inside = [str(path) for path in hidden[:-1] if path.is_dir()]
    policy.covered = [path for path in inside if os.path.dirname(path) in policy.listable]  # noqa: PTH120
    return policy


@cache
def _common_roots() -> list[Path]:
    paths = [
        *_SYSTEM,
        sys.prefix,
        sys.base_prefix,
        str(PACKAGE),
        *map(str, roots_of_package("avinas_bots")),
    ]
    # Unless Python was run with -P, the first entry is only where the runner started from.
    paths += [entry for entry in sys.path[not sys.flags.safe_path :] if entry]
    return [Path(path).resolve() for path in paths]


def own_roots(source: Source, tools: Iterable[Path] = ()) -> list[Path]:
    """What this bot may read beyond what every bot may. A build has `tools` besides."""
    paths, programs = list(map(Path, source.granted)), [*programs_of(source), *tools]
    if source.confined:
        paths = [p for p in paths if any(map(p.resolve().is_relative_to, source.confined))]
        ours = [Path(sys.executable).parent, *map(Path, os.get_exec_path())]
        programs = [program for program in programs if program.parent in ours]
    for program in programs:
        paths += installation_of(program, Path(source.home))
    return [path.resolve() for path in dict.fromkeys(paths)]


def exposures(bots: Mapping[str, list[Source]]) -> list[tuple[str, str]]:
    """Pairs of entrants, of which the first may read the second's source. At most one for each."""
    readers: dict[Path, list[str]] = {root: list(bots) for root in _common_roots()}
    # An installed bot has no main file. It is a library to all, which cannot be helped.
    files = {
        name: {file.resolve() for source in sources for file in main_files(source)}
        for name, sources in bots.items()
    }
    for name, sources in bots.items():
        for root in (root for source in sources for root in own_roots(source)):
            readers.setdefault(root, []).append(name)
    pairs = []
    for owner in bots:
        spies = (
            reader
            for file in sorted(files[owner])
            for place in (file, *file.parents)
            for reader in readers.get(place, ())
            if file not in files[reader] and not all(s.bundled for s in bots[reader])
        )
        if spy := next(spies, None):
            pairs.append((spy, owner))
    return pairs


def _allow(path: Path, hidden: list[Path], policy: Policy) -> None:
    """Landlock can only allow, so a folder that holds a secret is allowed entry by entry."""
    if not path.exists() or any(path.is_relative_to(secret) for secret in hidden):
        return
    inside = [secret for secret in hidden if secret.is_relative_to(path)]
    if not inside:
        policy.readable.append(str(path))
        return
    policy.listable.append(str(path))
    leading_to_secrets = {secret.relative_to(path).parts[0] for secret in inside}
    for entry in os.scandir(path):
        if entry.is_symlink() or entry.name.startswith(".git") or entry.name == "proc":
            continue
        if entry.name in leading_to_secrets:
            _allow(Path(entry), inside, policy)
        else:
            policy.readable.append(entry.path)
