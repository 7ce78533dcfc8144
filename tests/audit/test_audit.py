import copy
import csv
import json
import os
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pexpect
import pytest
from helpers import (
    AVINAS,
    DATA,
    OUT,
    as_json,
    avinas,
    matches,
    not_on_windows,
    play,
    unconfined,
    write_bot,
    write_log,
)

EXPECTED = json.loads((DATA / "expected.json").read_text("utf-8"))
KEYS = ("match", "deal", "kind", "seat", "bid", "held")


@pytest.mark.parametrize(("name", "code"), [("honest.jsonl", 0), ("false-bids.jsonl", 1)])
def test_the_vectors_give_exactly_what_is_expected(name, code):
    report = as_json("audit", DATA / name, code=code)
    for key, kind in (("findings", "false-bid"), ("notes", "understated-bid")):
        found = [{key: finding[key] for key in KEYS} for finding in report[key]]
        assert found == [finding for finding in EXPECTED[name] if finding["kind"] == kind]
    deals = [deal for match in matches(DATA / name) for deal in match["deals"]]
    bids = [bid for deal in deals for bid in deal.get("bids", {}).values() if bid]
    assert (report["deals"], report["bids"]) == (len(deals), len(bids))


def test_every_tampered_vector_is_caught():
    findings = as_json("audit", DATA / "tampered.jsonl", code=1)["findings"]
    found = {(f["line"], f["kind"], f.get("deal")) for f in findings}
    assert {(e["line"], e["kind"], e.get("deal")) for e in EXPECTED["tampered.jsonl"]} <= found


def test_a_note_fails_only_a_strict_audit():
    avinas("audit", DATA / "honest.jsonl", "--strict", code=1)


def test_the_liar_is_caught_with_evidence_and_nobody_else(league):
    report = as_json("audit", league, code=1)
    assert {finding["player"] for finding in report["findings"]} == {"liar"}
    liar = report["entrants"][0]
    assert liar["false_bids"] == len(report["findings"]) > 0
    assert liar["false_bid_rate"] == pytest.approx(liar["false_bids"] / liar["bids"], abs=1e-6)
    finding = report["findings"][0]
    assert len(finding["evidence"]["counted"].split()) == finding["held"] < finding["bid"]
    shown = avinas(*shlex.split(finding["evidence"]["replay"])[1:]).stdout
    assert f"{finding['seat']} {finding['bid']} (FALSE: holds {finding['held']})" in shown


@not_on_windows
def test_a_terminal_gets_a_cut_report_and_the_other_formats_a_whole_one():
    log, wide = str(DATA / "false-bids.jsonl"), {**os.environ, "COLUMNS": "999"}
    screen = pexpect.run(shlex.join([*AVINAS, "audit", log]), encoding="utf-8", env=wide)
    liars = {row["name"]: row["false_bids"] for row in as_json("audit", log, code=1)["entrants"]}
    worst = max(liars, key=liars.get)
    assert f"{worst}: {liars[worst]} false bids in " in screen.partition("\n")[0]
    assert screen.count(": false-bid:") == sum(map(bool, liars.values()))
    rest = re.search(rf"and {liars[worst] - 1} more: avinas (.*)\r", screen)[1]
    screen = pexpect.run(f"{shlex.join(AVINAS)} {rest}", encoding="utf-8", env=wide)
    assert screen.count(": false-bid:") == liars[worst]
    assert avinas("audit", log, code=1).stdout.count(": false-bid:") == 41
    assert avinas("audit", log, "--format", "markdown", code=1).stdout.count("| false-bid |") == 41
    rows = list(csv.DictReader(avinas("audit", log, "--format", "csv", code=1).stdout.splitlines()))
    assert len(rows) == len(EXPECTED["false-bids.jsonl"])
    assert all(row["counted"] and row["pips_NS"] for row in rows if row["kind"] == "false-bid")


def kinds(path):
    return {finding["kind"] for finding in as_json("audit", path, code=1)["findings"]} - {
        "false-bid"
    }


def test_a_league_folder_is_held_to_its_schedule_and_seed(league):
    folder = Path(shutil.copytree(league, "copy"))
    played, manifest = matches(folder), json.loads((folder / "league.json").read_text())
    write_log([*played[1:], played[2]], folder / "matches.jsonl")
    assert kinds(folder) == {"missing-match", "repeated-match"}

    write_log(played[:-1], folder / "matches.jsonl")
    (folder / "league.json").write_text(json.dumps({**manifest, "finished": False}))
    assert kinds(folder) == {"wrong-file"}
    (folder / "standings.json").unlink()
    assert kinds(folder) == set()
    assert "is unfinished" in avinas("audit", folder, code=1).stdout

    write_log([played[0], {**played[3], "id": played[1]["id"]}], folder / "matches.jsonl")
    (folder / "league.json").write_text(json.dumps({**manifest, "finished": False, "seed": None}))
    assert "wrong-deal" in kinds(folder)

    write_log(played, folder / "matches.jsonl")
    for change, kind in (
        ({"seed": "another"}, "wrong-deal"),
        ({"seed_sha256": "0" * 64}, "wrong-deal"),
        ({"max_deals": 199}, "wrong-match"),
    ):
        (folder / "league.json").write_text(json.dumps({**manifest, **change}))
        assert kinds(folder) == {kind}

    (folder / "league.json").write_text(json.dumps({**manifest, "format": "avinas-league/2"}))
    assert "avinas-league/2" in avinas("audit", folder, code=2).stderr


@unconfined
def test_a_forfeit_must_fall_on_the_seat_whose_turn_it_was():
    match = play(["random", write_bot("Raiser", "1 / 0", top="Path('imported').touch()")])[0]
    Path("imported").unlink()
    avinas("audit", OUT)
    assert not Path("imported").exists()
    framed = copy.deepcopy(match)
    framed["result"].update(offender="E", winner="NS")
    assert kinds(write_log([framed])) == {"wrong-score"}


def test_a_seat_that_was_not_asked_cannot_have_run_out_of_time():
    match = matches(DATA / "honest.jsonl")[1]
    deal = {
        key: value for key, value in match["deals"][0].items() if key not in ("points", "penalty")
    }
    nothing = {"NS": 0, "EW": 0}
    match["deals"] = [{**deal, "tricks": deal["tricks"][:7]}]
    match["result"] = {
        "winner": "EW",
        "reason": "timeout",
        "offender": "N",
        "pips": nothing,
        "rams": nothing,
    }
    (finding,) = as_json("audit", write_log([match]), code=1)["findings"]
    assert "one legal action" in finding["message"]


@not_on_windows
def test_a_file_name_that_is_not_utf_8():
    name = shutil.copy(DATA / "false-bids.jsonl", "caf\udce9.jsonl")
    assert "rename it" in avinas("audit", name, code=2).stderr


@not_on_windows
def test_a_reader_that_leaves_early_is_no_finding():
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([*AVINAS, "audit", DATA / "honest.jsonl"], **pipes) as audit:
        audit.stdout.close()
        assert (audit.stderr.read(), audit.wait()) == (b"", 141)
