"""A knockout's groups and bracket, as they follow from the seeding, the results and the rulings."""

from itertools import combinations

from avinas_cli.game.seeds import lot
from avinas_cli.stats.pairings.scores import Fixture, Played, Scores, total
from avinas_cli.stats.table import BracketRound, Group, GroupRow, Tie
from avinas_cli.stats.tally import Record

_ROUND_NAMES = {2: "final", 4: "semi-final", 8: "quarter-final"}


class Knockout:
    def __init__(self, scores: Scores) -> None:
        self._scores = scores
        self._league = scores.competition.league
        self._shape = scores.competition.shape
        self._barred = scores.rulings.disqualified
        self._seeds = {name: seed for seed, name in enumerate(self._league.names, 1)}
        self.fixtures: list[Fixture] = []
        self.groups: list[Group] = []
        self.bracket: list[BracketRound] = []
        self.reached: dict[str, int] = dict.fromkeys(self._seeds, 0)
        self.champion: str | None = None
        slots = self._qualify() if self._shape.groups else _placed(self._league.names)
        if slots:
            self._play_out([(name, True) for name in slots])

    def _qualify(self) -> list[str | None]:
        """The groups are dealt out there and back, so that they are about equally strong."""
        count, advance = self._shape.groups, self._shape.advance
        turns = [*range(count), *reversed(range(count))]
        group_of = {name: turns[(seed - 1) % len(turns)] for name, seed in self._seeds.items()}
        tables = [
            self._group(f"group-{at + 1}", [name for name in self._seeds if group_of[name] == at])
            for at in range(count)
        ]
        if not all(group.finished for group in self.groups):
            return []
        places = {name: at for table in tables for at, name in enumerate(table[:advance])}
        slots = _placed(sorted(places, key=places.__getitem__))

        def clashes(at: int) -> bool:
            a, b = slots[at], slots[at ^ 1]
            return bool(a and b and group_of[a] == group_of[b])

        for at in filter(clashes, range(1, len(slots), 2)):
            for other, name in enumerate(slots):
                if name and slots[other ^ 1] and places[name] == places[str(slots[at])]:
                    slots[at], slots[other] = name, slots[at]
                    if not clashes(at) and not clashes(other):
                        break
                    slots[at], slots[other] = slots[other], name
        return slots

    def _group(self, stage: str, names: list[str]) -> list[str]:
        self.fixtures.append(Fixture(stage, [*combinations(sorted(names), 2)], self._league.rounds))
        order = [name for name in names if name not in self._barred and not self._left_early(name)]
        records = {name: Record() for name in order}
        if played := self._scores.of(stage):
            records = {name: total(played, name) for name in order}
            order.sort(key=lambda name: lot(played.seed, self._seeds[name]))
            order.sort(key=lambda name: self._scores.merit(records[name]), reverse=True)
        rows = [
            GroupRow(
                name=name,
                seed=self._seeds[name],
                score=round(float(records[name].score), 6),
                rams=self._rams(records[name]),
                advances=bool(played) and at < self._shape.advance,
            )
            for at, name in enumerate(order)
        ]
        self.groups.append(Group(stage, finished=bool(played), table=rows))
        return order

    def _left_early(self, name: str) -> bool:
        ruling = self._scores.rulings.unpaired.get(name)
        return bool(ruling and ruling.during and ruling.during.startswith("group-"))

    def _play_out(self, slots: list[tuple[str | None, bool]]) -> None:
        """A slot has an entrant or nobody, and says whether that is known yet."""
        while len(slots) > 1:
            title = _ROUND_NAMES.get(len(slots), f"last-{len(slots)}")
            self.reached.update({name: len(self.bracket) + 1 for name, _ in slots if name})
            ties = [
                self._tie(title, [a, b], is_known and is_known_too)
                for (a, is_known), (b, is_known_too) in zip(slots[::2], slots[1::2], strict=True)
            ]
            self.bracket.append(BracketRound(title, ties))
            slots = [(tie.winner, tie.decided_by is not None) for tie in ties]
        if champion := slots[0][0]:
            self.champion, self.reached[champion] = champion, len(self.bracket) + 1

    def _tie(self, title: str, entrants: list[str | None], is_known: bool) -> Tie:
        tie = Tie(entrants, [self._seeds[name] if name else None for name in entrants])
        if not is_known:
            return tie
        names = [name for name in entrants if name and name not in self._barred]
        if len(names) < 2:
            is_bye = self._barred.keys().isdisjoint(entrants)
            return self._walkover(tie, names, "bye" if is_bye else "disqualification")
        tie.stage = "{}-{}-v-{}".format(title, *sorted(self._seeds[name] for name in names))
        stage = self._scores.stage(tie.stage)
        tie.rounds = stage.rounds if stage else self._league.rounds
        if played := self._scores.of(tie.stage):
            self._decide(tie, names, played)
        if not tie.winner and not self._scores.rulings.unpaired.keys().isdisjoint(names):
            return self._walkover(Tie(tie.entrants, tie.seeds), names, "drop-out")
        self.fixtures.append(Fixture(tie.stage, [(min(names), max(names))], tie.rounds))
        return tie

    def _walkover(self, tie: Tie, names: list[str], why: str) -> Tie:
        """One that has dropped out keeps the ties that it won, and gets no more."""
        staying = [name for name in names if name not in self._scores.rulings.unpaired]
        tie.winner = next(iter(names if why == "bye" else staying), None)
        tie.decided_by = why
        return tie

    def _decide(self, tie: Tie, names: list[str], played: Played) -> None:
        """Leaves in `rounds` how many the tie needs, which may be one more than it has had."""
        had, tie.rounds = tie.rounds, self._league.rounds
        is_for_rams, most = self._scores.is_for_rams, tie.rounds + self._shape.extra_rounds
        while tie.rounds <= had:
            records = [total(played, name, tie.rounds) for name in names]
            tie.score = [record.wins + record.draws / 2 for record in records]
            tie.rams = list(map(self._rams, records))
            first, second = map(self._scores.merit, records)
            if first[0] != second[0] or tie.rounds == most:
                measures = ("rams", "score") if is_for_rams else ("score", "rams")
                tie.winner, tie.decided_by = names[second > first], measures[first[0] == second[0]]
                if first == second:
                    tie.winner = min(names, key=lambda name: lot(played.seed, self._seeds[name]))
                    tie.decided_by = "lot"
                return
            tie.rounds += 1

    def _rams(self, record: Record) -> int:
        is_fined = self._scores.is_for_rams or self._shape.fined_ties
        return record.net_rams - record.fines * is_fined


def _placed(seeded: list[str]) -> list[str | None]:
    """From the top of the bracket down. The best seeds get the byes, and meet last."""
    order = [0, 1]
    while len(order) < len(seeded):
        order = [place for best in order for place in (best, 2 * len(order) - 1 - best)]
    return [seeded[place] if place < len(seeded) else None for place in order]
