"""Finds the author of each row of a sheet, which may be a newer export than the league's roster."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress

from avinas_cli.entrants.course.roster import ADDRESS, identifying_columns, match_roster
from avinas_cli.entrants.course.roster_key import is_canvas_s, participants_of
from avinas_cli.entrants.course.sheet import Sheet
from avinas_cli.entrants.course.sites import HandIn
from avinas_cli.entrants.submissions.uploads import Upload
from avinas_cli.errors import InputError
from avinas_cli.results.register import Author

Clue = tuple[str, ...]

_GIVE_ITS_ROSTER = "give the file that was its roster, or a newer export of the same assignment"


def authors_by_row(sheet: Sheet, column: str, authors: Sequence[Author]) -> dict[int, Author]:
    """By the rows' numbers. `column` is for the marks, and says nothing of who is who."""
    had_a_roster = any(author.columns for author in authors)
    found = _by_the_stored_rows(sheet, column, authors) if had_a_roster else {}
    if not had_a_roster:
        found = _by_the_files_names(sheet, column, authors)
    elif any(one.file and not one.columns for one in authors):  # they have enrolled since then
        with suppress(InputError):
            newcomers = _by_the_files_names(sheet, column, authors).items()
            found = {n: one for n, one in newcomers if one.file and not one.columns} | found
    if not found:
        raise InputError("no row is of an author in this league", _GIVE_ITS_ROSTER, file=sheet.file)
    return found


def _by_the_stored_rows(sheet: Sheet, column: str, authors: Sequence[Author]) -> dict[int, Author]:
    """Knows each row by the ids and addresses that it shares with the league's roster."""
    titles = [participants_of(sheet), *identifying_columns(sheet)]
    titles.append(sheet.titled("id") if is_canvas_s(sheet) else None)
    ids = {title.casefold() for title in titles if title and title != column}
    stored = {title.casefold() for author in authors for title in author.columns}
    shared = sorted(stored.intersection(map(str.casefold, sheet.titles)) - {column.casefold()})

    def clues(row: Mapping[str, str]) -> Iterator[Clue]:
        cells = {title.casefold(): cell.casefold() for title, cell in row.items() if cell}
        yield from ((title, cells[title]) for title in ids if title in cells)
        yield from ((cell,) for title, cell in cells.items() if title in of_addresses)

    def whole(row: Mapping[str, str]) -> Clue:
        cells = {title.casefold(): cell.casefold() for title, cell in row.items()}
        return "", *(cells.get(title, "") for title in shared)

    everybody = [*(row.cells for row in sheet.rows), *(row for one in authors for row in one.rows)]
    of_addresses = _titles_of_addresses(everybody) & (ids | (stored - set(shared)))
    known: defaultdict[Clue, set[int]] = defaultdict(set)
    for at, author in enumerate(authors):
        for clue in (clue for row in author.rows if row for clue in (*clues(row), whole(row))):
            known[clue].add(at)
    found = {}
    for row in sheet.rows:
        own = [clue for clue in clues(row.cells) if clue in known]
        if not own and ids.intersection(stored).isdisjoint(c[0] for c in clues(row.cells)):
            own = [whole(row.cells)] if any(whole(row.cells)) else []  # it has no id to go by
        if fitting := [known[clue] for clue in own if clue in known]:
            if len(meant := set.intersection(*fitting)) != 1:
                problem = "this row fits more than one author of the league"
                raise InputError(problem, _GIVE_ITS_ROSTER, file=sheet.file, line=row.number)
            found[row.number] = authors[meant.pop()]
    return found


def _titles_of_addresses(rows: list[dict[str, str]]) -> set[str]:
    """The titles of the columns that hold e-mail addresses."""
    return {title.casefold() for row in rows for title in row if ADDRESS.fullmatch(row[title])}


def _by_the_files_names(sheet: Sheet, column: str, authors: Sequence[Author]) -> dict[int, Author]:
    """As if the sheet were the league's roster."""
    by_name = {author.submission: author for author in authors}
    hand_ins = [
        HandIn(name, Upload(()), one.ids, tuple(filter(None, [one.ids.get("student")])))
        for name, one in by_name.items()
    ]
    others = sheet._replace(titles=[title for title in sheet.titles if title != column])
    roster = match_roster(others, hand_ins, [])
    for author in roster.absent:
        author.name, author.left_out = "", "no bot was handed in"
    return {n: by_name[one] if isinstance(one, str) else one for n, one in roster.lines.items()}
