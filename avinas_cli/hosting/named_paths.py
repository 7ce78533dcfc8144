"""The files and folders that a bot's entry names. Only these are opened up to its sandbox."""

import os
import re
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from avinas_cli.errors import InputError, clip
from avinas_cli.hosting.neighbours import packages_around
from avinas_cli.hosting.programs import editable_installs, is_interpreter
from avinas_cli.hosting.specs import Source

_PATH_VARIABLES = ("PYTHONPATH", "CLASSPATH", "NODE_PATH", "LD_LIBRARY_PATH")
_NODE_LOOKS_FOR = ("node_modules", "package.json")


def with_access(source: Source, options: dict[str, Any]) -> Source:
    """The source, with what it may read in a sandbox. Raises InputError."""
    if source.trusted:
        return source
    folder, home = Path(source.folder), Path(source.home)
    granted = [*declared_paths(source), *mentioned_paths(source, options), *source.package_roots]
    granted += [*folders_of(source), *(file.parent for file in main_files(source))]
    granted += _package_of(source)
    if source.command and ("-m" in source.command or not _in_command(source)):
        # Its code is named as a module or a class, and sought in the folder that it runs in.
        granted.append(folder)
    for script in main_files(source) if source.command else ():
        above = [place for place in script.parents if place.is_relative_to(home)]
        libraries = [place / name for place in above for name in _NODE_LOOKS_FOR]
        # The entry did not choose these, so a link must not open up the place that it leads to.
        granted += [path for path in libraries if path.exists() and not path.is_symlink()]
    for program in source.command[:1]:
        granted += editable_installs(Path(program), home)
    return replace(source, granted=tuple(dict.fromkeys(map(str, granted))))


def _package_of(source: Source) -> list[Path]:
    """The folders of a file bot's package, unless that holds the tournament file."""
    packages = packages_around(Path(source.file)) if source.file else []
    return [folder for folder in packages if not Path(source.home).is_relative_to(folder)]


def apart_from(rivals: Collection[Path], source: Source) -> Source:
    """Of a package that holds other entrants' files too, it may read only the `__init__.py`."""
    shared = {
        str(folder)
        for folder in _package_of(source)[:-1]
        if folder != Path(source.folder) and any(folder in file.parents for file in rivals)
    }
    granted = (str(Path(one, "__init__.py")) if one in shared else one for one in source.granted)
    return replace(source, granted=tuple(granted)) if shared else source


def main_files(source: Source) -> list[Path]:
    """A Python bot's file, or the files in a command."""
    if source.file:
        return [Path(source.file)]
    return [path for path in _in_command(source) if path.is_file()]


def folders_of(source: Source) -> list[Path]:
    """That of its first file, and its `dir`."""
    folders = [file.parent for file in main_files(source)[:1]]
    if source.setup.dir:
        folders.append(Path(source.folder))
    return list(dict.fromkeys(folders))


def declared_paths(source: Source) -> list[Path]:
    """Its `files`. Raises InputError."""
    paths = []
    for pattern in source.setup.files:
        if not (matches := source.matches_of(pattern)):
            raise InputError(f"`files` has {clip(pattern)!r}, which matches nothing", "mend it")
        paths += matches
    return paths


def mentioned_paths(source: Source, options: dict[str, Any]) -> list[Path]:
    """Those in its command, its options, and its variables that hold search paths."""
    paths = _in_command(source)
    for name, value in source.setup.env:
        if name in _PATH_VARIABLES:
            paths += _in_word(value, source)
    for text in _texts_in(options):
        if (path := _existing(text, source)) and not Path(source.home).is_relative_to(path):
            paths.append(path)
    return paths


def _in_command(source: Source) -> list[Path]:
    if not source.command:
        return []
    program, *arguments = source.command
    is_on_the_path = Path(source.spec).name == source.spec
    paths = [] if is_on_the_path else [Path(os.path.normpath(program))]
    for argument in arguments:
        paths += _in_word(argument, source) or _in_shell_line(argument, source)
    return [path for path in paths if not is_interpreter(path, Path(source.home))]


def _in_word(word: str, source: Source) -> list[Path]:
    """A path or a list of them, perhaps after `--flag=`. As in Java, `lib/*` is that folder."""
    entries = dict.fromkeys([word, *word.rpartition("=")[2].split(os.pathsep)])
    paths = (_existing(re.sub(r"([/\\])\*$", r"\1", entry), source) for entry in entries)
    return [path for path in paths if path]


def _in_shell_line(line: str, source: Source) -> list[Path]:
    paths = (_existing(word, source) for word in re.findall(r"[\w./+-]+", line))
    return [path for path in paths if path and Path(source.folder) in path.parents]


def _existing(text: str, source: Source) -> Path | None:
    """A file or a folder, but none above the tournament file's."""
    path = os.path.normpath(Path(source.folder, text))
    exists = text and (os.path.isfile(path) or os.path.isdir(path))  # noqa: PTH112, PTH113
    return Path(path) if exists and Path(path) not in Path(source.home).parents else None


def _texts_in(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, list | dict):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _texts_in(item)
