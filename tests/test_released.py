"""What released versions wrote, and what they sent to programs, still holds."""

import gzip
import hashlib
import json
import re
import shutil
import sys
import zipfile
from pathlib import Path

import pytest
from helpers import (
    DATA,
    OUT,
    ROOT,
    as_json,
    assert_no_forfeit,
    avinas,
    log_bytes,
    matches,
    needs_sandbox,
    refusal,
    write_league,
)

from avinas_cli import read_matches
from avinas_cli._build import why_pure
from avinas_cli.entrants.catalogue import installed_bots

RESUME = ("run", "old/league.yaml", "--out", "old/out", "--resume", "--workers", 1)
UNBROKEN = "220be3f4e3166fac7bfce3372252575042d486670d56570a7572138a0d3405a0"  # that release's log


def own_copy_of_the_bundled_bots():
    shutil.copytree(ROOT / "bots", "site/avinas_bots")
    return {"PYTHONPATH": str(Path("site").resolve())}


@pytest.mark.slow
def test_an_unfinished_folder_resumes_even_after_a_bot_is_added():
    shutil.copytree(DATA / "league-1-unfinished", "old")
    env = own_copy_of_the_bundled_bots()
    Path("site/avinas_bots/newcomer.py").write_text("NEW = True")
    avinas(*RESUME, env=env)
    assert hashlib.sha256(log_bytes("old/out")).hexdigest() == UNBROKEN
    avinas("replay", "old/out", "--match", "file~program/1/1", "--rerun", env=env)
    Path("old/place.txt").write_text("0")
    assert "a change to place.txt" in refusal(*RESUME, "--rounds", 3)


def test_an_unfinished_folder_still_notices_an_edit():
    shutil.copytree(DATA / "league-1-unfinished", "old")
    Path("old/helper.py").write_text("def pick(cards, place): return cards[0]")
    assert "file looks for place.txt" in refusal(*RESUME)  # which only the old bot could keep
    file = Path("old/league.yaml")
    file.write_text(file.read_text().replace("mine.py:Mine", "mine.py:Mine, files: place.txt"))
    assert "'file' has had its source edited" in refusal(*RESUME)


@pytest.mark.slow
def test_a_comment_in_a_bundled_bot_stops_no_league_from_resuming():
    shutil.copytree(DATA / "league-1-unfinished", "old")
    env = own_copy_of_the_bundled_bots()
    run = ("run", write_league(["liar", "random"], max_deals=1), "--workers", 1, "--resume")
    avinas(*run, env=env)
    for module in Path("site/avinas_bots").glob("*.py"):
        module.write_text(module.read_text() + "# a comment\n")
    avinas(*run, "--rounds", 2, env=env)
    avinas(*RESUME, env=env)
    manifest = OUT / "league.json"
    manifest.write_text(manifest.read_text().replace('"moves": 1', '"moves": 2'))
    assert "'liar' has had its source edited" in refusal(*run, "--rounds", 3, env=env)


needs_compiled_solver = pytest.mark.skipif(bool(why_pure()), reason="the pure solver is too slow")


@pytest.mark.parametrize(
    "name",
    [
        *("belarusian-score", "belarusian-rams", "pagat-score", "pagat-rams"),
        pytest.param("default-budgets", marks=[pytest.mark.slow, needs_compiled_solver]),
    ],
)
def test_the_bundled_bots_move_as_they_were_released(name):
    avinas("run", DATA / "bundled-moves" / f"{name}.yaml", "--out", "now")
    released = gzip.decompress((DATA / "bundled-moves" / f"{name}.jsonl.gz").read_bytes())
    assert log_bytes("now").splitlines() == released.splitlines()


def test_every_bundled_bot_has_released_moves():
    entrants = read_matches(DATA / "bundled-moves" / "pagat-rams.jsonl.gz")
    recorded = {name for match in entrants for name in match.players.values()}
    bundled = [bot for bot in installed_bots() if bot.bundled]
    assert {bot.name for bot in bundled} == recorded


def test_a_program_gets_the_requests_of_protocol_1():
    program = (DATA / "league-1-unfinished" / "program.py").read_text()
    keeping = "    open('requests', 'a').write(line)\n    message ="
    Path("keeper.py").write_text(program.replace("    message =", keeping))
    rivals = ["heuristic"] * 3
    avinas("match", f"cmd:{sys.executable} keeper.py", *rivals, "--seed", 4, "--max-deals", 6)
    _, *requests = Path("requests").read_text().splitlines()  # the first is the trial's
    requests = [re.sub(',"lengths":{.*?}', "", line) for line in requests]  # which is new since
    assert requests == (DATA / "protocol-1" / "requests.jsonl").read_text().splitlines()


@pytest.fixture
def release():
    """What release 1.0 stored: a season with rulings, a knockout, a tuning and two bundles."""
    shutil.copytree(DATA / "release-1.0", ".", dirs_exist_ok=True)


@pytest.mark.parametrize(
    ("folder", "seal"),
    [
        ("season", "40b2f61f71dbc6a45b50ce4699de18985fc1428ef13bb47bd33d8b223948c7ea"),
        ("knockout", "c81f0434752258dd5fd517fd2d8eaa836f7283d19a7935d6b228704137d883ab"),
    ],
)
def test_a_competition_keeps_its_seal_and_its_standings(release, folder, seal):
    assert as_json("audit", folder, "--seal", seal)["notes"] == []
    stored = json.loads(Path(folder, "standings.json").read_text())
    assert as_json("standings", folder) == stored
    avinas("report", folder)


@needs_sandbox
def test_a_season_goes_on_with_its_aliases_and_its_rulings(release):
    seal = as_json("audit", "season")["leagues"][0]["seal"]
    idle = as_json("season", "season.yaml", "--out", "season")
    assert (idle["played"], idle["seal"]) == ({}, seal)
    shutil.copy("inbox/first.py", "inbox/third.py")
    now = as_json("season", "season.yaml", "--out", "season")
    assert now["played"] == {"003": 3} and len(now["rulings"]) == 2
    assert {"Aspen", "Birch"} < {row["name"] for row in now["standings"]}
    avinas("audit", "season")


def test_an_unfinished_knockout_and_tuning_resume(release):
    whole = json.loads(Path("knockout/competition.json").read_text())
    final = Path("knockout/stages", whole["stages"].pop()["name"])
    played = log_bytes(final)
    shutil.rmtree(final)
    Path("knockout/competition.json").write_text(json.dumps(whole))
    avinas("run", "knockout.yaml", "--out", "knockout", "--resume")
    assert log_bytes(final) == played

    confirmed = log_bytes("tuning/stages/confirmation")
    shutil.rmtree("tuning/stages/confirmation")
    terms = ("--against", "greedy", "--rounds", 1, "--max-deals", 2)
    avinas("tune", "liar", "rate=0,0.5", *terms, "--out", "tuning", "--resume")
    assert log_bytes("tuning/stages/confirmation") == confirmed


@pytest.mark.parametrize(("file", "match"), [("plain", "file~greedy"), ("aliased", "Aspen~Birch")])
def test_a_bundle_audits_and_re_runs(release, file, match):
    assert ("not confined" in avinas("audit", f"{file}.zip").stdout) == (file == "plain")
    rerun = ("--match", f"{match}/1/1", "--rerun", "--isolation", "process")
    assert "is identical" in avinas("replay", f"{file}.zip", *rerun).stdout


def test_an_old_stage_that_has_lost_its_register_is_not_bundled_with_its_sources(release):
    Path("season/stages/001/register.json").unlink()
    assert "register.json: it has gone" in refusal("bundle", "season/stages/001", "-o", "all.zip")


def test_the_first_release_s_standings_pass_the_audit():
    assert as_json("audit", DATA / "league-1")["notes"] == []


def test_an_old_season_s_leavers_keep_their_privacy(release):
    Path("season/register.json").write_text("[]")
    assert "under aliases" in avinas("bundle", "season", "-o", "all.zip").stdout
    assert not any("kept-bots" in name for name in zipfile.ZipFile("all.zip").namelist())


@pytest.fixture
def listed():
    """Release 1.0's folders of a file bot and a program, each with a helper and data."""
    shutil.copytree(DATA / "release-1.0-listed", ".", dirs_exist_ok=True)


@pytest.mark.parametrize("part", ["ann/helper.py", "ann/place.txt", "bob/other.py", "tables/t.txt"])
@pytest.mark.slow
def test_an_old_record_still_notices_an_edit_to_any_part(listed, part):
    Path(part).write_text(Path(part).read_text() + "\n")
    assert " has had " in refusal("run", "league.yaml", "--out", "league", "--resume")
    now = as_json("season", "league.yaml", "--out", "season")
    assert "has version 2, which moves as version 1 did" in now["stages"][1]["news"][0]


@pytest.mark.slow
def test_an_old_league_of_listed_bots_is_bundled_and_resumed(listed):
    avinas("bundle", "league", "-o", "new.zip")
    avinas("run", "league.yaml", "--out", "league", "--resume", "--rounds", 2)
    avinas("audit", "league")
    avinas("run", "secret.yaml", "--out", "committed", "--resume", "--public", "7")
    avinas("audit", "committed")
    for folder in ("ann", "bob", "tables"):
        shutil.rmtree(folder)
    for results in ("new.zip", "old.zip", "season"):
        rerun = ("--match", "Ann~bob/1/1", "--rerun", "--isolation", "process")
        assert avinas("replay", results, *rerun).stdout.endswith("is identical.\n")


def test_an_old_copy_of_a_plain_program_plays_without_the_packages_beside_it(listed):
    rerun = ("--match", "Ann~bob/1/1", "--rerun", "--isolation", "process")
    for folder in ("ann", "bob", "tables"):
        shutil.rmtree(folder)
    no_packages = {"UV_OFFLINE": "1", "UV_NO_CACHE": "1"}
    assert "identical" in avinas("replay", "old.zip", *rerun, env=no_packages).stdout


@pytest.mark.slow
def test_an_old_season_plays_its_kept_copies_unless_they_were_edited(listed):
    assert as_json("season", "league.yaml", "--out", "season")["played"] == {}
    Path("league.yaml").write_text(Path("league.yaml").read_text() + "  - random\n")
    (helper,) = Path("season").rglob("helper.py")
    original = helper.read_text()
    helper.write_text(original + "\n")
    season = ("season", "league.yaml", "--out", "season")
    assert "its copy has had its source edited" in avinas(*season, code=2).stderr
    helper.write_text(original)
    assert as_json(*season)["played"] == {"002": 3}
    assert not Path("season/stages/002/bot-output").exists()
    avinas("audit", "season")


@pytest.fixture
def second(monkeypatch):
    """Release 2.0's folders of an installed bot, two loose ones with unlisted data, and others."""
    shutil.copytree(DATA / "release-2.0", ".", dirs_exist_ok=True)
    monkeypatch.setenv("PYTHONPATH", str(Path("site").resolve()))
    monkeypatch.chdir("club")


def reruns(results, *names):
    for name in names:
        match = "~".join(sorted([name, "greedy"])) + "/1/1"
        assert "identical" in avinas("replay", results, "--match", match, "--rerun").stdout


@needs_sandbox
@pytest.mark.slow
def test_a_league_under_way_keeps_the_files_on_its_record(second):
    seal = "befa74b4f93cd636b9e46745244c1e89e5cba563895badf2cda4cd9bf7ff72c6"
    assert as_json("audit", "league", "--solitary", "--seal", seal)["notes"] == []
    reruns("league.zip", "Loose", "program", "cat")
    resume = ("run", "seeded.yaml", "--out", "league", "--resume", "--rounds")
    avinas(*resume, 2)
    unbroken = "c97a0ace9449b7dd0e0f63d71a2e1d9bcdac03a64f2b04166ab5f650e805a30e"  # that release's
    assert hashlib.sha256(log_bytes("league")).hexdigest() == unbroken
    avinas(*resume, 3)
    avinas("run", "league.yaml", "--out", "committed", "--resume", "--public", "7")
    for folder in ("league", "committed"):
        assert_no_forfeit(matches(folder))
        avinas("audit", folder)
    Path("loose.txt").write_text("0")
    assert "a change to loose.txt" in refusal(*resume, 4)
    shutil.rmtree("../site")
    reruns("league", "Loose", "plug")


@needs_sandbox
@pytest.mark.slow
def test_a_season_under_way_keeps_its_results_and_its_data(second):
    season = ("season", "league.yaml", "--out", "season")
    before, now = as_json("standings", "season"), as_json(*season)
    assert now["played"] == {"002": 0}
    versions = {row["name"]: row.pop("version") for row in now["standings"]}
    assert {name for name in versions if versions[name] == 2} == {"Ann", "plug"}  # now kept whole
    assert now["standings"] == [
        {k: row[k] for k in now["standings"][0]} for row in before["standings"]
    ]
    Path("loose.py").write_text(Path("loose.py").read_text().replace("())]", "()) + 1]"))
    assert as_json(*season)["played"] == {"003": 1}
    assert_no_forfeit(matches("season/stages/003"))

    # The first copy of `plug` lacks its helper, so it cannot be judged beside a newer one.
    Path("../site/plug_tables.py").write_text("PLACE = -1")
    metadata = Path("../site/plug-1.0.dist-info/METADATA")
    metadata.write_text(metadata.read_text().replace("1.0", "2.0"))
    report = as_json("audit", "season", "--solitary", "--entrant", "plug")
    assert [row["verdict"] for row in report["solitary"]] == ["edited-bot"]


def test_feedback_of_the_second_release_can_be_played_again(second):
    again = ("--league", "feedback", "--match", "Ann~greedy/1/1")
    assert "differ" not in avinas("check", "ann/ann.py:Ann", *again).stdout


def test_a_league_from_canvas_resumes_with_the_files_that_it_took_then():
    shutil.copytree(DATA / "release-2.0/canvas", ".", dirs_exist_ok=True)
    avinas("run", "league.yaml", "--out", "league", "--resume", "--rounds", 2, "--workers", 1)
    unbroken = "8ac881790bb917b3b8571b55dafb945d17a8d781376e5cb49f4550619945ec80"  # that release's
    assert hashlib.sha256(log_bytes("league")).hexdigest() == unbroken
