"""Neither the standard streams, a full disk nor Ctrl-C gives a traceback or half a result."""

import os
import resource
import shlex
import signal
import subprocess
import time
from pathlib import Path

import pytest
from helpers import (
    AVINAS,
    DATA,
    IN_PLAY,
    OUT,
    assert_no_forfeit,
    avinas,
    matches,
    wait_for,
    write_bot,
    write_files,
    write_league,
)

pytestmark = pytest.mark.skipif(not Path("/dev/full").exists(), reason="it needs /dev/full")


def in_a_shell(arguments, redirection):
    command = f"{shlex.join([*AVINAS, *map(str, arguments)])} {redirection}"
    done = subprocess.run(["sh", "-c", command], capture_output=True, text=True, timeout=60)
    assert "Traceback" not in done.stdout + done.stderr and "Exception" not in done.stderr
    return done


@pytest.mark.parametrize(
    ("redirection", "code"),
    [
        ("<&- >&- 2>&-", 0),
        ("2>/dev/full", 0),
        ("2</dev/null", 0),
        (">/dev/full", 2),
        ("1</dev/null", 2),
    ],
)
@pytest.mark.slow
def test_a_league_is_played_whatever_its_streams(redirection, code):
    chatty = write_bot("Chatty", "print('a'); print('b', file=sys.stderr)")
    for level, workers in (("inline", 1), ("inline", 2), ("process", 1)):
        file = write_league(["random", chatty], isolation=level, max_deals=1)
        assert (
            in_a_shell(["run", file, "--fresh", "--workers", workers], redirection).returncode
            == code
        )
        assert_no_forfeit(matches())


@pytest.mark.parametrize(
    ("arguments", "redirection", "code"),
    [
        (["--help"], ">/dev/full", 2),
        (["run", "--help"], ">/dev/full", 2),
        (["--version"], ">&-", 0),
        (["absent"], "2>/dev/full", 2),
        (["audit", "absent"], "2>&-", 2),
        (["audit", "-"], "<&-", 2),
        (["audit", "-"], "0>/dev/null", 2),
        (["audit", DATA / "honest.jsonl"], ">/dev/full 2>&1", 2),
        (["match", "human", "random"], "<&-", 130),
        (["match", "human", "random"], f"<{shlex.quote(AVINAS[0])} >/dev/null", 130),
    ],
)
def test_other_commands(arguments, redirection, code):
    assert in_a_shell(arguments, redirection).returncode == code


@pytest.mark.parametrize(
    "arguments",
    [
        ("match", "greedy", "random", "--log", "made"),
        ("new", "league", "made"),
        ("new", "bot", "made"),
    ],
)
def test_a_full_disk_leaves_nothing_that_blocks_another_try(arguments):
    def small_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (300, 300))

    assert avinas(*arguments, preexec_fn=small_disk, code=2).stderr.startswith("error: made")
    assert list(Path().iterdir()) == []
    avinas(*arguments)


def interrupted(wait, entrants=("random", "greedy"), workers=2):
    """Returns the exit code and stderr."""
    file = write_league(list(entrants), rounds=10**6, isolation="inline")
    command = [*AVINAS, "run", file, "--workers", str(workers), "--fresh"]
    restore = {"preexec_fn": lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)}
    with subprocess.Popen(
        command, stderr=subprocess.PIPE, text=True, start_new_session=True, **restore
    ) as run:
        try:
            wait()
            os.killpg(run.pid, signal.SIGINT)
            stderr = run.communicate(timeout=30)[1]
        finally:
            run.kill()
    return run.returncode, stderr


CTRL_C_AT_AN_IMPORT = """
import os, signal, sys
signal.signal(signal.SIGINT, signal.default_int_handler)
def press(event, arguments):
    if event == "import" and arguments[0] == os.environ["PRESS_AT"]:
        os.kill(os.getpid(), signal.SIGINT)
sys.addaudithook(press)
"""


@pytest.mark.parametrize(
    "module",
    ["avinas_cli.cli.interruption", "avinas_cli.cli.program", "click", "yaml", "filelock"],
)
def test_an_early_ctrl_c(module):
    write_files({"site/sitecustomize.py": CTRL_C_AT_AN_IMPORT})
    file = write_league(["random", "greedy"], max_deals=1)
    done = avinas("run", file, env={"PYTHONPATH": "site", "PRESS_AT": module}, code=130)
    assert "Traceback" not in done.stderr and not OUT.exists()


@pytest.mark.parametrize("delay", [0, 0.01, 0.03, 0.1])
def test_ctrl_c_while_the_workers_start(delay):
    code, stderr = interrupted(
        lambda: (wait_for((OUT / "matches.jsonl").exists), time.sleep(delay))
    )
    assert code == 130 and "Traceback" not in stderr


def test_an_inline_bot_cannot_swallow_ctrl_c():
    swallow = f"""
        try:
            {IN_PLAY} and not Path("asleep").exists() and (Path("asleep").touch(), time.sleep(20))
        except BaseException:
            pass
    """
    entrants = ["random", write_bot("Mine", swallow)]
    assert interrupted(lambda: wait_for(Path("asleep").exists), entrants, 1)[0] == 130
