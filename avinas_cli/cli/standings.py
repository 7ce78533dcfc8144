from pathlib import Path

import click

from avinas_cli.cli import options
from avinas_cli.cli.output import Errors, lines_to_stdout, to_stderr


@click.command("standings")
@click.argument("paths", nargs=-1, required=True, type=options.PATH, metavar="PATH...")
@click.option("--exclude", multiple=True, metavar="NAME", help="Leave out this entrant's matches.")
@click.option("--detail", is_flag=True, help="Add how each entrant fares in each role.")
@options.style
def command(paths: tuple[Path, ...], exclude: tuple[str, ...], detail: bool, style: str) -> None:
    """Compute the table, with ratings, from one or more logs."""
    from avinas_cli.display.standings import standings_lines
    from avinas_cli.stats.pooling import Pool, agreed_ram_value, read_into

    errors = Errors()
    pool = Pool(exclude, detail)
    manifests = {path: read_into(pool, path, errors) for path in paths}
    if pool.repeats:
        to_stderr(f"Matches that came more than once, and count once: {pool.repeats:,}")
    if exclude and not pool.tally.matches:
        to_stderr("Every match had an excluded entrant in it.")
    for path, manifest in manifests.items():
        if manifest and not manifest.finished:
            to_stderr(f"The league in {path} is unfinished.")
    if pool.tally.matches or not errors.count:
        lines_to_stdout(
            standings_lines(pool.standings(agreed_ram_value(manifests.values())), style)
        )
    errors.finish()
