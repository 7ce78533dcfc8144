"""A bot is not to blame for a busy machine, a greedy rival or the death of avinas's processes."""

import os
import signal
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil
import pytest
from helpers import (
    AVINAS,
    IN_PLAY,
    OUT,
    as_json,
    assert_no_forfeit,
    avinas,
    log_bytes,
    logged,
    matches,
    needs_sandbox,
    outputs,
    play,
    program,
    running,
    unconfined,
    wait_for,
    write_bot,
    write_league,
)
from outsiders import TOOLS, build_outsiders

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc, or sets cores")

THINK = """
    def think(seconds):
        began = time.process_time()
        while time.process_time() - began < seconds: pass
"""
ONCE = "if not hasattr(self, 'done'): self.done = True; {}"


def one_core():
    os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])


@pytest.mark.slow
@needs_sandbox
def test_eight_outsiders_give_the_same_log_at_every_level():
    for tool in TOOLS:
        program(tool)
    file = build_outsiders(Path("club"))
    file.write_text(file.read_text() + "schedule: gauntlet\n")
    assert avinas("run", file, "--workers", 2).stderr == ""
    assert_no_forfeit(matches())
    avinas("run", file, "--isolation", "inline", "--out", "inline", "--workers", 1)
    assert log_bytes("inline") == log_bytes()


@pytest.mark.slow
@linux_only
@pytest.mark.parametrize("level", ["process", pytest.param("sandbox", marks=needs_sandbox)])
def test_a_hog_does_not_starve_its_opponent_and_is_shown_up(level):
    spin = """
        def __init__(self):
            for _ in range(6):
                if not os.fork():
                    os.setsid(); os.fork() and os._exit(0); think(5); os._exit(0)
    """
    honest = write_bot("Honest", ONCE.format("view.seat in 'NE' and think(0.15)"), THINK)
    entrants = [honest, {"bot": write_bot("Hog", top=THINK, methods=spin), "move_time": 60}]
    file = write_league(entrants, move_time=0.2, max_deals=1, isolation=level)
    report = as_json("run", file, "--workers", 1, preexec_fn=one_core)
    assert_no_forfeit(matches())
    between = {row["name"]: row["cpu_seconds_between_turns"] for row in report["thinking"]}
    assert between["Hog"] > 0.5 and between["Honest"] < 0.05


@linux_only
def test_a_worker_s_death_is_noticed_though_an_inline_bot_s_child_lives_on():
    die = "Path('died').touch(); os.fork() and os._exit(1); time.sleep(20); os._exit(0)"
    bot = write_bot("Mine", f"if {IN_PLAY} and not Path('died').exists(): {die}")
    with running(*AVINAS, "run", write_league(["random", bot], isolation="inline"), "--workers", 2):
        wait_for(lambda: logged() == 2, 15)


@unconfined
@linux_only
@pytest.mark.parametrize("victim", ["fork server", "supervisor", "both", "spare seats", "reaper"])
@pytest.mark.parametrize("number", [9, pytest.param(15, marks=pytest.mark.slow)])
@pytest.mark.slow
def test_the_death_of_one_of_our_processes_changes_nothing(victim, number, monkeypatch):
    monkeypatch.setenv("AVINAS_NO_FORK", "1" * (victim == "reaper"))
    # Spare seats are forked from the second round on.
    is_later = f"len(open({str(OUT / 'matches.jsonl')!r}).readlines()) > 1"
    wait = f"while {IN_PLAY} and Path('stall').exists() and {is_later}:"
    wait += " Path(f'pid-{os.getpid()}').touch(); time.sleep(0.01)"
    file = write_league(["random", write_bot("Mine", wait)], rounds=3, max_deals=2)
    avinas("run", file, "--out", "unbroken", "--isolation", "inline")
    Path("stall").touch()
    with running(*AVINAS, "run", file, "--workers", 1) as run:
        seat = psutil.Process(int(wait_for(lambda: next(Path().glob("pid-*"), None)).name[4:]))
        parent, grandparent = seat.parents()[:2]
        if victim == "spare seats":
            wait_for(lambda: len(parent.children()) == 2)
        victims = {
            "supervisor": [grandparent],
            "both": [grandparent, parent],
            "spare seats": set(parent.children()) - {seat},
        }
        for process in victims.get(victim, [parent]):
            with suppress(psutil.NoSuchProcess):  # the first one's death may end the second
                process.send_signal(number)
        time.sleep(0.3)
        Path("stall").unlink()
        assert run.wait(30) == 0
    assert log_bytes() == log_bytes("unbroken")
    wait_for(lambda: not seat.is_running() or seat.status() == "zombie")


@unconfined
def test_a_bot_that_keeps_killing_its_parent_forfeits_after_three_tries():
    kill = "open('tries', 'a').write('.'); os.kill(os.getppid(), 9); time.sleep(99)"
    played = play(["random", write_bot("Patricide", kill)])
    assert [match["players"][match["result"]["offender"]] for match in played] == ["Patricide"] * 2
    assert Path("tries").read_text() == "." * (3 + 6) and "died in each of 3 tries" in outputs()


@unconfined
@linux_only
def test_a_bot_s_threads_get_every_core_once_it_thinks():
    """It is quick in the first matches, and so shares a core with the referee in the next."""
    look = f"""
        if Path("matches").stat().st_size > 13 and view.deal_number == 2:
            def report():
                time.sleep(0.2)
                assert len(posix.sched_getaffinity(0)) == {len(os.sched_getaffinity(0))}
            if not hasattr(self, "done"):
                self.done = ThreadPoolExecutor().submit(report).result()
    """
    top = "import posix; from concurrent.futures import ThreadPoolExecutor"
    count = "def __init__(self): open('matches', 'a').write('.')"
    assert_no_forfeit(play(["random", write_bot("Mine", look, top, count)], rounds=4, max_deals=9))


@pytest.mark.slow
@unconfined
def test_many_entrants_keep_few_processes():
    count = """
        def __init__(self):
            open("counts", "a").write(f"{len(psutil.Process().parents()[1].children(True))}\\n")
    """
    bot = write_bot("Mine", top="import psutil", methods=count)
    entrants = [{"name": f"bot{number}", "bot": bot} for number in range(40)]
    assert_no_forfeit(play(entrants, schedule="gauntlet", max_deals=1))
    # Of its 160 servers, it keeps those of five idle bots and of the next few rounds.
    assert max(map(int, Path("counts").read_text().split())) < 48


@pytest.mark.slow
@linux_only
@unconfined
@pytest.mark.parametrize("when", ["top", "play"])
def test_a_real_pause_of_the_whole_league_costs_nothing(when):
    work = "Path('busy').exists() or (Path('busy').touch(), think(0.05), time.sleep(0.3))"
    work = f"{IN_PLAY} and ({work})" if when == "play" else work
    bot = write_bot("Mine", **{"top": THINK, when: f"{THINK}    {work}"})
    file = write_league(["random", bot], move_time=0.1, start_time=1, max_deals=1)
    with running(*AVINAS, "run", file, "--workers", 1) as run:
        wait_for(Path("busy").exists)
        family = [psutil.Process(run.pid), *psutil.Process(run.pid).children(recursive=True)]
        for number, seconds in ((signal.SIGSTOP, 2), (signal.SIGCONT, 0)):
            for process in family:
                with suppress(psutil.NoSuchProcess):
                    process.send_signal(number)
            time.sleep(seconds)
        assert run.wait(30) == 0
    assert_no_forfeit(matches())


@pytest.mark.slow
@linux_only
def test_a_fast_bot_loses_nothing_on_time_with_four_workers_to_a_core():
    bot = write_bot("Mine", ONCE.format("think(0.01)"), THINK)
    file = write_league(["random", bot], rounds=12, max_deals=2, move_time=0.04)
    avinas("run", file, "--workers", 4, preexec_fn=one_core)
    assert_no_forfeit(matches())


@linux_only
def test_a_quick_bot_is_told_of_every_core_though_it_is_kept_on_one():
    count = (
        f"assert len(getattr(os, 'sched_get' + 'affinity')(0)) == {len(os.sched_getaffinity(0))}"
    )
    assert_no_forfeit(play(["random", write_bot("Mine", count)], rounds=6, max_deals=2))
