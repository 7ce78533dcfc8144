"""One name is one version of a bot: whatever it consists of is hashed, and nothing else."""

import subprocess
import sys
import venv
from pathlib import Path

import pytest
from helpers import (
    AVINAS,
    DATA,
    OUT,
    PROGRAM,
    avinas,
    program,
    refusal,
    running,
    unconfined,
    wait_for,
    write_bot,
    write_files,
    write_league,
)

RUN = ("run", "league.yaml", "--workers", 1, "--resume")
PYTHON = sys.executable
FILES = {
    "ann/weights.txt": "0",
    "ann/level3.npy": "0",
    "ann/tables/a/b.bin": "0",
    "ann/main.py": f"from helper import PLACE{PROGRAM}",
    "ann/helper.py": "PLACE = int(open(__file__[:-9] + 'weights.txt').read())",
    "pack/main.py": f"from . import helper\nPLACE = 0{PROGRAM}",
    "pack/helper.py": "",
    "run.sh": f"exec {PYTHON} ann/main.py",
    "notes.txt": "0",
    "common.py": "",
    "wrapper.sh": f'D=$(dirname "$0"); exec {PYTHON} "$D/ann/main.py"',
}


def bot_that_reads(path):
    return lambda: {
        "bot": write_bot("Mine", top=f"here = Path(__file__).parent; {path}", folder="ann")
    }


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
    write_files({"Bot.java": source.replace("Helper {", 'Helper { String a = "ann/weights.txt";')})
    subprocess.run([program("javac"), "-d", "classes", "Bot.java"], check=True)
    subprocess.run([program("jar"), "cfe", "bot.jar", "Bot", "-C", "classes", "."], check=True)
    return {"command": "java -jar bot.jar"}


def linked_folder():
    Path("data").mkdir()
    Path("data/current").symlink_to("../ann/tables")
    Path("data/loop").symlink_to(".")
    return {"bot": write_bot("Mine"), "files": "data"}


TRAINS = "(here / 'weights.txt').read_text(); 0 and (here / 'weights.txt').write_text('')"
IMPORTS_BY_NAME = "import importlib; 0 and importlib.import_module('pack.helper')"


@pytest.mark.parametrize(
    ("entrant", "part"),
    [
        (bot_that_reads("here / 'weights.txt'"), "ann/weights.txt"),
        (bot_that_reads("'ann/weights.txt'"), "ann/weights.txt"),
        (bot_that_reads("here / f'level{3}.npy'"), "ann/level3.npy"),
        (bot_that_reads("0 and open(here / 'tables' / f'w{1}')"), "ann/tables/a/b.bin"),
        (bot_that_reads(TRAINS), "ann/weights.txt"),
        (bot_that_reads("(here / 'tables').mkdir(exist_ok=True)"), "ann/tables/a/b.bin"),
        (bot_that_reads("here.glob('*.npy')"), "ann/level4.npy"),
        (bot_that_reads("sys.path.append(str(here.parent)); import common"), "common.py"),
        (lambda: {"bot": write_bot("Mine", top=IMPORTS_BY_NAME)}, "pack/helper.py"),
        (lambda: {"command": "sh wrapper.sh"}, "ann/helper.py"),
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
        (lambda: {"command": "sh run.sh"}, "ann/helper.py"),
        (lambda: {"command": ["sh", "-c", f"cd ann && exec {PYTHON} main.py"]}, "ann/helper.py"),
        (node_bot, "js/deep.js"),
    ],
)
def test_an_edit_to_any_part_is_noticed(entrant, part):
    write_files(FILES)
    write_league(["random", {"name": "x", **entrant()}], max_deals=1, isolation="inline")
    assert "hashed" not in avinas(*RUN).stderr
    write_files(
        {
            "notes.txt": "1",
            "ann/another_bot.py": "",
            "ann/tables/README": "1",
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
def test_what_a_bot_writes_is_no_part_of_it():
    writes = "open('diary', 'a').write('.'); open(CACHE, 'a').write('.')"
    write_league(["random", write_bot("Mine", writes, "CACHE = 'cache'")], max_deals=1)
    assert "changed during play" not in avinas(*RUN).stderr
    assert "Mine's cache changed during play" in avinas(*RUN, "--rounds", 2).stderr
    avinas(*RUN, "--rounds", 3)


@unconfined
def test_a_log_that_the_command_names_is_no_part_of_it():
    write_files({"p.py": f"open('p.log', 'a').write('.'); PLACE = 0{PROGRAM}"})
    write_league(["random", {"name": "x", "command": [PYTHON, "p.py", "p.log"]}], max_deals=1)
    assert "edited" not in avinas(*RUN).stderr
    avinas(*RUN, "--rounds", 2)


@unconfined
def test_weights_replaced_during_play_still_count_if_the_bot_cannot_have_done_it():
    write_files({"weights": "0", "stall": ""})
    wait = "while open('weights').read() == '0' and Path('stall').exists(): time.sleep(0.01)"
    write_league(["random", write_bot("Mine", wait)], max_deals=1)
    with running(*AVINAS, *RUN) as run:
        wait_for((OUT / "matches.jsonl").exists)
        Path("weights").write_text("1")
        assert run.wait(30) == 0
    assert "a change to weights" in refusal(*RUN, "--rounds", 2)


def test_run_warns_when_nothing_could_be_hashed():
    write_league(["random", {"name": "x", "command": [PYTHON, "-c", f"PLACE = 0{PROGRAM}"]}])
    assert "no file of x's could be hashed" in avinas(*RUN).stderr
