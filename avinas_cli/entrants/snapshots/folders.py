"""Lists the files of a folder that can be part of a bot."""

import os
from collections.abc import Iterator
from pathlib import Path

from avinas_cli.entrants.ignored_files import CACHE_MARK, changes_no_move
from avinas_cli.hosting.environments import ENVIRONMENT_FOLDERS, ENVIRONMENT_MARKS, is_environment
from avinas_cli.results.layout import holds_results


def files_in(path: Path, follow_any_link: bool = False) -> Iterator[Path]:
    """A file itself, or a folder's files less the hidden ones, environments and caches.

    By default a link that leads out of the folder is left out, or its author could take any file.
    """
    if path.is_file():
        yield path
        return
    top, followed = path.resolve(), set()

    def is_wanted(entry: Path) -> bool:
        if changes_no_move(entry.name) or not entry.name.isprintable():
            return False
        if not entry.is_symlink():
            return True
        target = Path(os.path.realpath(entry))
        if target.is_dir():
            if target in followed or entry.parent.resolve().is_relative_to(target):
                return False  # links can lead in a circle
            followed.add(target)
        return follow_any_link or target.is_relative_to(top)

    for place, folders, names in os.walk(path, followlinks=True):
        folder = Path(place)
        if folder == path and is_environment(folder):  # as after `python -m venv .`
            folders[:] = set(folders).difference(ENVIRONMENT_FOLDERS, ENVIRONMENT_MARKS)
            names[:] = set(names).difference(ENVIRONMENT_MARKS)
        elif folder != path and is_set_apart(folder):
            folders.clear()
            continue
        folders[:] = sorted(name for name in folders if is_wanted(folder / name))
        files = (folder / name for name in sorted(names))
        yield from (file for file in files if is_wanted(file) and can_be_kept(file))


def is_set_apart(folder: Path) -> bool:
    """Whether it is a Python environment, a cache or a league, none of which is part of a bot."""
    is_a_cache = os.path.exists(folder / CACHE_MARK)  # noqa: PTH110
    return is_environment(folder) or is_a_cache or holds_results(folder)


def can_be_kept(file: Path) -> bool:
    return os.path.isfile(file) and os.access(file, os.R_OK) and file.name.isprintable()  # noqa: PTH113
