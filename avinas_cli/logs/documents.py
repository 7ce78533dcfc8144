"""Reads the JSON files that avinas stores, all within the same limits."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import accumulate
from pathlib import Path
from typing import TypeVar

import msgspec
from msgspec import Struct

from avinas_cli.errors import InputError, clip
from avinas_cli.logs.spelling import respelled
from avinas_cli.logs.stored import open_stored

MOST_DEPTH = 300
_MOST_BYTES = 64 * 2**20

_ESCAPE, _STRING = re.compile(rb"\\.", re.S), re.compile(rb'"[^"]*"')
_NO_STRUCTURE = bytes(set(range(256)) - set(b'"[]{}'))
_STEPS = {**dict.fromkeys(b"[{", 1), **dict.fromkeys(b"]}", -1), ord('"'): 0}

Document = TypeVar("Document", bound=Struct)
Content = TypeVar("Content")


def require_shallow(text: bytes) -> None:
    """Raises ValueError if JSON is nested too deeply.

    A parser's own limit differs from one Python to the next.
    """
    if text.count(b"[") + text.count(b"{") > MOST_DEPTH:
        marks = _ESCAPE.sub(b"", text).translate(None, _NO_STRUCTURE)
        brackets = _STRING.sub(b"", marks.replace(b'""', b""))
        if max(accumulate(map(_STEPS.__getitem__, brackets)), default=0) > MOST_DEPTH:
            raise ValueError(f"the JSON is nested too deeply: the limit is {MOST_DEPTH}")


def read_json(file: Path, kind: type[Content], fix: str) -> Content | None:
    """Reads a JSON file; None if there is no such file.

    `fix` is the advice for one that is damaged.
    """
    with _advising(file, fix):
        text = _text_of(file)
        return None if text is None else msgspec.json.decode(text, type=kind)


def read_document(
    file: Path,
    kind: type[Document],
    version: str,
    fix: str = "restore it, or give the log file alone",
) -> Document | None:
    """Reads a JSON file that names its format, and that people may have respelled.

    It is None if there is no such file.
    """
    with _advising(file, fix):
        if (text := _text_of(file)) is None:
            return None
        loose = respelled(text, kind)
        found = str(loose.get("format")).lower() if isinstance(loose, dict) else ""
        if found != version and re.fullmatch(rf"{version.partition('/')[0]}/\d+", found):
            raise InputError(
                f"the format is {clip(found)}, not {version}", "upgrade avinas", file=file
            )
        document = msgspec.convert(loose, kind)
        if found != version:
            raise ValueError("it is not a file that avinas wrote")
        return document


def _text_of(file: Path) -> bytes | None:
    try:
        with open_stored(file) as stream:
            content = stream.read(_MOST_BYTES + 1)
    except (FileNotFoundError, NotADirectoryError, IsADirectoryError):
        return None
    if len(content) > _MOST_BYTES:
        raise ValueError(f"it is over the limit of {_MOST_BYTES >> 20} MB")
    require_shallow(content)
    return content.decode("utf-8-sig").encode()


@contextmanager
def _advising(file: Path, fix: str) -> Iterator[None]:
    try:
        yield
    except (msgspec.DecodeError, ValueError) as error:
        raise InputError(clip(str(error), 160), fix, file=file) from None


def json_file(document: object) -> bytes:
    """Encodes a document as avinas stores it: indented, with a newline at the end."""
    return msgspec.json.format(msgspec.json.encode(document)) + b"\n"
