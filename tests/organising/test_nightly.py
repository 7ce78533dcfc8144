"""A season that others check, night after night."""

import html
import json
import re
import shlex
import shutil
import zipfile
from pathlib import Path

import pytest
from helpers import OUT, as_json, avinas, refusal, write_bot, write_files, write_league

from avinas_cli import audit_logs

LIAR = {"bot": "liar", "options": {"rate": 1}}


def night(*entrants, **settings):
    file = write_league(list(entrants), max_deals=6, **settings)
    return as_json("season", file, "--workers", 1)["seal"]


def test_every_earlier_seal_is_known_and_only_what_came_after_it_is_reported():
    seals = [night("greedy", "random")]
    seals.append(night("greedy", "random", LIAR))
    seals.append(as_json("rule", OUT, "--disqualify", "liar", "--reason", "It lied.")["seal"])
    seals.append(night("greedy", "random", ram_value=2))
    seals.append(night("heuristic", "greedy", "random", memory_limit=700))
    assert len(set(seals)) == 5
    avinas("bundle", OUT, "-o", "all.zip")
    for path in (OUT, "all.zip"):
        for seal in seals:
            assert {one.kind for one in audit_logs(path, seal=seal).findings} == {"false-bid"}
        since = [audit_logs(path, since=seal) for seal in seals]
        assert [one.clean for one in since] == [False, True, True, True, True]
        assert [one.matches for one in since] == [8, 4, 4, 4, 0]
        assert [len(one.rulings) for one in since] == [1, 1, 0, 0, 0]
    assert "ram_value has changed" in avinas("audit", OUT, "--since", seals[3]).stdout
    assert "wrong-seal" in avinas("audit", OUT, "--since", "0" * 64, code=1).stdout

    log = OUT / "stages/001/matches.jsonl"
    log.write_text(log.read_text().replace('"winner":"', '"detail":"x","winner":"', 1))
    assert "wrong-seal" in {one.kind for one in audit_logs(OUT, since=seals[3]).findings}
    season = json.loads((OUT / "competition.json").read_text())
    season["stages"][0]["seal"] = audit_logs(log.parent).leagues[0]["seal"]
    (OUT / "competition.json").write_text(json.dumps(season))
    assert "wrong-seal" in {one.kind for one in audit_logs(OUT, since=seals[3]).findings}


def test_a_seal_from_before_terms_were_kept_is_worked_out_from_its_stage():
    seal = night("greedy", "random", ram_value=1)
    night("greedy", "random", write_bot("Mine"), ram_value=2, isolation="process")
    season = json.loads((OUT / "competition.json").read_text())
    del season["earlier_terms"]
    (OUT / "competition.json").write_text(json.dumps(season))
    assert audit_logs(OUT, since=seal).sealed["terms_changed"]["ram_value"] == (1, 2)
    assert "stage 001 alone" in refusal("audit", OUT, "--since", season["stages"][0]["seal"])


def test_the_site_has_the_logs_and_commands_that_check_them(monkeypatch):
    bot = write_bot("Mine", "return view.legal_cards[0]")
    night("greedy", bot, isolation="process")
    write_bot("Mine", "return view.legal_cards[-1]")
    night("greedy", bot, isolation="process")
    assert avinas("season", "league.yaml").stdout.count("\n") == 1

    def published(*flags):
        avinas("report", OUT, "--out", "site", *flags)
        return [name for name in zipfile.ZipFile("site/season.zip").namelist() if ".py" in name]

    assert published("--sources") and not published()
    newest = as_json("replay", OUT / "stages/002", "--match", "Mine~greedy/1/1")
    assert as_json("replay", OUT, "--match", "Mine~greedy/1/1") == newest
    avinas("bundle", OUT, "--match", "Mine~greedy/1/1", "-o", "one.zip")
    assert as_json("replay", "one.zip") == newest

    page = Path("site/index.html").read_text("utf-8")
    Path("reader").mkdir()
    shutil.copy("site/season.zip", "reader")
    monkeypatch.chdir("reader")
    audit, replay = re.findall('<pre class="command">avinas (.*)</pre>', page)
    assert "clean" in avinas(*shlex.split(html.unescape(audit))).stdout
    assert "Deal 1" in avinas(*shlex.split(html.unescape(replay))).stdout


@pytest.mark.parametrize("key", ["env", "options"])
def test_a_site_does_not_publish_text_that_a_bot_is_given(key):
    bot = {"bot": write_bot("Mine", methods="def __init__(self, k=''): pass"), key: {"k": "hush"}}
    night("greedy", bot, isolation="process")
    assert "the options of Mine" in avinas("report", OUT).stderr
    assert not any(b"hush" in file.read_bytes() for file in (OUT / "site").iterdir())
    assert not (OUT / "site/season.zip").exists()


def test_a_bundle_replaces_only_an_earlier_one_of_its_own(league):
    avinas("run", write_league(["greedy", "random"], seed="other"), "--out", OUT)
    write_files({"notes.zip": "mine"})
    avinas("bundle", league, "-o", "first.zip")
    avinas("bundle", league, "-o", "first.zip")
    for source, out in ((league, "notes.zip"), (OUT, "first.zip"), ("first.zip", "first.zip")):
        assert "exists already" in refusal("bundle", source, "-o", out)
