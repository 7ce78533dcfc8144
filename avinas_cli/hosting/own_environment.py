"""Makes a bot's process look as if its package were installed there, and nothing else."""

import os
import sys
from collections.abc import Iterator
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from typing import Any

from avinas_cli.hosting.neighbours import python_path
from avinas_cli.hosting.programs import LIBRARY_FOLDERS
from avinas_cli.hosting.specs import Source
from avinas_cli.results.layout import PREFIX


def leave_our_environment(source: Source) -> None:
    """Hides what the organiser has installed, so that a package plays with what it requires."""
    standard = Path(os.__file__).parent.parent  # which has its compiled modules and its zip too
    ours = [
        one
        for one in sys.path
        if Path(one).name in LIBRARY_FOLDERS or not Path(one).is_relative_to(standard)
    ]
    sys.path[:] = [entry for entry in sys.path if entry not in ours]
    sys.meta_path.append(_SharedModules(source.shared_modules, ours))


class _SharedModules:
    """Finds avinas and its own libraries, in folders that are no longer on the import path."""

    def __init__(self, names: tuple[str, ...], folders: list[str]) -> None:
        self.names = names
        self.folders = folders

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        return PathFinder.find_spec(name, self.folders) if name in self.names else None

    def find_distributions(self, context: Any) -> Iterator[Any]:
        """Finds the shared packages' metadata, for `importlib.metadata.version`."""
        if context.name in ("avinas", *self.names):
            yield from PathFinder.find_distributions(
                type(context)(name=context.name, path=self.folders)
            )


def use_own_prefix(source: Source) -> None:
    """Point `sys.prefix` at the kept data that the bot's package installs outside its modules."""
    for prefix in filter(os.path.isdir, (Path(one, PREFIX) for one in python_path(source))):
        import sysconfig  # slow to import, and seldom needed

        sys.prefix = sysconfig.get_config_vars()["base"] = str(prefix)
