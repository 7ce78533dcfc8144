"""One match outside a league, and the files that go with its log."""

from collections.abc import Sequence
from pathlib import Path

import msgspec

from avinas_cli.config.entries import entry_from_argument
from avinas_cli.config.settings import Settings
from avinas_cli.game.seats import SEATS
from avinas_cli.game.seeds import draw_seed
from avinas_cli.hosting.host import Host
from avinas_cli.hosting.player import Player
from avinas_cli.league.admission import Entrant, admit_arguments
from avinas_cli.league.atomic_files import create, require_creatable, save
from avinas_cli.league.folder import limits_for
from avinas_cli.league.league import League, Notify
from avinas_cli.league.playing import Played, log_line, referee_match
from avinas_cli.league.referee import AfterDeal

HUMAN = "human"

_NOTABLE_SECONDS = 0.1


def play_single(
    arguments: Sequence[str],
    settings: Settings,
    log: Path | None,
    person: Player,
    after_deal: AfterDeal | None,
    notify: Notify,
) -> Played:
    """Two bots are NS and EW, and four are N, E, S and W. `person` takes each `human` seat."""
    if log:
        require_creatable(log)
    settings = msgspec.structs.replace(settings, name="match", seed=settings.seed or draw_seed())
    seated = [arguments[seat % len(arguments)] for seat in range(4)]
    people = {seat: person for seat in range(4) if seated[seat] == HUMAN}
    bots = [argument for argument in dict.fromkeys(arguments) if argument != HUMAN]
    with Host(limits_for(settings)) as host:
        admitted = admit_arguments([entry_from_argument(bot) for bot in bots], host)
        by_argument = {HUMAN: Entrant(HUMAN, ()), **dict(zip(bots, admitted, strict=True))}
        entrants = [by_argument[argument] for argument in seated]
        seed = str(settings.seed)
        played = referee_match(host, settings.terms, seed, "match", entrants, people, after_deal)
    for seat, (name, *_, between_turns) in zip(SEATS, played.thinking, strict=True):
        if between_turns >= _NOTABLE_SECONDS:
            notify(f"{seat} ({name}) used {between_turns:.2f} s of CPU time between its turns.")
    if log:
        _save(log, played, settings, admitted)
    return played


def bots_file(log: Path) -> Path:
    """Says where a single match's bots are, since a log holds no path."""
    return log.with_name(f"{log.name}.bots.json")


def output_file(log: Path) -> Path:
    return log.with_name(f"{log.name}.output.txt")


def _save(log: Path, played: Played, settings: Settings, bots: list[Entrant]) -> None:
    """All three files, or none."""
    create(log, log_line(played.record))
    try:
        _save_beside(log, played, settings, bots)
    except BaseException:
        for file in (log, bots_file(log), output_file(log)):
            file.unlink(missing_ok=True)
        raise


def _save_beside(log: Path, played: Played, settings: Settings, bots: list[Entrant]) -> None:
    # What is left from an earlier log of this name would mislead.
    for stale in (bots_file(log), output_file(log)):
        stale.unlink(missing_ok=True)
    if not all(entrant.at(0).source.bundled for entrant in bots):
        manifest = League(settings, bots, Path()).manifest(log.parent)
        manifest.seed, manifest.rounds, manifest.finished = played.record.seed, 0, True
        save(bots_file(log), manifest.encode())
    if played.output:
        save(output_file(log), played.output.encode(errors="backslashreplace"))
