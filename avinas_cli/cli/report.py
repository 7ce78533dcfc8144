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
@click.option("--mistakes", is_flag=True, help="Mark the mistakes that analyze finds. Much slower.")
@options.exclude
def command(paths: tuple[Path, ...], out: Path | None, **flags: Any) -> None:
    """Write one HTML page: standings, matches, a deal viewer and the audit."""
    from avinas_cli.cli.progress import Progress
    from avinas_cli.report.page import Extras, write_report

    errors = Errors()
    with Progress("matches") as progress:
        page = write_report(paths, out, Extras(**flags, progress=progress), errors)
    if page:
        lines_to_stdout([printable(f"Report: {page}")])
    errors.finish()
