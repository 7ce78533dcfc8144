"""Installs a bot's own packages in a folder of their own, for its import path."""

import re
import sys
import sysconfig
import tempfile
from collections.abc import Mapping
from functools import partial
from pathlib import Path

from packaging.requirements import InvalidRequirement, Requirement
from packaging.utils import canonicalize_name

from avinas_cli.entrants import installed
from avinas_cli.entrants.submissions import uv
from avinas_cli.entrants.submissions.cache import cached, is_cached
from avinas_cli.entrants.submissions.files import Files, digest_of
from avinas_cli.entrants.submissions.problems import REQUIREMENTS
from avinas_cli.entrants.submissions.wheels import read_wheels
from avinas_cli.errors import InputError, clip
from avinas_cli.game.seeds import sha256

# avinas itself, and the submission's own package
_NEEDS_NO_INSTALLING = re.compile(
    r"(-e .*)?avinas(?![\w.-])|-e .*egg=avinas$|(-e +)?\./?$", re.IGNORECASE
)


def read_requirements(files: Files) -> list[str]:
    """Packages by name, and wheels that are among the files."""
    name = next((name for name in files if name.lower() == REQUIREMENTS), None)
    try:
        text = files[name].decode("utf-8-sig") if name else ""
    except UnicodeDecodeError:
        raise InputError(
            "it is not UTF-8, as PowerShell's > leaves it", "save it as UTF-8", file=name
        ) from None
    wanted = []
    for number, line in enumerate(text.splitlines(), 1):
        line = re.sub(r"(^|\s)#.*|--hash[= ]\S+|\\$", "", line).strip()
        wheel = line.removeprefix("./")
        if wheel.endswith(".whl") and wheel in files:
            wanted.append(f"./{wheel}")
        elif line and not _NEEDS_NO_INSTALLING.match(line):
            wanted.append(_requirement(line, name, number))
    return wanted


def read_dependencies(lines: list[str], pins: Mapping[str, str], place: str) -> list[str]:
    """Those of a project. With the `pins` of an earlier installation, only what that had."""
    lines = [line for line in lines if not _NEEDS_NO_INSTALLING.match(line.strip())]
    if pins:
        lines = [line for line in lines if canonicalize_name(re.split(r"[^\w.-]", line)[0]) in pins]
    return [_requirement(line, place, 0) for line in lines]


def _requirement(line: str, file: str | None, number: int) -> str:
    try:
        if not (requirement := Requirement(line)).url and not line.endswith(
            (".whl", ".gz", ".zip")
        ):
            return str(requirement)
    except InvalidRequirement:
        pass
    fix = "write a package's name, as in numpy==2.1.0, or the path of a .whl that you hand in"
    raise InputError(f"{clip(line)!r} cannot be installed", fix, file=file, line=number)


def pinned(versions: Mapping[str, str]) -> list[str]:
    return [_requirement(f"{name}=={number}", None, 0) for name, number in versions.items()]


def environment(wanted: list[str], files: Files, pins: Mapping[str, str]) -> Path:
    """A folder for the import path. `pins` are the versions of an earlier installation."""
    wheels = {name: content for name, content in files.items() if f"./{name}" in wanted}
    python = sys.implementation.cache_tag, sysconfig.get_platform()

    def key_for(versions: Mapping[str, str]) -> str:
        return sha256(repr((python, sorted(wanted), digest_of(wheels), sorted(versions.items()))))

    def with_versions(versions: Mapping[str, str]) -> Path:
        return cached(
            "packages", key_for(versions), partial(_install, wanted, pinned(versions), wheels)
        )

    if not pins or is_cached("packages", key_for({})):  # as on the machine that played
        newest = with_versions({})
        if not pins or versions_in(newest) == pins:
            return newest
    return with_versions(pins)


def _install(wanted: list[str], constraints: list[str], wheels: Files, target: Path) -> None:
    """uv never reads what a handed-in wheel requires, since it would follow any URL in that."""
    handed_in, into = read_wheels(wheels), ["--target", str(target)]
    needs = [Requirement(line) for line in wanted if not line.startswith("./")]
    needs += [need for wheel in handed_in for need in wheel.needs]
    provided = {wheel.package for wheel in handed_in}
    by_name = [
        str(need).partition(";")[0]  # a marker is free text, which uv might quote
        for need in needs
        if canonicalize_name(need.name) not in provided and installed.applies(need, set())
    ]
    with tempfile.TemporaryDirectory() as scratch:
        # A library may require avinas, and a package of that name on an index is not this one.
        lists = {"excludes": ["avinas"], **({"constraints": constraints} if constraints else {})}
        flags = []
        for flag, lines in lists.items():
            Path(scratch, flag).write_text("\n".join(lines), "utf-8")
            flags += [f"--{flag}", Path(scratch, flag).as_uri()]  # uv splits a path at its spaces
        if by_name and (said := uv.install_by_name([*into, *flags, *by_name], bool(constraints))):
            fix = "name packages and versions that exist, and that have a wheel for this Python"
            raise InputError(clip(said, 400), fix, file=REQUIREMENTS)
    if handed_in and (said := uv.install_wheels(handed_in, [*into, "--no-deps"])):
        fix = "build the wheel again, for this Python"
        raise InputError(clip(said, 400), fix, file=REQUIREMENTS)


def versions_in(folder: Path) -> dict[str, str]:
    found = installed.versions([str(folder)])
    pinned(found)  # each must be fit to be asked for again
    return found
