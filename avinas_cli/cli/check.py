import sys
from pathlib import Path
from typing import Any

import click

from avinas_cli.authoring.checkup import check_bot
from avinas_cli.authoring.inbox_check import check_inbox
from avinas_cli.cli import options
from avinas_cli.cli.output import emit, to_stderr
from avinas_cli.cli.progress import Progress
from avinas_cli.display.checkup import CheckupPrintout, InboxPrintout
from avinas_cli.entrants.settings import Settings
from avinas_cli.entrants.tournament_file import overridden


@click.command("check", epilog=options.BOT_HELP)
@click.argument("bot", type=options.BOT, required=False)
@click.option(
    "--submissions", type=options.PATH, metavar="INBOX", help="Check all in this folder or zip."
)
@click.option(
    "--matches",
    type=click.IntRange(1),
    help="How many to play twice. More follow until each kind of decision has come up."
    "  [default: 8, or 2 short ones for --submissions]",
)
@click.option(
    "--no-bundled",
    is_flag=True,
    help="Forbid importing the bundled bots.",
)
@options.workers
@options.hosting
@options.style
def command(
    bot: str | None,
    submissions: Path | None,
    matches: int | None,
    no_bundled: bool,
    workers: int | None,
    style: str,
    **flags: Any,
) -> None:
    """Put a bot, or a folder of submissions, through every kind of decision.

    The exit code is 1 for illegal answers, false bids, slowness or irreproducibility.
    """

    if (bot is None) == (submissions is None):
        raise click.UsageError("give either a BOT or --submissions INBOX")
    settings = overridden(Settings(allow_bundled=not no_bundled), **flags)
    with Progress("submissions") as progress:
        if submissions:
            results = check_inbox(submissions, settings, matches or 2, workers, to_stderr, progress)
        else:
            checkup = check_bot(str(bot), settings, matches or 8, to_stderr)
    if submissions:
        emit(InboxPrintout(results), style)
        sys.exit(any(result.problems for result in results.submissions))
    emit(CheckupPrintout(checkup), style)
    if checkup.error:
        raise checkup.error
    sys.exit(bool(checkup.problems))
