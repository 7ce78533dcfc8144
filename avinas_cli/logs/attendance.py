"""Reads the matches that count, and notices if a finished league's log has lost some."""

from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from avinas_cli.errors import InputError
from avinas_cli.logs.competition import leagues_in
from avinas_cli.logs.manifest import MANIFEST_NAME, read_manifest
from avinas_cli.logs.reading import LoggedMatch, OnDamage, log_in, read_logs
from avinas_cli.logs.rulings import Rulings, read_rulings
from avinas_cli.logs.schedule import parse_id


def read_whole(path: Path, on_damage: OnDamage) -> Iterator[LoggedMatch]:
    """Of a log, a league or every stage of a competition, as the rulings leave them."""
    for league in leagues_in(path):
        yield from read_ruled(league, read_rulings(league), on_damage)


def read_ruled(league: Path, rulings: Rulings, on_damage: OnDamage) -> Iterator[LoggedMatch]:
    matches = chain(read_as_played(league, on_damage), rulings.replays(league, on_damage))
    return (logged for logged in matches if not rulings.setting_aside(logged))


def read_as_played(path: Path, on_damage: OnDamage) -> Iterator[LoggedMatch]:
    manifest = read_manifest(path / MANIFEST_NAME)
    if manifest is None or not manifest.finished:
        yield from read_logs([path], on_damage)
        return
    schedule, places = manifest.scheduled(), set()
    for logged in read_logs([path], on_damage):
        parsed = parse_id(logged.record.id)
        if parsed and (at := schedule.position(parsed[0])) is not None:
            places.add(2 * at + parsed[1] - 1)
        yield logged
    held, played = len(places), 2 * len(schedule)
    if held < played:
        fix = "restore it, play the rest with `avinas run --resume`, or give the log file alone"
        problem = f"it has {held:,} of the {played:,} matches that the league finished with; {fix}"
        on_damage(InputError(problem, file=log_in(path)))
