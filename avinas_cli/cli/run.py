from pathlib import Path
from typing import Any

import click

from avinas_cli.cli import options
from avinas_cli.cli.output import to_stderr


@click.command("run")
@click.argument("file", type=options.PATH)
@options.league
@click.option("--rounds", type=options.ROUNDS, help="Rounds for each pairing.")
@options.commitment
@options.hosting
@options.style
def command(file: Path, commit: bool, public: str | None, style: str, **flags: Any) -> None:
    """Play the league that a tournament file describes.

    Flags override the file. A tournament file names code, which this command runs.
    """
    from avinas_cli.cli.league_output import show_commitment, show_league
    from avinas_cli.cli.progress import Progress
    from avinas_cli.league.arena import RunOptions
    from avinas_cli.league.run_league import commit_league, run_league

    if commit and public is not None:
        raise click.UsageError("--public comes later, when the hash from --commit is published")
    with Progress("rounds", quiet_in_a_pipe=True) as progress:
        if commit:
            where = RunOptions(out=flags["out"], fresh=flags["fresh"], notify=to_stderr)
            terms = {key: flags[key] for key in ("seed", "rounds", "isolation", "move_time")}
            show_commitment(commit_league(file, where, **terms), style, "--resume --public TEXT")
            return
        result = run_league(file, **flags, public=public, on_notice=to_stderr, on_progress=progress)
    show_league(result, style)
