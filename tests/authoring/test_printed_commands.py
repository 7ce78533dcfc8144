"""Each command that avinas prints runs as printed, and shows what it promised."""

import html
import re
import shlex
import shutil
from pathlib import Path

import pytest
from helpers import (
    OUT,
    PROGRAM,
    as_json,
    avinas,
    needs_sandbox,
    write_bot,
    write_files,
    write_league,
)
from submitting import bot_text, write_zip

pytestmark = [needs_sandbox, pytest.mark.slow]

BUSY = """import time
def busy():
    end = time.process_time() + 0.5
    while time.process_time() < end: pass"""
FAULTS = {
    "crash": (bot_text("[][0]"), "IndexError"),
    "illegal-move": (bot_text("'QQ'"), "illegal.move"),
    "timeout": (bot_text("busy() or view.legal_cards[0]", BUSY), "over move_time, 0.1 s: it used"),
    "false-bid": (
        bot_text() + "    def bid(self, view): return 8 if 8 in view.legal_bids else None\n",
        r"bid 8, (and )?held \d",
    ),
}


def shown_by(command, code, cwd="."):
    program, *words = shlex.split(command)
    assert program == "avinas"
    done = avinas(*words, code=code, cwd=cwd)
    return done.stdout + done.stderr


def commands_in(folder):
    return re.findall(
        "<pre>(avinas .*)</pre>", html.unescape(Path(folder, "index.html").read_text())
    )


@pytest.mark.parametrize("kind", FAULTS)
def test_feedback_repeats_a_forfeit_and_then_its_mending(kind):
    code, sign = FAULTS[kind]
    write_zip("inbox.zip", {f"Ann's_{n}_assignsubmission_file/bot.py": code for n in "1"})
    terms = {"submissions": "inbox.zip", "max_deals": 12, "move_time": 0.1}
    avinas("run", write_league(["greedy"], **terms), "--workers", 1)
    for finding in as_json("audit", OUT, code=int(kind == "false-bid"))["findings"]:
        assert "8 (FALSE: holds" in shown_by(finding["evidence"]["replay"], 0)
    avinas("report", OUT, "--per-entrant", "feedback", launch=True)
    shutil.rmtree(OUT)
    folder = Path("feedback/Ann's_1_assignsubmission_file")
    repeat, *_, check = commands_in(folder)
    (folder / "bot.py").write_text(code)
    assert re.search(sign, shown_by(repeat, 1, folder))
    assert f"{kind} in " in shown_by(f"{check} --matches 1", 1, folder)
    (folder / "bot.py").write_text(bot_text())
    assert f"no longer forfeits by {kind}" in shown_by(repeat, 0, folder)


def test_a_match_is_repeated_with_the_bot_s_own_chance_and_a_change_is_placed():
    write_files({"inbox/a.py": bot_text("self.rng.choice(view.legal_cards)")})
    avinas("season", write_league(["greedy"], submissions="inbox", max_deals=3, seed=None))
    write_files({"inbox/a.py": "1 / 0"})
    avinas("season", "league.yaml")
    avinas("report", OUT, "--per-entrant", "feedback", launch=True)
    page = Path("feedback/a/index.html").read_text()
    assert "played: a.py:1: ZeroDivisionError" in page and "Still secret" not in page
    repeat = "avinas check a.py --league feedback/a --match a~greedy/1/2"
    write_files({"a.py": bot_text("self.rng.choice(view.legal_cards)")})
    assert shown_by(repeat, 0).count("it plays the same") == 2
    write_files({"a.py": bot_text()})
    assert "first differs: in deal 1, trick" in shown_by(repeat, 0)


def test_a_forfeit_that_a_ruling_has_replaced_is_not_in_the_feedback():
    slow = FAULTS["timeout"][0].replace(
        "busy() or", "(hasattr(self, 'up') or setattr(self, 'up', busy())) and 0 or"
    )
    write_files({"inbox/a.py": slow})
    avinas("run", write_league(["greedy"], submissions="inbox", max_deals=1, move_time=0.1))
    avinas("rule", OUT, "--replay", "a~greedy/1/1", "--move-time", 3, "--reason", "Too strict.")
    avinas("report", OUT, "--per-entrant", "feedback", launch=True)
    assert "a~greedy/1/1" not in Path("feedback/a/output.txt").read_text()
    repeat = "avinas check inbox/a.py --league feedback/a --match a~greedy/1/"
    assert "plays the same" in shown_by(f"{repeat}1", 0) and "timeout" in shown_by(f"{repeat}2", 1)


@pytest.mark.parametrize("kind", FAULTS)
def test_the_command_for_a_submission_in_a_download(kind):
    code, sign = FAULTS[kind]
    write_zip("all.zip", {"ann_1_2_bot.py": code})
    check = ("check", "--submissions", "all.zip", "--move-time", 0.1, "--workers", 1)
    (problem,) = as_json(*check, code=1)["submissions"][0]["problems"]
    assert re.search(sign, shown_by(problem["command"], 0))


@pytest.mark.parametrize(
    ("play", "sign", "code"),
    [
        ("len(view.hand) == 8 == view.deal_number + 7 and time.sleep(0.2)", "slowest decision", 0),
        ("return view.legal_cards[os.urandom(1)[0] % 2 - 1]", "again, it differs at deal", 1),
    ],
)
def test_the_command_for_a_problem_that_is_no_forfeit(play, sign, code):
    check = ("check", write_bot("Mine", play), "--matches", 1, "--move-time", 0.3)
    (problem,) = as_json(*check, code=1)["problems"]
    assert sign in shown_by(problem["command"], code)


def test_listed_partners_and_programs_and_one_that_is_disqualified():
    program = f"import os\nPLACE = int(os.environ['PLACE'])\n{PROGRAM}"
    write_files({"p.py": program})
    entrants = [
        {"name": "duo", "bot": "random", "partner": write_bot("Bad", "1 / 0")},
        {"name": "p", "command": ["python3", str(Path("p.py").resolve())], "env": {"PLACE": 0}},
    ]
    avinas("run", write_league(entrants, max_deals=2), "--workers", 1)
    avinas("rule", OUT, "--disqualify", "duo", "--reason", "It crashes.")
    avinas("report", OUT, "--per-entrant", "feedback", launch=True)
    shutil.copy("Bad.py", "feedback/duo")
    assert "ZeroDivisionError" in shown_by(commands_in("feedback/duo")[0], 1, "feedback/duo")
    avinas("rule", OUT, "--withdraw", 1, "--reason", "It may.")
    avinas("report", OUT, "--per-entrant", "feedback", launch=True)
    shutil.move("p.py", "feedback/p")
    repeat = f"{commands_in('feedback/p')[0]} --match duo~p/1/2"
    assert "plays the same" in shown_by(repeat, 0, "feedback/p")
