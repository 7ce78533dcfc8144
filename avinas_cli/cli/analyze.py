from pathlib import Path

import click

from avinas_cli.cli import options
from avinas_cli.cli.output import emit


@click.command("analyze")
@click.argument("path", type=options.PATH)
@options.which_match
@options.style
def command(
    path: Path, match_id: str | None, line: int | None, deal: int | None, style: str
) -> None:
    """Mark the cards that lost points against best play."""
    from avinas_cli.audit.analysis import analyse
    from avinas_cli.display.analysis import analysis_lines
    from avinas_cli.logs.history import deal_numbers, find_match
    from avinas_cli.logs.reading import read_logs

    entry = find_match(read_logs([path]), match_id, line)
    emit(analysis_lines(entry.record, analyse(entry, deal_numbers(entry, deal)), style))
