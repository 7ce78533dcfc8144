"""What a lecturer should know before handing the marks in."""

import re
import statistics
from collections.abc import Iterator, Mapping

from avinas_cli.entrants.course.sheet import Line
from avinas_cli.errors import clip
from avinas_cli.organising.grading.marking import Marking
from avinas_cli.results.open_results import Results
from avinas_cli.results.register import Author
from avinas_cli.stats.tally import Record


def notes_on(marking: Marking, results: Results, records: Mapping[str, Record]) -> Iterator[str]:
    if season := results.competition:
        if season.is_an_open_season:
            yield "warning: the season is still open; `avinas season` with --close ends it"
        real_names = {author.name: author.submission for author in marking.authors}
        for name in results.rulings.waiting_admissions(season):
            yield (
                f"warning: {real_names.get(name, name)} is admitted, but has not played since;"
                " `avinas season` plays the upload, or says why it cannot"
            )
    marked = [row for row in marking.sheet.rows if marking.cells.get(row.number)]
    if old := sum(_has_a_mark(row.cells[marking.column]) for row in marked):
        yield f"warning: the column had marks already, and the new ones replace {old} of them"
    earned = list(filter(None, map(marking.earned_by, marking.by_row.values())))
    luck = statistics.median([mark.luck for mark in earned] or [0])
    yield (
        f"Marked {len(earned)} of {len(marking.by_row)} in the column {clip(marking.column)}. Luck"
        f" could move a typical mark by {luck:.1f} either way, and more rounds would lessen that."
    )
    if doubts := list(_doubts(marking, results, records)):
        yield "Look at these yourself:"
        yield from (f"  {doubt}" for doubt in doubts)


def _has_a_mark(cell: str) -> bool:
    """Whether a cell has a mark, and not a dash or Blackboard's Needs Grading."""
    return cell not in ("", "-", "Needs Grading")


def _doubts(marking: Marking, results: Results, records: Mapping[str, Record]) -> Iterator[str]:
    """A line for each student who needs a human's eye."""
    uneven = {
        row.number: team
        for team, rows in marking.teams.items()
        if len({marking.cells.get(row.number) for row in rows}) > 1
        for row in rows
    }
    for row in marking.sheet.rows:
        if author := marking.by_row.get(row.number):
            reasons = [*_about(author, records.get(author.name), results), *_in_row(row, marking)]
            if row.number in uneven:
                reasons.append(f"not all in {clip(uneven[row.number])} have the same mark")
            if reasons:
                yield f"{author.submission} (line {row.number}): {'; '.join(reasons)}"
        elif all(who := list(row.cells.values())[:2]):  # unlike Canvas's Points Possible
            said = "it was not in the league's roster, and is as it came"
            yield f"{clip(', '.join(who))} (line {row.number}): {said}"
    with_rows = set(map(id, marking.by_row.values()))
    for author in marking.authors:
        if id(author) not in with_rows and author.file and (mark := marking.earned_by(author)):
            yield f"{author.submission}: it earned {mark.value:.2f}, but has no row in this file"


def _in_row(row: Line, marking: Marking) -> Iterator[str]:
    """What the row's own cells give cause to look at."""
    mark, old_mark = marking.cells.get(row.number), row.cells[marking.column]
    if mark is None:
        yield "it is excused, and stays so"
    elif not mark and _has_a_mark(old_mark):
        yield f"its old mark of {clip(old_mark)} has been taken out"
    title = marking.sheet.titled("status")
    if mark and title and re.search(r"\blate\b|No submission|overdue", row.cells[title]):
        yield f"its status is {clip(row.cells[title])!r}"


def _about(author: Author, record: Record | None, results: Results) -> Iterator[str]:
    """What the league gives cause to look at."""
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
