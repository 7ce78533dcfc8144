import re
from pathlib import Path

import pexpect
from helpers import AVINAS, avinas, matches

PROMPT = r"\[([^\]]*)\] > $"


def sit(*flags):
    arguments = [
        "match",
        "human",
        "heuristic",
        "heuristic",
        "heuristic",
        "--log",
        "game.jsonl",
        *flags,
    ]
    table = pexpect.spawn(AVINAS[0], [*AVINAS[1:], *arguments], encoding="utf-8", timeout=30)
    table.delaybeforesend = None
    return table


def test_a_person_plays_a_whole_match_despite_typing_errors():
    table = sit("--seed", "a seat", "--move-time", "0.01")
    screen, mistyped = "", False
    while table.expect([PROMPT, pexpect.EOF]) == 0:
        screen += table.before
        choices = table.match[1].split()
        if "Play" in table.before and not mistyped:
            mistyped = True
            table.sendline("ZZ")
            table.expect("'zz' is not one of the choices")
        else:
            table.sendline("no" if "no" in choices else choices[0].replace("T", "10").lower())
    table.close()
    assert table.exitstatus == 0 and " win after " in table.before
    assert " shows " in screen and "Total" in screen
    avinas("audit", "game.jsonl")

    (match,) = matches("game.jsonl")
    assert match["players"]["N"] == "human" and "offender" not in match["result"]
    first = screen[: screen.index("Your hand") + 50]
    hand = re.search(r"Your hand: ([^\r]*)", first)[1].replace("| ", "").split()
    assert sorted(hand) == sorted(match["deals"][0]["hands"]["N"].split())
    is_trump = [card[0] in "QJ" or card[1] == match["deals"][0]["trump"] for card in hand]
    assert is_trump == sorted(is_trump, reverse=True)
    hidden = [
        c for s in "ESW" for at, c in enumerate(match["deals"][0]["hands"][s].split()) if at % 4 < 3
    ]
    before_play = first.split("1.  ")[0]
    assert not any(card in before_play for card in hidden)


def test_leaving_the_table_writes_no_log():
    table = sit()
    table.expect(PROMPT)
    table.sendeof()
    table.expect(pexpect.EOF)
    table.close()
    assert table.exitstatus == 130 and not Path("game.jsonl").exists()
