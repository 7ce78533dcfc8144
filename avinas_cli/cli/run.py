from pathlib import Path
from typing import Any

import click

from avinas_cli.cli import options
from avinas_cli.cli.output import to_stderr


@click.command("run")
@click.argument("file", type=options.PATH)
@options.league
@click.option("--rounds", type=options.ROUNDS, help="Rounds for each pairing.")
@options.hosting
@options.style
def command(file: Path, style: str, **flags: Any) -> None:
    """Play the league that a tournament file describes.

    Flags override the file. A tournament file names code, which this command runs.
    """
    from avinas_cli.cli.league_output import show_league
    from avinas_cli.cli.progress import Progress
    from avinas_cli.league.assembly import run_league

    with Progress("rounds", quiet_in_a_pipe=True) as progress:
        result = run_league(file, **flags, on_notice=to_stderr, on_progress=progress)
    show_league(result, style)
