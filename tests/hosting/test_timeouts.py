"""Each limit applies where it should, and a timeout must repeat to count."""

import json
import sys
from pathlib import Path

import pytest
from acted_time import PAUSE, RUNNER_HELD, STALL, pauses_cost
from helpers import (
    OUT,
    PROGRAM,
    as_json,
    assert_no_forfeit,
    avinas,
    log_bytes,
    matches,
    needs_sandbox,
    outputs,
    refusal,
    write_bot,
    write_league,
)

# Its every move depends on all that it has been asked and told.
REMEMBERS = """
    seen = 0
    def deal_over(self, view):
        self.seen += view.points(view.side)
        {after_deal}
    def choose(self, view):
        self.seen += self.rng.randrange(100) + len(view.table)
        return view.legal_cards[self.seen % len(view.legal_cards)]
"""
IN_DEAL_2 = "view.seat == 'N' and view.deal_number == 2"
ONCE_IN_DEAL_2 = f"if {IN_DEAL_2} and not hasattr(self, 'paused'): self.paused = True; pause()"


def remembering_bot(before_card="", after_deal="", more=""):
    methods = REMEMBERS.format(after_deal=after_deal) + f"    {more}"
    return write_bot("Mine", f"{before_card}\nreturn self.choose(view)", PAUSE, methods)


def run(bot, *costs, out=OUT, env=None, **settings):
    """Plays one round against `random`, and returns the bot's entry in timing.json."""
    settings = {"move_time": 0.1, "start_time": 0.1, "max_deals": 3, **settings}
    settings.setdefault("isolation", "process")
    options = pauses_cost(*costs)
    options["env"] |= env or {}
    file = write_league([bot, "random"], **settings)
    avinas("run", file, "--workers", 1, "--fresh", "--out", out, **options)
    return json.loads(Path(out, "timing.json").read_text())["Mine"]


def reasons():
    return [match["result"]["reason"] for match in matches()]


def assert_as_if_undisturbed(bot, **settings):
    assert_no_forfeit(matches())
    assert run(bot, 0, out="undisturbed", **settings)["second_chances"] == 0
    assert log_bytes() == log_bytes("undisturbed")


@pytest.mark.parametrize(
    "level", ["process", "no fork", pytest.param("sandbox", marks=needs_sandbox)]
)
@pytest.mark.slow
def test_a_stall_in_a_decision_changes_no_byte(level):
    bot = remembering_bot(ONCE_IN_DEAL_2)
    how = {"isolation": level.replace("no fork", "process")}
    how["env"] = {"AVINAS_NO_FORK": "1" * (level == "no fork")}
    assert run(bot, STALL, 0, **how)["second_chances"] == 1
    assert_as_if_undisturbed(bot, **how)


def test_a_stall_while_a_bot_hears_how_a_deal_ended():
    bot = remembering_bot(after_deal=f"if {IN_DEAL_2}: pause()")
    assert run(bot, STALL, 0)["second_chances"] == 1
    assert_as_if_undisturbed(bot)


def test_a_program_is_shown_the_same_requests_again():
    keeping = (
        "    m = json.loads(line); seen = open(f'seen-{os.getpid()}', 'a'); seen.write(line)\n"
    )
    keeping += "    seen.close(); number += 1; number == 9 and pause()"
    code = PROGRAM.replace("    m = json.loads(line)", keeping)
    Path("p.py").write_text(f"{PAUSE}PLACE = number = 0{code}")
    seats = (f"cmd:{sys.executable} p.py", "random", "random", "random")
    record = as_json("match", *seats, "--seed", 1, "--max-deals", 4, **pauses_cost(STALL, 0))
    assert "offender" not in record["result"]
    _trial, stalled, again = sorted((f.read_text() for f in Path().glob("seen-*")), key=len)
    assert stalled.count("\n") == 9 and again.startswith(stalled)


def test_a_bot_that_is_late_again_forfeits_at_that_decision():
    assert run(remembering_bot(ONCE_IN_DEAL_2), STALL)["second_chances"] == 1
    assert reasons() == ["timeout", "deal-limit"] and len(matches()[0]["deals"]) == 2
    assert "over move_time, 0.1 s: it used" in outputs() and "its second try" in outputs()
    avinas("audit", OUT)


@pytest.mark.parametrize(
    ("second_look", "words"),
    [
        ("self.seen += 1", "in deal 1 it then chose"),
        ("1 / 0", "it failed before it got that far: it raised ZeroDivisionError"),
        ("return STOP", "it failed before it got that far"),
    ],
)
def test_a_bot_cannot_buy_a_second_look_at_the_cards(second_look, words):
    code = f"if view.seat == 'N' and self.has_looked: {second_look}\n"
    code += f"if {IN_DEAL_2}: Path('looked').touch(); pause()"
    bot = remembering_bot(
        code, more="def __init__(self): self.has_looked = Path('looked').exists()"
    )
    run(bot, STALL, 0)
    assert reasons()[0] == "timeout" and len(matches()[0]["deals"]) == 2
    assert words in outputs()


def test_a_stall_while_catching_up_gets_a_second_chance_of_its_own():
    each_deal = "if view.seat == 'N' and view.deal_number < 3: pause()"
    bot = remembering_bot(after_deal=each_deal)
    assert run(bot, 0, STALL, STALL, 0)["second_chances"] == 2
    assert_as_if_undisturbed(bot)


@pytest.mark.parametrize(("stalls", "reason"), [(3, "deal-limit"), (4, "timeout")])
def test_a_seat_has_three_second_chances_in_a_match(stalls, reason):
    costs = [cost for earlier in range(stalls) for cost in [0] * earlier + [STALL]]
    bot = remembering_bot(after_deal="if view.seat == 'N': pause()")
    assert run(bot, *costs, 0, max_deals=6)["second_chances"] == 3
    assert reasons()[0] == reason
    assert ("it has had its 3 second chances" in outputs()) == (reason == "timeout")


def test_one_seat_cannot_use_up_the_second_chances_of_another():
    bot = remembering_bot(after_deal="if view.seat in 'NS' and view.deal_number < 3: pause()")
    costs = (STALL, 0, STALL, 0, STALL, 0, 0, STALL, 0)
    assert run(bot, *costs)["second_chances"] == 4
    assert_no_forfeit(matches())


def test_what_comes_of_the_second_try_is_what_the_log_says():
    run(remembering_bot(f"if {IN_DEAL_2}: pause(); raise ValueError"), STALL, 0)
    assert matches()[0]["result"]["detail"] == "ValueError"


def test_the_try_that_stalled_is_no_thinking_time_and_the_table_counts_it():
    late = "if not Path('slept').exists(): Path('slept').touch(); time.sleep(3); pause()"
    file = write_league([remembering_bot(late), "random"], max_deals=1, isolation="process")
    printed = avinas("run", file, "--workers", 1, **pauses_cost(STALL)).stdout
    time = json.loads((OUT / "timing.json").read_text())["Mine"]
    assert time["second_chances"] == 1 and time["longest_seconds"] < 3
    assert "Second chances" in printed
    assert [row["second_chances"] for row in as_json("run", file)["thinking"]] == [1, 0]


# Before play, a bot is imported once to be described, and built once on trial.
@pytest.mark.parametrize(
    ("where", "costs", "in_matches"),
    [
        ({"top": f"{PAUSE}pause()"}, (STALL, 0), 0),
        ({"top": f"{PAUSE}kept = open(__file__); pause()"}, (0, 0, 0, STALL, 0), 1),
        ({"top": PAUSE, "methods": "def __init__(self): pause()"}, (STALL, 0), 0),
        ({"top": PAUSE, "methods": "def __init__(self): pause()"}, (0, STALL, 0), 1),
        (
            {
                "top": f"{PAUSE}kept = open(__file__); pause()",
                "methods": "def __init__(self): pause()",
            },
            (0, 0, 0, 0, STALL, 0, STALL, 0),
            2,
        ),
    ],
    ids=["first import", "import in a seat", "trial", "built in a seat", "import, then built"],
)
def test_a_late_start_must_repeat_too(where, costs, in_matches):
    assert run(write_bot("Mine", **where), *costs)["second_chances"] == in_matches
    assert_no_forfeit(matches())


def test_a_worker_s_late_import_must_repeat_too():
    """The fork server dies, and so the bot is imported again for the first match's second try."""
    dies = "if not Path('died').exists(): Path('died').touch(); os.kill(os.getppid(), 9); 1 / 0"
    bot = write_bot("Mine", dies, f"{PAUSE}Path('died').exists() and pause()")
    assert run(bot, STALL, 0)["second_chances"] == 1
    assert_no_forfeit(matches())


def test_a_start_that_is_late_again_counts():
    bot = write_bot("Mine", top=PAUSE, methods="def __init__(self): pause()")
    assert run(bot, STALL)["second_chances"] == 2
    assert reasons() == ["timeout"] * 2 and matches()[0]["deals"] == []
    file = write_league([write_bot("Mine", top=f"{PAUSE}pause()"), "random"], start_time=0.1)
    assert "within start_time" in refusal("run", file, "--fresh", **pauses_cost(STALL))


@needs_sandbox
def test_a_stall_does_not_spoil_a_replay_alone():
    run(remembering_bot(ONCE_IN_DEAL_2), 0)
    report = as_json("audit", OUT, "--solitary", "--workers", 1, **pauses_cost(STALL, 0))
    assert {row["verdict"] for row in report["solitary"]} == {"same"}


def test_an_answer_in_the_pipe_counts_though_the_bot_has_ended():
    time = run(write_bot("Mine", "pause(); raise ValueError", PAUSE), RUNNER_HELD)
    assert {match["result"].get("detail") for match in matches()} == {"ValueError"}
    assert time["second_chances"] == 0


def test_thinking_after_its_answer_is_not_charged_to_a_bot_while_the_runner_is_paused():
    ponderer = PROGRAM.replace("    print(", "    m['type'] == 'play' and pause()\n    print(")
    ponderer += "    m['type'] == 'play' and pause()"
    bot = {"name": "Mine", "command": [sys.executable, "-c", f"{PAUSE}PLACE = 0{ponderer}"]}
    assert run(bot, RUNNER_HELD, max_deals=1)["second_chances"] == 0
    assert_no_forfeit(matches())


@pytest.mark.parametrize("no_fork", ["", "1"])
@pytest.mark.slow
def test_importing_and_building_each_get_start_time(no_fork):
    """An open file makes each seat import the bot for itself."""
    top = f"{PAUSE}kept = open(__file__); pause()"
    bot = write_bot("Mine", top=top, methods="def __init__(self): pause()")
    # A long limit has few looks, which gives a thread time to pass on the end of the import.
    limits = {"start_time": 10, "move_time": 0.01, "max_deals": 1}
    time = run(bot, 9, **limits, env={"AVINAS_NO_FORK": no_fork})
    assert time["second_chances"] == 0
    assert_no_forfeit(matches())


def test_an_entrant_may_have_a_move_time_of_its_own():
    bot = remembering_bot(ONCE_IN_DEAL_2)
    assert run({"bot": bot, "move_time": 0.2}, 0.15, move_time=0.01)["second_chances"] == 0
    assert_no_forfeit(matches())
    run({"bot": bot, "move_time": 0.05}, 0.15, move_time=5)
    assert reasons()[0] == "timeout" and "over move_time, 0.05 s: it used" in outputs()


def test_thinking_times_are_by_the_wall_and_the_limit_is_not():
    napper = write_bot("Mine", f"if {IN_DEAL_2} and len(view.hand) == 8: time.sleep(0.3)")
    assert run(napper, 0, move_time=0.05)["longest_seconds"] >= 0.3
    assert_no_forfeit(matches())


def test_a_second_chance_does_not_wipe_out_the_time_used_between_turns():
    think = "import threading\ndef think():\n    while time.process_time() < 0.3: pass\n"
    once = """
        if not Path("results").exists(): return view.legal_cards[0]  # in its trial
        if view.seat == "N" and view.deal_number == 2 and not Path("thought").exists():
            Path("thought").touch()
            threading.Timer(0.05, lambda: (think(), Path("done").touch())).start()
        if view.seat == "N" and view.deal_number == 3 and not Path("late").exists():
            Path("late").touch()
            while True: pass
    """
    waits = "while Path('thought').exists() and not Path('done').exists(): time.sleep(0.01)"
    bots = [write_bot("Mine", once, think), write_bot("Waiter", waits)]
    file = write_league(bots, max_deals=3, isolation="process", move_time=0.4)
    mine, _ = as_json("run", file)["thinking"]
    assert mine["second_chances"] >= 1 and mine["cpu_seconds_between_turns"] > 0.1
