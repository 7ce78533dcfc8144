import sys
from typing import Any

import click

from avinas_cli.cli import options
from avinas_cli.cli.output import claim_stdout, lines_to_stdout


@click.command("check", epilog=options.BOT_HELP)
@click.argument("bot")
@click.option(
    "--matches",
    type=click.IntRange(1),
    default=8,
    show_default=True,
    help="How many to play twice. More follow until each kind of decision has come up.",
)
@options.hosting
@options.style
def command(bot: str, matches: int, style: str, **flags: Any) -> None:
    """Put a bot through every kind of decision.

    The exit code is 1 for illegal answers, false bids, slowness or irreproducibility.
    """
    from avinas_cli.authoring.checkup import check_bot
    from avinas_cli.config.settings import Settings
    from avinas_cli.config.tournament_file import overridden
    from avinas_cli.display.checkup import checkup_lines

    claim_stdout()
    checkup = check_bot(bot, overridden(Settings(), **flags), matches)
    lines_to_stdout(checkup_lines(checkup, style))
    sys.exit(bool(checkup.problems))
