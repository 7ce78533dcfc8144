"""`avinas grades`: fills one column of a course site's file with marks."""

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from avinas_cli.entrants.course.sheet import read_sheet
from avinas_cli.errors import InputError
from avinas_cli.logs.reading import refuse
from avinas_cli.organising.grading import importers
from avinas_cli.organising.grading.marking import Marking
from avinas_cli.organising.grading.marks import marks_of
from avinas_cli.organising.grading.notes import notes_on
from avinas_cli.organising.grading.rows import authors_by_row
from avinas_cli.results.lookup import public_name
from avinas_cli.results.open_results import Results, open_results
from avinas_cli.results.register import Author
from avinas_cli.stats.compute_standings import add_counted
from avinas_cli.stats.counted_matches import CountedMatches
from avinas_cli.stats.pooling import Pool


class Graded(NamedTuple):
    text: str  # the file, with its marks
    notes: list[str]  # for the lecturer


def grade(path: Path, file: Path, fixed: Mapping[str, float], column: str | None) -> Graded:
    results, sheet, top_mark = open_results(path), read_sheet(file), max(fixed.values())
    column = importers.column_for_marks(sheet, column)
    importers.require_importable(sheet, top_mark)
    pool = _pool_of(results)
    fixed = {public_name(name, [path]): mark for name, mark in fixed.items()}
    authors = results.register or [Author(name, name) for name in pool.tally.records]
    marks = marks_of(pool.tally, fixed)
    marking = Marking(sheet, column, authors, authors_by_row(sheet, column, authors), marks)
    marking.require_one_entrant_for_a_team()
    notes = [f"warning: {text}" for text in importers.import_warnings(sheet, column, top_mark)]
    notes += notes_on(marking, results, pool.tally.records)
    return Graded(sheet.with_column(column, marking.cells), notes)


def _pool_of(results: Results) -> Pool:
    source, pool = CountedMatches(results), Pool()
    add_counted(source, pool, refuse)
    if not source.is_finished:
        raise InputError("it is unfinished", "play the rest first", file=results.path)
    return pool
