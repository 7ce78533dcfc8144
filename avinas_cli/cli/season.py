from pathlib import Path
from typing import Any

import click

from avinas_cli.cli import options
from avinas_cli.cli.commitment import require_one_step, show_commitment
from avinas_cli.cli.output import emit, to_stderr
from avinas_cli.cli.progress import Progress
from avinas_cli.display.leagues.league import SeasonPrintout
from avinas_cli.entrants.defaults import RESULTS_FOLDER
from avinas_cli.organising.season.next_stage import Close, commit_season, update_season
from avinas_cli.play.arena import RunOptions


@click.command("season")
@click.argument("file", type=options.PATH)
@click.option(
    "--out",
    type=options.PATH,
    metavar="DIR",
    help=f"The season's folder.  [default: {RESULTS_FOLDER}/NAME]",
)
@click.option("--close", is_flag=True, help="End the season: play every pairing once more.")
@click.option("--rounds", type=options.ROUNDS, help="With --close: more rounds for each pairing.")
@click.option("--more-rounds", type=options.ROUNDS, help="Add this many rounds to a closed season.")
@options.commitment
@options.workers
@options.scheduler
@options.hosting
@options.style
def command(
    file: Path,
    out: Path | None,
    close: bool,
    rounds: int | None,
    more_rounds: int | None,
    commit: bool,
    public: str | None,
    workers: int | None,
    scheduler: str | None,
    style: str,
    **flags: Any,
) -> None:
    """Play a season's next stage: the pairings that new versions lack.

    Call it as often as you like. A tournament file names code, which this command runs.
    """

    require_one_step(commit, public)
    if rounds and not close:
        raise click.UsageError("--rounds goes with --close")
    if more_rounds and (close or commit or public):
        raise click.UsageError("--more-rounds goes without --close, --commit and --public")
    closing = Close(rounds, more_rounds) if close or more_rounds else None
    if commit:
        manifest = commit_season(file, RunOptions(out=out, notify=to_stderr), closing, **flags)
        show_commitment(manifest, style, "--public TEXT")
        return
    with Progress("rounds", quiet_in_a_pipe=True) as bar:
        how = RunOptions(
            out=out,
            workers=workers,
            scheduler=scheduler,
            notify=to_stderr,
            progress=lambda seen: bar(seen.counted, seen.scheduled),
        )
        update = update_season(file, how, public, closing, **flags)
    seals = update.seal, update.stage_seals, update.has_new_seal
    emit(SeasonPrintout(update.standings, [update.folder], update.played, *seals), style)
