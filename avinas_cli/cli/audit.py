from pathlib import Path

import click

from avinas_cli.cli import options
from avinas_cli.cli.output import Errors, claim_stdout, lines_to_stdout


@click.command("audit")
@click.argument("paths", nargs=-1, required=True, type=options.PATH, metavar="PATH...")
@click.option("--strict", is_flag=True, help="Exit with 1 for understated bids too.")
@click.option("--peeking", is_flag=True, help="Test whether bots see hidden cards. Slower.")
@options.style
def command(paths: tuple[Path, ...], strict: bool, peeking: bool, style: str) -> None:
    """Check logs for false bids, and every deal, move and score.

    A PATH is a log, a league folder, or - for stdin. No bot's code is run. The exit code is 0 if
    all is clean, 1 for a finding, and 2 if anything could not be read.
    """
    from avinas_cli.audit.auditor import audit_logs
    from avinas_cli.display.audit import SHOWN_ON_A_TERMINAL, audit_lines

    errors = Errors()
    audit = audit_logs(*paths, peeking=peeking, on_damage=errors)
    most = SHOWN_ON_A_TERMINAL if claim_stdout().isatty() else None
    lines_to_stdout(audit_lines(audit, style, most))
    understated = any(conduct.understated_bids for conduct in audit.entrants.values())
    errors.finish(int(bool(audit.findings) or (strict and understated)))
