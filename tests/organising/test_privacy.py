"""Under aliases, what is published has no real name."""

import csv
import json
import re
import shutil
import zipfile
from functools import partial
from pathlib import Path

import pytest
from helpers import (
    OUT,
    as_json,
    avinas,
    matches,
    needs_sandbox,
    play,
    refusal,
    working_in,
    write_bot,
    write_files,
    write_league,
    write_log,
)
from submitting import bot_text

pytestmark = needs_sandbox

ROSTER = """\
Darbas,Vardas,Pavardė,Nr.,Grupė,alias
mcdonald,Vardenis,McDonald,770123,Tuesday,Aspen
li,李伟,Li,770124,Tuesday,
Pavardenis,Ūla,Pavardenis,770125,Tuesday,Cedar
torn,handed in late,van Møller,770126,Tuesday,Elm
absentee,,,770127,Tuesday,
"""
PRIVATE = ("mcdonald", "李伟", "pavardenis", "vardenis", "torn.", "absentee", "77012")
SOURCE = bot_text(top="# McDonald, with 李伟").replace(
    "    def", "    def __init__(self, by): pass\n    def"
)
FILES = {
    "inbox/mcdonald/mcdonald_bot.py": SOURCE,
    "inbox/mcdonald/bot.yaml": "options: {by: Vardenis}",
    "inbox/li.py": bot_text(),
    "inbox/torn.py": "def f(:",
    "roster.csv": ROSTER,
}


def write_course():
    for name, text in FILES.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text, "utf-8")
    entrants = [
        "greedy",
        {"bot": write_bot("Pavardenis", folder="own"), "partner": "greedy", "name": "Pavardenis"},
    ]
    return write_league(entrants, submissions="inbox", roster="roster.csv", max_deals=1, seed=None)


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    folder = tmp_path_factory.mktemp("course")
    with working_in(folder):
        avinas("run", write_course())
    return folder


@pytest.fixture
def course(played):
    shutil.copytree(played, ".", dirs_exist_ok=True)


def assert_nameless(text):
    assert [name for name in PRIVATE if name in text.lower()] == []


def test_nothing_that_is_published_has_a_real_name(course):
    table, document = avinas("run", "league.yaml"), as_json("run", "league.yaml")
    assert "Did not play: Elm, entrant-" in table.stdout and len(document["left_out"]) == 2
    assert "holds no bot's files" in avinas("bundle", OUT, "-o", "all.zip").stdout
    avinas("bundle", OUT, "-o", "one.zip", "--match", "Aspen~Cedar/1/1")
    Path("own/Pavardenis.py").unlink()
    avinas("report", OUT, "--solitary")
    published = [table.stdout, json.dumps(document), (OUT / "report.html").read_text("utf-8")]
    for file in ("all.zip", "one.zip"):
        with zipfile.ZipFile(file) as bundle:
            assert "README.txt" in bundle.namelist() and len(bundle.namelist()) == 4
            published += [bundle.read(name).decode() for name in bundle.namelist()]
    assert_nameless("".join(published))

    assert as_json("audit", "all.zip", "--seal", document["seal"])["notes"] == []
    assert as_json("standings", "all.zip") == as_json("standings", OUT)
    avinas("report", "all.zip")
    avinas("replay", "one.zip")
    zipfile.ZipFile("all.zip").extractall("unpacked")
    avinas("standings", "unpacked", "--format", "csv")
    assert as_json("audit", "unpacked", "--seal", document["seal"])["notes"] == []


@pytest.mark.parametrize(
    "answer", ["'by McDonald'", "(_ for _ in ()).throw(type('McDonaldError', (Exception,), {}))"]
)
@pytest.mark.parametrize("command", ["run", "season"])
def test_a_forfeit_publishes_none_of_the_bot_s_own_words(answer, command):
    write_files({"inbox/mcdonald.py": bot_text(answer), "roster.csv": "name,alias\nmcdonald,Aspen"})
    settings = {"submissions": "inbox", "roster": "roster.csv", "max_deals": 1}
    avinas(command, write_league(["greedy"], **settings))
    ruling = as_json("rule", OUT, "--replay", "Aspen~greedy/1/1", "--reason", "Appeal")
    assert ruling["result"]["offender"] and "detail" not in ruling["result"]
    assert_nameless("".join(log.read_text() for log in OUT.rglob("*.jsonl")))
    assert "identical" in avinas("replay", OUT, "--match", "Aspen~greedy/1/2", "--rerun").stdout
    avinas("audit", OUT, "--solitary")
    avinas("report", OUT, "--per-entrant", "feedback")
    assert "McDonald" in Path("feedback/mcdonald/index.html").read_text()


def test_an_old_log_s_words_reach_no_bundle_or_report():
    write_files({"inbox/mcdonald.py": bot_text("0"), "roster.csv": "name,alias\nmcdonald,Aspen"})
    played = play(["greedy"], submissions="inbox", roster="roster.csv", max_deals=1)
    plain = avinas("report", OUT) and (OUT / "report.html").read_text()
    played[0]["result"]["detail"] = "McDonald"  # as release 1.0 logged it
    write_log(played, OUT / "matches.jsonl")
    assert "the real name 'McDonald'" in refusal("bundle", OUT, "-o", "all.zip")
    avinas("report", OUT)
    without_seal = partial(re.sub, "[0-9a-f]{64}", "")
    assert without_seal((OUT / "report.html").read_text()) == without_seal(plain)


def test_an_examiner_s_bundle_has_the_bots_byte_for_byte(course):
    assert "PRIVATE" in avinas("bundle", OUT, "-o", "all.zip", "--sources").stdout
    with zipfile.ZipFile("all.zip") as bundle:
        (name,) = [name for name in bundle.namelist() if name.endswith("/mcdonald_bot.py")]
        assert bundle.read(name) == SOURCE.encode() and "PRIVATE.txt" in bundle.namelist()
    seal = as_json("audit", OUT)["leagues"][0]["seal"]
    report = as_json("audit", "all.zip", "--solitary", "--seal", seal)
    assert {row["verdict"] for row in report["solitary"]} == {"same"}


def test_a_reason_with_a_real_name_is_refused(course):
    ruling = ("rule", OUT, "--void", "Aspen~Cedar/1/1", "--reason")
    for reason in (
        "MCDONALD's",
        "抄袭了李伟的代码",
        "Pavardenio kodas",
        "Ula",
        "Ask Li",
        "no. 770124",
        "@vardenis",
        "UlaBot",
        "Moller",
    ):
        assert "use the alias" in refusal(*ruling, reason)
    assert not (OUT / "rulings.json").exists()
    avinas(
        *ruling, "On Tuesday, Aspen's and greedy's limit was wrong, and late. Mollers is no name."
    )


def test_a_lost_register_stops_each_command_that_needs_it(course):
    register = (OUT / "register.json").read_text("utf-8")
    (OUT / "register.json").unlink()
    for words in (
        ("run", "league.yaml", "--resume"),
        ("bundle", OUT, "-o", "all.zip"),
        ("rule", OUT, "--disqualify", "Aspen", "--reason", "McDonald"),
        ("report", OUT, "--per-entrant", "feedback"),
        ("standings", OUT, "--format", "csv"),
    ):
        assert "register.json: the league is played under aliases" in refusal(*words)
    (OUT / "register.json").write_text("[]")
    avinas("run", "league.yaml", "--resume")
    assert (OUT / "register.json").read_text("utf-8") == register


def test_a_disqualified_author_keeps_the_alias_whatever_becomes_of_the_roster():
    write_files({f"inbox/{name}.py": bot_text() for name in "abc"})
    write_files({"roster.csv": "submission,alias\na,\nb,\nc,\n"})
    season = ("season", write_league(None, submissions="inbox", roster="roster.csv", max_deals=1))
    avinas(*season)
    avinas("rule", OUT, "--disqualify", "a", "--reason", "Cheating")
    Path("inbox/a.py").rename("a.py")
    write_files({"roster.csv": "submission,alias\nb,\nc,\n"})
    avinas(*season)
    Path("a.py").rename("inbox/a.py")
    write_files({"roster.csv": "submission,alias\na,\nb,\nc,\nd,\n"})
    assert len(as_json(*season)["standings"]) == 2
    (OUT / "register.json").write_text("[]")
    assert "nothing says who" in refusal(*season)


@pytest.mark.parametrize(
    "heading",
    [
        "Course,AI 101,",
        "Name,AI 101,Spring\n\nBaseline,greedy,",
        "Alias",
        "a,b,c,d,e",
        "Play under your,alias,this,term",
    ],
)
def test_a_heading_does_not_switch_aliases_off(heading):
    write_files(
        {"inbox/ona.py": bot_text(), "roster.csv": f"{heading}\nfile,who,ALIAS\nona,O,Aspen\n"}
    )
    avinas("run", write_league(["greedy"], submissions="inbox", roster="roster.csv", max_deals=1))
    assert matches()[0]["id"] == "Aspen~greedy/1/1"


def test_a_column_that_may_be_of_aliases_is_asked_about():
    write_files({"inbox/ona.py": bot_text(), "roster.csv": "file,Public alias\nona,Aspen\n"})
    file = write_league(["greedy"], submissions="inbox", roster="roster.csv")
    assert "title it `alias`" in refusal("run", file)


@pytest.mark.parametrize("command", ["run", "season"])
@pytest.mark.parametrize("case", ["aliased", "plain", "absent"])
def test_a_student_called_greedy_is_not_the_bundled_bot(command, case):
    roster = "submission,number,alias\ngreedy,1,Aspen\nona,2,Birch\n"
    if case == "plain":
        roster = "submission,number\ngreedy,1\nona,2\n"
    write_files({"inbox/ona.py": bot_text(), "roster.csv": roster})
    file = write_league(["greedy"], submissions="inbox", roster="roster.csv", max_deals=1)
    if command == "season":
        avinas(command, file)
    if case != "absent":
        write_files({"inbox/greedy.py": bot_text("print('MINE') or view.legal_cards[0]")})
    rows = list(csv.DictReader(avinas(command, file, "--format", "csv").stdout.splitlines()))
    (student,), (bundled,) = ([r for r in rows if r["number"] == n] for n in ("1", ""))
    assert bundled["name"] == "greedy" and (student["matches"] != "0") == (case == "aliased")
    avinas("report", OUT, "--per-entrant", "feedback")
    assert Path("feedback/greedy/matches.jsonl").exists() == (case == "aliased")
    assert case != "aliased" or all("Aspen" in match["id"] for match in matches("feedback/greedy"))


@pytest.mark.parametrize("form", ["season", "knockout"])
@pytest.mark.slow
def test_a_whole_competition_goes_into_one_bundle(form):
    file = write_course()
    if form == "knockout":
        Path(file).write_text(json.dumps({**json.loads(Path(file).read_text()), "schedule": form}))
    command = ("season", file) if form == "season" else ("run", file, "--resume")
    avinas(*command)
    match = as_json("replay", OUT)["matches"][-1]["id"]
    avinas("rule", OUT, "--replay", match, "--reason", "An appeal.")
    Path("inbox/li.py").write_text(
        bot_text("view.legal_cards[-1]" if form == "season" else "view.legal_cards[0]")
    )
    seal, standings = as_json(*command)["seal"], as_json("standings", OUT)
    avinas("bundle", OUT, "-o", "public.zip")
    avinas("bundle", OUT, "-o", "private.zip", "--sources")
    shutil.rmtree(OUT)
    with zipfile.ZipFile("public.zip") as bundle:
        assert_nameless("".join(name + bundle.read(name).decode() for name in bundle.namelist()))
    for bundle in ("public.zip", "private.zip"):
        assert as_json("audit", bundle, "--seal", seal)["notes"] == []
        assert as_json("standings", bundle) == standings
    assert Path(avinas("report", "public.zip").stdout.split()[-1]).exists()
    rows = as_json("audit", "private.zip", "--solitary")["solitary"]
    assert len(rows) == 4 and {row["verdict"] for row in rows} == {"same"}


def test_aliases_cannot_be_added_after_play():
    write_files({"inbox/ona.py": bot_text()})
    settings = {"submissions": "inbox", "max_deals": 1}
    avinas("run", write_league(["greedy"], **settings))
    assert "under real names" in refusal("run", write_league(["greedy"], aliases=True, **settings))
