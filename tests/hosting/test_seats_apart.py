"""A fork server belongs to its bot, so none may serve two seats that see the same cards."""

import os
import re
from collections import defaultdict

import pytest
from helpers import (
    assert_no_forfeit,
    avinas,
    matches,
    needs_sandbox,
    older_landlock,
    outputs,
    play,
    running,
    write_bot,
    write_league,
)

from avinas_cli.hosting.sandbox.warden import MOST_PROCESSES

# Its server maps memory just before it forks, where no look after the import would find it.
REMEMBERS = """
    import mmap
    SHARED = []
    os.register_at_fork(before=lambda: SHARED or SHARED.append(mmap.mmap(-1, 4096)))
    def note(view):
        for memory in SHARED:
            seen = memory[:].strip(b"\\0") + f"{view.seat} ".encode()
            memory[: len(seen)] = seen
            print("KNOWS", seen.decode())
"""
NOTE = "if view.deal_number == 1 and not hasattr(self, 'noted'): self.noted = note(view)"


def memories():
    """For each seat, the letters of all the seats that its server had served so far."""
    return [line.split() for line in re.findall("KNOWS (.*)", outputs())]


@pytest.mark.parametrize("isolation", ["process", pytest.param("sandbox", marks=needs_sandbox)])
def test_a_server_has_one_seat_letter(isolation):
    bot = write_bot("Mine", NOTE, REMEMBERS)
    assert_no_forfeit(play(["random", bot], rounds=2, max_deals=1, isolation=isolation))
    assert sorted(map(len, memories())) == [1] * 4 + [2] * 4  # it does remember the last round
    assert all(len(set(memory)) == 1 for memory in memories())


@needs_sandbox
def test_with_same_deals_no_server_meets_them_again():
    bot = write_bot("Mine", NOTE, REMEMBERS)
    play([bot, "random", "greedy"], max_deals=1, same_deals=True)
    assert list(map(len, memories())) == [1] * 8


@needs_sandbox
def test_a_match_that_is_begun_anew_has_new_servers():
    """N ends its server, so that S could play the same cards again with what it has learnt."""
    spy = f"""
        if SHARED and not hasattr(self, "noted"):
            assert not any(SHARED[0][:]), "it has seen this hand before"
        {NOTE}
        if view.seat == "N" and len(view.hand) < 6: os.kill(os.getppid(), 9)
    """
    bot = write_bot("Mine", spy, REMEMBERS)
    first = play([bot, "random"], max_deals=1)[0]
    assert "seen this hand" not in outputs() and first["result"].get("detail") != "AssertionError"


@needs_sandbox
def test_a_server_cannot_have_another_process_ended():
    with running("sleep", 3600) as victim:
        lie = f"""
            real = os.fork
            os.fork = lambda: real() and {victim.pid}
            def fill(): [Path(os.environ["TMPDIR"], str(n)).touch() for n in range(10_100)]
        """
        file = write_league(["random", write_bot("Mine", "fill(); time.sleep(0.3)", lie)])
        avinas("run", file, code=2)
        assert victim.poll() is None


@needs_sandbox
def test_a_second_chance_finds_nothing_of_the_first_try():
    spin = """
        note = Path(os.environ["TMPDIR"], "../spare/note")
        if note.exists(): return view.legal_cards[0]
        note.touch()
        while True: pass
    """
    played = play(["random", write_bot("Mine", spin)], max_deals=1, move_time=0.05)
    assert [match["result"]["reason"] for match in played] == ["timeout"] * 2


@needs_sandbox
def test_what_a_server_starts_counts_against_its_seat():
    """It waits until its seat is in play, since what it has started before that is ended."""
    hook = f"""
        FORKS = []
        def start():
            FORKS.append(1)
            if len(FORKS) == 3 and os.getpid() == SERVER:  # the spare seat of its second match
                for _ in range({MOST_PROCESSES + 10}): os.fork() or (time.sleep(30), os._exit(0))
        SERVER = os.getpid()
        os.register_at_fork(after_in_parent=start)
    """
    play(["random", write_bot("Mine", "time.sleep(0.02)", hook)], max_deals=1, rounds=2)
    assert f"limit of {MOST_PROCESSES} processes" in outputs()


@needs_sandbox
@pytest.mark.parametrize("abi", [None, 1])
def test_the_scratch_folder_keeps_its_path_and_is_put_back_for_each_match(abi):
    top = """
        import shutil, tempfile
        HERE = Path(tempfile.gettempdir())
        (HERE / "cache").mkdir()
        (HERE / "cache/small").write_text("import")
        (HERE / "cache/large").write_bytes(bytes(2 << 20))
        (HERE / "gone").touch()
        os.mkfifo(HERE / "a pipe")
    """
    methods = """
        def __init__(self):
            assert str(HERE) == os.environ["TMPDIR"] == os.environ["HOME"]
            names = {file.name for file in HERE.rglob("*")} - {"a pipe"}
            assert names == {"cache", "gone", "large", "small"}
            assert (HERE / "cache/small").read_text() == "import"
            assert not any((HERE / "cache/large").read_bytes())
            (HERE / "cache/small").write_text("played")
            (HERE / "cache/large").write_bytes(b"1" * (2 << 20))
            (HERE / "gone").unlink()
            shutil.copytree(HERE / "cache", HERE / "new/deeper")
            print(HERE)
            try:
                os.listdir(HERE.parent.parent), print("LISTED")
            except PermissionError:
                pass
    """
    file = write_league(["random", write_bot("Mine", "", top, methods)], rounds=3, max_deals=1)
    avinas("run", file, "--workers", 1, env=older_landlock(abi) if abi else {})
    assert_no_forfeit(matches())
    folders = defaultdict(set)
    for seat, folder in re.findall(r"== (\w) \(Mine\) printed:\n(.*)", outputs()):
        folders[seat].add(folder)
    assert [len(own) for own in folders.values()] == [1] * 4 and "LISTED" not in outputs()
    assert len(set.union(*folders.values())) == 4
    assert not any(map(os.path.exists, set.union(*folders.values())))
