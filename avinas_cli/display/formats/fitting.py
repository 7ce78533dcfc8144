"""Fits a table to a terminal, by leaving out its least useful columns."""

import re
from collections.abc import Iterable, Iterator, Sequence

from avinas_cli.display.formats.screen import Screen
from avinas_cli.display.formats.tables import Column, Row

_NOTHING = re.compile(r"[+-]?[0.]*%?")
_LEAST_TEXT_WIDTH = 10
_TELLS_OF_TROUBLE = 2  # the highest `spare` of such a column


def fitted_table(rows: Iterable[Row], columns: Sequence[Column], screen: Screen) -> Iterator[str]:
    from tabulate import tabulate  # slow to import, and the other formats do without it
    from wcwidth import wcswidth

    rows = list(rows)
    cells = [[column.text(row) for row in rows] for column in columns]
    widths = {
        at: max([wcswidth(column.title) + 2, *map(wcswidth, cells[at])])
        for at, column in enumerate(columns)
        if not (column.spare and all(map(_NOTHING.fullmatch, cells[at])))
    }

    def excess() -> int:
        return sum(widths.values()) + 2 * (len(widths) - 1) - screen.width

    left_out = []
    # A long name takes several lines before a column that tells of trouble is left out.
    for least_spare, least_width in ((_TELLS_OF_TROUBLE + 1, 20), (1, _LEAST_TEXT_WIDTH)):
        for at in sorted(widths, key=lambda at: -columns[at].spare):
            if columns[at].spare >= least_spare and excess() > 0:
                left_out.append(at)
                del widths[at]
        least = {at: max(wcswidth(columns[at].title) + 2, least_width) for at in widths}
        while excess() > 0 and (wide := [at for at in widths if widths[at] > least[at]]):
            widths[max(wide, key=widths.__getitem__)] -= 1

    def cell(at: int, number: int) -> str:
        tone = tone_of(rows[number]) if (tone_of := columns[at].tone) else None
        return "\n".join(
            screen.tinted(line, tone) for line in _lines(cells[at][number], widths[at])
        )

    yield tabulate(
        [[cell(at, number) for at in widths] for number in range(len(rows))],
        [columns[at].title for at in widths],
        colalign=["left" if columns[at].left else "right" for at in widths] if rows else None,
        disable_numparse=True,
    )
    if left_out:
        titles = ", ".join(columns[at].title for at in sorted(left_out))
        yield from screen.wrapped(f"No room for: {titles}. A pipe, such as `| cat`, has them all.")


def _lines(text: str, width: int) -> list[str]:
    from wcwidth import wcswidth

    lines = [""]
    for word in re.findall(r"[^ ~/]*[ ~/]?", text):
        if lines[-1] and wcswidth(lines[-1] + word.rstrip()) > width:
            lines.append("")
        for letter in word:
            if letter != " " and wcswidth(lines[-1] + letter) > width:
                lines.append("")
            lines[-1] += letter
    return [line.rstrip() for line in lines]
