"""A bot finds its modules, data and variables at every level, and cannot disturb another's."""

import sys
import textwrap
from pathlib import Path

import pytest
from helpers import (
    LEVELS,
    OUT,
    PROGRAM,
    assert_no_forfeit,
    avinas,
    log_bytes,
    matches,
    play,
    write_bot,
    write_files,
    write_league,
)


@pytest.mark.parametrize("level", LEVELS)
def test_each_bot_gets_its_own_neighbours_whatever_their_names(level):
    names = ("utils", "trace", "signal", "click", "json")
    top = f"import numpy, pickle, {', '.join(names)}\nfrom email.parts import OWNER"
    check = f"""
        import utils as late
        owners = {{module.OWNER for module in (late, {", ".join(names)})}}
        assert owners == {{OWNER}} == {{self.owner}}
        assert type(pickle.loads(pickle.dumps(utils.Net()))) is utils.Net
    """
    entrants = []
    for owner in ("ann", "bob"):
        files = {f"{owner}/{name}.py": f"OWNER = {owner!r}\nclass Net: pass" for name in names}
        files |= {f"{owner}/email/__init__.py": "", f"{owner}/copy.py": "raise SystemExit"}
        write_files({**files, f"{owner}/email/parts.py": "from trace import OWNER"})
        bot = write_bot("Mine", check, top, f"owner = {owner!r}", folder=owner)
        entrants.append({"name": owner, "bot": bot})
    assert_no_forfeit(play(entrants, isolation=level, max_deals=1))


def test_a_bot_named_like_a_library_does_not_replace_it():
    Path(write_bot("Mine", "random.random()", "import random").split(":")[0]).rename("random.py")
    other = write_bot("Other", "random.random()", "import random")
    assert_no_forfeit(play(["random.py:Mine", other], max_deals=1))


@pytest.mark.parametrize("level", [*LEVELS, "no fork"])
@pytest.mark.slow
def test_the_folder_and_the_variables_are_the_entrant_s(level):
    check = "assert open('whose').read() == os.environ.get('WHOSE', 'club') == {!r}"
    write_files({"club/whose": "club", "club/ann/whose": "ann", "club/bob/whose": "bob"})
    write_files(
        {
            "club/lib/extra.py": "",
            "club/bob/my bot.py": f"import os; {check.format('bob')}\nPLACE = 0{PROGRAM}",
        }
    )
    write_bot("Plain", check.format("club"), folder="club")
    write_bot("Ann", check.format("ann"), "import extra", folder="club/ann")
    entrants = [
        {"bot": "Plain.py:Plain", "files": "whose"},
        {"bot": "Ann.py:Ann", "dir": "ann", "env": {"WHOSE": "ann", "PYTHONPATH": "../lib"}},
        {"command": f"{sys.executable} 'my bot.py'", "dir": "bob", "env": {"WHOSE": "bob"}},
    ]
    isolation, no_fork = level.replace("no fork", "process"), "1" * (level == "no fork")
    file = write_league(entrants, "club/league.yaml", isolation=isolation, max_deals=1)
    avinas("run", file, "--workers", 1, env={"AVINAS_NO_FORK": no_fork})
    assert_no_forfeit(matches())
    avinas("replay", OUT, "--match", "Ann~my bot/1/1", "--rerun")


@pytest.mark.parametrize("level", LEVELS)
@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_a_process_pool(level, method):
    top = "import multiprocessing, concurrent.futures as f\ndef worth(card): return card.points"
    context = f"multiprocessing.get_context({method!r})"
    pool = f"def __init__(self): self.pool = f.ProcessPoolExecutor(1, {context})"
    bot = write_bot("Mine", "list(self.pool.map(worth, view.hand))", top, pool)
    assert_no_forfeit(play(["random", bot], isolation=level, max_deals=1, workers=2))


@pytest.mark.parametrize("when", ["import", "a later deal"])
def test_a_pool_needs_no_word_in_the_code_and_may_begin_at_any_time(when):
    top = """
        def pooled():
            with __import__("multi" + "processing").Pool(1) as pool:
                pool.map(abs, [1])
    """
    if when == "import":
        bot = write_bot("Mine", top=textwrap.dedent(top) + "pooled()")
    else:
        bot = write_bot("Mine", "if view.deal_number == 2 and len(view.hand) > 6: pooled()", top)
    played = play(["random", bot], max_deals=3, rounds=2)
    assert_no_forfeit(played)
    assert played == play(["random", bot], "--fresh", max_deals=3, rounds=2, isolation="process")


@pytest.mark.parametrize("workers", [1, 2])
def test_an_inline_bot_s_changes_to_the_process_stay_its_own(workers):
    write_files({"weights": "here", "vandal/deep/weights": "there"})
    wreck = """
        assert open("weights").read() == "there" and os.environ["MOOD"] == "foul"
        sys.stdout and sys.stdout.close()
        sys.stdout = sys.stderr = sys.stdin = None
        sys.path = []
        os.closerange(1, 3)
    """
    moving = "def __init__(self): os.chdir('deep'); os.environ['MOOD'] = 'foul'"
    moving += "; __import__('threading').Thread(target=time.sleep, args=[999]).start()"
    vandal = write_bot("Vandal", wreck, "os.chdir('vandal')", moving, folder="vandal")
    needs = """
        import colorsys
        assert open("weights").read() == "here" and "MOOD" not in os.environ
        print("out"); sys.stderr.write("err")
        self.kept = getattr(self, "kept", None) or open("weights")
        self.kept.seek(0)
    """
    file = write_league(
        [vandal, write_bot("Victim", needs)], isolation="inline", max_deals=2, rounds=2
    )
    assert "Head to head" in avinas("run", file, "--workers", workers).stdout
    assert_no_forfeit(matches())


@pytest.mark.parametrize("top", ["import numpy", ""], ids=["early", "late"])
@pytest.mark.slow
def test_the_global_generators_give_the_same_moves_inline(top):
    moves = """
        import numpy
        return view.legal_cards[(randrange(8) + numpy.random.randint(8)) % len(view.legal_cards)]
    """
    bots = [write_bot(name, moves, f"from random import randrange\n{top}") for name in "AB"]
    assert_no_forfeit(play(bots, max_deals=3, rounds=2))
    inline = ("--isolation", "inline", "--out", "inline", "--workers", 1)
    avinas("run", "league.yaml", *inline, launch=True)  # a fork would have NumPy loaded
    assert log_bytes("inline") == log_bytes()


def test_the_global_generator_is_the_seat_s_however_it_is_reached():
    draws = """
        chance = sys.modules["ran" + "dom"]
        at = chance.getrandbits(9) + chance._inst.randrange(8) + int(9 * abs(chance.gauss()))
        return chance.sample(view.legal_cards, len(view.legal_cards))[at % len(view.legal_cards)]
    """
    bots = [write_bot(name, draws) for name in "AB"]
    played = play(bots, max_deals=3)
    assert_no_forfeit(played)
    assert played == play(bots, "--fresh", max_deals=3, isolation="inline")


def test_a_relative_path_variable_starts_from_the_bot_s_folder():
    write_files({"club/tools/mine": f"#!{sys.executable}\nPLACE = 0{PROGRAM}"})
    Path("club/tools/mine").chmod(0o755)
    entrants = ["random", {"command": "mine", "env": {"PATH": "tools"}}]
    avinas("run", write_league(entrants, "club/league.yaml", max_deals=1), "--workers", 1)
    assert_no_forfeit(matches())


def test_a_person_keeps_the_keyboard_that_an_inline_bot_gives_up():
    bot = write_bot("Deaf", "sys.stdin = None", methods="def bid(self, view): sys.stdin = None")
    answers = "no\npass\n" + "".join(f"{r}{s}\n" for r in "789TJQKA" for s in "CSHD")
    terms = ("--seed", 1, "--max-deals", 1, "--isolation", "inline")
    assert "Seed: 1" in avinas("match", "human", bot, *terms, input=answers * 30).stdout


def test_an_inline_bot_s_child_dies_of_sigterm_even_at_birth():
    ending = """
    for _ in range(3):
        if not (child := os.fork()):
            time.sleep(5)
            os._exit(0)
        os.kill(child, 15)
        assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == -15
    """
    assert_no_forfeit(
        play([write_bot("Forker", ending), "random"], isolation="inline", max_deals=1)
    )


def test_what_an_inline_bot_holds_is_tidied_up_at_the_end():
    top = "import tempfile; held = tempfile.NamedTemporaryFile(dir='.', suffix='.held')"
    inline = ("--isolation", "inline", "--max-deals", 1)
    avinas("match", write_bot("Mine", top=top), "greedy", *inline, launch=True)
    assert not list(Path().glob("*.held"))


@pytest.mark.parametrize("level", LEVELS)
def test_a_bot_may_read_its_data_and_source_through_its_loader(level):
    write_files({"ann/weights.txt": "7"})
    check = """
        import importlib.resources, pkgutil
        assert pkgutil.get_data(__name__, "weights.txt") == b"7"
        assert "class Reader" in __loader__.get_source(__name__)
        if sys.version_info >= (3, 12):  # before that, only a package has resources
            assert importlib.resources.files(__name__).joinpath("weights.txt").read_text() == "7"
    """
    bot = write_bot("Reader", check, folder="ann")
    assert_no_forfeit(play([bot, "greedy"], isolation=level, max_deals=2))
