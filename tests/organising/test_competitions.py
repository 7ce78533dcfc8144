import json
import random
from collections import Counter
from pathlib import Path

import pytest
from helpers import OUT, as_json, avinas

from avinas_cli import InputError, audit_logs, compute_standings, read_matches, run_league
from avinas_cli.stats.pairings.swiss import Table, most_stages
from avinas_cli.stats.tally import Record


def run(entrants, out=OUT, resume=False, **settings):
    if isinstance(entrants, int):
        entrants = [{"name": f"e{number}", "bot": "random"} for number in range(1, entrants + 1)]
    settings = {"entrants": entrants, "seed": "test", "rounds": 1, "max_deals": 4, **settings}
    return run_league(settings, out=out, workers=1, resume=resume).standings.to_dict()


def ties(standings):
    return [tie for column in standings["bracket"] for tie in column["ties"]]


def edit(file, change):
    document = json.loads(file.read_text())
    change(document)
    file.write_text(json.dumps(document))


@pytest.mark.parametrize("size", [2, 3, 6, 9])
def test_a_knockout_gives_byes_to_the_best_seeds_and_has_one_champion(size):
    result = run(size, schedule="knockout")
    byes = [tie["seeds"][0] for tie in ties(result) if tie["decided_by"] == "bye"]
    assert sorted(byes) == list(range(1, 2 ** (size - 1).bit_length() - size + 1))
    assert len(list(OUT.glob("stages/*"))) == size - 1
    assert result["champion"] == ties(result)[-1]["winner"] == result["standings"][0]["name"]
    assert result == compute_standings(OUT).to_dict() and audit_logs(OUT).clean


def test_a_level_tie_goes_on_to_its_limit_and_then_a_lot_decides_and_never_the_name():
    winners = Counter()
    for seed in range(8):
        (final,) = ties(run(2, f"out{seed}", schedule="knockout", extra_rounds=2, seed=seed))
        assert (final["rounds"], final["score"], final["decided_by"]) == (3, [3, 3], "lot")
        winners[final["winner"]] += 1
    assert len(winners) == 2


def test_groups_send_their_best_on_and_keep_them_apart_at_first():
    result = run(12, schedule="knockout", groups=3)
    group_of = {row["name"]: g["stage"] for g in result["groups"] for row in g["table"]}
    assert [group_of[f"e{seed}"][-1] for seed in range(1, 8)] == list("1233211")
    first = [list(filter(None, tie["entrants"])) for tie in result["bracket"][0]["ties"]]
    best = {row["name"] for group in result["groups"] for row in group["table"][:2]}
    assert {name for tie in first for name in tie} == best
    assert all(len({group_of[name] for name in tie}) == len(tie) for tie in first)
    assert audit_logs(OUT).clean


def test_seeding_and_qualifiers_come_from_earlier_standings():
    field = ["random", "greedy", "heuristic"]
    order = [row["name"] for row in run(field, "earlier", rounds=5, max_deals=200)["standings"]]
    (final,) = ties(run(field, schedule="knockout", seeding="earlier", qualifiers=2))
    assert final["entrants"] == order[:2] != field[:2]


def test_a_ruling_redraws_the_bracket():
    field = ["heuristic", "greedy", "random", {"name": "other", "bot": "random"}]
    terms = {"schedule": "knockout", "max_deals": 200, "rounds": 3}
    assert run(field, **terms)["champion"] == "heuristic"
    assert "--resume" in avinas("rule", OUT, "--disqualify", "heuristic", "--reason", "x").stderr
    waiting = compute_standings(OUT)
    assert waiting.champion is None and waiting.unfinished and "heuristic" not in waiting
    after = run(field, resume=True, **terms)
    assert after["champion"] == "greedy" and ties(after)[0]["decided_by"] == "disqualification"
    assert "(walkover)" in avinas("standings", OUT).stdout and audit_logs(OUT).clean
    avinas("rule", OUT, "--withdraw", 1, "--reason", "y")
    assert compute_standings(OUT).champion == "heuristic" and audit_logs(OUT).clean


@pytest.mark.parametrize("schedule", ["knockout", "swiss"])
def test_the_audit_finds_a_pairing_that_does_not_follow(schedule):
    run(8, schedule=schedule)

    def swap(competition):
        field = competition["league"]["entrants"]
        field[0], field[1] = field[1], field[0]

    edit(OUT / "competition.json", swap)
    assert "wrong-pairing" in {f["kind"] for f in as_json("audit", OUT, code=1)["findings"]}


def test_the_audit_finds_a_tie_that_was_played_on_after_it_was_decided():
    (final,) = ties(run(["heuristic", "random"], schedule="knockout", rounds=4, max_deals=200))
    assert final["score"][0] > 6
    edit(OUT / "competition.json", lambda competition: competition["league"].update(rounds=3))
    assert [finding.kind for finding in audit_logs(OUT).findings] == ["wrong-pairing"]


def test_a_swiss_of_an_odd_field():
    result = run(7, schedule="swiss", stages=4)
    met = Counter(match.id.partition("/")[0] for match in read_matches(OUT))
    assert len(met) == 12 and set(met.values()) == {2}
    assert sorted(row["matches"] for row in result["standings"]) == [6] * 4 + [8] * 3
    assert result["rank_by"] == "elo" and audit_logs(OUT).clean


@pytest.mark.parametrize("size", range(2, 24))
def test_a_swiss_always_pairs_everybody_anew_and_near_scores_meet(size):
    rng, names = random.Random(size), [f"e{number}" for number in range(size)]
    for _ in range(10):
        table, met, rested = Table(names, False), set(), set()
        for stage in range(most_stages(size)):
            pairs = table.pairs()
            idle = set(names).difference(*pairs)
            assert len(idle) == size % 2 and not met & set(pairs) and not rested & idle
            if stage == 1 and size % 4 == 0:
                assert all(table.records[a].score == table.records[b].score for a, b in pairs)
            met, rested = met | set(pairs), rested | idle
            orders = [rng.sample(pair, 2) for pair in pairs]
            table.enter(pairs, {n: Record(1, won) for pair in orders for won, n in enumerate(pair)})


def test_several_challengers_meet_the_rest_and_not_each_other():
    run(4, schedule="gauntlet", challengers=2)
    met = {match.id.partition("/")[0] for match in read_matches(OUT)}
    assert met == {"e1~e3", "e1~e4", "e2~e3", "e2~e4"} and audit_logs(OUT).clean


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"groups": 2}, "needs `schedule: knockout`"),
        ({"schedule": "knockout", "advance": 1}, "needs `groups`"),
        ({"schedule": "knockout", "groups": 3}, "6 entrants are needed"),
        ({"schedule": "knockout", "seeding": "nowhere"}, "no such log"),
        ({"schedule": "swiss", "stages": 3}, "2 `stages` at most"),
        ({"schedule": "gauntlet", "challengers": 4}, "somebody to challenge"),
    ],
)
def test_a_schedule_that_cannot_be_played_is_refused(settings, words):
    with pytest.raises(InputError, match=words):
        run(4, **settings)
    assert not Path("results").exists()
