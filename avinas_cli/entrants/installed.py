"""The packages in an environment, less any whose metadata is damaged or left over."""

import csv
import os
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from importlib.metadata import Distribution, distributions
from pathlib import Path
from typing import NamedTuple

from packaging.requirements import InvalidRequirement, Requirement
from packaging.utils import canonicalize_name

from avinas_cli.entrants.ignored_files import is_litter
from avinas_cli.hosting.programs import LIBRARY_FOLDERS
from avinas_cli.results.layout import PREFIX

# These say how and from where a package was installed, and would make each reinstalling a change.
OF_THE_INSTALLER = ("INSTALLER", "REQUESTED", "direct_url.json", "uv_cache.json", "uv_build.json")


class Package(NamedTuple):
    name: str
    version: str
    distribution: Distribution

    @classmethod
    def of(cls, distribution: Distribution) -> "Package":
        """Reads an installed package.

        Raises ValueError, or whatever else importlib makes of damaged metadata.
        """
        metadata = distribution.metadata
        if "Name" not in metadata or "Version" not in metadata:
            raise ValueError("its METADATA gives no name or no version")
        return cls(str(metadata["Name"]), str(metadata["Version"]), distribution)

    def top_modules(self) -> set[str]:
        declared = self._text("top_level.txt").split()
        names = declared or (name.partition("/")[0] for name in self._recorded())
        return {name.partition(".")[0] for name in names}

    @property
    def is_from_an_index(self) -> bool:
        """Whether it was installed from a package index.

        A repository, a folder or a wheel's file may not be there later.
        """
        folder = folder_of(self.distribution)
        if folder.suffix == ".egg-info":
            return folder.parent.name in LIBRARY_FOLDERS
        # conda leaves the address of the folder in which it built each package.
        return not self._text("direct_url.json") or self._text("INSTALLER").strip() == "conda"

    @property
    def lists_its_files(self) -> bool:
        """Whether its RECORD has them. An editable install's has only a finder."""
        is_editable = '"editable":true' in "".join(self._text("direct_url.json").split())
        return bool(self._recorded()) and not is_editable

    def files(self, prefix: Path) -> dict[str, Path]:
        """Returns its metadata and what it installed, less scripts, by name on the import path."""
        metadata = folder_of(self.distribution)
        paths = [metadata.parent / name for name in self._recorded() if self.lists_its_files]
        files = {}
        for path in (Path(os.path.normpath(one)) for one in (*paths, *metadata.rglob("*"))):
            if path.parent == metadata and path.name in OF_THE_INSTALLER:
                continue
            if path.is_relative_to(metadata.parent):
                files[path.relative_to(metadata.parent).as_posix()] = path
            elif path.is_relative_to(prefix) and path.parent.name not in ("bin", "Scripts"):
                files[f"{PREFIX}/{path.relative_to(prefix).as_posix()}"] = path
        return {
            name: path
            for name, path in files.items()
            if path.is_file() and not any(map(is_litter, name.split("/")))
        }

    def needs(self, extras: set[str]) -> Iterator[Requirement]:
        """What it requires on this machine."""
        for line in self.distribution.requires or ():
            with suppress(InvalidRequirement):  # pip cannot have installed that either
                if applies(need := Requirement(line), extras):
                    yield need

    def _recorded(self) -> list[str]:
        """Returns the paths in its RECORD.

        `Distribution.files` would look at each file, which is slow.
        """
        with suppress(csv.Error):
            return [row[0] for row in csv.reader(self._text("RECORD").splitlines()) if row]
        return []

    def _text(self, name: str) -> str:
        with suppress(OSError, ValueError):
            return self.distribution.read_text(name) or ""
        return ""


def applies(need: Requirement, extras: set[str]) -> bool:
    """Whether a requirement holds on this machine, for a package that has these extras."""
    return not need.marker or any(need.marker.evaluate({"extra": one}) for one in ("", *extras))


def folder_of(distribution: Distribution) -> Path:
    """Returns the folder of a package's metadata. importlib has no public name for that."""
    return Path(str(getattr(distribution, "_path", "")))


def live_distributions(path: list[str] | None = None) -> Iterator[Distribution]:
    """An interrupted pip leaves the old version's behind, with ~ for its first letter."""
    found = distributions() if path is None else distributions(path=path)
    return (one for one in found if not folder_of(one).name.startswith("~"))


def packages(path: list[str] | None = None) -> dict[str, Package]:
    """Returns the installed packages by canonical name; by default, those on the import path."""
    found: dict[str, Package] = {}
    for distribution in live_distributions(path):
        with suppress(Exception):
            package = Package.of(distribution)
            found.setdefault(canonicalize_name(package.name), package)  # the first is in use
    return found


def versions(path: list[str] | None = None) -> dict[str, str]:
    return {name: package.version for name, package in sorted(packages(path).items())}


def has_all(wanted: dict[str, str], path: list[str] | None = None) -> bool:
    """Whether each of these packages is installed, at just that version."""
    here = versions(path) if wanted else {}
    return all(here.get(canonicalize_name(name)) == number for name, number in wanted.items())


@cache
def modules_of_avinas() -> tuple[str, ...]:
    """Returns the top-level modules of avinas, and of all that it requires."""
    here, names, modules = packages(), ["avinas"], {"avinas_cli", "avinas_bots"}
    for package in filter(None, map(here.get, names)):  # which grow meanwhile
        modules |= package.top_modules()
        needs = (canonicalize_name(need.name) for need in package.needs(set()))
        names += [name for name in needs if name not in names]
    return tuple(sorted(modules))
