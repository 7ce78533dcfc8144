from pathlib import Path
from typing import Any

import click

from avinas_cli.cli import options
from avinas_cli.cli.commitment import require_one_step, show_commitment
from avinas_cli.cli.output import emit, to_stderr
from avinas_cli.cli.progress import Progress
from avinas_cli.display.leagues.league import LeaguePrintout
from avinas_cli.organising.run_league import commit_league, run_league
from avinas_cli.play.arena import RunOptions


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

    require_one_step(commit, public)
    with Progress("rounds", quiet_in_a_pipe=True) as progress:
        if commit:
            where = RunOptions(out=flags["out"], fresh=flags["fresh"], notify=to_stderr)
            terms = {key: flags[key] for key in ("seed", "rounds", "isolation", "move_time")}
            show_commitment(commit_league(file, where, **terms), style, "--resume --public TEXT")
            return
        result = run_league(file, **flags, public=public, on_notice=to_stderr, on_progress=progress)
    emit(LeaguePrintout(result), style)
