"""Follows what a bot's code mentions, from file to file, without running any of it."""

import os
import re
import shutil
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

import msgspec

from avinas_cli.hosting.fingerprint import files_in
from avinas_cli.hosting.neighbours import python_path
from avinas_cli.hosting.programs import (
    editable_installs,
    interpreters_of,
    search_path_of,
    site_packages,
)
from avinas_cli.hosting.references import CODE_SUFFIXES, References, references_of
from avinas_cli.hosting.specs import Source

MOST_FILES = 2000  # in a folder that code names; a larger one must be declared

INTERPRETER = re.compile(r"(python|pypy|node|java|ruby|perl|lua)[\d.]*")

_COMPILED_FROM = (".c", ".cc", ".cpp", ".h", ".o", ".rs", ".go", ".java")  # a binary names these
_MODULE_ENDINGS = ("", ".py", ".js", ".mjs", ".cjs", ".json", ".rb", ".lua", "/index.js")


class _NodePackage(msgspec.Struct):
    dependencies: dict[str, str] = {}


class Trail:
    """Give it a bot's first files with `add`, and then `follow` them."""

    def __init__(self, source: Source, private: Path | None) -> None:
        self.source, self.private = source, private.resolve() if private else None
        self.home, self.folder = Path(source.home), Path(source.folder)
        self.search_path = search_path_of(source.setup, self.folder)
        self.roots = [Path(folder) for folder in python_path(source)]  # where modules are sought
        self.bounds = [self.home, self.folder]  # what code mentions counts only inside these
        self.code: list[Path] = []
        self.found: dict[Path, None] = {}
        self.patterns: dict[Path, None] = {}
        self.granted: list[Path] = [self.folder] if source.setup.dir else []
        self.programs: list[str] = []
        self.all = References(may_write=False)
        self._listings: dict[Path, set[str]] = {}

    def take_program(self, program: str) -> None:
        for found in (program, *interpreters_of(Path(program), self.folder, self.search_path)):
            if found not in self.programs:
                self.programs.append(found)
                self.roots += editable_installs(Path(found), self.home)

    def add_installed(self, name: str) -> None:
        """A package in the program's own virtualenv."""
        top = name.partition(".")[0]
        for library in (lib for p in self.programs for lib in site_packages(Path(p))):
            self.found.update(dict.fromkeys(filter(exists, (library / top, library / f"{top}.py"))))

    def folders_among(self, words: Collection[str]) -> list[Path]:
        """Those that a shell script may change to, or give as a class path."""
        paths = [normal(self.folder / word) for word in sorted(words)]
        return [path for path in paths if self.folder in path.parents and os.path.isdir(path)]  # noqa: PTH112

    def take_programs_among(self, words: Collection[str]) -> None:
        """The interpreters that a shell script may start."""
        for word in sorted(words):
            if INTERPRETER.fullmatch(Path(word).name):
                name = word if "/" not in word else str(self.folder / word)
                if program := shutil.which(name, path=self.search_path):
                    self.take_program(program)

    def follow(self) -> None:
        for file in self.code:  # which grows meanwhile
            self._follow(file, references_of(file))

    def _follow(self, file: Path, mentioned: References) -> None:
        self.all.imports |= mentioned.imports
        self.all.names |= mentioned.names
        self.all.written |= mentioned.written
        self.all.read |= mentioned.read
        self.all.may_write |= mentioned.may_write
        if {"sys", "path"} <= mentioned.names and {"insert", "append"} & mentioned.names:
            above = [folder for folder in file.parents[1:] if folder.is_relative_to(self.home)]
            self.roots += [folder for folder in above if folder not in self.roots]
        by_name = mentioned.texts if {"import_module", "__import__"} & mentioned.names else set()
        for name in sorted(mentioned.imports | by_name):
            level = len(name) - len(name.lstrip("."))
            roots = file.parents[level - 1 : level] if level else [*self.roots, file.parent]
            if not self.add_module(name[level:], list(roots)) and file.parent.name == "bin":
                self.add_installed(name)
        places = list(dict.fromkeys([file.parent, self.folder, *self.roots]))
        for text in sorted(mentioned.texts):
            for ending in _MODULE_ENDINGS:
                if ending in ("", file.suffix, ".py") or text.startswith("."):
                    self._seek(text + ending, places, folders=True)
            self._seek_by_ending(text, file.parent)
        is_shell_script = bool(mentioned.words) and is_script(file)
        places += self.folders_among(mentioned.words) if is_shell_script else []
        for word in sorted(word for word in mentioned.words if not word.endswith(_COMPILED_FROM)):
            parts = word.split("/")  # the first may be a variable, as in $HERE/src/bot.py
            for name in (*("/".join(parts[at:]) for at in range(len(parts))), f"{word}.class"):
                self._seek(name, places, folders=False)
        if is_shell_script:
            self.take_programs_among(mentioned.words)
            for word in sorted(mentioned.words):
                self.add_module(f"{word}.__main__", places if "-m" in mentioned.words else [])
        if file.suffix in (".js", ".mjs", ".cjs"):  # Node.js looks in every folder above
            for folder in (f for f in file.parents if f.is_relative_to(self.home)):
                self._add_node_packages(folder, sorted(mentioned.texts))

    def _add_node_packages(self, folder: Path, names: list[str]) -> None:
        library, manifest = folder / "node_modules", folder / "package.json"
        # The entry did not choose these, so a link must not open up the place that it leads to.
        self.granted += [p for p in (library, manifest) if exists(p) and not p.is_symlink()]
        self._seek(manifest.name, [folder], folders=False)
        for name in names if exists(library) else ():  # which grows meanwhile
            self._seek(name, [library], folders=True)
            if (library / name) in self.found:
                with suppress(OSError, msgspec.DecodeError):
                    text = (library / name / manifest.name).read_bytes()
                    needed = msgspec.json.decode(text, type=_NodePackage).dependencies
                    names += [other for other in needed if other not in names]

    def add_module(self, name: str, roots: list[Path]) -> bool:
        """Add the files that importing a dotted name runs, and say whether there are any."""
        for root in roots:
            files = []
            for part in name.split("."):
                if not part.isidentifier() or not self._listing(root) & {part, f"{part}.py"}:
                    files += sorted(root.glob(f"{part}.*.so")) if part.isidentifier() else []
                    break
                files += filter(exists, (root / f"{part}.py", root / part / "__init__.py"))
                root = root / part
            for file in files:
                self.add(file)
            if files:
                return True
        return False

    def _seek(self, text: str, places: list[Path], folders: bool) -> None:
        first = text.partition("/")[0]
        for place in places:
            if first in self._listing(place) or (first in ("", ".", "..") and "/" in text):
                path = normal(place / text)
                if exists(path) and self._is_within_bounds(path) and (folders or path.is_file()):
                    self.add_data(path)

    def _seek_by_ending(self, text: str, folder: Path) -> None:
        """A name that is put together as the bot runs, such as `f"{level}.npy"` or `"*.npy"`."""
        pattern = re.fullmatch(r"(.*[*}]|.*%\w)?(\.[a-z]\w{1,11})", text)
        if pattern and pattern[2] not in CODE_SUFFIXES:
            for name in sorted(self._listing(folder)):
                if name.endswith(pattern[2]):
                    self._seek(name, [folder], folders=False)
                    self.patterns[folder / f"*{pattern[2]}"] = None

    def _is_within_bounds(self, path: Path) -> bool:
        return any(bound in path.resolve().parents for bound in self.bounds)

    def add_data(self, path: Path) -> None:
        path = normal(path)
        if path == self.private or path.suffix == ".log" or path in self.found:
            return
        if path.is_dir():
            holds_the_bot = any(one.is_relative_to(path) for one in (self.home, self.folder))
            holds_the_bot |= any(file.is_relative_to(path) for file in self.code[:1])
            if not holds_the_bot and 0 < len(files_in(path, MOST_FILES + 1)) <= MOST_FILES:
                self.found[path] = None
        elif path.is_file() and path.stat().st_size and not exists(path.with_name("league.json")):
            self.add(path, path.suffix.lower() in CODE_SUFFIXES or is_script(path))

    def add(self, file: Path, is_code: bool = True) -> None:
        if file not in self.found:
            self.found[file] = None
            self.code += [file] * (is_code and file not in self.code)

    def _listing(self, folder: Path) -> set[str]:
        if folder not in self._listings:
            readable = folder.is_dir() and os.access(folder, os.R_OK)
            self._listings[folder] = {path.name for path in folder.iterdir()} if readable else set()
        return self._listings[folder]


def exists(path: Path) -> bool:
    return os.path.exists(path)  # noqa: PTH110 - unlike Path.exists, it takes any text


def normal(path: Path) -> Path:
    return Path(os.path.normpath(path))


def is_script(file: Path) -> bool:
    if not os.access(file, os.R_OK):
        return False
    with file.open("rb") as stream:
        return file.suffix == ".sh" or stream.read(2) == b"#!"
