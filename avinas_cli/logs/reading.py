"""Streams the records of a log, in any of the shapes that people bring."""

import codecs
import gzip
import sys
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from functools import lru_cache
from io import BufferedReader
from pathlib import Path
from typing import IO, NamedTuple, cast

from avinas_cli.errors import InputError, Place, StrPath, as_path
from avinas_cli.game.records import MatchRecord
from avinas_cli.logs.decoding import decode_record
from avinas_cli.logs.framing import MOST_BYTES, Frame, Framer
from avinas_cli.logs.stored import open_stored

STDIN = Path("-")
_MEND = "mend or remove this record"


class LoggedMatch(NamedTuple):
    file: Path
    line: int
    record: MatchRecord

    @property
    def place(self) -> Place:
        return Place(self.file, self.line)

    @property
    def folder(self) -> Path:
        return _folder_of(self.file)


@lru_cache(maxsize=1)  # making a path and hashing it takes as long as checking two deals
def _folder_of(log: Path) -> Path:
    return log.parent


# What could not be read goes to such a function, so that the rest still can be.
OnDamage = Callable[[InputError], None]


def refuse(damage: InputError) -> None:
    raise damage


def passing_on(report: Callable[[str], None] | None) -> OnDamage:
    """Returns a handler that passes damage to `report`, or refuses it if there is none."""
    return (lambda damage: report(str(damage))) if report else refuse


def as_paths(paths: Sequence[StrPath]) -> list[Path]:
    if not paths:
        raise InputError("give at least one log or league folder")
    return list(map(as_path, paths))


def read_log(log: Path, on_damage: OnDamage = refuse) -> Iterator[LoggedMatch]:
    """Yields every readable record of a log.

    All else, an empty or absent log included, goes to `on_damage`.
    """
    empty = True
    for item in _read(log):
        empty = False
        if isinstance(item, InputError):
            on_damage(item)
        else:
            yield item
    if empty:
        on_damage(InputError("holds no matches", "give a log that avinas wrote", file=log))


def _read(log: Path) -> Iterator[LoggedMatch | InputError]:
    if log.suffix.lower() in (".yaml", ".yml") or log.name in ("league.json", "standings.json"):
        problem = "this is not a log"
        if log.suffix != ".json":
            problem += " (a table record is for audit, report and a plain replay)"
        yield InputError(problem, "give a league folder, or its matches.jsonl", file=log)
        return
    try:
        with ExitStack() as stack:
            raw = sys.stdin.buffer if log == STDIN else stack.enter_context(open_stored(log))
            head = cast(BufferedReader, raw).peek(2)[:2]
            if head in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE):
                yield InputError("the text is UTF-16", "save it as UTF-8", file=log)
            elif head == b"\x1f\x8b":
                yield from _records(log, cast(IO[bytes], gzip.GzipFile(fileobj=raw)))
            else:
                yield from _records(log, raw)
    except FileNotFoundError:
        yield InputError("there is no such log", "give a log file or a league folder", file=log)
    except (OSError, EOFError, zlib.error) as error:
        yield InputError(
            f"cannot be read in full: {getattr(error, 'strerror', '') or error}", file=log
        )


def _records(log: Path, stream: IO[bytes]) -> Iterator[LoggedMatch | InputError]:
    framer = Framer()
    line = 1
    while piece := stream.readline(MOST_BYTES // 2):
        whole = _whole_record(piece)
        if whole is not None and not framer.carried:
            if not framer.between_records:
                yield _decode(log, framer.abandon())
            framer.skipping = False
            yield LoggedMatch(log, line, whole)
        else:
            if not framer.between_records and framer.starts_anew(piece):
                yield _decode(log, framer.abandon())
            for frame in framer.feed(line, piece):
                yield _decode(log, frame)
        line += piece.endswith(b"\n")
    for frame in framer.finish():
        yield _decode(log, frame)


def _whole_record(piece: bytes) -> MatchRecord | None:
    """The quick and usual case: a line that is exactly one good record."""
    if len(piece) < 100 or not piece.startswith(b"{"):
        return None
    try:
        return decode_record(piece)
    except InputError:
        return None


def _decode(log: Path, frame: Frame) -> LoggedMatch | InputError:
    line, text = frame
    try:
        if isinstance(text, str):
            raise InputError(text)
        return LoggedMatch(log, line, decode_record(text))
    except InputError as error:
        return InputError(error.problem, error.fix or _MEND, file=log, line=line)
