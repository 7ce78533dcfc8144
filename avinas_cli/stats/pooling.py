"""Standings from logs alone."""

import hashlib
from collections.abc import Callable, Iterable
from typing import Any

import msgspec

from avinas_cli.errors import InputError, StrPath, as_input_errors, clip, suggest
from avinas_cli.game.records import MatchRecord
from avinas_cli.game.seeds import normalise
from avinas_cli.logs.attendance import read_whole
from avinas_cli.logs.manifest import MANIFEST_NAME, Manifest, read_manifest
from avinas_cli.logs.reading import as_paths, passing_on
from avinas_cli.logs.summary import summarise
from avinas_cli.stats.detail import Detail
from avinas_cli.stats.results import Standings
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

    def add(self, record: MatchRecord) -> bool:
        """Returns whether the match counts."""
        players = record.players.in_order()
        self._names.update(players)
        if not self._exclude.isdisjoint(players):
            return False
        digest = hashlib.sha256(_canonical(msgspec.structs.replace(record, id=""))).digest()[:15]
        if digest in self._seen:
            self.repeats += 1
            return False
        self._seen.add(digest)
        self.tally.add(summarise(record))
        if self._detail:
            self._detail.add(record)
        return True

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


@as_input_errors()
def compute_standings(
    *paths: StrPath,
    exclude: str | Iterable[str] = (),
    detail: bool = False,
    on_damage: Callable[[str], None] | None = None,
) -> Standings:
    """The table of one or more logs or league folders, as `avinas standings` gives it.

    Whatever cannot be read raises InputError or, if there is an `on_damage`, is reported to that.
    """
    pool = Pool([exclude] if isinstance(exclude, str) else exclude, detail)
    manifests = {path: read_manifest(path / MANIFEST_NAME) for path in as_paths(paths)}
    for path in as_paths(paths):
        for logged in read_whole(path, passing_on(on_damage)):
            pool.add(logged.record)
    unfinished = tuple(str(path) for path, m in manifests.items() if m and not m.finished)
    return Standings(pool.standings(agreed_ram_value(manifests.values())), pool.repeats, unfinished)


def agreed_ram_value(manifests: Iterable[Manifest | None]) -> float | None:
    """The stake, if every log is of a league and they all have the same one."""
    values = {manifest.ram_value if manifest else None for manifest in manifests}
    return values.pop() if len(values) == 1 else None
