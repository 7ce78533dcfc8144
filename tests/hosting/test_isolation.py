import sys
from pathlib import Path

import pytest
from helpers import (
    OUT,
    ROOT,
    as_json,
    assert_no_forfeit,
    avinas,
    log_bytes,
    matches,
    needs_sandbox,
    play,
    program,
    unconfined,
    write_bot,
    write_files,
    write_league,
)

from avinas_cli.game.seeds import match_seed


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
    ("top", "env"),
    [
        ("os.environ['READ_BY_NUMPY'] = '1'\nassert 'numpy' not in sys.modules", {}),
        ("import secrets\nassert secrets.IS_MINE", {"PYTHONPATH": "lib"}),
    ],
    ids=["variable", "module"],
)
def test_numpy_is_not_imported_before_a_bot_that_may_change_it(top, env):
    write_files({"lib/secrets.py": "from random import getrandbits as randbits\nIS_MINE = True"})
    bot = write_bot("Mine", top=f"{top}\nimport numpy")
    assert_no_forfeit(play(["random", {"bot": bot, "env": env}], rounds=1, max_deals=1))


def test_inline_bots_keep_their_own_namespace_packages():
    write_files({f"{name}/helpers_/me.py": f"NAME = {name!r}" for name in "AB"})
    bots = [
        write_bot(name, f"from helpers_ import me\nassert me.NAME == {name!r}", folder=name)
        for name in "AB"
    ]
    assert_no_forfeit(play(bots, rounds=1, max_deals=3, isolation="inline"))


@pytest.mark.slow
def test_a_bot_that_finds_numpy_imported_already_makes_the_same_moves():
    top = "import numpy\nAT_IMPORT = numpy.random.randint(8)"
    moves = "return view.legal_cards[(AT_IMPORT + numpy.random.randint(8)) % len(view.legal_cards)]"
    played = play(["random", write_bot("Mine", moves, top)], rounds=2, max_deals=3)
    assert_no_forfeit(played)
    afresh = ("--isolation", "process", "--out", "afresh", "--workers", 1)
    avinas("run", "league.yaml", *afresh, env={"AVINAS_NO_FORK": "1"})
    assert log_bytes("afresh") == log_bytes()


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


@unconfined
def test_the_referee_never_imports_the_bot_and_a_worker_imports_it_once_for_each_seat_letter():
    top = "import psutil; open('imports', 'a').write(psutil.Process().cmdline()[-2] + '\\n')"
    play(["random", write_bot("Heavy", top=top)], rounds=5, max_deals=1)
    importers = Path("imports").read_text().split()
    assert importers == ["avinas_cli.hosting.process.supervisor"] * (4 + 1)  # and its trial


@unconfined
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
@pytest.mark.slow
def test_a_careless_bot_reproduces(top):
    moves = """
        import numpy, random
        cards = list({str(card) for card in view.legal_cards})
        return Card(cards[(random.randrange(8) + numpy.random.randint(8)) % len(cards)])
    """
    assert_no_forfeit(play(["random", write_bot("Careless", moves, top)], max_deals=3))
    avinas("run", "league.yaml", "--out", "again", "--workers", 2, env={"PYTHONHASHSEED": "7"})
    assert log_bytes("again") == log_bytes()


@pytest.mark.slow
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


def test_a_thread_started_by_the_import_runs_in_each_seat():
    top = "import _thread, queue; asked = queue.Queue()\n"
    top += "def serve():\n    while True: asked.get(); asked.task_done()\n"
    top += "_thread.start_new_thread(serve, ()); time.sleep(0.05)"
    bot = write_bot("Threaded", "asked.put(1); asked.join()", top)
    assert_no_forfeit(play(["random", bot], max_deals=1, move_time=0.1))


@pytest.mark.parametrize("rules", ["belarusian", "pagat"])
@pytest.mark.slow
def test_the_example_program_bids_and_never_falsely(rules):
    node = {"name": "node", "command": [program("node"), str(ROOT / "examples" / "thrifty.js")]}
    played = play([node, "greedy"], rules=rules, rounds=3, isolation="process")
    assert_no_forfeit(played)
    declared = [
        m["players"][d["declarer"]]
        for m in played
        for d in m["deals"]
        if d.get("bids") and "declarer" in d
    ]
    assert declared.count("node") > 5
