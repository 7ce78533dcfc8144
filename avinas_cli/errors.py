"""The error that users see, and help with wording it."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

StrPath = str | os.PathLike[str]


class InputError(Exception):
    """Bad usage or unreadable input. Its text is one line, as in `league.yaml:3: problem; fix`.

    `file` may be another kind of place, such as an argument of the command.
    """

    def __init__(
        self, problem: str, fix: str = "", *, file: StrPath | None = None, line: int | None = None
    ) -> None:
        self.problem = problem
        self.fix = fix
        self.file = file
        self.line = line or None
        text = self.explanation if file is None else f"{Place(file, line)}: {self.explanation}"
        super().__init__(text)

    @property
    def explanation(self) -> str:
        """The problem and its fix, without the place."""
        return f"{self.problem}; {self.fix}" if self.fix else self.problem

    def at(self, file: StrPath | None, line: int | None = None) -> "InputError":
        """Returns the same error, in another place."""
        return InputError(self.problem, self.fix, file=file, line=line)


class Place(NamedTuple):
    """Where the user wrote something: a file and perhaps a line, or an argument."""

    file: StrPath
    line: int | None = None

    def error(self, problem: str, fix: str = "") -> InputError:
        return InputError(problem, fix, file=self.file, line=self.line)

    def __str__(self) -> str:
        return f"{self.file}:{self.line}" if self.line else str(self.file)


class Interrupted(KeyboardInterrupt):
    """The user's own Ctrl-C, as against a KeyboardInterrupt that a bot raises."""


@contextmanager
def as_input_errors() -> Iterator[None]:
    """Turns a failure to read or write a file, inside this block, into an InputError."""
    try:
        yield
    except UnicodeEncodeError as error:
        raise InputError("this name is not UTF-8", "rename it", file=clip(error.object)) from None
    except BrokenPipeError:
        raise
    except OSError as error:
        raise InputError(error.strerror or str(error), file=error.filename) from error


def as_path(path: StrPath) -> Path:
    if not isinstance(path, str | os.PathLike):
        raise InputError(f"give each file or folder as a path, and not as a {type(path).__name__}")
    return Path(path)


def suggest(word: str, choices: Iterable[str]) -> str:
    """The fix for an unknown word: its nearest neighbour, or else the choices."""
    import difflib  # slow to import, and seldom needed

    known = sorted(choices)
    folded = {choice.casefold(): choice for choice in known}
    if nearest := difflib.get_close_matches(word[:100].casefold(), folded, n=1):
        return f"did you mean {folded[nearest[0]]!r}?"
    if not known:
        return "remove it, as there are none"
    return f"choose from {', '.join(known[:20])}{', ...' if len(known) > 20 else ''}"


def clip(text: str, limit: int = 80) -> str:
    """Makes text from outside fit for a one-line message or a log."""
    return printable(text if len(text) <= limit else text[:limit] + "...")


def printable(text: str) -> str:
    """The text with its control characters spelled out, so that a terminal obeys none of them."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() or c in _JOINERS else ascii(c)[1:-1] for c in text)


def printable_lines(text: str) -> str:
    """The same for text that is to keep its lines and its indentation."""
    lines = text.replace("\r\n", "\n").split("\n")
    return "\n".join("\t".join(map(printable, line.split("\t"))) for line in lines)


_JOINERS = "\u200c\u200d"  # part of ordinary spelling in Persian and in Indic scripts
