"""Which mark goes into which row of a course site's file."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from avinas_cli.entrants.course.roster_key import TEAM, participants_of
from avinas_cli.entrants.course.sheet import Line, Sheet
from avinas_cli.errors import InputError, clip
from avinas_cli.organising.grading.importers import decimal_sign_of
from avinas_cli.organising.grading.marks import Mark
from avinas_cli.results.register import Author


@dataclass
class Marking:
    """Rows are known by their numbers, and `marks` by the entrants' names."""

    sheet: Sheet
    column: str
    authors: Sequence[Author]
    by_row: Mapping[int, Author]
    marks: Mapping[str, Mark]

    def earned_by(self, author: Author) -> Mark | None:
        return None if author.left_out else self.marks.get(author.name)

    @cached_property
    def cells(self) -> dict[int, str]:
        """The new text of each cell that is ours to fill. An excused student's is not."""
        sign, cells = decimal_sign_of(self.sheet), {}
        for row in self.sheet.rows:
            if row.number in self.by_row and row.cells[self.column].upper() != "EX":
                mark = self.earned_by(self.by_row[row.number])
                cells[row.number] = f"{mark.value:.2f}".replace(".", sign) if mark else ""
        return cells

    @cached_property
    def teams(self) -> dict[str, list[Line]]:
        """The rows of each team that a column names."""
        is_moodle_s = participants_of(self.sheet) is not None
        title = self.sheet.titled(TEAM, "group") if is_moodle_s else self.sheet.titled(TEAM)
        teams = defaultdict(list)
        for row in self.sheet.rows:
            if title and row.cells[title].strip("-"):
                teams[row.cells[title]].append(row)
        return teams

    def require_one_entrant_for_a_team(self) -> None:
        """Raises InputError if a team's one bot played once for each member, with its own luck."""
        for team, rows in self.teams.items():
            members = [self.by_row[row.number] for row in rows if row.number in self.by_row]
            entrants = {one.name: one.upload for one in members if self.earned_by(one)}
            uploads = set(entrants.values())
            if len(entrants) > 1 and len(uploads) == 1 and all(uploads):
                raise InputError(
                    f"the bot of {clip(team)} played as {len(entrants)} entrants, one for each"
                    " member",
                    "name this file as the tournament file's `roster`, and play the league anew",
                    file=self.sheet.file,
                    line=rows[0].number,
                )
