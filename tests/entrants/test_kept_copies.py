"""What plays in a league is a copy, which the league keeps, and which has only the bot's own."""

import json
import shutil
import sys
import zipfile
from pathlib import Path

import pytest
from helpers import (
    OUT,
    PROGRAM,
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
)
from submitting import bot_text

NOSY = """
    for name in ("Rival.py", "grades.csv", ".env", "league.yaml"):
        for file in (Path(__file__).with_name(name), Path({club!r}, name)):
            try:
                print(file.read_text())
            except OSError:
                print("hidden")
"""


def kept_names(folder=OUT):
    return sorted(file.name for file in Path(folder).glob("kept-bots/**/*") if file.is_file())


@needs_sandbox
@pytest.mark.parametrize("command", ["run", "season"])
def test_opening_a_file_does_not_grant_it(command):
    write_files({"grades.csv": "PRIVATE", ".env": "PRIVATE"})
    bots = [
        write_bot("Nosy", NOSY.format(club=str(Path.cwd()))),
        write_bot("Rival", top="# PRIVATE"),
    ]
    file = write_league(bots, max_deals=1, seed="PRIVATE")
    done = avinas(command, file, env={"PYTHONPATH": "."})
    printed = outputs(OUT if command == "run" else OUT / "stages/001")
    assert "hidden" in printed and "PRIVATE" not in printed + done.stderr
    assert "Nosy looks for .env, Rival.py, grades.csv, which is no part of it" in done.stderr
    assert kept_names() == ["Nosy.py", "Rival.py"]


@needs_sandbox
def test_nothing_that_a_bot_says_in_its_trial_is_passed_on():
    write_files({"grades.csv": "PRIVATE"})
    file = write_league([write_bot("Nosy", top="sys.exit(open('grades.csv').read())"), "random"])
    assert "PRIVATE" not in refusal("run", file)


@pytest.mark.parametrize(
    "code",
    [
        "PLACE = int(open('place.txt').read())",
        "PLACE = int(open('place.txt').read()) if os.path.exists('place.txt') else 0",
        "PLACE = sum(int(file.read_text()) for file in Path(__file__).parent.glob('*.txt'))",
        "import sqlite3; sqlite3.connect('file:place.txt?mode=ro', uri=True); PLACE = -1",
    ],
)
def test_data_that_is_not_listed_is_named_with_the_line_to_add(code):
    write_files({"place.txt": "-1"})
    bot = write_bot("Mine", "return view.legal_cards[PLACE]", code)
    line = refusal("run", write_league(["random", bot]))
    assert "league.yaml:1: Mine looks for place.txt" in line and "`files: [place.txt]`" in line
    listed = play(["random", {"bot": bot, "files": ["place.txt"]}], max_deals=2)
    assert listed == play(["random", bot], "--fresh", max_deals=2, isolation="process")
    assert "`files: [place.txt]`" in refusal("bundle", OUT, "-o", "all.zip")
    assert not Path("all.zip").exists()


@pytest.mark.parametrize("kind", ["python", pytest.param("program", marks=needs_sandbox)])
def test_a_copy_that_plays_differently_is_not_admitted_though_nothing_was_seen_opened(kind):
    write_files({"tables/one.csv": ""})
    place = "import glob; PLACE = -len(glob.glob('tables/*.csv'))"
    write_files({"p.py": place + PROGRAM})
    entry = {"bot": write_bot("Mine", "return view.legal_cards[PLACE]", place)}
    entry = entry if kind == "python" else {"command": [sys.executable, "p.py"]}
    assert "plays differently from its copy" in refusal("run", write_league(["random", entry]))
    assert_no_forfeit(play(["random", {**entry, "files": "tables"}], max_deals=1))


def test_a_bot_that_goes_by_unseeded_chance_is_admitted():
    play(
        ["random", write_bot("Mine", "return view.legal_cards[-(os.urandom(1)[0] % 2)]")],
        max_deals=1,
    )


def test_a_forfeit_names_data_that_the_trial_missed():
    write_files({"late data.txt": "0"})
    bot = write_bot("Mine", "if view.deal_number > 3: open('late data.txt')")
    done = avinas("run", write_league(["greedy", bot], max_deals=8, seed="long match"))
    assert 'give its entry `files: ["late data.txt"]`' in done.stderr


def test_a_program_s_missing_helper_is_named():
    write_files({"run.sh": "exec sh ./helper.sh", "helper.sh": "", "file.csv": ""})
    file = write_league(["random", {"command": "sh run.sh"}])
    assert "`files: [helper.sh]`" in refusal("run", file)


@pytest.mark.parametrize("isolation", ["process", pytest.param("sandbox", marks=needs_sandbox)])
def test_an_author_s_own_trials_find_their_data(isolation):
    write_files({"data/place.txt": "-1"})
    bot = write_bot("Mine", "return view.legal_cards[int(open('data/place.txt').read())]")
    flags = ("--max-deals", 2, "--isolation", isolation)
    avinas("match", bot, "random", *flags, "--log", "game.jsonl")
    avinas("duel", bot, "random", *flags, "--max-rounds", 1, "--out", "duel")
    assert_no_forfeit([*matches("game.jsonl"), *matches("duel")])
    avinas("bundle", "game.jsonl", "-o", "game.zip")
    shutil.rmtree("data")
    avinas("replay", "game.zip", "--rerun", "--isolation", "process")


@pytest.mark.parametrize("schedule", ["round-robin", "knockout"])
def test_a_match_is_played_again_after_its_bots_have_gone(schedule):
    write_files({"bots/ann/place": "-1"})
    moves = "return view.legal_cards[int(Path(__file__).with_name('place').read_text())]"
    bots = [write_bot("Ann", moves, folder="bots/ann"), write_bot("Bob", folder="bots")]
    Path("club").mkdir()
    file = write_league(
        [f"../{bot}" for bot in bots], "club/league.yaml", schedule=schedule, max_deals=2
    )
    avinas("run", file)
    shutil.rmtree("bots")
    assert "identical" in avinas("replay", OUT, "--match", "Ann~Bob/1/1", "--rerun").stdout
    avinas("bundle", OUT, "-o", "all.zip")
    shutil.rmtree(next(OUT.glob("kept-bots/*")))
    assert "has gone" in avinas("audit", OUT, code=2).stderr


@pytest.mark.parametrize("isolation", ["auto", "process", "inline"])
def test_a_rival_does_not_replace_a_library(isolation):
    write_files({"statistics.py": "from avinas_bots.greedy import Greedy\nclass Rival(Greedy): 0"})
    mine = write_bot("Mine", "statistics.mean([1])", "import statistics")
    assert_no_forfeit(play([mine, "statistics.py:Rival"], max_deals=1, isolation=isolation))
    avinas("replay", OUT, "--match", "Mine~Rival/1/1", "--rerun")


def test_hidden_files_and_links_are_left_out_unless_they_are_listed():
    reader = bot_text(top="open('.data/w').close()")
    write_files({"grades.csv": "PRIVATE", "inbox/a/a.py": reader, "inbox/b/b.py": reader})
    for folder in ("inbox/a", "inbox/b", "own"):
        write_files(
            {
                f"{folder}/.env": "PRIVATE",
                f"{folder}/.data/w": "",
                f"{folder}/.data/.key": "PRIVATE",
            }
        )
    write_files({"inbox/a/bot.yaml": "files: [.data, '*']"})
    Path("own/helper.py").symlink_to("../grades.csv")
    own = write_bot("Own", "if view.deal_number > 9: import helper", folder="own")
    file = write_league([own], submissions="inbox", max_deals=1, isolation="process")
    (left_out,) = as_json("run", file)["left_out"]
    assert left_out["name"] == "b" and "unless a bot.yaml lists it" in left_out["reason"]
    avinas("bundle", OUT, "-o", "all.zip")
    with zipfile.ZipFile("all.zip") as bundle:
        assert not [name for name in bundle.namelist() if b"PRIVATE" in bundle.read(name)]


def test_a_bot_in_a_folder_such_as_downloads_takes_nothing_else_from_it():
    write_files({"home/Downloads/letter.txt": "", "club/.keep": ""})
    bot = write_bot("Mine", folder="home/Downloads")
    file = write_league(["random", f"../{bot}"], "club/league.yaml", max_deals=1)
    avinas("run", file, env={"HOME": str(Path("home").resolve())})
    assert kept_names() == ["Mine.py"]


def test_a_commitment_keeps_its_bots():
    avinas("run", write_league(["random", write_bot("Mine")], seed=None, max_deals=1), "--commit")
    assert kept_names() == ["Mine.py"]
    assert json.loads((OUT / "league.json").read_text())["kept"]
