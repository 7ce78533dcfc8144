"""Who is who follows from the files' names and the roster alone. No bot is run here."""

import re
from pathlib import Path

import pytest
from helpers import write_files

from avinas_cli.entrants.course.inbox import read_inbox
from avinas_cli.entrants.course.sheet import parse_sheet
from avinas_cli.entrants.course.who_is_who import Earlier, Listed, who_is_who
from avinas_cli.errors import InputError

MANUAL = (Path(__file__).parents[2] / "docs/courses.md").read_text("utf-8")
BLACKBOARD, BRIGHTSPACE = re.findall(r"^ +file_names: '(.*)'", MANUAL, re.M)
CANVAS = 'Student,ID,Section{}\n Points Possible,,\n"A, Ann",1,x{}\n"B, Bob",2,x{}\n"C, Cy",3,x{}\n'
NO_GROUP = "Id,Name,{}\nP 1,Ann,Red\nP 2,Bob,Default group\nP 3,Cy,{}\n"
PASTED = '"' + "a;b;c;d;e;f;g\nname, id\n" * 9000 + '"'


def moodle(*names):
    return [f"{name}_assignsubmission_file/bot.py" for name in names]


def inbox_of(files, file_names=""):
    write_files({f"inbox/{name}": "" for name in files})
    return read_inbox(Path("inbox"), file_names=file_names)


def submissions(files, roster, file_names=""):
    """For each row of the roster that is a person's, the name of its submission."""
    sheet = parse_sheet(roster, Path("roster.csv"))
    people = who_is_who(inbox_of(files, file_names), sheet, Listed(), Earlier())
    handed_in = {id(author): one.name for one, author in people.hand_ins}
    owners = {str(row): handed_in.get(id(one)) for one in people.authors for row in one.rows}
    return [owners[str(row.cells)] for row in sheet.rows if str(row.cells) in owners]


@pytest.mark.parametrize(
    ("files", "roster", "expected"),
    [
        (["a.py", "b.py"], "reviews,Submission\nb,a\na,bb\n", ["a", None]),
        (["a.py", "b.py"], "Spring, 2027\n\nlogin;first\na;A\nb;Bob\n", ["a", "b"]),
        (["a.py", "b.py"], "Our class\nname\nb\nc\n", ["b", None]),
        (
            moodle("Ann_1", "Bob_2"),
            f"Nr,Vardas,Tekstas,Balas\nDalyvis 2,Bob,{PASTED},1\nDalyvis 1,Ann Wed,,2\n",
            ["Bob", "Ann"],
        ),
        (
            moodle("Participant_1", "Participant_2"),
            "Identifier,Status\nParticipant 2,Submitted\nParticipant 3,No submission\n",
            ["Participant (2)", None],
        ),
        (
            moodle("Alpha_1", "Beta_2"),
            "Nr,Vardas,Grupė\nDalyvis 1,Ann,Beta\nDalyvis 2,Bob,Alpha\nDalyvis 3,Cy,Beta\n",
            ["Beta", "Alpha", "Beta"],
        ),
        (
            moodle("team b_7", "Ramp;D_8", "Rams 1_9"),
            "Identifier,Full name,Group\nP 1,Ann,team_b\nP 2,Bob,R&D\nP 3,Cy,Ram's: 1\n",
            ["team b", "Ramp;D", "Rams 1"],
        ),
        (
            ["aann_1_9_bot.py", "bbob_2_9_bot.py", "ccy_3_10_bot.py"],
            CANVAS.format("", "", "", ""),
            ["aann", "aann", "ccy"],
        ),
        (
            ["red1_2_9_bot.py", "ccy_3_10_bot.py"],
            CANVAS.format(",Projektas", ",Red 1", ",Red 1", ","),
            ["red1", "red1", "ccy"],
        ),
        (
            ["aann_1_link.html", "bbob_2_9_bot.py"],
            CANVAS.format(",team", ",Red", ",Red", ","),
            ["bbob", "bbob", None],
        ),
        (
            moodle("Red_7", "Default group"),
            NO_GROUP.format("submission", ""),
            ["Red", "Default group", None],
        ),
    ],
    ids=range(11),
)
def test_each_row_gets_its_own_submission(files, roster, expected):
    assert submissions(files, roster) == expected


@pytest.mark.parametrize(
    ("files", "roster", "words"),
    [
        (["a.py", "b.py"], "login,reviews\na,b\nbb,a\n", "title the right one `submission`"),
        (["a.py", "b.py"], "submission,reviews\nx,b\ny,a\n", "no column holds"),
        (moodle("Alpha_1", "Beta_2"), "Nr,Vardas\nDalyvis 1,Ann\nDalyvis 2,Bob\n", "team"),
        (["red1_2_9_bot.py", "ccy_3_10_bot.py"], CANVAS.format("", "", "", ""), "column `team`"),
        (moodle("Red_2", "Blue_1"), "no,name\n1,Ann\n2,Bob\n", "no column holds"),
        (moodle("Lee_7", "Blue_8"), "Id,Name,G\nP 7,Ann Lee,Blue\nP 8,Bob,Lee\n", "disagree"),
        (moodle("A_1", "B_2", "C_3"), "Id,Name\nP 1,A\nP 3,B\nP 2,C\n", "disagree"),
        (moodle("Red_7", "Default group"), NO_GROUP.format("Group", "Default group"), "no part"),
    ],
)
def test_it_stops_rather_than_guess(files, roster, words):
    with pytest.raises(InputError, match=words):
        submissions(files, roster)


@pytest.mark.parametrize(
    ("pattern", "files", "expected"),
    [
        (
            BLACKBOARD,
            [
                "Bot_1_ann_attempt_2027-01-02-09-00-00_old.py",
                "Bot_1_ann_attempt_2027-01-02-13-00-00.txt",
                "Bot_1_ann_attempt_2027-01-02-13-00-00_my_bot.py",
                "Bot_1_ann_attempt_2027-01-02-13-00-00_util.py",
            ],
            {"1_ann": ["my_bot.py", "util.py"]},
        ),
        (
            BRIGHTSPACE,
            [
                "11-7 - A B - Feb 1, 2027 115 PM - new.py",
                "11-7 - A B - Feb 1, 2027 1105 AM - old.py",
                "11-7 - A B - Jan 9, 2027 1159 PM - older.py",
                "12-7 - A B - Jan 9, 2027 900 AM/main.py",
                "index.html",
            ],
            {"A B (11)": ["new.py"], "A B (12)": ["main.py"]},
        ),
    ],
    ids=["blackboard", "brightspace"],
)
def test_the_manual_s_patterns(pattern, files, expected):
    assert {h.name: sorted(h.upload.read()) for h in inbox_of(files, pattern).hand_ins} == expected


@pytest.mark.parametrize("ending", ["-7", "-0b6f1c52-3a7e-4d19-8c44-5e2a9f7d1b03"])
def test_canvas_s_files_get_their_own_names_back(ending):
    files = [f"ann_1_10_bot{ending}.py", f"ann_1_11_w{ending}.json", f"ann_1_12_old{ending}.zip"]
    (hand_in,) = inbox_of(files).hand_ins
    assert {"bot.py", "w.json", "old.zip"} <= hand_in.upload.read().keys()
