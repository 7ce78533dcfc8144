from pathlib import Path

import click

from avinas_cli.cli import options
from avinas_cli.cli.output import Errors, lines_to_stdout
from avinas_cli.errors import printable


@click.command("report")
@click.argument("path", type=options.PATH)
@click.option(
    "--out",
    "-o",
    type=options.PATH,
    metavar="FILE",
    help="The page.  [default: report.html in the league folder, or LOG.html beside a log]",
)
@click.option("--peeking", is_flag=True, help="Include the audit's test for peeking. Slower.")
def command(path: Path, out: Path | None, peeking: bool) -> None:
    """Write one HTML page: standings, audit and a deal viewer."""
    from avinas_cli.report.page import write_report

    errors = Errors()
    if page := write_report(path, out, peeking, errors):
        lines_to_stdout([printable(f"Report: {page}")])
    errors.finish()
