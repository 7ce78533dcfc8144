"""What `avinas check` found."""

from collections.abc import Iterator
from dataclasses import asdict

from avinas_cli.authoring.checkup import DECISIONS, Checkup
from avinas_cli.display.tables import Column, counted, csv_lines, json_text, markdown_text, table
from avinas_cli.errors import printable


def checkup_lines(checkup: Checkup, style: str) -> Iterator[str]:
    problems = [asdict(problem) for problem in checkup.problems.values()]
    decisions = {kind: checkup.decisions[kind] for kind in DECISIONS}
    (time,) = checkup.timing.rows()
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
        text.append(f"    To see it again: {printable(problem.command)}")
    found = counted(len(problems), "problem") if problems else "no problems"
    text.append(f"\n{checkup.name}: {found} in {counted(checkup.matches, 'match', 'matches')}.")
    yield from map(markdown_text, text) if style == "markdown" else text
