from pathlib import Path
from typing import Any

import click

from avinas_cli.cli import options
from avinas_cli.cli.output import Errors, lines_to_stdout
from avinas_cli.errors import printable


@click.command("report")
@click.argument("paths", nargs=-1, required=True, type=options.PATH, metavar="PATH...")
@click.option(
    "--out",
    "-o",
    type=options.PATH,
    metavar="FILE",
    help="The page.  [default: report.html in a league folder or here, or LOG.html]",
)
@click.option("--peeking", is_flag=True, help="Include the audit's test for peeking. Slower.")
@click.option("--solitary", is_flag=True, help="Replay each seat alone. This runs the bots' code.")
@click.option(
    "--per-entrant", type=options.PATH, metavar="DIR", help="Write each author's feedback."
)
@click.option("--mistakes", is_flag=True, help="Mark the mistakes that analyze finds. Much slower.")
@options.exclude
def command(
    paths: tuple[Path, ...], out: Path | None, per_entrant: Path | None, **flags: Any
) -> None:
    """Write one HTML page: standings, matches, a deal viewer and the audit."""
    from avinas_cli.cli.progress import Progress
    from avinas_cli.report.feedback import write_feedback
    from avinas_cli.report.page import Extras, write_report

    errors = Errors()
    if per_entrant and (len(paths) > 1 or out or flags["peeking"] or flags["solitary"]):
        raise click.UsageError(
            "--per-entrant takes one league, with --exclude or --mistakes at most"
        )
    with Progress("entrants" if per_entrant else "matches") as progress:
        extras = Extras(**flags, progress=progress)
        if per_entrant:
            count = write_feedback(paths[0], per_entrant, extras, errors)
            written = f"Feedback: {count} folders in {per_entrant}"
        else:
            page = write_report(paths, out, extras, errors)
            written = f"Report: {page}" if page else ""
    lines_to_stdout([printable(written)] if written else [])
    errors.finish()
