"""What `play` and `match` share: taking a person to a saved game, and saying how to come back."""

import shlex
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from avinas_cli.cli.output import claim_stdout, emit, lines_to_stderr, to_stderr, to_stdout
from avinas_cli.display.formats.screen import Screen
from avinas_cli.display.matches.replay import NarratedMatchPrintout
from avinas_cli.display.person.human import Terminal
from avinas_cli.entrants.settings import Settings
from avinas_cli.errors import InputError
from avinas_cli.game.seeds import draw_seed
from avinas_cli.play.person.saved_game import (
    SavedGame,
    new_log,
    saved_file,
    sole_use_of,
)
from avinas_cli.play.person.sitting import Person, play_saved_game
from avinas_cli.play.round import Played
from avinas_cli.play.single_match import require_room_for


def new_game(
    players: tuple[str, str, str, str], settings: Settings, log: Path | None
) -> tuple[SavedGame, Path]:
    log = log or new_log()
    if saved_file(log).exists():
        fix = f"carry on with `avinas play --resume --log {shlex.quote(str(log))}`, or name another"
        raise InputError("that match is unfinished", fix, file=log)
    return SavedGame.new(players, settings, str(settings.seed or draw_seed())), log


def sit(saved: SavedGame, log: Path, person: Person) -> None:
    require_room_for(log)
    with sole_use_of(log), _offering_to_resume(log, isinstance(person, Terminal)):
        play_saved_game(saved, log, person, to_stderr)


def sit_at_the_terminal(saved: SavedGame, log: Path, style: str) -> None:
    screen = Screen.of(claim_stdout())
    has_colour = bool(screen and screen.has_colour)
    sit(saved, log, Terminal(to_stdout, has_colour, partial(say_how_it_ended, log, style)))


def say_how_it_ended(log: Path, style: str, played: Played) -> None:
    lines_to_stderr(played.output)
    emit(NarratedMatchPrintout(played.record), style)
    to_stderr(f"Log: {log}")


def resume_command(log: Path, is_at_the_terminal: bool = False) -> str:
    flags = ["--terminal"] if is_at_the_terminal else []
    return shlex.join(["avinas", "play", "--resume", *flags, "--log", str(log)])


@contextmanager
def _offering_to_resume(log: Path, is_at_the_terminal: bool) -> Iterator[None]:
    try:
        yield
    except KeyboardInterrupt:
        if saved_file(log).exists():
            command = resume_command(log, is_at_the_terminal)
            to_stderr(f"The match is saved. To carry on: {command}")
            raise SystemExit(130) from None
        raise
