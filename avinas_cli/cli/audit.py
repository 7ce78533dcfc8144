import sys
from pathlib import Path
from typing import Any

import click

from avinas_cli.cli import options
from avinas_cli.cli.output import (
    Errors,
    claim_stdout,
    emit,
    to_stderr_once,
)
from avinas_cli.cli.progress import Progress
from avinas_cli.display.leagues.audit import AuditPrintout
from avinas_cli.organising.whole_audit.audit_logs import audit_logs


@click.command("audit")
@options.paths
@click.option("--strict", is_flag=True, help="Exit with 1 for understated bids too.")
@click.option("--peeking", is_flag=True, help="Test whether bots see hidden cards. Slower.")
@click.option("--throwing", is_flag=True, help="Test whether bots lose on purpose. Slower.")
@click.option("--solitary", is_flag=True, help="Replay each seat alone. This runs the bots' code.")
@options.entrant
@options.most_matches
@click.option("--seal", metavar="HEX", help="The seal that was published for this league.")
@click.option("--since", metavar="HEX", help="Check this seal, and report only what came after it.")
@options.workers
@options.style
def command(
    paths: tuple[Path, ...], strict: bool, most: int | None, style: str, **flags: Any
) -> None:
    """Check logs for false bids, and every deal, move and score.

    A PATH is a log, a league folder, a table record (.yaml), or - for stdin. The exit code is 0 if
    all is clean, 1 for a finding, and 2 if anything could not be read.
    """

    errors = Errors()
    with Progress("matches") as progress:
        audit = audit_logs(
            *paths,
            **flags,
            matches=most,
            on_damage=errors,
            on_notice=to_stderr_once,
            on_progress=progress,
        )
    again = ["avinas", *sys.argv[1:]] if claim_stdout().isatty() else ()
    emit(AuditPrintout(audit, again, lists_every_finding=bool(flags["entrant"])), style)
    understated = any(conduct.understated_bids for conduct in audit.entrants.values())
    errors.finish(int(bool(audit.findings) or (strict and understated)))
