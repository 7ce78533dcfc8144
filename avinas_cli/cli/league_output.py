"""What `run` and `duel` print after play."""

from avinas_cli.cli.output import lines_to_stdout, to_stderr
from avinas_cli.display.standings import standings_lines
from avinas_cli.errors import printable
from avinas_cli.league.folder import Folder
from avinas_cli.league.results import LeagueResult


def show_league(result: LeagueResult, style: str, **more: object) -> None:
    extras = {"thinking": result.thinking, "seed": result.seed, "log": str(result.log)}
    lines_to_stdout(standings_lines({**result.standings.to_dict(), **extras, **more}, style))
    closing = [f"Seed: {result.seed}", f"Log: {result.log}"]
    if (output := Folder(result.folder).output).exists():
        closing.append(f"Bots' output and tracebacks: {output}")
    if style == "table":
        lines_to_stdout(["", *map(printable, closing)])
    else:
        for line in closing:
            to_stderr(line)
