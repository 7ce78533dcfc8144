"""Writing files so that a crash leaves the old or the new, and never a part."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from avinas_cli.errors import InputError


@contextmanager
def replacing(file: Path, mode: int = 0o666) -> Iterator[BinaryIO]:
    partial = file.with_name(f".{file.name}.partial")
    partial.unlink(missing_ok=True)
    try:
        with open(
            partial, "xb", 1 << 20, opener=lambda p, flags: os.open(p, flags, mode)
        ) as stream:
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        partial.replace(file)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(file)) from None  # a write names no file
    finally:
        partial.unlink(missing_ok=True)


def save(file: Path, content: bytes, mode: int = 0o666) -> None:
    if not file.is_file() or file.read_bytes() != content:
        with replacing(file, mode) as stream:
            stream.write(content)


def require_new(path: Path) -> None:
    if path.exists() or path.is_symlink():
        raise InputError("it exists already", "remove it, or choose another name", file=path)


def require_creatable(file: Path) -> None:
    """Raises InputError unless this file can be created, so that no work is done in vain."""
    require_new(file)
    folder = next(parent for parent in file.absolute().parents if parent.exists())
    if not folder.is_dir() or not os.access(folder, os.W_OK):
        raise InputError(
            f"{folder} is no folder that you can write in", "choose another", file=file
        )


def create(file: Path, content: bytes) -> None:
    require_new(file)
    file.parent.mkdir(parents=True, exist_ok=True)
    with replacing(file) as stream:
        stream.write(content)


@contextmanager
def all_or_nothing(files: Iterable[Path]) -> Iterator[None]:
    """Puts these files back as they were if anything fails inside the block.

    That needs no room on the disk.
    """
    spares = {file: file.with_name(f".{file.name}.before") for file in files}
    existing = [file for file in spares if file.exists()]
    try:
        for file in existing:
            save(spares[file], file.read_bytes())
        try:
            yield
        except BaseException:
            for file, spare in spares.items():
                if file in existing:
                    spare.replace(file)
                else:
                    file.unlink(missing_ok=True)
            raise
    finally:
        for spare in spares.values():
            spare.unlink(missing_ok=True)
