from pathlib import Path
from typing import Any

import click

from avinas_cli.cli import options
from avinas_cli.cli.output import claim_stdout, emit, lines_to_stderr, to_stderr
from avinas_cli.display.leagues.competition import RulingPrintout
from avinas_cli.organising.make_ruling import Request, rule
from avinas_cli.results.rulings import Action


@click.command("rule")
@click.argument("path", type=options.PATH, metavar="FOLDER")
@click.option("--void", metavar="ID", help="This match no longer counts.")
@click.option("--replay", metavar="ID", help="Play this match again. This runs the bots' code.")
@click.option("--award", nargs=2, metavar="ID NAME", help="This entrant wins this match.")
@click.option("--disqualify", metavar="NAME", help="None of this entrant's matches count.")
@click.option("--drop", metavar="NAME", help="It leaves a swiss or a knockout; its results stand.")
@click.option("--admit", metavar="NAME", help="A closed season takes this author's late upload.")
@click.option("--withdraw", type=click.IntRange(1), metavar="N", help="Undo this ruling.")
@click.option("--reason", metavar="TEXT", required=True, help="Why. It is published.")
@options.move_time("With --replay: CPU time for each decision.  [default: the league's]")
@options.style
def command(path: Path, reason: str, move_time: float | None, style: str, **asked: Any) -> None:
    """Void, replay or award a match, or disqualify, drop or admit an entrant."""

    given = [(Action(action), what) for action, what in asked.items() if what is not None]
    if len(given) != 1:
        flags = "--void, --replay, --award, --disqualify, --drop, --admit and --withdraw"
        raise click.UsageError(f"give one of {flags}")
    if move_time and asked["replay"] is None:
        raise click.UsageError("--move-time goes with --replay")
    ((action, what),) = given
    subject, winner = what if action is Action.AWARD else (str(what), None)
    claim_stdout()
    ruled = rule(path, Request(action, subject, reason, winner, move_time), to_stderr)
    record = ruled.replayed.record if ruled.replayed else None
    if ruled.replayed and ruled.replayed.record.result.offender:
        to_stderr("A bot forfeited the match that was played again:")
        lines_to_stderr(ruled.replayed.output)
    emit(RulingPrintout(ruled.ruling, record, ruled.seal), style)
