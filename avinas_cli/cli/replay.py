import itertools
from pathlib import Path

import click

from avinas_cli.cli import options
from avinas_cli.cli.output import Errors, claim_stdout, lines_to_stderr, lines_to_stdout, to_stderr
from avinas_cli.errors import printable


@click.command("replay")
@click.argument("path", type=options.PATH)
@options.which_match
@click.option("--rerun", is_flag=True, help="Play it again and compare. This runs the bots' code.")
@options.isolation
@options.style
def command(
    path: Path,
    match_id: str | None,
    line: int | None,
    deal: int | None,
    rerun: bool,
    isolation: str | None,
    style: str,
) -> None:
    """Show a match from a log or a table record, or list the log's matches."""
    from avinas_cli.display.listing import listing_lines
    from avinas_cli.display.replay import match_lines, replay_lines
    from avinas_cli.display.table_record import table_record_lines
    from avinas_cli.logs.table_reading import read_table_record
    from avinas_cli.logs.table_record import is_table_record
    from avinas_cli.results.lookup import as_ruled, deal_numbers, find_match
    from avinas_cli.results.open_results import open_results

    errors = Errors()
    if is_table_record(path) and not rerun:
        if noted := read_table_record(path, errors):
            lines_to_stdout(table_record_lines(noted, deal_numbers(noted, deal), style))
        errors.finish()
    results = open_results(path)
    matches = results.records(errors)
    first = list(itertools.islice(matches, 2))
    if not first:
        errors.finish()
    matches = itertools.chain(first, matches)
    if len(first) > 1 and (match_id, line, deal, rerun) == (None, None, None, False):
        lines_to_stdout(listing_lines(matches, style, bool(results.competition)))
        to_stderr("Add --match ID to see one of these.")
        errors.finish()
    logged, ruling = as_ruled(find_match(matches, match_id, line), path)
    if ruling:
        to_stderr(f"By ruling {ruling.number}, {ruling}. The log alone shows it as first played.")
    deals = deal_numbers(logged, deal)
    if not rerun:
        record = logged.record
        lines_to_stdout(
            replay_lines(record, deals) if style == "table" else match_lines(record, style)
        )
        errors.finish()

    from avinas_cli.display.tables import json_text
    from avinas_cli.hosting.specs import Isolation
    from avinas_cli.league.rerun import rerun_match

    claim_stdout()
    again = rerun_match(logged, Isolation(isolation) if isolation else None, to_stderr)
    lines_to_stderr(again.output)
    if style == "json":
        lines_to_stdout(
            [json_text({"difference": again.difference, "changed_bots": again.changed_bots})]
        )
    else:
        verdict = f"differs at {again.difference}" if again.difference else "is identical"
        lines_to_stdout(
            map(printable, [*again.changed_bots, f"The re-run of {logged.record.id} {verdict}."])
        )
    errors.finish(int(again.difference is not None))
