"""The results of a competition's stages, from which its later pairings follow."""

from collections import defaultdict
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple

from avinas_cli.errors import InputError
from avinas_cli.logs.reading import OnDamage
from avinas_cli.logs.schedule import parse_id
from avinas_cli.logs.summary import summarise
from avinas_cli.results.competition import Competition, Stage
from avinas_cli.results.manifest import RankBy
from avinas_cli.results.open_results import Results, open_results
from avinas_cli.results.rulings import Rulings
from avinas_cli.stats.tally import Pair, Record, Tally


class Fixture(NamedTuple):
    """A stage as it should be played."""

    name: str
    pairs: list[Pair]  # each in code-point order, as is the list
    rounds: int
    rounds_before: int = 0  # that these pairs have played, and which count with the new ones


class Played(NamedTuple):
    seed: str
    pairs: list[Pair]
    by_round: list[defaultdict[str, Record]]  # but for a single pairing, all are in the first


class Scores:
    def __init__(
        self, folder: Path, competition: Competition, rulings: Rulings, on_damage: OnDamage
    ) -> None:
        self.folder = folder
        self.competition = competition
        self.rulings = rulings
        self.is_for_rams = competition.league.rank_by is RankBy.RAMS
        self._on_damage = on_damage
        self._read: dict[object, Played] = {}

    def under(self, rulings: Rulings) -> "Scores":
        """As they were with those rulings. What has been read is not read again."""
        twin = Scores(self.folder, self.competition, rulings, self._on_damage)
        twin._read = self._read
        return twin

    def merit(self, record: Record) -> tuple[Fraction, Fraction]:
        return record.merit(self.is_for_rams, self.competition.shape.fined_ties)

    def stage(self, name: str) -> Stage | None:
        return next((stage for stage in self.competition.stages if stage.name == name), None)

    def of(self, name: str) -> Played | None:
        """None unless that stage is finished."""
        if not (stage := self.stage(name)) or not stage.seal:
            return None
        rulings = self.rulings.of_stage(name)
        if (key := (name, stage.seal, *rulings.in_force)) not in self._read:
            self._read[key] = self._tally(open_results(self.folder).stage(name), rulings)
        return self._read[key]

    def _tally(self, stage: Results, rulings: Rulings) -> Played:
        if not (manifest := stage.manifest):
            raise InputError("this stage has gone", "restore it", file=stage.files.manifest)
        pairs = manifest.scheduled().pairs
        tallies: defaultdict[int, Tally] = defaultdict(Tally)
        for logged in stage.matches_under(rulings, self._on_damage):
            if (parsed := parse_id(logged.record.id)) and parsed[0].number <= manifest.rounds:
                tallies[parsed[0].number if len(pairs) == 1 else 1].add(summarise(logged.record))
        rounds = range(1, max(tallies, default=1) + 1)
        return Played(str(manifest.seed), pairs, [tallies[number].records for number in rounds])


def total(played: Played, name: str, rounds: int | None = None) -> Record:
    return sum((records.get(name, Record()) for records in played.by_round[:rounds]), Record())
