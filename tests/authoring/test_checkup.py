import shlex

import pytest
from acted_time import PAUSE, STALL, pauses_cost
from helpers import as_json, avinas, needs_sandbox, refusal, write_bot

QUICK = ("--matches", 1)


def test_a_sound_bot_meets_every_kind_of_decision():
    report = as_json("check", "greedy", *QUICK)
    assert report["problems"] == [] and all(report["decisions"].values())


@pytest.mark.parametrize(
    ("kind", "play", "methods"),
    [
        ("illegal-move", "return view.hand[0]", ""),
        ("crash", "view.table and view.table[0].rank", ""),
        ("false-bid", "", "def bid(self, view): return 8"),
        ("timeout", "while True: pass", ""),
        ("slow", "", "def choose_trump(self, v): time.sleep(0.16); return v.legal_suits[0]"),
        ("irreproducible", "return view.legal_cards[os.urandom(1)[0] % 2 - 1]", ""),
    ],
)
@pytest.mark.slow
def test_each_problem_comes_with_a_seed_that_shows_it(kind, play, methods):
    bot = write_bot("Mine", play, methods=methods)
    report = as_json("check", bot, *QUICK, "--move-time", 0.3, code=1)
    (problem,) = [problem for problem in report["problems"] if problem["kind"] == kind]
    command = shlex.split(problem["command"])[1:]
    assert problem["seed"] in command
    if kind == "false-bid":
        avinas(*command, "--log", "again.jsonl")
        avinas("audit", "again.jsonl", code=1)
    elif kind in ("illegal-move", "crash", "timeout"):
        assert as_json(*command)["result"]["reason"] == kind


@needs_sandbox
def test_the_command_that_shows_a_problem_keeps_the_isolation():
    bot = write_bot("Mine", "Path('diary').touch()")
    (problem,) = as_json("check", bot, *QUICK, "--isolation", "sandbox", code=1)["problems"]
    assert as_json(*shlex.split(problem["command"])[1:])["result"]["detail"] == "PermissionError"


def test_a_name_that_cannot_be_a_new_bot():
    assert "Latin letters" in refusal("new", "bot", "my bot")
    assert "installed already" in refusal("new", "bot", "greedy")


def test_one_stall_does_not_make_a_bot_slow():
    stall = "Path('stalled').exists() or (Path('stalled').touch(), time.sleep(1.1))"
    assert as_json("check", write_bot("Mine", stall), *QUICK, "--move-time", 2)["problems"] == []


def test_a_bot_that_always_needs_its_second_chance_is_slow():
    first_try = """
        if view.seat == "N" and not hasattr(self, "asked"):
            self.asked = True
            open("tries", "a").write(".")
            Path("tries").stat().st_size % 2 and pause()
    """
    report = as_json(
        "check", write_bot("Mine", first_try, PAUSE), *QUICK, code=1, **pauses_cost(STALL)
    )
    assert "second chance" in report["problems"][0]["message"]


def test_a_misspelt_method_is_pointed_out():
    bot = write_bot("Mine", methods="def choose_trumps(self, view): return view.legal_suits[0]")
    done = avinas("match", bot, "greedy", "--max-deals", 1)
    assert "choose_trumps" in done.stderr and "choose_trump?" in done.stderr.replace("'", "")
