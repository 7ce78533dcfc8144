"""The error that users see, and help with wording it."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

StrPath = str | os.PathLike[str]


class InputError(Exception):
    """Bad usage or unreadable input. The message is one line: the file, the place and the fix."""


class Interrupted(KeyboardInterrupt):
    """The user's own Ctrl-C, as against a KeyboardInterrupt that a bot raises."""


@contextmanager
def as_input_errors() -> Iterator[None]:
    """Inside, a file that cannot be read or written is an InputError like any other."""
    try:
        yield
    except UnicodeEncodeError as error:
        raise InputError(f"{clip(error.object)}: this name is not UTF-8; rename it") from None
    except BrokenPipeError:
        raise
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        raise InputError(f"{place}{error.strerror or error}") from error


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
    """Text from outside, made fit for a one-line message or a log."""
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
