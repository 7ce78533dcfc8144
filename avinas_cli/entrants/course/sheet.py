"""Reads a spreadsheet's CSV file, and writes it back with one column changed and all else kept."""

import csv
import io
import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice, takewhile
from pathlib import Path
from typing import NamedTuple

from avinas_cli.errors import InputError
from avinas_cli.game.seeds import normalise

MOST_BYTES = 2**24
_MOST_HEADINGS = 20  # lines above the titles
_BOM = "\ufeff"
_OUR_TITLES = {"submission", "entrant", "alias"}
_USUAL_TITLES = {*_OUR_TITLES, "name", "team", "identifier", "full name", "student", "id"}


class Line(NamedTuple):
    number: int  # of its last line in the file
    cells: dict[str, str]  # by title
    span: slice  # of the file's lines, since a cell may hold several


class Sheet(NamedTuple):
    file: Path
    titles: list[str]  # a column that has none has ""
    rows: list[Line]
    separator: str
    text: list[str]  # the file's lines, as they came

    def titled(self, *wanted: str) -> str | None:
        """The first of these titles that it has, in its own letter case."""
        return next((own for one in wanted for own in self.titles if own.casefold() == one), None)

    def column(self, title: str) -> list[str]:
        return [row.cells[title] for row in self.rows]

    def with_column(self, title: str, cells: Mapping[int, str]) -> str:
        """The file's text with these numbers in that column, for the rows at these lines."""
        place = self.titles.index(title)
        text = list(self.text)
        for number, _, span in (row for row in self.rows if row.number in cells):
            record = self._with_cell("".join(text[span]), place, cells[number])
            text[span] = [record] + [""] * (span.stop - span.start - 1)
        return "".join(text)

    def _with_cell(self, record: str, place: int, cell: str) -> str:
        body, separator = record.rstrip("\r\n"), self.separator
        pattern = f'({_BOM}? *+(?:"(?:[^"]++|"")*+")?[^{separator}]*){separator}'
        cells = re.findall(pattern, body + separator)
        cells += [""] * (place + 1 - len(cells))
        cells[place] = f'"{cell}"' if separator in cell else cell
        return separator.join(cells) + record[len(body) :]


def read_sheet(file: Path) -> Sheet:
    try:
        if file.stat().st_size > MOST_BYTES:
            raise InputError(f"a roster may be at most {MOST_BYTES >> 20} MB", file=file)
        return parse_sheet(file.read_bytes().decode(), file)
    except (UnicodeDecodeError, csv.Error):
        raise InputError("it is not UTF-8 text", 'save it as "CSV UTF-8"', file=file) from None
    except FileNotFoundError:
        raise InputError("there is no such roster", "correct the path", file=file) from None


def parse_sheet(text: str, file: Path) -> Sheet:
    csv.field_size_limit(MOST_BYTES)  # a cell may hold pasted code
    lines = list(io.StringIO(text, newline=""))
    plain = [normalise(re.sub(r"\r\n?", "\n", line.removeprefix(_BOM))) for line in lines]
    start, separator = _titles_in(plain)
    if not (records := list(_records(plain, start, separator))):
        fix = "give a row of titles, and a row for each author"
        raise InputError("it is empty", fix, file=file)
    (_, titles), *others = records
    folded = [title.casefold() for title in titles if title]
    if len(set(folded)) < len(folded):
        raise InputError("two columns have the same title", "rename one", file=file)
    padding = [""] * len(titles)
    rows = [
        Line(span.stop, dict(zip(titles, [*cells, *padding], strict=False)), span)
        for span, cells in others
    ]
    return Sheet(file, titles, rows, separator, lines)


def _records(lines: Sequence[str], start: int, separator: str) -> Iterator[tuple[slice, list[str]]]:
    """The rows that are not empty from that line on, each with the lines that it takes up."""
    reader = csv.reader(islice(lines, start, None), delimiter=separator, skipinitialspace=True)
    first = start
    for row in reader:
        span, first = slice(first, start + reader.line_num), start + reader.line_num
        if any(cells := [cell.strip() for cell in row]) and not cells[0].lower().startswith("sep="):
            yield span, cells


def _titles_in(lines: Sequence[str]) -> tuple[int, str]:
    """The line of the titles, and the separator that splits it. Headings above are passed over."""
    # A cell of several lines may hold anything, so the search ends at the first.
    top = takewhile(lambda line: line.count('"') % 2 == 0, lines[:_MOST_HEADINGS])
    candidates = []
    for at, _ in enumerate(top):
        for separator in ",;\t":
            records = list(islice(_records(lines, at, separator), 2))
            if not records or records[0][0].start != at:
                continue
            titles, below = records[0][1], records[-1][1]
            is_usual = not _USUAL_TITLES.isdisjoint(map(str.casefold, titles))
            is_split = sum(map(bool, titles)) > 1
            fits = _width(titles) >= _width(below) and (is_usual or len(below) > 1)
            # To pass over such a row would publish real names, so the last of them wins.
            ours = at + 1 if is_split and _OUR_TITLES & set(map(str.casefold, titles)) else 0
            rank = (ours, is_usual and is_split and fits, is_usual, is_split and fits)
            candidates.append((rank, -at, _width(titles), separator))
    _, line, _, separator = max(candidates, key=lambda one: one[:3], default=((), 0, 0, ","))
    return -line, separator


def _width(cells: list[str]) -> int:
    return max(at for at, cell in enumerate(cells, 1) if cell)
