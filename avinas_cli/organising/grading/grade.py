"""`avinas grades`: fills one column of a course site's file with marks."""

import re
import statistics
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from avinas_cli.entrants.course.sheet import Line, Sheet, read_sheet
from avinas_cli.errors import InputError, clip
from avinas_cli.logs.reading import refuse
from avinas_cli.organising.grading import importers
from avinas_cli.organising.grading.marks import marks_of
from avinas_cli.organising.grading.rows import authors_by_row
from avinas_cli.results.lookup import public_name
from avinas_cli.results.open_results import Results, open_results
from avinas_cli.results.register import Author
from avinas_cli.stats.compute_standings import add_counted
from avinas_cli.stats.counted_matches import CountedMatches
from avinas_cli.stats.pooling import Pool
from avinas_cli.stats.tally import Record


class Graded(NamedTuple):
    text: str  # the file, with its marks
    notes: list[str]  # for the lecturer


def grade(path: Path, file: Path, fixed: Mapping[str, float], column: str | None) -> Graded:
    results, sheet, top_mark = open_results(path), read_sheet(file), max(fixed.values())
    column = importers.column_for_marks(sheet, column)
    importers.require_importable(sheet, top_mark)
    pool = _pool_of(results)
    fixed = {public_name(name, [path]): mark for name, mark in fixed.items()}
    marks = marks_of(pool.tally, fixed)
    authors = results.register or [Author(name, name) for name in pool.tally.records]
    if not (by_row := authors_by_row(sheet, column, authors)):
        fix = "give the file that was its roster, or a newer export of the same assignment"
        raise InputError("no row is of an author in this league", fix, file=file)

    earned = {n: marks[one.name] for n, one in by_row.items() if _has_played(one, marks)}
    sign = importers.decimal_sign_of(sheet)
    excused = {row.number for row in sheet.rows if row.cells[column].upper() == "EX"}
    cells = dict.fromkeys(by_row, "")
    cells |= {number: f"{mark.value:.2f}".replace(".", sign) for number, mark in earned.items()}
    cells = {number: cell for number, cell in cells.items() if number not in excused}
    notes = [f"warning: {text}" for text in importers.import_warnings(sheet, column, top_mark)]
    if results.competition and results.competition.is_an_open_season:
        notes.append("warning: the season is still open; `avinas season` with --close ends it")
    for name in (
        results.rulings.waiting_admissions(results.competition) if results.competition else ()
    ):
        notes.append(f"warning: {name} is admitted, and plays when you call `avinas season`")
    if old := sum(bool(row.cells[column]) for row in sheet.rows if cells.get(row.number)):
        notes.append(f"warning: {old} marks that were in the column have been replaced")
    luck = statistics.median([mark.luck for mark in earned.values()] or [0])
    notes.append(
        f"Marked {len(earned)} of {len(by_row)} in the column {clip(column)}. Luck could move a"
        f" typical mark by {luck:.1f} either way, and more rounds would lessen that."
    )

    doubts, with_rows = [], set(map(id, by_row.values()))
    for row in sheet.rows:
        if author := by_row.get(row.number):
            reasons = list(_doubts_about(author, pool.tally.records.get(author.name), results))
            reasons += _doubts_in(row, sheet, column, cells)
            if reasons:
                doubts.append(f"{author.submission} (line {row.number}): {'; '.join(reasons)}")
        elif all(who := list(row.cells.values())[:2]):  # unlike Canvas's Points Possible
            said = "it was not in the league's roster, and is as it came"
            doubts.append(f"{clip(', '.join(who))} (line {row.number}): {said}")
    for author in authors:
        if id(author) not in with_rows and author.file and _has_played(author, marks):
            mark = marks[author.name].value
            doubts.append(f"{author.submission}: it earned {mark:.2f}, but has no row in this file")
    notes += ["Look at these yourself:", *(f"  {one}" for one in doubts)] if doubts else []
    return Graded(sheet.with_column(column, cells), notes)


def _pool_of(results: Results) -> Pool:
    source, pool = CountedMatches(results), Pool()
    add_counted(source, pool, refuse)
    if not source.is_finished:
        raise InputError("it is unfinished", "play the rest first", file=results.path)
    return pool


def _has_played(author: Author, marks: Mapping[str, object]) -> bool:
    return author.name in marks and not author.left_out


def _doubts_in(row: Line, sheet: Sheet, column: str, marks: Mapping[int, str]) -> Iterator[str]:
    """What the row's own cells give cause to look at. `marks` are by the rows' numbers."""
    mark, status = marks.get(row.number), row.cells.get(sheet.titled("status") or "\n", "")
    if mark is None:
        yield "it is excused, and stays so"
    elif not mark and row.cells[column]:
        yield f"its old mark of {clip(row.cells[column])} has been taken out"
    if mark and re.search(r"\blate\b|No submission|overdue", status):
        yield f"its status is {clip(status)!r}"
    of_teams = ("team", "group") if row.cells.get("Identifier") else ("team",)
    if (title := sheet.titled(*of_teams)) and (team := row.cells[title]).strip("-"):
        theirs = {marks.get(other.number) for other in sheet.rows if other.cells[title] == team}
        if len(theirs) > 1:
            yield f"not all in {clip(team)} have the same mark"


def _doubts_about(author: Author, record: Record | None, results: Results) -> Iterator[str]:
    """What a lecturer should know before giving this author a mark, or none."""
    if author.name in results.rulings.disqualified:
        yield "no mark, since it is disqualified"
    elif author.left_out or not record:
        yield f"no mark: {author.left_out or 'it has no match that counts'}"
    else:
        if record.forfeits:
            yield f"it forfeited {record.forfeits} of {record.matches} matches"
        if record.false_bids:
            yield f"false bids: {record.false_bids}"
        if author.late:
            yield "it was handed in late"
    if author.remark:
        yield author.remark
