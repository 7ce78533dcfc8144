"""Pairings after disqualifications, against a search of every possible pairing."""

import random
from itertools import combinations

from helpers import OUT, as_json, avinas, write_league

from avinas_cli.stats.pairings.matching import complete
from avinas_cli.stats.pairings.swiss import Table, most_stages
from avinas_cli.stats.tally import Record


def most_pairs(names, may_meet):
    if len(names) < 2:
        return 0
    first, *rest = names
    with_each = (
        1 + most_pairs([name for name in rest if name != other], may_meet)
        for other in rest
        if may_meet(first, other)
    )
    return max([most_pairs(rest, may_meet), *with_each])


def test_as_many_are_paired_as_can_be_in_any_graph():
    rng = random.Random(0)
    for _ in range(400):
        names = list("abcdefghi"[: rng.randint(2, 9)])
        edges = {frozenset(pair) for pair in combinations(names, 2) if rng.random() < 0.35}

        def may_meet(a, b, edges=edges):
            return {a, b} in edges

        opponent = {}
        complete(names, opponent, may_meet)
        assert all(opponent[b] == a and may_meet(a, b) for a, b in opponent.items())
        assert len(opponent) == 2 * most_pairs(names, may_meet)


def test_nobody_is_idle_or_has_a_second_bye_needlessly():
    mended = 0
    for seed in range(300):
        rng = random.Random(seed)
        names = list("abcdefg")
        table, barred, met = Table(names, False), set(), set()

        def may_meet(a, b, met=met):
            return frozenset((a, b)) not in met

        for stage in range(most_stages(len(names))):
            if stage and rng.random() < 0.5:
                barred.add(rng.choice(names))
            field = [name for name in names if name not in barred]
            pairs = table.completed(first := table.pairs(barred), barred)
            mended += pairs != first
            idle = set(field).difference(*pairs)
            assert all(may_meet(*pair) for pair in pairs)
            assert len(pairs) == most_pairs(field, may_meet)
            if 2 * most_pairs([*field, "bye"], may_meet) == len(field) + 1:
                assert may_meet(*idle, "bye")
            met |= {*map(frozenset, pairs), *(frozenset((name, "bye")) for name in idle)}
            wins = {a: rng.randrange(3) for a, _ in pairs}
            wins |= {b: 2 - wins[a] for a, b in pairs}
            table.enter(pairs, {name: Record(2, won, 0, 2 - won) for name, won in wins.items()})
    assert mended > 3


def test_a_new_swiss_records_that_its_pairings_are_full():
    entrants = [{"name": name, "bot": "random"} for name in "abcde"]
    stages = as_json("run", write_league(entrants, schedule="swiss", max_deals=1))["stages"]
    assert len({bye for stage in stages for bye in stage["byes"]}) == len(stages) == 3
    assert '"full_pairings": true' in (OUT / "competition.json").read_text()
    avinas("audit", OUT)
