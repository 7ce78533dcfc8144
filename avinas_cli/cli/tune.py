from typing import Any

import click

from avinas_cli.authoring.tuning import tune
from avinas_cli.cli import options
from avinas_cli.cli.output import emit, to_stderr
from avinas_cli.cli.progress import Progress
from avinas_cli.display.authors.tuning import TuningPrintout
from avinas_cli.entrants import defaults
from avinas_cli.entrants.settings import Settings
from avinas_cli.entrants.tournament_file import overridden
from avinas_cli.play.arena import RunOptions

_RUNNING = ("out", "workers", "scheduler", "resume", "fresh")


@click.command("tune", epilog=options.BOT_HELP, context_settings={"show_default": True})
@click.argument("bot", type=options.BOT)
@click.argument("axes", nargs=-1, required=True, metavar="OPTION=VALUES...")
@click.option(
    "--against", type=options.BOT, default="heuristic", metavar="BOT", help="The opponent."
)
@click.option(
    "--rounds",
    type=options.ROUNDS,
    default=defaults.TUNING_ROUNDS,
    help="Rounds for the last two candidates, and again to confirm the winner.",
)
@click.option(
    "--candidates",
    "most",
    type=click.IntRange(2, defaults.MOST_ENTRANTS - 1),
    default=defaults.CANDIDATES,
    help="The most combinations to try.",
)
@options.by
@options.league
@options.terms
@options.hosting
@options.style
def command(
    bot: str, axes: tuple[str, ...], against: str, most: int, by: str, style: str, **flags: Any
) -> None:
    """Find the options with which a bot plays best.

    Give each option's values as a list, such as lead=1,2,3, or as a range, such as power=0.5..8.
    """

    running = {key: flags.pop(key) for key in _RUNNING}
    how = RunOptions(**running, notify=to_stderr)
    with Progress("rounds") as progress:
        result = tune(overridden(Settings(), **flags), bot, axes, against, most, by, how, progress)
    emit(TuningPrintout(result), style)
