import csv
import json
import math
import random
import re
import shutil

import pytest
from helpers import DATA, as_json, avinas, matches, refusal, write_log

from avinas_cli.logs.summary import Summary
from avinas_cli.stats.compute_standings import compute_standings
from avinas_cli.stats.standings import standings_of
from avinas_cli.stats.tally import Tally


def table(*pairings):
    """Each pairing is a, b and a's scores, two to a round."""
    tally = Tally()
    for a, b, scores in pairings:
        for at, score in enumerate(scores):
            players, ns = ((a, b) * 2, score) if at % 2 == 0 else ((b, a) * 2, 1 - score)
            tally.add(Summary(at // 2, players, ns, 3 if ns == 1 else -3, False, -1, 10, [], 0))
    document = standings_of(tally).to_dict()
    json.dumps(document, allow_nan=False)
    return {row["name"]: row for row in document["standings"]}


def test_the_table_follows_from_the_log(league):
    played, document = matches(league), as_json("standings", league)
    assert document == json.loads((league / "standings.json").read_text())
    lies = as_json("audit", league, code=1)["findings"]
    for row in document["standings"]:
        sides = [
            (m["result"], "NS" if m["players"]["N"] == row["name"] else "EW")
            for m in played
            if row["name"] in m["id"]
        ]
        paid = sum(
            r["rams"]["EW" if r["winner"] == "NS" else "NS"] * (1 if r["winner"] == side else -1)
            for r, side in sides
            if r["reason"] != "cats"
        )
        assert (row["matches"], row["wins"]) == (12, sum(r["winner"] == side for r, side in sides))
        assert row["forfeits"] == sum(r.get("offender", "-") in side for r, side in sides)
        assert row["false_bids"] == sum(lie["player"] == row["name"] for lie in lies)
        assert (row["net_rams"], row["money"]) == (paid, (paid - row["fines"]) / 2)
        assert row["fines"] >= 32 * row["forfeits"] and bool(row["fines"]) == bool(row["forfeits"])


def test_excluding_an_entrant(league):
    rows = as_json("standings", league, "--exclude", "liar")["standings"]
    assert {row["name"]: row["matches"] for row in rows} == {"greedy": 6, "random": 6}
    assert "did you mean 'liar'" in refusal("standings", league, "--exclude", "lair")


def test_pooling_counts_equal_content_once_but_not_equal_ids(league):
    played = matches(league)
    write_log([dict(reversed(match.items())) for match in played[:5]], "same.jsonl")
    write_log([{**match, "max_deals": 199} for match in played[:4]], "other.jsonl")
    assert as_json("standings", league, "same.jsonl", "other.jsonl")["matches"] == len(played) + 4


def test_a_copy_under_another_id_counts_once(league):
    played = matches(league)
    log = write_log([*played, {**played[0], "id": "a copy"}])
    assert as_json("standings", log)["matches"] == len(played)


def test_a_finished_league_that_lacks_matches_says_so(league):
    played = matches(shutil.copytree(league, "cut"))
    write_log([*played[:-1], played[0]], "cut/matches.jsonl")
    done = avinas("standings", "cut", code=2)
    assert "has 17 of the 18 matches" in done.stderr and "Head to head" in done.stdout


@pytest.mark.parametrize("separator", ",;")
def test_no_csv_cell_is_a_formula_whatever_the_separator(separator):
    names = ["a;=1+1;", 'b;"@x', " -c", "d,+e"]
    match = matches(DATA / "honest.jsonl")[0]
    write_log([{**match, "players": dict(zip("NESW", names, strict=True))}])
    lines = avinas("standings", "log.jsonl", "--format", "csv").stdout.splitlines()
    cells = [cell.strip('" ') for row in csv.reader(lines, delimiter=separator) for cell in row]
    assert [cell for cell in cells if re.match(r"[=+@]|-\D", cell)] == []
    assert {row["name"].replace("'", "") for row in csv.DictReader(lines)} == set(names)


def test_detail():
    rows = {
        row["name"]: row
        for row in as_json("standings", DATA / "honest.jsonl", "--detail")["standings"]
    }
    deals = [deal for match in matches(DATA / "honest.jsonl") for deal in match["deals"]]
    declared = [d for d in deals if "bids" not in d and d["declarer"] in "NS"]
    knocked = [deal for deal in declared if "knocks" in deal]
    alpha = rows["alpha"]
    assert alpha["sevens_declared"] == rows["beta"]["sevens_defended"] == len(declared)
    assert alpha["sevens_declared_won"] == sum(d["penalty"]["side"] == "EW" for d in declared)
    assert (alpha["knocks"], alpha["knocks_won"]) == (
        len(knocked),
        sum(d["penalty"]["side"] == "EW" for d in knocked),
    )
    assert alpha["cats_given"] == rows["beta"]["cats"] == 2
    assert "Counter-knocks" in avinas("standings", DATA / "honest.jsonl", "--detail").stdout


def test_names_stay_text():
    match = matches(DATA / "honest.jsonl")[0]
    write_log(
        [{**match, "players": dict(zip("NESW", ["=1+1", "007", "a|<b>", "\x1b[2J"], strict=True))}]
    )
    rows = csv.DictReader(avinas("standings", "log.jsonl", "--format", "csv").stdout.splitlines())
    assert "'=1+1" in [row["name"] for row in rows]
    assert "a\\|\\<b\\>" in avinas("standings", "log.jsonl", "--format", "markdown").stdout
    for command, code in (("standings", 0), ("replay", 0), ("audit", 1)):
        text = avinas(command, "log.jsonl", code=code).stdout
        assert "\x1b" not in text and "007" in text


def test_a_score_of_three_in_four_is_191_elo():
    rows = table(("a", "b", [1, 1, 1, 0] * 500))
    assert rows["a"]["elo"] - rows["b"]["elo"] == pytest.approx(400 * math.log10(3), abs=0.5)
    # A round's score has a deviation of 1/4, and Elo moves by 926.5 for each unit of score there.
    margin = 1.96 * 0.25 / math.sqrt(1000) * 926.5 / 2
    assert rows["a"]["elo_high"] - rows["a"]["elo"] == pytest.approx(margin, abs=0.2)
    assert rows["a"]["separated_from_next"] is True
    assert rows["a"]["rams_per_deal_low"] < rows["a"]["rams_per_deal"] == 0.15


def test_the_round_is_the_unit():
    alike, opposed = (
        table(("a", "b", scores * 50))["a"] for scores in ([1, 1, 0, 0], [1, 0, 0, 1])
    )
    assert alike["score"] == opposed["score"] and alike["elo_high"] > 5 * opposed["elo_high"] > 0


def test_ratings_stay_finite_and_modest_at_the_extremes():
    one_round = table(("a", "b", [1, 1]))["a"]
    assert one_round["elo_low"] < 0 < one_round["elo"] and not one_round["separated_from_next"]
    assert 0 < table(("a", "b", [1] * 200))["a"]["elo_low"] < 1000
    assert table(("a", "a", [1, 0]))["a"]["rams_per_deal_low"] is None
    rows = table(("a", "b", [1] * 40), ("c", "d", [1, 1, 1, 0] * 40), ("b", "e", [0]))
    assert rows["a"]["group"] == rows["e"]["group"] != rows["c"]["group"]
    assert rows["e"]["separated_from_next"] is False and table() == {}


def test_intervals_cover_the_truth():
    rng, strengths = random.Random(0), {"a": 100, "b": 0, "c": -100}
    covered = []
    for _ in range(250):
        pairings = []
        for a, b in ("ab", "ac", "bc"):
            chance = 1 / (1 + 10 ** ((strengths[b] - strengths[a]) / 400))
            lucks = [luck for _ in range(50) for luck in [rng.random()] * 2]  # legs that agree
            pairings.append((a, b, [int(luck < chance) for luck in lucks]))
        covered += [
            r["elo_low"] <= strengths[n] <= r["elo_high"] for n, r in table(*pairings).items()
        ]
    assert 0.92 < sum(covered) / len(covered) < 0.98


def test_an_anchor_is_rated_zero_and_the_rest_by_their_lead_over_it(league):
    plain, anchored = compute_standings(league), compute_standings(league, anchor="random")
    assert (anchored["random"].elo, anchored["random"].elo_high) == (0, 0)
    for row in (anchored["greedy"], anchored["liar"]):
        assert row.elo == pytest.approx(plain[row.name].elo - plain["random"].elo, abs=0.2)
        verdict = "yes" if row.elo_low > 0 else "no" if row.elo_high < 0 else "unclear"
        assert row.beats_anchor == verdict and row.elo_high > row.elo
    assert "did you mean 'random'" in refusal("standings", league, "--anchor", "randon")
