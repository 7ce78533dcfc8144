"""What Moodle's and Canvas's importers need of a file of marks, and which column takes them."""

import re
from collections.abc import Iterator

from avinas_cli.entrants.course.roster_key import is_canvas_s, participants_of
from avinas_cli.entrants.course.sheet import Sheet
from avinas_cli.errors import InputError, clip, suggest

_AN_ASSIGNMENT = re.compile(r".+ \(\d+\)")  # Canvas puts its id after the title
_OF_STUDENTS_IDS = re.compile(r"\bid\b|^student (number|no|nr)\b", re.I)
_SHOWN_BY_MOODLE = re.compile("maximum grade|last modified", re.I)
_A_MARK = re.compile(r"|-|EX|Needs Grading|\d{1,3}([.,]\d+)?")


def column_for_marks(sheet: Sheet, given: str | None) -> str:
    """The title that was given, or the obvious one."""
    if is_canvas_s(sheet):
        choices = list(filter(_AN_ASSIGNMENT.fullmatch, sheet.titles))
    else:
        choices = list(filter(None, map(sheet.titled, ("grade", "mark"))))
    if given is None:
        if len(choices) != 1:
            fix = "add an empty column titled `mark`"
            if choices := choices or _fit_for_marks(sheet):
                fix = f"give --column, and {suggest('', choices)}"
            raise InputError("it is not clear which column takes the marks", fix, file=sheet.file)
        return choices[0]
    choices = choices if is_canvas_s(sheet) else _fit_for_marks(sheet)
    # Canvas and Blackboard add an id after an assignment's title.
    wanted = re.compile(rf"{re.escape(given)}( [(\[].*)?", re.I)
    if len(fitting := list(filter(wanted.fullmatch, choices))) != 1 and given not in fitting:
        fix = suggest(given, choices) if choices else "add an empty column with that title"
        raise InputError(f"--column: {clip(given)!r} is no column for marks", fix, file=sheet.file)
    return given if given in fitting else fitting[0]


def _fit_for_marks(sheet: Sheet) -> list[str]:
    """The columns of numbers, less those that say who is who, and those that Moodle only shows."""

    def has_ids(title: str) -> bool:
        cells = sheet.column(title)
        return bool(_OF_STUDENTS_IDS.search(title)) and all(cells) and len(set(cells)) == len(cells)

    titles = (title for title in _of_numbers(sheet) if not has_ids(title))
    return [title for title in titles if not _SHOWN_BY_MOODLE.match(title)]


def _of_numbers(sheet: Sheet) -> list[str]:
    """The titles of the columns that hold nothing but marks, if anything."""
    return [
        title
        for title in sheet.titles
        if title and all(_A_MARK.fullmatch(cell) for cell in sheet.column(title))
    ]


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
    signs = {sign for title in _of_numbers(sheet) for sign in "".join(sheet.column(title))}
    return "," if "," in signs and "." not in signs else "."
