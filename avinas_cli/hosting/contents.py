"""Works out what a bot consists of, from what its entry and its code mention.

What the code mentions is hashed and shipped. Only what the entry mentions is opened up to a
sandbox, or a bot could read any file by naming it.
"""

import os
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import msgspec

from avinas_cli.errors import InputError, clip
from avinas_cli.hosting.fingerprint import matches_of, package_roots, source_files
from avinas_cli.hosting.neighbours import is_library
from avinas_cli.hosting.programs import site_packages
from avinas_cli.hosting.references import CODE_SUFFIXES, references_of
from avinas_cli.hosting.specs import Contents, Source
from avinas_cli.hosting.trail import INTERPRETER, Trail, exists, is_script, normal

_PATH_VARIABLES = ("PYTHONPATH", "CLASSPATH", "NODE_PATH", "LD_LIBRARY_PATH")
_POOLS = {"multiprocessing", "multiprocess", "ProcessPoolExecutor", "joblib", "loky", "pathos"}
_CORE_COUNTS = {"sched_getaffinity", "cpu_affinity", "cpu_count", "process_cpu_count"}
_MAY_DRAW = {"random", "statistics", "importlib", "pickle", "runpy"}


def surveyed(source: Source, options: dict[str, Any], private: Path | None = None) -> Source:
    """The source with its contents. `private` is the tournament file, which is no part of it."""
    if source.trusted:
        return source
    survey = _Survey(source, private)
    survey.read_entry(options)
    return msgspec.structs.replace(source, contents=survey.follow_code())


class _Survey(Trail):
    def read_entry(self, options: dict[str, Any]) -> None:
        source = self.source
        for pattern in source.setup.files:
            if not (matches := matches_of(pattern, source)):
                raise InputError(f"`files` has {clip(pattern)!r}, which matches nothing", "mend it")
            self.granted += matches
        for name, value in source.setup.env:
            if name in _PATH_VARIABLES:
                self._take_argument(value)
        if source.file:
            self.roots.insert(0, Path(source.file).parent)
            self.add(Path(source.file))
        elif source.module:
            for root in package_roots(source.module):
                self.code += [root] if root.is_file() else sorted(root.rglob("*.py"))
                self.bounds.append(root)
        else:
            self._read_command()
        self.bounds += [*self.roots, *self.granted]
        for text in _texts_in(options):
            if exists(path := normal(self.folder / text)):
                self.add_data(path)
                self.granted += [path] * (path in self.found)

    def _read_command(self) -> None:
        program, *arguments = self.source.command
        self.take_program(program)
        is_own = Path(self.source.spec).name != self.source.spec
        if is_own and (is_script(Path(program)) or not self._is_interpreter(Path(program))):
            self.roots.append(Path(program).parent)
            self.add(Path(program), is_code=True)
        for before, argument in zip([program, *arguments], arguments, strict=False):
            if before == "-m" or re.match(r"-m\w+\.", argument):
                self._take_module(argument.removeprefix("-m"))
            else:
                self._take_argument(argument)
        if Path(program).stem == "java":
            self.roots = self.roots or [self.folder]
            for word in arguments:
                for root in self.roots:
                    if exists(main := root / f"{word.replace('.', '/')}.class"):
                        self.granted.append(root)
                        self.add(main)

    def _is_interpreter(self, program: Path) -> bool:
        installed = bool(site_packages(program)) or self.home not in program.resolve().parents
        return program.parent.name == "bin" and (
            installed or bool(INTERPRETER.fullmatch(program.name))
        )

    def _take_module(self, name: str) -> None:
        self.roots.append(self.folder)
        if self.add_module(f"{name}.__main__", [self.folder]):
            self.granted.append(self.folder)  # Python lists it in order to find the module
        elif not self.add_module(f"{name}.__main__", self.roots):
            self.add_installed(name)

    def _take_argument(self, argument: str) -> None:
        """A file, a folder or a class path, perhaps after `--flag=`; or else a line for a shell."""
        entries = [argument, *argument.rpartition("=")[2].split(os.pathsep)]
        paths = [self.folder / entry for entry in entries if entry]
        paths += [jar for path in paths if path.name == "*" for jar in path.parent.glob("*.jar")]
        if not any(map(exists, paths)) and " " in argument:
            words = re.findall(r"[\w./+-]+", argument)
            self.take_programs_among(words)
            places = [self.folder, *self.folders_among(words)]
            self.granted += places[1:]
            inside = [normal(place / word) for place in places for word in words]
            for word in words if "-m" in words else ():
                self.add_module(f"{word}.__main__", places)
            paths = [p for p in inside if self.folder in p.parents and os.path.isfile(p)]  # noqa: PTH113
        for path in map(normal, filter(exists, paths)):
            if path in self.home.parents or str(path) in self.programs:
                continue
            if not path.is_dir() and not path.is_file():
                continue
            is_code = path.suffix.lower() in CODE_SUFFIXES
            self.granted.append(path.parent if is_code else path)
            self.roots += [path] if path.is_dir() else [path.parent] * is_code
            self.add_data(path)
            for main in filter(exists, (path / "__main__.py", path / "index.js")):
                self.add(main)

    def follow_code(self) -> Contents:
        self.follow()
        tops = {name.partition(".")[0] for name in self.all.imports} - {""}
        own = {part for path in self.found for part in (path.stem, *path.parts)}
        harmless = {*sys.stdlib_module_names, *own, "avinas_cli", "avinas_bots"} - _MAY_DRAW
        written = {Path(text).name for text in self.all.written - self.all.read}
        hashed = set(source_files(self.source))
        found = [
            path
            for path in self.found
            if path not in hashed and (path in self.code or path.name not in written)
        ]
        return Contents(
            found=tuple(map(str, found)),
            granted=tuple(dict.fromkeys(map(str, self.granted))),
            patterns=tuple(map(str, self.patterns)),
            programs=tuple(self.programs),
            shadows=tuple(sorted(filter(self._is_shadow, tops))) if self.source.file else (),
            uses_pools=bool(_POOLS & (tops | self.all.names)),
            uses_global_random=bool(tops - harmless or {"__import__", "exec"} & self.all.names),
            may_close_streams=bool({"close", "closerange", "dup2", "fdopen"} & self.all.names),
            counts_cores=bool(_CORE_COUNTS & self.all.names),
            may_write=self.all.may_write or not self.code,
        )

    def _is_shadow(self, name: str) -> bool:
        """A bot called `random.py` is an entrant, and no stand-in for the library."""
        folder = Path(self.source.file).parent
        module, package = folder / f"{name}.py", folder / name / "__init__.py"
        beside = package.is_file() or (module.is_file() and not references_of(module).defines_a_bot)
        ours = name in ("avinas_cli", "avinas_bots") or module == Path(self.source.file)
        return beside and not ours and is_library(name, folder)


def _texts_in(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield from [value] * bool(value)
    elif isinstance(value, list | dict):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _texts_in(item)
