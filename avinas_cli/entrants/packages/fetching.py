"""Gets a package's files: a repository's as they are, and any other's as uv would install them."""

import glob
import os
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from packaging.tags import sys_tags
from packaging.utils import InvalidWheelFilename, parse_wheel_filename

from avinas_cli.entrants.installed import OF_THE_INSTALLER
from avinas_cli.entrants.packages.package import Package, without_passwords
from avinas_cli.entrants.packages.repositories import read_repository
from avinas_cli.entrants.submissions import uv
from avinas_cli.entrants.submissions.files import SUBMISSION, Files, read_files, reading
from avinas_cli.entrants.submissions.problems import blaming_the_submission
from avinas_cli.entrants.submissions.wheels import read_wheels
from avinas_cli.errors import InputError, clip
from avinas_cli.results.layout import PREFIX


class Fetched(NamedTuple):
    files: Files
    commit: str = ""


@blaming_the_submission()
def fetch(package: Package, home: Path) -> Fetched:
    """Its newest version. Raises InputError, or OSError for a fault of this machine."""
    if repository := package.repository:
        return Fetched(*read_repository(repository, home))
    with tempfile.TemporaryDirectory() as scratch:
        prefix = Path(scratch, "prefix")
        alone = ["--prefix", str(prefix), "--no-deps"]
        if not package.is_a_wheel:
            requirement = package.requirement()
            wanted = f"{requirement.name}{requirement.specifier}"
            why = uv.install_by_name([*alone, "--upgrade", wanted])
        elif "://" in package.location:
            why = without_passwords(uv.install([*alone, "--upgrade", "--", package.location]))
        else:
            file = _newest_wheel(package.location, home)
            SUBMISSION.check(1, file.stat().st_size)
            with reading():
                why = uv.install_wheels(read_wheels({file.name: file.read_bytes()}), alone)
        if why:
            fix = "name a package that exists, and that has a wheel for this Python"
            raise InputError(f"it cannot be fetched: {clip(why, 400)}", fix)
        return Fetched(_as_on_the_import_path(read_files(prefix, SUBMISSION)))


def _newest_wheel(pattern: str, home: Path) -> Path:
    path = home / os.path.expanduser(pattern)  # noqa: PTH111
    if os.path.isfile(path):  # noqa: PTH113
        return path
    wheels, ours = [], set(sys_tags())
    for name in glob.glob(os.path.expanduser(pattern), root_dir=home):  # noqa: PTH111, PTH207
        with suppress(InvalidWheelFilename):
            package, version, build, tags = parse_wheel_filename(Path(name).name)
            if not tags.isdisjoint(ours):
                wheels.append((package, version, build, home / name))
    if not wheels:
        raise InputError(f"there is no wheel {clip(pattern, 200)}", "correct the path")
    if len({package for package, *_ in wheels}) > 1:
        problem = f"{clip(pattern, 200)} matches the wheels of several packages"
        raise InputError(
            problem, f"name one, as in {Path(max(wheels)[-1]).name.split('-')[0]}-*.whl"
        )
    return max(wheels)[-1]


def _as_on_the_import_path(installed: Files) -> Files:
    """Names the files under a prefix as the import path has them. Scripts are left out."""
    metadata = min((name for name in installed if name.endswith(".dist-info/METADATA")), key=_depth)
    libraries, _, folder = metadata.removesuffix("/METADATA").rpartition("/")
    files = {}
    for name, content in installed.items():
        if name.startswith(f"{libraries}/"):
            files[name.removeprefix(f"{libraries}/")] = content
        elif name.partition("/")[0] not in ("bin", "Scripts", ".lock"):
            files[f"{PREFIX}/{name}"] = content
    for name in OF_THE_INSTALLER:
        files.pop(f"{folder}/{name}", None)
    files[f"{folder}/RECORD"] = "".join(f'"{name}",,\n' for name in files).encode()
    return files


def _depth(name: str) -> tuple[bool, int]:
    """Orders metadata with the package's own first, since it may carry other packages' too."""
    return "-packages/" not in name, name.count("/")
