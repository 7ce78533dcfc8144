"""Writing files so that a crash leaves the old or the new, and never a part."""

import os
from collections.abc import Iterator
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
    finally:
        partial.unlink(missing_ok=True)


def save(file: Path, content: bytes, mode: int = 0o666) -> None:
    if not file.is_file() or file.read_bytes() != content:
        with replacing(file, mode) as stream:
            stream.write(content)


def require_new(path: Path) -> None:
    if path.exists() or path.is_symlink():
        raise InputError(f"{path}: it exists already; remove it, or choose another name")


def create(file: Path, content: bytes) -> None:
    require_new(file)
    file.parent.mkdir(parents=True, exist_ok=True)
    with file.open("xb") as stream:
        stream.write(content)
