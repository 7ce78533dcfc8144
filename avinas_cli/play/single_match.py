"""One match outside a league, and the files that go with its log."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import msgspec

from avinas_cli.bot import Bot
from avinas_cli.entrants.catalogue import look_again
from avinas_cli.entrants.settings import Settings
from avinas_cli.entrants.snapshots.edit_guard import require_unedited
from avinas_cli.entrants.snapshots.kept_bots import keep_bots
from avinas_cli.entrants.tournament_file import overridden
from avinas_cli.errors import InputError, as_input_errors
from avinas_cli.game.seats import SEATS
from avinas_cli.game.seeds import draw_seed
from avinas_cli.hosting.specs import Isolation, Limits
from avinas_cli.logs.matches import Match
from avinas_cli.logs.reading import LoggedMatch
from avinas_cli.play.arena import Arena, RunOptions
from avinas_cli.play.league import League, Notify
from avinas_cli.play.round import Played, log_line
from avinas_cli.results.atomic_files import create, require_creatable, require_new, save
from avinas_cli.results.layout import KEPT_FOLDER, bots_file
from avinas_cli.workers import silent

_NOTABLE_SECONDS = 0.1


@as_input_errors()
def play_match(
    bots: Sequence[str | type[Bot] | Bot],
    *,
    seed: str | int | None = None,
    rules: str | None = None,
    false_bids: str | None = None,
    max_deals: int | None = None,
    played_for: str | None = None,
    match_stake: int | None = None,
    isolation: str | None = None,
    move_time: float | None = None,
) -> Match:
    """Play one match, as `avinas match` does. Two bots are NS and EW, and four are N, E, S and W.

    A bot is a name as on the command line, a class, or an instance. The last two run in your own
    process. One that raises an exception forfeits, and the match's `output` has the traceback.
    """
    if isinstance(bots, Mapping):
        raise InputError("give the bots as a list: NS and EW, or N, E, S and W")
    terms = {"rules": rules, "false_bids": false_bids, "max_deals": max_deals}
    terms |= {"played_for": played_for, "match_stake": match_stake}
    settings = overridden(Settings(), seed=seed, isolation=isolation, move_time=move_time, **terms)
    played = play_single([bots] if isinstance(bots, str | type | Bot) else list(bots), settings)
    return Match(LoggedMatch(Path("play_match"), 1, played.record), played.output)


def play_single(
    bots: Sequence[object], settings: Settings, log: Path | None = None, notify: Notify = silent
) -> Played:
    require_two_or_four(bots)
    if log:
        require_room_for(log)
    look_again()
    settings = msgspec.structs.replace(settings, name="match", seed=settings.seed or draw_seed())
    keys = [bot if isinstance(bot, str) else id(bot) for bot in bots]
    seated = [keys[seat % len(keys)] for seat in range(4)]
    distinct = dict(zip(keys, bots, strict=True))
    with Arena.for_trial(
        settings, distinct.values(), RunOptions(notify=notify), is_logged=bool(log)
    ) as arena:
        admitted = arena.admit(distinct.values())
        by_key = dict(zip(distinct, admitted, strict=True))
        entrants = [by_key[key] for key in seated]
        played = arena.play_match(settings.terms, str(settings.seed), entrants)
        require_unedited(admitted)
    for seat, (name, thinking) in zip(SEATS, played.thinking, strict=True):
        is_timed = settings.isolation is not Isolation.INLINE
        if is_timed and thinking.longest_seconds > settings.move_time / 2:
            took = f"{thinking.longest_seconds:.2f} s, and {settings.move_time:g} s are allowed"
            notify(f"The slowest decision of {seat} ({name}) took {took}.")
        between_turns = thinking.cpu_seconds_between_turns
        if between_turns >= _NOTABLE_SECONDS:
            notify(f"{seat} ({name}) used {between_turns:.2f} s of CPU time between its turns.")
    if log:
        save_match(log, played, League(settings, admitted, Path()), arena.limits)
    return played


def output_file(log: Path) -> Path:
    return log.with_name(f"{log.name}.output.txt")


def require_two_or_four(bots: Sequence[object]) -> None:
    if len(bots) not in (2, 4):
        raise InputError(f"give two bots or four, not {len(bots)}")


def require_room_for(log: Path) -> None:
    """What an earlier log of this name has left beside it is replaced."""
    require_creatable(log)
    for file, sign in ((bots_file(log), b'{\n  "format": "avinas-'), (output_file(log), b"== ")):
        if file.is_file():
            with file.open("rb") as stream:
                if stream.read(len(sign)) == sign:
                    continue
        require_new(file)


def save_match(log: Path, played: Played, league: League, limits: Limits) -> None:
    """Saves a match's log, the record of its bots and their output: all three files, or none."""
    create(log, log_line(played.record))
    try:
        _save_beside(log, played, league, limits)
    except BaseException:
        for file in (log, bots_file(log), output_file(log)):
            file.unlink(missing_ok=True)
        raise


def _save_beside(log: Path, played: Played, league: League, limits: Limits) -> None:
    # What is left from an earlier log of this name would mislead.
    for stale in (bots_file(log), output_file(log)):
        stale.unlink(missing_ok=True)
    if not all(entrant.at(0).source.bundled for entrant in league.entrants):
        manifest = league.manifest(log.parent, limits)
        manifest.seed, manifest.rounds, manifest.finished = played.record.seed, 0, True
        save(bots_file(log), manifest.encode())
        keep_bots(league.entrants, log.parent / KEPT_FOLDER)
    if played.output:
        save(output_file(log), played.output.encode(errors="backslashreplace"))
