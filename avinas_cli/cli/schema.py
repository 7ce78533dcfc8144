import click

from avinas_cli.cli import options
from avinas_cli.cli.output import lines_to_stdout
from avinas_cli.display.formats.tables import json_text
from avinas_cli.display.schemas import TYPES, schema_of


@click.command("schema")
@click.argument("kind", type=options.choice("log", "tournament"), required=False)
def command(kind: str | None) -> None:
    """Print the JSON Schema of a log's line or of a tournament file.

    With neither, print both, under those two keys.
    """

    lines_to_stdout(
        [json_text(schema_of(kind) if kind else {name: schema_of(name) for name in TYPES})]
    )
