import hashlib
import json
import os
import random
import resource
import signal
from pathlib import Path

import psutil
import pytest
from helpers import (
    AVINAS,
    IN_PLAY,
    OUT,
    avinas,
    log_bytes,
    logged,
    matches,
    play,
    refusal,
    running,
    unconfined,
    wait_for,
    write_bot,
    write_league,
)

from avinas_cli.game.seeds import bot_seed, match_seed
from avinas_cli.logs.schedule import Schedule
from avinas_cli.results.journal import Journal

ROUNDS = 8


def stalling_league(**settings):
    """While the file `stall` exists, a bot waits in round 2."""
    first = random.Random(
        int(bot_seed(match_seed("test", "Waiter", "random", 2), "N"), 16)
    ).random()
    wait = f"""
        def __init__(self):
            stalls = self.rng.random() == {first} or {settings.get("seed") == "secret"}
            while stalls and {IN_PLAY} and Path("stall").exists():
                Path("pid").write_text(str(os.getpid()))
                time.sleep(0.01)
    """
    settings = {"rounds": ROUNDS, "max_deals": 4, "isolation": "inline", **settings}
    return write_league(["random", write_bot("Waiter", methods=wait)], **settings)


@pytest.mark.parametrize("how", ["ctrl-c", "sigkill", "worker"])
def test_other_rounds_reach_the_disk_past_a_stalled_one_and_nothing_is_lost(how):
    avinas("run", stalling_league(), "--out", "unbroken", "--workers", 1)
    Path("stall").touch()
    with running(*AVINAS, "run", "league.yaml", "--workers", 2) as run:
        wait_for(lambda: logged() == 2 * (ROUNDS - 1))
        worker = psutil.Process(
            int(wait_for(lambda: Path("pid").exists() and Path("pid").read_text()))
        )
        if how == "ctrl-c":
            assert "another run" in refusal("run", "league.yaml", "--resume")
            os.killpg(run.pid, signal.SIGINT)
            assert run.wait(30) == 130
            assert "--resume" in refusal("run", "league.yaml")
        else:
            (run if how == "sigkill" else worker).kill()
        wait_for(lambda: not worker.is_running() or worker.status() == "zombie")
        Path("stall").unlink()
        assert how != "worker" or run.wait(30) == 0
    avinas("run", "league.yaml", "--resume", "--workers", 1)
    assert log_bytes() == log_bytes("unbroken")
    assert (OUT / "standings.json").read_bytes() == Path("unbroken/standings.json").read_bytes()


def test_a_full_disk():
    avinas("run", stalling_league(), "--out", "unbroken", "--workers", 1)

    def small_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (10_000, 10_000))

    full = avinas("run", "league.yaml", "--workers", 1, preexec_fn=small_disk, code=2)
    assert "File too large" in full.stderr and "--resume" in full.stderr
    assert len(log_bytes()) == 10_000
    avinas("run", "league.yaml", "--resume", "--workers", 2)
    assert log_bytes() == log_bytes("unbroken")


def test_a_log_cut_at_any_byte():
    play(["random", {"name": "é", "bot": "greedy"}], rounds=2, max_deals=1)
    whole, schedule = log_bytes(), Schedule([("random", "é")], 2)
    first_round = len(b"".join(whole.splitlines(keepends=True)[:2]))
    for cut in range(len(whole)):
        Path("cut").write_bytes(whole[:cut])
        kept = [position for position, _ in Journal(Path("cut"), schedule, "test").scan()]
        assert kept == [0] * (cut >= first_round)
    for cut in (0, first_round - 1, first_round + 60, len(whole) - 1):
        (OUT / "matches.jsonl").write_bytes(whole[:cut])
        avinas("run", "league.yaml", "--resume", "--workers", 1)
        assert log_bytes() == whole


def test_an_edited_log_is_mended_or_refused_by_line():
    play(["random", "greedy"], rounds=3, max_deals=2)
    whole = log_bytes()
    lines = whole.splitlines()
    (OUT / "matches.jsonl").write_bytes(b"\n".join([lines[0], b"{", *lines[2:], b""]))
    assert "matches.jsonl:2: " in refusal("run", "league.yaml", "--resume")
    (OUT / "matches.jsonl").write_bytes(b"\r\n\r\n".join([*lines[4:], lines[0], *lines[2:], b""]))
    avinas("run", "league.yaml", "--resume", "--workers", 1)
    assert log_bytes() == whole


@unconfined
def test_more_rounds_and_a_new_entrant_play_only_what_is_missing():
    counter = write_bot("Counter", methods="def __init__(self): open('seats', 'a').write('.')")
    entrants = [counter, {"bot": "liar", "options": {"rate": 0}}, "random"]
    play(entrants[:2], rounds=2, max_deals=2)
    play(entrants, "--resume", rounds=3, max_deals=2)
    trials = 4  # each run builds the bot twice before play
    assert len(Path("seats").read_text()) - trials == 2 * sum(
        "Counter" in m["id"] for m in matches()
    )
    avinas("run", "league.yaml", "--out", "unbroken", "--workers", 1)
    assert log_bytes() == log_bytes("unbroken")

    def refused(entrants, **changes):
        file = write_league(entrants, **{"rounds": 3, "max_deals": 2, **changes})
        return refusal("run", file, "--resume")

    assert "rules belarusian, not pagat" in refused(entrants, rules="pagat")
    assert "the seed 'test'" in refused(entrants, seed="other")
    assert "had the options" in refused([counter, "liar", "random"])
    assert "now missing" in refused(entrants[:2])


def test_a_secret_seed_is_committed_to_kept_and_revealed():
    Path("stall").touch()
    with running(*AVINAS, "run", stalling_league(seed="secret"), "--workers", 1):
        wait_for(Path("pid").exists)
    before, secret = json.loads((OUT / "league.json").read_text()), OUT / "secret-seed"
    seed = secret.read_text().strip()
    assert (before["seed"], before["seed_sha256"]) == (
        None,
        hashlib.sha256(seed.encode()).hexdigest(),
    )
    assert secret.stat().st_mode & 0o777 == 0o600 and len(seed) == 32

    Path("stall").unlink()
    done = avinas("run", "league.yaml", "--resume", "--workers", 1)
    assert before["seed_sha256"] in done.stderr and "warning" not in done.stderr
    assert f"Seed: {seed}" in done.stdout
    assert json.loads((OUT / "league.json").read_text())["seed"] == seed and not secret.exists()
    avinas("audit", OUT)
    assert "could guess" in avinas("run", stalling_league(), "--fresh", "--workers", 1).stderr


def test_a_schedule_of_a_million_rounds_starts_at_once():
    with running(*AVINAS, "run", write_league(["random", "greedy", "liar"], rounds=10**6)) as run:
        wait_for(logged)
        assert psutil.Process(run.pid).memory_info().rss < 100 * 2**20


def test_an_inline_bot_that_kills_every_worker_stops_the_league():
    file = write_league(["random", write_bot("Killer", "os._exit(1)")], isolation="inline")
    assert "isolation to `process`" in avinas("run", file, "--workers", 2, code=2).stderr


def test_a_secret_league_cannot_leave_its_sandbox():
    play(["random", "greedy"], seed="secret", max_deals=1)
    record = json.loads((OUT / "league.json").read_text())
    stopped = {**record, "isolation": "sandbox", "seed": None, "finished": False}
    (OUT / "league.json").write_text(json.dumps(stopped))
    assert "must stay" in refusal("run", "league.yaml", "--resume")
    assert "unfinished" in avinas("standings", OUT).stderr
