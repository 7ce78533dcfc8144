"""Results go to stdout, and everything else to stderr."""

import io
import os
import sys
from collections.abc import Iterable
from functools import cache
from typing import Any, TextIO

from avinas_cli._build import slow_solver_warning
from avinas_cli.display.formats.printout import Printout, Style, asides_of, lines_of
from avinas_cli.display.formats.screen import Screen, Tone
from avinas_cli.errors import printable

_TONES = {"error": Tone.BAD, "warning": Tone.WARNING}


class _Stderr(io.FileIO):
    def write(self, data: Any) -> int:
        """Writes to stderr, and ignores a failure.

        There is nowhere to report one, and the work is worth finishing.
        """
        try:
            return super().write(data) or len(data)
        except OSError:
            return len(data)


def prepare_streams() -> None:
    """A closed stream becomes an empty one, or the next file to be opened would take its place."""
    for descriptor in range(3):
        try:
            os.fstat(descriptor)
        except OSError:
            discard(descriptor)
    sys.stdin = sys.stdin or os.fdopen(0, closefd=False)
    sys.stdout = sys.stdout or os.fdopen(1, "w", closefd=False)
    if not (sys.stderr and sys.stderr.isatty()):
        raw = io.BufferedWriter(_Stderr(2, "w", closefd=False))
        sys.stderr = io.TextIOWrapper(raw, line_buffering=True)
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")


def discard(descriptor: int) -> None:
    nothing = os.open(os.devnull, os.O_RDWR)
    if nothing != descriptor:
        os.dup2(nothing, descriptor)
        os.close(nothing)
    os.set_inheritable(descriptor, True)


@cache
def claim_stdout() -> TextIO:
    """Returns the real stdout, and sends everything else that is printed to stderr.

    A command calls this before it runs bots, so that they cannot print into its result.
    """
    sys.stdout.flush()
    stream = os.fdopen(os.dup(1), "w", encoding="utf-8", errors="backslashreplace")
    os.dup2(2, 1)
    return stream


def emit(printout: Printout, style: str) -> None:
    """Print a command's result in the format that was asked for."""
    lines_to_stdout(lines_of(printout, Style(style), Screen.of(claim_stdout())))
    for aside in asides_of(printout, Style(style)):
        to_stderr(aside)


def lines_to_stdout(lines: Iterable[str]) -> None:
    for line in lines:
        to_stdout(line, flush=False)
    to_stdout("", end="")


def to_stdout(text: str, end: str = "\n", flush: bool = True) -> None:
    try:
        print(text, end=end, file=claim_stdout(), flush=flush)
    except OSError as error:
        discard(claim_stdout().fileno())  # or what is left in the buffer would fail again at exit
        raise OSError(error.errno, error.strerror, "standard output") from None


def bytes_to_stdout(content: bytes) -> None:
    """Writes a file's content as it is, with its own line endings."""
    claim_stdout().buffer.write(content)
    to_stdout("", end="")


def write_stderr(text: str) -> None:
    try:
        print(text, end="", file=sys.stderr, flush=True)
    except OSError:  # the terminal has gone
        discard(2)


class StatusLine:
    """The last line of a terminal, which is redrawn in place. A message takes its place."""

    is_shown = False

    @classmethod
    def show(cls, text: str) -> None:
        cls.is_shown = True
        write_stderr(f"\r{text}\x1b[K")

    @classmethod
    def clear(cls) -> None:
        if cls.is_shown:
            cls.is_shown = False
            write_stderr("\r\x1b[K")


def to_stderr(message: str) -> None:
    """Prints a message on stderr.

    On a terminal its first word may get a colour, and it is wrapped unless it is an error or has a
    command.
    """
    text = printable(message)
    if screen := Screen.of(sys.stderr):
        word, colon, _ = text.partition(":")
        text = text if word == "error" or ": avinas " in text else "\n".join(screen.wrapped(text))
        text = (
            screen.tinted(word, _TONES[word]) + text[len(word) :]
            if colon and word in _TONES
            else text
        )
    StatusLine.clear()
    write_stderr(f"{text}\n")


@cache
def to_stderr_once(message: str) -> None:
    to_stderr(message)


def warn_of_slow_solver() -> None:
    if warning := slow_solver_warning():
        to_stderr_once(warning)


def lines_to_stderr(text: str) -> None:
    """Pass on what bots printed."""
    for line in text.splitlines():
        write_stderr(f"{printable(line)}\n")


class Errors:
    """Reports damage in a log as it is found, so that the rest can still be read."""

    MOST_TOLD = 100

    def __init__(self) -> None:
        self.count = 0

    def __call__(self, damage: object) -> None:
        self.count += 1
        if self.count <= self.MOST_TOLD:
            to_stderr(f"error: {damage}")

    def finish(self, code: int = 0) -> None:
        """Exits with this code, or with 2 if anything could not be read."""
        if self.count > self.MOST_TOLD:
            to_stderr(f"error: ... and {self.count - self.MOST_TOLD:,} more like these")
        sys.exit(2 if self.count else code)
