from pathlib import Path
from typing import Any

import click

from avinas_cli.cli import options
from avinas_cli.cli.output import Errors, lines_to_stdout, to_stderr_once, warn_of_slow_solver
from avinas_cli.cli.progress import Progress
from avinas_cli.errors import printable
from avinas_cli.results.lookup import public_name
from avinas_cli.web.report.feedback import write_feedback
from avinas_cli.web.report.page import Extras, write_report
from avinas_cli.web.report.site import is_season, write_site


@click.command("report")
@options.paths
@click.option(
    "--out",
    "-o",
    type=options.PATH,
    metavar="FILE",
    help="The page, or a season's folder of pages.  "
    "[default: report.html or site in the league's folder, or LOG.html]",
)
@click.option("--peeking", is_flag=True, help="Include the audit's test for peeking. Slower.")
@click.option("--throwing", is_flag=True, help="Include its test for thrown matches. Slower.")
@click.option("--solitary", is_flag=True, help="Replay each seat alone. This runs the bots' code.")
@click.option(
    "--per-entrant",
    type=options.PATH,
    metavar="DIR",
    help="Write each author's feedback, into a folder or a .zip.",
)
@click.option("--mistakes", is_flag=True, help="Mark the mistakes that analyze finds. Much slower.")
@click.option("--sources", is_flag=True, help="On a season's site: publish the bots' files too.")
@options.exclude
def command(
    paths: tuple[Path, ...], out: Path | None, per_entrant: Path | None, **flags: Any
) -> None:
    """Write one HTML page: standings, matches, a deal viewer and the audit.

    A season gets a small site, with a page for each stage.
    """

    errors = Errors()
    is_for_one_page = out or any(flags[key] for key in ("peeking", "throwing", "solitary"))
    if per_entrant and (len(paths) > 1 or is_for_one_page):
        raise click.UsageError(
            "--per-entrant takes one league, with --exclude or --mistakes at most"
        )
    if per_entrant or flags["peeking"] or flags["throwing"] or flags["mistakes"]:
        warn_of_slow_solver()
    is_one_season = len(paths) == 1 and is_season(paths[0])
    if flags["sources"] and (per_entrant or not is_one_season):
        raise click.UsageError("--sources is for a season's site")
    with Progress(
        "entrants" if per_entrant else "stages" if is_one_season else "matches"
    ) as progress:
        flags["exclude"] = [public_name(name, paths) for name in flags["exclude"]]
        extras = Extras(**flags, progress=progress, notify=to_stderr_once)
        if per_entrant:
            count = write_feedback(paths[0], per_entrant, extras, errors)
            written = f"Feedback: {count} folders in {per_entrant}"
        elif is_one_season:
            written = f"Report: {write_site(paths[0], out, extras, errors)}"
        else:
            page = write_report(paths, out, extras, errors)
            written = f"Report: {page}" if page else ""
    lines_to_stdout([printable(written)] if written else [])
    errors.finish()
