"""Downloads and rosters as course sites hand them over."""

import csv
import shutil
from pathlib import Path

import pytest
from helpers import OUT, as_json, avinas, needs_sandbox, refusal, write_files, write_league
from submitting import bot_text, write_zip

pytestmark = needs_sandbox

FIRST, LAST = bot_text(), bot_text("view.legal_cards[-1]")


def season(inbox="inbox", **settings):
    file = write_league(["greedy"], submissions=inbox, max_deals=1, **settings)
    return as_json("season", file, "--workers", 1)


def names(standings):
    return {row["name"] for row in standings["standings"]} - {"greedy"}


def grades():
    text = avinas("standings", OUT, "--format", "csv").stdout
    assert text.startswith("\ufeff") != text.isascii()
    return [row for row in csv.DictReader(text.splitlines()) if row["name"] != "greedy"]


@pytest.mark.slow
def test_moodle_in_each_of_its_forms_with_namesakes_and_a_new_assignment():
    packed = write_zip("bot.zip", {"code/main.py": LAST, "report.pdf": ""}).read_bytes()
    files = {
        "Ona Ž_11_assignsubmission_file/bot.zip": packed,
        "Ona Ž_11_assignsubmission_onlinetext/onlinetext.html": "",
        "A B_12_assignsubmission_file_main.py": bot_text(top="import my_utils"),
        "A B_12_assignsubmission_file_my_utils.py": "",
        "A B_13_assignsubmission_file_/bot.py": FIRST,
    }
    people = [("Ona Ž", "o"), ("A B", "a"), ("A B", "b"), ("No Body", "n")]

    def download(shift):
        moved = {name.replace("_1", f"_{shift}", 1): one for name, one in files.items()}
        write_zip("inbox/AI-Week 1.zip", moved)
        rows = [f"Dalyvis {shift}{n},{name},{m}@x.lt" for n, (name, m) in enumerate(people, 1)]
        Path("r.csv").write_text("\n".join(["Identifier,Full name,Email", *rows]), "utf-8-sig")

    download(1)
    first = season(roster="r.csv")
    assert names(first) == {"Ona Ž", "A B (12)", "A B (13)"}
    download(2)
    assert season(roster="r.csv")["played"] == {}
    assert {row["Email"]: row["name"] for row in grades()} == {
        "o@x.lt": "Ona Ž",
        "a@x.lt": "A B (12)",
        "b@x.lt": "A B (13)",
        "n@x.lt": "No Body",
    }
    avinas("match", "inbox/Ona Ž", "greedy", "--max-deals", 1)
    shutil.copy("inbox/AI-Week 1.zip", "inbox/AI-Week 2.zip")
    assert "keep only the newest" in refusal("season", "league.yaml")


@pytest.mark.slow
def test_a_canvas_student_s_files_are_one_submission():
    write_files(
        {
            "inbox/ann_1_100_bot.py": bot_text(top="1 / 0"),
            "inbox/ann_LATE_1_205_bot-1.py": bot_text(top="import util; open('w-1.txt')"),
            "inbox/ann_1_101_util.py": "",
            "inbox/ann_1_102_w-1.txt": "",
            "inbox/bob_2_206_better.py": LAST,
            "inbox/bob_2_text.html": "",
            "inbox/notes.md": "",
            "inbox/.hidden": "",
        }
    )
    write_zip("inbox/bob_2_207_sparring.zip", {"other.py": FIRST})
    check = as_json("check", "--submissions", "inbox", "--matches", 1, "--workers", 1)
    assert [(one["name"], one["bot"], one["late"]) for one in check["submissions"]] == [
        ("ann", "bot.py:Mine", True),
        ("bob", "better.py:Mine", False),
    ]
    ignored = [one["file"] for one in check["ignored"]]
    assert ignored == [".hidden", "ann_1_100_bot.py", "bob_2_text.html", "notes.md"]


def test_a_season_that_knew_only_files_keeps_its_names():
    write_files({"inbox/ann_1_100_bot.py": FIRST, "inbox/x.py": FIRST, "inbox/y.py": FIRST})
    assert "ann_1_100_bot" in names(season())
    for name in ("ann_1_100_bot", "x", "y"):
        Path(f"inbox/{name}.py").unlink()
    write_files({"inbox/ann_1_200_bot-1.py": LAST, "inbox/bob_2_201_bot.py": LAST})
    assert names(season()) == {"ann_1_100_bot", "bob"}


def test_moodle_s_groups_are_teams_whatever_their_numbers():
    sheet = "Identifier,Full name,Group\n" + "".join(
        f"Participant {10 + n},P{n},Group {1 + n // 2}\n" for n in range(4)
    )
    write_files({"r.csv": sheet, "inbox/Group 2_1_assignsubmission_file/a.py": FIRST})
    write_files({"inbox/Group 1_2_assignsubmission_file/a.py": "def f(:"})
    assert names(season(roster="r.csv")) == {"Group 2"}
    assert [row["Full name"] for row in grades() if row["matches"] != "0"] == ["P2", "P3"]
    shutil.rmtree("inbox")
    for n, code in ((0, LAST), (2, FIRST), (3, FIRST)):  # a copy for each member
        write_files({f"inbox/Group {1 + n // 2}-P{n}_{10 + n}_assignsubmission_file_a.py": code})
    now = season(roster="r.csv")
    assert now["stages"][1]["news"] == ["Group 1 joins"] and len(grades()) == 4


def test_a_team_is_one_entrant_whoever_uploads_and_whatever_a_file_is_called():
    write_files({"r.csv": "Student,ID,team\nAnn,1,Red\nBob,2,Red\nCy,3,\n"})
    write_files(
        {"inbox/ann_1_10_a.py": FIRST, "inbox/cy_3_11_C_4_assignsubmission_file_a.py": LAST}
    )
    assert names(season(roster="r.csv")) == {"Red", "Cy"}
    write_files({"inbox/bob_2_12_a.py": FIRST})
    assert season(roster="r.csv")["played"] == {}


def test_names_that_only_look_like_a_site_s_are_left_alone():
    files = ("ann_2027_1_bot.py", "bob_2027_2_bot.py", "team-1/a.py", "team-2/a.py")
    write_files({f"inbox/{name}": FIRST for name in files})
    assert names(season()) == {"ann_2027_1_bot", "bob_2027_2_bot", "team-1", "team-2"}


def test_classroom_clones_lose_their_prefix_and_meet_their_roster():
    for user in ("ann-x", "bob"):
        write_files({f"inbox/hw-1-{user}/bot.py": FIRST, f"inbox/hw-1-{user}/.git/HEAD": ""})
    write_files({"r.csv": "identifier,github_username,name\n1,Ann-X,\n2,bob,\n3,,\n"})
    assert names(season(roster="r.csv")) == {"ann-x", "bob"}
    assert {row["identifier"]: row["matches"] for row in grades()} == {"1": "4", "2": "4", "3": "0"}


def test_an_author_is_known_by_the_roster_whatever_the_file_is_called():
    for file in ("first", "second"):
        shutil.rmtree("inbox", ignore_errors=True)
        write_files({f"inbox/{file}.py": FIRST, "r.csv": f"submission,e-mail\n{file},a@x.lt\n"})
        now = season(roster="r.csv")
    assert names(now) == {"first"} and now["standings"][0]["matches"] == 2


@pytest.mark.parametrize(
    "roster", ["submission,who\nt,Ann\nt,Bob\n", "submission,who,Team\n,Ann,A\nt,Bob,A\n"]
)
def test_each_of_a_team_gets_a_row_and_stands_for_it_in_a_command(roster):
    write_files({"inbox/t.py": FIRST, "r.csv": roster})
    (alias,) = names(season(roster="r.csv", aliases=True))
    assert sorted((r["who"], r["name"], r["matches"]) for r in grades()) == [
        ("Ann", alias, "2"),
        ("Bob", alias, "2"),
    ]
    assert as_json("standings", OUT, "--anchor", "ann")["anchor"] == alias
    assert as_json("standings", OUT, "--exclude", "Bob")["matches"] == 0
    assert alias in avinas("analyze", OUT, "--entrant", "Ann", "--workers", 1).stdout
    avinas("replay", OUT, "--match", "greedy~Ann/1/1")
    assert "use the alias" in refusal("rule", OUT, "--disqualify", "t", "--reason", "Ann lied")
    avinas("rule", OUT, "--disqualify", "Bob", "--reason", "It lied")
    assert [row["note"] for row in grades()] == ["it is disqualified"] * 2


@pytest.mark.slow
def test_a_tournament_file_gives_any_command_its_pattern():
    write_files({"inbox/ann 9 a.py": "1 / 0", "inbox/ann 10 a.py": FIRST, "inbox/bob 1 b.py": LAST})
    pattern = r"(?P<student>\w+) (?P<attempt>\d+) (?P<file>.+)"
    assert names(season(file_names=pattern)) == {"ann", "bob"}
    checks = [as_json("check", "--submissions", "league.yaml", "--matches", 1) for _ in range(2)]
    assert [one["bot"] for one in checks[0]["submissions"]] == ["a.py:Mine", "b.py:Mine"]
    assert checks[0] != checks[1]  # the test of likeness has new deals
    avinas("match", "league.yaml/ann", "greedy", "--max-deals", 1)
    file = write_league(None, submissions="inbox", file_names="(?P<studnet>.+)")
    assert "did you mean 'student'" in refusal("run", file)
