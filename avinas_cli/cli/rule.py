from pathlib import Path

import click

from avinas_cli.cli import options
from avinas_cli.cli.output import claim_stdout, emit, lines_to_stderr, to_stderr
from avinas_cli.display.competition import RulingPrintout
from avinas_cli.organising.make_ruling import rule
from avinas_cli.results.rulings import Action


@click.command("rule")
@click.argument("path", type=options.PATH, metavar="FOLDER")
@click.option("--void", metavar="ID", help="This match no longer counts.")
@click.option("--replay", metavar="ID", help="Play this match again. This runs the bots' code.")
@click.option("--disqualify", metavar="NAME", help="None of this entrant's matches count.")
@click.option("--withdraw", type=click.IntRange(1), metavar="N", help="Undo this ruling.")
@click.option("--reason", metavar="TEXT", required=True, help="Why. It is published.")
@options.move_time("With --replay: CPU time for each decision.  [default: the league's]")
@options.style
def command(path: Path, reason: str, move_time: float | None, style: str, **asked: object) -> None:
    """Void or replay a match, or disqualify an entrant."""

    given = [(Action(action), str(what)) for action, what in asked.items() if what is not None]
    if len(given) != 1:
        raise click.UsageError("give one of --void, --replay, --disqualify and --withdraw")
    if move_time and asked["replay"] is None:
        raise click.UsageError("--move-time goes with --replay")
    claim_stdout()
    ruled = rule(path, *given[0], reason, move_time, to_stderr)
    record = ruled.replayed.record if ruled.replayed else None
    if ruled.replayed and ruled.replayed.record.result.offender:
        lines_to_stderr(ruled.replayed.output)
    emit(RulingPrintout(ruled.ruling, record, ruled.seal), style)
