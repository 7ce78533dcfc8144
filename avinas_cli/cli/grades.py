import re
from pathlib import Path

import click

from avinas_cli.cli import options
from avinas_cli.cli.output import bytes_to_stdout, to_stderr
from avinas_cli.organising.grading.grade import grade
from avinas_cli.results.atomic_files import create, require_creatable


def _marks(ctx: click.Context, param: click.Parameter, texts: tuple[str, ...]) -> dict[str, float]:
    marks = {}
    for name, _, number in (text.rpartition("=") for text in texts):
        if not name or not re.fullmatch(r"\d{1,9}([.,]\d+)?", number.strip()):
            raise click.BadParameter("write an entrant and a mark of 0 or more, as in greedy=7")
        marks[name] = float(number.replace(",", "."))
    if len(marks) < max(len(texts), 2):
        raise click.BadParameter("give it for two or more entrants, once for each")
    return marks


@click.command("grades")
@click.argument("results", type=options.PATH)
@click.argument("roster", type=options.PATH)
@click.option(
    "--mark",
    "marks",
    metavar="NAME=MARK",
    multiple=True,
    required=True,
    callback=_marks,
    help="The mark for playing as well as this entrant. Give two or more.",
)
@click.option("--column", metavar="TITLE", help="The one to fill.  [default: the site's own]")
@click.option(
    "--out", "-o", type=options.PATH, metavar="FILE", help="Write a new file, not stdout."
)
def command(
    results: Path, roster: Path, marks: dict[str, float], column: str | None, out: Path | None
) -> None:
    """Fill in the marks in a course site's own file, by each bot's rating."""

    if out:
        require_creatable(out)
    graded = grade(results, roster, marks, column)
    if out:
        create(out, graded.text.encode())
    else:
        bytes_to_stdout(graded.text.encode())
    for note in graded.notes:
        to_stderr(note)
