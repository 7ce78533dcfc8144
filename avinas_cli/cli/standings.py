from pathlib import Path

import click

from avinas_cli.cli import options
from avinas_cli.cli.output import Errors, emit, to_stderr
from avinas_cli.display.leagues.standings import StandingsPrintout
from avinas_cli.stats.compute_standings import compute_standings
from avinas_cli.stats.standings_result import table_in


@click.command("standings")
@options.paths
@options.exclude
@click.option("--detail", is_flag=True, help="Add how each entrant fares in each role.")
@click.option(
    "--rank-by",
    type=options.choice("score", "elo", "rams"),
    help="What orders the table.  [default: the league's, or score]",
)
@click.option("--anchor", metavar="NAME", help="Rate everybody against this entrant.")
@options.style
def command(
    paths: tuple[Path, ...],
    exclude: tuple[str, ...],
    detail: bool,
    rank_by: str | None,
    anchor: str | None,
    style: str,
) -> None:
    """Compute the table, with ratings, from one or more logs."""

    errors = Errors()
    standings = compute_standings(
        *paths, exclude=exclude, detail=detail, rank_by=rank_by, anchor=anchor, on_damage=errors
    )
    if standings.repeats:
        to_stderr(f"Matches that came more than once, and count once: {standings.repeats:,}")
    if exclude and not standings.matches:
        to_stderr("Every match had an excluded entrant in it.")
    for path in standings.unfinished:
        to_stderr(f"The league in {path} is unfinished.")
    if standings.matches or not errors.count:
        emit(StandingsPrintout(table_in(standings), paths), style)
    errors.finish()
