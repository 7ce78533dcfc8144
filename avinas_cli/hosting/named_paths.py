"""The files and folders that a bot's entry names."""

import os
import re
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import Any

from avinas_cli.errors import InputError, clip
from avinas_cli.hosting.programs import is_interpreter, site_packages
from avinas_cli.hosting.specs import Source

_PATH_VARIABLES = ("PYTHONPATH", "CLASSPATH", "NODE_PATH", "LD_LIBRARY_PATH")


def main_files(source: Source) -> list[Path]:
    """A Python bot's file, or the files in a command."""
    if source.file:
        return [Path(source.file)]
    return [path for path in _in_command(source) if path.is_file()]


def folders_of(source: Source) -> list[Path]:
    """Returns the folder of a bot's first file, and its `dir`."""
    folders = [file.parent for file in main_files(source)[:1]]
    if source.setup.dir:
        folders.append(Path(source.folder))
    return list(dict.fromkeys(folders))


def declared_paths(source: Source) -> list[Path]:
    """Returns the paths that a bot's `files` lists. Raises InputError for one that is missing."""
    paths = []
    for pattern in source.setup.files:
        if not (matches := source.matches_of(pattern)):
            raise InputError(f"`files` has {clip(pattern)!r}, which matches nothing", "mend it")
        paths += matches
    return paths


def mentioned_paths(source: Source, options: dict[str, Any]) -> list[Path]:
    """Returns the paths that are named in a bot's command, its options and its variables."""
    paths = _in_command(source)
    for name, value in source.setup.env:
        if name in _PATH_VARIABLES:
            paths += _in_word(value, source)
        elif (path := _existing(value, source)) and path.is_file():
            paths.append(path)
    for text in _texts_in(options):
        if (path := _existing(text, source)) and not Path(source.home).is_relative_to(path):
            paths.append(path)
    return paths


def _in_command(source: Source) -> list[Path]:
    if not source.command:
        return []
    program, *arguments = source.command
    file, is_on_the_path = Path(os.path.normpath(program)), Path(source.spec).name == source.spec
    is_the_system_s = is_on_the_path and not (
        file.is_relative_to(source.home) or site_packages(file)
    )
    paths = [] if is_the_system_s else [file]
    for module in (word.replace(".", "/") for flag, word in pairwise(arguments) if flag == "-m"):
        paths += _in_word(f"{module}.py", source) or _in_word(f"{module}/__main__.py", source)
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
