import json
import os
import re
import shlex
from pathlib import Path

import pexpect
from helpers import AVINAS, avinas, matches, write_bot

from avinas_cli import Card

PROMPT = r"\[([^\]]*)\] > $"
MATCH = ("match", "human", "heuristic", "heuristic", "heuristic")


def sit(*arguments, no_color="1"):
    options = {"env": {**os.environ, "NO_COLOR": no_color}, "encoding": "utf-8", "timeout": 60}
    table = pexpect.spawn(AVINAS[0], [*AVINAS[1:], *arguments], **options)
    table.delaybeforesend = None
    return table


def play_on(table, prompts=10**6):
    """Takes the first choice each time, and returns what was on the screen."""
    screen = ""
    for _ in range(prompts):
        if table.expect([PROMPT, pexpect.EOF]):
            return screen + table.before
        screen += table.before
        table.sendline(table.match[1].split()[0].lower())
    return screen


def test_a_person_plays_a_match_and_leaves_and_comes_back():
    table = sit(*MATCH, "--seed", "a seat", "--max-deals", "5", "--log", "game.jsonl")
    screen = play_on(table, 9)
    for word, reply in {
        "ZZ": "'zz' is not one of the choices",
        "help": "You can also type",
        "hint": "Hint: ",
        "score": "Total",
        "cards": r"\nW  ",
        "quit": r"To carry on: avinas (.*)\r",
    }.items():
        table.expect(PROMPT)
        table.sendline(word)
        table.expect(reply)
    command = shlex.split(table.match[1])
    table.expect(pexpect.EOF)
    table.close()
    assert table.exitstatus == 130 and not Path("game.jsonl").exists()

    table = sit(*command)
    table.expect(PROMPT)
    table.sendline("cards")
    table.expect(r"\nW  ")
    ending = play_on(table)
    table.close()
    assert table.exitstatus == 0 and " win after 5 deals" in ending
    assert "In your seat, with the same cards, expert did" in ending and "Sheet: NS" in ending
    assert "clean" in avinas("audit", "game.jsonl").stdout
    assert [file.name for file in Path().glob("*game*")] == ["game.jsonl"]

    (match,) = matches("game.jsonl")
    first = match["deals"][0]
    assert match["players"]["N"] == "human"
    before, hand = re.search(r"(.*?)You \(N\): ([^\r]*?)(?:   |\r)", screen, re.S).groups()
    hand = [str(Card(word)) for word in hand.replace("| ", "").split()]
    assert sorted(hand) == sorted(first["hands"]["N"].split())
    is_trump = [card[0] in "QJ" or card[1] == first["trump"] for card in hand]
    assert is_trump == sorted(is_trump, reverse=True)
    shown = {str(Card(card)) for card in re.findall(r"\w+[♣♠♥♦]", before.split("1.  ")[0])} - {"QC"}
    assert shown <= {card for cards in first["hands"].values() for card in cards.split()[3::4]}


def test_a_false_bid_asks_first():
    shown = avinas(*MATCH, "--seed", 2, input="8\nno\n8\nyes\n", code=130).stdout
    assert shown.count("A bid of 8 is false") == 2 and "N bids 8" in shown


def test_red_cards_are_red_on_a_terminal():
    table = sit(*MATCH, "--seed", "2", no_color="")
    table.expect("\x1b\\[31m\\w+[♥♦]")
    table.close(force=True)


def test_a_bot_that_is_broken_or_edited_meanwhile_costs_no_saved_move():
    flags = ("--seed", 1, "--max-deals", 2, "--log", "m.jsonl")
    play_on(table := sit("play", "--terminal", "--partner", write_bot("M"), *map(str, flags)), 4)
    table.expect(PROMPT)
    table.close(force=True)
    saved = json.loads(Path("m.jsonl.unfinished").read_text())["moves"]
    write_bot("M", "1 / 0")
    assert "mend it" in avinas("play", "--resume", "--terminal", code=2).stderr
    assert json.loads(Path("m.jsonl.unfinished").read_text())["moves"] == saved
    write_bot("M", "return view.legal_cards[-1]")
    assert " after 2 deals" in play_on(sit("play", "--resume", "--terminal"))
    assert "clean" in avinas("audit", "m.jsonl").stdout and not Path("m.jsonl.bots.json").exists()
