from pathlib import Path
from typing import Any

import click

from avinas_cli.cli import options
from avinas_cli.cli.output import (
    claim_stdout,
    emit,
    lines_to_stderr,
    to_stderr,
    to_stdout,
)
from avinas_cli.display.human import Terminal
from avinas_cli.display.replay import MatchPrintout, NarratedMatchPrintout
from avinas_cli.entrants.entries import HUMAN
from avinas_cli.entrants.settings import Settings
from avinas_cli.entrants.tournament_file import overridden
from avinas_cli.play.single_match import play_single


@click.command("match", epilog=f"{options.BOT_HELP} `human` gives you the seat.")
@click.argument("bots", type=options.BOT, nargs=-1, required=True, metavar="BOT BOT [BOT BOT]")
@options.seed("The match seed.  [default: random]")
@options.terms
@click.option("--log", type=options.PATH, metavar="FILE", help="Write the match to this new file.")
@options.hosting
@options.style
def command(bots: tuple[str, ...], log: Path | None, style: str, **flags: Any) -> None:
    """Play one match: NS against EW, or N, E, S and W."""

    claim_stdout()
    terminal = Terminal(to_stdout)
    narrator = terminal.after_deal if HUMAN in bots else None
    settings = overridden(Settings(), **flags)
    if warning := settings.seed_warning(may_be_secret=False):
        to_stderr(warning)
    played = play_single(bots, settings, log, terminal, narrator, to_stderr)
    lines_to_stderr(played.output)
    emit((NarratedMatchPrintout if narrator else MatchPrintout)(played.record), style)
    if log:
        to_stderr(f"Log: {log}")
