"""The packages in an environment, less any whose metadata is damaged or left over."""

import sys
import sysconfig
from collections.abc import Iterable, Iterator
from contextlib import suppress
from importlib.metadata import Distribution, distributions
from pathlib import Path
from typing import NamedTuple


class Package(NamedTuple):
    name: str
    version: str
    distribution: Distribution

    @classmethod
    def of(cls, distribution: Distribution) -> "Package":
        """Raises ValueError, or whatever else importlib makes of the damage."""
        metadata = distribution.metadata
        if "Name" not in metadata or "Version" not in metadata:
            raise ValueError("its METADATA gives no name or no version")
        return cls(str(metadata["Name"]), str(metadata["Version"]), distribution)

    def top_modules(self) -> set[str]:
        with suppress(Exception):
            declared = (self.distribution.read_text("top_level.txt") or "").split()
            files = () if declared else self.distribution.files or ()
            return {*declared, *(file.parts[0].partition(".")[0] for file in files)}
        return set()


def folder_of(distribution: Distribution) -> Path:
    """Where its metadata is. importlib has no public name for that."""
    return Path(str(getattr(distribution, "_path", "")))


def live_distributions(path: list[str] | None = None) -> Iterator[Distribution]:
    """An interrupted pip leaves the old version's behind, with ~ for its first letter."""
    found = distributions() if path is None else distributions(path=path)
    return (one for one in found if not folder_of(one).name.startswith("~"))


def packages(path: list[str] | None = None) -> list[Package]:
    """By default, those on Python's import path. Of two with one name, the first is in use."""
    found: dict[str, Package] = {}
    for distribution in live_distributions(path):
        with suppress(Exception):
            package = Package.of(distribution)
            found.setdefault(package.name, package)
    return list(found.values())


def packages_with(modules: set[str]) -> list[Package]:
    """Those that provide any of these top-level modules."""
    modules = modules - {*sys.stdlib_module_names, "avinas_cli", "avinas_bots"}
    return [package for package in packages() if package.top_modules() & modules] if modules else []


def modules_of(files: Iterable[Path]) -> set[str]:
    """The top-level modules of those that are on the import path."""
    folders = {Path(entry) for entry in sys.path if entry} - {Path(sysconfig.get_path("stdlib"))}
    tops = (part for file in files for part in (file, *file.parents) if part.parent in folders)
    return {top.name.partition(".")[0] for top in tops}
