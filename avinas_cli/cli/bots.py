import click

from avinas_cli.cli import options
from avinas_cli.cli.output import claim_stdout, emit, to_stderr
from avinas_cli.display.authors.bots import BotsPrintout
from avinas_cli.entrants.catalogue import damaged_packages, installed_bots
from avinas_cli.entrants.settings import Settings
from avinas_cli.hosting.host import Host
from avinas_cli.hosting.trials import describe_bot


@click.command("bots")
@options.style
def command(style: str) -> None:
    """List the installed bots, and why any cannot be loaded."""

    claim_stdout()
    with Host(Settings().limits()) as host:
        described = {bot: describe_bot(host, bot.name, bot) for bot in installed_bots()}
    for damage in damaged_packages():
        to_stderr(f"warning: {damage}")
    emit(BotsPrintout(described), style)
