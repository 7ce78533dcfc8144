"""Installs a bot's own packages with uv. It takes only wheels, which run nothing to install."""

import hashlib
import re
import subprocess
import sys
import sysconfig
import tempfile
from collections.abc import Mapping
from pathlib import Path

from packaging.requirements import InvalidRequirement, Requirement
from packaging.utils import canonicalize_name

from avinas_cli.entrants import installed
from avinas_cli.entrants.submissions.cache import cached
from avinas_cli.entrants.submissions.files import SUBMISSION, Files, digest_of, write_files
from avinas_cli.entrants.submissions.problems import PYPROJECT, REQUIREMENTS
from avinas_cli.entrants.submissions.wheels import read_wheels
from avinas_cli.errors import InputError, clip
from avinas_cli.hosting.sandbox.scratch import raise_if_disk_was_full

MOST_SECONDS = 900
_BY_THEMSELVES = ("--no-deps", "--no-index", "--offline", "--no-cache", "--no-config")
# avinas itself, and the submission's own package
_NEEDS_NO_INSTALLING = re.compile(
    r"(-e .*)?avinas(?![\w.-])|-e .*egg=avinas$|(-e +)?\./?$", re.IGNORECASE
)

# uv's words for an index that is down or closed to us, and for trouble with a disk or its settings.
_OF_THE_MACHINE = re.compile(
    "Failed to fetch|error sending request|Request failed after|HTTP status|timed out"
    "|network timeout|error decoding response|could not be queried|403 Forbidden"
    r"|\(os error (5|12|13|24|28|30|122)\)|Failed to initialize cache|Failed to parse: .*uv\.toml"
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


def read_dependencies(lines: list[str], pins: Mapping[str, str]) -> list[str]:
    """Those of a pyproject.toml. With the `pins` of an earlier installation, only what that had."""
    lines = [line for line in lines if not _NEEDS_NO_INSTALLING.match(line.strip())]
    if pins:
        lines = [line for line in lines if canonicalize_name(re.split(r"[^\w.-]", line)[0]) in pins]
    return [_requirement(line, PYPROJECT, 0) for line in lines]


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

    def with_versions(versions: Mapping[str, str]) -> Path:
        key = repr((python, sorted(wanted), digest_of(wheels), sorted(versions.items())))
        constraints = pinned(versions)
        return cached(
            "packages",
            hashlib.sha256(key.encode()).hexdigest(),
            lambda folder: _install(wanted, constraints, wheels, folder),
        )

    newest = with_versions({})  # on the machine that played, this is cached and is the same
    return newest if not pins or versions_in(newest) == pins else with_versions(pins)


def _install(wanted: list[str], constraints: list[str], wheels: Files, target: Path) -> None:
    """uv never reads what a handed-in wheel requires, since it would follow any URL in that."""
    handed_in = read_wheels(wheels)
    needs = [Requirement(line) for line in wanted if not line.startswith("./")]
    needs += [need for wheel in handed_in for need in wheel.needs]
    provided = {wheel.package for wheel in handed_in}
    by_name = [
        str(need).partition(";")[0]  # a marker is free text, which uv might quote
        for need in needs
        if canonicalize_name(need.name) not in provided
        and (not need.marker or need.marker.evaluate({"extra": ""}))
    ]
    with tempfile.TemporaryDirectory() as scratch:
        lists = {"wanted": "\n".join(by_name).encode(), "pins": "\n".join(constraints).encode()}
        write_files({**lists, **{wheel.file: wheel.content for wheel in handed_in}}, Path(scratch))
        if by_name and (said := _uv(["-c", "pins", "-r", "wanted"], scratch, target)):
            if _OF_THE_MACHINE.search(said):
                raise OSError(f"packages cannot be installed here for now: {clip(said, 400)}")
            fix = "name packages and versions that exist, and that have a wheel for this Python"
            raise InputError(clip(said, 400), fix, file=REQUIREMENTS)
        files = [f"./{wheel.file}" for wheel in handed_in]
        if files and (said := _uv([*_BY_THEMSELVES, *files], scratch, target)):
            for place in (target, Path(scratch)):  # what uv says here may be the wheel's own words
                raise_if_disk_was_full(said, place, 3 * SUBMISSION.megabytes)
            raise InputError(
                clip(said, 400), "build the wheel again, for this Python", file=REQUIREMENTS
            )


def _uv(arguments: list[str], scratch: str, target: Path) -> str:
    """Why installing failed; empty if it did not."""
    from uv import find_uv_bin

    command = [find_uv_bin(), "pip", "install", "--quiet", "--only-binary", ":all:"]
    command += ["--python", sys.executable, "--target", str(target), "--link-mode", "copy"]
    try:
        done = subprocess.run(
            [*command, *arguments], cwd=scratch, capture_output=True, timeout=MOST_SECONDS
        )
    except subprocess.TimeoutExpired:
        raise InputError(
            f"installing took over {MOST_SECONDS} s", "ask for less", file=REQUIREMENTS
        ) from None
    if done.returncode < 0:
        raise OSError("packages cannot be installed here for now: uv was killed")
    said = " ".join(re.sub("[×╰─▶│├]", "", done.stderr.decode(errors="replace")).split())
    return (said or "uv failed") if done.returncode else ""


def versions_in(folder: Path) -> dict[str, str]:
    found = installed.versions([str(folder)])
    pinned(found)  # each must be fit to be asked for again
    return found
