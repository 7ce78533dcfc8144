"""Gives each inline seat its own folder, variables, streams, modules and global generators.

A process has one of each, so they are exchanged whenever another seat is to decide. That must cost
almost nothing in the usual case, in which no bot has changed any of them.
"""

import builtins
import contextlib
import io
import os
import random
import sys
import threading
from functools import cache
from types import ModuleType
from typing import Any, TextIO

from avinas_cli.game.seeds import draw_seed
from avinas_cli.hosting.global_random import (
    GlobalGenerators,
    forwarding_functions,
    seed_numpy_on_import,
)

_SYS = vars(sys)
_BUILTINS = vars(builtins)
_MODULES = sys.modules
_RANDOM = vars(random)


class Modules:
    """What the bots of one folder have imported, and their import path.

    The referee has one too, which claims nothing and so keeps no module to itself.
    """

    def __init__(self, folder: str) -> None:
        self.folders = {folder}
        self.packages: set[str] = set()  # installed ones, which the next league imports anew
        self.path = list(sys.path)
        self.first_path = set(sys.path)
        self.importer = builtins.__import__
        self.modules: list[tuple[str, ModuleType]] = []  # a list is quicker to go through
        self.known: set[str] = set()
        self.callers: dict[str, ModuleType] = {}  # its own copies of these, which may be stale
        self.spares_bytecode = sys.dont_write_bytecode

    def claim(self, package: str) -> None:
        """Takes a bot's package as this folder's own. `package` is empty for a file bot."""
        if package not in self.packages:
            self.packages.add(package)
            loaded = sys.modules.copy()
            tops = {name for name in loaded if "." not in name and self._owns(name)}
            self.callers = {n: m for n, m in loaded.items() if n.partition(".")[0] in tops}

    def make_way_for(self, other: "Modules") -> None:
        """Takes these out of the process, and puts the new ones in."""
        # This comes first, since a namespace package finds its folders by the current path.
        if self.packages and len(_MODULES) != len(self.known):
            self._take_new_modules()
        self.path = _exchange(_SYS, "path", other.path)
        self.importer = _exchange(_BUILTINS, "__import__", other.importer)
        self.spares_bytecode = _exchange(_SYS, "dont_write_bytecode", other.spares_bytecode)
        for name, _ in self.modules:
            _MODULES.pop(name, None)
        if self.callers or other.callers:
            _MODULES.update(self.callers)
            for name in other.callers:
                _MODULES.pop(name, None)
        for name, module in other.modules:
            _MODULES[name] = module
        if other.packages and len(_MODULES) != len(other.known):
            other.known = set(_MODULES)

    def _take_new_modules(self) -> None:
        self.folders.update(map(os.path.abspath, set(sys.path) - self.first_path))
        new = sys.modules.keys() - self.known
        own = {name: sys.modules[name] for name in new if self._owns(name)}
        self.modules = list((dict(self.modules) | own).items())
        self.known = set(sys.modules)

    def _owns(self, name: str) -> bool:
        top = name.partition(".")[0]
        if top in ("avinas_cli", "avinas_bots", "__main__"):
            return False
        if top in self.packages or top.startswith("avinas_file_bot_"):
            return True
        variables = getattr(sys.modules.get(top), "__dict__", {})
        places = variables.get("__path__") or [variables.get("__file__")]
        folders = [os.path.dirname(os.path.abspath(place)) for place in places if place]  # noqa: PTH100, PTH120
        return not self.folders.isdisjoint(folders)


class _Sink(io.RawIOBase):
    """A standard stream as it was before any bot could close or redirect it."""

    def __init__(self, descriptor: int) -> None:
        self.descriptor = descriptor

    def fileno(self) -> int:
        return self.descriptor

    def isatty(self) -> bool:
        return os.isatty(self.descriptor)

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        with contextlib.suppress(OSError):  # no bot is to blame for a full disk or a closed pipe
            os.write(_NOW.descriptors.get(self.descriptor, self.descriptor), data)
        return len(data)


def _usable(stream: Any, descriptor: int) -> TextIO:
    with contextlib.suppress(ValueError, AttributeError):  # it has been detached, or replaced
        if not stream.closed:
            usable: TextIO = stream
            return usable
    raw: Any = _Sink(descriptor)
    return io.TextIOWrapper(raw, "utf-8", "backslashreplace", write_through=True)


class Workspace:
    """The parts of the process that one seat, or one bot's import, has to itself."""

    def __init__(
        self,
        folder: str,
        env: dict[str, str | None],
        modules: Modules,
        generators: GlobalGenerators,
    ) -> None:
        self.folder = sys.intern(folder)
        self.env = env
        self.modules = modules
        self.input: Any = sys.stdin
        self.output: Any = None
        self.errors: Any = None
        self.generators = generators
        self.moved = False
        self.undo: dict[str, str | None] = {}  # the variables' values before this seat's

    def copy(self, generators: GlobalGenerators) -> "Workspace":
        """A seat starts from what the import left, as a forked one does."""
        twin = Workspace(self.folder, self.env, self.modules, generators)
        self.output = twin.output = _usable(self.output, 1)
        self.errors = twin.errors = _usable(self.errors, 2)
        return twin

    def enter(self) -> None:
        """Gives the process to this workspace. Call it only between `begin` and `end`."""
        old = _NOW.workspace
        if old is self:
            return
        _NOW.workspace = _NOW.referee  # so that our own changes are not noted
        old.input = _exchange(_SYS, "stdin", self.input)
        old.output = _exchange(_SYS, "stdout", self.output)
        old.errors = _exchange(_SYS, "stderr", self.errors)
        has_numpy = "numpy.random" in _MODULES
        if has_numpy:
            old.generators.put_away_numpy()
        if old.modules is not self.modules:
            old.modules.make_way_for(self.modules)
        if old.moved or old.folder != self.folder:
            self._change_folder(old)
        if old.undo:
            old.env = {name: os.environ.get(name) for name in old.undo}
            _set_variables(old.undo)
            old.undo = {}
        if has_numpy:
            self.generators.install_numpy()
        _NOW.workspace = self
        if self.env:
            _set_variables(self.env)

    def _change_folder(self, old: "Workspace") -> None:
        if old.moved:
            old.moved = False
            with contextlib.suppress(FileNotFoundError):  # a bot has removed its own folder
                old.folder = os.getcwd()  # noqa: PTH109
        try:  # noqa: SIM105 - this is the hot path
            os.chdir(self.folder)
        except FileNotFoundError:
            pass


def _exchange(variables: dict[str, Any], name: str, new: object) -> Any:
    """Gives a module's variable this value, and returns the one that it had."""
    old = variables.get(name)
    if old is not new:
        variables[name] = new
    return old


def _set_variables(values: dict[str, str | None]) -> None:
    for name, value in values.items():
        if value is None:
            os.environ.pop(name, None)
        else:
            os.environ[name] = value


def _callers_generators() -> GlobalGenerators:
    generators = GlobalGenerators(draw_seed())
    generators.python = _OWN_FUNCTIONS["_inst"]
    return generators


def _generators_in_use() -> GlobalGenerators:
    return _NOW.workspace.generators


def _seed_in_use() -> str:
    return _generators_in_use().seed


_SEATS_FUNCTIONS = forwarding_functions(_generators_in_use)
_OWN_FUNCTIONS = {name: _RANDOM[name] for name in _SEATS_FUNCTIONS}


class _Now:
    def __init__(self) -> None:
        self.referee = self.workspace = Workspace("", {}, Modules(""), _callers_generators())
        self.descriptors: dict[int, int] = {}  # a copy of each of the standard ones


_NOW = _Now()
_LOCK = threading.RLock()  # threads share one folder; a bot may play a match of its own
_OUTER: list[tuple[Workspace, Workspace, dict[int, int]]] = []


def _note_change(event: str, arguments: tuple[Any, ...]) -> None:
    seat = _NOW.workspace
    if seat is _NOW.referee:
        return
    if event == "os.chdir":
        seat.moved = True
    elif event == "os.putenv" or event == "os.unsetenv":
        name = os.fsdecode(arguments[0])
        seat.undo.setdefault(name, os.environ.get(name))
    elif event == "open":  # which would get the number of a stream that a bot has closed
        _reopen_descriptors()


@cache
def _watch_for_changes() -> None:
    sys.addaudithook(_note_change)


def _restore_descriptors() -> None:
    for standard, copy in _NOW.descriptors.items():
        os.dup2(copy, standard)


def _reopen_descriptors() -> None:
    for standard, copy in _NOW.descriptors.items():
        try:
            os.fstat(standard)
        except OSError:
            os.dup2(copy, standard)


def begin() -> Workspace:
    """Returns the caller's own workspace."""
    _watch_for_changes()
    with _LOCK:  # in case the folder is gone
        referee = Workspace(os.getcwd(), {}, Modules(""), _callers_generators())  # noqa: PTH109
        _LOCK.acquire()
    _OUTER.append((_NOW.referee, _NOW.workspace, _NOW.descriptors))
    _NOW.referee = _NOW.workspace = referee
    _RANDOM.update(_SEATS_FUNCTIONS)
    seed_numpy_on_import(_seed_in_use)
    _NOW.descriptors = {}
    with contextlib.suppress(OSError):  # a program with a window may have none
        for standard in range(3):
            _NOW.descriptors[standard] = os.dup(standard)
    return referee


def step_out() -> None:
    _NOW.referee.enter()


def end() -> None:
    try:
        _NOW.workspace.moved = True  # a C library can change folder unseen
        step_out()
        _restore_descriptors()
        for copy in _NOW.descriptors.values():
            os.close(copy)
    finally:
        _NOW.referee, _NOW.workspace, _NOW.descriptors = _OUTER.pop()
        if not _OUTER:
            _RANDOM.update(_OWN_FUNCTIONS)
        _LOCK.release()
