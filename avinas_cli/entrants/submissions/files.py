"""Reads a folder or an archive as named bytes, within bounds and less its litter."""

import errno
import gzip
import hashlib
import os
import re
import shutil
import stat
import tarfile
import zipfile
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, Any, NamedTuple, cast

from avinas_cli.entrants.ignored_files import (
    is_a_document,
    is_litter,
)
from avinas_cli.errors import InputError, clip
from avinas_cli.game.seeds import normalise
from avinas_cli.hosting.environments import ENVIRONMENT_FOLDERS, ENVIRONMENT_MARKS, is_environment
from avinas_cli.logs.zips import ZIP_ERRORS, read_member

Files = dict[str, bytes]  # by their names, with / between folders
Contents = Mapping[str, bytes | Path]  # likewise, where a large one need not be in memory


class Bounds(NamedTuple):
    files: int = 5000
    megabytes: int = 200

    def with_litter(self) -> "Bounds":
        """For an archive as a whole, which may have a virtualenv in it."""
        return Bounds(20 * self.files, 5 * self.megabytes)

    def check(self, files: int, size: int) -> None:
        if files > self.files or size > self.megabytes << 20:
            limit = f"{self.files:,} files or {self.megabytes:,} MB"
            fix = "leave out what the bot does not need"
            raise InputError(f"it is over the limit of {limit}", fix)


SUBMISSION = Bounds()
BUNDLE = Bounds(200_000, 4000)
MOST_DEPTH = 30
ARCHIVES = (".zip", ".tar.gz", ".tgz")

# How a script begins, a program for Linux, one for macOS, and a universal one for macOS.
_PROGRAM_MARKS = (b"#!", b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe")
_DRIVE = re.compile("[A-Za-z]:/" if os.name != "nt" else ".:")
_ENTRY_MARK = b"PK\1\2"
_OF_THE_MACHINE = (errno.EIO, errno.ENOMEM, errno.EMFILE, errno.ENFILE, errno.ESTALE)
_MADE_BY_TOOLS = {"build", "node_modules"}  # whose links are no part of a bot


class Member(NamedTuple):
    name: str
    size: int
    read: Callable[[], bytes]
    is_link: bool = False


def is_an_archive(name: str) -> bool:
    return name.lower().endswith(ARCHIVES)


def read_files(path: Path, bounds: Bounds, prefix: str = "") -> Files:
    """A folder's or an archive's. Of a zip, only those whose names begin with `prefix`."""
    with reading():
        if path.is_dir():
            return take(_in_folder(path), bounds)
        bounds.with_litter().check(1, path.stat().st_size)
        with path.open("rb") as stream:
            return read_archive(path.name, stream, bounds, prefix)


def read_archive(name: str, stream: IO[bytes], bounds: Bounds, prefix: str = "") -> Files:
    with reading():
        if name.lower().endswith("gz"):
            return _read_tar(stream, bounds)
        with open_zip(stream, bounds.with_litter()) as archive:
            members = (one for one in members_of(archive) if one.name.startswith(prefix))
            return take(without_litter(members), bounds)


def open_zip(stream: IO[bytes], bounds: Bounds) -> zipfile.ZipFile:
    counting = _Counting(stream, bounds)
    archive = zipfile.ZipFile(cast(IO[bytes], counting))
    counting.bounds = None
    return archive


class _Counting:
    """zipfile makes an object of every entry in a directory, so they are counted as it is read."""

    def __init__(self, stream: IO[bytes], bounds: Bounds | None) -> None:
        self.stream = stream
        self.bounds = bounds

    def read(self, size: int = -1) -> bytes:
        if not self.bounds:
            return self.stream.read(size)
        self.bounds.check(0, size)
        content = self.stream.read(size)
        self.bounds.check(content.count(_ENTRY_MARK), 0)
        return content

    def __getattr__(self, name: str) -> Any:
        return getattr(self.stream, name)


@contextmanager
def reading() -> Iterator[None]:
    try:
        yield
    except (*ZIP_ERRORS, tarfile.TarError, gzip.BadGzipFile, ValueError) as error:
        fix = "make it again as an ordinary zip, with no password"
        raise InputError(f"the archive cannot be read ({clip(str(error))})", fix) from None
    except OSError as error:
        if error.errno in _OF_THE_MACHINE:
            raise
        problem = f"it cannot be read ({error.strerror or error})"
        raise InputError(problem, "hand it in again") from None


def take(members: Iterable[Member], bounds: Bounds) -> Files:
    """Nothing is read until the whole is known to be within bounds."""
    readers, total = {}, 0
    for name, size, read, is_link in members:
        path = PurePosixPath(name)
        if path.is_absolute() or ".." in path.parts or _DRIVE.match(name):
            raise InputError(
                f"{clip(name)!r} leads out of the archive", "pack the bot's own folder"
            )
        if is_link and _MADE_BY_TOOLS.intersection(path.parts):
            continue
        if len(path.name.encode()) > 255 and is_a_document(path.name):  # no disk would take it
            continue
        if is_link:
            raise InputError("it is a link", "hand in the file itself", file=clip(name))
        if name.count("/") > MOST_DEPTH or len(name.encode()) > 1000:
            raise InputError(f"the name {clip(name)!r} is too long or too deep", "rename it")
        readers[normalise(name)] = read
        total += size
        bounds.check(len(readers), total)
    files = {name: read() for name, read in readers.items()}  # in this order, a tar is read once
    return dict(sorted(files.items()))


def _in_folder(top: Path) -> Iterator[Member]:
    for place, folders, names in os.walk(top):
        folder = Path(place)
        is_an_environment = is_environment(folder)
        folders[:] = [
            name
            for name in folders
            if not is_litter(name)
            and not (is_an_environment and name in ENVIRONMENT_FOLDERS)
            and not _is_only_an_environment(folder / name)
        ]
        for path in (folder / name for name in (*folders, *names) if not is_litter(name)):
            name = decoded(os.fsencode(path.relative_to(top).as_posix()))
            is_inside = path.resolve().is_relative_to(top.resolve())
            if path.is_symlink() and not (is_inside and path.is_file()):
                yield Member(name, 0, bytes, is_link=True)
            elif path.is_file():
                yield Member(name, path.stat().st_size, path.read_bytes)


def _is_only_an_environment(folder: Path) -> bool:
    return is_environment(folder) and not any(folder.glob("*.py"))


def members_of(archive: zipfile.ZipFile) -> Iterator[Member]:
    for entry in archive.infolist():
        name = entry.filename
        if not entry.flag_bits & 0x800:  # macOS and Linux write UTF-8 without saying so
            name = decoded(entry.orig_filename.partition("\0")[0].encode("cp437"))
        name = name.replace("\\", "/")
        if not name.endswith("/"):
            read = partial(read_member, archive, entry)
            is_link = stat.S_ISLNK(entry.external_attr >> 16)
            yield Member(str(PurePosixPath(name)), entry.file_size, read, is_link)


def decoded(name: bytes) -> str:
    """What is not UTF-8 is in the zip format's own code page."""
    try:
        return name.decode()
    except UnicodeDecodeError:
        return name.decode("cp437")


class _BoundedGzip(gzip.GzipFile):
    """tarfile reads as much as a header claims to need."""

    bounds: Bounds

    def read(self, size: int | None = -1) -> bytes:
        self.bounds.check(0, size if size is not None and size >= 0 else 2**62)
        return super().read(size)


def _read_tar(stream: IO[bytes], bounds: Bounds) -> Files:
    unpacked = _BoundedGzip(fileobj=stream)
    unpacked.bounds = bounds

    def read(entry: tarfile.TarInfo) -> bytes:
        content = archive.extractfile(entry)
        return content.read() if content else b""

    members, headers = [], 0
    with tarfile.open(fileobj=unpacked, mode="r:", encoding="utf-8") as archive:
        for count, entry in enumerate(archive, 1):
            bounds.with_litter().check(count, entry.offset_data + entry.size)
            headers += entry.offset_data - entry.offset  # which tarfile keeps in memory
            bounds.check(0, headers)
            name = str(PurePosixPath(decoded(entry.name.encode(errors="surrogateescape"))))
            if entry.isfile() or entry.issym() or entry.islnk():
                members.append(Member(name, entry.size, partial(read, entry), not entry.isfile()))
        return take(without_litter(members), bounds)


def without_litter(members: Iterable[Member]) -> Iterator[Member]:
    """Of an archive. A virtualenv is litter, whatever it is called."""
    members = list(members)
    environments: set[tuple[str, ...]] = set()
    for member in members:
        parts = tuple(member.name.split("/"))
        for at in (at for at, part in enumerate(parts) if part in ENVIRONMENT_MARKS):
            environments.add(parts[:at])
    # One that was made in the bot's own folder has only some folders to itself.
    with_code = {tuple(m.name.split("/")[:-1]) for m in members if m.name.endswith(".py")}
    for shared in environments & {(), *with_code}:
        environments.remove(shared)
        environments.update((*shared, name) for name in ENVIRONMENT_FOLDERS)
    for member in members:
        parts = tuple(member.name.split("/", MOST_DEPTH + 1))
        is_in_one = any(parts[:at] in environments for at in range(1, len(parts) + 1))
        if not is_in_one and not any(map(is_litter, parts)):
            yield member


def digest_of(files: Files) -> str:
    digest = hashlib.sha256()
    for name in sorted(files):
        digest.update(name.encode() + b"\0" + hashlib.sha256(files[name]).digest())
    return digest.hexdigest()


def bytes_of(content: bytes | Path) -> bytes:
    return content if isinstance(content, bytes) else content.read_bytes()


def size_of(content: bytes | Path) -> int:
    return len(content) if isinstance(content, bytes) else content.stat().st_size


def write_files(files: Contents, folder: Path) -> None:
    """Writes these files below a folder. Raises InputError if its disk takes two for one."""
    folder.mkdir(parents=True, exist_ok=True)
    written: dict[str, str] = {}
    for name, content in files.items():
        if (twin := written.setdefault(name.casefold(), name)) != name and (folder / name).exists():
            problem = f"{clip(twin)} and {clip(name)} are one file on this system"
            raise InputError(problem, "rename one, so that they differ in more than letter case")
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, bytes):
            (folder / name).write_bytes(content)
        else:
            shutil.copyfile(content, folder / name)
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
