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
def command(
    file: Path,
    seed: str | None,
    rounds: int | None,
    isolation: str | None,
    move_time: float | None,
    style: str,
    **how: Any,
) -> None:
    """Play the league that a tournament file describes.

    Flags override the file. A tournament file names code, which this command runs.
    """
    from avinas_cli.cli.league_output import Progress, show_outcome
    from avinas_cli.config.tournament_file import read_tournament
    from avinas_cli.league.assembly import Running, play_tournament

    settings, entries = read_tournament(file)
    settings = settings.overridden(
        seed=seed, rounds=rounds, isolation=isolation, move_time=move_time
    )
    with Progress() as progress:
        outcome = play_tournament(
            settings, entries, file, Running(**how, notify=to_stderr, progress=progress)
        )
    show_outcome(outcome, style)
