"""Chooses the files that a bot consists of, by "What a bot consists of" in docs/leagues.md."""

import os
import tempfile
from collections.abc import Collection, Iterable
from functools import cached_property
from itertools import islice
from pathlib import Path

import platformdirs

from avinas_cli._build import PACKAGE
from avinas_cli.entrants.ignored_files import is_litter
from avinas_cli.entrants.snapshots.folders import can_be_kept, files_in, is_set_apart
from avinas_cli.entrants.snapshots.imports import JAVASCRIPT, follow_imports, follow_requires
from avinas_cli.errors import InputError
from avinas_cli.hosting.named_paths import declared_paths, folders_of, main_files, mentioned_paths
from avinas_cli.hosting.neighbours import packages_around, python_path
from avinas_cli.hosting.programs import LIBRARY_FOLDERS
from avinas_cli.hosting.specs import Seating, roots_of_package
from avinas_cli.results.layout import holds_results

MOST_FILES = 100_000
_MOST_UNLISTED_FILES = 2000  # in a folder that may well hold more than the bot
_MOST_BYTES_BESIDE = 200 * 2**20


class BotFiles:
    """A bot's own files, as against its libraries.

    `rivals` are the other entrants' main files and submissions, and `private` is the organiser's.
    """

    def __init__(self, seating: Seating, rivals: Collection[Path], private: Iterable[str]) -> None:
        self.seating = seating
        self.source = seating.source
        self.home = Path(self.source.home)
        self.main_files = [file for file in main_files(self.source) if file.suffix != ".log"]
        self.rivals = rivals
        # A folder that holds this bot is no one else's, whoever else is in it.
        own = {
            folder
            for path in (self.home / "any", *self.main_files, *self.source.package_roots)
            for folder in path.parents
        }
        self.barred = {*rivals, *(path.parent for path in rivals if path.is_file())} - own
        self.private = set(map(Path, private)) - own

    def listed(self) -> list[Path]:
        """Returns the bot's main files, and those under its entrant's `files`.

        Raises InputError.
        """
        paths = declared_paths(self.source)
        return [*self.main_files, *self._all_of(paths, follow_any_link=True)]

    def chosen(self, is_in_a_league: bool) -> tuple[list[Path], set[str]]:
        """Returns the bot's files, and the modules that they import from elsewhere.

        Raises InputError.
        """
        files = self.listed()
        for path in mentioned_paths(self.source, self.seating.options):
            if path != self.home and path.suffix != ".log":
                files += _if_few(path)
        for folder in filter(self._is_its_own, self._folders()):
            if is_in_a_league:
                files += self._all_of([folder])
            elif self.home in folder.parents:  # an author's trial finds the rest
                files += _if_few(folder)
        for script in (file for file in self.main_files if file.suffix in JAVASCRIPT):
            top = self.home if self.home in script.parents else script.parent
            files += self._all_of(follow_requires(script, top, self.may_take))
        imported, elsewhere = self._imports()
        its_file = Path(self.source.file)
        unique = dict.fromkeys([*files, *imported])
        return [file for file in unique if file == its_file or not self.is_private(file)], elsewhere

    def _imports(self) -> tuple[list[Path], set[str]]:
        scripts = [file for file in self.main_files if file.suffix.lower() in (".py", "")]
        packages = [folder for file in scripts for folder in packages_around(file)]
        scripts += filter(self.may_take, (folder / "__init__.py" for folder in packages))
        folders = [*map(Path, python_path(self.source)), *(file.parent for file in scripts[:1])]
        folders += [package.parent for package in packages[:1]]
        if "-m" in self.source.command:
            folders.append(Path(self.source.folder))
        return follow_imports(scripts, folders, self.may_take)

    def _folders(self) -> list[Path]:
        """Returns the bot's `dir`, and the folders of its first file and of that file's package."""
        packages = packages_around(Path(self.source.file)) if self.source.file else []
        return [*packages, *folders_of(self.source)]

    def _is_its_own(self, folder: Path) -> bool:
        if self.home.is_relative_to(folder) or is_set_apart(folder.parent):
            return False
        if self.home not in folder.parents and _is_for_anything(folder):
            return False
        return not any(folder in path.parents for path in self.rivals)

    def is_beside(self, file: Path) -> bool:
        """Whether it lies in one of the bot's folders, and is no rival's."""
        return not set(self._folders()).isdisjoint(file.parents) and self.may_take(file)

    def all_beside(self) -> list[Path]:
        """All that lies in its folders, unless they are large."""
        folders, files = self._folders(), list[Path]()
        if self.source.command and ("-m" in self.source.command or not self.main_files):
            folders.append(Path(self.source.folder))
        for folder in folders:
            inside = [] if holds_results(folder) or is_set_apart(folder.parent) else _if_few(folder)
            if sum(file.stat().st_size for file in inside) <= _MOST_BYTES_BESIDE:
                files += filter(self.may_take, inside)
        return files

    def surroundings(self) -> list[Path]:
        """All that it could need, if it played in place. Raises InputError."""
        mentioned = mentioned_paths(self.source, self.seating.options)
        above = [folder.parent for folder in self._folders() if (folder / "__init__.py").exists()]
        return [*sorted(self._places), *above, *mentioned, *self.listed()]

    @cached_property
    def _places(self) -> set[Path]:
        installed = (root.parent for root in self.source.package_roots)
        return {self.home, Path(self.source.folder), *self._folders(), *installed}

    @cached_property
    def _libraries(self) -> set[Path]:
        """The folders of avinas, of the standard library, and on the organiser's PYTHONPATH."""
        entries = filter(None, os.environ.get("PYTHONPATH", "").split(os.pathsep))
        ours = [PACKAGE, *roots_of_package("avinas_bots"), Path(os.__file__).parent]
        folders = {*ours, *(Path(entry).resolve() for entry in entries)}
        return folders.difference([self.home], self.home.parents)

    def is_a_library(self, path: Path) -> bool:
        """Whether it lies where every bot may read, even in a sandbox."""
        return any(one.name in LIBRARY_FOLDERS or one in self._libraries for one in path.parents)

    def could_be_its_own(self, file: Path) -> bool:
        """Whether a file that it has opened lies near it, and is no library's or league's."""
        if not can_be_kept(file) or self.is_private(file):
            return False
        for folder in file.parents:
            if folder.name in LIBRARY_FOLDERS or folder in self._libraries:
                return False
            if folder in self._places:
                return True
            if is_litter(folder.name) or folder.suffix.endswith("-info") or is_set_apart(folder):
                return False
        return False

    def may_take(self, path: Path) -> bool:
        """Whether a file that the entry does not name is neither a rival's nor the organiser's."""
        target = Path(os.path.realpath(path))
        is_disguised = target.suffix != path.suffix  # as a link from helper.py to grades.csv is
        is_a_rival_s = not self.barred.isdisjoint((target, *target.parents))
        return not (is_disguised or is_a_rival_s or self.is_private(path))

    def is_private(self, file: Path) -> bool:
        target = Path(os.path.realpath(file))
        return not self.private.isdisjoint((target, *target.parents))

    def _all_of(self, paths: list[Path], follow_any_link: bool = False) -> list[Path]:
        found = (file for path in paths for file in files_in(path, follow_any_link))
        if len(files := list(islice(found, MOST_FILES + 1))) > MOST_FILES:
            problem = f"{self.source.name} is over {MOST_FILES:,} files"
            raise InputError(problem, "keep fewer in its folder, and under its `files`")
        return files


def _if_few(path: Path) -> list[Path]:
    files = list(islice(files_in(path), _MOST_UNLISTED_FILES + 1))
    return files if len(files) <= _MOST_UNLISTED_FILES else []


def _is_for_anything(folder: Path) -> bool:
    """Whether it is a place such as Downloads, in which a bot lies among unrelated files."""
    places = (
        *(
            Path(os.path.expanduser("~")),  # noqa: PTH111 - this never raises
            Path(tempfile.gettempdir()),
            platformdirs.user_desktop_path(),
        ),
        *(platformdirs.user_documents_path(), platformdirs.user_downloads_path()),
    )
    return folder.name in ("bin", "Scripts") or folder in map(Path.resolve, places)
