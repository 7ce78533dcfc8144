"""Small samples. benchmarks/bot_strength.py measures the same things in full."""

import hashlib
from collections import Counter

import pytest
from helpers import OUT, as_json, log_bytes, play, write_bot


def scores(name):
    return {
        rival: met["score"]
        for rival, met in as_json("standings", OUT)["head_to_head"][name].items()
    }


@pytest.mark.slow
@pytest.mark.parametrize("rules", ["belarusian", "pagat"])
def test_heuristic_is_strong_honest_and_finishes_its_matches(rules):
    entrants = ["heuristic", "random", "greedy", write_bot("Defaults")]
    played = play(
        entrants, rules=rules, rounds=20, schedule="gauntlet", isolation="inline", workers=2
    )
    assert scores("heuristic")["random"] >= 0.85 and scores("heuristic")["greedy"] >= 0.6
    assert {match["result"]["reason"] for match in played} <= {"rams", "pips", "cats"}
    assert as_json("audit", OUT, "--strict")["findings"] == []
    used = Counter(key for match in played for deal in match["deals"] for key in deal)
    assert used["knocks"] and used["stopped_by"] and used["face_down"]


@pytest.mark.parametrize(
    ("rules", "digest"), [("belarusian", "3b8a1461217b42f4"), ("pagat", "5f46aaa8b7bb837c")]
)
def test_search_and_heuristic_move_as_version_0_1_did(rules, digest):
    play(["heuristic", {"bot": "search", "options": {"worlds": 1}}], rules=rules, max_deals=8)
    assert hashlib.sha256(log_bytes()).hexdigest().startswith(digest)
    assert as_json("audit", OUT)["findings"] == []


@pytest.mark.slow
@pytest.mark.parametrize("rules", ["belarusian", "pagat"])
def test_search_beats_heuristic_honestly_even_on_a_small_budget(rules):
    search = {"bot": "search", "options": {"worlds": 4}}
    play(["heuristic", search], rules=rules, rounds=20, workers=2)
    assert scores("search")["heuristic"] >= 27 / 40  # which a coin reaches one time in fifty
    assert as_json("audit", OUT)["findings"] == []


def test_the_liar_s_rate():
    entrants = [
        {"name": str(rate), "bot": "liar", "options": {"rate": rate}} for rate in (0, 0.2, 1)
    ]
    play(entrants, false_bids="record")
    lies = {row["name"]: row["false_bids"] for row in as_json("standings", OUT)["standings"]}
    assert 0 == lies["0"] < lies["0.2"] < lies["1"]
