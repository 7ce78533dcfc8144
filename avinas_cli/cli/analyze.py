from pathlib import Path
from typing import Any

import click

from avinas_cli.authoring.review import review
from avinas_cli.authoring.second_opinion import second_opinion
from avinas_cli.cli import options
from avinas_cli.cli.output import (
    claim_stdout,
    emit,
    lines_to_stderr,
    to_stderr,
    warn_of_slow_solver,
)
from avinas_cli.cli.progress import Progress
from avinas_cli.display.authors.analysis import AnalysisPrintout
from avinas_cli.display.authors.opinions import OpinionsPrintout
from avinas_cli.entrants import defaults
from avinas_cli.entrants.settings import Settings
from avinas_cli.entrants.tournament_file import overridden
from avinas_cli.results.lookup import Selector, deal_numbers, public_name


@click.command("analyze", epilog=options.BOT_HELP)
@click.argument("path", type=options.PATH)
@options.which_match
@options.entrant
@options.most_matches
@click.option(
    "--worlds",
    type=click.IntRange(4, 1000),
    default=defaults.WORLDS,
    show_default=True,
    help="The deals to sample for each choice.",
)
@options.workers
@click.option(
    "--bot",
    type=options.BOT,
    metavar="BOT",
    help="Show what this bot would do. This runs its code.",
)
@click.option(
    "--seat",
    type=options.choice(*"NESW", "all"),
    help="With --bot: in this seat.  [default: its own, if it played]",
)
@click.option("--pdb", "debug", is_flag=True, help="With --bot and --deal: stop in the debugger.")
@click.option(
    "--trick",
    type=click.IntRange(0, 8),
    help="Where --pdb stops; 0 is the bids and knocks.  [default: 1]",
)
@options.hosting
@options.style
def command(
    path: Path,
    entrant: str | None,
    worlds: int,
    workers: int | None,
    bot: str | None,
    seat: str | None,
    debug: bool,
    trick: int | None,
    isolation: str | None,
    move_time: float | None,
    style: str,
    **which: Any,
) -> None:
    """Grade the choices in a match or a league, or ask another bot for its own."""

    wanted = Selector(**which, entrant=entrant and public_name(entrant, [path]))
    if trick is not None and not debug:
        raise click.UsageError("--trick says where --pdb stops; add --pdb")
    if debug and (bot is None or wanted.deal is None):
        raise click.UsageError("--pdb needs --bot and --deal")
    if bot is None:
        if seat:
            raise click.UsageError("--seat goes with --bot; --entrant grades one player's cards")
        warn_of_slow_solver()
        with Progress("deals") as progress:
            graded = review(path, wanted, worlds, workers, progress)
        emit(AnalysisPrintout(graded, wanted.entrant, path), style)
        return

    claim_stdout()
    logged = wanted.find(path)
    deals = deal_numbers(logged, wanted.deal)
    seats = None
    if seat == "all":
        seats = [0, 1, 2, 3]
    elif seat or entrant:
        seats = wanted.seats(logged, seat)
    settings = overridden(Settings(), isolation=isolation, move_time=move_time)
    stop = (1 if trick is None else trick) if debug else None
    opinions = second_opinion(logged, bot, deals, seats, settings, to_stderr, stop)
    emit(OpinionsPrintout(logged.record.id, opinions), style)
    lines_to_stderr("\n".join(opinions.failures))
    raise SystemExit(int(bool(opinions.failures)))
