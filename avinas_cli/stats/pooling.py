"""Standings from logs alone."""

import hashlib
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import msgspec

from avinas_cli.errors import InputError, clip, suggest
from avinas_cli.game.records import MatchRecord
from avinas_cli.game.seeds import normalise
from avinas_cli.logs.attendance import Attendance
from avinas_cli.logs.manifest import MANIFEST_NAME, Manifest, read_manifest
from avinas_cli.logs.reading import OnDamage, read_logs
from avinas_cli.logs.summary import summarise
from avinas_cli.stats.detail import Detail
from avinas_cli.stats.standings import standings_of
from avinas_cli.stats.tally import Tally

_canonical = msgspec.json.Encoder(order="deterministic").encode


class Pool:
    """Matches from any number of logs; one whose content has come before counts once."""

    def __init__(self, exclude: Iterable[str] = (), detail: bool = False) -> None:
        self.tally = Tally()
        self.repeats = 0
        self._detail = Detail() if detail else None
        self._exclude = {normalise(name) for name in exclude}
        self._names: set[str] = set()
        self._seen: set[bytes] = set()

    def add(self, record: MatchRecord) -> None:
        players = record.players.in_order()
        self._names.update(players)
        if not self._exclude.isdisjoint(players):
            return
        digest = hashlib.sha256(_canonical(msgspec.structs.replace(record, id=""))).digest()[:15]
        if digest in self._seen:
            self.repeats += 1
            return
        self._seen.add(digest)
        self.tally.add(summarise(record))
        if self._detail:
            self._detail.add(record)

    def standings(self, ram_value: float | None) -> dict[str, Any]:
        for name in sorted(self._exclude - self._names):
            raise InputError(
                f"--exclude: {clip(name)!r} never played; {suggest(name, self._names)}"
            )
        standings = standings_of(self.tally, ram_value)
        if self._detail:
            for row in standings["standings"]:
                row.update(self._detail.of(row["name"]))
        return standings


def read_into(pool: Pool, path: Path, on_damage: OnDamage) -> Manifest | None:
    """Add a log's or a league's matches, and return the league's manifest."""
    manifest = read_manifest(path / MANIFEST_NAME)
    attendance = Attendance(path, manifest) if manifest and manifest.finished else None
    for logged in read_logs([path], on_damage):
        pool.add(logged.record)
        if attendance:
            attendance.add(logged.record.id)
    if attendance and (shortfall := attendance.shortfall()):
        on_damage(shortfall)
    return manifest


def agreed_ram_value(manifests: Iterable[Manifest | None]) -> float | None:
    """The stake, if every log is of a league and they all have the same one."""
    values = {manifest.ram_value if manifest else None for manifest in manifests}
    return values.pop() if len(values) == 1 else None
