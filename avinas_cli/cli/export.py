import itertools
from pathlib import Path

import click

from avinas_cli.cli import options
from avinas_cli.cli.output import Errors, emit
from avinas_cli.display.listing import ExportPrintout
from avinas_cli.display.printout import Rows
from avinas_cli.logs.export import GRAINS, export_rows
from avinas_cli.results.open_results import open_results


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
    matches = (logged for path in paths for logged in open_results(path).matches(errors))
    rows = export_rows(matches, GRAINS[per], errors)
    first = list(itertools.islice(rows, 1))
    if first or not errors.count:
        emit(ExportPrintout(Rows(GRAINS[per].keys, itertools.chain(first, rows))), style)
    errors.finish()
