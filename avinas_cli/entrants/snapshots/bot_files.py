"""Chooses the files that a bot consists of, by "One name is one version" in docs/leagues.md."""

import os
import sysconfig
from collections.abc import Collection, Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from avinas_cli._build import PACKAGE
from avinas_cli.entrants.ignored_files import (
    ENVIRONMENT_FOLDERS,
    ENVIRONMENT_MARKS,
    changes_no_move,
    is_litter,
)
from avinas_cli.errors import InputError
from avinas_cli.hosting.named_paths import declared_paths, folders_of, mentioned_paths
from avinas_cli.hosting.specs import Seating, Source, roots_of_package
from avinas_cli.results.layout import holds_results
from avinas_cli.results.older_formats import imported_names

MOST_DECLARED_FILES = 100_000
MOST_FILES = 2000  # in any other folder; of a larger one, only what the bot opens counts

_LIBRARY_FOLDERS = {"site-packages", "dist-packages"}


class Opened(NamedTuple):
    """What a bot was seen to do in a trial."""

    read: set[Path]
    written: set[Path]


class BotFiles(NamedTuple):
    paths: list[Path]
    written: list[Path]  # where its files could be, but no part of it


def choose_files(
    seating: Seating, opened: Opened, rivals: Collection[Path], private: Collection[Path]
) -> BotFiles:
    """`rivals` are the other entrants' main files, and `private` is what the organiser keeps."""
    source = seating.source
    declared = declared_files(source)
    found = mentioned_files(seating)
    for folder in folders_of(source):
        if _is_its_own(folder, source, rivals):
            found += _all_or_none(folder)
    within_reach = _Reach(source)
    found += filter(within_reach.holds, sorted(opened.read))
    written = {file for file in opened.written if within_reach.holds(file)}.difference(declared)
    if source.file:
        found += filter(within_reach.holds, _imported_neighbours(Path(source.file)))
    files = [
        file
        for file in dict.fromkeys([*declared, *found])
        if file not in written
        and (file == Path(source.file) or not any(map(file.resolve().is_relative_to, private)))
    ]
    return BotFiles(files, sorted(written))


def _imported_neighbours(bot: Path) -> list[Path]:
    """The trial would miss an import in a branch that is seldom taken."""
    files = [bot]
    for current in files:  # which grows meanwhile
        for name in sorted(imported_names([current])):
            package = (one for one in _all_or_none(bot.with_name(name)) if one.suffix == ".py")
            modules = [*package, *filter(Path.is_file, [bot.with_name(f"{name}.py")])]
            files += [module for module in modules if module not in files]
    return files


def declared_files(source: Source) -> list[Path]:
    """A Python bot's file or package, and its entrant's `files`."""
    files = [Path(source.file)] if source.file else []
    for path in (*source.package_roots, *declared_paths(source)):
        files += islice(files_in(path, follow_links=True), MOST_DECLARED_FILES + 1)
        if len(files) > MOST_DECLARED_FILES:
            problem = f"{source.name} is over {MOST_DECLARED_FILES:,} files"
            raise InputError(problem, "list fewer under its `files`")
    return files


def mentioned_files(seating: Seating) -> list[Path]:
    """A folder that holds the tournament file is the organiser's, though an entry names it."""
    files = []
    for path in mentioned_paths(seating.source, seating.options):
        if path != Path(seating.source.home) and path.suffix != ".log":
            files += _all_or_none(path)
    return files


def _is_its_own(folder: Path, source: Source, rivals: Collection[Path]) -> bool:
    is_below = Path(source.home) in folder.parents and not is_set_apart(folder.parent)
    return is_below and not any(folder in file.parents for file in rivals)


def _all_or_none(path: Path) -> list[Path]:
    files = list(islice(files_in(path), MOST_FILES + 1))
    return files if len(files) <= MOST_FILES else []


def files_in(path: Path, follow_links: bool = False) -> Iterator[Path]:
    """A file itself, or those of a folder's that could change a move."""
    if path.is_file():
        yield path
        return
    visited = set()  # links can lead in a circle
    for place, folders, names in os.walk(path, followlinks=follow_links):
        folder = Path(place)
        if folder == path and _is_an_environment(folder):  # as after `python -m venv .`
            folders[:] = set(folders).difference(ENVIRONMENT_FOLDERS, ENVIRONMENT_MARKS)
            names[:] = set(names).difference(ENVIRONMENT_MARKS)
        elif folder.resolve() in visited or is_set_apart(folder):
            folders.clear()
            continue
        visited.add(folder.resolve())
        folders[:] = sorted(name for name in folders if not changes_no_move(name))
        files = [folder / name for name in sorted(names) if not changes_no_move(name)]
        yield from filter(_can_be_kept, files)


def is_set_apart(folder: Path) -> bool:
    """Neither a Python environment nor a league is part of a bot."""
    return _is_an_environment(folder) or holds_results(folder)


def _is_an_environment(folder: Path) -> bool:
    return any(os.path.exists(folder / mark) for mark in ENVIRONMENT_MARKS)  # noqa: PTH110


def _can_be_kept(file: Path) -> bool:
    return os.path.isfile(file) and os.access(file, os.R_OK) and file.name.isprintable()  # noqa: PTH113


def places_of(source: Source) -> list[Path]:
    """The folders in which a file that the bot opens is its own, and not the system's."""
    granted = [Path(path) for path in source.granted if Path(path).is_dir()]
    # A checkout of avinas is granted to a program that runs in its virtualenv, as a library.
    granted = [folder for folder in granted if folder != PACKAGE.parent]
    return list(dict.fromkeys([Path(source.home), Path(source.folder), *granted]))


class _Reach:
    def __init__(self, source: Source) -> None:
        self.places = places_of(source)
        self.real_places = [place.resolve() for place in self.places]
        system = [Path(sysconfig.get_path("stdlib")), Path("/proc"), Path("/sys")]
        self.libraries = [*system, PACKAGE, *roots_of_package("avinas_bots")]

    def holds(self, file: Path) -> bool:
        if _LIBRARY_FOLDERS.intersection(file.parts) or _is_inside(file, self.libraries):
            return False
        if file.suffix == ".log" or not _can_be_kept(file):
            return False
        # A link that leads elsewhere must not bring what is there into a bundle.
        if not _is_inside(file.resolve(), self.real_places):
            return False
        for folder in file.parents:
            if folder in self.places:
                return True
            if is_litter(folder.name) or is_set_apart(folder):
                return False
        return False


def _is_inside(file: Path, folders: Iterable[Path]) -> bool:
    return any(map(file.is_relative_to, folders))
