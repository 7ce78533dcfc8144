"""One name is one version of a bot: whatever it consists of is hashed, and nothing else."""

import json
import os
import subprocess
import sys
import textwrap
import venv
import zipfile
from pathlib import Path

import pytest
from helpers import (
    DATA,
    LEVELS,
    OUT,
    PROGRAM,
    as_json,
    assert_no_forfeit,
    avinas,
    logged,
    matches,
    play,
    program,
    refusal,
    unconfined,
    write_bot,
    write_files,
    write_league,
)

RUN = ("run", "league.yaml", "--workers", 1, "--resume")
PYTHON = sys.executable
FILES = {
    "ann/.w": "1",
    "ann/notes.md": "1",
    "ann/weights.txt": "0",
    "ann/level3.npy": "0",
    "ann/tables/a/b.bin": "0",
    "ann/main.py": f"from helper import PLACE{PROGRAM}",
    "ann/helper.py": "PLACE = int(open(__file__[:-9] + 'weights.txt').read())",
    "pack/main.py": f"from . import helper\nPLACE = 0{PROGRAM}",
    "pack/helper.py": "",
    "notes.txt": "0",
    "weights.txt": "0",
    "another_bot.py": "",
    "loose.py": f"import common; PLACE = 0{PROGRAM}",
    "common.py": "",
    "wrapper.sh": f'D=$(dirname "$0"); exec {PYTHON} "$D/ann/main.py"',
}


def bot_that(runs="", later="", folder="ann"):
    top = f"here = Path(__file__).parent; {runs}"
    return lambda: {"bot": write_bot("Mine", later, top, folder=folder)}


def loose_bot_that(runs="", later=""):
    return bot_that(runs, later, folder="")


def node_bot():
    example = Path(__file__).parents[2] / "examples" / "thrifty.js"
    write_files(
        {
            "js/bot.js": f"require('./lib');{example.read_text()}",
            "js/lib/index.js": "require('../deep.js')",
            "js/deep.js": "require('one')",
            "js/node_modules/one/package.json": '{"dependencies": {"two": "1"}}',
            "js/node_modules/one/index.js": "require('two')",
            "js/node_modules/two/index.js": "0",
        }
    )
    return {"command": [program("node"), "js/bot.js"]}


def node_bot_with_a_shim():
    write_files({"shims/node.js": "0"})
    return {"command": [*node_bot()["command"], "shims/node.js"]}


def in_its_own_environment(mark):
    def entrant():
        write_files({f"ann/{mark}": ""})
        return {"command": [PYTHON, "ann/main.py"], "files": ["ann"]}

    return entrant


def editable_install():
    venv.create("env", symlinks=True)
    (libraries,) = Path("env").glob("lib/*/site-packages")
    (libraries / "mine.pth").write_text(str(Path("src").resolve()))
    script = f"#!{Path('env/bin/python').absolute()}\nfrom mine.helper import PLACE{PROGRAM}"
    write_files({"env/bin/mine": script, "src/mine/helper.py": "PLACE = 0"})
    Path("env/bin/mine").chmod(0o755)
    return {"command": "env/bin/mine"}


def jar():
    source = (DATA / "outsiders/java/Bot.java").read_text()
    write_files({"Bot.java": source.replace("Helper {", f"Helper {{ {JAVA_READS}")})
    subprocess.run([program("javac"), "-d", "classes", "Bot.java"], check=True)
    subprocess.run([program("jar"), "cfe", "bot.jar", "Bot", "-C", "classes", "."], check=True)
    return {"command": "java -jar bot.jar", "files": "ann/weights.txt"}


JAVA_READS = """static {
    try { new java.io.FileReader("ann/weights.txt").close(); } catch (Exception error) {}
}"""


def loose_node_bot():
    example = Path(__file__).parents[2] / "examples" / "thrifty.js"
    write_files({"bot.js": f"require('./helper');{example.read_text()}"})
    write_files({"helper.js": "require('one')", "node_modules/two/index.js": "0"})
    write_files({"node_modules/one/package.json": '{"dependencies": {"two": "1"}}'})
    write_files({"node_modules/one/index.js": "require('two')"})
    return {"command": [program("node"), "bot.js"]}


def script_with_a_virtualenv():
    venv.create("ann/env", symlinks=True)
    write_files({"ann/play.sh": "exec env/bin/python main.py"})
    return {"command": "sh play.sh", "dir": "ann"}


def listing(entrant, *files):
    return lambda: {**entrant(), "files": list(files)}


def linked_folder():
    Path("data").mkdir()
    Path("data/current").symlink_to("../ann/tables")
    Path("data/loop").symlink_to(".")
    return {"bot": write_bot("Mine"), "files": "data"}


@pytest.mark.parametrize(
    ("entrant", "part"),
    [
        (bot_that(), "ann/tables/a/b.bin"),
        (bot_that(), "ann/level4.npy"),
        (bot_that("(here / 'notes.md').read_text()"), "ann/notes.md"),
        (listing(bot_that("(here / '.w').read_text()"), "ann/.w"), "ann/.w"),
        (listing(loose_bot_that("open('weights.txt').close()"), "weights.txt"), "weights.txt"),
        (
            listing(loose_bot_that("assert [*here.glob('ann/*.npy')]"), "ann/*.npy"),
            "ann/level4.npy",
        ),
        (loose_bot_that(later="if view.deal_number == 9: import common"), "common.py"),
        (loose_bot_that("from pack import helper"), "pack/helper.py"),
        (
            lambda: {**loose_bot_that("open(os.environ['W'])")(), "env": {"W": "weights.txt"}},
            "weights.txt",
        ),
        (lambda: {"command": [PYTHON, "loose.py"]}, "common.py"),
        (loose_node_bot, "node_modules/two/index.js"),
        (script_with_a_virtualenv, "ann/helper.py"),
        (lambda: {"command": "sh wrapper.sh", "files": "ann"}, "ann/helper.py"),
        (linked_folder, "ann/tables/a/b.bin"),
        (node_bot, "js/node_modules/two/index.js"),
        (editable_install, "src/mine/helper.py"),
        pytest.param(jar, "ann/weights.txt", marks=pytest.mark.slow),
        (lambda: {"bot": write_bot("Mine"), "files": ["ann/**/*.bin"]}, "ann/tables/a/b.bin"),
        (
            lambda: {
                "command": [PYTHON, "-c", f"PLACE = 0{PROGRAM}"],
                "options": {"w": "ann/level3.npy"},
            },
            "ann/level3.npy",
        ),
        (lambda: {"command": [PYTHON, "ann/main.py"]}, "ann/weights.txt"),
        (lambda: {"command": [PYTHON, "-m", "pack.main"]}, "pack/helper.py"),
        (node_bot, "js/deep.js"),
        (node_bot_with_a_shim, "shims/node.js"),
        (in_its_own_environment("pyvenv.cfg"), "ann/tables/a/b.bin"),
        (in_its_own_environment("conda-meta/history"), "ann/tables/a/b.bin"),
    ],
)
def test_a_bot_plays_from_its_parts_and_an_edit_to_any_is_noticed(entrant, part):
    write_files(FILES)
    write_league(["random", {"name": "x", **entrant()}], max_deals=1)
    assert "hashed" not in avinas(*RUN).stderr
    assert_no_forfeit(matches())
    write_files(
        {
            "notes.txt": "1",
            "another_bot.py": "# edited",
            "ann/tables/.hidden": "1",
            "league.yaml": Path("league.yaml").read_text() + "\n",
        }
    )
    assert "holds this league already" in avinas(*RUN[:-1]).stderr
    with Path(part).open("a") as file:
        file.write("\n\n")
    assert "'x' has had " in refusal(*RUN, "--rounds", 2)


@pytest.mark.parametrize("key", ["dir", "env", "move_time"])
def test_a_change_to_the_entry_is_noticed(key):
    entrant = {"bot": write_bot("Mine", folder="ann")}
    avinas("run", write_league(["random", entrant], max_deals=1), "--workers", 1)
    entrant[key] = {"dir": "ann", "env": {"A": 1}, "move_time": 9}[key]
    write_league(["random", entrant], max_deals=1, rounds=2)
    assert f"its `{key}` changed" in refusal(*RUN)


@unconfined
@pytest.mark.parametrize("folder", ["", "ann"])
def test_what_a_bot_writes_is_no_part_of_it(folder):
    top = """
        diary, cache = (Path(__file__).with_name(name) for name in ("diary", "cache"))
        cache.read_text() if cache.exists() else cache.write_text("worked out once")
    """
    writes = "diary.write_text(diary.read_text() + '.' if diary.exists() else '')"
    write_league(["random", write_bot("Mine", writes, top, folder=folder)], max_deals=1)
    for rounds in (1, 2, 3):
        avinas(*RUN, "--rounds", rounds)
    assert_no_forfeit(matches())


@unconfined
def test_a_log_that_the_command_names_is_no_part_of_it():
    write_files({"p.py": f"open('p.log', 'a').write('.'); PLACE = 0{PROGRAM}"})
    write_league(["random", {"name": "x", "command": [PYTHON, "p.py", "p.log"]}], max_deals=1)
    assert "edited" not in avinas(*RUN).stderr
    avinas(*RUN, "--rounds", 2)


def editing_after_two_rounds(file, text):
    """A second entrant does it, as an author's editor or training job would."""
    edit = f"""
        def __init__(self):
            log = Path("{OUT}/matches.jsonl")
            if log.exists() and len(log.read_text().splitlines()) >= 4:
                Path({file!r}).write_text({text!r})
    """
    return write_bot("Editor", methods=edit)


@unconfined
@pytest.mark.parametrize("file", ["weights", "helper.py"])
def test_no_round_counts_once_a_part_has_changed_during_play(file):
    write_files({"weights": "0", "helper.py": "0"})
    moves = "[0].remove(0); assert open('weights').read() == open('helper.py').read()"
    mine = {"bot": write_bot("Mine", moves, "import helper"), "files": "weights"}
    bots = [mine, editing_after_two_rounds(file, "-1")]
    write_league(bots, max_deals=1, rounds=200)
    assert f"{file}: it is part of Mine, and has changed" in avinas(*RUN, code=2).stderr
    assert_no_forfeit(matches())
    assert 4 <= logged() < 400 and f"a change to {file}" in refusal(*RUN)


@unconfined
def test_a_bot_s_own_file_plays_as_it_was_entered():
    top = "import threading; threading.Thread(target=time.sleep, args=[9], daemon=True).start()"
    bots = [write_bot("Mine", top=top), editing_after_two_rounds("Mine.py", "1 / 0")]
    assert_no_forfeit(play(bots, max_deals=1, rounds=4))  # though each seat imports it anew


@pytest.mark.parametrize("isolation", LEVELS)
def test_nothing_of_the_organiser_s_is_swept_in(isolation):
    write_files({"roster.csv": "name,grade\nMine,10", "grades.csv": "", "mark.py": "", "used": ""})
    snoop = """
        def trace_name(n): return f"{n}.csv" or "mark.py"
        for name in ("roster.csv", "league.yaml", "used"):
            try: open(name).close()
            except OSError: pass
    """
    write_files({"p.py": f"{textwrap.dedent(snoop)}PLACE = 0{PROGRAM}"})
    entrants = [write_bot("Mine", top=snoop), {"command": [PYTHON, "p.py"]}]
    play(entrants, roster="roster.csv", isolation=isolation, max_deals=1)
    avinas("bundle", OUT, "-o", "all.zip")
    packed = [Path(name).name for name in zipfile.ZipFile("all.zip").namelist() if "kept" in name]
    assert sorted(packed) == ["Mine.py", "p.py"]


def test_bots_that_share_a_folder_are_no_part_of_each_other():
    bots = [write_bot(name, folder="bots") for name in ("First", "Second", "Third")]
    avinas("season", write_league(bots, max_deals=1))
    write_bot("First", "return view.legal_cards[-1]", folder="bots")
    assert as_json("season", "league.yaml")["played"] == {"002": 2}


@pytest.mark.parametrize("is_handed_in", [False, True])
def test_no_run_changes_a_copy_and_a_changed_one_does_not_play(is_handed_in):
    vandal = """
        assert Path(__file__).with_name("data").read_text() != "edited"
        if view.deal_number > 3: Path(__file__).with_name("data").write_text("written")
    """
    bot = write_bot("Mine", vandal, folder="ann")
    write_files({"ann/data": "first"})
    entrants = ["ann" if is_handed_in else bot, "random"]
    avinas("season", write_league(entrants, isolation="process", max_deals=4))
    copies = [*Path(os.environ["AVINAS_CACHE"]).rglob("data"), *OUT.rglob("data")]
    assert len(copies) > 1 and {copy.read_text() for copy in copies} == {"first"}
    for copy in copies[:-1]:
        copy.write_text("edited")
    avinas("season", write_league([*entrants, "greedy"], isolation="process", max_deals=4))
    assert_no_forfeit(matches(OUT / "stages/002"))
    copies[-1].write_text("edited")
    assert "wrong-file" in avinas("audit", OUT, code=1).stdout
    write_league([*entrants, "greedy", "heuristic"], isolation="process", max_deals=4)
    assert "cannot play" in avinas("season", "league.yaml", code=2).stderr


def test_run_warns_when_nothing_could_be_hashed():
    write_league(["random", {"name": "x", "command": [PYTHON, "-c", f"PLACE = 0{PROGRAM}"]}])
    assert "no file of x's could be hashed" in avinas(*RUN).stderr


@pytest.mark.parametrize(
    ("interpreter", "name"),
    [
        ("usr/bin/python3.11", "python3.11"),
        ("course/env/bin/python", "python"),
        (".pyenv/shims/python3", "python3"),
    ],
)
def test_an_interpreter_given_by_its_path_is_no_part_of_the_bot(interpreter, name):
    script = f'#!/bin/sh\nexec {PYTHON} "$@"'
    write_files({interpreter: script, "course/env/conda-meta/history": ""})
    write_files({"course/ann/p.py": f"PLACE = 0{PROGRAM}"})
    Path(interpreter).chmod(0o755)
    entrant = {"name": "p", "command": [str(Path(interpreter).absolute()), "ann/p.py"]}
    file = write_league([entrant, "random"], "course/league.yaml", isolation="process", max_deals=1)
    avinas("run", file, "--out", OUT, "--workers", 1)
    assert_no_forfeit(matches())
    record = json.loads((OUT / "league.json").read_text())["entrants"][0]["bots"][0]
    assert list(record["files_sha256"]) == ["ann/p.py"]
    assert record["launch"]["command"] == [name, "ann/p.py"]
