import hashlib
import json
import shlex
import shutil
from pathlib import Path

import pexpect
import pytest
from helpers import (
    AVINAS,
    OUT,
    ROOT,
    as_json,
    avinas,
    log_bytes,
    matches,
    not_on_windows,
    play,
    refusal,
    write_bot,
    write_league,
    write_package,
)


def digest(folder):
    return hashlib.sha256(log_bytes(folder)).hexdigest()


@pytest.mark.slow
def test_one_seed_gives_the_same_bytes_everywhere():
    """The hash holds for every Python version and build. It changes only if a bundled bot does."""
    file = write_league(["random", "greedy", "liar"], rounds=3, max_deals=20, rules="pagat")
    for workers, pure in ((1, "1"), (2, ""), (8, "")):
        env = {"AVINAS_PURE": pure, "PYTHONHASHSEED": str(workers)}
        avinas("run", file, "--workers", workers, "--out", workers, env=env)
    assert (
        digest("1")
        == digest("2")
        == digest("8")
        == "8846f28af56478b3b8ad44103b40b479ca0ea1135128648aa96283dab1f427c7"
    )


def test_search_plays_the_same_in_either_build():
    match = ("match", "search,worlds=1", "random", "--seed", 3, "--max-deals", 2)
    assert as_json(*match) == as_json(*match, env={"AVINAS_PURE": "1"})


def test_lines_are_in_schedule_order_and_a_new_entrant_changes_no_others():
    before = play(["random", {"name": "баран", "bot": "greedy"}], rounds=2)
    after = play(
        ["random", {"name": "баран", "bot": "greedy"}, "greedy"], "--fresh", rounds=2, workers=2
    )
    assert [match for match in after if "greedy" not in match["id"]] == before
    pairs = ("greedy~random", "greedy~баран", "random~баран")
    assert [m["id"] for m in after] == [
        f"{p}/{r}/{leg}" for r in "12" for p in pairs for leg in "12"
    ]
    assert [m["players"]["N"] for m in before[:2]] == ["random", "баран"]
    assert before[0]["deals"][0]["hands"] == before[1]["deals"][0]["hands"]


def test_a_bot_under_two_names_scores_exactly_half():
    play(["random", {"name": "twin", "bot": "random"}], rounds=25)
    assert [row["score"] for row in as_json("standings", OUT)["standings"]] == [0.5, 0.5]


def test_any_match_can_be_played_again_alone(league):
    match = next(m for m in matches(league) if m["id"] == "liar~random/2/2")
    assert "is identical" in avinas("replay", league, "--match", match["id"], "--rerun").stdout
    again = as_json("match", "random", "liar,rate=0.3", "--seed", match["seed"])
    assert (again["deals"], again["result"]) == (match["deals"], match["result"])


def test_a_rerun_names_the_first_decision_that_differs_and_the_bot_that_changed():
    avinas("match", write_bot("Mine"), "greedy", "--seed", 1, "--log", "m.jsonl")
    avinas("replay", "m.jsonl", "--rerun")
    write_bot("Mine", "if view.deal_number == 3: return view.legal_cards[-1]")
    report = avinas("replay", "m.jsonl", "--rerun", code=1).stdout
    assert "'Mine' has had its source edited" in report
    assert "differs at deal 3, trick " in report and "(Mine): first " in report
    assert "exists already" in refusal("match", "greedy", "greedy", "--log", "m.jsonl")


def test_a_rerun_names_the_bot_whose_package_is_missing():
    env = write_package("extras", "", {"dependency": ""})
    bot = write_bot("Mine", top="import dependency")
    avinas("match", "greedy", bot, "--seed", 2, "--log", "m.jsonl", env=env)
    report = avinas("replay", "m.jsonl", "--rerun", code=1).stdout
    assert "E (Mine): now it cannot be built" in report and "greedy" not in report


def test_a_league_says_before_play_that_a_bot_cannot_be_built():
    bot = write_bot("Mine", methods="def __init__(self): open('missing.bin')")
    warnings = avinas("run", write_league(["random", bot])).stderr
    assert "Mine cannot be built, and will forfeit its matches: FileNotFoundError" in warnings


@pytest.mark.parametrize("word", ["Secret", "“secret”", "secret "])
def test_a_seed_that_only_looks_secret_gets_a_warning_and_keeps_its_deals(word):
    done = avinas("run", write_league(["random", "greedy"], seed=word), "--workers", 1)
    assert "the very word" in done.stderr and f"Seed: {word}" in done.stdout
    assert "the very word" in avinas("match", "random", "greedy", "--seed", "secret").stderr


def test_a_report_never_outlasts_its_league():
    play(["random", "greedy"])
    avinas("report", OUT)
    avinas("report", OUT / "matches.jsonl")
    (OUT / "index.html").write_text("mine")
    play(["random", "greedy"], "--fresh")
    assert [page.name for page in OUT.glob("*.html")] == ["index.html"]
    assert len(list(Path("results/league.old-1").glob("*.html"))) == 2
    avinas("report", OUT)
    play(["random", "greedy"], "--resume", rounds=2)
    assert not (OUT / "report.html").exists()


def test_results_are_never_overwritten():
    Path("helper.py").write_text("A = 1")
    entrants = ["random", write_bot("Mine", top="import helper")]
    first = avinas("run", write_league(entrants, seed=None), "--workers", 1)
    seed, log = json.loads((OUT / "league.json").read_text())["seed"], log_bytes()
    assert len(seed) == 32 and seed in first.stdout and seed not in first.stderr
    record = (OUT / "league.json").read_bytes()
    assert avinas("run", "league.yaml", "--isolation", "inline").stdout == first.stdout
    assert (OUT / "league.json").read_bytes() == record
    assert "not 'other'" in refusal("run", "league.yaml", "--seed", "other")
    assert "--resume" in refusal("run", "league.yaml", "--rounds", 2)
    Path("helper.py").write_text("A = 2")
    assert "'Mine' has had a change to helper.py" in refusal("run", "league.yaml", "--resume")
    assert log_bytes() == log

    (OUT / "notes.txt").touch()
    avinas("run", "league.yaml", "--fresh", "--workers", 1)
    assert log_bytes("results/league.old-1") == log != log_bytes()
    assert (OUT / "notes.txt").exists()
    (OUT / "league.json").unlink()
    assert "no league.json" in refusal("run", "league.yaml")


def test_a_partnership_of_two_bots():
    duo = {"name": "duo", "bot": write_bot("First", "assert view.seat in 'NE'")}
    duo["partner"] = write_bot("Second", "assert view.seat in 'SW'")
    assert not any("offender" in match["result"] for match in play(["random", duo]))


def test_a_gauntlet_and_a_mixer():
    entrants = [{"name": name, "bot": "random"} for name in "cabd"]
    ids = [match["id"] for match in play(entrants, schedule="gauntlet")]
    assert ids[::2] == ["a~c/1/1", "b~c/1/1", "c~d/1/1"]
    mixed = play(entrants, "--fresh", schedule="mixer")
    assert [match["id"] for match in mixed[::2]] == ["a&b~c&d/1/1", "a&c~b&d/1/1", "a&d~b&c/1/1"]
    assert ["".join(match["players"].values()) for match in mixed[:2]] == ["acbd", "cadb"]
    assert [row["matches"] for row in as_json("standings", OUT)["standings"]] == [6] * 4
    avinas("audit", OUT)


@pytest.mark.parametrize(
    "file", sorted((ROOT / "tournaments").glob("*.yaml")), ids=lambda f: f.stem
)
def test_the_examples_run(file):
    output = avinas("run", file, "--rounds", 1).stdout
    log = Path("results", file.stem, "matches.jsonl")
    assert "Head to head" in output and f"Log: {log}" in output
    assert ("Money" in output) == (file.stem == "pagat")
    avinas("audit", f"results/{file.stem}", code=int(file.stem == "cheaters"))


@not_on_windows
def test_progress_is_shown_on_a_terminal_alone():
    command = [*AVINAS, "run", write_league(["random", "greedy"]), "--fresh"]
    assert "0/1 rounds" in pexpect.run(shlex.join(command), encoding="utf-8")
    assert "rounds" not in avinas(*command[len(AVINAS) :]).stderr


def test_a_moved_league_folder_can_still_be_rerun():
    match = play(["random", write_bot("Mine")])[0]
    shutil.move(OUT, "elsewhere")
    avinas("replay", "elsewhere", "--match", match["id"], "--rerun")


@pytest.mark.slow
def test_a_field_that_is_played_in_blocks_gives_the_log_of_one_that_is_not():
    bot = write_bot("Mine", "return self.rng.choice(view.legal_cards)")
    entrants = [{"name": name, "bot": bot} for name in "abcdef"]
    in_order = play(entrants, rounds=11, max_deals=1, isolation="inline")
    assert (
        play(entrants, "--fresh", workers=2, rounds=11, max_deals=1, isolation="process")
        == in_order
    )
