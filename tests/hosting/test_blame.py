"""The machine's fault stops the run with one line. An author's is named in words that help."""

import errno
import json
import os
import shutil
import subprocess
from pathlib import Path

import filelock
import pytest
from helpers import (
    AVINAS,
    as_json,
    avinas,
    needs_sandbox,
    outputs,
    play,
    program,
    refusal,
    write_bot,
    write_files,
    write_league,
)
from submitting import bot_text

pytestmark = needs_sandbox


@pytest.fixture
def course():
    write_files({"inbox/a.py": bot_text(), "inbox/b.py": bot_text()})
    return write_league(None, submissions="inbox", max_deals=1, seed=None)


def refusing(call):
    def in_the_command():
        import pyseccomp

        rules = pyseccomp.SyscallFilter(pyseccomp.ALLOW)
        rules.add_rule(pyseccomp.ERRNO(errno.EPERM), call)
        rules.load()

    return {"preexec_fn": in_the_command}


@pytest.mark.parametrize("has_a_build", [False, True])
def test_a_failure_to_confine(course, has_a_build):
    write_files(
        {"inbox/0/a.py": bot_text(), "inbox/0/bot.yaml": "build: 'true'"} if has_a_build else {}
    )
    assert "cannot be set up on this machine" in refusal("run", course, **refusing("capset"))


@pytest.mark.parametrize(
    "line", ["python3 -c 'import os; os.ftruncate(1, 0)'", "echo why > /dev/stderr; false"]
)
def test_a_build_that_fails_is_its_author_s_fault_whatever_it_does_to_its_output(course, line):
    write_files({"inbox/c/a.py": bot_text(), "inbox/c/bot.yaml": f"build: {json.dumps(line)}"})
    (left_out,) = as_json("run", course)["left_out"]
    assert left_out["name"] == "c" and "denied" not in left_out["reason"]


def test_landlock_that_does_not_work_is_not_done_without():
    file = write_league(["random", write_bot("Mine")])
    assert "does not let it work" in refusal("run", file, **refusing("landlock_restrict_self"))


def test_an_old_libseccomp(course):
    write_files(
        {"old/pyseccomp.py": "raise AttributeError('undefined symbol: seccomp_notify_alloc')"}
    )
    listed = write_league(["random", write_bot("Mine")], "listed.yaml")
    for file in (course, listed):
        assert "libseccomp 2.5" in refusal("run", file, env={"PYTHONPATH": "old"}, launch=True)


@pytest.mark.parametrize("home", ["absent", os.devnull])
def test_a_missing_home(course, home):
    env = {"AVINAS_CACHE": "", "XDG_CACHE_HOME": "", "HOME": os.path.abspath(home)}  # noqa: PTH100
    assert "set AVINAS_CACHE" in refusal("run", course, env=env)
    assert "set AVINAS_CACHE" in refusal("run", course, env={"AVINAS_CACHE": "league.yaml/below"})


def test_a_lock_is_waited_for_only_while_its_holder_shows_life(course):
    avinas("run", course)
    write_files(
        {"hasty.py": "from avinas_cli.entrants.submissions import cache; cache._MOST_SILENCE = 0.2"}
    )
    file = next(Path(os.environ["AVINAS_CACHE"]).glob("submissions/*.done")).with_suffix(".lock")
    with filelock.FileLock(file):
        line = refusal("run", course, "--fresh", prelude=str(Path("hasty.py").resolve()))
    assert "holds its lock" in line


@pytest.mark.parametrize(
    ("code", "stops"),
    [
        (
            "open(tempfile.mktemp(), 'wb', 0).write(bytes(9 << 20)); 1 / 0",
            True,
        ),
        ("sys.exit('No space left on device')", False),
    ],
)
def test_a_failure_is_the_disk_s_only_if_the_bot_wrote_there(course, code, stops):
    if not shutil.which("unshare") or subprocess.call(["unshare", "-rm", "true"]):
        pytest.skip("this system cannot make a small disk")
    write_files(
        {"inbox/b.py": bot_text(f"exec({code!r})", "import sys, tempfile"), "small/.keep": ""}
    )
    script = 'mount -t tmpfs -o size=4m tmpfs small && TMPDIR=$PWD/small exec "$@"'
    command = ["unshare", "-rm", "sh", "-c", script, "-", *AVINAS, "run", course, "--workers", "1"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 2 * stops and ("this disk is full" in done.stderr) == stops


@pytest.mark.parametrize("bot", ["./mine", "mine/player.py:Mine"])
@pytest.mark.parametrize("when", ["top", "__init__", "play"])
def test_an_error_in_a_library_is_named_by_the_author_s_own_line(bot, when):
    call = {key: "parse()" if key == when else "pass" for key in ("top", "__init__", "play")}
    code = (
        f"from avinas_cli import Bot\nfrom helper import parse\n{call['top']}\nclass Mine(Bot):\n"
        f"  def __init__(self): {call['__init__']}\n  def play(self, view): {call['play']}"
    )
    write_files(
        {"mine/player.py": code, "mine/helper.py": "import json\ndef parse():\n  json.loads('{')"}
    )
    write_files({"mine/bot.yaml": "bot: player.py:Mine"})
    done = avinas("check", bot, "--matches", 1, "--format", "json", code=2 if when == "top" else 1)
    said = " ".join((done.stdout + done.stderr).split())
    assert "Expecting property name" in said
    assert 'helper.py", "line": 3' in said or "helper.py:3" in said or "helper.py, line 3" in said


@pytest.mark.parametrize(
    ("file", "spelt"),
    [
        ("weights.json", "'Weights.json'"),
        ("data/book.txt", r"'data\book.txt'"),
        ("data/new.txt", r"r'Data\new.txt'"),
    ],
)
def test_a_file_under_another_spelling_is_pointed_out(file, spelt):
    write_files({f"mine/{file}": "", "mine/a.py": bot_text(top=f"open({spelt})")})
    assert f"the file is called {file}" in refusal("match", "./mine", "random")


def test_lifting_the_sandbox_is_suggested_only_if_it_refused_something():
    missing = write_league(["random", write_bot("Mine", top="import absent")])
    assert "isolation" not in refusal("run", missing)
    play(["random", write_bot("Mine", "raise ValueError('that move is not permitted')")])
    assert "isolation" not in outputs()
    done = as_json(
        "match", write_bot("Mine", "open('notes', 'w')"), "random", "--isolation", "sandbox"
    )
    assert done["result"]["detail"] == "PermissionError"
    play(["random", "Mine.py:Mine"], "--fresh")
    assert "`isolation: process`" in outputs()


@pytest.mark.parametrize(
    ("code", "advice"),
    [
        ("import sqlite3; sqlite3.connect('new.db')", "write only in TMPDIR"),
        ("open('/proc/self/statm')", "hides /proc and /sys"),
        ("open('Weights.txt')", "the file is called weights.txt"),
        (
            "import argparse; p = argparse.ArgumentParser(); p.add_argument('a'); p.parse_args()",
            "__main__",
        ),
    ],
)
@pytest.mark.slow
def test_the_table_of_submissions_has_the_advice(code, advice):
    write_files({"inbox/a/a.py": bot_text(f"exec({code!r})"), "inbox/a/weights.txt": ""})
    done = avinas("check", "--submissions", "inbox", "--matches", 1, "--format", "json", code=1)
    assert advice in done.stdout


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ("ninja", "no ninja on its PATH, which is for the organiser"),
        ("ninjja", "; mend that"),
        ("echo > /etc/notes", "write only in its own folder"),
    ],
)
def test_a_failed_build_s_advice_fits_its_failure(line, advice):
    write_files({"mine/a.py": bot_text(), "mine/bot.yaml": f"build: {line}"})
    assert advice in refusal("match", "./mine", "random", env={"PATH": "/absent"})


@pytest.mark.slow
@pytest.mark.parametrize(
    ("call", "said"),
    [
        ('Integer.parseInt("x")', 'For input string: "x" (Bot.java, line 2)'),
        ('new java.io.FileReader("Weights.txt")', "the file is called weights.txt"),
    ],
)
def test_java_s_error_is_named_by_the_author_s_own_line(call, said):
    program("javac")
    main = "public static void main(String[] words) throws Exception"
    write_files(
        {
            "mine/Bot.java": f"public class Bot {{ {main} {{\n{call}; }} }}",
            "mine/bot.yaml": "build: javac Bot.java\ncommand: java Bot",
            "mine/weights.txt": "",
        }
    )
    assert said in refusal("match", "./mine", "random")
