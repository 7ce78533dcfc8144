"""What `avinas check` found."""

from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

from avinas_cli.authoring.checkup import DECISIONS, Checkup, Problem
from avinas_cli.authoring.inbox_check import Checked
from avinas_cli.display.tables import Column, counted, csv_lines, json_text, markdown_text, table
from avinas_cli.errors import printable


def checkup_lines(checkup: Checkup, style: str) -> Iterator[str]:
    problems = [asdict(problem) for problem in checkup.problems.values()]
    decisions = {kind: checkup.decisions[kind] for kind in DECISIONS}
    time = next(iter(checkup.timing.rows()), {})
    if style == "json":
        head = {"name": checkup.name, "matches": checkup.matches, "decisions": decisions}
        yield json_text({**head, "thinking": time, "problems": problems})
        return
    if style == "csv":
        yield from csv_lines(problems, ("kind", "seed", "matches", "message", "command"))
        return
    rows = [{"kind": kind, "asked": asked or "never"} for kind, asked in decisions.items()]
    columns = [Column("Decision", "kind", left=True), Column("Answered", "asked")]
    yield table(rows, columns, style == "markdown")
    text = [f"\nThinking time: mean {time['mean_ms']:.3f} ms, longest {time['longest_ms']:.3f} ms"]
    text.append(f"CPU time between its turns: {time['cpu_seconds_between_turns']:.2f} s")
    for problem in checkup.problems.values():
        often = counted(problem.matches, "match", "matches")
        text.append(
            f"\n{problem.kind} in {often}, first with seed {problem.seed}: {problem.message}"
        )
        text += [f"    {printable(line)}" for line in problem.output.splitlines()[-12:]]
        text.append(f"    To see it again: {printable(str(problem.command))}")
    found = counted(len(problems), "problem") if problems else "no problems"
    text.append(f"\n{checkup.name}: {found} in {counted(checkup.matches, 'match', 'matches')}.")
    yield from map(markdown_text, text) if style == "markdown" else text


def inbox_lines(results: list[Checked], style: str) -> Iterator[str]:
    rows: list[dict[str, Any]] = [
        {
            "name": one.name,
            "fit": not one.problems,
            "problems": one.problems,
            "plays_like": one.plays_like,
        }
        for one in results
    ]
    if style == "json":
        yield json_text({"submissions": rows})
        return
    if style == "csv":
        texts = [
            {**row, "problems": " | ".join(map(_problem_text, row["problems"]))} for row in rows
        ]
        yield from csv_lines(texts, list(rows[0]))
        return
    columns = [
        Column("Submission", "name", left=True),
        Column("Fit", lambda row: "yes" if row["fit"] else "NO", left=True),
        Column("Plays like", lambda row: _first_few(row["plays_like"]), left=True),
    ]
    yield table(rows, columns, style == "markdown")
    text = [f"\n{printable(one.name)}: {_problem_text(p)}" for one in results for p in one.problems]
    fit = sum(row["fit"] for row in rows)
    text.append(f"\n{fit} of {counted(len(rows), 'submission')} {'is' if fit == 1 else 'are'} fit.")
    yield from map(markdown_text, text) if style == "markdown" else text


def _problem_text(problem: Problem) -> str:
    place = ":".join(str(part) for part in (problem.file, problem.line) if part)
    kind = "" if problem.kind == "load" else problem.kind
    return printable(": ".join(filter(None, (place, kind, problem.message))))


def _first_few(names: list[str]) -> str:
    return ", ".join(names[:5]) + f" and {len(names) - 5} more" * (len(names) > 5)
