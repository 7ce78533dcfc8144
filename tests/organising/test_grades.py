"""From a closed season to the course site: marks, late uploads and feedback."""

import csv
import io
import json
import re
import subprocess
import zipfile
from pathlib import Path

import pytest
from helpers import AVINAS, OUT, as_json, avinas, refusal, write_files, write_league
from submitting import bot_text

MARKS = ("--mark", "random=4", "--mark", "heuristic=10")
GREEDY = "from avinas_bots.greedy import Greedy\nclass Mine(Greedy): pass"
WORKSHEET = (
    '\ufeffIdentifier,"Full name","Online text",Grade,"Maximum Grade","Last modified (grade)"\r\n'
    '"Participant 1",Ann,"if a;b:\n  ""x"",",{},10.00,-\r\n'
    '"Participant 2",Bob,=1+1,{},10.00,-\r\n'
    '"Participant 3",Cy,,{},10.00,-\r\n'
)
GRADEBOOK = (
    "Student;ID;Section;Essay (50);Bot (51)\n    Points Possible;;;5,00;10,00\n"
    "A, Ann;1;x;3,50;{}\nB, Bob;2;x;;{}\nC, Cy;3;x;;{}\n"
)
AT_MOODLE = ("Ann_1_assignsubmission_file/a.py", "Bob_2_assignsubmission_file/a.py")
AT_CANVAS = ("aann_1_10_a.py", "bbob_2_11_a.py")


def course(files, sheet, **settings):
    write_files({f"inbox/{files[0]}": GREEDY, f"inbox/{files[1]}": bot_text("1 / 0")})
    Path("r.csv").write_bytes(sheet.format("", "", "6").encode())
    settings = {"roster": "r.csv", "rounds": 2, "isolation": "process", **settings}
    return write_league(["random", "heuristic"], submissions="inbox", **settings)


@pytest.mark.parametrize("roster", ["r.csv", None])
@pytest.mark.parametrize(
    ("files", "sheet", "flags", "sign"),
    [(AT_MOODLE, WORKSHEET, (), "."), (AT_CANVAS, GRADEBOOK, ("--column", "bot"), ",")],
    ids=["moodle", "canvas"],
)
def test_the_site_s_file_comes_back_with_one_column_filled(files, sheet, flags, sign, roster):
    settings = {"aliases": True} if roster else {"roster": None}
    table = as_json("run", course(files, sheet, **settings), "--workers", 1)["standings"]
    elo = {row["name"]: row["elo"] for row in table}
    (ann,) = (
        r["elo"] for r in table if not r["forfeits"] and r["name"] not in ("random", "heuristic")
    )
    assert elo["random"] < ann < elo["heuristic"]
    mark = 4 + 6 * (ann - elo["random"]) / (elo["heuristic"] - elo["random"])
    newer = sheet.replace(",-\r", ",Monday\r").replace(";x;", ";y;")
    Path("new.csv").write_bytes(newer.format("", "", "6").encode())
    done = subprocess.run([*AVINAS, "grades", OUT, "new.csv", *MARKS, *flags], capture_output=True)
    shape = re.escape(newer.format("@", f"4{sign}00", "")).replace("@", rf"(\d+[{sign}]\d\d)")
    given = re.fullmatch(shape, done.stdout.decode())[1]
    assert float(given.replace(",", ".")) == pytest.approx(mark, abs=0.011)
    for words in ("Marked 2 of 3", "Luck could", "forfeited", "no bot was handed in", "old mark"):
        assert words in done.stderr.decode()


def test_marks_that_would_be_wrong_or_lost_are_refused():
    avinas("run", course(AT_MOODLE, WORKSHEET), "--workers", 1)
    write_files({"c.csv": GRADEBOOK.format("", "", ""), "ids.csv": "name,Student ID\nA,1\nB,2"})
    for words, flags in {
        "higher rating": ("r.csv", "--mark", "random=9", "--mark", "heuristic=4"),
        "no mark above": ("r.csv", "--mark", "random=4", "--mark", "heuristic=11"),
        "did you mean 'random'": ("r.csv", "--mark", "randon=4", "--mark", "heuristic=9"),
        "did you mean 'Grade'": ("r.csv", *MARKS, "--column", "Grades"),
        "no column for marks": ("r.csv", *MARKS, "--column", "Identifier"),
        "'Maximum Grade' is no column": ("r.csv", *MARKS, "--column", "Maximum Grade"),
        "'Student ID' is no column": ("ids.csv", *MARKS, "--column", "Student ID"),
        "which column": ("c.csv", *MARKS),
        "no row is of": ("c.csv", *MARKS, "--column", "Bot"),
        "exists already": ("r.csv", *MARKS, "--out", "r.csv"),
    }.items():
        assert words in refusal("grades", OUT, *flags)


def test_a_row_with_no_id_and_a_student_who_enrolled_later_get_their_marks():
    write_files({"inbox/cy.py": GREEDY})
    sheet = "submission,student id,team,mark,comment\nann,10001,-,,\nbob,,-,EX,\n"
    avinas("run", course(("ann.py", "bob.py"), sheet), "--workers", 1)
    write_files({"r.csv": sheet.replace("EX", "") + "cy,10003,,EX,\n"})
    done = avinas("grades", OUT, "r.csv", *MARKS)
    ann, bob, cy = (row["mark"] for row in csv.DictReader(done.stdout.splitlines()))
    assert float(ann) > 4 and (bob, cy) == ("4.00", "EX") and "cy (line 4)" in done.stderr


def test_a_team_s_bot_that_played_once_for_each_member_gets_no_marks():
    files = [f"Red-{name}_assignsubmission_file/a.py" for name in ("Ann_1", "Bob_2")]
    sheet = "Identifier,Full name,Group,Grade\nParticipant 1,Ann,Red,\nParticipant 2,Bob,Red,\n"
    league = course(files, sheet, roster=None)
    write_files({f"inbox/{files[1]}": GREEDY})
    avinas("run", league, "--workers", 1)
    assert "played as 2 entrants" in refusal("grades", OUT, "r.csv", *MARKS)


def rows():
    text = avinas("standings", OUT, "--format", "csv").stdout.removeprefix("\ufeff")
    return {row["name"]: row for row in csv.DictReader(io.StringIO(text))}


@pytest.mark.slow
def test_after_the_close_only_more_rounds_and_an_admitted_upload_are_played():
    season = ("season", course(AT_CANVAS, GRADEBOOK, rounds=1, max_deals=2), "--workers", 1)
    avinas(*season)
    assert "use --close" in refusal(*season, "--more-rounds", 1)
    Path("inbox/aann_1_10_a.py").unlink()
    write_files({"inbox/aann_LATE_1_20_b.py": "def (:"})
    avinas(*season, "--close")
    assert "earlier upload played" in rows()["A, Ann"]["note"]
    assert rows()["A, Ann"]["late"].lower() == "false"
    assert as_json(*season, "--more-rounds", 2)["matches"] == 6 * 2 * 3

    write_files({"inbox/bbob_2_11_a.py": GREEDY, "inbox/ccy_LATE_3_21_a.py": GREEDY})
    before = as_json("standings", OUT)["head_to_head"]["A, Ann"]
    assert re.findall(r"(\w+)'s upload came after", avinas(*season).stderr) == ["Bob", "Cy"]
    avinas("rule", OUT, "--admit", "Cy C", "--reason", "She was ill.")
    assert as_json(*season)["played"] == {"004": 4}
    assert as_json("standings", OUT)["head_to_head"]["A, Ann"].items() > before.items()
    assert rows()["C, Cy"]["matches"] == "24" and "ignored" in rows()["B, Bob"]["note"]
    assert "has played" in refusal("rule", OUT, "--withdraw", 1, "--reason", "No.")
    avinas("rule", OUT, "--admit", "B, Bob", "--reason", "So was he.")
    final = as_json(*season)
    assert final["played"] == {"005": 4} and as_json(*season)["played"] == {}
    assert {(row["matches"], row["forfeits"]) for row in rows().values()} == {("24", "0")}
    avinas("audit", OUT, "--seal", final["seal"])
    avinas("rule", OUT, "--void", "heuristic~random/3/1", "--reason", "Each has its own id.")

    avinas("report", OUT)
    avinas("report", OUT, "--per-entrant", "feedback")
    assert len(json.loads(Path("feedback/A, Ann/terms.json").read_text())["matches"]) == 24
    assert "avinas check a.py --league ." in Path("feedback/A, Ann/index.html").read_text()
    rulings = json.loads((OUT / "rulings.json").read_text())
    rulings["rulings"][0]["admitted"] = "random"
    (OUT / "rulings.json").write_text(json.dumps(rulings))
    assert "no ruling admits C, Cy" in avinas("audit", OUT, code=1).stdout


@pytest.mark.slow
def test_moodle_gets_a_zip_in_which_each_student_reads_what_arrived():
    arrived = {
        "T_7_assignsubmission_onlinetext/onlinetext.html": "only text that was typed",
        "R_4_assignsubmission_file/bot.rar": "hand in a .zip",
        "P_5_assignsubmission_file/bot.pdf": "only bot.pdf arrived",
        "X_6_assignsubmission_file/bot.py.txt": "take .txt off",
    }
    file = course(AT_MOODLE, WORKSHEET, rounds=1, max_deals=1)
    write_files({f"inbox/{name}": "text" for name in arrived})
    Path("inbox", AT_MOODLE[1]).rename(Path("inbox", AT_MOODLE[1]).with_name("my bot.py"))
    avinas("run", file, "--workers", 1)
    avinas("report", OUT, "--per-entrant", "feedback.zip")
    with zipfile.ZipFile("feedback.zip") as archive:
        pages = {n[:-11]: archive.read(n).decode() for n in archive.namelist() if "index" in n}
    for name, words in arrived.items():
        page = pages[f"{name[:3]}_assignsubmission_file"]
        assert words in page and "avinas check my-bot " in page
    assert "check &#34;my bot.py&#34; --league" in pages["Bob_2_assignsubmission_file"]
    assert "no bot was handed in" in pages["Cy_3_assignsubmission_file"]


def test_a_crash_gains_no_place_in_a_tie():
    write_files({"crash.py": bot_text("1 / 0")})
    entrants = ["heuristic", "random", "crash.py:Mine"]
    file = write_league(entrants, seed=1, rounds=2, schedule="gauntlet", rank_by="score")
    _, honest, crash = as_json("run", file, "--workers", 1)["standings"]
    assert (honest["name"], honest["score"]) == ("random", crash["score"])
    assert honest["net_rams"] < crash["net_rams"]


@pytest.mark.parametrize("file", ["ruling-1.jsonl", "rulings.json", "standings.json"])
def test_a_killed_ruling_leaves_nothing_to_clear_up(file):
    avinas("run", write_league(["greedy", "random"], max_deals=1))
    hook = f"e == 'os.rename' and os.path.basename(a[1]) == {file!r} and os.kill(os.getpid(), 9)"
    write_files({"kill.py": f"import os, sys; sys.addaudithook(lambda e, a: {hook})"})
    replay = ("rule", OUT, "--replay", "greedy~random/1/1", "--reason", "Appeal")
    avinas(*replay, prelude=str(Path("kill.py").resolve()), code=-9)
    for command in (("standings", OUT), ("audit", OUT), replay, ("audit", OUT)):
        avinas(*command)
    assert (OUT / "standings.json").exists()
