from pathlib import Path
from typing import Any

import click

from avinas_cli.cli import options
from avinas_cli.cli.output import (
    claim_stdout,
    emit,
    lines_to_stderr,
    to_stderr,
)
from avinas_cli.cli.trial_settings import settings_from
from avinas_cli.display.matches.replay import MatchPrintout
from avinas_cli.entrants.entries import HUMAN
from avinas_cli.entrants.tournament_file import overridden
from avinas_cli.play.rerun import first_difference
from avinas_cli.play.single_match import play_single, require_two_or_four


@click.command("match", epilog=f"{options.BOT_HELP} `human` gives you the seat.")
@click.argument("bots", type=options.BOT, nargs=-1, required=True, metavar="BOT BOT [BOT BOT]")
@options.seed("The match seed.  [default: random]")
@options.terms
@click.option("--log", type=options.PATH, metavar="FILE", help="Write the match to this new file.")
@click.option("--twice", is_flag=True, help="Play it again, and say where the two differ.")
@options.as_in_a_league
@options.hosting
@options.style
def command(
    bots: tuple[str, ...],
    log: Path | None,
    twice: bool,
    league: Path | None,
    no_bundled: bool,
    style: str,
    **flags: Any,
) -> None:
    """Play one match: NS against EW, or N, E, S and W."""

    if twice and HUMAN in bots:
        raise click.UsageError("--twice is for bots")
    claim_stdout()
    settings = settings_from(league, no_bundled, flags)
    if warning := settings.seed_warning(may_be_secret=False):
        to_stderr(warning)
    if HUMAN in bots:
        from avinas_cli.cli.seats import new_game, sit_at_the_terminal  # NumPy is slow to import

        require_two_or_four(bots)
        sit_at_the_terminal(*new_game((bots[0], bots[1], bots[-2], bots[-1]), settings, log), style)
        return
    played = play_single(bots, settings, log, to_stderr)
    lines_to_stderr(played.output)
    emit(MatchPrintout(played.record), style)
    if log:
        to_stderr(f"Log: {log}")
    if twice:
        again = play_single(bots, overridden(settings, seed=played.record.seed))
        difference = first_difference(played.record, again.record)
        to_stderr(
            f"Played again, it {f'differs at {difference}' if difference else 'is identical'}."
        )
        raise SystemExit(int(difference is not None))
