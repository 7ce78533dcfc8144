"""Rosters, feedback and bundles."""

import csv
import shutil
import zipfile
from pathlib import Path

import pytest
from helpers import (
    OUT,
    PROGRAM,
    as_json,
    avinas,
    matches,
    needs_sandbox,
    play,
    refusal,
    unconfined,
    write_bot,
    write_files,
    write_league,
    write_package,
)
from submitting import bot_text

ROSTER = """\ufeffAvinas, spring;;\r
Name;Student No.;Alias\r
\r
QUILLON.py;007123;Aspen\r
zephyr;007124;Бук\r
marrow;007125;Cedar\r
absent;007126;Elm\r
"""


@pytest.fixture
def course():
    quillon = bot_text("print('QUIET-1') or view.legal_cards[0]", "# By Quillon, 007123")
    write_files(
        {
            "inbox/quillon.py": quillon.replace("Mine", "QuillonBot"),
            "inbox/zephyr/zephyr_bot.py": bot_text("print('== N (Aspen) LOUD-2') or [][0]"),
            "inbox/marrow.py": "def f(:",
        }
    )
    Path("roster.csv").write_text(ROSTER, "utf-8", newline="")
    settings = {"submissions": "inbox", "roster": "roster.csv", "max_deals": 4, "seed": "secret"}
    return avinas("run", write_league(["random"], **settings), "--format", "csv")


def test_the_roster_joins_the_standings_and_no_published_file_has_a_real_name(course):
    assert course.stdout == avinas("standings", OUT, "--format", "csv").stdout
    rows = {row["name"]: row for row in csv.DictReader(course.stdout.splitlines())}
    assert set(rows) == {"Aspen", "Бук", "random", "Cedar", "Elm"}
    assert (rows["Aspen"]["Student No."], rows["Бук"]["roster_Name"]) == ("007123", "zephyr")
    assert rows["Elm"]["matches"] == "0" and "SyntaxError" in rows["Cedar"]["note"]
    avinas("report", OUT)
    avinas("bundle", OUT, "-o", "course.zip")
    with zipfile.ZipFile("course.zip") as bundle:
        published = b"".join(name.encode() + bundle.read(name) for name in bundle.namelist())
    published += (OUT / "report.html").read_bytes()
    for private in ("quillon", "zephyr", "marrow", "007123", str(Path.cwd()).lower()):
        assert private.encode() not in published.lower()
    rerun = ("--match", "Aspen~Бук/1/1", "--rerun")
    assert "--sources" in refusal("replay", "course.zip", *rerun)
    avinas("bundle", OUT, "-o", "examiner.zip", "--sources")
    avinas("replay", "examiner.zip", *rerun)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("who,alias\nnobody,A\n", "no column holds"),
        ("name,alias\na,A\nb,A\n", "roster.csv:3: line 2 has this alias"),
        ("name\na\nA\n", "roster.csv:3"),
        ("name\na\nŽ\n".encode("cp1257"), "CSV UTF-8"),
    ],
)
def test_a_roster_that_cannot_be_used(text, words):
    write_files({"inbox/a.py": bot_text(), "inbox/b.py": bot_text()})
    Path("roster.csv").write_bytes(text if isinstance(text, bytes) else text.encode())
    assert words in refusal("run", write_league(None, submissions="inbox", roster="roster.csv"))


def test_feedback_holds_only_its_author_s_own(course):
    avinas("report", OUT, "--per-entrant", "feedback")
    texts = {
        folder.name: "".join(file.read_text("utf-8") for file in folder.iterdir())
        for folder in Path("feedback").iterdir()
    }
    assert set(texts) == {"quillon", "zephyr", "marrow", "absent", "random"}
    for private, owner in (("QUIET-1", "quillon"), ("LOUD-2", "zephyr"), ("IndexError", "zephyr")):
        assert [name for name, text in texts.items() if private in text] == [owner]
    assert "marrow.py:1: SyntaxError" in texts["marrow"] and "Thinking time" in texts["quillon"]
    assert not any(str(Path.cwd()) in text for text in texts.values())
    assert "Try it as the league does" not in texts["absent"]


def test_feedback_gives_no_seed_that_is_still_secret_and_overwrites_nothing_else(course):
    manifest = (OUT / "league.json").read_text()
    seed = as_json("run", "league.yaml")["seed"]
    (OUT / "league.json").write_text(
        manifest.replace(f'"{seed}"', "null").replace('d": true', 'd": false')
    )
    avinas("report", OUT, "--per-entrant", "feedback")
    text = "".join(file.read_text("utf-8") for file in Path("feedback").glob("*/*"))
    assert not any(secret in text for secret in (seed, *(match["seed"] for match in matches())))
    write_files({"mine/quillon/notes.txt": "keep"})
    assert "is not feedback" in refusal("report", OUT, "--per-entrant", "mine")


@unconfined
@needs_sandbox
@pytest.mark.slow
def test_a_bundle_works_with_nothing_else_and_re_runs_in_the_sandbox(tmp_path):
    mark = tmp_path / "mark"
    touch = f"with contextlib.suppress(OSError): Path({str(mark)!r}).touch()"
    top = (
        "import contextlib, helper\nPLACE = int(Path(__file__).with_name('place.txt').read_text())"
    )
    file = write_bot("File", f"{touch}\nreturn view.legal_cards[PLACE]", top, folder="home/bots")
    write_files({"home/bots/helper.py": "", "home/bots/place.txt": "-1"})
    write_files({"home/p.py": f"PLACE = 0\n{PROGRAM}"})
    env = write_package("plug", "plug = plugged:Mine", {"plugged": bot_text()})
    entrants = [str(tmp_path / file), {"command": "python3 p.py"}, "plug", "greedy"]
    league = write_league(entrants, "home/league.yaml", max_deals=2, ram_value=1)
    seal = as_json("run", league, "--out", "out", env=env)["seal"]
    standings, played = as_json("standings", "out"), matches("out")
    avinas("bundle", "out", "-o", "all.zip", env=env)
    avinas("bundle", "out", "-o", "one.zip", "--match", "greedy~p/1/2")
    assert "exists already" in refusal("bundle", "out", "-o", "one.zip")
    write_files({"home/bots/place.txt": "0"})
    assert "cannot be packed" in refusal("bundle", "out", "-o", "edited.zip", env=env)
    for gone in ("home", "site", "out"):
        shutil.rmtree(gone)
    mark.unlink()

    for match in played[::2]:
        avinas("replay", "all.zip", "--match", match["id"], "--rerun")
    assert not mark.exists()
    assert as_json("standings", "all.zip") == standings
    avinas("audit", "all.zip", "--seal", seal, "--solitary")
    avinas("report", "all.zip")
    avinas("replay", "one.zip", "--rerun")
    assert as_json("audit", "one.zip")["matches"] == 1
    assert b"CPython" in zipfile.ZipFile("one.zip").read("versions.json")
    Path("cut.zip").write_bytes(Path("all.zip").read_bytes()[:-50])
    assert "whole copy" in avinas("audit", "cut.zip", code=2).stderr


def test_a_folder_that_has_moved_away_from_its_bots_finds_them_from_here():
    play([write_bot("Stay"), "random"], max_deals=1)
    shutil.move(OUT, "moved")
    avinas("replay", "moved", "--match", "Stay~random/1/1", "--rerun")
