"""Rows of data as a table, CSV, Markdown or JSON. Text from users stays text in each."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache, partial
from typing import Any, NamedTuple

import msgspec

from avinas_cli.display.formats.screen import Tone
from avinas_cli.errors import printable

Row = Any  # a mapping, or an object with attributes

_PLAIN = re.compile(r"[\w?][\w ?~/.:-]*", re.ASCII)


class Column(NamedTuple):
    title: str
    cell: str | Callable[[Row], object]  # a key of the row, or a function of it
    left: bool = False
    spare: int = 0  # on a terminal, the column with the highest is the first to be left out
    tone: Callable[[Row], Tone | None] | None = None

    def text(self, row: Row) -> str:
        value = _value(row, self.cell) if isinstance(self.cell, str) else self.cell(row)
        return "" if value is None else printable(str(value))


def _value(row: Row, key: str) -> object:
    return row.get(key) if isinstance(row, dict) else getattr(row, key)


def aligned_table(rows: Iterable[Row], columns: Sequence[Column], markdown: bool = False) -> str:
    from tabulate import tabulate  # slow to import, and the other formats do without it

    escape = markdown_text if markdown else str
    cells = [[escape(column.text(row)) for column in columns] for row in rows]
    return tabulate(
        cells,
        [escape(printable(column.title)) for column in columns],
        tablefmt="pipe" if markdown else "simple",
        colalign=["left" if column.left else "right" for column in columns] if cells else None,
        disable_numparse=True,
    )


def markdown_text(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|~&]", r"\\\g<0>", text)


def markdown_lines(rows: Iterable[Row], columns: Sequence[Column]) -> Iterator[str]:
    """A table of any length, which is not aligned because it is never held whole."""
    yield f"| {' | '.join(column.title for column in columns)} |"
    yield "|" + "---|" * len(columns)
    for row in rows:
        yield f"| {' | '.join(markdown_text(column.text(row)) for column in columns)} |"


def csv_lines(rows: Iterable[Row], keys: Sequence[str]) -> Iterator[str]:
    yield csv_line(keys)
    for row in rows:
        cell = row.get if isinstance(row, dict) else partial(getattr, row)
        yield ",".join([_csv_cell(cell(key)) for key in keys])


def csv_line(cells: Sequence[str | int | None]) -> str:
    """For an export, in which most cells come again and again."""
    return ",".join(map(_recent_csv_cell, cells))


def _csv_cell(value: object) -> str:
    if isinstance(value, list):
        value = " ".join(value)
    if not isinstance(value, str):
        return "" if value is None else str(value).lower()
    if _PLAIN.fullmatch(value):
        return value
    # No formula, even where a spreadsheet takes the semicolon for its separator.
    text = re.sub(r"""(^|;)(?=[\s"]*[=+@-])""", r"\1'", printable(value))
    return '"' + text.replace('"', '""') + '"' if re.search('[,;"]', text) else text


_recent_csv_cell = lru_cache(maxsize=1024, typed=True)(_csv_cell)


def json_text(document: object, indent: int = 2) -> str:
    text = msgspec.json.format(msgspec.json.encode(document), indent=indent).decode()
    # JSON leaves these control characters bare, but terminals obey them.
    return re.sub("[\x7f-\x9f]", lambda found: f"\\u{ord(found[0]):04x}", text)


def json_lines(rows: Iterable[object], start: str = "[", end: str = "]") -> Iterator[str]:
    """An array of any length, with a row to each line."""
    return json_array((json_text(row, 0) for row in rows), start, end)


def json_array(items: Iterable[str], start: str = "[", end: str = "]") -> Iterator[str]:
    line, comma = start, ""
    for item in items:
        yield line + comma
        line, comma = f"  {item}", ","
    yield line
    yield end


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"
