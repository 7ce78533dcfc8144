import sys
from typing import Any

import click

from avinas_cli.cli import options
from avinas_cli.cli.output import emit, results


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
    from avinas_cli.cli.playing import with_flags
    from avinas_cli.display.checkup import checkup_lines
    from avinas_cli.hosting.host import Host
    from avinas_cli.league.checkup import check_bot
    from avinas_cli.league.settings import Settings

    results()
    with Host(with_flags(Settings(), flags).limits()) as host:
        checkup = check_bot(bot, host, matches)
    emit(checkup_lines(checkup, style))
    sys.exit(bool(checkup.problems))
