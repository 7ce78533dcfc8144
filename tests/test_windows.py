"""What has gone wrong on Windows. Most of it can be tried anywhere."""

import os
import sys
from pathlib import Path, PureWindowsPath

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
from msgspec.structs import replace

from avinas_cli.config.tournament_file import read_tournament
from avinas_cli.hosting.host import Host
from avinas_cli.league.admission import admit_all, why_unbuilt
from avinas_cli.league.cluster_bundle import Shipment
from avinas_cli.league.foreign_paths import ForeignPaths
from avinas_cli.league.playing import Plan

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


@pytest.mark.skipif(os.name == "nt", reason="the worker here is not on Windows")
def test_a_worker_reads_the_paths_of_a_runner_on_windows(tmp_path):
    def there(path):
        return str(PureWindowsPath("D:/", path)) if path else ""

    def as_sent(parcel):
        source = parcel.seating.source
        paths = {key: there(getattr(source, key)) for key in ("file", "home", "folder")}
        command = tuple(word.replace("/", "\\") for word in source.command)
        options = {key: there(value) for key, value in parcel.seating.options.items()}
        seating = replace(
            parcel.seating, source=replace(source, **paths, command=command), options=options
        )
        files = {there(name): file for name, file in parcel.files.items()}
        return replace(parcel, seating=seating, files=files, is_windows=True)

    write_files({"bots/p.py": f"PLACE = 0\n{PROGRAM}", "bots/data.txt": "0"})
    reader = write_bot(
        "Reader", methods="def __init__(self, data): open(data).close()", folder="bots"
    )
    entrants = [
        {"bot": reader, "options": {"data": str(tmp_path / "bots/data.txt")}},
        {"command": "python3 bots/p.py"},
    ]
    settings, entries = read_tournament(file := Path(write_league(entrants)))
    with Host(settings.limits()) as host:
        admitted = {entrant.name: entrant for entrant in admit_all(entries, file, host)}
        shipment = Shipment.of(Plan(settings.terms, "test", admitted, host.limits))
    shipment.parcels = {name: list(map(as_sent, some)) for name, some in shipment.parcels.items()}
    Path("bots").rename("gone")
    plan = shipment.unpack(Path("worker"))
    with Host(settings.limits()) as host:
        assert why_unbuilt(plan.entrants["Reader"], host) == ""
    program = plan.entrants["p"].at(0).source
    assert Path(program.folder, program.command[1]).is_file()


def test_a_word_that_is_no_path_of_the_bot_s_is_left_alone():
    paths = ForeignPaths(True, "D:\\l", ["D:\\l\\p.py", "D:\\l\\lib\\a.jar"])
    words = ["--sep=;", "a;b;", "\\d*", "\\", "a\\b*"]
    assert list(map(paths.word, words)) == words
    assert paths.word(".;lib\\*") == os.pathsep.join([".", str(Path("lib/*"))])
