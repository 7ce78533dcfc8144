from pathlib import Path

import click

from avinas_cli.cli import options
from avinas_cli.cli.output import lines_to_stdout


@click.command("analyze")
@click.argument("path", type=options.PATH)
@options.which_match
@options.style
def command(
    path: Path, match_id: str | None, line: int | None, deal: int | None, style: str
) -> None:
    """Mark the cards that lost points against best play."""
    from avinas_cli.analysis.mistakes import analyse
    from avinas_cli.display.analysis import analysis_lines
    from avinas_cli.logs.lookup import deal_numbers, find_match
    from avinas_cli.logs.reading import read_logs

    logged = find_match(read_logs([path]), match_id, line)
    lines_to_stdout(
        analysis_lines(logged.record, analyse(logged, deal_numbers(logged, deal)), style)
    )
