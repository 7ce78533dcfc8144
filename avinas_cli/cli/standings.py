from pathlib import Path

import click

from avinas_cli.cli import options
from avinas_cli.cli.output import Errors, emit, tell


@click.command("standings")
@click.argument("paths", nargs=-1, required=True, type=options.PATH, metavar="PATH...")
@click.option("--exclude", multiple=True, metavar="NAME", help="Leave out this entrant's matches.")
@click.option("--detail", is_flag=True, help="Add how each entrant fares in each role.")
@options.style
def command(paths: tuple[Path, ...], exclude: tuple[str, ...], detail: bool, style: str) -> None:
    """Compute the table, with ratings, from one or more logs."""
    from avinas_cli.display.standings import standings_lines
    from avinas_cli.logs.manifest import MANIFEST_NAME, read_manifest
    from avinas_cli.logs.reading import read_logs
    from avinas_cli.stats.pooling import Pool, agreed_ram_value

    errors = Errors()
    pool = Pool(exclude, detail)
    for entry in read_logs(paths, errors):
        pool.add(entry.record)
    if pool.repeats:
        tell(f"Matches that came more than once, and count once: {pool.repeats:,}")
    if exclude and not pool.tally.matches:
        tell("Every match had an excluded entrant in it.")
    manifests = {path: read_manifest(path / MANIFEST_NAME) for path in paths}
    for path, manifest in manifests.items():
        if manifest and not manifest.finished:
            tell(f"The league in {path} is unfinished.")
    if pool.tally.matches or not errors.count:
        emit(standings_lines(pool.standings(agreed_ram_value(manifests.values())), style))
    errors.finish()
