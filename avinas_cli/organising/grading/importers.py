"""What Moodle's and Canvas's importers need of a file of marks, and which column takes them."""

import re
from collections.abc import Iterator

from avinas_cli.entrants.course.roster_key import is_canvas_s, participants_of
from avinas_cli.entrants.course.sheet import Sheet
from avinas_cli.errors import InputError, clip, suggest

_AN_ASSIGNMENT = re.compile(r".+ \(\d+\)")  # Canvas puts its id after the title


def column_for_marks(sheet: Sheet, given: str | None) -> str:
    """The title that was given, or the obvious one. Only your own list can get a new column."""
    if is_canvas_s(sheet):
        choices = list(filter(_AN_ASSIGNMENT.fullmatch, sheet.titles))
    else:
        choices = list(filter(None, map(sheet.titled, ("grade", "mark"))))
    if given is None:
        if len(choices) != 1:
            fix = f"give --column, and {suggest('', choices or filter(None, sheet.titles))}"
            raise InputError("it is not clear which column takes the marks", fix, file=sheet.file)
        return choices[0]
    without_id = [one for one in choices if one.rpartition(" (")[0].casefold() == given.casefold()]
    title = without_id[0] if len(without_id) == 1 else sheet.titled(given.casefold())
    if is_canvas_s(sheet) and title not in choices:
        problem = f"--column: {clip(given)!r} is none of its assignments"
        raise InputError(problem, suggest(given, choices), file=sheet.file)
    if participants_of(sheet) and not title:
        problem = f"--column: it has no column {clip(given)!r}"
        raise InputError(problem, suggest(given, sheet.titles), file=sheet.file)
    return title or given


def require_importable(sheet: Sheet, top_mark: float) -> None:
    """Raises InputError if Moodle would pass over marks without a word."""
    if not participants_of(sheet):
        return
    if (scale := sheet.titled("scale")) and any(sheet.column(scale)):
        problem = "this assignment is graded on a scale of words"
        raise InputError(problem, "set its grade type to points", file=sheet.file)
    if (title := sheet.titled("maximum grade")) and top_mark > _least(sheet.column(title)):
        problem = f"Moodle takes no mark above its {title} of {_least(sheet.column(title)):g}"
        raise InputError(problem, f"give no --mark as high as {top_mark:g}", file=sheet.file)


def import_warnings(sheet: Sheet, column: str, top_mark: float) -> Iterator[str]:
    if sheet.titled("identifier") and participants_of(sheet):
        if not sheet.titled("last modified (grade)") or column != sheet.titled("grade"):
            yield "Moodle takes only a worksheet with the columns Grade and Last modified (grade)"
        if (title := sheet.titled("grade can be changed")) and "No" in sheet.column(title):
            yield f"Moodle will pass over the rows whose {title!r} is No"
    elif is_canvas_s(sheet):
        if not sheet.titled("section"):
            yield "Canvas takes only a gradebook that has its column Section"
        points = [row for row in sheet.rows if "Points Possible" in row.cells.values()]
        if top_mark > (most := _least([row.cells[column] for row in points])):
            yield f"the top mark is {top_mark:g}, but {column} has only {most:g} points"


def _least(cells: list[str]) -> float:
    numbers = (cell.replace(",", ".") for cell in cells if re.fullmatch(r"\d+([.,]\d+)?", cell))
    return min(map(float, numbers), default=float("inf"))


def decimal_sign_of(sheet: Sheet) -> str:
    """The decimal sign of the sheet's own numbers."""
    cells = (cell for row in sheet.rows for cell in row.cells.values())
    return "," if any(re.fullmatch(r"\d+,\d\d?", cell) for cell in cells) else "."
