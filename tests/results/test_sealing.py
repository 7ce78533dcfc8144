import gzip
import hashlib
import json
import shutil
from pathlib import Path

import pytest
from helpers import OUT, as_json, avinas, log_bytes, matches, refusal, write_league, write_log

from avinas_cli import play_match
from avinas_cli.game.seeds import mixed_seed


def kinds(*arguments, code=1):
    return {finding["kind"] for finding in as_json("audit", *arguments, code=code)["findings"]}


def edit_manifest(folder, **changes):
    file = Path(folder, "league.json")
    file.write_text(json.dumps({**json.loads(file.read_text()), **changes}))


def test_a_seal_holds_through_any_spelling_and_breaks_on_any_change():
    run = ("run", write_league(["random", "greedy"], rounds=2, ram_value=1), "--workers", 1)
    seal = as_json(*run)["seal"]
    assert seal in avinas(*run).stdout and seal in avinas("audit", OUT).stdout
    write_league(["random", "greedy"], rounds=2, ram_value=2)
    assert seal in avinas(*run).stdout  # nothing was played or saved
    played, copy = matches(), Path(shutil.copytree(OUT, "elsewhere"))
    (copy / "matches.jsonl").unlink()
    text = "\r\n".join(json.dumps(record, sort_keys=True, indent=1) for record in played[::-1])
    (copy / "matches.jsonl.gz").write_bytes(gzip.compress(b"\xef\xbb\xbf" + text.encode()))
    assert kinds(copy, "--seal", seal.upper(), code=0) == set()

    for change in ({"ram_value": 2}, {"move_time": 9}, {"finished": False}):
        changed = Path(shutil.copytree(OUT, next(iter(change))))
        edit_manifest(changed, **change)
        for name in ("standings.json", "timing.json"):  # the first would give the change away too
            (changed / name).unlink()
        assert kinds(changed, "--seal", seal) == {"wrong-seal"}

    rewritten = play_match(["heuristic", "random"], seed=played[0]["seed"]).record()
    rewritten.update(id=played[0]["id"], players=played[0]["players"])
    write_log([rewritten, *played[1:]], OUT / "matches.jsonl")
    (OUT / "standings.json").write_text(json.dumps(as_json("standings", OUT)))
    assert kinds(OUT, code=0) == set() and kinds(OUT, "--seal", seal) == {"wrong-seal"}
    assert "64 hexadecimal" in refusal("audit", OUT, "--seal", seal[:20])
    assert "league folder" in refusal("audit", OUT / "matches.jsonl", "--seal", seal)


def test_a_commitment_then_a_public_value():
    run = ("run", write_league(["random", "greedy"], seed=None), "--workers", 1)
    assert "first use --commit" in refusal(*run, "--resume", "--public", "4 8 15")
    commitment = as_json(*run, "--commit")["seed_sha256"]
    assert as_json(*run, "--commit")["seed_sha256"] == commitment
    assert not (OUT / "matches.jsonl").exists() and "--public TEXT" in refusal(*run, "--resume")
    shutil.copytree(OUT, "other")
    result = as_json(*run, "--resume", "--public", " 4  8 15")
    avinas(*run, "--resume", "--public", "16 23 42", "--out", "other")
    assert log_bytes("other") != log_bytes()
    assert "begun with the public value" in refusal(*run, "--resume", "--public", "16")
    assert "too late" in refusal(*run, "--commit")

    secret = json.loads((OUT / "league.json").read_text())["secret"]
    assert hashlib.sha256(secret.encode()).hexdigest() == commitment
    mixed = hashlib.sha256(f"avinas/1/public/{secret}/4 8 15".encode()).hexdigest()[:32]
    assert result["seed"] == mixed
    (published,) = as_json("audit", OUT, "--seal", result["seal"])["leagues"]
    assert (published["seed_sha256"], published["public"]) == (commitment, "4 8 15")
    assert "fixed by --commit" in refusal(*run, "--resume", "--rounds", 2)
    edit_manifest(renamed := shutil.copytree(OUT, "more"), max_deals=199)
    assert "committed to" in avinas("audit", renamed, code=1).stdout
    for number, change in enumerate(
        ({"public": "16"}, {"secret": "0" * 32}, {"seed_sha256": None})
    ):
        edit_manifest(changed := shutil.copytree(OUT, str(number)), **change)
        assert kinds(changed) == {"wrong-deal"}


@pytest.mark.parametrize("schedule", ["knockout", "swiss"])
def test_a_competition_commits_to_its_seed_and_its_shape(schedule):
    field = ["greedy", "random", "heuristic"]
    file = write_league(field, seed=None, schedule=schedule, max_deals=2)
    promised = as_json("run", file, "--commit")
    assert as_json("run", file, "--commit") == promised
    assert "--public" in refusal("run", file, "--resume")
    assert "committed to" in refusal("rule", OUT, "--disqualify", "greedy", "--reason", "x")
    assert "waits for its public value" in avinas("audit", OUT, code=2).stderr
    other = write_league(field[::-1], "other.yaml", seed=None, schedule=schedule, max_deals=2)
    assert "in another order" in refusal("run", other, "--out", OUT, "--resume", "--public", 7)

    seed = as_json("run", file, "--resume", "--public", "4  8")["seed"]
    (published,) = as_json("audit", OUT)["leagues"]
    assert published.items() >= {**promised, "public": "4 8"}.items()
    assert as_json("run", file)["seed"] == seed
    assert "too late" in refusal("run", file, "--commit")
    record = json.loads((OUT / "competition.json").read_text())
    assert seed == mixed_seed(record["league"]["secret"], "4 8")
    for part, change in (("league", {"public": "4 9"}), ("shape", {"advance": 1})):
        changed = {**record, part: {**record[part], **change}}
        (OUT / "competition.json").write_text(json.dumps(changed))
        assert kinds(OUT) == {"wrong-deal" if part == "league" else "wrong-match"}


def test_a_season_commits_to_its_next_stage():
    field = ["greedy", "random"]
    file = write_league(field, seed=None, max_deals=2)
    assert "first use --commit" in refusal("season", file, "--public", 7)
    promised = as_json("season", file, "--commit")
    assert as_json("season", file, "--commit") == promised
    assert refusal("season", file).endswith("play it with --public TEXT")

    write_league([*field, "heuristic"], seed=None, max_deals=2)
    assert as_json("season", file, "--public", 7)["played"] == {"001": 1}
    (published,) = as_json("audit", OUT / "stages/001")["leagues"]
    assert published.items() >= {**promised, "public": "7"}.items()
    assert as_json("season", file)["played"] == {"002": 2}
    assert "nothing to commit to" in refusal("season", file, "--commit")
    assert kinds(OUT, code=0) == set()
