"""Reads a log or a league, and notices if a finished league's log has lost matches."""

from collections.abc import Iterator
from pathlib import Path

from avinas_cli.logs.manifest import MANIFEST_NAME, read_manifest
from avinas_cli.logs.reading import Damage, LoggedMatch, OnDamage, log_in, read_logs
from avinas_cli.logs.schedule import parse_id


def read_whole(path: Path, on_damage: OnDamage) -> Iterator[LoggedMatch]:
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
        fix = "restore it, play the rest with --resume, or give the log file alone"
        problem = f"it has {held:,} of the {played:,} matches that the league finished with; {fix}"
        on_damage(Damage(log_in(path), 0, problem))
