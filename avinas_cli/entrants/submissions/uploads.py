"""What one author handed in: a file, a folder or an archive, or several that a site has listed."""

import io
import os
import re
from collections.abc import Container
from contextlib import suppress
from itertools import takewhile
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from avinas_cli.entrants.ignored_files import is_litter
from avinas_cli.entrants.submissions.downloads import Item
from avinas_cli.entrants.submissions.files import (
    SUBMISSION,
    Files,
    digest_of,
    is_an_archive,
    read_archive,
    read_files,
)
from avinas_cli.entrants.submissions.problems import blaming_the_submission
from avinas_cli.errors import InputError
from avinas_cli.game.seeds import normalise

RECIPES = ("bot.yaml", "bot.yml")
# Release 2.0 added this to a submission from Canvas: a list of its .py files, the newest first.
UPLOAD_ORDER = ".upload-order"

_ENDING = re.compile(r"\.(py|zip|tar\.gz|tgz)$", re.I)
_MOST_NESTING = 2  # of archives in archives


class Upload(NamedTuple):
    """It is read only when it is wanted, so that no more than one is in memory."""

    parts: tuple[tuple[Item, str], ...]  # each with the name that its author gave it

    @classmethod
    def at(cls, path: Path) -> "Upload":
        path = Path(os.path.abspath(path))  # noqa: PTH100 - a link keeps its own name
        return cls.of(Item(path.parent, path.name, path.is_dir()))

    @classmethod
    def of(cls, item: Item) -> "Upload":
        return cls(((item, item.name),))

    @property
    def file(self) -> str:
        """What its author calls it or, for files that a site has gathered, might call a folder."""
        (item, name), *more = self.parts
        if more:
            return "my-bot"
        if item.is_folder and "_assignsubmission_" in item.name:
            inner = [one for one in item.listing() if not is_litter(one)]
            return inner[0] if len(inner) == 1 else "my-bot"
        return name

    @blaming_the_submission()
    def read(self, played: Container[str] = ()) -> Files:
        """Its files. `played` has the hashes on record, to which it keeps if it is unchanged."""
        files: Files = {}
        for item, name in self.parts:
            files = _bounded({**files, **_read_part(item, name, is_alone=len(self.parts) == 1)})
        if played and self.parts[1:]:
            with suppress(InputError):
                if submission_digest(stored := self._as_release_2_stored(files)) in played:
                    return stored
        if not (files := opened(files)):
            raise InputError("it holds no files", "hand in the bot's .py file, or its folder")
        return files

    def _as_release_2_stored(self, files: Files) -> Files:
        """It took Canvas's files for versions, so that a last zip of code replaced the others."""
        names = [name for _, name in reversed(self.parts) if name in files]
        for name in filter(is_an_archive, takewhile(lambda name: not is_code(name), names)):
            if has_code(inner := opened({name: files[name]})):
                return {n: files[n] for n in names if not is_code(n) and n != name} | inner
        loose = [name for name in names if name.endswith(".py")]
        return {**files, UPLOAD_ORDER: "\n".join(loose).encode()}


def _read_part(item: Item, name: str, is_alone: bool) -> Files:
    if is_alone and is_an_archive(name) and item.path.is_file():
        return read_files(item.path, SUBMISSION)
    files = item.read(re.sub(r"(?i)\.py$", ".py", name))
    if item.is_folder and "__init__.py" in files and name.isidentifier():  # it imports by this name
        return {f"{name}/{inner}": content for inner, content in files.items()}
    return files


def opened(files: Files) -> Files:
    """An archive beside code is the bot's data. With no code, the archives hold the bot."""
    failures = []
    for _ in range(_MOST_NESTING):
        archives = [] if has_code(files) else list(filter(is_an_archive, files))
        for name in archives:
            try:
                inner = read_archive(name, io.BytesIO(files[name]), SUBMISSION)
            except InputError as error:
                failures.append(error.at(name))
                continue
            folder = PurePosixPath(name).parent if len(archives) == 1 else without_ending(name)
            files = {other: content for other, content in files.items() if other != name}
            files |= {str(PurePosixPath(folder, one)): content for one, content in inner.items()}
            _bounded(files)
    if not has_code(files):
        files = {re.sub(r"(?i)\.py$", ".py", name): content for name, content in files.items()}
    if failures and not has_code(files):
        raise failures[0]
    return files


def _bounded(files: Files) -> Files:
    SUBMISSION.check(len(files), sum(map(len, files.values())))
    return files


def is_code(name: str) -> bool:
    return name.endswith(".py") or PurePosixPath(name).name.lower() in RECIPES


def has_code(files: Files | set[str]) -> bool:
    return any(map(is_code, files))


def can_be_run(name: str) -> bool:
    """Of a file."""
    return bool(_ENDING.search(name))


def without_ending(name: str) -> str:
    return _ENDING.sub("", name)


def name_of(item: Item) -> str:
    if item.is_folder:
        return normalise(item.name)
    return normalise(without_ending(item.name) if can_be_run(item.name) else item.path.stem)


def submission_digest(files: Files) -> str:
    """It leaves out the folders that merely wrap them all."""
    while len({name.partition("/")[0] for name in files}) == 1 and "/" in next(iter(files)):
        files = {name.partition("/")[2]: content for name, content in files.items()}
    return digest_of(files)
