import shlex
from pathlib import Path

import click

from avinas_cli.cli import options
from avinas_cli.cli.output import lines_to_stdout
from avinas_cli.errors import printable


@click.group("new")
def command() -> None:
    """Write a starter league, bot or table record."""


@command.command()
@click.argument("file", type=options.PATH)
def league(file: Path) -> None:
    """Write a commented tournament file."""
    from avinas_cli.authoring.scaffold import new_league

    new_league(file)
    lines_to_stdout([printable(f"Wrote {file}. Play it with: avinas run {shlex.quote(str(file))}")])


@command.command()
@click.argument("file", type=options.PATH)
def record(file: Path) -> None:
    """Write a commented record of a game at a real table."""
    from avinas_cli.authoring.scaffold import new_record

    new_record(file)
    check = f"avinas audit {shlex.quote(str(file))}"
    lines_to_stdout([printable(f"Wrote {file}. Put in your own deals, then: {check}")])


@command.command()
@click.argument("folder", type=options.PATH, metavar="NAME")
def bot(folder: Path) -> None:
    """Write an installable bot package, with a test, in a new folder NAME."""
    from avinas_cli.authoring.scaffold import new_bot

    name = new_bot(folder)
    path = shlex.quote(str(folder) if folder.is_absolute() else f"./{folder}")
    lines_to_stdout(
        [printable(f"Wrote {folder}. Next: pip install -e {path} && avinas check {name}")]
    )
