"""Gathers matches from any number of logs for one table."""

import dataclasses
from collections import defaultdict
from collections.abc import Iterable, Mapping

import msgspec

from avinas_cli.errors import InputError, clip, suggest
from avinas_cli.game.match import Reason
from avinas_cli.game.records import MatchRecord
from avinas_cli.game.seeds import normalise
from avinas_cli.logs.fingerprints import Fingerprint, fingerprint_of
from avinas_cli.results.manifest import RankBy
from avinas_cli.stats.detail import Detail
from avinas_cli.stats.standings import standings_of
from avinas_cli.stats.table import LeagueTable
from avinas_cli.stats.tally import Tally


class Pool:
    """Matches from any number of logs; one whose content has come before counts once."""

    def __init__(self, exclude: Iterable[str] = (), detail: bool = False) -> None:
        self.tally = Tally()
        self.by_pairing: defaultdict[frozenset[str], Tally] | None = None  # set it to have them
        self.repeats = 0
        self._detail = Detail() if detail else None
        self._exclude = {normalise(name) for name in exclude}
        self._names: set[str] = set()
        self._seen: set[bytes] = set()

    def add(self, record: MatchRecord, as_played: Fingerprint | None = None) -> bool:
        """Returns whether the match counts. Give its fingerprint if that has been taken."""
        players = record.players.in_order()
        self._names.update(players)
        if not self._exclude.isdisjoint(players):
            return False
        is_awarded = record.result.reason is Reason.AWARDED
        _, content, summary = fingerprint_of(record) if is_awarded or not as_played else as_played
        if content in self._seen:
            self.repeats += 1
            return False
        self._seen.add(content)
        self.tally.add(summary)
        if self.by_pairing is not None:
            self.by_pairing[frozenset(players)].add(summary)
        if self._detail:
            self._detail.add(record)
        return True

    def standings(
        self,
        ram_value: float | None,
        rank_by: RankBy,
        reached: Mapping[str, int] | None,
        anchor: str | None,
    ) -> LeagueTable:
        for name in sorted(self._exclude - self._names):
            raise InputError(f"--exclude: {clip(name)!r} never played", suggest(name, self._names))
        table = standings_of(self.tally, ram_value, rank_by, reached, anchor)
        if not self._detail:
            return table
        rows = [dataclasses.replace(r, detail=self._detail.of(r.name)) for r in table.standings]
        return msgspec.structs.replace(table, standings=rows)
