import sys
from pathlib import Path
from typing import Any

import click

from avinas_cli.authoring.checkup import check_bot
from avinas_cli.authoring.feedback_folder import repeat_match
from avinas_cli.authoring.inbox_check import check_inbox
from avinas_cli.cli import options
from avinas_cli.cli.output import claim_stdout, emit, to_stderr
from avinas_cli.cli.progress import Progress
from avinas_cli.cli.trial_settings import settings_from
from avinas_cli.display.authors.checkup import CheckupPrintout, InboxPrintout, RepetitionPrintout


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
@click.option("--partner", type=options.BOT, metavar="BOT", help="Another bot, to sit S or W.")
@options.as_in_a_league
@click.option("--match", "match_id", metavar="ID", help="With --league: repeat this match alone.")
@options.workers
@options.hosting
@options.style
def command(
    bot: str | None,
    submissions: Path | None,
    matches: int | None,
    partner: str | None,
    league: Path | None,
    no_bundled: bool,
    match_id: str | None,
    workers: int | None,
    style: str,
    **flags: Any,
) -> None:
    """Put a bot, or a folder of submissions, through every kind of decision.

    The exit code is 1 for illegal answers, false bids, slowness or irreproducibility.
    """

    if (bot is None) == (submissions is None):
        raise click.UsageError("give either a BOT or --submissions INBOX")
    if match_id and not (bot and league):
        raise click.UsageError("--match needs a BOT, and its folder of feedback as --league DIR")
    bots = [one for one in (bot, partner) if one is not None]
    settings = settings_from(league, no_bundled, flags)
    if bot and league and match_id:
        claim_stdout()
        repetition = repeat_match(bots, league, match_id, settings, to_stderr)
        emit(RepetitionPrintout(repetition), style)
        sys.exit(repetition.forfeits)
    with Progress("submissions") as progress:
        if submissions:
            results = check_inbox(submissions, settings, matches or 2, workers, to_stderr, progress)
        else:
            checkup = check_bot(bots, settings, matches or 8, league, to_stderr)
    if submissions:
        emit(InboxPrintout(results), style)
        sys.exit(any(result.problems for result in results.submissions))
    emit(CheckupPrintout(checkup), style)
    if checkup.error:
        raise checkup.error
    sys.exit(bool(checkup.problems))
