"""Nobody knows the deals beforehand."""

import json
from pathlib import Path

import pytest
from helpers import OUT, as_json, avinas, log_bytes, play, refusal, write_bot, write_league


def test_the_starter_league_keeps_its_seed_secret_until_the_end():
    avinas("new", "league", "league.yaml")
    done = avinas("run", "league.yaml", "--rounds", 1)
    manifest = json.loads((OUT / "league.json").read_text())
    assert manifest["seed_sha256"] in done.stderr and manifest["seed"] not in done.stderr
    assert len(manifest["seed"]) == 32 and manifest["seed"] in done.stdout


@pytest.mark.parametrize("how", ["drawn", "secret", "copied", "copied and fresh", "old release"])
def test_no_new_outside_bot_plays_on_a_revealed_seed(how):
    field = [write_bot("Early"), "random"]
    settings = {"seed": "secret" if how == "secret" else None, "max_deals": 1}
    seed = as_json("run", write_league(field, **settings))["seed"]
    if how == "old release":
        manifest = json.loads((OUT / "league.json").read_text())
        (OUT / "league.json").write_text(json.dumps({**manifest, "seed_sha256": None}))
    if "copied" in how:
        settings["seed"] = seed
    flag, before = "--fresh" if "fresh" in how else "--resume", log_bytes()
    file = write_league([*field, write_bot("Late")], **settings)
    assert "`avinas season`" in refusal("run", file, flag)
    assert log_bytes() == before and not Path(f"{OUT}.old-1").exists()
    if how == "copied":
        assert "revealed" in refusal("run", file, "--out", "results/beside")
        assert "revealed" in refusal("season", file, "--out", "results/season")
    assert len(play([*field, "greedy"], flag, rounds=2, **settings)) == 12
    assert "revealed" in refusal(
        "run", write_league([*field, "greedy", "Late.py:Late"], rounds=2, **settings), "--resume"
    )
