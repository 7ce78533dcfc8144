"""What `run` and `duel` print after play."""

from avinas_cli.cli.output import lines_to_stdout, to_stderr
from avinas_cli.display.audit import published_lines
from avinas_cli.display.standings import standings_lines
from avinas_cli.display.tables import json_text
from avinas_cli.errors import printable
from avinas_cli.league.results import LeagueResult
from avinas_cli.results.manifest import Manifest
from avinas_cli.results.open_results import open_results


def show_league(result: LeagueResult, style: str, **more: object) -> None:
    extras = {"thinking": result.thinking, "seed": result.seed, "log": str(result.log)}
    extras["seal"] = result.seal
    stored = open_results(result.folder)
    absent = [author for author in stored.register if author.left_out and author.name]
    if left_out := {author.name: author.public_excuse for author in absent}:
        more["left_out"] = [{"name": name, "reason": reason} for name, reason in left_out.items()]
    document = {**result.standings.to_dict(), **extras, **more}
    lines_to_stdout(standings_lines(document, style, [result.folder]))
    closing = [f"Seed: {result.seed}", f"Seal: {result.seal}", f"Log: {result.log}"]
    if left_out:
        closing.append(f"Did not play: {', '.join(left_out)}")
    if (output := stored.files.output).exists():
        closing.append(f"Bots' output and tracebacks: {output}")
    if style == "table":
        lines_to_stdout(["", *map(printable, closing)])
    else:
        for line in closing:
            to_stderr(line)


def show_commitment(manifest: Manifest, style: str, flags_to_play: str) -> None:
    hashes = {"seed_sha256": manifest.seed_sha256, "terms_sha256": manifest.terms_sha256}
    lines_to_stdout([json_text(hashes)] if style == "json" else published_lines(hashes))
    to_stderr(
        "Publish these, and say what the public value will be. When it is known, run the same"
        f" command with {flags_to_play} in place of --commit."
    )
