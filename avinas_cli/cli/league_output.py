"""What `run` and `duel` print after play."""

from avinas_cli.cli.output import lines_to_stdout, to_stderr
from avinas_cli.display.standings import standings_lines
from avinas_cli.display.tables import json_text
from avinas_cli.errors import printable
from avinas_cli.league.folder import Folder
from avinas_cli.league.results import LeagueResult


def show_league(result: LeagueResult, style: str, **more: object) -> None:
    extras = {"thinking": result.thinking, "seed": result.seed, "log": str(result.log)}
    extras["seal"] = result.seal
    lines_to_stdout(standings_lines({**result.standings.to_dict(), **extras, **more}, style))
    closing = [f"Seed: {result.seed}", f"Seal: {result.seal}", f"Log: {result.log}"]
    if (output := Folder(result.folder).output).exists():
        closing.append(f"Bots' output and tracebacks: {output}")
    if style == "table":
        lines_to_stdout(["", *map(printable, closing)])
    else:
        for line in closing:
            to_stderr(line)


def show_commitment(commitment: str, style: str) -> None:
    text = f"The secret seed's SHA-256 is {commitment}"
    lines_to_stdout([json_text({"seed_sha256": commitment}) if style == "json" else text])
    to_stderr(
        "Publish that, with the entrants and the public value that you will use. When the value is"
        " known, run the same command with --resume --public TEXT in place of --commit."
    )
