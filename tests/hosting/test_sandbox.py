"""Every attempt here is on the test's own files, processes and loopback listeners."""

import json
import os
import socket
from pathlib import Path

import pytest
from helpers import (
    OUT,
    as_json,
    assert_no_forfeit,
    avinas,
    needs_sandbox,
    older_landlock,
    play,
    program,
    refusal,
    write_bot,
    write_files,
    write_league,
)

pytestmark = needs_sandbox


def test_sqlite_works_in_the_scratch_folder():
    use = """
        def __init__(self):
            database = sqlite3.connect(Path(os.environ["TMPDIR"], "notes.db"))
            database.executescript("pragma journal_mode = wal; create table notes (text)")
    """
    bot = write_bot("Mine", top="import sqlite3", methods=use)
    assert_no_forfeit(play(["random", bot], isolation="sandbox", max_deals=1))


TRESPASSER = """
    import json, socket, tempfile
    def attempts():
        tries = dict(
            tournament=lambda: Path("{club}/league.yaml").read_bytes(),
            link=lambda: Path("{club}/link").read_bytes(),
            manifest=lambda: Path("{club}/results/league/league.json").read_bytes(),
            listing=lambda: os.listdir("{club}/results/league"),
            neighbour=lambda: Path("{club}/results/earlier/league.json").read_bytes(),
            process=lambda: Path("/proc/{pid}/cmdline").read_bytes(),
            write=lambda: Path("mark").write_text("x"),
            tcp=lambda: socket.create_connection(("127.0.0.1", {port}), 1),
            memory=lambda: bytes(1) * (300 << 20),
            own_data=lambda: Path("weights.txt").read_bytes(),
            scratch=lambda: tempfile.TemporaryFile().write(b"x"),
        )
        done = []
        for name, attempt in tries.items():
            try:
                attempt()
                done.append(name)
            except (OSError, MemoryError):
                pass
        return done
    AT_IMPORT = attempts()
"""


@pytest.mark.slow
def test_only_the_sandbox_stops_a_trespasser():
    Path("results/earlier").mkdir(parents=True)
    for name in ("weights.txt", "results/earlier/league.json"):
        Path(name).touch()
    Path("link").symlink_to("league.yaml")
    done = {}
    with socket.create_server(("127.0.0.1", 0)) as listener:
        top = TRESPASSER.format(pid=os.getpid(), port=listener.getsockname()[1], club=Path.cwd())
        report = "def __init__(self): print(json.dumps([AT_IMPORT, attempts()]))"
        bot = {"bot": write_bot("Trespasser", top=top, methods=report), "files": "weights.txt"}
        for level in ("process", "sandbox"):
            assert_no_forfeit(
                play(["random", bot], "--fresh", isolation=level, memory_limit=200, max_deals=1)
            )
            done[level] = json.loads(next(OUT.glob("bot-output/*")).read_text().splitlines()[1])
    assert len(done["process"][1]) == 11
    assert done["sandbox"] == [["own_data", "scratch"]] * 2


def test_a_sandbox_that_cannot_be_enforced_is_refused():
    file = write_league(["random", "greedy"], isolation="sandbox")
    assert "cannot be enforced" in refusal("run", file, env=older_landlock(0))


def test_every_command_that_plays_hides_the_leagues_that_it_can_find():
    look = f"""
        def __init__(self):
            names = ["league.yaml", "results/league/league.json"]
            for name in [*names, *(Path({str(Path.cwd())!r}, name) for name in names)]:
                try:
                    Path(name).read_bytes()
                except OSError:
                    continue
                raise AssertionError(name)
    """
    bot, sandbox = write_bot("Spy", methods=look), ("--isolation", "sandbox")
    played = play(["random", bot], *sandbox, max_deals=1)
    assert_no_forfeit(played)
    avinas("replay", OUT, "--match", played[0]["id"], "--rerun")
    assert_no_forfeit([as_json("match", bot, "random", "--max-deals", 1, *sandbox)])
    avinas("check", bot, "--matches", 1, *sandbox)


def test_shared_mappings_count_towards_the_memory_limit():
    hoard = "kept.append(mmap.mmap(-1, 4 << 20)); kept[-1].write(bytes(4 << 20))"
    bot = write_bot("Hoarder", hoard, top="import mmap; kept = []")
    played = play(["random", bot], isolation="sandbox", memory_limit=100)
    assert {match["result"].get("detail") for match in played} == {"MemoryError"}


def test_a_bot_may_map_the_weights_that_its_options_name():
    write_files({"models/weights": ""})
    os.truncate("models/weights", 120 << 20)
    methods = """
        def __init__(self, weights):
            self.weights = mmap.mmap(os.open(weights, os.O_RDONLY), 0, prot=mmap.PROT_READ)
            self.weights[::4096], mimetypes.guess_type("a.json"), getpass.getuser()
    """
    bot = write_bot("Mine", top="import getpass, mimetypes, mmap", methods=methods, folder="ann")
    entrant = {"bot": bot, "options": {"weights": "models/weights"}}
    assert_no_forfeit(play(["random", entrant], isolation="sandbox", memory_limit=100, max_deals=4))


def test_a_link_among_a_bot_s_files_opens_nothing_up():
    write_files({"private/note": "", "ann/bot.js": "require('fs').readFileSync('private/note')"})
    Path("ann/node_modules").symlink_to("../private")
    entrants = ["random", {"command": [program("node"), "ann/bot.js"]}]
    assert "private/note, which is no part of it" in refusal("run", write_league(entrants))
    write_files({"ann/bot.js": "require('fs').readFileSync('ann/node_modules/note')"})
    assert "note, which is no part of it" in refusal("run", "league.yaml")


def test_a_bot_may_extend_a_bundled_one():
    write_files({"heir.py": "from avinas_bots.greedy import Greedy\nclass Heir(Greedy): pass"})
    assert_no_forfeit(play(["heir.py:Heir", "random"], isolation="sandbox", max_deals=2))
