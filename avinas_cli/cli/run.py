from pathlib import Path
from typing import Any

import click

from avinas_cli.cli import options
from avinas_cli.cli.output import to_stderr


@click.command("run")
@click.argument("file", type=options.PATH)
@options.league
@click.option("--rounds", type=options.ROUNDS, help="Rounds for each pairing.")
@click.option("--commit", is_flag=True, help="Draw the secret seed, print its hash, and stop.")
@click.option("--public", metavar="TEXT", help="After --commit: a value to mix into the seed.")
@options.hosting
@options.style
def command(file: Path, commit: bool, public: str | None, style: str, **flags: Any) -> None:
    """Play the league that a tournament file describes.

    Flags override the file. A tournament file names code, which this command runs.
    """
    from avinas_cli.cli.league_output import show_commitment, show_league
    from avinas_cli.cli.progress import Progress
    from avinas_cli.league.assembly import Running, commit_league, run_league

    if commit and public is not None:
        raise click.UsageError("--public comes later, when the hash from --commit is published")
    with Progress("rounds", quiet_in_a_pipe=True) as progress:
        if commit:
            where = [flags.pop(key) for key in ("out", "workers", "scheduler", "resume", "fresh")]
            how = Running(where[0], 1, None, False, where[-1], to_stderr, lambda _: None)
            show_commitment(commit_league(file, how, **flags), style)
            return
        result = run_league(file, **flags, public=public, on_notice=to_stderr, on_progress=progress)
    show_league(result, style)
