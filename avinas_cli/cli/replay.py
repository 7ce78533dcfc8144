import itertools
from pathlib import Path
from typing import Any

import click

from avinas_cli.cli import options
from avinas_cli.cli.output import (
    Errors,
    claim_stdout,
    emit,
    lines_to_stderr,
    lines_to_stdout,
    to_stderr,
)
from avinas_cli.display.matches.listing import ListingPrintout
from avinas_cli.display.matches.replay import DealPrintout, ReplayPrintout, RerunPrintout
from avinas_cli.display.matches.table_record import TableRecordPrintout
from avinas_cli.logs.table_records.reading import read_table_record
from avinas_cli.logs.table_records.record import is_table_record
from avinas_cli.organising.match_by_id import match_by_id
from avinas_cli.results.lookup import as_ruled, deal_numbers, find_match, listed_as_ruled, public_id
from avinas_cli.results.open_results import open_results


@click.command("replay")
@click.argument("path", type=options.PATH)
@options.which_match
@click.option("--rerun", is_flag=True, help="Play it again and compare. This runs the bots' code.")
@click.option("--as-test", is_flag=True, help="Print a pytest of a bot's decision.")
@click.option(
    "--trick",
    type=click.IntRange(0, 8),
    help="With --as-test: 0 is the bids and knocks.  [default: that of a forfeit, or 1]",
)
@click.option("--seat", type=options.choice(*"NESW"), help="With --as-test: only this seat.")
@click.option("--bot", type=options.BOT, metavar="BOT", help="With --as-test: the bot to test.")
@options.isolation
@options.style
def command(
    path: Path,
    match_id: str | None,
    line: int | None,
    deal: int | None,
    rerun: bool,
    as_test: bool,
    isolation: str | None,
    style: str,
    **of_the_test: Any,
) -> None:
    """Show a match from a log or a table record, or list the log's matches."""

    if as_test and rerun:
        raise click.UsageError("give either --as-test or --rerun")
    if as_test and is_table_record(path):
        raise click.UsageError("--as-test needs a log, since a table record has no bots")
    if not as_test and any(value is not None for value in of_the_test.values()):
        raise click.UsageError("--trick, --seat and --bot go with --as-test")
    errors = Errors()
    if is_table_record(path) and not rerun:
        if noted := read_table_record(path, errors):
            emit(TableRecordPrintout(noted, deal_numbers(noted, deal)), style)
        errors.finish()
    results = open_results(path)
    matches = results.records(errors)
    first = list(itertools.islice(matches, 2))
    if not first:
        errors.finish()
    matches = itertools.chain(first, matches)
    if len(first) > 1 and (match_id, line, deal) == (None, None, None) and not (rerun or as_test):
        listed = listed_as_ruled(matches, results, errors)
        emit(ListingPrintout(listed, has_stages=bool(results.competition)), style)
        to_stderr("Add --match ID to see one of these.")
        errors.finish()
    if match_id and results.competition:
        found = match_by_id(path, match_id, line, errors)
    else:
        found = find_match(matches, match_id and public_id(match_id, path), line)
    logged, ruling = as_ruled(found, path)
    if ruling:
        to_stderr(f"By ruling {ruling.number}, {ruling}. The log alone shows it as first played.")
    deal_numbers(logged, deal)  # which refuses a deal that is not there
    if as_test:
        from avinas_cli.authoring.decision_tests import tests_of  # hosting is slow to import

        lines_to_stdout(tests_of(logged, deal, **of_the_test))
        errors.finish()
    if not rerun:
        record = logged.record
        emit(ReplayPrintout(record) if deal is None else DealPrintout(record, deal), style)
        errors.finish()

    # Hosting is slow to import, and showing a match does without it.
    from avinas_cli.hosting.specs import Isolation
    from avinas_cli.play.rerun import rerun_match

    claim_stdout()
    again = rerun_match(logged, Isolation(isolation) if isolation else None, to_stderr)
    lines_to_stderr(again.output)
    emit(RerunPrintout(logged.record.id, again.difference, again.changed_bots), style)
    errors.finish(int(again.difference is not None))
