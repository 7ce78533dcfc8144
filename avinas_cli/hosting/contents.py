"""Works out what a bot consists of, by following what its entry and its code mention.

What the code mentions is hashed and shipped. Only what the entry mentions is opened up to a
sandbox, or a bot could read any file by naming it.
"""

import os
import re
import shutil
import sys
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Any

import msgspec

from avinas_cli.errors import InputError, clip
from avinas_cli.hosting.fingerprint import files_in, matches_of, package_roots, source_files
from avinas_cli.hosting.neighbours import is_library, python_path
from avinas_cli.hosting.programs import editable_installs, interpreters_of, site_packages
from avinas_cli.hosting.references import CODE_SUFFIXES, References, references_of
from avinas_cli.hosting.specs import Contents, Source

MOST_FILES = 2000  # in a folder that code names; a larger one must be declared

_PATH_VARIABLES = ("PYTHONPATH", "CLASSPATH", "NODE_PATH", "LD_LIBRARY_PATH")
_POOLS = {"multiprocessing", "multiprocess", "ProcessPoolExecutor", "joblib", "loky", "pathos"}
_MAY_DRAW = {"random", "statistics", "importlib", "pickle", "runpy"}
_COMPILED_FROM = (".c", ".cc", ".cpp", ".h", ".o", ".rs", ".go", ".java")  # a binary names these
_MODULE_ENDINGS = ("", ".py", ".js", ".mjs", ".cjs", ".json", ".rb", ".lua", "/index.js")


def surveyed(source: Source, options: dict[str, Any], private: Path | None = None) -> Source:
    """The source with its contents. `private` is the tournament file, which is no part of it."""
    if source.bundled:
        return source
    survey = _Survey(source, private)
    survey.read_entry(options)
    return msgspec.structs.replace(source, contents=survey.follow_code())


class _Survey:
    def __init__(self, source: Source, private: Path | None) -> None:
        self.source, self.private = source, private.resolve() if private else None
        self.home, self.folder = Path(source.home), Path(source.folder)
        self.search_path = dict(source.setup.env).get("PATH")
        self.roots = [Path(folder) for folder in python_path(source)]  # where modules are sought
        self.bounds = [self.home, self.folder]  # what code mentions counts only inside these
        self.code: list[Path] = []
        self.found: dict[Path, None] = {}
        self.granted: list[Path] = [self.folder] if source.setup.dir else []
        self.programs: list[str] = []
        self.all = References(may_write=False)
        self._listings: dict[Path, set[str]] = {}

    def read_entry(self, options: dict[str, Any]) -> None:
        source = self.source
        for pattern in source.setup.files:
            if not (matches := matches_of(pattern, source)):
                raise InputError(f"`files` has {clip(pattern)!r}, which matches nothing; mend it")
            self.granted += matches
        for name, value in source.setup.env:
            if name in _PATH_VARIABLES:
                self._take_argument(value)
        if source.file:
            self.roots.insert(0, Path(source.file).parent)
            self._add(Path(source.file))
        elif source.module:
            for root in package_roots(source.module):
                self.code += [root] if root.is_file() else sorted(root.rglob("*.py"))
                self.bounds.append(root)
        else:
            self._read_command()
        self.bounds += [*self.roots, *self.granted]
        for text in _texts_in(options):
            if _exists(path := self.folder / text):
                self._add_data(path)

    def _read_command(self) -> None:
        program, *arguments = self.source.command
        self._take_program(program)
        is_own = Path(self.source.spec).name != self.source.spec
        if is_own and (Path(program).parent.name != "bin" or _is_script(Path(program))):
            self.roots.append(Path(program).parent)
            self._add(Path(program), is_code=True)
        for before, argument in zip([program, *arguments], arguments, strict=False):
            if before == "-m" or re.match(r"-m\w+\.", argument):
                self._take_module(argument.removeprefix("-m"))
            else:
                self._take_argument(argument)
        if Path(program).stem == "java":
            self.roots = self.roots or [self.folder]
            for word in arguments:
                for root in self.roots:
                    if _exists(main := root / f"{word.replace('.', '/')}.class"):
                        self.granted.append(root)
                        self._add(main)

    def _take_program(self, program: str) -> None:
        for found in (program, *interpreters_of(Path(program), self.folder, self.search_path)):
            if found not in self.programs:
                self.programs.append(found)
                self.roots += editable_installs(Path(found), self.home)

    def _take_module(self, name: str) -> None:
        self.roots.append(self.folder)
        if self._import(f"{name}.__main__", [self.folder]):
            self.granted.append(self.folder)  # Python lists it in order to find the module
        elif not self._import(f"{name}.__main__", self.roots):
            self._import_installed(name)

    def _import_installed(self, name: str) -> None:
        """A package in the program's own virtualenv."""
        top = name.partition(".")[0]
        for library in (lib for p in self.programs for lib in site_packages(Path(p))):
            self.found.update(
                dict.fromkeys(filter(_exists, (library / top, library / f"{top}.py")))
            )

    def _take_argument(self, argument: str) -> None:
        """A file, a folder or a class path, perhaps after `--flag=`; or else a line for a shell."""
        entries = [argument, *argument.rpartition("=")[2].split(os.pathsep)]
        paths = [self.folder / entry for entry in entries if entry]
        paths += [jar for path in paths if path.name == "*" for jar in path.parent.glob("*.jar")]
        if not any(map(_exists, paths)) and " " in argument:
            words = re.findall(r"[\w./+-]+", argument)
            self._take_programs_among(words)
            places = [self.folder, *self._folders_among(words)]
            self.granted += places[1:]
            inside = [_normal(place / word) for place in places for word in words]
            paths = [p for p in inside if self.folder in p.parents and os.path.isfile(p)]  # noqa: PTH113
        for path in map(_normal, filter(_exists, paths)):
            if path in self.home.parents or str(path) in self.programs:
                continue
            if not path.is_dir() and not path.is_file():
                continue
            is_code = path.suffix.lower() in CODE_SUFFIXES
            self.granted.append(path.parent if is_code else path)
            self.roots += [path] if path.is_dir() else [path.parent] * is_code
            self._add_data(path)
            for main in filter(_exists, (path / "__main__.py", path / "index.js")):
                self._add(main)

    def _folders_among(self, words: Collection[str]) -> list[Path]:
        """Those that a shell script may change to, or give as a class path."""
        paths = [_normal(self.folder / word) for word in sorted(words)]
        return [path for path in paths if self.folder in path.parents and os.path.isdir(path)]  # noqa: PTH112

    def _take_programs_among(self, words: Collection[str]) -> None:
        """The interpreters that a shell script may start."""
        for word in sorted(words):
            if re.fullmatch(r"(python|pypy|node|java|ruby|perl|lua)[\d.]*", Path(word).name):
                name = word if "/" not in word else str(self.folder / word)
                if program := shutil.which(name, path=self.search_path):
                    self._take_program(program)

    def follow_code(self) -> Contents:
        for file in self.code:  # which grows meanwhile
            self._follow(file, references_of(file))
        tops = {name.partition(".")[0] for name in self.all.imports} - {""}
        own = {part for path in self.found for part in (path.stem, *path.parts)}
        harmless = {*sys.stdlib_module_names, *own, "avinas_cli", "avinas_bots"} - _MAY_DRAW
        written = {Path(text).name for text in self.all.written}
        hashed = set(source_files(self.source))
        found = [
            path
            for path in self.found
            if path not in hashed and (path in self.code or path.name not in written)
        ]
        return Contents(
            found=tuple(map(str, found)),
            granted=tuple(dict.fromkeys(map(str, self.granted))),
            programs=tuple(self.programs),
            shadows=tuple(sorted(filter(self._is_shadow, tops))) if self.source.file else (),
            uses_pools=bool(_POOLS & (tops | self.all.names)),
            uses_global_random=bool(tops - harmless or {"__import__", "exec"} & self.all.names),
            may_write=self.all.may_write or not self.code,
        )

    def _follow(self, file: Path, mentioned: References) -> None:
        self.all.imports |= mentioned.imports
        self.all.names |= mentioned.names
        self.all.written |= mentioned.written
        self.all.may_write |= mentioned.may_write
        for name in sorted(mentioned.imports):
            level = len(name) - len(name.lstrip("."))
            roots = file.parents[level - 1 : level] if level else [*self.roots, file.parent]
            if not self._import(name[level:], list(roots)) and file.parent.name == "bin":
                self._import_installed(name)
        places = list(dict.fromkeys([file.parent, self.folder, *self.roots]))
        for text in sorted(mentioned.texts):
            for ending in _MODULE_ENDINGS:
                if ending in ("", file.suffix, ".py") or text.startswith("."):
                    self._seek(text + ending, places, folders=True)
            self._seek_by_ending(text, file.parent)
        is_shell_script = bool(mentioned.words) and _is_script(file)
        places += self._folders_among(mentioned.words) if is_shell_script else []
        for word in sorted(word for word in mentioned.words if not word.endswith(_COMPILED_FROM)):
            for name in (word, word.rpartition("/")[2], f"{word}.class"):
                self._seek(name, places, folders=False)
        if is_shell_script:
            self._take_programs_among(mentioned.words)
            for word in sorted(mentioned.words):
                self._import(f"{word}.__main__", places if "-m" in mentioned.words else [])
        if file.suffix in (".js", ".mjs", ".cjs"):  # Node.js looks for these in every folder above
            for folder in (f for f in file.parents if f.is_relative_to(self.home)):
                self.granted += filter(_exists, (folder / "node_modules", folder / "package.json"))
                for text in sorted(mentioned.texts):
                    self._seek(text, [folder / "node_modules"], folders=True)

    def _import(self, name: str, roots: list[Path]) -> bool:
        """Add the files that importing a dotted name runs, and say whether there are any."""
        for root in roots:
            files = []
            for part in name.split("."):
                if not part.isidentifier() or not self._listing(root) & {part, f"{part}.py"}:
                    files += sorted(root.glob(f"{part}.*.so")) if part.isidentifier() else []
                    break
                files += filter(_exists, (root / f"{part}.py", root / part / "__init__.py"))
                root = root / part
            for file in files:
                self._add(file)
            if files:
                return True
        return False

    def _seek(self, text: str, places: list[Path], folders: bool) -> None:
        first = text.partition("/")[0]
        for place in places:
            if first in self._listing(place) or (first in ("", ".", "..") and "/" in text):
                path = _normal(place / text)
                if _exists(path) and self._is_within_bounds(path) and (folders or path.is_file()):
                    self._add_data(path)

    def _seek_by_ending(self, text: str, folder: Path) -> None:
        """A name that is put together as the bot runs, such as `f"{level}.npy"` or `"*.npy"`."""
        pattern = re.fullmatch(r"(.*[*}]|.*%\w)?(\.[a-z]\w{1,11})", text)
        if pattern and pattern[2] not in CODE_SUFFIXES:
            for name in sorted(self._listing(folder)):
                if name.endswith(pattern[2]):
                    self._seek(name, [folder], folders=False)

    def _is_within_bounds(self, path: Path) -> bool:
        return any(bound in path.resolve().parents for bound in self.bounds)

    def _add_data(self, path: Path) -> None:
        path = _normal(path)
        if path == self.private or path.suffix == ".log" or path in self.found:
            return
        if path.is_dir():
            holds_the_bot = any(one.is_relative_to(path) for one in (self.home, self.folder))
            holds_the_bot |= any(file.is_relative_to(path) for file in self.code[:1])
            if not holds_the_bot and 0 < len(files_in(path, MOST_FILES + 1)) <= MOST_FILES:
                self.found[path] = None
        elif path.is_file() and path.stat().st_size and not _exists(path.with_name("league.json")):
            self._add(path, path.suffix.lower() in CODE_SUFFIXES or _is_script(path))

    def _add(self, file: Path, is_code: bool = True) -> None:
        if file not in self.found:
            self.found[file] = None
            self.code += [file] * (is_code and file not in self.code)

    def _listing(self, folder: Path) -> set[str]:
        if folder not in self._listings:
            readable = folder.is_dir() and os.access(folder, os.R_OK)
            self._listings[folder] = {path.name for path in folder.iterdir()} if readable else set()
        return self._listings[folder]

    def _is_shadow(self, name: str) -> bool:
        """A bot called `random.py` is an entrant, and no stand-in for the library."""
        folder = Path(self.source.file).parent
        module, package = folder / f"{name}.py", folder / name / "__init__.py"
        beside = package.is_file() or (module.is_file() and not references_of(module).defines_a_bot)
        ours = name in ("avinas_cli", "avinas_bots") or module == Path(self.source.file)
        return beside and not ours and is_library(name, folder)


def _exists(path: Path) -> bool:
    return os.path.exists(path)  # noqa: PTH110 - unlike Path.exists, it takes any text


def _normal(path: Path) -> Path:
    return Path(os.path.normpath(path))


def _is_script(file: Path) -> bool:
    if not os.access(file, os.R_OK):
        return False
    with file.open("rb") as stream:
        return file.suffix == ".sh" or stream.read(2) == b"#!"


def _texts_in(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield from [value] * bool(value)
    elif isinstance(value, list | dict):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _texts_in(item)
