from pathlib import Path

from helpers import (
    OUT,
    as_json,
    avinas,
    matches,
    refusal,
    write_bot,
    write_files,
    write_league,
    write_package,
)
from submitting import bot_text

GOOD = "from avinas_bots.greedy import Greedy\nprint('chatter')\n"


def test_a_broken_plugin_breaks_nothing_else():
    modules = {"good": GOOD, "bad": "import absent", "fatal": "import os; os._exit(1)"}
    points = "good = good:Greedy\nbad = bad:Bad\nfatal = fatal:Bot\nodd = os:getcwd"
    env = write_package("extras", points, modules)
    errors = {row["name"]: row["error"] for row in as_json("bots", env=env)["bots"]}
    assert "No module named 'absent' (bad.py, line 1)" in errors.pop("bad")
    assert "ended" in errors.pop("fatal") and "must extend" in errors.pop("odd")
    assert errors == dict.fromkeys(
        ["expert", "good", "greedy", "heuristic", "liar", "random", "search"]
    )
    assert "absent" in refusal("run", write_league(["random", "bad"]), env=env)
    assert not OUT.exists()
    avinas("run", write_league(["random", "good"]), "--workers", 1, env=env)


def test_a_mistyped_class_names_no_line_of_ours():
    mistyped = write_bot("First").replace(":First", ":first")
    assert refusal("match", mistyped, "greedy").endswith("did you mean 'First'?")


def test_a_name_that_two_packages_claim():
    env = write_package("Rival_Bots", "greedy = good:Greedy", {"good": GOOD})
    message = refusal("match", "greedy", "random", env=env)
    assert "write avinas:greedy or rival-bots:greedy" in message
    match = as_json("match", "avinas:greedy", "rival-bots:greedy", "--max-deals", 1, env=env)
    assert len(set(match["players"].values())) == 2


def test_a_league_opens_though_another_package_has_since_claimed_a_name():
    env = write_package("early", "good = good:Greedy", {"good": GOOD})
    avinas("run", write_league(["good", "greedy"], max_deals=1), env=env)
    write_package("late", "good = good:Greedy\ngreedy = good:Greedy", {}, version="2.0")
    rerun = avinas("replay", OUT, "--match", "good~greedy/1/1", "--rerun", env=env)
    assert rerun.stdout == "The re-run of good~greedy/1/1 is identical.\n"
    write_league(["early:good", "avinas:greedy"], max_deals=1, rounds=2)
    avinas("run", "league.yaml", "--resume", env=env)


def test_a_rerun_names_a_bot_whose_version_has_changed():
    env = write_package("extras", "good = good:Greedy", {"good": GOOD})
    avinas("run", write_league(["random", "good"], isolation="process"), env=env)
    metadata = Path("site/extras-1.0.dist-info/METADATA")
    metadata.write_text(metadata.read_text().replace("1.0", "1.1"))
    report = avinas("replay", OUT, "--match", matches()[0]["id"], "--rerun", env=env).stdout
    assert "'good' has changed from version 1.0 to 1.1" in report


def test_a_file_bot_that_cannot_be_loaded():
    write_bot("Mine")
    assert "did you mean 'Mine'" in refusal("match", "Mine.py:Mien", "random")
    Path("Mine.py").write_text("def (")
    assert "SyntaxError" in refusal("match", "Mine.py:Mine", "random")


def test_damaged_or_left_over_metadata_breaks_no_other_bot():
    env = write_package("fine", "fine = fine:Mine", {"fine": bot_text(top="import yaml")})
    write_files(
        {
            "site/half-1.dist-info/METADATA": "Name: half\nVersion: 1\n",
            "site/half-1.dist-info/entry_points.txt": "[avinas.bots]\nhalf\n",
            "site/nameless-1.dist-info/entry_points.txt": "[avinas.bots]\nsly = sly:Sly\n",
            "site/~vinas-0.1.dist-info/METADATA": "Name: avinas\nVersion: 0.1\n",
            "site/~vinas-0.1.dist-info/entry_points.txt": "[avinas.bots]\ngreedy = gone:Gone\n",
            "site/bare-1.dist-info/RECORD": "a,b,c,d,e",
        }
    )
    Path("site/bare-1.dist-info/METADATA").write_bytes(b"\xff")
    Path("site/bare-1.dist-info/entry_points.txt").write_bytes(b"\xff")
    listed = avinas("bots", env=env)
    assert all(
        f"{name}-1.dist-info is passed over" in listed.stderr for name in ("half", "nameless")
    )
    avinas("season", write_league(["fine", "greedy"], max_deals=1), env=env)
    avinas("bundle", "results/league/stages/001", "-o", "all.zip", env=env)
