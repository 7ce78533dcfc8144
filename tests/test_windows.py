"""What has gone wrong on Windows. Most of it can be tried anywhere."""

import os
import shutil
import sys
from pathlib import Path

import pytest
from helpers import (
    OUT,
    PROGRAM,
    as_json,
    assert_no_forfeit,
    avinas,
    play,
    write_bot,
    write_files,
    write_league,
)
from shipping import shipment_of

from avinas_cli.hosting.host import Host
from avinas_cli.logs.schedule import Round
from avinas_cli.play.round import play_round

on_windows = pytest.mark.skipif(os.name != "nt", reason="this is about Windows alone")


def test_a_command_keeps_its_backslashes_and_a_seed_its_star():
    write_files({"my bots/p.py": f"PLACE = 0\n{PROGRAM}", "tinned": ""})
    bot = f'cmd:{sys.executable} "{Path("my bots/p.py")}"'
    match = as_json("match", bot, "random", "--seed", "tin*", "--max-deals", 2)
    assert match["seed"] == "tin*" and "offender" not in match["result"]


@pytest.mark.parametrize("name", ["..\\up", "C:up", "nul", "a*b."])
def test_a_league_s_name_stays_inside_results(name):
    avinas("run", write_league(["random", "greedy"], name=name, max_deals=1), "--workers", 1)
    (log,) = Path().rglob("matches.jsonl")
    assert log.parent.parent == Path("results")


def test_file_bots_in_several_workers_print_crash_and_are_played_again():
    loud = write_bot("Loud", "print('Žaidžiu')")
    played = play([loud, write_bot("Broken", "1 / 0"), "greedy"], max_deals=2, workers=2)
    assert_no_forfeit([match for match in played if "Broken" not in match["id"]])
    avinas("report", OUT, "--per-entrant", "feedback")
    assert "Žaidžiu" in Path("feedback/Loud/output.txt").read_text("utf-8")
    avinas("bundle", OUT, "-o", "all.zip")
    avinas("replay", "all.zip", "--match", "Loud~greedy/1/1", "--rerun", "--isolation", "process")


@on_windows
def test_a_pattern_of_logs_is_expanded():
    for seed in "ab":
        avinas("match", "random", "greedy", "--seed", seed, "--log", f"{seed}.jsonl")
    assert as_json("audit", "*.jsonl")["matches"] == 2


def test_a_worker_on_another_system_gets_the_bot_s_paths_in_its_own_form(tmp_path):
    write_files({"bots/p.py": f"PLACE = 0\n{PROGRAM}", "data/one": "0", "lib/a.jar": ""})
    opening = "def __init__(self, data): open(data).close()"
    reader = write_bot("Reader", methods=opening, folder="bots")
    others = ["--sep=;", "a:b;", "\\d*", "\\", "a\\b*"]  # which name none of its files
    class_path = os.pathsep.join([str(tmp_path / "data"), str(Path("lib/*"))])
    entrants = [
        {"bot": reader, "options": {"data": str(tmp_path / "data/one")}},
        {"name": "p", "command": [sys.executable, str(Path("bots/p.py")), class_path, *others]},
    ]
    shipment = shipment_of(write_league(entrants))
    (program,) = shipment.parcels["p"]
    assert program.snapshot.launch.command == ("{python}", "bots/p.py", "data{and}lib/*", *others)
    for (parcel,) in shipment.parcels.values():
        parcel.system = "another"
    plan = shipment.unpack(Path("worker"))
    for folder in ("bots", "data"):
        shutil.rmtree(folder)
    with Host(plan.limits) as host:
        assert play_round(host, plan, Round(1, "Reader", "p")).outputs == {}
