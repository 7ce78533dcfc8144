import itertools
from pathlib import Path

import click

from avinas_cli.cli import options
from avinas_cli.cli.output import Errors, claim_stdout, lines_to_stdout
from avinas_cli.cli.progress import Progress
from avinas_cli.display.formats.printout import Style
from avinas_cli.display.matches.export import export_lines, exported_rows
from avinas_cli.workers import silent


@click.command("export", context_settings={"show_default": True})
@options.paths
@click.option(
    "--per",
    type=options.choice("match", "deal", "decision"),
    default="deal",
    help="One row for each.",
)
@click.option(
    "--format",
    "style",
    type=options.choice("csv", "json"),
    default="csv",
    help="How to print rows.",
)
def command(paths: tuple[Path, ...], per: str, style: str) -> None:
    """Print a log as rows, for pandas or a spreadsheet."""

    errors = Errors()
    with Progress("matches") as progress:
        shown = silent if claim_stdout().isatty() else progress  # or it would garble the rows
        rows = exported_rows(paths, per, Style(style), errors, shown)
        first = list(itertools.islice(rows, 1))
        if first or not errors.count:
            lines_to_stdout(export_lines(itertools.chain(first, rows), per, Style(style)))
    errors.finish()
