"""What `avinas check` found."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from avinas_cli.authoring.checkup import DECISIONS, Checkup, Problem
from avinas_cli.authoring.feedback_folder import Repetition
from avinas_cli.authoring.inbox_check import Checked, InboxCheck
from avinas_cli.display.formats.printout import Block, Drawing, Grid, Paragraphs, Printout, Rows
from avinas_cli.display.formats.screen import Tone
from avinas_cli.display.formats.tables import Column, counted
from avinas_cli.errors import printable


class CheckupPrintout(Printout):
    """A bot that cannot be loaded has only a document. The other formats leave it to the error."""

    def __init__(self, checkup: Checkup) -> None:
        self.checkup = checkup
        self.problems = list(checkup.problems.values())
        self.decisions = {kind: checkup.decisions[kind] for kind in DECISIONS}
        self.time = next(iter(checkup.timing.rows()), {})

    def document(self) -> object:
        return {
            "name": self.checkup.name,
            "matches": self.checkup.matches,
            "decisions": self.decisions,
            "thinking": self.time,
            "problems": self.problems,
        }

    def rows(self) -> Rows | None:
        keys = ("kind", "seed", "matches", "message", "command")
        return None if self.checkup.error else Rows(keys, self.problems)

    def blocks(self) -> Iterator[Block]:
        if self.checkup.error:
            return
        rows = [{"kind": kind, "asked": asked or "never"} for kind, asked in self.decisions.items()]
        yield Grid(rows, [Column("Decision", "kind", left=True), Column("Answered", "asked")])
        time = self.time
        yield ""
        yield f"Thinking time: mean {time['mean_ms']:.3f} ms, longest {time['longest_ms']:.3f} ms"
        yield f"CPU time between its turns: {time['cpu_seconds_between_turns']:.2f} s"
        for problem in self.problems:
            often = counted(problem.matches, "match", "matches")
            yield ""
            where = f"{often}, first with seed {problem.seed}" if problem.seed else "the league"
            yield f"{problem.kind} in {where}: {problem.message}"
            yield from (f"    {line}" for line in problem.output.splitlines()[-12:])
            yield f"    To see it again: {problem.command}"
        found = counted(len(self.problems), "problem") if self.problems else "no problems"
        matches = counted(self.checkup.matches, "match", "matches")
        yield from ("", f"{self.checkup.name}: {found} in {matches}.")


@dataclass
class RepetitionPrintout(Printout):
    repetition: Repetition

    def document(self) -> object:
        match, bot, seats = self.repetition
        return {"match": match, "bot": bot, "seats": [seat._asdict() for seat in seats]}

    def blocks(self) -> Iterator[Block]:
        match, bot, seats = self.repetition
        yield f"{bot} in {match}, against the logged moves of the other seats:"
        for seat in seats:
            yield ""
            if seat.difference:
                yield f"As {seat.seat} it first differs: {seat.difference}."
            elif not seat.decisions and not seat.forfeit:
                yield f"As {seat.seat} it has no decision: the match ended before its turn."
            elif not seat.forfeit:
                yield f"As {seat.seat} it plays the same, in {counted(seat.decisions, 'decision')}."
            if seat.forfeit:
                yield f"As {seat.seat} it forfeits: {seat.forfeit}."
                yield Drawing(f"    {line}" for line in seat.output.splitlines()[-40:])
            if seat.mended:
                yield f"As {seat.seat} {seat.mended}."


@dataclass
class InboxPrintout(Printout):
    check: InboxCheck

    def document(self) -> object:
        return {
            "submissions": [_row(one, one.problems) for one in self.check.submissions],
            "ignored": [{"file": file, "reason": why} for file, why in self.check.ignored.items()],
        }

    def rows(self) -> Rows:
        results = self.check.submissions
        rows = [_row(one, " | ".join(map(_problem_text, one.problems))) for one in results]
        return Rows(list(rows[0]), rows, is_for_a_spreadsheet=True)

    def remarks(self) -> list[str]:
        return [f"Ignored {file}: {why}." for file, why in self.check.ignored.items()]

    def blocks(self) -> Iterator[Block]:
        results = self.check.submissions
        columns = [
            Column("Submission", "name", left=True),
            Column(
                "Fit",
                lambda one: "NO" if one.problems else "yes",
                left=True,
                tone=lambda one: Tone.BAD if one.problems else Tone.GOOD,
            ),
            Column("Bot", "bot", left=True, spare=2),
            Column("Closest", lambda one: one.similarity.closest, left=True, spare=1),
            Column("Same", lambda one: _percent(one.similarity.share)),
            Column("Usual", lambda one: _percent(one.similarity.usual), spare=3),
            Column("Plays like", lambda one: _first_few(one.similarity.plays_like), left=True),
        ]
        if any(one.late for one in results):
            columns.insert(2, Column("Late", lambda one: "late" if one.late else "", left=True))
        yield Grid(results, columns)
        yield ""
        yield "Same: the share of its cards that the closest bot chose too."
        yield "Usual: that share for a typical other bot. A narrow terminal leaves it out."
        for one in results:
            for problem in one.problems:
                yield from ("", f"{one.name}: {_problem_text(problem)}")
            if one.hint:
                yield from ("", f"{one.name}: {one.hint}")
        if self.check.ignored:
            yield from ("", Paragraphs(self.remarks()))
        fit = sum(not one.problems for one in results)
        submissions = counted(len(results), "submission")
        yield from ("", f"{fit} of {submissions} {'is' if fit == 1 else 'are'} fit.")


def _percent(share: float | None) -> str:
    return "" if share is None else f"{share:.0%}"


def _row(one: Checked, problems: object) -> dict[str, object]:
    return {
        "name": one.name,
        "fit": not one.problems,
        "problems": problems,
        "plays_like": list(one.similarity.plays_like),
        "closest": one.similarity.closest,
        "same_choices": one.similarity.share,
        "usual_same_choices": one.similarity.usual,
        "bot": one.bot,
        "late": one.late,
    }


def _problem_text(problem: Problem) -> str:
    place = ":".join(str(part) for part in (problem.file, problem.line) if part)
    kind = "" if problem.kind == "load" else problem.kind
    return printable(": ".join(filter(None, (place, kind, problem.message))))


def _first_few(names: Sequence[str]) -> str:
    shown = ", ".join(names[:5])
    return f"{shown} and {len(names) - 5} more" if len(names) > 5 else shown
