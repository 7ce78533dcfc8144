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
    from avinas_cli.audit.auditor import Auditor
    from avinas_cli.display.audit import SHOWN_ON_A_TERMINAL, audit_lines

    errors = Errors()
    auditor = Auditor(errors, peeking)
    for _ in auditor.audit(paths):
        pass
    lines_to_stdout(
        audit_lines(auditor, style, SHOWN_ON_A_TERMINAL if claim_stdout().isatty() else None)
    )
    errors.finish(int(auditor.fails(strict)))
