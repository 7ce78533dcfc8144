"""An author gets from a bad moment to its cause."""

import subprocess
import sys
from pathlib import Path

import pytest
from helpers import OUT, avinas, not_on_windows, play, refusal, write_bot

from avinas_cli import Game

REMEMBERS = """
    def __init__(self, shift=0):
        self.seen = shift

    def deal_over(self, view):
        self.seen += view.points(view.side)
"""
DRAWS = """
    self.seen += 1
    return view.legal_cards[(self.seen + self.rng.randrange(9)) % len(view.legal_cards)]
"""


def run_pytest(text):
    Path("test_it.py").write_text(text, "utf-8")
    command = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", "test_it.py"]
    return subprocess.run(command, capture_output=True, text=True).stdout


def test_a_decision_becomes_a_test_with_the_bot_s_seed_memory_and_options():
    bot = {"bot": write_bot("Mine", DRAWS, methods=REMEMBERS, folder="a"), "options": {"shift": 1}}
    play([bot, "greedy"], max_deals=4, isolation="process", rules="pagat")
    which = ("replay", OUT, "--match", "Mine~greedy/1/2", "--as-test", "--deal", 4, "--trick")
    texts = [avinas(*which, trick).stdout for trick in range(5)]
    whole = "\n".join(texts)
    assert f"{whole.count('def test_')} passed" in run_pytest(whole)
    assert "failed" in run_pytest(whole.replace("'shift': 1", "'shift': 2"))
    assert "had no choice there" in refusal(*which, 8, "--seat", "N")


@pytest.mark.parametrize("bot", ["Mine.py:Mine", "Mine.py"])
def test_a_crash_becomes_a_test_that_fails(bot):
    write_bot("Mine", "assert view.deal_number < 3 or len(view.hand) < 8")
    avinas("match", bot, "greedy", "--seed", 1, "--log", "m.jsonl")
    text = avinas("replay", "m.jsonl", "--as-test").stdout
    assert "assert view.deal_number < 3" in run_pytest(text) and "It forfeited here" in text
    assert avinas("replay", "m.jsonl", "--as-test", "--deal", 3, "--bot", bot).stdout == text
    avinas("match", bot, "greedy", "--max-deals", 1, "--seed", 1, "--log", "sound.jsonl")
    assert "give --deal" in refusal("replay", "sound.jsonl", "--as-test")


def test_another_file_of_the_bot_s_name_is_not_taken_for_it():
    write_bot("Mine", "raise ValueError", folder="old")
    avinas("match", "old/Mine.py", "greedy", "--seed", 1, "--log", "m.jsonl")
    write_bot("Mine")
    assert "give --bot" in refusal("replay", "m.jsonl", "--as-test")


def test_a_hand_as_replay_prints_it_is_refused_with_advice():
    with pytest.raises(ValueError, match="--as-test"):
        Game.from_hands({"N": "QC QD 8C | AS 8S | 8H 7H | TD"})


@not_on_windows
def test_a_timeout_shows_where_the_bot_was():
    bot = write_bot("Mine", "spin()", "def spin():\n    while True: pass")
    said = avinas("match", bot, "greedy", "--seed", 1, "--move-time", 0.1).stderr
    assert said.index("in play") < said.index("line 5 in spin") and "avinas_cli" not in said


def test_inline_has_the_hash_seed_of_any_other_level():
    bot = write_bot("Mine", "return view.legal_cards[hash('x') % len(view.legal_cards)]")
    for level in ("process", "inline"):
        flags = ("--isolation", level, "--seed", 1, "--max-deals", 3, "--log", f"{level}.jsonl")
        avinas("match", bot, "greedy", *flags, launch=True, env={"PYTHONHASHSEED": "5"})
    assert Path("inline.jsonl").read_bytes() == Path("process.jsonl").read_bytes()
