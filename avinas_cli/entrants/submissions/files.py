"""Reads the files of a submission or a bundle, less the litter that comes with them."""

import errno
import hashlib
import os
import stat
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path, PurePosixPath, PureWindowsPath
from typing import BinaryIO, NamedTuple

from avinas_cli.entrants.ignored_files import is_litter
from avinas_cli.entrants.submissions.problems import blaming_the_submission
from avinas_cli.errors import InputError, clip
from avinas_cli.game.seeds import normalise
from avinas_cli.logs.zips import ZIP_ERRORS, read_member

Files = dict[str, bytes]  # by their names, with / between folders


class Bounds(NamedTuple):
    files: int = 5000
    megabytes: int = 200


SUBMISSION = Bounds()
BUNDLE = Bounds(200_000, 4000)
MOST_DEPTH = 30

_PROGRAM_MARKS = (b"#!", b"\x7fELF", b"\xcf\xfa\xed\xfe")
_ENTRY_MARK = b"PK\1\2"
_OF_THE_MACHINE = (errno.EIO, errno.ENOMEM, errno.EMFILE, errno.ENFILE, errno.ESTALE)

Member = tuple[str, int, Callable[[], bytes]]  # a name, a size, and a way to read it


@blaming_the_submission()
def read_submission(path: Path) -> Files:
    """Without the folders that merely wrap it."""
    files = read_files(path, SUBMISSION)
    while len({name.partition("/")[0] for name in files}) == 1 and "/" in next(iter(files)):
        files = {name.partition("/")[2]: content for name, content in files.items()}
    if not files:
        raise InputError("it holds no files", "hand in the bot's .py file, or its folder")
    return files


def read_files(path: Path, bounds: Bounds, prefix: str = "") -> Files:
    """Of a zip, only those whose names begin with `prefix`."""
    with _reading():
        if path.is_dir():
            return _take(_in_folder(path), bounds)
        _check_size(1, path.stat().st_size, bounds)
        if path.suffix.lower() != ".zip":
            return {normalise(f"{path.stem}.py"): path.read_bytes()}
        with path.open("rb") as stream:
            return read_zip(stream, bounds, prefix)


def read_zip(stream: BinaryIO, bounds: Bounds, prefix: str = "") -> Files:
    with _reading():
        # zipfile makes an object of every entry before any can be counted. Litter gets some room.
        entries = sum(chunk.count(_ENTRY_MARK) for chunk in iter(partial(stream.read, 2**20), b""))
        _check_size(entries // 20, 0, bounds)
        with zipfile.ZipFile(stream) as archive:
            return _take((one for one in _in_zip(archive) if one[0].startswith(prefix)), bounds)


@contextmanager
def _reading() -> Iterator[None]:
    try:
        yield
    except (*ZIP_ERRORS, ValueError) as error:
        fix = "make it again as an ordinary zip, with no password"
        raise InputError(f"the zip cannot be read ({clip(str(error))})", fix) from None
    except OSError as error:
        if error.errno in _OF_THE_MACHINE:
            raise
        raise InputError(
            f"it cannot be read ({error.strerror or error})", "hand it in again"
        ) from None


def _take(members: Iterator[Member], bounds: Bounds) -> Files:
    """Nothing is read until the whole is known to be within bounds."""
    readers, total = {}, 0
    for name, size, read in members:
        if not name.isprintable() or name.count("/") > MOST_DEPTH or len(name.encode()) > 1000:
            raise InputError(
                f"the name {clip(name)!r} is too long, too deep or not text", "rename it"
            )
        readers[normalise(name)], total = read, total + size
        _check_size(len(readers), total, bounds)
    return {name: readers[name]() for name in sorted(readers)}


def _check_size(files: int, size: int, bounds: Bounds) -> None:
    if files > bounds.files or size > bounds.megabytes << 20:
        limit = f"{bounds.files:,} files or {bounds.megabytes:,} MB"
        raise InputError(f"it is over the limit of {limit}", "leave out what the bot does not need")


def _in_folder(top: Path) -> Iterator[Member]:
    for folder, folders, names in os.walk(top):
        folders[:] = [
            name
            for name in folders
            if not is_litter(name) and not Path(folder, name, "pyvenv.cfg").exists()
        ]
        for path in (Path(folder, name) for name in (*folders, *names) if not is_litter(name)):
            name = path.relative_to(top).as_posix()
            is_inside = path.resolve().is_relative_to(top.resolve())
            if path.is_symlink() and not (is_inside and path.is_file()):
                raise InputError("it is a link", "hand in the file itself", file=clip(name))
            if path.is_file():
                yield name, path.stat().st_size, path.read_bytes


def _in_zip(archive: zipfile.ZipFile) -> Iterator[Member]:
    entries = archive.infolist()
    marks = [entry.filename for entry in entries if entry.filename.endswith("/pyvenv.cfg")]
    virtualenvs = tuple(mark.removesuffix("pyvenv.cfg") for mark in marks[:100])
    for entry in entries:
        name = PurePosixPath(_name_of(entry).replace("\\", "/"))
        if name.is_absolute() or ".." in name.parts or PureWindowsPath(name).drive:
            raise InputError(
                f"{clip(str(name))!r} leads out of the zip", "zip the bot's own folder"
            )
        is_folder = entry.filename.endswith(("/", "\\"))
        if is_folder or any(map(is_litter, name.parts)) or entry.filename.startswith(virtualenvs):
            continue
        if stat.S_ISLNK(entry.external_attr >> 16):
            raise InputError("it is a link", "hand in the file itself", file=clip(str(name)))
        yield str(name), entry.file_size, partial(read_member, archive, entry)


def _name_of(entry: zipfile.ZipInfo) -> str:
    """macOS and Linux write UTF-8 names without setting the flag that says so."""
    if entry.flag_bits & 0x800:
        return entry.filename
    return entry.filename.encode("cp437", "replace").decode(errors="replace")


def digest_of(files: Files) -> str:
    digest = hashlib.sha256()
    for name in sorted(files):
        digest.update(name.encode() + b"\0" + hashlib.sha256(files[name]).digest())
    return digest.hexdigest()


def write_files(files: Files, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    mark_programs(folder)


def mark_programs(folder: Path) -> None:
    """A zip loses modes, and a sandboxed build cannot set them. Links that lead out are removed."""
    for file in folder.rglob("*"):
        if file.is_symlink():
            if not file.resolve().is_relative_to(folder.resolve()):
                file.unlink()
        elif file.is_file():
            file.chmod(0o644)
            with file.open("rb") as stream:
                if stream.read(4).startswith(_PROGRAM_MARKS):
                    file.chmod(0o755)
