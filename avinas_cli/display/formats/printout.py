"""The one way to print: a result is a `Printout`, and `lines_of` gives it in any format."""

import math
import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from enum import StrEnum
from typing import NamedTuple

from avinas_cli.display.formats.fitting import fitted_table
from avinas_cli.display.formats.screen import Screen, Tone
from avinas_cli.display.formats.tables import (
    Column,
    Row,
    aligned_table,
    csv_lines,
    json_lines,
    json_text,
    markdown_lines,
    markdown_text,
)
from avinas_cli.errors import printable


class Style(StrEnum):
    TABLE = "table"
    JSON = "json"
    CSV = "csv"
    MARKDOWN = "markdown"


class Grid(NamedTuple):
    """A table. One that `is_endless` is never held whole, and so is not aligned."""

    rows: Iterable[Row]
    columns: Sequence[Column]
    is_endless: bool = False


class Paragraphs(NamedTuple):
    """Lines that Markdown must not run together."""

    lines: Iterable["str | Tinted"]


class Drawing(NamedTuple):
    """Lines that must keep their spacing."""

    lines: Iterable[str]


class Either(NamedTuple):
    """Where a terminal and a document each call for their own."""

    terminal: Iterable["Block"]
    markdown: Iterable["Block"] = ()


class Tinted(NamedTuple):
    """One line, which a terminal shows in colour."""

    text: str
    tone: Tone | None


class CardLines(NamedTuple):
    """Lines that keep their spacing, and whose cards a terminal colours."""

    lines: Iterable[str]
    trump: str | None


class Detail(NamedTuple):
    """A terminal that is narrower than `width` gets the lines `instead`, and not the blocks."""

    blocks: Iterable["Block"]
    instead: Sequence[str] = ()
    width: float = math.inf


# A `str` is one line of text.
Block = str | Grid | Paragraphs | Drawing | Either | Tinted | CardLines | Detail


class Rows(NamedTuple):
    keys: Sequence[str]
    rows: Iterable[Row]
    is_for_a_spreadsheet: bool = False  # Excel reads accents right only after a byte order mark


class Streamed(NamedTuple):
    """A list of any length: a whole JSON document, or a value at the top of one."""

    items: Iterable[object]


class Printout(ABC):
    """Only the method for the chosen format is called."""

    @abstractmethod
    def document(self) -> object:
        """For JSON."""

    def rows(self) -> Rows | None:
        """For CSV. With none, that gets the text."""
        return None

    @abstractmethod
    def blocks(self) -> Iterable[Block]:
        """For a terminal, and for Markdown."""

    def remarks(self) -> Iterable[str]:
        """What the blocks say that a reader of the CSV must know too."""
        return ()

    def closing(self) -> Sequence[str]:
        """What the command did. It follows a table, and in other formats goes to stderr."""
        return ()


def lines_of(printout: Printout, style: Style, screen: Screen | None = None) -> Iterator[str]:
    """For stdout. Only the table format is fitted to a `screen`."""
    if style is Style.JSON:
        yield from _json_lines(printout.document())
    elif style is Style.CSV and (rows := printout.rows()):
        yield from _csv_lines(rows)
    elif style is Style.MARKDOWN:
        yield from _markdown_lines(printout.blocks())
    else:
        is_empty = True
        for line in _terminal_lines(printout.blocks(), screen):
            is_empty = False
            yield line
        if style is Style.TABLE and (closing := printout.closing()):
            yield from _terminal_lines(closing if is_empty else ["", *closing], screen)


def asides_of(printout: Printout, style: Style) -> Iterator[str]:
    """For stderr: what the format has no room for."""
    if style is Style.CSV:
        yield from printout.remarks()
    if style is not Style.TABLE:
        yield from filter(None, printout.closing())


def _csv_lines(rows: Rows) -> Iterable[str]:
    if not rows.is_for_a_spreadsheet:
        return csv_lines(rows.rows, rows.keys)
    titles, *lines = csv_lines(rows.rows, rows.keys)
    is_plain = all(line.isascii() for line in (titles, *lines))
    return [titles if is_plain else f"\ufeff{titles}", *lines]


def _terminal_lines(blocks: Iterable[Block], screen: Screen | None) -> Iterator[str]:
    for block in blocks:
        if isinstance(block, Either):
            yield from _terminal_lines(block.terminal, screen)
        elif isinstance(block, Paragraphs):
            yield from _terminal_lines(block.lines, screen)
        elif screen:
            yield from _on_screen(block, screen)
        elif isinstance(block, Detail):
            yield from _terminal_lines(block.blocks, None)
        elif isinstance(block, Grid):
            yield aligned_table(block.rows, block.columns)
        elif isinstance(block, str | Tinted):
            yield printable(block if isinstance(block, str) else block.text)
        else:
            yield from map(printable, block.lines)


def _on_screen(
    block: str | Grid | Drawing | Tinted | CardLines | Detail, screen: Screen
) -> Iterable[str]:
    if isinstance(block, str):
        return screen.wrapped(printable(block))
    if isinstance(block, Tinted):
        return (screen.tinted(line, block.tone) for line in screen.wrapped(printable(block.text)))
    if isinstance(block, Grid):
        return fitted_table(block.rows, block.columns, screen)
    if isinstance(block, Detail):
        return _terminal_lines(
            block.blocks if screen.width >= block.width else block.instead, screen
        )
    lines = (part for line in block.lines for part in screen.wrapped(printable(line)))
    if isinstance(block, CardLines):
        return (screen.with_suits(line, block.trump) for line in lines)
    return lines


def _markdown_lines(blocks: Iterable[Block]) -> Iterator[str]:
    for block in blocks:
        if isinstance(block, str):
            yield markdown_text(printable(block))
        elif isinstance(block, Grid) and block.is_endless:
            yield from markdown_lines(block.rows, block.columns)
        elif isinstance(block, Grid):
            yield aligned_table(block.rows, block.columns, markdown=True)
        elif isinstance(block, Either):
            yield from _markdown_lines(block.markdown)
        elif isinstance(block, Tinted):
            yield from _markdown_lines([block.text])
        elif isinstance(block, Detail):
            yield from _markdown_lines(block.blocks)
        elif isinstance(block, Drawing | CardLines):
            yield from (f"    {printable(line)}" for line in block.lines)
        elif paragraphs := list(_markdown_lines(block.lines)):
            yield "\n\n".join(paragraphs)


def _json_lines(document: object) -> Iterator[str]:
    if isinstance(document, Streamed):
        yield from json_lines(document.items)
    elif isinstance(document, dict) and any(isinstance(v, Streamed) for v in document.values()):
        yield "{"
        for number, (key, value) in enumerate(document.items(), 1):
            comma = "," if number < len(document) else ""
            if isinstance(value, Streamed):
                lines = json_lines(value.items, start=f"{json_text(key)}: [", end=f"]{comma}")
                yield from (f"  {line}" for line in lines)
            else:
                yield re.sub("(?m)^", "  ", f"{json_text(key)}: {json_text(value)}{comma}")
        yield "}"
    else:
        yield json_text(document)
