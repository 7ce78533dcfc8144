import itertools
from pathlib import Path

import click

from avinas_cli.cli import options
from avinas_cli.cli.output import Errors, lines_to_stdout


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
    from avinas_cli.display.tables import csv_lines, json_lines
    from avinas_cli.logs.export import GRAINS, export_rows
    from avinas_cli.results.open_results import open_results

    errors = Errors()
    matches = (logged for path in paths for logged in open_results(path).matches(errors))
    rows = export_rows(matches, GRAINS[per], errors)
    first = list(itertools.islice(rows, 1))
    if first or not errors.count:
        rows = itertools.chain(first, rows)
        lines_to_stdout(csv_lines(rows, GRAINS[per].keys) if style == "csv" else json_lines(rows))
    errors.finish()
