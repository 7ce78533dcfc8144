import os
import sys
import threading
import webbrowser
from functools import cache
from pathlib import Path
from typing import Any

import click
from msgspec.structs import replace

from avinas_cli.cli import options
from avinas_cli.cli.output import claim_stdout, to_stderr, to_stdout
from avinas_cli.cli.seats import (
    new_game,
    resume_command,
    say_how_it_ended,
    sit,
    sit_at_the_terminal,
)
from avinas_cli.entrants.entries import HUMAN
from avinas_cli.entrants.settings import Settings
from avinas_cli.entrants.tournament_file import overridden
from avinas_cli.errors import InputError
from avinas_cli.play.person.coach import STRONG_BOT
from avinas_cli.play.person.saved_game import (
    GAMES_FOLDER,
    SavedGame,
    read_saved_game,
    unfinished_logs,
)
from avinas_cli.web.table.browser_seat import BrowserSeat
from avinas_cli.web.table.server import serving

_OPPONENTS = "heuristic"


@click.command("play", epilog=options.BOT_HELP)
@click.option("--partner", type=options.BOT, metavar="BOT", help="North.  [default: expert]")
@click.option(
    "--against", type=options.BOT, metavar="BOT", help=f"East and West.  [default: {_OPPONENTS}]"
)
@click.option(
    "--resume", is_flag=True, help="Carry on your last unfinished match, or that of --log."
)
@click.option("--no-browser", is_flag=True, help="Only print the table's address.")
@click.option("--terminal", is_flag=True, help="Play here, and not in a browser.")
@click.option(
    "--log",
    type=options.PATH,
    metavar="FILE",
    help=f"Write the match to this new file.  [default: in {GAMES_FOLDER.as_posix()}]",
)
@options.seed("The match seed.  [default: random]")
@options.terms
@options.hosting
def command(resume: bool, no_browser: bool, terminal: bool, log: Path | None, **flags: Any) -> None:
    """Sit down at a table with three bots, in your browser.

    Every move is saved, so you can stop at any time.
    """

    claim_stdout()
    if resume:
        saved, log = _resumed(log, flags)
    else:
        partner, against = flags.pop("partner") or STRONG_BOT, flags.pop("against") or _OPPONENTS
        players = partner, against, HUMAN, against
        saved, log = new_game(players, overridden(Settings(), **flags), log)
    if terminal:
        sit_at_the_terminal(saved, log, "table")
    elif saved.players.count(HUMAN) > 1:
        raise InputError("a browser seats one person", "add --terminal")
    else:
        _sit_in_a_browser(saved, log, no_browser)


def _resumed(log: Path | None, flags: dict[str, Any]) -> tuple[SavedGame, Path]:
    for flag in (key.replace("_", "-") for key, value in flags.items() if value is not None):
        raise InputError(f"--{flag}: a match that is resumed keeps its own", "leave it out")
    if not (log := log or next(iter(unfinished_logs()), None)):
        fix = "go to the folder where you began it, give its --log, or leave out --resume"
        raise InputError(f"no match is unfinished here or in {GAMES_FOLDER}", fix)
    return read_saved_game(log), log


def _sit_in_a_browser(saved: SavedGame, log: Path, no_browser: bool) -> None:
    """Plays that match, and then each new one that the person asks for on the page."""

    @cache
    def announce() -> None:
        to_stdout(f"Your table: {server.address}")
        to_stderr("Every move is saved. Ctrl-C closes the table.")
        if not no_browser and _has_a_screen():  # a browser may not return until it is closed
            threading.Thread(target=webbrowser.open, args=[server.address], daemon=True).start()

    own = [name for name in saved.players if name != HUMAN]
    bots = list(dict.fromkeys([*own, STRONG_BOT, "search", "heuristic", "greedy", "random"]))
    seat = BrowserSeat(bots, announce, lambda played: say_how_it_ended(log, "table", played))
    with serving(seat) as server:
        while True:
            seat.resume_command = resume_command(log)
            sit(saved, log, seat)
            if not seat.next_bots:
                return
            (partner, against), folder = seat.next_bots, saved.folder
            settings = replace(saved.settings(), seed=None)
            saved, log = new_game((partner, against, HUMAN, against), settings, None)
            saved.folder = folder


def _has_a_screen() -> bool:
    """Whether a graphical browser can open.

    Without a screen, Python would start a text browser in this terminal, and so hide the address.
    """
    names = ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER")
    return sys.platform in ("darwin", "win32") or any(map(os.environ.get, names))
