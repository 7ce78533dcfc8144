"""Small samples. benchmarks/bot_strength.py measures its strength in full."""

import hashlib
import os
import subprocess
import sys
from pathlib import Path

import pytest
from helpers import OUT, ROOT, as_json, avinas, log_bytes, play, refusal, write_league

from avinas_bots.expert import Expert
from avinas_bots.heuristic import Heuristic
from avinas_cli import Game, Sheet, Side

RETRAINED = """
from pathlib import Path
from avinas_bots.expert import Expert

class Retrained(Expert):
    weights = Path(__file__).with_name("mine.npz")
"""


def expert(worlds):
    return {"bot": "expert", "options": {"worlds": worlds}}


def standing():
    return next(row for row in as_json("standings", OUT)["standings"] if row["name"] == "expert")


@pytest.mark.slow
@pytest.mark.parametrize("rules", ["belarusian", "pagat"])
def test_its_network_alone_beats_heuristic_honestly(rules):
    play([expert(0), "heuristic"], rules=rules, rounds=20)
    assert standing()["score"] >= 27 / 40  # which a coin reaches one time in fifty
    assert as_json("audit", OUT)["findings"] == []


@pytest.mark.slow
def test_for_rams_it_prolongs_a_match_that_it_would_otherwise_end():
    deals = {}
    for aim in ("elo", "rams"):
        played = play([expert(0), "random"], "--fresh", rank_by=aim, rounds=3, max_deals=80)
        deals[aim] = sum(len(match["deals"]) for match in played)
    assert deals["rams"] > 1.3 * deals["elo"]


def pips_when_ahead(worlds, seed):
    """Those that a deal puts on the sheet, on either side, when expert leads by 8 rams."""
    sheet = Sheet().with_pips(Side.NS, 4).with_pips(Side.EW, 4).with_rams(Side.EW, 8)
    game = Game.from_hands({}, sheet=sheet, seed=seed)
    bots = {Side.NS: Expert(worlds), Side.EW: Heuristic()}
    bots[Side.NS].rng.seed(seed)
    while game.deal_number == 1:
        view = game.view()
        method = "choose_trump" if view.phase == "trump" else view.phase
        game.apply(getattr(bots[view.side], method)(view))
    return sum(map(game.sheet.pips, Side)) - 8


@pytest.mark.slow
def test_ahead_on_rams_it_ends_the_match_sooner_than_its_network_would():
    thinking, alone = (sum(pips_when_ahead(n, seed) for seed in range(150)) for n in (1, 0))
    assert thinking > 1.1 * alone


@pytest.mark.slow
@pytest.mark.parametrize("pure", ["", "1"])
def test_its_playouts_are_the_same_in_both_builds_and_on_every_python(pure):
    code = "from test_expert import *; print(*(pips_when_ahead(1, seed) for seed in range(8)))"
    path = os.pathsep.join(map(str, Path(__file__).parents[:2]))
    env = {**os.environ, "AVINAS_PURE": pure, "PYTHONPATH": path}
    pips = subprocess.check_output([sys.executable, "-c", code], env=env, text=True)
    assert pips == "4 2 3 2 1 2 4 4\n"


@pytest.mark.parametrize(
    ("hand", "knocks"), [("QC QS QH 7H QD JC JS JH", True), ("QC 8S 9S 7H KD 8D AC 9H", False)]
)
def test_it_knocks_only_with_a_sweep_in_sight(hand, knocks):
    assert Expert().knock(Game.from_hands({"N": hand}).view()) is knocks


@pytest.mark.parametrize(
    ("hand", "knocks"), [("QC QS JC AH TH AS TS AC", True), ("8C 9C KC 8S 9S KS 8D 9D", False)]
)
def test_it_knocks_back_only_with_a_trick_in_sight(hand, knocks):
    game = Game.from_hands({"N": "QH QD JS 7H", "E": hand}, "knock")
    assert Expert().knock(game.view()) is knocks


@pytest.mark.slow
@pytest.mark.parametrize("pure", ["", "1"])
def test_its_moves_are_the_same_in_both_builds_and_on_every_python(pure):
    file = write_league([expert(1), "greedy"], max_deals=5, move_time=60)
    avinas("run", file, "--workers", 1, env={"AVINAS_PURE": pure})
    assert hashlib.sha256(log_bytes()).hexdigest()[:16] == "d939a13a5f78cc4e"


@pytest.mark.slow
def test_training_resumes_and_its_weights_count_as_part_of_a_bot():
    script = [sys.executable, ROOT / "training" / "train_expert.py", "--steps", "2", "--out"]
    assert "step 2 of 2" in subprocess.check_output([*script, "new/mine.npz"], text=True)
    assert "step" not in subprocess.check_output([*script, "again.npz"], text=True)
    assert Path("again.npz").read_bytes() == Path("new/mine.npz").read_bytes()
    assert Path("again.npz").stat().st_size < 2e6

    Path("new/retrained.py").write_text(RETRAINED)
    play([{"bot": "new/retrained.py:Retrained", "options": {"worlds": 0}}, expert(0)], max_deals=4)
    assert as_json("audit", OUT)["findings"] == []
    Path("new/mine.npz").write_bytes((ROOT / "bots" / "expert.npz").read_bytes())
    assert "mine.npz" in refusal("run", "league.yaml", "--resume", "--rounds", 2)
