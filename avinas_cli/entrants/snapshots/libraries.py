"""A bot's libraries: those from an index go on record by version, and the others are kept whole."""

import os
import re
import sys
from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import Path

from packaging.utils import canonicalize_name

from avinas_cli.entrants import installed
from avinas_cli.entrants.snapshots.bot_files import BotFiles
from avinas_cli.entrants.snapshots.folders import files_in
from avinas_cli.entrants.snapshots.imports import files_of_module, follow_imports
from avinas_cli.entrants.snapshots.virtualenvs import interpreters_named, virtualenv_python
from avinas_cli.hosting.programs import site_packages
from avinas_cli.hosting.specs import Source, roots_of_package
from avinas_cli.results.layout import PREFIX

_ALWAYS_THERE = {*sys.stdlib_module_names, "avinas_cli", "avinas_bots", "__main__"}
_CODE = (".py", ".so", ".pyd")
_TOOLS = ("pip", "setuptools", "wheel")  # which every virtualenv has


class Environment:
    """The Python that runs a bot: ours, a program's own virtualenv, or one that is not known."""

    def __init__(self, source: Source) -> None:
        self.source = source
        python, ours = virtualenv_python(source), Path(sys.executable)
        self.prefix = python.parent.parent if python else Path(sys.prefix)
        self.libraries: list[Path] = []
        if python and self.prefix.resolve() != Path(sys.prefix).resolve():
            self.libraries = site_packages(python)
        is_beside_ours = any(one.parent == ours.parent for one in interpreters_named(source))
        self.is_ours = not self.libraries and bool(python or is_beside_ours or not source.command)

    @property
    def _path(self) -> list[str] | None:
        return None if self.is_ours else list(map(str, self.libraries))

    @cached_property
    def packages(self) -> dict[str, installed.Package]:
        return installed.packages(self._path)

    def has_all(self, versions: dict[str, str]) -> bool:
        return installed.has_all(versions, self._path)

    @cached_property
    def folders(self) -> list[Path]:
        """The folders on this environment's import path."""
        if self.is_ours:
            return [Path(entry) for entry in sys.path if entry]
        return [*self.libraries, *self._editable_folders()]

    def _editable_folders(self) -> list[Path]:
        """Returns the folders from which a virtualenv imports what `pip install -e` put in it.

        Its maker chose them, so they count only beside it, or below the tournament file's folder.
        """
        paths = []
        for library in self.libraries:
            for file in (*library.glob("*.pth"), *library.glob("__editable__*_finder.py")):
                text = (
                    file.read_text("utf-8", "replace").replace("\0", "") if file.is_file() else ""
                )
                paths += [Path(line.strip()) for line in text.splitlines() if line.startswith("/")]
                paths += [Path(module).parent for module in re.findall("': '(/[^']+)'", text)]
        home, beside = Path(self.source.home), self.prefix.parent
        folders = [path.resolve() for path in paths if os.path.isdir(path)]  # noqa: PTH112
        return [path for path in folders if home in path.parents or path.is_relative_to(beside)]

    def places_of(self, module: str) -> list[Path]:
        """The file, or the folders, of a top-level module."""
        if self.is_ours:
            return roots_of_package(module)
        paths = (folder / name for folder in self.folders for name in (module, f"{module}.py"))
        return list(filter(Path.exists, paths))

    def path_of(self, name: str) -> Path:
        """Where a file that was kept under this name is installed."""
        top, _, rest = name.partition("/")
        places = [self.prefix] if top == PREFIX else self.places_of(top.partition(".")[0])
        paths = [place / rest if rest else place.with_name(name) for place in places]
        beside_the_bot = (root.parent for root in self.source.package_roots)
        paths += [folder / name for folder in (*beside_the_bot, *self.folders)]
        return next(filter(Path.is_file, paths), self.prefix / name)

    def modules_among(self, files: Iterable[Path]) -> Iterator[str]:
        """The top-level modules that these files are part of."""
        folders = set(self.folders)
        for file in (one for one in files if one.suffix in _CODE):
            tops = (part for part in (file, *file.parents) if part.parent in folders)
            yield next(tops, Path()).name.partition(".")[0]


class Libraries:
    """All that a bot needs besides its own files. An installed bot's package is among them."""

    def __init__(self, environment: Environment, modules: Iterable[str], own: BotFiles) -> None:
        self.environment = environment
        self.own = own
        self.versions: dict[str, str] = {}
        self.files: dict[str, Path] = {}  # by their names on the import path
        self._packages_seen: set[tuple[str, frozenset[str]]] = set()
        self._modules_seen: set[str] = set()
        source = environment.source
        if source.package:
            self._add_package(source.package, set())
            # An editable install need not say what its modules are, but its entry point names one.
            top = source.module.partition(".")[0]
            if top not in self._providers and top not in _ALWAYS_THERE:
                self._add_module(top, is_declared=True)
        # Nothing shows what a program imports as it runs, so its whole virtualenv counts.
        if environment.libraries:
            for name in environment.packages:
                if name not in _TOOLS:
                    self._add_package(name, set())
        self._add_imports([source.module, *modules])

    def _add_package(self, name: str, extras: set[str]) -> None:
        name = canonicalize_name(name)
        package = self.environment.packages.get(name)
        if not package or name == "avinas" or (name, frozenset(extras)) in self._packages_seen:
            return
        self._packages_seen.add((name, frozenset(extras)))
        if package.is_from_an_index and name != self.environment.source.package:
            self.versions[name] = package.version
        else:
            self.files |= package.files(self.environment.prefix)
            if not package.lists_its_files:
                for module in package.top_modules() - {""} | {name.replace("-", "_")}:
                    self._add_module(module, is_declared=True)
        for need in package.needs(extras):
            self._add_package(need.name, need.extras)

    def _add_imports(self, modules: list[str]) -> None:
        """Adds these modules, and all that the kept ones import in their turn, declared or not."""
        for module in modules:  # which grows meanwhile
            top = module.partition(".")[0]
            if not top or top in _ALWAYS_THERE or module in self._modules_seen:
                continue
            self._modules_seen.add(module)
            if not self._kept_files(top):
                for name in self._providers.get(top, ()):
                    self._add_package(name, set())
                if top not in self._providers:
                    self._add_module(top, is_declared=False)
            modules += follow_imports(self._kept_files(module), [], self.own.may_take)[1]

    def _kept_files(self, module: str) -> list[Path]:
        return [self.files[name] for name in files_of_module(module) if name in self.files]

    @cached_property
    def _providers(self) -> dict[str, list[str]]:
        """The names of the packages that have each top-level module, less editable installs."""
        providers: dict[str, list[str]] = {}
        for name, package in self.environment.packages.items():
            is_editable = not package.lists_its_files and not package.is_from_an_index
            for module in () if is_editable else package.top_modules():
                providers.setdefault(module, []).append(name)
        return providers

    def _add_module(self, module: str, is_declared: bool) -> None:
        """Keeps a module that no RECORD lists, such as an editable install's or one on PYTHONPATH.

        Merely importing one that the sandbox hides gets its code alone, and never a rival's.
        """
        if module.isidentifier():
            for place in self.environment.places_of(module):
                is_whole = is_declared or self.own.is_a_library(place)
                for file in files_in(place, follow_any_link=is_declared):
                    is_allowed = (
                        not self.own.is_private(file) if is_declared else self.own.may_take(file)
                    )
                    if is_allowed and (is_whole or file.suffix in _CODE):
                        inner = file.relative_to(place).as_posix()
                        self.files.setdefault(
                            file.name if file == place else f"{module}/{inner}", file
                        )
