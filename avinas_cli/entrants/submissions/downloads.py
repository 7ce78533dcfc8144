"""An inbox's own files and folders, which lie in a folder or in the zip from a course site."""

import os
from collections import defaultdict
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from avinas_cli.entrants.ignored_files import is_litter
from avinas_cli.entrants.submissions.files import (
    SUBMISSION,
    Bounds,
    Files,
    Member,
    members_of,
    open_zip,
    read_files,
    reading,
    take,
    without_litter,
)

DOWNLOAD = Bounds(files=300_000)  # with all of its litter


class Item(NamedTuple):
    """A file or a folder at the top of an inbox."""

    inbox: Path
    name: str
    is_folder: bool

    @property
    def path(self) -> Path:
        """Inside a zip, there is no such file."""
        return self.inbox / self.name

    def listing(self) -> set[str]:
        """The names at the top of a folder."""
        if not self.is_folder:
            return set()
        if self.inbox.is_dir():
            return set(os.listdir(self.path)) if os.access(self.path, os.R_OK) else set()  # noqa: PTH208
        return {member.name.partition("/")[0] for member in _zipped(self.inbox)[self.name]}

    def read(self, name: str) -> Files:
        """A folder's files, or else the file itself under that name."""
        with reading():
            if not self.inbox.is_dir():
                members = _zipped(self.inbox)[self.name]
                named = (one._replace(name=one.name or name) for one in members)
                return take(without_litter(named), SUBMISSION)
            if self.is_folder:
                return read_files(self.path, SUBMISSION)
            size, is_plain = self.path.stat().st_size, self.path.is_file()
            return take([Member(name, size, self.path.read_bytes, not is_plain)], SUBMISSION)


def items_in(inbox: Path) -> list[Item]:
    if inbox.is_dir():
        return [Item(inbox, path.name, path.is_dir()) for path in sorted(inbox.iterdir())]
    return [Item(inbox, name, bool(inner[0].name)) for name, inner in _zipped(inbox).items()]


def _zipped(file: Path) -> dict[str, list[Member]]:
    status = file.stat()
    return _index(file, (status.st_ino, status.st_size, status.st_mtime_ns))


@lru_cache(maxsize=1)  # or each submission would cost a reading of the whole zip's directory
def _index(file: Path, stamp: object) -> dict[str, list[Member]]:
    """The members under each name at the top, less any folder that only wraps them all."""
    with reading():
        items = _by_top(list(members_of(open_zip(file.open("rb"), DOWNLOAD))))
    while len(kept := [name for name in items if not is_litter(name)]) == 1:
        if not items[kept[0]][0].name or "_assignsubmission_" in kept[0]:
            break
        items = _by_top(items[kept[0]])
    return items


def _by_top(members: list[Member]) -> dict[str, list[Member]]:
    items = defaultdict(list)
    for member in members:
        top, _, rest = member.name.partition("/")
        items[top].append(member._replace(name=rest))
    return dict(sorted(items.items()))
