import shutil
from pathlib import Path

import pytest
from helpers import ROOT, as_json, avinas, log_bytes, logged, refusal, write_bot

from avinas_cli.results.manifest import SequentialTest
from avinas_cli.stats.sprt import Sprt, Verdict

FAST = ("--seed", "duel", "--max-deals", 6)


def test_the_verdict_and_the_log_do_not_depend_on_the_workers():
    duel = ("duel", "greedy", "random", *FAST)
    one, four = (as_json(*duel, "--workers", n, "--out", n)["duel"] for n in (1, 4))
    assert one == four and one["verdict"] == "H1" and one["llr"] >= one["upper"]
    assert log_bytes("1") == log_bytes("4") and logged("4") == 2 * one["rounds"]
    avinas("audit", "4")
    last_line = avinas(*duel, "--out", "4").stdout.splitlines()[-1]
    assert last_line.startswith("greedy is stronger than random")
    assert "as the new bot" in refusal("duel", "random", "greedy", *FAST, "--out", "4")


def test_it_is_inconclusive_at_max_rounds_and_resumes():
    duel = ("duel", "random", "greedy", *FAST, "--workers", 1)
    assert "inconclusive after 3 rounds" in avinas(*duel, "--max-rounds", 3).stdout.splitlines()[-1]
    assert as_json(*duel, "--resume")["duel"]["verdict"] == "H0"
    avinas(*duel, "--out", "unbroken")
    assert log_bytes(Path("results/duel-random-greedy")) == log_bytes("unbroken")
    assert "duel" in refusal(*duel, "--elo1", 5, "--resume")


def test_two_identical_bots_end_too():
    result = as_json("duel", "liar,rate=0", "liar,rate=0", "--seed", 1, "--max-deals", 1)["duel"]
    assert (result["verdict"], result["round_scores"]) == ("H0", [0, 0, result["rounds"], 0, 0])


def test_no_verdict_on_a_bot_that_cannot_be_built():
    bot = write_bot("Old", methods="def __init__(self): open('missing.bin')")
    assert "Old cannot be built" in refusal("duel", "greedy", bot)
    passes_its_trial = "def __init__(self): assert self.rng.random() == random.Random(0).random()"
    bot = write_bot("Old", top="import random", methods=passes_its_trial)
    assert "no verdict" in avinas("duel", "greedy", bot, "--workers", 1, code=2).stderr


def test_the_hypotheses_must_be_in_order():
    assert "must be above" in refusal("duel", "greedy", "random", "--elo0", 30)


def test_it_prints_the_whole_lead_and_nothing_of_a_league():
    duel = ("duel", "greedy", "random", *FAST)
    done = avinas(*duel)
    lead, rows = as_json(*duel)["duel"]["lead"], as_json("standings", "results/duel-greedy-random")
    first, second = rows["standings"]
    assert lead["low"] < lead["mean"] == pytest.approx(first["elo"] - second["elo"], abs=0.2)
    assert f"Lead: {lead['mean']:+.0f} Elo (95% interval: " in done.stdout
    assert "Seal" not in done.stdout and "seed" not in done.stderr


def test_by_deals_the_log_is_an_ordinary_one_and_resumes():
    duel = ("duel", "heuristic", "greedy", *FAST, "--by", "deals", "--elo1", 60)
    avinas(*duel, "--max-rounds", 3, "--workers", 1)
    resumed = as_json(*duel, "--resume", "--workers", 2)["duel"]
    assert resumed == as_json(*duel, "--out", "unbroken", "--workers", 1)["duel"]
    assert (resumed["by"], resumed["verdict"]) == ("deals", "H1")
    assert resumed["lead"]["high"] > resumed["lead"]["mean"] > max(resumed["lead"]["low"], 30)
    avinas("audit", "unbroken")
    assert "duel" in refusal("duel", "heuristic", "greedy", *FAST, "--elo1", 60, "--resume")
    assert "leave it out" in refusal(*duel[:-2], "--played-for", "rams")


def test_by_deals_a_forfeit_counts_against_the_bot():
    duel = ("duel", "liar,rate=0.5", "heuristic", "--seed", 1, "--by", "deals", "--elo1", 50)
    assert as_json(*duel)["duel"]["lead"]["high"] < 0


@pytest.mark.slow
def test_by_deals_it_sees_that_a_deal_can_be_worth_losing():
    shutil.copy(ROOT / "benchmarks" / "duel_bots.py", ".")
    bots = "duel_bots.py:Throws", "duel_bots.py:Second"
    duel = as_json("duel", *bots, "--seed", 1, "--by", "deals", "--isolation", "inline")["duel"]
    assert duel["verdict"] == "H1"


def test_by_deals_rare_great_wins_count_as_fully_as_forfeits():
    scores = [1.2, 0.0, 0.0, 1.2, 0.6]  # a bot that is far better, and often crashes
    sprt = Sprt(SequentialTest(0, 20, 0.05, 0.05, by_deals=True))
    while sprt.verdict is Verdict.INCONCLUSIVE:
        sprt.add(1, by_deals=scores[sprt.rounds % 5])
    assert sprt.verdict is Verdict.H1
