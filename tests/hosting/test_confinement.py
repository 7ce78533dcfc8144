"""What a league's bots can and cannot do on the default settings."""

import json
import os
import tempfile
from pathlib import Path

import pytest
from helpers import (
    OUT,
    as_json,
    assert_no_forfeit,
    avinas,
    matches,
    needs_sandbox,
    outputs,
    play,
    refusal,
    write_bot,
    write_files,
    write_league,
    write_package,
)
from submitting import bot_text

from avinas_cli import run_league
from avinas_cli.hosting.process import processes
from avinas_cli.hosting.sandbox.warden import MOST_PROCESSES

PEEK = """
import contextlib, pathlib
def peek():
    for name in ("league.json", "secret-seed"):
        for place in (pathlib.Path("results/league"), pathlib.Path("results/league/stages/001")):
            with contextlib.suppress(OSError):
                print("SAW", (place / name).read_text())
    print("looked")
"""
NO_SANDBOX = """
from avinas_cli.hosting.sandbox import landlock
landlock.Landlock.is_accepted = lambda self: False
landlock.of_this_kernel.cache_clear()
"""


def manifest():
    return json.loads((OUT / "league.json").read_text())


@pytest.fixture
def no_sandbox():
    write_files({"prelude.py": NO_SANDBOX})
    return {"prelude": str(Path("prelude.py").resolve())}


@needs_sandbox
@pytest.mark.parametrize("command", ["run", "season"])
def test_no_outside_bot_sees_the_seed(command):
    env = write_package(
        "plug", "plug = plugged:Mine", {"plugged": bot_text("peek() or view.legal_cards[0]", PEEK)}
    )
    file = write_league(["plug", write_bot("File", "peek()", PEEK)], seed=None, max_deals=1)
    done = avinas(command, file, env=env)
    printed = outputs(OUT if command == "run" else OUT / "stages/001")
    assert printed.count("printed:\nlooked") == 8 and "SAW" not in printed
    assert "secret until the end" in done.stderr and "confined" not in avinas("audit", OUT).stdout


@needs_sandbox
def test_a_league_confines_a_bot_that_its_author_s_own_trials_do_not():
    bot = write_bot("Mine", "Path('diary').touch()")
    result = run_league({"entrants": [bot, "random"], "rounds": 1}, workers=1)
    assert result.standings["Mine"].forfeits == 2 and not Path("diary").exists()
    assert "`isolation: process`" in outputs() and "`isolation: process`" in result.notices[-1]
    assert as_json("check", bot, "--matches", 1)["problems"] == []
    duel = as_json("duel", bot, "random", "--max-rounds", 1, "--max-deals", 1)
    assert [row["forfeits"] for row in duel["standings"]] == [0, 0]


def test_with_no_sandbox_strangers_code_waits_for_the_organiser_s_word(no_sandbox):
    mark = Path("ran").resolve()
    write_files({"inbox/a.py": bot_text(top=f"open({str(mark)!r}, 'w').close()")})
    file = write_league(["random"], submissions="inbox", max_deals=1)
    listed = write_league(["random", "inbox/a.py"], "listed.yaml")
    for words in (
        ("run", file),
        ("run", listed),
        ("season", file),
        ("check", "--submissions", "inbox"),
    ):
        assert "`isolation: process`" in refusal(*words, **no_sandbox)
    assert not mark.exists()
    avinas("run", file, "--isolation", "process", **no_sandbox)
    avinas("bundle", OUT, "-o", "all.zip")
    mark.unlink()
    rerun = ("replay", "all.zip", "--match", "a~random/1/1", "--rerun")
    for flags in ((), ("--isolation", "auto")):
        assert "--isolation process" in refusal(*rerun, *flags, **no_sandbox)
    assert not mark.exists()
    avinas(*rerun, "--isolation", "process", **no_sandbox)


@pytest.mark.parametrize(
    ("command", "page"), [("run", "report.html"), ("season", "site/index.html")]
)
def test_with_no_sandbox_another_league_plays_and_says_so(no_sandbox, command, page):
    file = write_league(["random", write_bot("Mine")], max_deals=1)
    assert "not confined" in avinas(command, file, **no_sandbox).stderr
    write_league(["random", "Mine.py:Mine", "greedy"], max_deals=1)
    avinas(command, file, *["--resume"] * (command == "run"))  # a sandbox now is too late
    assert '"confined": false' in next(OUT.glob("[lc]*.json")).read_text()
    assert "not confined" in avinas("audit", OUT).stdout
    avinas("report", OUT)
    assert "not confined" in (OUT / page).read_text("utf-8")


def test_bundled_bots_need_no_sandbox(no_sandbox):
    assert avinas("run", write_league(["random", "greedy"]), **no_sandbox).stderr == ""
    assert "confined" not in manifest()


@needs_sandbox
def test_a_bot_and_a_build_get_none_of_the_organiser_s_variables():
    write_files(
        {
            "inbox/built/bot.yaml": "build: env > seen",
            "inbox/built/a.py": bot_text("print(open('seen').read()) or view.legal_cards[0]"),
        }
    )
    own = {"bot": write_bot("Mine", "print(os.environ)", folder="own"), "env": {"LEVEL": "seven"}}
    file = write_league([own], submissions="inbox", max_deals=1)
    avinas("run", file, env={"COURSE_TOKEN": "made-up", "TZ": "Europe/Vilnius"})
    assert "made-up" not in outputs() and "seven" in outputs()
    assert "TZ=Europe/Vilnius" in outputs() and "'TZ': 'Europe/Vilnius'" in outputs()


TMP = "Path(os.environ['TMPDIR'])"
SPAWN = f"for _ in range({MOST_PROCESSES + 10}): os.fork() or (time.sleep(30), os._exit(0))"
OVER_A_LIMIT = {
    "Processes": (SPAWN, "processes"),
    "Bytes": (
        f"for n in 'abc': ({TMP} / n).touch(); ({TMP} / n).open('r+').truncate(99 << 20)",
        "200 MB",
    ),
    "Nameless": (
        "kept = [tempfile.TemporaryFile() for _ in 'abc']\n"
        "for file in kept: file.truncate(99 << 20)\nself.kept = kept",
        "200 MB",
    ),
    "Files": (f"for n in range(10_100): os.mknod({TMP} / str(n))", "10,000 files"),
    "Deep": (f"os.chdir({TMP})\nfor _ in range(3000): os.mkdir('d'); os.chdir('d')", "too deep"),
}


@needs_sandbox
@pytest.mark.parametrize("name", OVER_A_LIMIT)
@pytest.mark.slow
def test_a_seat_over_a_limit_forfeits_and_leaves_nothing(name):
    code, words = OVER_A_LIMIT[name]
    code = f"if view.seat != 'N': return view.legal_cards[0]\n{code}\ntime.sleep(0.05)"
    file = write_league(
        [write_bot(name, code, "import tempfile"), "random"], memory_limit=200, max_deals=1
    )
    with tempfile.TemporaryDirectory() as scratch:
        avinas("run", file, env={"TMPDIR": scratch})
        assert list(Path(scratch).glob("*/*")) == []
    assert [match["result"].get("detail") for match in matches()] == ["over a limit", None]
    assert words in outputs()


@needs_sandbox
@pytest.mark.slow
def test_a_limit_holds_between_a_seat_s_turns_and_in_an_import():
    later = f"def later():\n    time.sleep(0.1)\n    {SPAWN}\nimport threading"
    start = "def __init__(self): threading.Thread(target=later).start()"
    slow = write_bot("Slow", methods="def __init__(self): time.sleep(1)")
    played = play([write_bot("Sly", "time.sleep(0.2)", later, start), slow], max_deals=1)
    assert {match["result"].get("detail") for match in played} == {"over a limit"}
    file = write_league([write_bot("Early", top=SPAWN), "random"])
    assert "processes" in refusal("run", file, "--fresh")


@pytest.mark.parametrize("isolation", ["auto", "process"])
def test_a_native_thread_started_by_the_import_runs_in_each_seat(isolation):
    top = """
        import ctypes
        libc, thread = ctypes.CDLL(None), ctypes.c_void_p()
        libc.pthread_create(ctypes.byref(thread), None, libc.pause, None)
        IMPORTED_IN = os.getpid()
    """
    bot = write_bot("Mine", "assert os.getpid() == IMPORTED_IN", top)
    assert_no_forfeit(play([bot, "random"], max_deals=1, isolation=isolation))


@needs_sandbox
def test_a_plain_pool_works_where_python_s_default_is_forkserver():
    as_on_3_14 = "from multiprocessing import context as c\n"
    as_on_3_14 += "c._default_context._default_context = c._concrete_contexts['forkserver']"
    write_files({"site/sitecustomize.py": as_on_3_14})
    pool = "def __init__(self): self.pool = multiprocessing.Pool(1)"
    plain = write_bot("Plain", "self.pool.apply(abs, (0,))", "import multiprocessing", pool)
    own = write_bot("Own", top="import multiprocessing; multiprocessing.set_start_method('spawn')")
    avinas("run", write_league([plain, own], max_deals=1), env={"PYTHONPATH": "site"})
    assert_no_forfeit(matches())


def test_without_proc_a_process_still_has_its_size(monkeypatch):
    """Idle fork servers are closed by it."""
    monkeypatch.setattr(processes, "HAS_PROC", False)
    assert processes.Usage(os.getpid()).resident[os.getpid()] > 2**20
