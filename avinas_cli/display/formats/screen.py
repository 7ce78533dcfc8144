"""Fits text to a terminal, and colours it. Whatever comes here is printable already."""

import os
import re
from collections.abc import Iterator
from enum import Enum
from typing import NamedTuple, TextIO

import click

_COMMAND = re.compile(
    r"(?P<indent> *)(?P<lead>\.\.\. and [\d,]+ more: |To see it again: )?"
    r"(?P<command>avinas \w+ .*)"
)
# A word with the spaces before it. What is in backticks is one word, and so is each wide letter.
_WORD = re.compile(r" *(?:`[^`]*`\S*|[\u2e80-\ud7ff]|[^ \u2e80-\ud7ff]+)")
_SHELL_WORD = re.compile(r"""(?:'[^']*'|"[^"]*"|\S)+""")
_CARD = re.compile(r"\b([789TJQKA])([CSHD])\b")


class Tone(Enum):
    """What a colour means."""

    GOOD = "green"  # a winner, or a clean audit
    BAD = "red"  # a finding or a mistake
    WARNING = "yellow"


class Screen(NamedTuple):
    width: int
    has_colour: bool

    @classmethod
    def of(cls, stream: TextIO) -> "Screen | None":
        """None for a pipe or a file, which gets everything, plain."""
        if not stream.isatty():
            return None
        try:
            columns = os.get_terminal_size(stream.fileno()).columns
        except OSError:
            columns = 0
        given = os.environ.get("COLUMNS", "")
        width = int(given) if given.isdecimal() else columns
        is_plain = os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb"
        return cls(max(width or 80, 40), not is_plain)

    def tinted(self, text: str, tone: Tone | None) -> str:
        return click.style(text, fg=tone.value, bold=True) if tone and self.has_colour else text

    def with_suits(self, text: str, trump: str | None) -> str:
        """Hearts and diamonds are red, and trumps are bold and underlined."""

        def styled(card: re.Match[str]) -> str:
            is_trump = bool(trump) and (card[1] in "QJ" or card[2] == trump)
            colour = "red" if card[2] in "HD" else None
            return click.style(
                card[0], fg=colour, bold=is_trump or None, underline=is_trump or None
            )

        return _CARD.sub(styled, text) if self.has_colour else text

    def wrapped(self, line: str) -> list[str]:
        """No word is split, so a path or a hash can still be copied."""
        if line.isascii() and len(line) <= self.width:
            return [line]
        from wcwidth import wcswidth  # slow to import

        if wcswidth(line) > self.width and (parts := _COMMAND.fullmatch(line)):
            lead = [parts["indent"] + parts["lead"].rstrip()] if parts["lead"] else []
            return [*lead, *self._command_lines(parts["command"], parts["indent"] or "  ")]
        indent, lines = " " * (len(line) - len(line.lstrip(" "))), [""]
        for word in _WORD.findall(line):
            if lines[-1] and wcswidth(lines[-1] + word) > self.width:
                lines.append(indent + word.lstrip(" "))
            else:
                lines[-1] += word
        return lines

    def _command_lines(self, command: str, indent: str) -> Iterator[str]:
        """They can be pasted into a shell as they are. Windows' shells have no such way."""
        first, *words = _SHELL_WORD.findall(command)
        line = indent + first
        for word in words:
            if len(f"{line} {word} \\") > self.width and os.name != "nt":
                yield f"{line} \\"
                line = f"{indent} "
            line += f" {word}"
        yield line
