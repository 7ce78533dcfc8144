import signal
from pathlib import Path

import pytest
from helpers import AVINAS, as_json, avinas, log_bytes, logged, refusal, running, wait_for

from avinas_cli import audit_logs

PLANTED = """
from avinas_bots.greedy import Greedy

class Planted(Greedy):
    def __init__(self, lead: int = 1, power: float = 0.0):
        self.slips = min(abs(lead - 2) + abs(power - 4) / 4, 1)

    def play(self, view):
        if self.rng.random() < self.slips:
            return max(view.legal_cards, key=lambda card: (not view.would_win(card), card.points))
        return super().play(view)
"""
TUNE = [
    "tune",
    "planted.py:Planted",
    "lead=1,2,3",
    "power=0..8",
    "--against",
    "greedy",
    "--seed",
    1,
]
TUNE += ["--candidates", 15, "--rounds", 60, "--max-deals", 8, "--isolation", "inline"]


@pytest.fixture(autouse=True)
def planted(own_folder):
    Path("planted.py").write_text(PLANTED)


@pytest.mark.slow
def test_it_finds_a_planted_optimum_cheaply_and_a_kill_changes_nothing():
    found = as_json(*TUNE, "--out", "whole", "--workers", 1)
    assert found["best"] == "planted.py:Planted,lead=2,power=4.0"
    assert len(found["candidates"]) == 15 and found["matches"] < 15 * 120 / 3
    assert found["confirmation"]["gain"]["low"] > 0
    assert found["confirmation"]["best"]["low"] <= 0.5 <= found["confirmation"]["best"]["high"]
    assert audit_logs(*Path("whole/stages").iterdir()).clean

    with running(*AVINAS, *TUNE, "--out", "cut", "--workers", 1) as cut:
        wait_for(lambda: logged("cut/stages/step-1") > 20)
        cut.send_signal(signal.SIGKILL)
    assert "--resume" in refusal(*TUNE, "--out", "cut")
    assert (
        "is too large to be luck"
        in avinas(*TUNE, "--out", "cut", "--resume", "--workers", 2).stdout
    )
    assert log_bytes("cut/stages/confirmation") == log_bytes("whole/stages/confirmation")
    assert "differs in its rounds" in refusal(*TUNE, "--out", "cut", "--rounds", 2)
    assert (
        "Best:"
        in avinas(
            *TUNE, "--out", "cut", "--rounds", 1, "--fresh", "--played-for", "rams", "--workers", 1
        ).stdout
    )


@pytest.mark.parametrize(
    ("axes", "words"),
    [
        (["rate"], "as lead=1,2,3"),
        (["rate=1..0"], "LOW..HIGH"),
        (["rate=0...1"], "LOW..HIGH"),
        (["rate=0.1"], "only one candidate"),
        (["rate=0,1", "rate=0,1"], "repeated"),
        (["rat=0,1"], "no option 'rat'"),
        (["rate=0,2"], "rate must be from 0 to 1"),
    ],
)
def test_values_that_cannot_be_tried(axes, words):
    assert words in refusal("tune", "liar", *axes)
    assert not Path("results").exists()


def test_a_few_rounds_prove_nothing_and_whole_numbers_stay_in_their_range():
    found = as_json(*TUNE[:2], "lead=0.5..3.5", "--rounds", 2, *TUNE[4:8], *TUNE[-4:])
    assert sorted(one["name"] for one in found["candidates"]) == ["lead=1", "lead=2", "lead=3"]
    best, gain = (found["confirmation"][key] for key in ("best", "gain"))
    assert 0 <= best["low"] < best["high"] <= 1 and -1 <= gain["low"] < 0 < gain["high"] <= 1


def test_a_few_candidates_reach_both_ends():
    found = as_json("tune", "liar", "rate=0..1", "--candidates", 3, "--rounds", 1, *TUNE[-4:])
    assert sorted(one["options"]["rate"] for one in found["candidates"]) == [0, 0.5, 1]


def test_by_deals_it_finds_the_optimum_too():
    tune = ("tune", "planted.py:Planted,power=4", "lead=1,2,3", "--against", "greedy", "--seed", 1)
    tune += ("--rounds", 12, "--max-deals", 8, "--isolation", "inline", "--workers", 1)
    found = as_json(*tune, "--by", "deals")
    assert found["best"].endswith("lead=2") and found["measure"] == "deal_score"
    assert found["candidates"][0]["deal_score"] == 0.5  # it is then greedy itself
    assert "differs in its by" in refusal(*tune, "--resume")
