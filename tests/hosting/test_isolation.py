import json
import os
import socket
import sys
from pathlib import Path

import pytest
from helpers import (
    OUT,
    ROOT,
    as_json,
    avinas,
    log_bytes,
    matches,
    play,
    program,
    refusal,
    write_bot,
    write_league,
)

from avinas_cli.errors import InputError
from avinas_cli.game.seeds import match_seed
from avinas_cli.hosting.policy import require_sandbox


def no_sandbox():
    try:
        require_sandbox()
    except InputError:
        return True
    return False


needs_sandbox = pytest.mark.skipif(no_sandbox(), reason="this system has no Landlock")


def assert_no_forfeit(played):
    forfeits = [match["id"] for match in played if "offender" in match["result"]]
    assert not forfeits, "".join(file.read_text() for file in OUT.glob("bot-output/*"))


@pytest.mark.parametrize(
    "level", ["process", "no fork", pytest.param("sandbox", marks=needs_sandbox)]
)
def test_the_level_changes_no_move(level):
    Path("neighbour.py").write_text("LAST = -1")
    moves = """
        import neighbour
        if view.can_stop and self.rng.random() < 0.2: return STOP
        card = view.legal_cards[neighbour.LAST * (self.rng.random() < self.bias)]
        return FaceDown(card, "low") if view.can_lead_face_down else card
    """
    bot = write_bot("Mine", moves, methods="def __init__(self, bias): self.bias = bias")
    played = play(
        ["heuristic", {"bot": bot, "options": {"bias": 0.4}}], rules="pagat", isolation="inline"
    )
    assert_no_forfeit(played)
    flags = ("--isolation", level.replace("no fork", "process"), "--out", "apart", "--workers", 1)
    avinas("run", "league.yaml", *flags, env={"AVINAS_NO_FORK": "1" * (level == "no fork")})
    assert log_bytes("apart") == log_bytes()


@pytest.mark.parametrize(
    ("top", "memory"),
    [
        ("seen = bytearray(1)", "seen"),
        ("import mmap; seen = mmap.mmap(-1, 1)", "seen"),
        ("", "Mine.seen"),
    ],
)
def test_nothing_in_memory_reaches_a_partner_or_another_match(top, memory):
    methods = f"""
        seen = bytearray(1)
        def __init__(self):
            assert {memory}[0] == 0
            {memory}[0] = 1
    """
    assert_no_forfeit(
        play(["random", write_bot("Mine", top=top, methods=methods)], rounds=2, max_deals=1)
    )


def test_the_referee_never_imports_the_bot_and_a_worker_imports_it_once():
    top = "import psutil; open('imports', 'a').write(psutil.Process().cmdline()[-1] + '\\n')"
    play(["random", write_bot("Heavy", top=top)], rounds=5, max_deals=1)
    assert Path("imports").read_text().split() == ["avinas_cli.hosting.nursery"]


@pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")
def test_no_seed_is_in_a_bot_s_memory_arguments_or_environment():
    dump = """
        with open('/proc/self/mem', 'rb', 0) as memory, open('dump', 'ab') as out:
            for line in open('/proc/self/maps').readlines():
                start, stop = (int(part, 16) for part in line.split()[0].split('-'))
                if line.split()[1] == 'rw-p':
                    memory.seek(start)
                    out.write(memory.read(stop - start))
        1 / 0
    """
    seed = "a-league-seed-that-nobody-could-guess"
    file = write_league(["random", write_bot("Spy", dump)])
    avinas(
        "run", file, "--seed", seed, "--workers", 1, env={"A": f"is {seed}", "B": "a-harmless-one"}
    )
    memory = Path("dump").read_bytes()
    assert b"a-harmless-one" in memory
    assert seed.encode() not in memory
    assert match_seed(seed, "Spy", "random", 1).encode() not in memory


@pytest.mark.parametrize("top", ["import numpy", ""], ids=["early", "late"])
def test_a_careless_bot_reproduces(top):
    moves = """
        import numpy, random
        cards = list({str(card) for card in view.legal_cards})
        return Card(cards[(random.randrange(8) + numpy.random.randint(8)) % len(cards)])
    """
    assert_no_forfeit(play(["random", write_bot("Careless", moves, top)], max_deals=3))
    avinas("run", "league.yaml", "--out", "again", "--workers", 2, env={"PYTHONHASHSEED": "7"})
    assert log_bytes("again") == log_bytes()


@pytest.mark.parametrize(
    ("level", "rules"),
    [("process", "pagat"), pytest.param("sandbox", "belarusian", marks=needs_sandbox)],
)
def test_the_node_example(level, rules):
    node = {"name": "node", "command": [program("node"), str(ROOT / "examples" / "thrifty.js")]}
    assert_no_forfeit(play(["heuristic", node], isolation=level, rules=rules))
    report = as_json("audit", OUT)
    assert report["notes"] == [] and all(row["bids"] for row in report["entrants"])
    avinas("replay", OUT, "--match", matches()[0]["id"], "--rerun")


TRESPASSER = """
    import json, socket, tempfile
    def attempts():
        tries = dict(
            tournament=lambda: Path("league.yaml").read_bytes(),
            link=lambda: Path("link").read_bytes(),
            manifest=lambda: Path("results/league/league.json").read_bytes(),
            listing=lambda: os.listdir("results/league"),
            neighbour=lambda: Path("results/earlier/league.json").read_bytes(),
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


@needs_sandbox
def test_only_the_sandbox_stops_a_trespasser():
    Path("results/earlier").mkdir(parents=True)
    for name in ("weights.txt", "results/earlier/league.json"):
        Path(name).touch()
    Path("link").symlink_to("league.yaml")
    done = {}
    with socket.create_server(("127.0.0.1", 0)) as listener:
        top = TRESPASSER.format(pid=os.getpid(), port=listener.getsockname()[1])
        report = "def __init__(self): print(json.dumps([AT_IMPORT, attempts()]))"
        bot = write_bot("Trespasser", top=top, methods=report)
        for level in ("process", "sandbox"):
            assert_no_forfeit(
                play(["random", bot], "--fresh", isolation=level, memory_limit=200, max_deals=1)
            )
            done[level] = json.loads(next(OUT.glob("bot-output/*")).read_text().splitlines()[1])
    assert len(done["process"][1]) == 11
    assert done["sandbox"] == [["own_data", "scratch"]] * 2


@needs_sandbox
def test_a_scratch_folder_is_private_and_goes_with_the_match():
    methods = """
        def __init__(self):
            scratch = Path(os.environ["TMPDIR"])
            assert os.listdir(scratch) == []
            (scratch / "note").touch()
            print(scratch)
            try:
                (scratch.parent / "note").touch()
            except PermissionError:
                return
            raise AssertionError
    """
    assert_no_forfeit(play(["random", write_bot("Mine", methods=methods)], isolation="sandbox"))
    lines = [line for file in OUT.glob("bot-output/*") for line in file.read_text().splitlines()]
    folders = {line for line in lines if not line.startswith("==")}
    assert len(folders) == 4 and not any(Path(folder).parent.exists() for folder in folders)


@pytest.mark.skipif(sys.platform != "linux", reason="it stands in for an older Linux")
def test_a_sandbox_that_cannot_be_enforced_is_refused():
    Path("landlockpy.py").write_text("def supported(): return True\ndef abi_version(): return 3")
    file = write_league(["random", "greedy"], isolation="sandbox")
    assert "cannot be enforced" in refusal("run", file, env={"PYTHONPATH": "."})


@needs_sandbox
def test_every_command_that_plays_hides_the_leagues_that_it_can_find():
    look = """
        def __init__(self):
            for name in ("league.yaml", "results/league/league.json"):
                try:
                    Path(name).read_bytes()
                except PermissionError:
                    continue
                raise AssertionError(name)
    """
    bot, sandbox = write_bot("Spy", methods=look), ("--isolation", "sandbox")
    played = play(["random", bot], *sandbox, max_deals=1)
    assert_no_forfeit(played)
    avinas("replay", OUT, "--match", played[0]["id"], "--rerun")
    assert_no_forfeit([as_json("match", bot, "random", "--max-deals", 1, *sandbox)])
    avinas("check", bot, "--matches", 1, *sandbox)


@needs_sandbox
def test_shared_mappings_count_towards_the_memory_limit():
    hoard = "kept.append(mmap.mmap(-1, 4 << 20)); kept[-1].write(bytes(4 << 20))"
    bot = write_bot("Hoarder", hoard, top="import mmap; kept = []")
    played = play(["random", bot], isolation="sandbox", memory_limit=100)
    assert {match["result"].get("detail") for match in played} == {"MemoryError"}


def test_a_thread_started_by_the_import_runs_in_each_seat():
    top = "import _thread, queue; asked = queue.Queue()\n"
    top += "def serve():\n    while True: asked.get(); asked.task_done()\n"
    top += "_thread.start_new_thread(serve, ()); time.sleep(0.05)"
    bot = write_bot("Threaded", "asked.put(1); asked.join()", top)
    assert_no_forfeit(play(["random", bot], max_deals=1, move_time=0.1))
