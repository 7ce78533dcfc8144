from pathlib import Path

import click

from avinas_cli.cli import options
from avinas_cli.cli.output import lines_to_stdout, to_stderr
from avinas_cli.errors import printable
from avinas_cli.organising.bundling import write_bundle


@click.command("bundle")
@click.argument("path", type=options.PATH, metavar="FOLDER")
@click.option("--match", "match_id", metavar="ID", help="Only this match, and its bots.")
@click.option(
    "--out", "-o", type=options.PATH, metavar="FILE.zip", required=True, help="The file to write."
)
@click.option(
    "--sources", is_flag=True, help="Under aliases: add the bots' files. Such a bundle is private."
)
def command(path: Path, match_id: str | None, out: Path, sources: bool) -> None:
    """Pack a league or a season with its bots, to be re-run elsewhere."""

    note = write_bundle(path, match_id, out, sources or None, to_stderr)
    lines_to_stdout([printable(f"Bundle: {out}"), *([note] if note else [])])
