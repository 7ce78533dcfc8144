import click

from avinas_cli.cli import options
from avinas_cli.cli.output import emit, results


@click.command("bots")
@options.style
def command(style: str) -> None:
    """List the installed bots, and why any cannot be loaded."""
    from avinas_cli.display.bots import bots_lines
    from avinas_cli.hosting.catalogue import installed_bots
    from avinas_cli.hosting.host import Host
    from avinas_cli.hosting.specs import Limits
    from avinas_cli.hosting.trials import describe_bot

    results()
    with Host(Limits()) as host:
        described = {bot: describe_bot(host, bot.name, bot) for bot in installed_bots()}
    emit(bots_lines(described, style))
