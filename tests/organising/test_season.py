import json
import os
import shutil
import signal
import zipfile
from pathlib import Path

import pytest
from helpers import (
    AVINAS,
    OUT,
    as_json,
    avinas,
    log_bytes,
    logged,
    matches,
    refusal,
    running,
    wait_for,
    write_bot,
    write_files,
    write_league,
)
from submitting import bot_text

from avinas_cli import audit_logs, compute_standings, read_matches, run_league

SEASON = Path("results/league")
TERMS = {"max_deals": 4, "rounds": 2}


def season(entrants, *flags, **settings):
    file = write_league(entrants, **{**TERMS, **settings})
    return as_json("season", file, "--workers", 1, *flags)


def named(*names):
    return [{"name": name, "bot": "random"} for name in names]


def table(standings):
    return [{k: v for k, v in row.items() if k != "version"} for row in standings["standings"]]


@pytest.mark.slow
def test_only_what_is_lacking_is_played_and_the_table_is_that_of_a_whole_new_league():
    mine = write_bot("Mine")
    assert season([mine, *named(*"abc")])["played"] == {"001": 6}
    assert season([mine, *named(*"abc")])["played"] == {}
    first = Path("Mine.py").read_text()
    write_bot("Mine", "return view.legal_cards[-1]")
    assert season([mine, *named(*"abc")])["played"] == {"002": 3}
    field = [mine, *named(*"abd")]
    now = season(field)
    assert now["played"] == {"003": 3} and now["stages"][2]["news"] == ["c leaves", "d joins"]
    whole = run_league({"entrants": field, "seed": "test", **TERMS}, out="whole", workers=1)
    assert table(now) == table(whole.standings.to_dict()) == table(as_json("standings", SEASON))

    Path("Mine.py").write_text(first)
    back = season(field)
    assert back["played"] == {"004": 1} and back["stages"][3]["news"] == [
        "Mine goes back to version 1"
    ]
    Path("Mine.py").unlink()
    for stage in ("001", "002"):
        avinas("replay", SEASON / "stages" / stage, "--match", "Mine~a/1/1", "--rerun")
    assert "identical" in avinas("replay", SEASON, "--match", "Mine~a/1/1", "--rerun").stdout
    audit = audit_logs(SEASON, seal=back["seal"])
    assert audit.clean and audit.matches == len(list(read_matches(SEASON))) == 4 * 13

    record = json.loads((SEASON / "competition.json").read_text())
    del record["stages"][1]
    (SEASON / "competition.json").write_text(json.dumps(record))
    assert {finding.kind for finding in audit_logs(SEASON).findings} == {"wrong-pairing"}
    avinas("report", SEASON, launch=True)  # on every core
    assert "leaves out the stage 002" in (SEASON / "site/index.html").read_text()


def test_an_unfit_version_leaves_the_last_good_one_and_says_so_each_time():
    file = write_league(["random", write_bot("Mine")], **TERMS)
    avinas("season", file, "--workers", 1)
    for code, why in (("def f(:", "SyntaxError"), ("1 / 0", "ZeroDivisionError")):
        write_bot("Mine", top=code)
        for _ in range(2):
            done = avinas("season", file, "--workers", 1)
            assert "version 1 plays on" in done.stderr and why in done.stderr
            assert "Nothing to play" in done.stdout
    assert season(["random", "Mine.py:Mine", "greedy"])["played"] == {"002": 2}
    assert compute_standings(SEASON)["Mine"].forfeits == 0
    write_bot("Mine", "return view.legal_cards[-1]")
    mended = season(["random", "Mine.py:Mine", "greedy"])
    assert (mended["played"], mended["unfit"]) == ({"003": 2}, [])


@pytest.mark.slow
def test_a_version_that_makes_the_same_moves_keeps_the_results_for_better_or_worse():
    field = [write_bot("Mine"), *named(*"ab")]
    first = season(field, seed=None)
    write_bot("Mine", top="# hi")
    same = season(field, seed=None)
    assert same["played"] == {"002": 0} and table(same) == table(first)
    assert "keeps its results" in same["stages"][1]["news"][0]
    write_bot("Mine", "if view.deal_number == 2: return view.legal_cards[-1]")
    assert season(field, seed=None)["played"] == {"003": 2}
    write_bot("Mine", top="# and back")
    assert table(as_json("season", "league.yaml", "--workers", 2)) == table(first)
    assert season([*field, "greedy"], seed=None)["played"] == {"005": 3}
    avinas("rule", SEASON, "--void", "Mine~a/1/1", "--reason", "It is the one that counts.")
    assert compute_standings(SEASON)["Mine"].matches == 11 and audit_logs(SEASON).clean


@pytest.mark.parametrize(
    "code", ["1 / 0", "import random; return random.Random().choice(view.legal_cards)"]
)
def test_whatever_may_join_may_replace_an_old_version(code):
    season([write_bot("Mine"), "random"])
    now = season([write_bot("Mine", code), "random"])
    assert (now["played"], now["unfit"]) == ({"002": 1}, [])


@pytest.mark.parametrize("commit", [False, True])
def test_the_closing_stage_alone_counts_and_no_upload_follows(commit):
    field = [write_bot("Mine"), *named(*"ab")]
    season(field)
    assert "fewer than" in refusal("season", "league.yaml", "--close", "--rounds", 1)
    flags = ("--close", "--rounds", 3)
    if commit:
        season(field, *flags, "--commit")
    final = season(field, *(("--public", "7") if commit else flags))
    assert final["closed"] and final["matches"] == 18
    assert table(final) == table(as_json("standings", SEASON / "stages/002"))
    assert json.loads((SEASON / "stages/002/league.json").read_text())["seed_sha256"]
    write_bot("Mine", "return view.legal_cards[-1]")
    assert season([*field, "greedy"]) == season(field, "--close") == {**final, "played": {}}
    assert audit_logs(SEASON, seal=final["seal"]).clean


def test_a_stage_s_standings_are_written_again_and_a_lost_list_of_stages_is_named():
    season(named(*"ab"))
    (SEASON / "stages/001/standings.json").unlink()
    season(named(*"ab"))
    avinas("audit", SEASON)
    (SEASON / "competition.json").unlink()
    for words in (("standings", SEASON), ("season", "league.yaml"), ("audit", SEASON)):
        assert "competition.json: it has gone" in avinas(*words, code=2).stderr


def test_each_stage_has_its_own_secret_and_the_terms_cannot_change():
    season(named(*"ab"), seed=None)
    season(named(*"abc"), seed="secret")
    stages = [json.loads(file.read_text()) for file in SEASON.glob("stages/*/league.json")]
    assert len({stage["seed"] for stage in stages}) == 2 and all(s["seed_sha256"] for s in stages)
    for change in ({"rounds": 3}, {"seed": "x"}, {"rules": "pagat"}, {"rank_by": "rams"}):
        file = write_league(named(*"abc"), **{**TERMS, "seed": "secret", **change})
        assert "begin a new season" in refusal("season", file)
    assert "carry it on with `avinas season`" in refusal("run", file)


@pytest.mark.slow
@pytest.mark.parametrize("command", ["season", "knockout", "swiss"])
def test_a_kill_and_more_workers_change_no_byte(command):
    settings = {"rounds": 12} if command == "season" else {"rounds": 12, "schedule": command}
    file = write_league(["heuristic", "greedy", *named(*"abc")], **settings)
    words = ["season", file] if command == "season" else ["run", file, "--resume"]
    avinas(*words, "--out", "results/whole", "--workers", 1)
    with running(*AVINAS, *words, "--workers", 1) as cut:
        wait_for(lambda: any(logged(stage) > 10 for stage in SEASON.glob("stages/*")))
        cut.send_signal(signal.SIGKILL)
    assert audit_logs(SEASON).unfinished
    avinas(*words, "--workers", 2)
    stages = sorted(stage.name for stage in Path("results/whole/stages").iterdir())
    for stage in stages:
        assert log_bytes(SEASON / "stages" / stage) == log_bytes(f"results/whole/stages/{stage}")
    for name in ("competition.json", "standings.json"):
        assert (SEASON / name).read_bytes() == Path("results/whole", name).read_bytes()


def test_a_final_takes_the_season_s_versions_and_keeps_them():
    standings = season([write_bot("Mine"), "heuristic", "greedy", "random"])["standings"]
    Path("Mine.py").unlink()
    Path("final.yaml").write_text(f"schedule: knockout\nseeding: {SEASON}\nrounds: 1\nmax_deals: 4")
    final = as_json("run", "final.yaml", "--workers", 1)
    first = [tie["entrants"] for tie in final["bracket"][0]["ties"]]
    places = {row["name"]: row["place"] for row in standings}
    assert [places[name] for tie in first for name in tie] == [1, 4, 2, 3]
    shutil.rmtree(SEASON)
    tie = next(tie for tie in final["bracket"][0]["ties"] if "Mine" in tie["entrants"])
    match = "{}~{}/1/1".format(*sorted(tie["entrants"]))
    avinas("bundle", "results/final", "--match", match, "-o", "one.zip")
    avinas("replay", "one.zip", "--rerun", "--isolation", "process")


@pytest.mark.slow
def test_aliases_last_and_feedback_covers_the_whole_season():
    roster = "entrant,Full name,alias\nQuillon,Ona Žemaitė,Aspen\nzephyr,Tom Brook,\n"
    write_files(
        {"roster.csv": roster, "inbox/zephyr.py": bot_text("print('HUSH') or view.legal_cards[0]")}
    )
    field, more = [write_bot("Quillon"), "random"], {"roster": "roster.csv", "submissions": "inbox"}
    more["max_deals"] = 1
    names = {row["name"] for row in season(field, **more)["standings"]}
    write_bot("Quillon", "def f(:")
    write_files({"roster.csv": f"{roster}late,Al Late,Elm\n"})
    now = season([*field, "greedy"], **more)
    assert now["unfit"] == ["Aspen"] and {r["name"] for r in now["standings"]} == {*names, "greedy"}

    avinas("report", SEASON, "--per-entrant", "feedback", launch=True)  # on every core
    assert "latest upload is unfit" in Path("feedback/Quillon/index.html").read_text()
    assert (
        len(matches("feedback/zephyr"))
        == Path("feedback/zephyr/output.txt").read_text().count("====")
        == 12
    )
    avinas("bundle", SEASON / "stages/001", "-o", "one.zip")
    assert b"Quillon" not in zipfile.ZipFile("one.zip").read("league.json")

    ruling = ("rule", SEASON, "--disqualify", "tom brook", "--reason")
    assert "'Zemaite'" in refusal(*ruling, "Copied from Zemaite.")
    assert "entrant-" in avinas(*ruling, "Copied from Aspen.").stdout
    assert "it is disqualified" in avinas("standings", SEASON, "--format", "csv").stdout
    write_files({"roster.csv": roster.replace("Brook,", "Brook,Oak")})
    assert "cannot become 'Oak'" in avinas("season", "league.yaml", code=2).stderr


def test_a_gauntlet_counts_only_its_present_challenger_and_damage_is_noticed():
    season(named(*"abc"), schedule="gauntlet")
    now = season(named(*"bac"), schedule="gauntlet")
    assert (now["matches"], now["stages"][1]["news"]) == (8, ["b becomes a challenger"])
    (SEASON / "standings.json").write_text("{}")
    assert season(named(*"bac"), schedule="gauntlet") == {**now, "played": {}}
    assert as_json("replay", SEASON)["matches"][-1]["stage"] == "002"
    shutil.rmtree(SEASON / "stages/001")
    assert "001" in refusal("season", "league.yaml")


def test_a_kept_submission_that_has_been_edited_does_not_play():
    write_files({"inbox/a.py": bot_text()})
    season(["random"], submissions="inbox")
    (copy,) = SEASON.glob("kept-bots/*/a.py")
    copy.write_text(bot_text("1 / 0"))
    file = write_league(["random", "greedy"], submissions="inbox", **TERMS)
    assert (
        "a cannot play: this copy is not what was handed in"
        in avinas("season", file, code=2).stderr
    )
    copy.write_text(bot_text())
    assert as_json("season", file)["played"] == {"002": 2}


def test_a_new_stage_leaves_the_other_pages_as_a_fresh_site_would_have_them():
    def site(out):
        avinas("report", OUT, "-o", out)
        return {page.name: page.read_bytes() for page in Path(out).iterdir()}

    def memos():
        return set(Path(os.environ["AVINAS_CACHE"], "stage-pages").iterdir())

    avinas("season", write_league(["greedy", "random"], max_deals=3))
    site("kept")
    first = memos()
    avinas("season", write_league(["greedy", "random", "heuristic"], max_deals=3))
    assert site("kept") == site("fresh") and len(memos() - first) == 1
    log = OUT / "stages/001/matches.jsonl"
    log.write_bytes(log.read_bytes().replace(b'"dealer":"W"', b'"dealer":"S"', 1))
    assert b"finding" in site("kept")["stage-001.html"].partition(b"</header>")[0]
