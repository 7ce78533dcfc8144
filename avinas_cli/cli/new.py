from pathlib import Path

import click

from avinas_cli.authoring.scaffold import install_command, new_bot, new_league, new_record
from avinas_cli.cli import options
from avinas_cli.cli.output import lines_to_stdout
from avinas_cli.errors import printable
from avinas_cli.hosting.programs import join_command


@click.group("new")
def command() -> None:
    """Write a starter league, bot or table record."""


@command.command(epilog="Example: avinas new league first.yaml")
@click.argument("file", type=options.PATH)
def league(file: Path) -> None:
    """Write a commented tournament file."""

    new_league(file)
    lines_to_stdout([printable(f"Wrote {file}. Play it with: avinas run {join_command(file)}")])


@command.command(epilog="Example: avinas new record night.yaml")
@click.argument("file", type=options.PATH)
def record(file: Path) -> None:
    """Write a commented record of a game at a real table."""

    new_record(file)
    check = f"avinas audit {join_command(file)}"
    lines_to_stdout([printable(f"Wrote {file}. Put in your own deals, then: {check}")])


@command.command(epilog="Example: avinas new bot sly")
@click.argument("folder", type=options.PATH, metavar="NAME")
def bot(folder: Path) -> None:
    """Write an installable bot package, with a test, in a new folder NAME."""

    code = new_bot(folder)
    lines = [
        f"Wrote {folder}. Next:",
        f"  {install_command(folder)}",
        f"  avinas check {folder.name}",
        "Once it is installed, `avinas bots` lists it.",
        f"Its code is in {code}, which Python imports as {code.stem}.",
    ]
    lines_to_stdout(map(printable, lines))
