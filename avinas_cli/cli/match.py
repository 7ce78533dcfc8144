from pathlib import Path
from typing import Any

import click

from avinas_cli.cli import options
from avinas_cli.cli.output import emit, relay, results, say, tell


@click.command("match", epilog=f"{options.BOT_HELP} `human` gives you the seat.")
@click.argument("bots", nargs=-1, required=True, metavar="BOT BOT [BOT BOT]")
@options.seed("The match seed.  [default: random]")
@options.terms
@click.option("--log", type=options.PATH, metavar="FILE", help="Write the match to this new file.")
@options.hosting
@options.style
def command(bots: tuple[str, ...], log: Path | None, style: str, **flags: Any) -> None:
    """Play one match: NS against EW, or N, E, S and W."""
    from avinas_cli.cli.playing import with_flags
    from avinas_cli.display.human import Terminal
    from avinas_cli.display.replay import match_lines, result_text
    from avinas_cli.league.settings import Settings
    from avinas_cli.league.single_match import HUMAN, play_single

    if len(bots) not in (2, 4):
        raise click.UsageError(f"give two bots or four, not {len(bots)}")
    results()
    terminal = Terminal(say)
    narrator = terminal.after_deal if HUMAN in bots else None
    settings = with_flags(Settings(), flags)
    if warning := settings.seed_warning(may_be_secret=False):
        tell(warning)
    played = play_single(bots, settings, log, terminal, narrator, tell)
    relay(played.output)
    if narrator and style == "table":
        emit(["", result_text(played.record), f"Seed: {played.record.seed}"])
    else:
        emit(match_lines(played.record, style))
    if log:
        tell(f"Log: {log}")
