"""Whatever a bot does wrong, it forfeits that match alone, for the right reason."""

import re
import sys
from pathlib import Path

import psutil
import pytest
from helpers import (
    AVINAS,
    IN_PLAY,
    OUT,
    as_json,
    avinas,
    log_bytes,
    matches,
    outputs,
    play,
    refusal,
    running,
    unconfined,
    wait_for,
    write_bot,
    write_league,
)

AT_ANY_LEVEL = {
    "Raises": ("1 / 0", "", "crash", "ZeroDivisionError"),
    "Exits": ("sys.exit(0)", "", "crash", "SystemExit"),
    "Interrupts": ("raise KeyboardInterrupt", "", "crash", "KeyboardInterrupt"),
    "Unbuilt": ("", "def __init__(self): raise OSError", "crash", "OSError"),
    "Text": ("return 'QC'", "", "illegal-move", '"QC"'),
    "Thing": ("return object()", "", "illegal-move", "<object>"),
    "Stops": ("return STOP", "", "illegal-move", "stop"),
    "BidsNine": ("", "def bid(self, view): return 9", "illegal-move", "9"),
    "BidsTrue": ("", "def bid(self, view): return True", "illegal-move", "true"),
    "Unhashable": ("return Odd()", "", "crash", "AttributeError"),
    "Unequal": ("", "def knock(self, view): return Like()", "crash", "SystemExit"),
    "Forged": ("return object.__new__(Card)", "", "crash", "AttributeError"),
    "NoKnock": ("", "def knock(self, view): pass", "illegal-move", "null"),
}


STRANGE = """
    class Odd:
        def __hash__(self): return self.card
    class Like:
        def __hash__(self): return 1
        def __eq__(self, other): sys.exit()
"""


def results():
    """By the entrant that met `random`."""
    endings = {}
    for match in matches():
        name, result = match["id"].split("~")[0], match["result"]
        assert "offender" not in result or match["players"][result["offender"]] == name
        endings.setdefault(name, set()).add((result["reason"], result.get("detail")))
    return endings


def test_faults_give_the_same_log_inline_and_in_a_process():
    bots = [write_bot(name, play, STRANGE, more) for name, (play, more, *_) in AT_ANY_LEVEL.items()]
    play(["random", *bots], schedule="gauntlet", isolation="inline")
    assert results() == {name: {case[2:]} for name, case in AT_ANY_LEVEL.items()}
    avinas("audit", OUT)
    avinas("run", "league.yaml", "--isolation", "process", "--out", "apart", "--workers", 1)
    assert log_bytes("apart") == log_bytes()
    for folder in (OUT, Path("apart")):
        trace = next(folder.glob("bot-output/Raises~random-1-1*")).read_text()
        assert re.search(r"crash in deal 1, [\d.]+ s after it was asked", trace)
        assert "Traceback" in trace and "Raises.py" in trace and "1 / 0" in trace


def test_a_false_bid_counts_before_a_later_crash():
    bot = write_bot("Both", "assert view.sevens", methods="def bid(self, view): return 8")
    assert {match["result"]["reason"] for match in play(["random", bot])} == {"false-bid"}
    assert {f["kind"] for f in as_json("audit", OUT, code=1)["findings"]} == {"false-bid"}


ORPHAN = "os.fork() or (os.fork() and os._exit(0)) or sum(range(10**12))"
COMMANDS = {
    "Dies": ("os._exit(3)", "crash", "exit"),
    "HalfAndDies": ("out('{\"act'); os._exit(0)", "crash", "exit"),
    "HalfAndHangs": ("out('{\"act'); time.sleep(99)", "timeout", None),
    "Spins": ("while True: pass", "timeout", None),
    "SpinsInAChild": ("os.fork() and os.wait(); sum(range(10**12))", "timeout", None),
    "SpinsInAnOrphan": (ORPHAN, "timeout", None),
    "StopsItself": ("while True: os.kill(os.getpid(), 19)", "timeout", None),
    "Enormous": ("while True: out('x' * 10**6)", "illegal-move", "reply too long"),
    "Nonsense": ("out('hello\\n')", "illegal-move", "not a reply"),
    "Deep": ("out('{\"action\":' + '[' * 50000 + '\\n')", "illegal-move", "not a reply"),
    "Unlisted": ('out(\'{"action": "2C"}\\n\')', "illegal-move", '"2C"'),
}


@unconfined
@pytest.mark.parametrize(
    "env",
    [{}, pytest.param({"AVINAS_NO_FORK": "1"}, marks=pytest.mark.slow)],
    ids=["fork", "no fork"],
)
@pytest.mark.slow
def test_programs_that_break_the_protocol(env):
    start = "import os, time\ndef out(t): print(t, end='', flush=True)\n"
    start += "input(); out('{\"protocol\": 1}\\r\\n\\n'); input()\n"
    entrants = [
        {"name": name, "command": [sys.executable, "-S", "-c", f"{start}{code}\ninput()"]}
        for name, (code, *_) in COMMANDS.items()
    ]
    file = write_league(["random", *entrants], schedule="gauntlet", move_time=0.05)
    avinas("run", file, "--workers", 2, env=env)
    assert results() == {name: {case[1:]} for name, case in COMMANDS.items()}
    spinning = next(OUT.glob("bot-output/Spins~*")).read_text()
    assert float(re.search(r"it used ([\d.]+) s of CPU time", spinning)[1]) > 0.05
    assert env or "[exit code 3]" in next(OUT.glob("bot-output/Dies~*")).read_text()
    avinas("audit", OUT)


@pytest.mark.parametrize(
    ("command", "script", "words"),
    [
        (["./absent"], "", "no such file"),
        (["mine"], "#!/bin/sh\n", "write ./mine"),
        (["true"], "#!/bin/sh\n", "write ./true"),
        (["./mine"], "#!/bin/sh\r\n", "CRLF"),
        (["./mine"], "#!/usr/bin/env python3\r\n", "CRLF"),
        (["./mine"], "\ufeff#!/bin/sh\n", "BOM"),
        (["./mine"], "exec true\n", "#!/bin/sh"),
        (["./mine"], "#!/usr/bin/env absent\n", "absent, which is not here"),
        (["./mine"], "MZ\0\0", "built for another system"),
        (["./mine"], "#!/bin/sh\nexit 7\n", "exit code 7"),
        (["./mine"], "#!/bin/sh\necho Welcome\nsleep 9\n", "print to stderr"),
        (["./mine"], "#!/bin/sh\ncat >/dev/null; echo\n", "flush"),
        ([sys.executable, "-c", "import absent"], "", "No module named 'absent'"),
        ([sys.executable, "-c", "print('{\"protocol\": 2}')"], "", '{"protocol": 1}'),
    ],
)
def test_a_command_that_cannot_start_stops_the_league_with_advice(command, script, words):
    for name in ("mine", "true"):
        Path(name).write_bytes(script.encode())
        Path(name).chmod(0o755)
    file = write_league(["random", {"name": "x", "command": command}], start_time=1)
    assert words in refusal("run", file)
    assert not OUT.exists()


@pytest.mark.parametrize("where", ["play", "top"])
def test_a_breakpoint_under_isolation_gets_advice(where):
    bot = write_bot("Mine", **{where: "breakpoint(); len('')"})
    done = avinas("match", bot, "random", code=2 * (where == "top"))
    assert "add --isolation inline" in done.stderr


def test_what_a_bot_prints_cannot_steer_a_terminal():
    bot = write_bot("Mine", "print('\\x1b[2J\\ta\\x9b'); raise ValueError('\\x1b]0;title\\x07')")
    play(["random", bot])
    assert "\\x1b[2J\ta\\x9b\n" in outputs() and not re.search("[\x1b\x07\x9b]", outputs())


def test_a_flood_of_output_blocks_nothing_and_is_kept_capped():
    flood = "def __init__(self): print('first'); [print('x' * 10**6) for _ in range(100)]"
    bot = write_bot("Loud", "os.write(1, b'last\\n')", methods=flood)
    report = as_json("run", write_league(["random", bot], max_deals=2), "--workers", 1)
    assert [row["forfeits"] for row in report["standings"]] == [0, 0]
    kept = next(OUT.glob("bot-output/*")).read_text()
    assert "first" in kept and "last" in kept and "left out" in kept and len(kept) < 140_000


@pytest.mark.parametrize("workers", [1, 2])
def test_what_an_inline_bot_prints_stays_out_of_stdout(workers):
    bot = write_bot(
        "Chatty", "print('a'); os.write(1, b'b')", top="print('c'); os.system('echo d')"
    )
    file = write_league(["random", bot], isolation="inline", max_deals=1)
    assert as_json("run", file, "--workers", workers)["matches"] == 2


DAEMON = """
    if not os.fork():
        os.setsid()
        os.fork() and os._exit(0)
        Path(f"pid-{os.getpid()}").touch()
        time.sleep(99)
        os._exit(0)
"""


def marked():
    return [int(file.name[4:]) for file in Path().glob("pid-*")]


def alive(pids):
    running = [p for p in psutil.process_iter(["status"]) if p.info["status"] != "zombie"]
    return [process.pid for process in running if process.pid in pids]


@unconfined
@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can hold on to a daemon")
@pytest.mark.parametrize(
    ("workers", "when", "no_fork"),
    [(1, "play", ""), (2, "play", ""), (1, "top", ""), (1, "play", "1")],
)
def test_no_process_outlives_a_killed_runner(workers, when, no_fork, monkeypatch):
    monkeypatch.setenv("AVINAS_NO_FORK", no_fork)
    code = DAEMON + "    sum(range(10**12))"
    if when == "play":
        code = f"    if not {IN_PLAY}: return view.legal_cards[0]\n{code}"
    bot = write_bot("Clinger", **{when: code})
    file = write_league(["random", bot], move_time=60)
    with running(*AVINAS, "run", file, "--workers", workers) as run:
        wait_for(marked)
        family = [child.pid for child in psutil.Process(run.pid).children(recursive=True)]
        assert set(marked()) <= set(alive(family))
    wait_for(lambda: not alive(family), 10)


@unconfined
@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can hold on to a daemon")
def test_a_daemon_does_not_reach_the_next_match():
    look = """
        def __init__(self):
            if 'pid-' in ''.join(os.listdir()):
                assert not any(Path('/proc', f.name[4:]).exists() for f in Path().glob('pid-*'))
    """
    play(["random", write_bot("Stray", DAEMON + "    time.sleep(0.1); 1 / 0", methods=look)])
    assert results() == {"Stray": {("crash", "ZeroDivisionError")}}
    assert len(marked()) == 1 + 2 and not alive(marked())  # one is from its trial
