"""Imports a file bot so that it finds the modules beside it, as it would for its author.

Its folder goes last on the import path, so that a stray `copy.py` there cannot break NumPy. Only
the bot's own code gets a neighbour in place of a library module of the same name.
"""

import builtins
import hashlib
import os
import sys
from functools import cache
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from itertools import takewhile
from pathlib import Path
from types import ModuleType
from typing import Any

from avinas_cli.hosting.specs import Source


def python_path(source: Source) -> list[str]:
    """The folders of the entrant's own PYTHONPATH."""
    entries = dict(source.setup.env).get("PYTHONPATH", "").split(os.pathsep)
    return [os.path.normpath(Path(source.folder, entry)) for entry in entries if entry]


def extend_path(source: Source) -> None:
    sys.path[:0] = [folder for folder in python_path(source) if folder not in sys.path]


def is_library(name: str, folder: Path) -> bool:
    """Whether `import name` means something without `folder`."""
    elsewhere = [entry for entry in sys.path if Path(entry).absolute() != folder]
    if name in sys.stdlib_module_names or name in ("avinas_cli", "avinas_bots", "__main__"):
        return True
    found = PathFinder.find_spec(name, elsewhere)
    return found is not None and found.loader is not None  # a bare folder loses to any module


def shadows_beside(file: Path) -> tuple[str, ...]:
    return tuple(name for name in modules_like_libraries(file.parent) if name != file.stem)


@cache
def modules_like_libraries(folder: Path) -> list[str]:
    """The modules in this folder that have a library's name."""
    names = {path.parent.name for path in folder.glob("*/__init__.py")}
    names.update(path.stem for path in folder.glob("*.py"))
    names -= {"avinas_cli", "avinas_bots", "__main__"}
    return [name for name in sorted(names) if name.isidentifier() and is_library(name, folder)]


def packages_around(file: Path) -> list[Path]:
    """The folders of the package that it is in, from the outermost."""
    packages = takewhile(lambda folder: os.path.isfile(folder / "__init__.py"), file.parents)  # noqa: PTH113
    return list(takewhile(lambda folder: folder.name.isidentifier(), packages))[::-1]


def import_file(source: Source) -> ModuleType:
    file = Path(source.file)
    # Cached bytecode can hide an edit made within the same second, so none is written.
    sys.dont_write_bytecode = True
    _search_last(file.parent)
    if source.submission:
        _search_last(Path(source.folder))
    if source.shadows:
        builtins.__import__ = _Shadowing(file.parent, source.shadows)
    # Pickles and process pools need its real name, where that is free.
    free = file.suffix == ".py" and "." not in file.stem and not is_library(file.stem, file.parent)
    name = file.stem if free and not (file.with_suffix("") / "__init__.py").exists() else ""
    if not name or getattr(sys.modules.get(name), "__file__", source.file) != source.file:
        name = _private_name(file)
    if name not in sys.modules:
        module = sys.modules[name] = ModuleType(name)
        module.__file__ = source.file
        loader = _BotFileLoader(f"{_package_of(file)}.{file.stem}", source.file)
        module.__loader__ = loader
        module.__spec__ = ModuleSpec(loader.name, loader, origin=source.file)
        try:
            code = file.read_bytes() if source.code is None else source.code
            exec(compile(code, source.file, "exec"), vars(module))
        except BaseException:
            sys.modules.pop(name, None)
            raise
    return sys.modules[name]


class _BotFileLoader(SourceFileLoader):
    """Loads a bot's file. `pkgutil` and `importlib.resources` ask it for the bot's data."""

    def get_filename(self, fullname: str | None = None) -> str:
        """Returns the path under any name, since the module's `__name__` is not its spec's."""
        return self.path


def _search_last(folder: Path) -> None:
    if str(folder) not in sys.path:
        sys.path.append(str(folder))


def _package_of(file: Path) -> str:
    """What its relative imports start from. As with `python -m`, the file keeps another name."""
    packages = packages_around(file)
    if not packages or is_library(packages[0].name, packages[0].parent):
        return _private_package(file.parent)
    _search_last(packages[0].parent)
    return ".".join(folder.name for folder in packages)


def _private_package(folder: Path) -> str:
    """Returns the name of a package that is made of this folder."""
    if _PRIVATE_PACKAGES not in sys.meta_path:
        sys.meta_path.append(_PRIVATE_PACKAGES)
    name = _private_name(folder)
    _PRIVATE_PACKAGES.folders[name] = folder
    return name


class _PrivatePackages:
    """Makes a folder's package when it is first imported. Inline, each module costs time."""

    def __init__(self) -> None:
        self.folders: dict[str, Path] = {}

    def find_spec(self, name: str, path: object, target: object = None) -> ModuleSpec | None:
        if name not in self.folders:
            return None
        spec = ModuleSpec(name, None)
        spec.submodule_search_locations = [str(self.folders[name])]
        return spec


_PRIVATE_PACKAGES = _PrivatePackages()


def _private_name(path: Path) -> str:
    return f"avinas_file_bot_{hashlib.sha256(os.fsencode(path)).hexdigest()[:12]}"


class _Shadowing:
    """Replaces `__import__`, so that a bot's own files can import neighbours named as libraries.

    They get those names from a package that is made of the bot's folder.
    """

    def __init__(self, folder: Path, names: tuple[str, ...]) -> None:
        self.folder = folder
        self.names = names
        self.otherwise = builtins.__import__
        self.package = _private_package(folder)

    def __call__(
        self, name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
    ) -> ModuleType:
        if not level and name.partition(".")[0] in self.names and self._is_own(globals or {}):
            return self.otherwise(name, {"__package__": self.package}, None, fromlist, 1)
        return self.otherwise(name, globals, locals, fromlist, level)

    def _is_own(self, variables: dict[str, Any]) -> bool:
        """A virtualenv in the bot's folder holds libraries, not the bot."""
        file, module = Path(variables.get("__file__") or ""), variables.get("__name__", "")
        top = module.partition(".")[0]
        if top.startswith("avinas_file_bot_"):
            return True
        inside = file.is_relative_to(self.folder / top) or file == self.folder / f"{top}.py"
        return inside and top != "avinas_cli"
