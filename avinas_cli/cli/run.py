from pathlib import Path
from typing import Any

import click

from avinas_cli.cli import options


@click.command("run")
@click.argument("file", type=options.PATH)
@options.league
@click.option("--rounds", type=click.IntRange(1, 10**8), help="Rounds for each pairing.")
@options.hosting
@options.style
def command(
    file: Path,
    seed: str | None,
    rounds: int | None,
    isolation: str | None,
    move_time: float | None,
    style: str,
    **how: Any,
) -> None:
    """Play the league that a tournament file describes.

    Flags override the file. A tournament file names code, which this command runs.
    """
    from avinas_cli.cli.playing import play_league, show_outcome, with_flags
    from avinas_cli.hosting.host import Host
    from avinas_cli.league.entrants import admit_all
    from avinas_cli.league.league import League
    from avinas_cli.league.tournament_file import read_tournament

    settings, entries = read_tournament(file)
    flags = {"seed": seed, "rounds": rounds, "isolation": isolation, "move_time": move_time}
    settings, home = with_flags(settings, flags), file.parent

    def admit(host: Host) -> League:
        return League(settings, admit_all(entries, file, host), home, tournament=file.name)

    outcome = play_league(settings, admit, [file], **how)
    show_outcome(outcome, style)
